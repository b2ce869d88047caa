//! Shorthands for bindings.

/// Returns a warning from the function unless a condition holds. The rest is as for `format!`.
macro_rules! ensure {
    ($condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(Warning::new(format!($($text)*)).into());
        }
    };
}

/// Declares a struct that stands for several parameters in a row, each with an optional default. The checks and the
/// reference are as if they were written out. The fields have their Lua names.
macro_rules! parameters {
    ($(#[$doc:meta])* $group:ident { $($name:ident: $type:ty $(= $default:expr)?),* }) => {
        $(#[$doc])*
        #[allow(non_snake_case)]
        pub(crate) struct $group {
            $(pub(crate) $name: $type),*
        }

        impl Described<State> for $group {
            const TYPE: Type = Type::Group(&[$(Param {
                name: stringify!($name),
                kind: <$type as Described<State>>::TYPE,
                default: [$(stringify!($default))?].first().copied(),
            }),*]);
        }

        impl Arg<State> for $group {
            const IS_FAST: bool = $(<$type as Arg<State>>::IS_FAST)&&*;

            #[inline]
            fn read_fast(call: &mut FastCall<State>, _: Option<Self>) -> Option<Self> {
                Some(Self { $($name: Arg::read_fast(call, None $(.or(Some($default)))?)?),* })
            }

            fn read(_: &mut Cx, position: i32) -> std::result::Result<Self, Mismatch> {
                Err(Mismatch::new(position, "several arguments"))
            }

            #[inline]
            fn read_required(cx: &mut Cx, mut position: i32, _: &str) -> Fallible<Self> {
                Ok(Self {$($name: match None $(.or(Some($default)))? {
                    Some(default) => cx.optional(&mut position, stringify!($name), default)?,
                    None => cx.required(&mut position, stringify!($name))?,
                }),*})
            }
        }
    };
}

/// Gives a Rust type its LuaLS type, for messages and for the reference.
macro_rules! lua_type {
    ($type:ty = $name:literal) => {
        impl Described<State> for $type {
            const TYPE: Type = Type::Value($name);
        }
    };
}

pub(crate) use {ensure, lua_type, parameters};
