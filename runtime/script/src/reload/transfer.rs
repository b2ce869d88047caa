//! Carries facts from `lua/boot/patching.lua`, and plans to it.

use moai_reload::{Assignment, FilePatch, History, Mark, Patch, Replacement, Snippet, Upvalue};

use super::FAILURE;
use crate::vm::{Cx, Local};

impl Cx {
    pub(super) fn call_history(&mut self) -> Result<History, String> {
        self.scope(|cx| {
            let sets = cx.call_private::<3>("patchHistory", |_| {})?;
            let [start_up_only, suspended, late_files] = sets.map(|set| {
                let mut marks = Vec::new();
                cx.for_each_pair(set, |cx, key, _| marks.extend(cx.text(key).as_deref().and_then(Mark::from_text)));
                marks.into_iter().collect()
            });
            Some(History { start_up_only, suspended, late_files })
        })
        .ok_or_else(|| FAILURE.into())
    }

    /// Returns a caveat that only the running game shows. The error says why nothing has changed.
    pub(super) fn apply_patch(&mut self, patch: &Patch, can_restart: bool) -> Result<Option<String>, String> {
        let results = self.call_private("applyPatch", |cx| {
            cx.table_of((1u32..).zip(&patch.files), push_file);
            cx.table_of((1u32..).zip(&patch.assignments), push_assignment);
            cx.push(can_restart);
        });
        let [obstacle, caveat] = results.ok_or(FAILURE)?;
        self.text(obstacle).map_or(Ok(self.text(caveat)), Err)
    }
}

/// Pushes a table of the values on top of the stack, in their place.
fn record<const N: usize>(cx: &mut Cx, fields: [(&str, Local); N]) -> Local {
    let table = cx.table_of(fields, |_, value| value);
    cx.keep_only(fields[0].1, table)
}

fn push_file(cx: &mut Cx, file: &FilePatch) -> Local {
    let fields = [
        ("name", cx.push(format!("@{}", file.name))),
        ("source", cx.push(file.source.as_slice())),
        ("kept", cx.table_of(file.kept.iter().map(|mark| (mark.to_string(), true)), Cx::push)),
        ("replaced", cx.table_of(file.replaced.iter().map(|it| (it.mark.to_string(), it)), push_replacement)),
        ("deleted", cx.table_of(file.deleted.iter().map(|(mark, name)| (mark.to_string(), name.as_str())), Cx::push)),
    ];
    record(cx, fields)
}

fn push_replacement(cx: &mut Cx, replacement: &Replacement) -> Local {
    let upvalues = replacement.upvalues.iter().map(|(name, source)| (name.as_str(), source));
    let push_source = |cx: &mut Cx, source: &Upvalue| match source {
        Upvalue::File(key) => cx.push(key.as_str()),
        other => cx.push(*other == Upvalue::Inherited),
    };
    let fields = [("name", cx.push(replacement.name.as_str())), ("upvalues", cx.table_of(upvalues, push_source))];
    record(cx, fields)
}

fn push_assignment(cx: &mut Cx, assignment: &Assignment) -> Local {
    let fields = [
        ("file", cx.push(assignment.file.to_string())),
        ("name", cx.push(format!("@{}", assignment.name))),
        ("title", cx.push(assignment.title.as_str())),
        ("stretch", cx.push(assignment.stretch)),
        ("swap", push_snippet(cx, &assignment.swap)),
        ("value", push_snippet(cx, &assignment.value)),
    ];
    record(cx, fields)
}

fn push_snippet(cx: &mut Cx, snippet: &Snippet) -> Local {
    let locals = snippet.locals.iter().map(|(name, key)| (name.as_str(), key.as_str()));
    let fields = [("source", cx.push(snippet.source.as_slice())), ("locals", cx.table_of(locals, Cx::push))];
    record(cx, fields)
}
