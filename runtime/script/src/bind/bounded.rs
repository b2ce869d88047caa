//! Parameter types that have a limit on their size or range.

use super::*;

/// A string for text layout. Its size is limited, since a layout takes 200 times as much memory.
pub(crate) struct LayoutText(pub(crate) Vec<u8>);

lua_type!(LayoutText = "string");

impl Arg<State> for LayoutText {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        const MAX_BYTES: usize = 4 << 20;
        let Bytes(text) = Bytes::read(cx, position)?;
        (text.len() <= MAX_BYTES)
            .then_some(Self(text))
            .ok_or_else(|| Mismatch::new(position, "a text of at most 4 MiB"))
    }
}

/// A number of items to allocate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count(pub(crate) usize);

impl Count {
    /// Far more than a game needs, and few enough to allocate.
    pub(crate) const MAX: usize = 1 << 22;
}

lua_type!(Count = "integer");

impl Arg<State> for Count {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let number = cx.number(Local::argument(position)).filter(|number| (0.0..=Self::MAX as f64).contains(number));
        let mismatch = || Mismatch::new(position, format!("a number from 0 to {}", Self::MAX));
        number.map(|number| Self(number as usize)).ok_or_else(mismatch)
    }
}

/// An index into a list, from 1.
#[derive(Clone, Copy)]
pub(crate) struct Ordinal(i32);

lua_type!(Ordinal = "integer");

impl Arg<State> for Ordinal {
    const IS_FAST: bool = true;

    #[inline]
    fn read_fast(call: &mut FastCall<State>, default: Option<Self>) -> Option<Self> {
        i32::read_fast(call, None).map(Self).or(default)
    }

    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        i32::read(cx, position).map(Self)
    }
}

impl Ordinal {
    /// The position, from 0, in a list of this length.
    pub(crate) fn within(self, length: usize) -> Fallible<usize> {
        let Self(number) = self;
        match usize::try_from(number) {
            Ok(number) if (1..=length).contains(&number) => Ok(number - 1),
            _ if length == 0 => Err(Warning::new(format!("index {number} is out of range: nothing has been reserved"))
                .known_as(Message::NothingReserved, [number])
                .into()),
            _ => Err(Warning::new(format!("index {number} is not from 1 to {length}"))
                .known_as(Message::IndexOutOfRange, [number.into(), 1, length as i64])
                .into()),
        }
    }

    pub(crate) fn of<T>(self, items: &mut [T]) -> Fallible<&mut T> {
        Ok(&mut items[self.within(items.len())?])
    }

    pub(crate) fn set<T>(self, items: &mut [T], value: T) -> Fallible {
        self.of(items).map(|item| *item = value)
    }
}

/// A whole number from 1 to `MAX` in Lua. It is stored counting from 0.
pub(crate) struct UpTo<const MAX: usize>(pub(crate) usize);

impl<const MAX: usize> Described<State> for UpTo<MAX> {
    const TYPE: Type = Type::Value("integer");
}

impl<const MAX: usize> Arg<State> for UpTo<MAX> {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let index = u32::read(cx, position).ok().map(|number| (number as usize).wrapping_sub(1));
        let index = index.filter(|&index| index < MAX);
        index.map(Self).ok_or_else(|| Mismatch::new(position, format!("a number from 1 to {MAX}")))
    }
}
