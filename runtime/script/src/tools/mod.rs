//! The Rust side of the console and of `moai.graphviz`.

pub(crate) mod console;
pub(crate) mod debugger;
mod graphviz;

use self::graphviz::{action_tree_as_dot, node_graph_as_dot};
use crate::bind::prelude::*;

/// What `console.lua` and `moai.graphviz` need from Rust.
#[class(hidden, singleton)]
impl ToolsNative {
    /// Writes to standard error, wherever the game has sent its log.
    fn complain(text: String) {
        moai_journal::log_line!("{text}");
    }

    /// Tells the host that the game is about to read standard input.
    fn claimStandardInput(cx: &mut Cx) {
        cx.console.claim_input();
    }

    /// Whether Lua code is being unwound for a break, which has been reported already.
    fn isBreaking(cx: &mut Cx) -> bool {
        cx.is_interrupting()
    }

    /// The class of an object, or nothing for any other value.
    fn className(cx: &mut Cx, value: Local) -> Option<&'static str> {
        cx.class_of(value).map(|class| class.name)
    }

    /// The action tree as Graphviz.
    fn actionTree(cx: &mut Cx) -> String {
        action_tree_as_dot(cx)
    }

    /// The node graph as Graphviz: all of it, or what is joined to one node.
    fn nodeGraph(cx: &mut Cx, node: Local) -> Fallible<String> {
        let id = cx.id(node).filter(|&id| cx.world.get::<moai_sim::graph::Node>(id).is_some());
        if id.is_none() && cx.kind(node) != Kind::Nil {
            return Err(Fault::Error("bad argument #1 to 'nodeGraph' (MOAINode expected)".into()));
        }
        Ok(node_graph_as_dot(cx, id))
    }
}
