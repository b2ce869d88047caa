//! Draws a frame buffer's render table.

use glam::{UVec2, Vec2, Vec4};
use moai_sim::geometry::Rect;
use moai_sim::scene::Clear;
use moai_sim::{Held, Host, Id, Part, World};

use crate::draw_list::Command;
use crate::painter::Pass;
use crate::prop::draw_prop;
use crate::{Graphics, Texture};

/// Something that a render table is drawn into. The object also has a `Clear`.
#[derive(Debug, Default)]
pub struct FrameBuffer {
    /// The image that is to receive the next frame.
    pub grab_into: Held,
    /// The samples for each pixel, where 0 and 1 both mean no multisampling.
    pub samples: u32,
    /// It has as many pixels for each unit as the window has, and is drawn on as the window is.
    pub matches_window: bool,
    /// Draw calls in the last frame.
    pub draw_calls: usize,
}

impl FrameBuffer {
    /// In pixels. With its depth and a grab, one of this size takes over a gibibyte.
    pub const MAX_AREA: u64 = 1 << 26;
}

impl Part for FrameBuffer {}

/// The interface through which drawing reaches the scripts and the renderer's state.
pub trait RenderHost: Host {
    fn scene(&mut self) -> (&World, &mut Graphics);
}

impl dyn RenderHost + '_ {
    /// Warns of something that would otherwise come up in every frame.
    pub fn complain_once(&mut self, text: String) {
        if self.scene().1.complaints_made.insert(text.clone()) {
            self.complain(&text);
        }
    }

    /// The same for [`Host::warn`].
    pub fn warn_once(&mut self, text: &str) {
        if self.scene().1.complaints_made.insert(text.into()) {
            self.warn(text);
        }
    }
}

/// Draws `passes`, which are layers or other props, into a frame buffer. Returns whether a grab command follows them.
pub fn draw_buffer(host: &mut dyn RenderHost, id: Id, passes: &[Id]) -> bool {
    let (world, graphics) = host.scene();
    let matches_window = world.get::<FrameBuffer>(id).is_some_and(|buffer| buffer.matches_window);
    if let Some(texture) = world.get::<Texture>(id) {
        if !texture.is_target() {
            return false;
        }
        let density =
            graphics.resolution.filter(|_| matches_window).map(|pixels| pixels.as_vec2() / graphics.canvas.as_vec2());
        let pixels = (texture.size().as_vec2() * density.unwrap_or(Vec2::ONE)).round().as_uvec2().max(UVec2::ONE);
        let fits = pixels.as_u64vec2().element_product() <= FrameBuffer::MAX_AREA;
        texture.set_target_pixels(if fits { pixels } else { texture.size() });
    }
    let target = Texture::bind(world, id, graphics.frame);
    let (size, calls_before) = (graphics.buffer_size(world, id), graphics.painter.list().draw_calls());
    let samples = world.get::<FrameBuffer>(id).map_or(1, |buffer| buffer.samples.max(1));
    graphics.painter.set_target(target.map(|target| target.upload), size, samples);
    graphics.painter.is_on_canvas |= matches_window;
    graphics.clear(world, id, Rect { min: Vec2::ZERO, max: size.as_vec2() });
    graphics.use_last_view();
    graphics.painter.count_pass(passes.len());
    for &pass in passes {
        draw_prop(host, pass);
    }
    let Graphics { painter, tile_budget, .. } = host.scene().1;
    for text in painter.complaint().into_iter().chain(tile_budget.complaint()) {
        host.complain_once(text);
    }

    let draw_calls = host.scene().1.painter.list().draw_calls() - calls_before;
    let Some(buffer) = host.world().get_mut::<FrameBuffer>(id) else { return false };
    buffer.draw_calls = draw_calls;
    let is_grabbed = buffer.grab_into.get().is_some();
    if is_grabbed {
        host.scene().1.painter.command(Command::Grab);
    }
    is_grabbed
}

impl Graphics {
    /// A frame buffer draws on its own texture if it has one, and else on the canvas.
    pub fn buffer_size(&self, world: &World, id: Id) -> UVec2 {
        world.get(id).map_or(self.canvas, Texture::size)
    }

    /// As in Moai, a prop that is directly in a render table has the viewport, the camera and the clipping of the last
    /// layer drawn. It does not take that layer's colour.
    pub(crate) fn use_last_view(&mut self) {
        if let Some(view) = self.last_view {
            self.painter.set_pass(Pass::new(view, Vec4::ONE, self.painter.target_size));
        }
    }

    pub(crate) fn clear(&mut self, world: &World, id: Id, rect: Rect) {
        let Some(clear) = world.get::<Clear>(id) else { return };
        let color = clear.color(world);
        if color.is_some() || clear.depth {
            self.painter.command(Command::Clear { rect, color, depth: clear.depth });
        }
    }
}
