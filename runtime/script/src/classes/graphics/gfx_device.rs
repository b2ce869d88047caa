use moai_render::TEXTURE_UNITS;

use super::frame_buffer::set_clear_color;
use super::texture::{ChosenTexture, TextureFlags, TextureSource, texture_from};
use crate::classes::prelude::*;

/// The window's frame buffer, and the pen that script decks draw with.
#[class(singleton)]
impl MOAIGfxDevice {
    /// The window has a new size, which the listener gets. Without a listener, the picture is scaled to fit instead.
    const EVENT_RESIZE: Event = Event(0);

    /// Returns the window's frame buffer.
    fn getFrameBuffer(cx: &mut Cx) -> Option<Obj<FrameBuffer>> {
        Obj::of(&cx.world, cx.singletons.screen)
    }

    /// Returns the size of the area that the game draws on, in window units.
    #[returns(width, height)]
    getter!(getViewSize() -> (u32, u32) = state.graphics.canvas.into());

    /// The same as `setClearColor` on the window's frame buffer.
    fn setClearColor(cx: &mut Cx, color: Rest) -> Fallible {
        set_clear_color(cx, cx.singletons.screen, color)
    }

    /// Sets what is shown in place of a texture that has not been loaded, and returns it.
    #[returns(texture)]
    fn setDefaultTexture(cx: &mut Cx, source: Option<TextureSource>, flags: TextureFlags) -> ChosenTexture {
        let (texture, anchor) = (texture_from(cx, source, flags)?, cx.singletons.anchor);
        let old = std::mem::replace(&mut cx.graphics.default_texture, texture);
        cx.world.retain(anchor, texture);
        cx.world.release(anchor, old);
        Ok(Obj::find(&cx.world, texture))
    }

    /// Sets the colour of what a script deck draws next. Each callback begins with its prop's colour.
    fn setPenColor(state: &mut State, #[or(Rgba(Vec4::ONE))] color: Rgba) {
        state.graphics.painter.pen.color = color.0;
    }

    /// Sets the width of lines, in window units.
    setter!(setPenWidth(#[or(1.0)] width: f32) => state.graphics.painter.pen.width);

    /// Sets the size of points, in window units.
    setter!(setPointSize(#[or(1.0)] size: f32) => state.graphics.painter.pen.point_size);

    /// Returns how many textures a shader can use at once on every supported GPU.
    #[returns(count)]
    fn getMaxTextureUnits() -> usize {
        TEXTURE_UNITS
    }

    /// Returns true: the renderer always uses shaders.
    #[returns(programmable)]
    fn isProgrammable() -> bool {
        true
    }

    /// Sets or clears the function for `EVENT_RESIZE`.
    fn setListener(cx: &mut Cx, event: u32, listener: Option<Callback>) {
        set_listener(cx, cx.singletons.gfx_device, event, listener);
    }

    /// Returns the function for an event.
    #[returns(listener)]
    fn getListener(cx: &mut Cx, event: u32) -> OrNil<Callback> {
        get_listener(cx, cx.singletons.gfx_device, event)
    }
}
