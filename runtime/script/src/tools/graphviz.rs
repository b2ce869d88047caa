//! The action tree and the node graph in Graphviz's language.

use std::fmt::Write;

use moai_sim::action::Timer;
use rustc_hash::FxHashSet;

use crate::bind::prelude::*;
use crate::context::collector::class_of_id;
use crate::context::coroutines::place_of;

/// The most characters in a line of a label. Graphviz refuses very long strings.
const MAX_LABEL_LINE: usize = 80;

/// Objects are numbered as they come, so that equal graphs have equal text.
struct Dot {
    text: String,
    numbers: FxHashMap<Id, usize>,
}

impl Dot {
    fn new(name: &str) -> Self {
        let style = "rankdir=LR\n  node [shape=box, fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=10]";
        Self { text: format!("digraph {name} {{\n  {style}\n"), numbers: FxHashMap::default() }
    }

    fn number(&mut self, id: Id) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(id).or_insert(next)
    }

    fn node(&mut self, id: Id, label: &[String], style: &str) {
        let number = self.number(id);
        _ = writeln!(self.text, "  n{number} [label={}{style}]", quote(label));
    }

    fn edge(&mut self, from: Id, to: Id, label: &[String], style: &str) {
        let (from, to) = (self.number(from), self.number(to));
        _ = writeln!(self.text, "  n{from} -> n{to} [label={}{style}]", quote(label));
    }

    fn finish(self) -> String {
        self.text + "}\n"
    }
}

fn quote(lines: &[String]) -> String {
    let escape = |line: &String| {
        let line: String = line.chars().take(MAX_LABEL_LINE).map(|c| if c.is_control() { ' ' } else { c }).collect();
        line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
}

/// A cache of the names of attributes. They depend on the class.
#[derive(Default)]
pub(super) struct AttrNames(FxHashMap<(&'static str, Attr), String>);

impl AttrNames {
    pub(super) fn of(&mut self, class: Option<&'static Class>, attr: Attr) -> String {
        let look_up = || {
            let constants = class.map(|class| class.members().constants).unwrap_or_default();
            let named =
                constants.iter().find(|(_, value)| matches!(value, ConstantValue::Opaque(one) if *one == attr.0));
            named.map_or_else(|| attr.index().to_string(), |(name, _)| (*name).into())
        };
        self.0.entry((class.map_or("", |class| class.name), attr)).or_insert_with(look_up).clone()
    }
}

pub(crate) fn action_tree_as_dot(cx: &mut Cx) -> String {
    let mut dot = Dot::new("actions");
    let roots = [(cx.world.hidden_root_action(), "handlers"), (cx.world.root_action(), "root")];
    let mut stack: Vec<_> = roots.into_iter().filter_map(|(id, role)| Some((id?, Some(role)))).collect();
    let (mut waits, mut drawn) = (Vec::new(), FxHashSet::default());
    while let Some((id, role)) = stack.pop() {
        let mut label: Vec<_> = role.map(String::from).into_iter().chain(title_of(cx, id)).collect();
        label.extend(place_of(cx, id));
        let Some(action) = cx.world.get::<Action>(id).filter(|_| drawn.insert(id)) else { continue };
        if let Some(timer) = cx.world.get::<Timer>(id) {
            label.push(format!("at {:.2} of {:.2} to {:.2}", timer.time(), timer.start, timer.end));
        }
        label.extend((action.throttle != 1.0).then(|| format!("throttle {}", action.throttle)));
        label.extend(action.paused.then(|| "paused".into()));
        dot.node(id, &label, if action.paused { ", style=filled" } else { "" });
        waits.extend(action.blocker().map(|blocker| (id, blocker)));

        let children: Vec<_> = action.children().collect();
        children.iter().for_each(|&child| dot.edge(id, child, &[], ""));
        stack.extend(children.into_iter().rev().map(|child| (child, None)));
    }
    for (waiter, blocker) in waits {
        if drawn.insert(blocker) {
            dot.node(blocker, &title_of(cx, blocker), ", style=dashed");
        }
        dot.edge(waiter, blocker, &["waits for".into()], ", style=dashed");
    }
    dot.finish()
}

/// Returns the graph of all nodes that have links. With `around`, returns only that node and those connected to it.
pub(crate) fn node_graph_as_dot(cx: &mut Cx, around: Option<Id>) -> String {
    let ends = |target| cx.world.links_into(target).map(move |(source, from, to)| (source, from, target, to));
    let mut links: Vec<_> = cx.world.ids().flat_map(ends).collect();
    if let Some(start) = around {
        let joined = joined_to(start, links.iter().map(|&(source, _, target, _)| (source, target)));
        links.retain(|(source, ..)| joined.contains(source));
    }

    let (mut dot, mut names) = (Dot::new("nodes"), AttrNames::default());
    for id in around.into_iter().chain(links.iter().flat_map(|&(source, _, target, _)| [source, target])) {
        if !dot.numbers.contains_key(&id) {
            dot.node(id, &title_of(cx, id), if Some(id) == around { ", style=bold" } else { "" });
        }
    }
    for (source, from, target, to) in links {
        if to == attr::NONE {
            dot.edge(source, target, &[], ", style=dashed");
        } else {
            let to = format!("to {}", names.of(class_of_id(cx, target), to));
            let from = (from != attr::NONE).then(|| names.of(class_of_id(cx, source), from));
            dot.edge(source, target, &from.into_iter().chain([to]).collect::<Vec<_>>(), "");
        }
    }
    dot.finish()
}

/// An object's class, and its `name` field if it has one.
fn title_of(cx: &mut Cx, id: Id) -> Vec<String> {
    let name = cx.call_private_for_text(Private::NAME_OF, id);
    [class_of_id(cx, id).map_or("internal", |class| class.name).into()].into_iter().chain(name).collect()
}

/// All that can be reached from `start`, along links in either direction.
fn joined_to(start: Id, links: impl Iterator<Item = (Id, Id)>) -> FxHashSet<Id> {
    let mut neighbours = FxHashMap::<Id, Vec<Id>>::default();
    for (one, other) in links.flat_map(|(source, target)| [(source, target), (target, source)]) {
        neighbours.entry(one).or_default().push(other);
    }
    let (mut joined, mut stack) = (FxHashSet::default(), vec![start]);
    while let Some(id) = stack.pop() {
        joined.insert(id);
        stack.extend(neighbours.remove(&id).into_iter().flatten());
    }
    joined
}
