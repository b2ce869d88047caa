//! The keys of the private table, through which Rust and the built-in Lua files reach each other.

use moai_vm::Kind;

use super::Cx;

/// A key of the private table.
#[derive(Clone, Copy)]
pub(crate) struct Private(&'static str);

impl From<Private> for &'static str {
    fn from(key: Private) -> Self {
        key.0
    }
}

/// Declares keys. Those in a named group are functions, which [`check_exports`] looks for.
macro_rules! keys {
    ($($group:tt { $($key:ident = $name:literal,)* })*) => {$(
        impl Private {
            $(pub(crate) const $key: Self = Self($name);)*
        }

        const $group: &[Private] = &[$(Private::$key),*];
    )*};
}

keys! {
    // Functions that the built-in Lua files always export.
    ALWAYS {
        CLASS_NAME_OF = "classNameOf", COLLECTGARBAGE = "collectgarbage", COMPILE = "compile",
        DEFINE_CLASS = "defineClass", DESCRIBE_BREAK = "describeBreak", DESCRIBE_ERROR = "describeError",
        DESCRIBE_PLACE = "describePlace", FINALIZE = "finalize", IS_NETWORK_STOPPING = "isNetworkStopping",
        LOAD_BUILT_IN = "loadBuiltIn", LOAD_COMMAND = "loadCommand", LOADFILE = "loadfile",
        MAKE_FAST = "makeFast", MEMBERS_OF = "membersOf", NAME_OF = "nameOf", PRELOAD = "preload",
        RAW_LOAD = "rawLoad", RAW_OPEN = "rawOpen", RUN_CONSOLE_LINE = "runConsoleLine",
        SEAL_ENVIRONMENT = "sealEnvironment", SET_INTERFACE = "setInterface", SET_MEMBERS = "setMembers",
    }
    // Functions for recording and replaying.
    WITH_RECORDING {
        PACE_COLLECTOR = "paceCollector", RANDOM_STATE = "randomState",
    }
    // Functions for hot reload.
    WITH_WATCH {
        APPLY_PATCH = "applyPatch", END_TRACED_STEP = "endTracedStep", FIND_CLOSURES = "findClosures",
        FLUSH_FILES = "flushFiles", FORGET_FILE = "forgetFile", GAME_HISTORY = "gameHistory",
        HAND_OVER_FILES = "handOverFiles", INSPECT_ASSIGNMENTS = "inspectAssignments",
        NOTE_FAILED_COROUTINE = "noteFailedCoroutine", RESUME_LOOPS = "resumeLoops", TRACE_OBJECT = "traceObject",
    }
    // Values that Rust stores, and tables that a module adds when it is first required.
    _ {
        AGONES_REQUEST = "agonesRequest", ANCHOR = "anchor",
        FAKE_HTTP = "fakeHttp", FILE_NATIVE = "fileNative", INPUT_EVENTS = "inputEvents",
        IS_STRICT = "isStrict", JSON_NULL = "jsonNull",
        NETWORK_NATIVE = "networkNative", NETWORK_RECEIVERS = "networkReceivers",
        REPLICATION_HOOKS = "replicationHooks", REPLICATION_NATIVE = "replicationNative",
        SERVE_DEBUGGER = "serveDebugger", STEPPED_THREAD = "steppedThread",
        TEST_DRIVER = "testDriver", WAITING_CALLS = "waitingCalls",
        TOOLS_NATIVE = "toolsNative", TRACEBACK = "traceback", WINDOW_EVENT = "windowEvent",
    }
}

impl Private {
    /// A key that is not listed above: that of a module's Rust functions, or of a class's table, which is under the
    /// class's name and which a game cannot replace there.
    pub(crate) fn named(name: &'static str) -> Self {
        Self(name)
    }
}

/// Reports an error if the built-in Lua files lack a function that this run may call.
pub(crate) fn check_exports(cx: &mut Cx) -> Option<()> {
    let groups = [(ALWAYS, true), (WITH_RECORDING, cx.outside.journal.is_exact()), (WITH_WATCH, cx.assets.is_watched)];
    for &key in groups.into_iter().filter(|&(_, is_needed)| is_needed).flat_map(|(keys, _)| keys) {
        let value = cx.private(key);
        if cx.kind(value) != Kind::Function {
            cx.log.error(&format!("the built-in Lua code does not export '{}'", key.0));
            return None;
        }
        cx.pop_from(value);
    }
    Some(())
}
