//! The runtime's side of `moai-host test`. The host talks to `lua/testing/driver.lua` in plain data.

use moai_data::json::Value;

use super::Runtime;
use crate::bind::prelude::*;
use crate::modules::plain_data;
use crate::tools::debugger::update_line_hook;

/// Each is called with the private table.
const FILES: &[BuiltIn] = &built_in!("testing": "values.lua", "failures.lua", "marshal.lua", "driver.lua");

impl Runtime {
    /// Makes `moai.test` work. A failure is reported as a script error.
    pub fn prepare_for_tests(&mut self) {
        self.vm
            .enter(|cx| FILES.iter().try_for_each(|&file| run_built_in(cx, file, |cx| _ = cx.push(Registry::Private))));
    }

    /// Calls one of the driver's functions. Gives `None` if that has raised an error, or the game has exited.
    pub fn call_test_driver(&mut self, function: &str, argument: &Value) -> Option<Value> {
        let result = self.vm.enter(|cx| {
            update_line_hook(cx);
            let driver = cx.private(Private::TEST_DRIVER);
            let function = cx.get(driver, function);
            let argument = plain_data::push_json(cx, argument).map_err(|problem| cx.log.error(&problem)).ok()?;
            let [result] = cx.call(function, |cx| _ = cx.push(argument))?;
            plain_data::to_json(cx, result, "message").map_err(|problem| cx.log.error(&problem)).ok()
        });
        result.flatten()
    }
}
