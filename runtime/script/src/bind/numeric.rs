//! Types that are one or several numbers.

use glam::{IVec2, Vec2, Vec3, Vec4, vec2};
use moai_assets::image::Area;
use moai_sim::Event;
use moai_sim::geometry::{Bounds, Quad, Rect};
use moai_sim::graph::Attr;

use super::*;

lua_type!(Attr = "integer");

impl Arg<State> for Attr {
    const IS_FAST: bool = true;

    #[inline]
    fn read_fast(call: &mut FastCall<State>, default: Option<Self>) -> Option<Self> {
        call.take().map(|number| Self(number as u32)).or(default)
    }

    #[inline]
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        f64::read(cx, position).map(|number| Self(number as u32))
    }

    fn unchecked() -> Option<Self> {
        Some(Self(0))
    }
}

impl Results<State> for Attr {
    fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
        self.0.push(cx)
    }
}

impl ToConstant<State> for Attr {
    fn to_constant(self) -> ConstantValue {
        ConstantValue::Opaque(self.0)
    }
}

impl ToConstant<State> for Event {
    fn to_constant(self) -> ConstantValue {
        ConstantValue::Number(self.0.into())
    }
}

/// Reads an item of a list of numbers. Nil gives `None`, and any other value that is not a number gives 0.
pub(crate) fn number_at(cx: &mut Cx, list: Local, index: usize) -> Option<f32> {
    cx.with_field(list, index, |cx, item| (cx.kind(item) != Kind::Nil).then(|| cx.number(item).unwrap_or(0.0) as f32))
}

/// Texture coordinates of a rectangle.
#[derive(Clone, Copy)]
pub(crate) struct UvRect(pub(crate) Rect);

/// Texture coordinates of a quad.
#[derive(Clone, Copy)]
pub(crate) struct UvQuad(pub(crate) Quad);

#[derive(Clone, Copy)]
pub(crate) struct Rgba(pub(crate) Vec4);

/// Declares types that are several numbers in Lua: the numbers' names and type, and the conversion in each direction.
macro_rules! number_groups {
    ($($type:ty: [$($name:ident),*] of $number:ty => $build:expr, |$whole:pat_param| $parts:expr;)*) => {$(
        impl Described<State> for $type {
            const TYPE: Type = Type::Numbers(&[$(stringify!($name)),*]);
        }

        #[allow(non_snake_case)]
        impl Arg<State> for $type {
            const IS_FAST: bool = true;

            #[inline]
            fn read_fast(call: &mut FastCall<State>, default: Option<Self>) -> Option<Self> {
                let [$($name),*] = default.map_or(Default::default(), |$whole| $parts.map(Some));
                $(let $name = <$number>::read_fast(call, $name)?;)*
                Some($build)
            }

            #[inline]
            fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
                let mut positions = position..;
                $(let $name = <$number>::read(cx, positions.next().unwrap_or_default())?;)*
                Ok($build)
            }

            #[inline]
            fn read_or(cx: &mut Cx, mut position: i32, _: &str, $whole: Self) -> Fallible<Self> {
                let [$($name),*] = $parts;
                $(let $name: $number = cx.optional(&mut position, stringify!($name), $name)?;)*
                Ok($build)
            }

            #[inline]
            fn read_required(cx: &mut Cx, mut position: i32, _: &str) -> Fallible<Self> {
                $(let $name: $number = cx.required(&mut position, stringify!($name))?;)*
                Ok($build)
            }
        }

        impl Results<State> for $type {
            const IS_FAST: bool = true;

            #[inline]
            fn put_fast(self, call: &mut FastCall<State>) -> Fallible {
                let $whole = self;
                $parts.into_iter().try_for_each(|number| number.put_fast(call))
            }

            #[inline]
            fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
                let $whole = self;
                Ok(Outcome::Return($parts.map(|number| cx.push(number)).len() as i32))
            }
        }
    )*};
}

fn quad([x0, y0, x1, y1, x2, y2, x3, y3]: [f32; 8]) -> Quad {
    Quad([vec2(x0, y0), vec2(x1, y1), vec2(x2, y2), vec2(x3, y3)])
}

fn quad_numbers(quad: Quad) -> [f32; 8] {
    std::array::from_fn(|index| quad.0[index / 2][index % 2])
}

number_groups! {
    Vec2: [x, y] of f32 => Vec2::new(x, y), |vector| vector.to_array();
    IVec2: [x, y] of i32 => IVec2::new(x, y), |vector| vector.to_array();
    Vec3: [x, y, z] of f32 => Vec3::new(x, y, z), |vector| vector.to_array();
    Rgba: [r, g, b, a] of f32 => Rgba(Vec4::new(r, g, b, a)), |Rgba(color)| color.to_array();
    Rect: [xMin, yMin, xMax, yMax] of f32 => Rect::new(xMin, yMin, xMax, yMax),
        |Rect { min, max }| [min.x, min.y, max.x, max.y];
    Area: [xMin, yMin, xMax, yMax] of i32 => Area { from: IVec2::new(xMin, yMin), to: IVec2::new(xMax, yMax) },
        |Area { from, to }| [from.x, from.y, to.x, to.y];
    UvRect: [u0, v0, u1, v1] of f32 => UvRect(Rect::new(u0, v0, u1, v1)),
        |UvRect(Rect { min, max })| [min.x, min.y, max.x, max.y];
    Quad: [x0, y0, x1, y1, x2, y2, x3, y3] of f32 => quad([x0, y0, x1, y1, x2, y2, x3, y3]),
        |corners| quad_numbers(corners);
    UvQuad: [u0, v0, u1, v1, u2, v2, u3, v3] of f32 => UvQuad(quad([u0, v0, u1, v1, u2, v2, u3, v3])),
        |UvQuad(corners)| quad_numbers(corners);
    Bounds: [xMin, yMin, zMin, xMax, yMax, zMax] of f32
        => Bounds::between(Vec3::new(xMin, yMin, zMin), Vec3::new(xMax, yMax, zMax)),
        |Bounds { min, max }| [min.x, min.y, min.z, max.x, max.y, max.z];
}
