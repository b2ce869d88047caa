//! Rust values that scripts choose with a constant.

use super::{Arg, Cx, Described, Fallible, Mismatch, Outcome, Results, Type};

pub(crate) trait Choice: Copy + PartialEq + 'static {
    /// Each constant's name and number, and what it stands for.
    const ALL: &'static [(&'static str, u32, Self)];

    fn constants() -> Vec<(&'static str, u32)> {
        Self::ALL.iter().map(|&(name, number, _)| (name, number)).collect()
    }
}

/// Declares constants: `choices!(Wrap { CLAMP = 0 => Wrap::Clamp, ... })`. The type can then be a parameter or a
/// result, and `#[class(constants(Wrap))]` puts the constants on a class.
macro_rules! choices {
    ($type:ty { $($name:ident = $number:expr => $value:expr,)* }) => {
        impl $crate::bind::Choice for $type {
            const ALL: &'static [(&'static str, u32, Self)] = &[$((stringify!($name), $number, $value)),*];
        }
    };
}
pub(crate) use choices;

impl<T: Choice> Described for T {
    const TYPE: Type = Type::Value("integer");
}

impl<T: Choice> Arg for T {
    #[inline]
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let given = u32::read(cx, position).ok();
        let choice = Self::ALL.iter().find(|(_, number, _)| Some(*number) == given);
        choice
            .map(|&(.., value)| value)
            .ok_or_else(|| Mismatch::new(position, format!("a constant such as {}", Self::ALL[0].0)))
    }
}

impl<T: Choice> Results for T {
    fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
        Self::ALL.iter().find(|(.., value)| *value == self).map(|&(_, number, _)| number).push(cx)
    }
}
