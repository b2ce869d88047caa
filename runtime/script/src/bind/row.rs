use super::{Arg, Cx, Described, Fallible, Mismatch, Type};

/// All the remaining arguments, as numbers. A nil among them counts as 0.
pub(crate) struct Row<T>(pub(crate) Vec<T>);

impl<T: Described> Described for Row<T> {
    const TYPE: Type = Type::Repeated(&T::TYPE);
}

impl<T: Arg + Default> Arg for Row<T> {
    fn read(cx: &mut Cx, first: i32) -> Result<Self, Mismatch> {
        (first..=cx.argument_count()).map(|position| T::read(cx, position)).collect::<Result<_, _>>().map(Self)
    }

    fn read_required(cx: &mut Cx, first: i32, name: &str) -> Fallible<Self> {
        let positions = first..=cx.argument_count();
        positions.map(|position| T::read_or(cx, position, name, T::default())).collect::<Fallible<_>>().map(Self)
    }
}
