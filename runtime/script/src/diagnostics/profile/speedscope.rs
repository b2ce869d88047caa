//! Writes a profile in speedscope's format.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::function::Function;
use super::stacks::Stacks;

/// How each file begins.
const HEADER: &str = r#"{"$schema":"https://www.speedscope.app/file-format-schema.json","#;

/// It is opened when the profile starts, so that a bad name is reported then, and is written when the profile ends.
pub(crate) struct ProfileFile {
    pub(crate) path: PathBuf,
    file: File,
}

impl ProfileFile {
    /// Accepts an existing file only if it is a profile, so that `--profile main.lua` cannot destroy a script.
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let open = || {
            let mut start = Vec::new();
            if path.is_file() {
                File::open(path)?.take(HEADER.len() as u64).read_to_end(&mut start)?;
            }
            if !start.is_empty() && start != HEADER.as_bytes() {
                return Err(io::Error::other("there is a file of that name, and it is not a profile"));
            }
            File::options().write(true).create(true).truncate(false).open(path)
        };
        Ok(Self { path: path.into(), file: open().map_err(|cause| describe_failure(path, &cause))? })
    }

    pub(crate) fn write(&self, stacks: &Stacks) -> Result<(), String> {
        let write = || {
            if self.file.metadata()?.is_file() {
                self.file.set_len(0)?;
            }
            let mut output = BufWriter::new(&self.file);
            write_profile(&mut output, stacks)?;
            output.flush()
        };
        write().map_err(|cause| describe_failure(&self.path, &cause))
    }
}

fn describe_failure(path: &Path, cause: &io::Error) -> String {
    format!("cannot write the profile to '{}': {cause}", path.display())
}

/// Each stack is one sample, with its time as the weight. They are sorted, so that every view shows a flame graph.
fn write_profile(output: &mut impl Write, stacks: &Stacks) -> io::Result<()> {
    let mut counts: Vec<_> = stacks.counts.iter().collect();
    counts.sort_unstable();
    let milliseconds_each = stacks.time.as_secs_f64() * 1e3 / stacks.samples.max(1) as f64;
    let weights: Vec<_> = counts.iter().map(|&(_, &count)| count as f64 * milliseconds_each).collect();
    let end = weights.iter().fold(0.0, |sum, weight| sum + weight);

    write!(output, r#"{HEADER}"exporter":"moai-host {}","shared":{{"frames":"#, env!("CARGO_PKG_VERSION"))?;
    serde_json::to_writer(&mut *output, &stacks.functions.iter().map(|function| frame(function)).collect::<Vec<_>>())?;
    write!(output, r#"}},"profiles":[{{"type":"sampled","name":"game","unit":"milliseconds","#)?;
    write!(output, r#""startValue":0,"endValue":{end},"samples":"#)?;
    serde_json::to_writer(&mut *output, &counts.iter().map(|&(stack, _)| stack).collect::<Vec<_>>())?;
    write!(output, r#","weights":"#)?;
    serde_json::to_writer(&mut *output, &weights)?;
    writeln!(output, "}}]}}")
}

fn frame(function: &Function) -> Value {
    match &function.place {
        Some((file, line)) => json!({ "name": function.name, "file": file, "line": line }),
        None => json!({ "name": function.name }),
    }
}
