//! Arrays that stay on the GPU, and of which only the changed parts are uploaded again.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Range;

use bytemuck::Pod;

/// An item of an array that shaders read. A backend keeps such an array in a texture, because OpenGL ES 3.0 and WebGL 2
/// have no other way to read at any index. The item's size is a multiple of a texel's, which is 16 bytes.
pub trait Record: Pod {
    /// How many items make a row of the texture. Every GPU allows 2,048 texels.
    const PER_ROW: usize = 1 << (2048 * 16 / size_of::<Self>()).ilog2();
}

pub struct Table<T> {
    items: Vec<T>,
    changed_rows: Vec<Cell<bool>>,
    /// The backend's copy, which is freed with this.
    pub on_gpu: RefCell<Option<Box<dyn Any>>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), changed_rows: Vec::new(), on_gpu: RefCell::default() }
    }
}

/// The clone has no copy on the GPU yet. So `Rc::make_mut` leaves what a frame has drawn already as it was.
impl<T: Record> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), changed_rows: self.changed_rows.clone(), on_gpu: RefCell::default() }
    }
}

impl<T> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table of {} items", self.items.len())
    }
}

impl<T: Record> Table<T> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, position: usize) -> &mut T {
        self.changed_rows[position / T::PER_ROW].set(true);
        &mut self.items[position]
    }

    /// Returns the item's position.
    pub(crate) fn push(&mut self, item: T) -> u32 {
        let position = self.items.len();
        self.items.push(item);
        self.changed_rows.resize(position / T::PER_ROW + 1, Cell::new(true));
        self.changed_rows[position / T::PER_ROW].set(true);
        position as u32
    }

    /// Exchanges all items for those of `other`.
    pub(crate) fn swap(&mut self, other: &mut Vec<T>) {
        std::mem::swap(&mut self.items, other);
        self.changed_rows.clear();
        self.changed_rows.resize(self.items.len().div_ceil(T::PER_ROW), Cell::new(true));
    }

    /// Returns the runs of items that have changed since the last call. Each begins at the start of a row.
    pub fn take_changes(&self) -> impl Iterator<Item = Range<usize>> {
        let mut row = 0;
        std::iter::from_fn(move || {
            let first = row + self.changed_rows[row..].iter().position(Cell::get)?;
            row = first + self.changed_rows[first..].iter().take_while(|is_changed| is_changed.take()).count();
            Some(first * T::PER_ROW..self.items.len().min(row * T::PER_ROW))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Record for [u32; 4] {}

    #[test]
    fn only_changed_rows_are_reported_and_only_once() {
        let mut table = Table::default();
        table.swap(&mut vec![[0u32; 4]; 9000]);
        let changes = |table: &Table<_>| table.take_changes().map(|run| (run.start, run.end)).collect::<Vec<_>>();
        assert_eq!(changes(&table), [(0, 9000)]);
        [0, 2048, 8999].into_iter().for_each(|position| table.get_mut(position)[0] = 1);
        assert_eq!(changes(&table), [(0, 4096), (8192, 9000)]);
        assert_eq!(changes(&table), []);
    }
}
