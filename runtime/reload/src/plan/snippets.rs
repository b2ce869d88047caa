//! The Lua that makes one definition again, apart from the rest of its file.

use super::readers::{definition, title};
use super::{Assignment, Snippet};
use crate::Script;
use crate::hooks::RUN;
use crate::outline::{Definition, Name, Target, ValueKind};

pub(super) fn assignment(script: &Script, item: usize) -> Assignment {
    let (outline, defined) = (&script.outline, definition(script, item));
    let opening = match defined.kind {
        ValueKind::Function { is_method: true, has_parameters: true } => "function(self,",
        ValueKind::Function { is_method: true, .. } => "function(self",
        ValueKind::Function { .. } => "function(",
        _ => "",
    };
    let body = [format!("return {opening}").into_bytes(), script.hooked_expression(defined.source.clone())].concat();

    let is_within = |other: &Definition| other.target.table.is_some_and(|table| table >= item);
    let fields =
        outline.items[item + 1..].iter().map_while(|field| field.definition.as_ref().filter(|it| is_within(it)));
    let fields: Vec<_> = fields.collect();
    let mentions = outline.items[item].mentions.start..outline.items[item + fields.len()].mentions.end;
    // A field's way begins with that of its table, and the table's own name, which the initialiser cannot see.
    let in_keys =
        fields.iter().flat_map(|field| &field.target.way).filter(|&name| Some(name) != defined.target.name.as_ref());
    let names = outline.mentions[mentions].iter().map(|mention| &mention.name).chain(in_keys);
    Assignment { value: snippet(script, defined.source_line, &body, names), ..removal(script, item) }
}

pub(super) fn removal(script: &Script, item: usize) -> Assignment {
    let Definition { target: Target { path, holder, name, way, .. }, stretch, source_line, .. } =
        definition(script, item);
    let swap = format!("local __old={path};{path}=... return __old,{}", holder.as_deref().unwrap_or("nil"));
    Assignment {
        file: script.mark(),
        name: script.name.clone(),
        title: title(definition(script, item)),
        stretch: *stretch,
        swap: snippet(script, *source_line, swap.as_bytes(), way.iter().chain(name)),
        value: snippet(script, *source_line, b"", std::iter::empty()),
    }
}

fn snippet<'a>(script: &Script, line: usize, body: &[u8], names: impl Iterator<Item = &'a Name>) -> Snippet {
    let mut locals = Vec::new();
    for name in names {
        let Name::Local(index) = *name else { continue };
        let variable = &script.outline.variables[index];
        if let Some(key) = &variable.key
            && !locals.iter().any(|(name, _)| *name == variable.name)
        {
            locals.push((variable.name.clone(), key.clone()));
        }
    }
    let declared: String = locals.iter().map(|(name, _)| format!(",{name}")).collect();
    let head = format!("local {RUN}{declared} return function(...){}", "\n".repeat(line.saturating_sub(1)));
    Snippet { source: [head.as_bytes(), body, b" end"].concat(), locals }
}
