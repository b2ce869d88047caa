//! Asks for memory before it is needed.
//!
//! A server sleeps between steps, and on a shared machine it wakes to empty caches. A load that waits for the one before
//! then takes eight times as long as one of many that are asked for together.

const LINE: usize = 64;

#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    if size > 0 {
        for offset in (0..start.addr() % LINE + size).step_by(LINE) {
            branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
        }
    }
}

/// For a list that may be long, and of which little may be needed.
#[inline(always)]
pub fn prefetch_start<T>(items: &[T]) {
    const MAX_BYTES: usize = 2560;
    prefetch(&items[..items.len().min(MAX_BYTES / size_of::<T>())]);
}
