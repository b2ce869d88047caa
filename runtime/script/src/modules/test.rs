//! The Rust side of `moai.test`.

use moai_sim::scene::Partition;
use moai_text::TextBox;

use super::plain_data;
use crate::bind::prelude::*;
use crate::context::render_tables::objects_in;

/// What `moai.test` needs from Rust.
#[class(hidden, singleton)]
impl TestNative {
    /// Returns why a value cannot be sent to another Lua state, if it cannot.
    fn whyNotPlain(cx: &mut Cx, value: Local, name: String) -> Option<String> {
        plain_data::to_json(cx, value, &name).err()
    }

    /// Replaces the bytes that are not UTF-8.
    fn asUtf8(text: String) -> String {
        text
    }

    /// The strings of the visible text boxes in the render tables, a line for each.
    fn text(cx: &mut Cx) -> Bytes {
        let buffers = objects_in(cx, cx.singletons.anchor).into_iter().chain([cx.singletons.screen]);
        let passes: Vec<_> = buffers.flat_map(|buffer| objects_in(cx, buffer)).collect();
        let world = &cx.world;
        let is_visible = |&id: &Id| world.get::<Prop>(id).is_some_and(Prop::is_drawn);
        let props = passes.into_iter().filter(is_visible).flat_map(|pass| {
            let partition = world.get::<Layer>(pass).and_then(|layer| world.follow::<Partition>(&layer.partition));
            partition.into_iter().flat_map(Partition::all).map(|found| found.prop).chain([pass])
        });
        let texts = props.filter(is_visible).filter_map(|id| world.get::<TextBox>(id)).map(TextBox::plain_text);
        Bytes(texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(&b'\n'))
    }
}
