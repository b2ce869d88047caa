//! The runtime's side of `moai-host test`. The host talks to `lua/testing/driver.lua` in plain data.

use moai_data::json::Value;
use moai_sim::scene::{Layer, Partition, Prop};
use moai_text::TextBox;

use super::plain_data;
use crate::Runtime;
use crate::bind::prelude::*;
use crate::boot::{BuiltIn, built_in};
use crate::vm::Registry;

/// Each is called with the private table.
const FILES: &[BuiltIn] = &built_in!("testing": "values.lua", "failures.lua", "parcels.lua", "driver.lua");

impl Runtime {
    /// Makes `moai.test` work. A failure is reported as a script error.
    pub fn prepare_for_tests(&mut self) {
        self.vm.enter(|cx| {
            cx.export_natives::<TestNative>("testNative");
            FILES.iter().try_for_each(|&file| cx.run_built_in(file, |cx| _ = cx.push(Registry::Private)))
        });
    }

    /// Calls one of the driver's functions. Gives `None` if that has raised an error, or the game has exited.
    pub fn call_test_driver(&mut self, function: &str, argument: &Value) -> Option<Value> {
        let result = self.vm.enter(|cx| {
            let driver = cx.private("testDriver");
            let function = cx.get(driver, function);
            let argument = plain_data::push_json(cx, argument).map_err(|problem| cx.log.error(&problem)).ok()?;
            let [result] = cx.call(function, |cx| _ = cx.push(argument))?;
            plain_data::to_json(cx, result, "message").map_err(|problem| cx.log.error(&problem)).ok()
        });
        result.flatten()
    }
}

/// What `moai.test` needs from Rust.
#[class(hidden, singleton)]
impl TestNative {
    /// Why a value cannot go to another Lua state, if it cannot.
    fn whyNotPlain(cx: &mut Cx, value: Local, name: String) -> Option<String> {
        plain_data::to_json(cx, value, &name).err()
    }

    /// Replaces the bytes that are not UTF-8.
    fn asUtf8(_cx: &mut Cx, text: String) -> String {
        text
    }

    /// The strings of the visible text boxes in the window's render table, a line for each.
    fn text(cx: &mut Cx) -> Bytes {
        let (passes, world) = (cx.objects_in(cx.fixtures.screen), &cx.world);
        let is_visible = |&id: &Id| world.get::<Prop>(id).is_some_and(Prop::is_visible);
        let props = passes.into_iter().filter(is_visible).flat_map(|pass| {
            let partition = world.get::<Layer>(pass).and_then(|layer| world.follow::<Partition>(&layer.partition));
            partition.into_iter().flat_map(Partition::all).map(|found| found.prop).chain([pass])
        });
        let texts = props.filter(is_visible).filter_map(|id| world.get::<TextBox>(id)).map(TextBox::plain_text);
        Bytes(texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(&b'\n'))
    }
}
