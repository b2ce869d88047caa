use std::fs::File;
use std::io::{self, Write};

use crate::classes::prelude::*;
use crate::diagnostics::log::Level;

choices!(Level {
    LOG_NONE = 0 => Level::None,
    LOG_ERROR = 1 => Level::Error,
    LOG_WARNING = 2 => Level::Warning,
    LOG_STATUS = 3 => Level::Status,
});

/// The runtime's messages. A game can reword the warnings whose constants have a description here. The runtime never
/// sends Moai's other messages.
#[class(singleton, constants(Level))]
impl MOAILogMgr {
    /// An argument is an object of the wrong class. Its details are the position and the class.
    const MOAI_BadCast_DS: u32 = Message::BadCast as u32;
    /// Its detail is the file's name.
    const MOAI_FileNotFound_S: u32 = Message::FileNotFound as u32;
    /// An index was given before anything was reserved.
    const MOAI_IndexNoReserved: u32 = Message::NothingReserved as u32;
    /// Its details are the index, the lowest and the highest.
    const MOAI_IndexOutOfRange_DDD: u32 = Message::IndexOutOfRange as u32;
    /// An argument has the wrong type. Its details are the position, what was expected and what was given.
    const MOAI_ParamTypeMismatch_DSS: u32 = Message::TypeMismatch as u32;
    /// A node has no such attribute.
    const MOAINode_AttributeNotFound: u32 = Message::AttributeNotFound as u32;
    const MOAI_FunctionDeprecated_S: u32 = 3;
    const MOAI_NewIsUnsupported: u32 = 6;
    const MOAI_ParamTypeMismatch: u32 = 7;
    const MOAIAction_Profile_PSFF: u32 = 9;
    const MOAIBox2DBody_InvalidVertexCount_D: u32 = 10;
    const MOAIBox2DBody_MissingInstance: u32 = 11;
    const MOAIBox2DFixture_MissingInstance: u32 = 12;
    const MOAIBox2DJoint_MissingInstance: u32 = 13;
    const MOAIBox2DWorld_IsLocked: u32 = 14;
    const MOAIGfxDevice_OpenGLError_S: u32 = 15;
    const MOAIGfxResource_MissingDevice: u32 = 16;
    const MOAIShader_ShaderInfoLog_S: u32 = 18;
    const MOAITexture_MemoryUse_SDFS: u32 = 19;
    const MOAITexture_NoFramebuffer: u32 = 20;
    const MOAITexture_NonPowerOfTwo_SDD: u32 = 21;

    /// Writes text, with no line break added, to the log file if one is open, and else to standard output.
    fn log(cx: &mut Cx, text: Bytes) {
        let is_muted = cx.log.is_muted;
        match &mut cx.log.file {
            None if is_muted => {}
            Some(file) => _ = file.write_all(&text.0),
            None => {
                _ = io::stdout().write_all(&text.0).and_then(|()| io::stdout().flush());
                moai_journal::log::copy(&text.0);
            }
        }
    }

    /// Sends the log to a file, in place of standard error. Uncaught errors go to both.
    fn openFile(cx: &mut Cx, path: String) -> Fallible {
        let file = destination_of(cx, &path)?;
        let file = cx.outside.vfs.path_to_replace(&file).inspect(|file| cx.outside.note_log_file(file));
        cx.log.file = Some(file.and_then(File::create).map_err(cannot("write", &path))?);
        Ok(())
    }

    /// Closes the log file.
    fn closeFile(cx: &mut Cx) {
        cx.log.file = None;
    }

    /// Hides the messages beyond a level. Uncaught errors are always shown.
    setter!(setLogLevel(#[or(Level::None)] level: Level) => state.log.level);

    /// Rewords a message, with `printf` conversions for its details. With no format, the message is off.
    fn registerLogMessage(cx: &mut Cx, message: u32, format: Option<String>, #[or(Level::Status)] level: Level) {
        cx.log.rewordings.insert(message, (format.unwrap_or_default(), level));
    }

    /// Turns the warnings about argument types on or off. When they are off, a missing number counts as 0.
    fn setTypeCheckLuaParams(cx: &mut Cx, #[or(false)] enabled: bool) {
        cx.log.checks_types = enabled || cx.log.strict;
    }

    /// Returns whether the runtime was built with its own assertions on.
    #[returns(is_debug)]
    fn isDebugBuild() -> bool {
        cfg!(debug_assertions)
    }
}
