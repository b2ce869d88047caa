use moai_sim::{Held, Part};

/// Something that a render table is drawn into. The object also has a `Clear`.
#[derive(Debug, Default)]
pub struct FrameBuffer {
    /// The image that is to receive the next frame.
    pub grab_into: Held,
    /// Draw calls in the last frame.
    pub draw_calls: usize,
}

impl Part for FrameBuffer {}
