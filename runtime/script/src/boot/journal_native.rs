//! What `journal.lua`, `output.lua` and `paced_collector.lua` in `lua/boot` need from Rust.

use std::path::Path;

use moai_journal::{Clock, log};
use moai_vm::Push;
use serde::{Deserialize, Serialize};

use crate::bind::prelude::*;

/// If there is a journal or a log file, wraps Lua's own library, before the other built-in files build on it.
pub(crate) fn install(cx: &mut Cx) -> Option<()> {
    if cx.outside.journal.revision() == 0 {
        cx.forget_removed_string_keys();
    }
    let [journal, output, collector] = built_in!("boot": "journal.lua", "output.lua", "paced_collector.lua");
    let (is_active, is_exact) = (cx.outside.journal.is_active(), cx.outside.journal.is_exact());
    let files = [
        is_active.then_some(journal),
        (is_active || log::is_copied()).then_some(output),
        is_exact.then_some(collector),
    ];
    files.into_iter().flatten().try_for_each(|file| {
        run_built_in(cx, file, |cx| _ = (push_natives::<JournalNative>(cx), cx.push(Registry::Private)))
    })
}

#[derive(Serialize, Deserialize)]
enum Scalar {
    Nil,
    Boolean(bool),
    Number(f64),
    String(Vec<u8>),
}

/// One of a function's results.
#[derive(Serialize, Deserialize)]
enum Recorded {
    Scalar(Scalar),
    Fields(Vec<(String, Scalar)>),
}

impl Push<State> for &Scalar {
    fn push_onto(self, cx: &mut Cx) {
        match self {
            Scalar::Nil => ().push_onto(cx),
            Scalar::Boolean(value) => value.push_onto(cx),
            Scalar::Number(value) => value.push_onto(cx),
            Scalar::String(bytes) => bytes.as_slice().push_onto(cx),
        }
    }
}

fn scalar(cx: &Cx, value: Local) -> Scalar {
    (cx.boolean(value).map(Scalar::Boolean))
        .or_else(|| cx.number(value).map(Scalar::Number))
        .or_else(|| cx.bytes(value).map(|bytes| Scalar::String(bytes.to_vec())))
        .unwrap_or(Scalar::Nil)
}

fn recorded(cx: &mut Cx, value: Local) -> Recorded {
    if cx.kind(value) != Kind::Table {
        return Recorded::Scalar(scalar(cx, value));
    }
    let mut fields = Vec::new();
    cx.for_each_pair(value, |cx, name, value| fields.extend(cx.text(name).map(|name| (name, scalar(cx, value)))));
    Recorded::Fields(fields)
}

fn push_all(cx: &mut Cx, results: &[Recorded]) -> Many<Local> {
    let push = |result: &Recorded| match result {
        Recorded::Scalar(value) => cx.push(value),
        Recorded::Fields(fields) => cx.table_of(fields.iter().map(|(name, value)| (name.as_str(), value)), Cx::push),
    };
    Many(results.iter().take(MAX_RESULTS).map(push).collect())
}

/// The most results that are passed on. Each is briefly on the stack several times.
const MAX_RESULTS: usize = 3_000;

/// The journal, for the wrappers of Lua's library.
#[class(hidden, singleton)]
impl JournalNative {
    /// Whether the run is being recorded to a file, or replayed from one.
    getter!(isExact() -> bool = state.outside.journal.is_exact());

    /// Whether the journal is being replayed, or a restarted game is catching up with it.
    getter!(isPlaying() -> bool = state.outside.journal.is_playing());

    /// Returns whether the journal has a call's results, and then the results.
    fn recall(cx: &mut Cx, call: String) -> (bool, Many<Local>) {
        let results: Option<Vec<Recorded>> = cx.outside.journal.recall(Source::Function, &call);
        (results.is_some(), push_all(cx, &results.unwrap_or_default()))
    }

    /// Notes a call's results, and returns them as `recall` would.
    fn note(cx: &mut Cx, call: String, results: Rest) -> Many<Local> {
        let results: Vec<_> =
            (results.position..=cx.argument_count()).map(|at| recorded(cx, Local::argument(at))).collect();
        cx.outside.journal.note(Source::Function, &call, &results);
        push_all(cx, &results)
    }

    /// Returns the result for `os.clock`, given the real one.
    fn processorTime(cx: &mut Cx, real: f64) -> f64 {
        cx.outside.journal.clock(Clock::Processor, real)
    }

    /// Whether to collect now, given whether this run's own memory calls for it.
    fn isCollectionDue(cx: &mut Cx, is_due: bool) -> bool {
        cx.outside.journal.read(Source::Collector, "", || is_due) | cx.outside.journal.take_owed_collection()
    }

    /// Notes what a script prints, and says whether it is to be shown.
    fn noteOutput(cx: &mut Cx, pieces: Rest) -> bool {
        for position in pieces.position..=cx.argument_count() {
            let piece = Local::argument(position);
            let number = cx.number(piece).map(f64::to_le_bytes);
            let bytes = number.as_ref().map(|bytes| &bytes[..]).or_else(|| cx.bytes(piece));
            cx.outside.journal.note_printed(bytes.unwrap_or_default());
            if log::is_copied() {
                let number = cx.number(piece).map(|number| number.to_string());
                log::copy(number.as_ref().map(String::as_bytes).or(bytes).unwrap_or_default());
            }
        }
        !cx.log.is_muted
    }

    /// The real file for a stand-in that is open for writing.
    fn handOver(cx: &mut Cx, stand_in: String, appends: bool) -> Option<Bytes> {
        let real = cx.outside.hand_over(Path::new(&stand_in), appends).ok()?;
        Some(Bytes(real.into_os_string().into_encoded_bytes()))
    }
}
