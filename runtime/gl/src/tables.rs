//! Arrays that shaders read at any index. Each is kept in a texture of unsigned integers, row by row.

use std::cell::Ref;

use glium::texture::UnsignedTexture2d;
use glium::uniforms::{MagnifySamplerFilter, MinifySamplerFilter, SamplerBehavior, UniformValue};
use moai_memory::ExternalMemory;
use moai_render::{Record, Table};

use crate::Error;
use crate::uploader::Uploader;

const TEXEL_BYTES: usize = 16;

pub(crate) struct TableTexture {
    texture: UnsignedTexture2d,
    /// In items.
    capacity: usize,
    _memory: ExternalMemory,
}

/// The constant by which a shader finds an item's row.
pub(crate) fn row_constant<T: Record>(name: &str) -> String {
    format!("const int {name} = {};\n", T::PER_ROW)
}

impl TableTexture {
    /// Has room for half as many items again, so that a growing table is seldom made anew.
    pub(crate) fn new<T: Record>(uploader: &Uploader, len: usize) -> Result<Self, Error> {
        let wanted = len + len / 2 + 1;
        let (columns, rows) = (wanted.min(T::PER_ROW), wanted.div_ceil(T::PER_ROW));
        let size = glam::uvec2((columns * size_of::<T>() / TEXEL_BYTES) as u32, rows as u32);
        let texture = uploader.integer_texture(size)?;
        let capacity = columns * rows;
        Ok(Self { texture, capacity, _memory: ExternalMemory::new((capacity * size_of::<T>()) as u64) })
    }

    /// Writes items from position `first` on, which is at the start of a row.
    fn write<T: Record>(&self, uploader: &Uploader, first: usize, items: &[T]) {
        let (whole_rows, rest) = items.split_at(items.len() / T::PER_ROW * T::PER_ROW);
        for (first, items) in [(first, whole_rows), (first + whole_rows.len(), rest)] {
            let width = items.len().min(T::PER_ROW) * size_of::<T>() / TEXEL_BYTES;
            if width > 0 {
                uploader.write_rows(&self.texture, first / T::PER_ROW, width, bytemuck::cast_slice(items));
            }
        }
    }

    /// Replaces all the items.
    pub(crate) fn fill<T: Record>(&mut self, uploader: &Uploader, items: &[T]) -> Result<(), Error> {
        if self.capacity < items.len() {
            *self = Self::new::<T>(uploader, items.len())?;
        }
        self.write(uploader, 0, items);
        Ok(())
    }

    /// Returns the GPU's copy of a table, after uploading the rows that have changed.
    pub(crate) fn of<'a, T: Record>(uploader: &Uploader, table: &'a Table<T>) -> Result<Ref<'a, Self>, Error> {
        let (items, stored) = (table.items(), table.on_gpu.borrow());
        if let Ok(copy) = Ref::filter_map(stored, |stored| stored.as_ref()?.downcast_ref::<Self>())
            && copy.capacity >= items.len()
        {
            table.take_changes().for_each(|changed| copy.write(uploader, changed.start, &items[changed]));
            return Ok(copy);
        }
        let copy = Self::new::<T>(uploader, items.len())?;
        copy.write(uploader, 0, items);
        table.take_changes().for_each(drop);
        table.on_gpu.replace(Some(Box::new(copy)));
        Self::of(uploader, table)
    }

    pub(crate) fn uniform(&self) -> UniformValue<'_> {
        // A texture of integers reads as zeros under any other filter.
        let (minify_filter, magnify_filter) = (MinifySamplerFilter::Nearest, MagnifySamplerFilter::Nearest);
        let behavior = SamplerBehavior { minify_filter, magnify_filter, ..SamplerBehavior::default() };
        UniformValue::UnsignedTexture2d(&self.texture, Some(behavior))
    }
}
