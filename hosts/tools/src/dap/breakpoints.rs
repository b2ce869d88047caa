//! Checks the editor's breakpoints, and moves each to a line that has code.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use moai_script::{Breakpoint, Options, Runtime};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Request {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    line: u32,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    by_file: BTreeMap<PathBuf, Vec<Breakpoint>>,
    last_id: u64,
}

impl Breakpoints {
    pub(super) fn all(&self) -> Vec<Breakpoint> {
        self.by_file.values().flatten().cloned().collect()
    }

    /// Replaces a file's breakpoints, and returns the body of the response.
    pub(super) fn set(&mut self, arguments: &Value) -> Result<Value, String> {
        let request = Request::deserialize(arguments).map_err(|cause| format!("bad breakpoints: {cause}"))?;
        let (path, mut compiler) = (moai_assets::real_path(&request.source.path), Runtime::new(&Options::default())?);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = fs::read(&path).map_err(|cause| format!("cannot read '{}': {cause}", path.display()));
        let lines = source.and_then(|source| compiler.lines_with_code(&source, &name));
        let (old, mut new, mut reports) = (self.by_file.remove(&path).unwrap_or_default(), Vec::new(), Vec::new());
        for wanted in request.breakpoints {
            self.last_id += 1;
            match lines.clone().and_then(|lines| wanted.check(self.last_id, path.clone(), &lines, &mut compiler)) {
                Ok(mut breakpoint) => {
                    // An editor sends all of a file's breakpoints again, and the unchanged ones keep their hits.
                    let is_same = |other: &&Breakpoint| **other == Breakpoint { id: other.id, ..breakpoint.clone() };
                    breakpoint.id = old.iter().find(is_same).map_or(breakpoint.id, |other| other.id);
                    reports.push(json!({ "id": breakpoint.id, "verified": true, "line": breakpoint.line }));
                    new.push(breakpoint);
                }
                Err(problem) => reports.push(json!({ "id": self.last_id, "verified": false, "message": problem })),
            }
        }
        self.by_file.insert(path, new);
        Ok(json!({ "breakpoints": reports }))
    }
}

impl Wanted {
    fn check(self, id: u64, path: PathBuf, lines: &[u32], compiler: &mut Runtime) -> Result<Breakpoint, String> {
        let [condition, hit_condition, log_message] =
            [self.condition, self.hit_condition, self.log_message].map(|text| text.filter(|it| !it.trim().is_empty()));
        if let Some(condition) = &condition {
            compiler.lines_with_code(format!("return {condition}").as_bytes(), "condition")?;
        }
        let line = *lines.iter().find(|&&line| line >= self.line).ok_or("there is no code from this line on")?;
        let hit_condition = hit_condition.map(|text| text.parse()).transpose()?;
        Ok(Breakpoint { id, path, line, condition, hit_condition, log_message })
    }
}
