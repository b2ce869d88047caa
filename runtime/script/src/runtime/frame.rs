//! Draws one frame from the render tables.

use moai_assets::Image;
use moai_assets::image::Format;
use moai_render::{Backend, Problem};

use crate::bind::prelude::*;
use crate::context::render_tables::objects_in;
use crate::diagnostics::meter::FramePart;

/// Draws all frame buffers. With no backend nothing is drawn, but the frame still counts, and grabs get a blank
/// picture.
pub(crate) fn draw_frame(cx: &mut Cx, backend: Option<&mut dyn Backend>) {
    cx.meter.end(FramePart::Other);
    let mut buffers = objects_in(cx, cx.singletons.anchor);
    buffers.retain(|&id| id != cx.singletons.screen && cx.world.get::<FrameBuffer>(id).is_some());
    buffers.push(cx.singletons.screen);

    if cx.assets.is_watched && cx.assets.compiler.is_none() {
        cx.assets.compiler = backend.as_ref().and_then(|backend| backend.compiler());
    }
    cx.graphics.resolution = backend.as_ref().and_then(|backend| backend.resolution(cx.graphics.canvas));
    cx.graphics.begin_frame();
    // A draw callback can see where its props are drawn.
    let ask = || cx.step_fraction;
    let fraction =
        cx.world.interpolation.as_ref().and_then(|_| cx.outside.journal.read(Source::Function, "interpolation", ask));
    fraction.into_iter().for_each(|fraction| cx.world.begin_blend(fraction));
    let mut grabbers = Vec::new();
    for &buffer in &buffers {
        let has_command = backend.is_some() && (buffer == cx.singletons.screen || !cx.graphics.painter.is_full()) && {
            let passes = objects_in(cx, buffer);
            moai_render::draw_buffer(&mut Callbacks(cx), buffer, &passes)
        };
        if cx.world.get::<FrameBuffer>(buffer).is_some_and(|buffer| buffer.grab_into.get().is_some()) {
            grabbers.push((buffer, has_command));
        }
    }
    let State { graphics, world, .. } = &mut **cx;
    fraction.into_iter().for_each(|fraction| world.end_blend(fraction));
    if backend.is_some() {
        moai_render::draw_touch_overlay(&mut graphics.painter, &world.input.controls.overlay);
    }
    cx.meter.end(FramePart::DrawList);
    let drawn = backend.map(|backend| backend.draw(cx.graphics.painter.list())).unwrap_or_default();
    cx.meter.end(FramePart::Gl);
    for Problem { origin, text } in drawn.problems {
        cx.log.warn(&origin, &Warning::new(text));
    }
    cx.graphics.end_frame();
    let mut grabs = drawn.grabs.into_iter();
    for (buffer, has_command) in grabbers {
        let blank = || Image::blank(cx.graphics.buffer_size(&cx.world, buffer), Format::Rgba8888).ok();
        let picture = if has_command { grabs.next().flatten() } else { None }.or_else(blank);
        deliver_grab(cx, buffer, cx.outside.journal.grabbed(picture.unwrap_or_default()));
    }
}

fn deliver_grab(cx: &mut Cx, buffer: Id, picture: Image) {
    let image = cx.world.get::<FrameBuffer>(buffer).and_then(|buffer| buffer.grab_into.get());
    if let Some(bitmap) = image.and_then(|image| cx.world.get_mut::<Bitmap>(image)) {
        bitmap.0 = Rc::new(picture);
    }
    cx.world.set_held(buffer, None, |buffer: &mut FrameBuffer| &mut buffer.grab_into);
    cx.scope(|cx| {
        let callback = push_held(cx, buffer, Event::CALLBACK);
        hold(cx, buffer, Event::CALLBACK, ());
        if cx.kind(callback) == Kind::Function {
            cx.call::<0>(callback, |_| {});
        }
    });
}
