//! Finds the lines on which a breakpoint can be.

use crate::bind::prelude::*;

/// Returns the lines of a script that have code, in order, or its syntax error.
pub(crate) fn lines_with_code(cx: &mut Cx, source: &[u8], name: &str) -> Result<Vec<u32>, String> {
    let compiled = cx.call_private(Private::COMPILE, |cx| _ = (cx.push(source), cx.push(format!("={name}"))));
    let [chunk, problem] = compiled.ok_or("the script cannot be compiled")?;
    cx.text(problem).map_or(Ok(()), Err)?;
    let functions = cx.push_debugging_functions();
    let function = cx.get(functions, "lines");
    let ([set], mut lines) = (cx.call(function, |cx| _ = cx.push(chunk)).ok_or("the script is too large")?, Vec::new());
    cx.for_each_pair(set, |cx, line, _| lines.extend(cx.number(line).map(|line| line as u32)));
    lines.sort_unstable();
    Ok(lines)
}
