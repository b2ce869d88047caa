use moai_sim::scene::{Clear, Color};

use crate::classes::prelude::*;

pub(crate) fn set_clear_color(cx: &mut Cx, id: Id, Rest { mut position }: Rest) -> Fallible {
    let first = Local::argument(position);
    let node = Obj::<Color>::find(&cx.world, cx.id(first)).map(Id::from);
    let is_given = node.is_none() && position <= cx.argument_count();
    let color = is_given.then(|| cx.optional(&mut position, "color", Rgba(Vec4::W))).transpose()?;
    cx.world.set_held(id, node, |clear: &mut Clear| {
        clear.color = color.map(|Rgba(color)| color);
        &mut clear.color_node
    });
    Ok(())
}

pub(crate) fn add_frame_buffer(world: &mut World, id: Id) {
    world.add(id, FrameBuffer::default());
    world.add(id, Clear { color: Some(Vec4::ZERO), ..Clear::default() });
}

/// Something that can be cleared before it is drawn on.
#[class(hidden, extends(MOAILuaObject), part = Clear)]
impl MOAIClearableView {
    /// Sets the clear colour: `r, g, b [, a]` or a `MOAIColor`. With no arguments, nothing is cleared.
    fn setClearColor(cx: &mut Cx, this: Obj<Clear>, color: Rest) -> Fallible {
        set_clear_color(cx, this.id, color)
    }

    /// Sets whether the depth buffer is cleared.
    setter!(setClearDepth(#[or(false)] clears: bool) => this.depth);
}

/// Draws a render table. `MOAIGfxDevice.getFrameBuffer` gives the window's.
#[class(extends(MOAIClearableView), part = FrameBuffer, init = add_frame_buffer)]
impl MOAIFrameBuffer {
    /// Sets the table of layers to draw. It is read again in each frame, from index 1 to the first nil, including
    /// subtables.
    fn setRenderTable(cx: &mut Cx, this: Obj<FrameBuffer>, passes: Option<Table>) {
        hold(cx, this.id, Slot::RENDER_TABLE, passes);
    }

    /// Returns the render table.
    #[returns(passes)]
    fn getRenderTable(cx: &mut Cx, this: Obj<FrameBuffer>) -> OrNil<Table> {
        OrNil(get_render_table(cx, this.id))
    }

    /// Copies the next frame into an image, with a pixel for each window unit, and then calls a function.
    fn grabNextFrame(cx: &mut Cx, this: Obj<FrameBuffer>, image: Obj<Bitmap>, done: Option<Callback>) {
        grab_next_frame(cx, this.id, image.id, done);
    }

    /// Smooths the edges of shapes, meshes and rotated sprites with this many samples for each pixel, or as many as the
    /// GPU allows. 4 is usual, and 1 turns it off.
    setter!(setSamples(#[or(1)] samples: u32) => this.samples);

    /// Returns the number of draw calls in the last frame.
    getter!(getPerformanceDrawCount() -> count: usize = this.draw_calls);
}

pub(crate) fn get_render_table(cx: &mut Cx, owner: Id) -> Option<Table> {
    let table = push_held(cx, owner, Slot::RENDER_TABLE);
    (cx.kind(table) == Kind::Table).then_some(Table(table))
}

pub(crate) fn grab_next_frame(cx: &mut Cx, buffer: Id, image: Id, done: Option<Callback>) {
    cx.world.set_held(buffer, Some(image), |buffer: &mut FrameBuffer| &mut buffer.grab_into);
    hold(cx, buffer, Event::CALLBACK, done);
}
