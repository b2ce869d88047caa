//! Says which loops the JIT compiler has given up on, and why.

use std::fmt::Write;

use moai_vm::{FailedLoop, Frame, Probe, Source};

/// Most loops that fail once or twice compile at a later try. LuaJIT blacklists a loop after about 11 failures, but it
/// remembers only 64 loops, so in a large game it may try for ever.
const LEAST_FAILURES: u32 = 6;
const MAX_ROWS: usize = 20;

/// Returns `file:line`.
pub(super) fn place(probe: &Probe, frame: Frame) -> String {
    let (Source::File(name) | Source::Native(name)) = probe.source(frame);
    format!("{name}:{}", frame.line)
}

/// Each line begins with a line break.
pub(crate) fn describe_failed_loops(probe: &Probe) -> String {
    let (branches, mut loops): (Vec<_>, Vec<_>) =
        probe.failed_loops().into_iter().partition(|failed| failed.last_line.is_none());
    loops.retain(|failed| failed.is_blacklisted || failed.failures >= LEAST_FAILURES);
    // A loop that is only too short loses little, so it comes last.
    loops.sort_by_key(|failed| (failed.reason == "LLEAVE", failed.start.source, failed.start.line));
    let mut text = if loops.is_empty() { String::new() } else { "\nloops that the JIT gave up on:".to_owned() };
    for failed in loops.iter().take(MAX_ROWS) {
        let cause = cause_of(failed, &branches);
        let (start, obstacle) = (place(probe, failed.start), place(probe, cause.obstacle));
        _ = write!(text, "\n  {start}: {}", reason(cause));
        if obstacle != start {
            _ = write!(text, ", at {obstacle}");
        }
    }
    if loops.len() > MAX_ROWS {
        _ = write!(text, "\n  and {} more", loops.len() - MAX_ROWS);
    }
    text
}

/// An outer loop is compiled as a branch of its inner loop. If such a branch has failed, its reason says more.
fn cause_of<'a>(failed: &'a FailedLoop, branches: &'a [FailedLoop]) -> &'a FailedLoop {
    let is_indirect = |failure: &FailedLoop| matches!(failure.reason, "LINNER" | "BLACKL");
    let is_inside = |Frame { source, first_line, line }| {
        (source, first_line) == (failed.start.source, failed.start.first_line)
            && (failed.start.line..=failed.last_line.unwrap_or(0)).contains(&line)
    };
    let branch = branches.iter().find(|branch| is_inside(branch.start) && !is_indirect(branch));
    branch.filter(|_| is_indirect(failed)).unwrap_or(failed)
}

fn reason(failed: &FailedLoop) -> String {
    let words = match (failed.reason, failed.bytecode) {
        ("NYIBC", "FNEW") => "it makes a closure",
        ("NYIBC", "UCLO") => "it has a local that a closure uses",
        ("NYIBC", "VARG") => "it uses `...` in a way that is not compiled",
        ("NYIBC", "ITERN" | "ISNEXT") => "it uses `pairs` or `next` in a way that is not compiled",
        ("NYIBC", bytecode) => return format!("the bytecode {bytecode} is not compiled"),
        ("RECERR", _) => "an error was raised in it, or a hook or a finalizer ran",
        ("TRACEOV" | "MCODEOV", _) => "one round of it runs too much code",
        ("STACKOV", _) => "its calls nest too deeply, or have too many locals",
        ("SNAPOV", _) => "one round of it has too many branches",
        ("BLACKL", _) => "it runs a loop or a function that the JIT gave up on",
        ("LLEAVE", _) => "it ends after too few rounds",
        ("LINNER", _) => "it runs an inner loop, which the JIT treats separately",
        ("LUNROLL", _) => "it has too many short inner loops or tail calls",
        ("BADTYPE", _) => "it passes a library function a value of an unusual type",
        ("CJITOFF", _) => "it calls a function for which the JIT is off",
        ("CUNROLL" | "DOWNREC", _) => "it calls a recursive function",
        ("NYIFFU", _) => "it calls a library function in a way that is not compiled",
        ("NYIRETL", _) => "it returns from its function",
        ("STORENN", _) => "it stores under a key that is nil or NaN",
        ("NOMM", _) => "it uses a value that lacks the metamethod for that",
        ("IDXLOOP", _) => "it follows too long a chain of `__index` tables",
        ("NYITMIX", _) => "it uses a table whose number keys have gaps",
        ("GFAIL" | "TYPEINS", _) => "a variable changes its type from round to round",
        ("PHIOV" | "SPILLOV" | "NYIPHI" | "NYICOAL", _) => "it keeps too many variables at once",
        ("MCODEAL", _) => "there is no memory left for compiled code",
        (other, _) => return format!("the compiler has failed with the error {other}"),
    };
    words.into()
}
