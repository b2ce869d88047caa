//! Compiles scripts as the runtime would, and does not run them.

use moai_luajit::mlua::{Error, Lua, LuaOptions, StdLib};

pub struct SyntaxChecker(Lua);

impl SyntaxChecker {
    pub fn new() -> Result<Self, String> {
        Lua::new_with(StdLib::NONE, LuaOptions::default()).map(Self).map_err(|cause| cause.to_string())
    }

    /// An error names the file and the line.
    pub fn check(&self, name: &str, source: Vec<u8>) -> Result<(), String> {
        let source = crate::dialect::adapt(source).map_err(|problem| format!("{name}: {problem}"))?;
        // Lua shortens a long name, so it is given none.
        match self.0.load(source).set_name("=").into_function() {
            Ok(_) => Ok(()),
            Err(Error::SyntaxError { message, .. }) if message.starts_with(':') => Err(format!("{name}{message}")),
            Err(other) => Err(format!("{name}: {other}")),
        }
    }
}
