/// How a Rust type looks from Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Nothing,
    /// One value, by its LuaLS type.
    Value(&'static str),
    /// Several numbers, by their names.
    Numbers(&'static [&'static str]),
    Optional(&'static Type),
    Sequence(&'static [Type]),
    /// Any number of one type.
    Repeated(&'static Type),
    /// The object that the method was called on.
    Receiver,
}

impl Type {
    /// How many values it takes up, if that is fixed.
    pub(crate) const fn width(&self) -> i32 {
        match self {
            Self::Nothing | Self::Repeated(_) => 0,
            Self::Value(_) | Self::Receiver => 1,
            Self::Numbers(names) => names.len() as i32,
            Self::Optional(inner) => inner.width(),
            Self::Sequence([]) => 0,
            Self::Sequence([first, rest @ ..]) => first.width() + Self::Sequence(rest).width(),
        }
    }
}

pub(crate) trait Described {
    const TYPE: Type;
}

macro_rules! described {
    ($($type:ty => $name:literal,)*) => {
        $(impl Described for $type {
            const TYPE: Type = Type::Value($name);
        })*
    };
}

described! {
    bool => "boolean",
    f32 => "number",
    f64 => "number",
    i32 => "integer",
    u32 => "integer",
    usize => "integer",
    String => "string",
    &'static str => "string",
    moai_sim::graph::Attr => "integer",
    super::Local => "any",
    super::Bytes => "string",
    super::Callback => "function",
    super::Count => "integer",
    super::Ordinal => "integer",
    super::Table => "table",
}

impl Described for () {
    const TYPE: Type = Type::Nothing;
}

impl<T: Described> Described for Option<T> {
    const TYPE: Type = Type::Optional(&T::TYPE);
}

impl<T: Described> Described for super::Fallible<T> {
    const TYPE: Type = T::TYPE;
}
