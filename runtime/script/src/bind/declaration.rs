//! What the [`class`](super::class) attribute makes of a declaration.

use moai_sim::graph::Attr;
use moai_sim::{Event, Id, World};

use super::{Cx, Fallible, Outcome, Type};

pub(crate) trait Declared {
    const NAME: &'static str;

    fn class() -> &'static Class;
}

/// Lists the names and numbers of a `Choice`.
type ChoiceConstants = fn() -> Vec<(&'static str, u32)>;

pub(crate) struct Class {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) is_hidden: bool,
    pub(crate) is_singleton: bool,
    pub(crate) bases: &'static [fn() -> &'static Class],
    pub(crate) without: &'static [&'static str],
    /// Fields that the runtime sets, with their LuaLS types.
    pub(crate) fields: &'static [(&'static str, &'static str)],
    pub(crate) constants: &'static [Constant],
    pub(crate) choices: &'static [ChoiceConstants],
    pub(crate) constructor: Option<fn(&mut Cx, Id)>,
    pub(crate) functions: &'static [Function],
}

pub(crate) struct Constant {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) value: fn() -> ConstantValue,
}

#[derive(Clone, Copy)]
pub(crate) enum ConstantValue {
    Number(f64),
    /// A number that scripts may pass on, but must not rely on.
    Attr(Attr),
    Text(&'static str),
}

macro_rules! constant_from {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for ConstantValue {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

constant_from! {
    u32 => |number: u32| Self::Number(number.into()),
    f64 => Self::Number,
    Event => |event: Event| Self::Number(event.0.into()),
    Attr => Self::Attr,
    &'static str => Self::Text,
}

/// Takes the object, the numbers given, and a place for the results.
type FastMethod = fn(&mut World, Id, &[f64], &mut [f64; 4]) -> Option<()>;

pub(crate) struct Function {
    /// The name of the class that declares it.
    pub(crate) owner: &'static str,
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) is_method: bool,
    pub(crate) params: &'static [Param],
    pub(crate) result: Type,
    pub(crate) result_names: &'static [&'static str],
    pub(crate) call: fn(&mut Cx) -> Fallible<Outcome>,
    pub(crate) fast: Option<FastMethod>,
}

impl Function {
    /// Such as `MOAIProp:setDeck`.
    pub(crate) fn full_name(&self) -> String {
        format!("{}{}{}", self.owner, if self.is_method { ':' } else { '.' }, self.name)
    }
}

pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) kind: Type,
    /// As written in Rust.
    pub(crate) default: Option<&'static str>,
}

/// A class's members with all that it inherits. Of two with one name, the later counts.
#[derive(Default)]
pub(crate) struct Members {
    pub(crate) constants: Vec<(&'static str, ConstantValue)>,
    pub(crate) functions: Vec<&'static Function>,
}

impl Class {
    pub(crate) fn own_constants(&self) -> impl Iterator<Item = (&'static str, ConstantValue)> {
        let listed = self.constants.iter().map(|constant| (constant.name, (constant.value)()));
        listed.chain(self.choices.iter().flat_map(|choices| choices()).map(|(name, number)| (name, number.into())))
    }

    pub(crate) fn members(&self) -> Members {
        let (mut members, mut ancestors) = (Members::default(), Vec::new());
        for base in self.bases {
            let mut inherited = base().members();
            // What two bases share comes from the first, which may have replaced it.
            inherited.functions.retain(|function| !ancestors.contains(&function.owner));
            ancestors.extend(inherited.functions.iter().map(|function| function.owner));
            ancestors.dedup();
            members.constants.extend(inherited.constants.into_iter().filter(|(name, _)| !self.without.contains(name)));
            members
                .functions
                .extend(inherited.functions.into_iter().filter(|function| !self.without.contains(&function.name)));
        }
        members.constants.extend(self.own_constants());
        members.functions.extend(self.functions);
        members
    }
}
