//! The limits on a model. docs/reference/limits.md lists them.

pub(crate) const MAX_NODES: usize = 1 << 16;
/// Over all the nodes. These two bound the work of updating and drawing one instance.
pub(crate) const MAX_PRIMITIVES_AND_JOINTS: usize = 1 << 18;
pub(crate) const MAX_TRIANGLES: usize = 1 << 26;
/// The numbers that one clip sets in a step.
pub(crate) const MAX_ANIMATED_NUMBERS: usize = 1 << 20;
/// The model's own file, and those of its buffers.
pub(crate) const MAX_FILES: usize = 1024;
pub(crate) const MAX_JOINTS: usize = 1024;
pub(crate) const MAX_TARGETS: usize = 256;
pub(crate) const MAX_VERTICES: usize = 1 << 22;
pub(crate) const MAX_PICTURES: usize = 1024;
/// Of all of a model's pictures.
pub const MAX_PIXELS: u64 = 1 << 28;
/// Besides the full detail.
pub const MAX_LEVELS: usize = 8;

/// The memory that reading a model may still take. A small file can name the same data any number of times, so its size
/// is no bound.
pub struct Budget {
    total: u64,
    left: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::of_mib(1024)
    }
}

impl Budget {
    pub fn of_mib(mib: u64) -> Self {
        Self { total: mib << 20, left: mib << 20 }
    }

    /// Call it before making a list of `count` items.
    pub(crate) fn spend<T>(&mut self, count: usize) -> Result<(), String> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        ensure!(bytes <= self.left, "the model needs more than {} MiB of memory", self.total >> 20);
        self.left -= bytes;
        Ok(())
    }
}
