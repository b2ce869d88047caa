use crate::classes::prelude::*;

/// An error lists no more names than this.
const MAX_NAMES_SHOWN: usize = 20;

/// Chooses a clip or a morph target, by its name or by its number from 1.
pub(crate) enum NameOrNumber {
    Name(String),
    Number(f64),
}

lua_type!(NameOrNumber = "string|integer");

impl Arg<State> for NameOrNumber {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let value = Local::argument(position);
        let choice = cx.number(value).map(Self::Number).or_else(|| cx.text(value).map(Self::Name));
        choice.ok_or_else(|| Mismatch::new(position, "a name or a number"))
    }
}

impl NameOrNumber {
    /// Returns the position of what is chosen, from 0.
    pub(super) fn among(&self, names: &[&str], what: &str) -> Fallible<usize> {
        let (found, wanted) = match self {
            Self::Name(name) => (names.iter().position(|known| known == name), format!("'{name}'")),
            Self::Number(number) => ((0..names.len()).find(|&it| (it + 1) as f64 == *number), number.to_string()),
        };
        found.ok_or_else(|| {
            let shown: Vec<_> = names.iter().take(MAX_NAMES_SHOWN).map(|name| format!("'{name}'")).collect();
            let known = if names.is_empty() { "none".into() } else { format!("{}: {}", names.len(), shown.join(", ")) };
            Fault::Error(format!("there is no {what} {wanted}; it has {known}"))
        })
    }
}
