//! Turns the world into a [`DrawList`]: culled, sorted and batched plain data, which a [`Backend`] draws.
//! Nothing here changes the simulation, or knows of GL.

mod debug_lines;
pub mod draw_list;
mod frame_buffer;
mod graphics;
mod item;
mod layer;
pub mod mesh;
pub mod model;
mod painter;
mod particles;
mod plain_props;
mod prop;
mod resident;
mod retained;
pub mod shader;
mod sketch;
mod table;
pub mod texture;
mod tile_budget;
mod tile_map;
mod tile_order;
mod touch_overlay;

pub use debug_lines::{DebugBackdrop, DebugDrawer, DebugLines, DebugStyle};
pub use draw_list::DrawList;
pub use frame_buffer::{FrameBuffer, RenderHost, draw_buffer};
pub use graphics::Graphics;
pub use item::{Item, ItemDrawer, draw_item};
pub use painter::{Painter, Pen};
pub use particles::draw_particles;
pub use prop::Content;
pub use resident::Upload;
pub use retained::BlockBuilder;
pub use sketch::{Ink, Point, Sketch};
pub use table::{Record, Table};
pub use texture::{Bitmap, MultiTexture, TEXTURE_UNITS, Texture};
pub use touch_overlay::draw_touch_overlay;

use moai_assets::Image;

/// Something that can put a draw list on a screen.
pub trait Backend {
    fn draw(&mut self, list: &DrawList) -> Drawn;

    /// Returns the pixels with which it will draw a canvas, if not one for each window unit.
    fn resolution(&self, _canvas: glam::UVec2) -> Option<glam::UVec2> {
        None
    }

    /// Lets a shader be tried between frames, before it takes the place of one that works.
    fn compiler(&self) -> Option<shader::Compiler> {
        None
    }
}

/// The results of drawing a list.
#[derive(Debug, Default)]
pub struct Drawn {
    /// One for each grab command, with a picture unless it failed.
    pub grabs: Vec<Option<Image>>,
    pub problems: Vec<Problem>,
}

/// Why something was not drawn as the game asked.
#[derive(Debug)]
pub struct Problem {
    /// The script line that caused it, or an empty string.
    pub origin: String,
    pub text: String,
}
