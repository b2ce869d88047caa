//! The names of the functions in a profile.

use std::fmt;

/// A Lua function, a native one, or a phase of the runtime.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// The file of a Lua function, and the line where it begins.
    pub(crate) place: Option<(String, u32)>,
}

impl Function {
    pub(crate) fn native(name: impl Into<String>) -> Self {
        Self { name: name.into(), place: None }
    }

    /// Lua keeps no names for functions, so the name comes from the source. Line 0 stands for the file's top level.
    pub(crate) fn in_file(file: String, line: u32, source: Option<&str>) -> Self {
        let name = match line.checked_sub(1) {
            None => "(top level)",
            Some(index) => source.and_then(|text| name_in(text.lines().nth(index as usize)?)).unwrap_or("(anonymous)"),
        };
        Self { name: name.into(), place: Some((file, line.max(1))) }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.place.iter().try_for_each(|(file, line)| write!(formatter, "  {file}:{line}"))
    }
}

/// Finds the name in `function NAME(` or `NAME = function(`.
fn name_in(line: &str) -> Option<&str> {
    const KEYWORD: &str = "function";
    let is_in_name = |c: char| c.is_alphanumeric() || "_.:".contains(c);
    let mut parts = line.match_indices(KEYWORD).map(|(start, _)| (&line[..start], &line[start + KEYWORD.len()..]));
    let (before, after) =
        parts.find(|(before, after)| !before.ends_with(is_in_name) && !after.starts_with(is_in_name))?;
    let declared = after.trim_start().split(|c| !is_in_name(c)).next().filter(|name| !name.is_empty());
    let assigned = || before.trim_end().strip_suffix('=')?.trim_end().rsplit([' ', '\t', '{', ',', ';']).next();
    declared.or_else(assigned).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn a_name_is_declared_or_assigned_to() {
        assert_eq!(name_in("function Enemy:update(dt)"), Some("Enemy:update"));
        assert_eq!(name_in("  local function functional () end"), Some("functional"));
        assert_eq!(name_in("local functions = {hit=function(a)"), Some("hit"));
        assert_eq!(name_in("states[\"idle\"] = function()"), Some("states[\"idle\"]"));
        assert_eq!(name_in("thread:run(function()"), None);
        assert_eq!(name_in("  a, b)"), None);
    }
}
