//! Draws a frame buffer's render table.

use glam::Vec2;
use moai_sim::geometry::Rect;
use moai_sim::scene::Clear;
use moai_sim::{Host, Id, World};

use crate::draw_list::Command;
use crate::prop::draw_prop;
use crate::{FrameBuffer, Graphics};

/// The scripts and the renderer's state, as the walk sees them.
pub trait Stage: Host {
    fn scene(&mut self) -> (&World, &mut Graphics);
}

/// Draws `passes`, which are layers or other props, into a frame buffer.
pub fn draw_buffer(stage: &mut dyn Stage, id: Id, passes: &[Id]) {
    let (world, graphics) = stage.scene();
    let calls_before = graphics.painter.list().draw_calls();
    graphics.clear(world, id, Rect { min: Vec2::ZERO, max: graphics.canvas.as_vec2() });
    for &pass in passes {
        draw_prop(stage, pass);
    }

    let (world, graphics) = stage.scene();
    if world.get::<FrameBuffer>(id).is_some_and(|buffer| buffer.grab_into.get().is_some()) {
        graphics.painter.command(Command::Grab);
    }
    let draw_calls = graphics.painter.list().draw_calls() - calls_before;
    if let Some(buffer) = stage.world().get_mut::<FrameBuffer>(id) {
        buffer.draw_calls = draw_calls;
    }
}

impl Graphics {
    pub(crate) fn clear(&mut self, world: &World, id: Id, rect: Rect) {
        let Some(clear) = world.get::<Clear>(id) else { return };
        let color = clear.color(world);
        if color.is_some() || clear.depth {
            self.painter.command(Command::Clear { rect, color, depth: clear.depth });
        }
    }
}
