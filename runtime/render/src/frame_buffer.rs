use moai_sim::{Held, Part};

/// Something that a render table is drawn into. The object also has a `Clear`.
#[derive(Debug, Default)]
pub struct FrameBuffer {
    /// The image that is to receive the next frame.
    pub grab_into: Held,
    /// Draw calls in the last frame.
    pub draw_calls: usize,
}

impl FrameBuffer {
    /// In pixels. With its depth and a grab, one of this size takes over a gibibyte.
    pub const MAX_AREA: u64 = 1 << 26;
}

impl Part for FrameBuffer {}
