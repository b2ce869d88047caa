//! Sums up the objects that are alive, by the line that made them.

use std::cmp::Reverse;
use std::fmt::Write;

use moai_vm::{Frame, LiveObject, Probe};
use rustc_hash::FxHashMap;

use super::loops::place;

const MAX_ROWS: usize = 20;

#[derive(Default)]
pub(crate) struct Census {
    lines: FxHashMap<Frame, Line>,
    /// The bytes of the objects that have no line.
    other_bytes: usize,
}

#[derive(Default)]
struct Line {
    bytes: usize,
    /// The number of objects of each class or type.
    kinds: FxHashMap<&'static str, usize>,
}

impl Census {
    pub(crate) fn add(&mut self, object: LiveObject) {
        let Some(site) = object.site else { return self.other_bytes += object.bytes };
        let line = self.lines.entry(site).or_default();
        line.bytes += object.bytes;
        *line.kinds.entry(object.kind).or_default() += 1;
    }

    pub(crate) fn report(&self, probe: &Probe) -> String {
        let mut lines: Vec<_> = self.lines.iter().collect();
        lines.sort_by_key(|&(site, line)| (Reverse(line.bytes), site.source, site.line));
        let (shown, rest) = lines.split_at(lines.len().min(MAX_ROWS));
        let bytes_of = |lines: &[(&Frame, &Line)]| lines.iter().map(|(_, line)| line.bytes).sum();
        let objects: usize = self.lines.values().flat_map(|line| line.kinds.values()).sum();

        let mut text = format!("memory: scripts made {objects} objects that are alive, of {}", size(bytes_of(&lines)));
        let places: Vec<_> = shown.iter().map(|&(&site, _)| place(probe, site)).collect();
        let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        for (place, (_, line)) in places.iter().zip(shown) {
            let mut kinds: Vec<_> = line.kinds.iter().collect();
            kinds.sort_by_key(|&(kind, count)| (Reverse(count), kind));
            let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            _ = write!(text, "\n{:>11}  {place:<width$}  {}", size(line.bytes), kinds.join(", "));
        }
        if !rest.is_empty() {
            _ = write!(text, "\n{:>11}  on {} other lines", size(bytes_of(rest)), rest.len());
        }
        _ = write!(text, "\n{:>11}  more is the runtime's, or was made before tracking began", size(self.other_bytes));
        text
    }
}

fn size(bytes: usize) -> String {
    let bytes = bytes as f64;
    if bytes < 1e6 { format!("{:.1} kB", bytes / 1e3) } else { format!("{:.1} MB", bytes / 1e6) }
}
