//! Rust values that scripts choose with a constant.

use super::*;

pub(crate) trait Choice: Copy + PartialEq + 'static {
    /// Each constant's name and number, and what it stands for.
    const ALL: &'static [(&'static str, u32, Self)];

    fn constants() -> Vec<(&'static str, u32)> {
        Self::ALL.iter().map(|&(name, number, _)| (name, number)).collect()
    }

    fn number(self) -> Option<u32> {
        Self::ALL.iter().find(|(.., value)| *value == self).map(|&(_, number, _)| number)
    }

    #[inline]
    fn from_number(wanted: u32) -> Option<Self> {
        Self::ALL.iter().find(|(_, number, _)| *number == wanted).map(|&(.., value)| value)
    }
}

/// Declares constants: `choices!(Wrap { CLAMP = 0 => Wrap::Clamp, ... })`. The type can then be a parameter or a
/// result, and `#[class(constants(Wrap))]` puts the constants on a class.
macro_rules! choices {
    ($type:ty { $($name:ident = $number:expr => $value:expr,)* }) => {
        impl $crate::bind::Choice for $type {
            const ALL: &'static [(&'static str, u32, Self)] = &[$((stringify!($name), $number, $value)),*];
        }

        lua_type!($type = "integer");

        impl Arg<State> for $type {
            const IS_FAST: bool = true;

            #[inline]
            fn read_fast(call: &mut FastCall<State>, default: Option<Self>) -> Option<Self> {
                u32::read_fast(call, None).map_or(default, Choice::from_number)
            }

            #[inline]
            fn read(cx: &mut Cx, position: i32) -> std::result::Result<Self, Mismatch> {
                choose(cx, position)
            }
        }

        impl Results<State> for $type {
            fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
                Choice::number(self).push(cx)
            }
        }
    };
}

pub(crate) use choices;

/// Reads an argument that must be one of a type's constants.
#[inline]
pub(crate) fn choose<T: Choice>(cx: &mut Cx, position: i32) -> Result<T, Mismatch> {
    let choice = u32::read(cx, position).ok().and_then(T::from_number);
    choice.ok_or_else(|| Mismatch::new(position, format!("a constant such as {}", T::ALL[0].0)))
}
