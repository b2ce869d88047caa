//! Calls the Lua code in `lua/debugger`, which reads stacks and values, and gives it what it needs from Rust.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::bind::prelude::*;
use crate::context::collector::class_of_id;
use crate::debugging::Debugger;
use crate::modules::plain_data::{push_json, to_json};
use crate::tools::graphviz::AttrNames;

const MAX_EVALUATION_TIME: Duration = Duration::from_secs(3);
/// Each is called with the private table, the functions below, and those of `debugging.c`.
const FILES: &[BuiltIn] = &built_in!("debugger": "frames.lua", "values.lua", "requests.lua");

pub(super) fn install(cx: &mut Cx) {
    cx.scope(|cx| {
        let natives = [cx.push(Registry::Private), push_natives::<DebuggerNative>(cx), cx.push_debugging_functions()];
        FILES.iter().try_for_each(|&file| run_built_in(cx, file, |cx| _ = natives.map(|native| cx.push(native))));
    });
}

/// Calls one of the functions in `requests.lua`. Nothing that it does reaches the journal.
pub(super) fn ask_lua(
    cx: &mut Cx,
    debugger: &Debugger,
    function: &str,
    argument: &Value,
    thread: Option<Local>,
) -> Result<Value, String> {
    debugger.session().deadline = Some(Instant::now() + MAX_EVALUATION_TIME);
    let journal = cx.outside.journal.clone();
    let ask = |cx: &mut Cx, thread: Local| {
        let argument = push_json(cx, argument)?;
        let push_arguments = |cx: &mut Cx| _ = (cx.push(function), cx.push(argument), cx.push(thread));
        let results = cx.call_private(Private::SERVE_DEBUGGER, push_arguments);
        let [result, problem] = results.ok_or("the game cannot run the debugger's code")?;
        cx.text(problem).map_or_else(|| to_json(cx, result, "result"), Err)
    };
    let outcome = cx.scope(|cx| {
        let thread = thread.unwrap_or_else(|| cx.push_running_thread());
        journal.suspended(|| cx.with_nested_hooks(|cx| cx.on_new_thread(thread, ask)))
    });
    debugger.session().deadline = None;
    outcome.map(with_empty_lists)
}

/// An empty Lua table could be a list or an object. In these results it is always a list.
fn with_empty_lists(mut result: Value) -> Value {
    let fields = result.as_object_mut().into_iter().flat_map(|fields| fields.values_mut());
    fields
        .filter(|value| value.as_object().is_some_and(|it| it.is_empty()))
        .for_each(|value| *value = Value::Array(Vec::new()));
    result
}

/// Returns the file of a script's name. The game may have changed its working folder since it loaded the script.
pub(super) fn source_path(cx: &Cx, name: &str) -> PathBuf {
    let paths = [cx.outside.vfs.absolute(Path::new(name)), cx.outside.first_folder().join(name)];
    moai_assets::real_path(paths.iter().find(|path| path.is_file()).unwrap_or(&paths[1]))
}

/// Returns the names of an object's attributes, each with its attribute.
fn attributes_of(cx: &Cx, object: Local) -> Vec<(&'static str, Attr)> {
    let constants = cx.class_of(object).map(|class| class.members().constants).unwrap_or_default();
    let attributes = constants.into_iter().filter_map(|(name, value)| match value {
        ConstantValue::Opaque(number) if name.starts_with("ATTR_") => Some((name, Attr(number))),
        _ => None,
    });
    attributes.collect()
}

/// What `lua/debugger` needs from Rust.
#[class(hidden, singleton)]
impl DebuggerNative {
    /// Tells the debugger of an uncaught error. Without a thread, the running one has failed.
    fn noteError(cx: &mut Cx, text: String, thread: Local) {
        let thread = cx.thread_state(thread).map(|_| thread);
        super::note_error(cx, text, thread);
    }

    /// The file of a script's name.
    fn sourcePath(cx: &mut Cx, name: String) -> String {
        source_path(cx, &name).to_string_lossy().into_owned()
    }

    /// The text with a replacement character for each byte that is not UTF-8.
    fn asUtf8(text: Bytes) -> String {
        String::from_utf8_lossy(&text.0).into_owned()
    }

    /// An object's attributes that are numbers, by name. It updates no node.
    fn attributes(cx: &mut Cx, object: Local) -> Local {
        let value_of = |(name, attr)| Some((name, cx.world.number_attr(cx.id(object)?, attr)?));
        let values: Vec<_> = attributes_of(cx, object).into_iter().filter_map(value_of).collect();
        cx.table_of(values, |cx, value| cx.push(value))
    }

    /// Sets one of those attributes.
    fn setAttribute(cx: &mut Cx, object: Local, name: String, value: f32) {
        let attr = attributes_of(cx, object).into_iter().find(|(other, _)| *other == name);
        if let Some((id, (_, attr))) = cx.id(object).zip(attr) {
            cx.world.set_attr(id, attr, moai_sim::graph::Value::Number(value));
        }
    }

    /// The links into a node, as a list of pairs: a description and the source.
    fn links(cx: &mut Cx, object: Local) -> Local {
        let links: Vec<_> = cx.id(object).into_iter().flat_map(|id| cx.world.links_into(id)).collect();
        let (class, mut names) = (cx.class_of(object), AttrNames::default());
        cx.list_of(links, |cx, (source, from, to)| {
            let description = match (to, from) {
                (attr::NONE, _) => "node link".into(),
                (_, attr::NONE) => names.of(class, to),
                _ => format!("{} from {}", names.of(class, to), names.of(class_of_id(cx, source), from)),
            };
            let pair = cx.new_table();
            cx.set(pair, 1, description);
            cx.set(pair, 2, source);
            pair
        })
    }
}
