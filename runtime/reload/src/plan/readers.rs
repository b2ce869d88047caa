//! Follows each changed definition to the code that has read it, in every file.
//!
//! Fields are known by name alone. That finds too many readers, so its mistakes are restarts. Code that walks a table
//! names none of its fields, and is for `lua/boot/patching.lua` to find.

use rustc_hash::FxHashSet;

use super::definitions::Comparison;
use super::{History, Patch, snippets};
use crate::Script;
use crate::hooks::RESULT;
use crate::outline::{Definition, Mention, Name, TOP_LEVEL, Usage, ValueKind};

/// Each is looked for in all files, and a restart is quicker than many such searches.
const MAX_CHANGES: usize = 500;

/// A file, and an item of its new version.
type Place = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Edited,
    Added,
    Removed,
}

struct Readers<'a> {
    files: &'a [Comparison<'a>],
    history: &'a History,
    /// The items that the user has edited or added.
    changed: FxHashSet<Place>,
    visited: FxHashSet<Place>,
    /// Each comes before those that it is worked out from.
    order: Vec<Place>,
    caveat: Option<String>,
}

pub(super) fn assign(files: &[Comparison], history: &History, patch: &mut Patch) -> Result<(), String> {
    let mut changed = Vec::new();
    for (file, Comparison { changes, .. }) in files.iter().enumerate() {
        changed.extend(changes.edited.iter().chain(&changes.added).map(|&item| (file, item)));
    }
    changed.sort_unstable();
    if changed.len() + files.iter().map(|file| file.changes.removed.len()).sum::<usize>() > MAX_CHANGES {
        return Err(format!("more than {MAX_CHANGES} values have changed"));
    }
    let mut readers = Readers {
        files,
        history,
        changed: changed.iter().copied().collect(),
        visited: FxHashSet::default(),
        order: Vec::new(),
        caveat: patch.caveat.take(),
    };
    for (file, Comparison { old, changes, .. }) in files.iter().enumerate() {
        for &item in &changes.removed {
            readers.follow_removal(file, definition(old, item))?;
            patch.assignments.push(snippets::removal(old, item));
            patch.summary.push(title(definition(old, item)));
        }
    }
    changed.iter().rev().for_each(|&place| readers.visit(place));
    for &(file, item) in readers.order.iter().rev() {
        patch.assignments.push(snippets::assignment(files[file].new, item));
        patch.summary.push(title(definition(files[file].new, item)));
    }
    patch.caveat = readers.caveat;
    Ok(())
}

pub(super) fn definition(script: &Script, item: usize) -> &Definition {
    script.outline.items[item].definition.as_ref().expect("only definitions are assigned")
}

pub(super) fn title(definition: &Definition) -> String {
    let path = definition.target.path.trim_start_matches(RESULT).trim_start_matches('.');
    path.split('[').next().unwrap_or(path).into()
}

/// The item of the top level that a mention is in.
fn item_of(script: &Script, mention: usize) -> usize {
    script.outline.items.partition_point(|item| item.mentions.end <= mention)
}

impl<'a> Readers<'a> {
    /// The files that can see a name of the file `home`.
    fn viewers(&self, home: usize, name: &Name) -> impl Iterator<Item = usize> + use<> {
        if matches!(name, Name::Local(_)) { home..home + 1 } else { 0..self.files.len() }
    }

    /// Each with its file and its index.
    fn mentions(&self, home: usize, name: &Name) -> Vec<(usize, usize, &'a Mention)> {
        let files = self.files;
        let all = self.viewers(home, name).flat_map(|file| {
            files[file].new.outline.mentions.iter().enumerate().map(move |(index, mention)| (file, index, mention))
        });
        all.filter(|(.., mention)| mention.name == *name).collect()
    }

    fn is_ever_written(&self, home: usize, name: &Name) -> bool {
        self.mentions(home, name).iter().any(|(.., mention)| mention.usage == Usage::Written)
    }

    /// Whether an item, or a table that it is a field of, gets a new value anyway.
    fn is_changed(&self, (file, item): Place) -> bool {
        let items = &self.files[file].new.outline.items;
        let mut tables = std::iter::successors(Some(item), |&item| items[item].definition.as_ref()?.target.table);
        tables.any(|item| self.changed.contains(&(file, item)))
    }

    fn note(&mut self, title: &str, file: usize, line: usize) {
        let place = self.files[file].new.place(line);
        self.caveat.get_or_insert_with(|| format!("{title} has changed, and {place} used it while the game started"));
    }

    fn visit(&mut self, place @ (file, item): Place) {
        if self.visited.len() > MAX_CHANGES {
            self.caveat.get_or_insert_with(|| format!("more than {MAX_CHANGES} values follow from the change"));
            return;
        }
        if !self.visited.insert(place) {
            return;
        }
        let Comparison { new, changes, .. } = &self.files[file];
        let (changed, is_added) = (definition(new, item), changes.added.contains(&item));
        if let Some(name) = &changed.target.name {
            let change = if is_added && !changed.target.is_entry() { Change::Added } else { Change::Edited };
            let mut followers = self.follow(place, name, &title(changed), change);
            if !changed.target.is_entry() {
                followers.extend(self.fields_within(place, name, &title(changed)));
            }
            followers.sort_unstable();
            followers.into_iter().rev().for_each(|follower| self.visit(follower));
        }
        self.check_tables(file, changed);
        self.order.push(place);
    }

    fn follow_removal(&mut self, file: usize, removed: &Definition) -> Result<(), String> {
        let Some(name) = &removed.target.name else { return Ok(()) };
        if matches!(removed.kind, ValueKind::Function { .. }) {
            for old in self.viewers(file, name).map(|file| self.files[file].old) {
                let is_taken = |mention: &&Mention| mention.name == *name && mention.usage == Usage::Taken;
                if let Some(Mention { line, .. }) = old.outline.mentions.iter().find(is_taken) {
                    return Err(format!("{} has gone, and {} may have kept it", title(removed), old.place(*line)));
                }
            }
        }
        let Comparison { old, new, .. } = self.files[file];
        // What used a local that has gone now means a global by that name.
        let mut successor = Name::Key(old.outline.text_of(name).into());
        if let Name::Local(variable) = *name
            && let Some(same) =
                new.outline.variables.iter().position(|new| new.key == old.outline.variables[variable].key)
        {
            successor = Name::Local(same);
        }
        let change = if removed.target.is_entry() { Change::Edited } else { Change::Removed };
        for follower in self.follow((file, 0), &successor, &title(removed), change).into_iter().rev() {
            self.visit(follower);
        }
        self.check_tables(file, removed);
        Ok(())
    }

    /// Notes the code that used a name while the game started, and returns the definitions to work out again.
    fn follow(&mut self, (home, defined_at): Place, name: &Name, title: &str, change: Change) -> Vec<Place> {
        let mut followers = Vec::new();
        for (file, index, mention) in self.mentions(home, name) {
            let script = self.files[file].new;
            // A missing field that was called has been inherited, which only the running game can tell.
            if change == Change::Added && mention.usage == Usage::Called && matches!(name, Name::Key(_)) {
                continue;
            }
            if mention.function != TOP_LEVEL {
                if self.ran_only_at_start(script, mention) && mention.usage != Usage::Written {
                    self.note(title, file, mention.line);
                }
                continue;
            }
            let reader = (file, item_of(script, index));
            if file == home && reader.1 <= defined_at {
                continue;
            }
            if self.is_changed(reader) {
                followers.extend(Some(reader).filter(|reader| self.changed.contains(reader)));
            } else if change == Change::Edited && self.is_constant(reader) {
                followers.push(reader);
            } else if !self.is_state(reader) {
                self.note(title, file, mention.line);
            }
        }
        followers
    }

    /// A local that the game assigns to keeps its value, whatever it began as.
    fn is_state(&self, (file, item): Place) -> bool {
        let definition = self.files[file].new.outline.items[item].definition.as_ref();
        let name = definition.and_then(|definition| definition.target.name.as_ref());
        name.is_some_and(|name| matches!(name, Name::Local(_)) && self.is_ever_written(file, name))
    }

    /// Whether an item would give now what it would in a new game.
    fn is_constant(&self, (file, item): Place) -> bool {
        let outline = &self.files[file].new.outline;
        let Some(Definition { target, kind: ValueKind::Plain | ValueKind::Module, .. }) =
            &outline.items[item].definition
        else {
            return false;
        };
        let Some(own_name) = &target.name else { return false };
        let is_set_again = outline.definitions().any(|(other, later)| other > item && later.target.path == target.path);
        let mut names = outline.mentions[outline.items[item].mentions.clone()].iter().map(|mention| &mention.name);
        !is_set_again && !self.is_ever_written(file, own_name) && !names.any(|name| self.is_ever_written(file, name))
    }

    /// Definitions such as `M.f` were made in the old `M`. Returns those that are to be made in the new one.
    fn fields_within(&mut self, (home, defined_at): Place, name: &Name, title: &str) -> Vec<Place> {
        let mut followers = Vec::new();
        for file in self.viewers(home, name) {
            let outline = &self.files[file].new.outline;
            for (item, Definition { target, source_line, .. }) in outline.definitions() {
                if !target.way.contains(name) || (file == home && item <= defined_at) {
                    continue;
                }
                if self.changed.contains(&(file, item)) {
                    followers.push((file, item));
                } else if !self.is_changed((file, item)) {
                    self.note(title, file, *source_line);
                }
            }
        }
        followers
    }

    /// Code that has indexed a table with a variable may have read any field of it.
    fn check_subscripts(&mut self, field: &Definition) {
        let Some(holder) = field.target.holder.as_deref().filter(|_| !field.target.is_entry()) else { return };
        let table = holder.trim_end().rsplit('.').next().unwrap_or(holder);
        for file in 0..self.files.len() {
            let script = self.files[file].new;
            for mention in script.outline.mentions.iter().filter(|mention| mention.usage == Usage::Subscripted) {
                if script.outline.text_of(&mention.name) == table
                    && (mention.function == TOP_LEVEL || self.ran_only_at_start(script, mention))
                {
                    self.note(&title(field), file, mention.line);
                }
            }
        }
    }

    fn ran_only_at_start(&self, script: &Script, mention: &Mention) -> bool {
        let mark = script.marks[mention.function];
        let runs_again = mention.is_repeated && self.history.suspended.contains(&mark);
        self.history.start_up_only.contains(&mark) && !runs_again
    }

    /// Code that was given a whole table may have read any field of it.
    fn check_tables(&mut self, file: usize, field: &Definition) {
        self.check_subscripts(field);
        if field.target.table.is_none() {
            return;
        }
        let new = self.files[file].new;
        let is_on_the_way = |text: &str| field.target.path.split(['.', '[']).any(|part| part == text);
        for item in new.outline.items.iter().filter(|item| item.definition.is_none()) {
            for mention in &new.outline.mentions[item.mentions.clone()] {
                let is_given = mention.function == TOP_LEVEL && mention.usage == Usage::Taken;
                if is_given && is_on_the_way(new.outline.text_of(&mention.name)) {
                    self.note(&title(field), file, mention.line);
                }
            }
        }
    }
}
