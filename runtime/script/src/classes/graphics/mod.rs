//! Images, textures, frame buffers, shaders and drawing.

pub(crate) mod debug_lines;
pub(crate) mod draw;
pub(crate) mod frame_buffer;
pub(crate) mod frame_buffer_texture;
pub(crate) mod gfx_device;
pub(crate) mod image;
pub(crate) mod image_texture;
pub(crate) mod index_buffer;
pub(crate) mod multi_texture;
pub(crate) mod render_mgr;
pub(crate) mod shader;
pub(crate) mod texture;
pub(crate) mod uniform_names;
mod uniform_values;
pub(crate) mod vertex_buffer;
pub(crate) mod vertex_format;
