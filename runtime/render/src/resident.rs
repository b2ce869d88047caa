//! Data that stays on the GPU until it changes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

/// Data on its way to the GPU, and then the GPU's copy, which is freed with this.
pub struct Upload<T> {
    /// The backend takes this, and makes or rewrites `on_gpu` from it.
    pub pending: Cell<Option<T>>,
    pub on_gpu: RefCell<Option<Box<dyn Any>>>,
}

impl<T> fmt::Debug for Upload<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the upload at {self:p}")
    }
}

/// An object's handle to its [`Upload`], which tracks whether the GPU's copy is stale.
pub(crate) struct Resident<T> {
    upload: RefCell<Option<Rc<Upload<T>>>>,
    is_stale: Cell<bool>,
}

impl<T> Default for Resident<T> {
    fn default() -> Self {
        Self { upload: RefCell::new(None), is_stale: Cell::new(false) }
    }
}

impl<T> Resident<T> {
    pub(crate) fn invalidate(&self) {
        self.is_stale.set(true);
    }

    pub(crate) fn is_uploaded(&self) -> bool {
        self.upload.borrow().is_some()
    }

    /// The upload that the last `bind` returned.
    pub(crate) fn current(&self) -> Option<Rc<Upload<T>>> {
        self.upload.borrow().clone()
    }

    /// Returns whether there was anything to free.
    pub(crate) fn evict(&self) -> bool {
        self.upload.take().is_some()
    }

    /// The upload to draw with. `data` is called if the GPU has no copy, or a stale one.
    pub(crate) fn bind(&self, data: impl FnOnce() -> Option<T>) -> Option<Rc<Upload<T>>> {
        let mut upload = self.upload.borrow_mut();
        if self.is_stale.take() || upload.is_none() {
            // What this frame has drawn with the old data must still get the old data.
            let unshared = upload.take().and_then(Rc::into_inner);
            let on_gpu = unshared.filter(|old| old.pending.take().is_none()).map(|old| old.on_gpu).unwrap_or_default();
            *upload = Some(Rc::new(Upload { pending: Cell::new(Some(data()?)), on_gpu }));
        }
        upload.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_uploaded_again_only_after_a_change() {
        let resident = Resident::default();
        assert_eq!(resident.bind(|| Some(1)).unwrap().pending.take(), Some(1));
        assert_eq!(resident.bind(|| Some(2)).unwrap().pending.take(), None);
        resident.invalidate();
        assert_eq!(resident.bind(|| Some(3)).unwrap().pending.take(), Some(3));
    }

    #[test]
    fn a_change_within_a_frame_does_not_affect_earlier_draws() {
        let resident = Resident::default();
        let earlier = resident.bind(|| Some(1)).unwrap();
        resident.invalidate();
        let later = resident.bind(|| Some(2)).unwrap();
        assert_eq!((earlier.pending.take(), later.pending.take()), (Some(1), Some(2)));
    }
}
