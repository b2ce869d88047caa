//! The description of a class, which the `#[class]` attribute generates.

use super::{Cx, Embedder, Fallible};
use crate::bind::FastBuffer;

/// A type that stands for a Lua class.
pub trait Declared<S: Embedder> {
    const NAME: &'static str;

    fn class() -> &'static Class<S>;
}

/// Lists the names and numbers of a `Choice`.
type ChoiceConstants = fn() -> Vec<(&'static str, u32)>;

pub struct Class<S: Embedder> {
    pub name: &'static str,
    pub doc: &'static str,
    pub is_hidden: bool,
    pub is_singleton: bool,
    pub bases: &'static [fn() -> &'static Class<S>],
    pub without: &'static [&'static str],
    /// Fields that the runtime sets, with their LuaLS types.
    pub fields: &'static [(&'static str, &'static str)],
    pub constants: &'static [Constant],
    pub choices: &'static [ChoiceConstants],
    pub constructor: Option<Constructor<S>>,
    /// Runs once, when all classes have their Lua tables and before any script runs.
    pub install: Option<fn(&mut Cx<S>)>,
    pub functions: &'static [Function<S>],
}

pub struct Constant {
    pub name: &'static str,
    pub doc: &'static str,
    pub value: fn() -> ConstantValue,
}

#[derive(Clone, Copy)]
pub enum ConstantValue {
    Number(f64),
    /// A number that scripts may pass on, but must not rely on.
    Opaque(u32),
    Text(&'static str),
}

/// A Rust value that can be a constant of a class. `S` lets an embedder implement it for types of other crates.
pub trait ToConstant<S> {
    fn to_constant(self) -> ConstantValue;
}

impl<S> ToConstant<S> for u32 {
    fn to_constant(self) -> ConstantValue {
        ConstantValue::Number(self.into())
    }
}

impl<S> ToConstant<S> for f64 {
    fn to_constant(self) -> ConstantValue {
        ConstantValue::Number(self)
    }
}

impl<S> ToConstant<S> for &'static str {
    fn to_constant(self) -> ConstantValue {
        ConstantValue::Text(self)
    }
}

type Constructor<S> = fn(&mut Cx<S>, <S as Embedder>::ObjectId);

/// Takes the receiver, a bit for each argument that is not nil, and the arguments. Returns the number of results, or
/// `None` if it has done nothing because an argument is wrong.
type FastFunction<S> = fn(&mut S, Option<<S as Embedder>::ObjectId>, u32, &mut FastBuffer) -> Option<u32>;

pub struct Function<S: Embedder> {
    /// The name of the class that declares it.
    pub owner: &'static str,
    pub name: &'static str,
    pub doc: &'static str,
    pub is_method: bool,
    pub params: &'static [Param],
    pub result: Type,
    pub result_names: &'static [&'static str],
    pub call: fn(&mut Cx<S>) -> Fallible<Outcome>,
    /// A function has this if it cannot reach Lua, and takes and returns only numbers and booleans.
    pub fast: Option<FastFunction<S>>,
}

impl<S: Embedder> Function<S> {
    /// Such as `MOAIProp:setDeck`.
    pub fn full_name(&self) -> String {
        format!("{}{}{}", self.owner, if self.is_method { ':' } else { '.' }, self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: &'static str,
    pub kind: Type,
    /// The default value, as written in Rust.
    pub default: Option<&'static str>,
}

/// A class's members, including the inherited ones. If two have the same name, the later one wins.
pub struct Members<S: Embedder> {
    pub constants: Vec<(&'static str, ConstantValue)>,
    pub functions: Vec<&'static Function<S>>,
}

impl<S: Embedder> Class<S> {
    pub fn own_constants(&self) -> impl Iterator<Item = (&'static str, ConstantValue)> {
        let listed = self.constants.iter().map(|constant| (constant.name, (constant.value)()));
        let choices = self.choices.iter().flat_map(|choices| choices());
        listed.chain(choices.map(|(name, number)| (name, ConstantValue::Number(number.into()))))
    }

    pub fn members(&self) -> Members<S> {
        let (mut members, mut ancestors) = (Members { constants: Vec::new(), functions: Vec::new() }, Vec::new());
        for base in self.bases {
            let mut inherited = base().members();
            // What two bases share comes from the first, which may have replaced it.
            inherited.functions.retain(|function| !ancestors.contains(&function.owner));
            ancestors.extend(inherited.functions.iter().map(|function| function.owner));
            ancestors.dedup();
            inherited.functions.retain(|function| !self.without.contains(&function.name));
            inherited.constants.retain(|(name, _)| !self.without.contains(name));
            members.constants.append(&mut inherited.constants);
            members.functions.append(&mut inherited.functions);
        }
        members.constants.extend(self.own_constants());
        members.functions.extend(self.functions);
        members
    }
}

/// How a Rust type looks from Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Nothing,
    /// One value, by its LuaLS type.
    Value(&'static str),
    /// Several numbers, by their names.
    Numbers(&'static [&'static str]),
    Optional(&'static Type),
    Sequence(&'static [Type]),
    /// Several parameters, each with its own name and default.
    Group(&'static [Param]),
    /// Any number of one type.
    Repeated(&'static Type),
    /// The object that the method was called on.
    Receiver,
}

impl Type {
    /// How many values it takes up, if that is fixed.
    pub const fn width(&self) -> i32 {
        match self {
            Self::Nothing | Self::Repeated(_) => 0,
            Self::Value(_) | Self::Receiver => 1,
            Self::Numbers(names) => names.len() as i32,
            Self::Optional(inner) => inner.width(),
            Self::Sequence([]) | Self::Group([]) => 0,
            Self::Group([first, rest @ ..]) => first.kind.width() + Self::Group(rest).width(),
            Self::Sequence([first, rest @ ..]) => first.width() + Self::Sequence(rest).width(),
        }
    }
}

/// How a bound function ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This many values from the top of the stack.
    Return(i32),
    /// Suspends the calling coroutine.
    Yield,
}

impl Outcome {
    pub fn count(self) -> i32 {
        if let Self::Return(count) = self { count } else { 0 }
    }
}
