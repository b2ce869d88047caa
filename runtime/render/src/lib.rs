//! Turns the world into a [`DrawList`]: culled, sorted and batched plain data, which a [`Backend`] draws.
//! Nothing here changes the simulation, or knows of GL.

mod debug_lines;
pub mod draw_list;
mod frame_buffer;
mod graphics;
mod item;
mod layer;
mod painter;
mod particles;
mod plain_props;
mod prop;
mod sketch;
pub mod texture;
mod tile_map;
mod tile_order;
mod walk;

pub use debug_lines::{DebugBackdrop, DebugDrawer, DebugLines, DebugStyle};
pub use draw_list::DrawList;
pub use frame_buffer::FrameBuffer;
pub use graphics::Graphics;
pub use item::{Item, ItemDrawer, draw_item};
pub use painter::{Painter, Pen, is_flat};
pub use particles::draw_particles;
pub use prop::Content;
pub use sketch::{Ink, Point, Sketch, ellipse};
pub use texture::{Bitmap, Texture};
pub use walk::{Stage, draw_buffer};

use moai_assets::Image;

/// Something that can put a draw list on a screen.
pub trait Backend {
    /// Returns a picture for each of the list's grab commands, or what went wrong.
    fn draw(&mut self, list: &DrawList) -> Result<Vec<Image>, String>;
}
