use moai_render::{Graphics, Ink, Sketch};
use moai_sim::material::{Blend, Factor};
use moai_sim::scene::deck::Sprite;
use moai_text::{Caption, Font};
use smallvec::SmallVec;

use super::texture::{TextureFlags, TextureSource, texture_from};
use crate::classes::prelude::*;

/// The most segments in a curve. More would not look any rounder.
const MAX_STEPS: u32 = 1 << 14;

/// Pairs of x and y, as all the arguments or in one table.
pub(crate) struct Path(SmallVec<[Vec2; 6]>);

impl Described<State> for Path {
    const TYPE: Type = Type::Repeated(&Type::Value("number|number[]"));
}

impl Arg<State> for Path {
    const IS_FAST: bool = true;

    #[inline]
    fn read_fast(call: &mut FastCall<State>, _: Option<Self>) -> Option<Self> {
        Some(Self(std::iter::from_fn(|| Vec2::read_fast(call, None)).collect()))
    }

    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let (first, last) = (Local::argument(position), Local::argument(cx.argument_count()));

        let numbers: Vec<_> = if cx.kind(first) == Kind::Table && first == last {
            (1..=cx.length(first)).map_while(|index| number_at(cx, first, index)).collect()
        } else {
            (position..=cx.argument_count())
                .map(|position| cx.number(Local::argument(position)).unwrap_or(0.0) as f32)
                .collect()
        };
        Ok(Self(numbers.as_chunks().0.iter().copied().map(Vec2::from_array).collect()))
    }
}

parameters!(Circle { center: Vec2 = Vec2::ZERO, radius: f32 = 0.0, steps: u32 = 64 });
parameters!(Ellipse { center: Vec2 = Vec2::ZERO, xRadius: f32 = 0.0, yRadius: f32 = 0.0, steps: u32 = 64 });

impl Circle {
    fn as_ellipse(&self) -> Ellipse {
        Ellipse { center: self.center, xRadius: self.radius, yRadius: self.radius, steps: self.steps }
    }
}

impl Ellipse {
    fn radii(&self) -> Vec2 {
        vec2(self.xRadius, self.yRadius)
    }
}

/// Returns the space of the prop whose script deck is drawing.
fn pen_space(graphics: &Graphics) -> Fallible<Affine3A> {
    Ok(graphics.painter.pen.space.ok_or_else(|| Warning::new("it only draws within a script deck's draw callback"))?)
}

fn sketch_with_width(state: &mut State, width: f32) -> Fallible<Sketch<'_>> {
    let space = pen_space(&state.graphics)?;
    let painter = &mut state.graphics.painter;
    Ok(painter.sketch(&space, Ink { color: painter.pass().tint * painter.pen.color, width }))
}

fn draw_sketch(state: &mut State) -> Fallible<Sketch<'_>> {
    sketch_with_width(state, state.graphics.painter.pen.width)
}

/// Draws within a script deck's callback, in its prop's space and with `MOAIGfxDevice`'s pen.
#[class(singleton)]
impl MOAIDraw {
    /// Joins points in turn. They are given as `x, y, x, y, ...`, or as one table of those.
    fn drawLine(state: &mut State, points: Path) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.polyline(points.0))
    }

    /// Draws a square of the pen's point size at each point. They are given as to `drawLine`.
    fn drawPoints(state: &mut State, points: Path) -> Fallible {
        sketch_with_width(state, state.graphics.painter.pen.point_size).map(|mut sketch| sketch.points(points.0))
    }

    /// Draws a line through a point, across the whole view in both directions.
    fn drawRay(state: &mut State, #[or(Vec2::ZERO)] point: Vec2, #[or(0.0)] dx: f32, #[or(0.0)] dy: f32) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.endless_line(point, vec2(dx, dy)))
    }

    /// Outlines a rectangle.
    fn drawRect(state: &mut State, #[or(Rect::default())] rect: Rect) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.rect(rect))
    }

    /// Draws the edges of the box between two corners.
    fn drawBoxOutline(
        state: &mut State,
        #[or(Vec3::ZERO)] from: Vec3,
        #[or(from.x)] x1: f32,
        #[or(from.y)] y1: f32,
        #[or(from.z)] z1: f32,
    ) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.bounds(&Bounds::between(from, Vec3::new(x1, y1, z1))))
    }

    /// Outlines a circle with `steps` straight lines.
    fn drawCircle(state: &mut State, circle: Circle) -> Fallible {
        Self::drawEllipse(state, circle.as_ellipse())
    }

    /// Outlines an ellipse with `steps` straight lines.
    fn drawEllipse(state: &mut State, shape: Ellipse) -> Fallible {
        draw_sketch(state)
            .map(|mut sketch| sketch.ellipse_outline(shape.center, shape.radii(), shape.steps.min(MAX_STEPS)))
    }

    /// Plots a curve with `steps` straight lines: its time along x, and its value along y.
    fn drawAnimCurve(state: &mut State, curve: Obj<Curve>, #[or(1)] steps: u32) -> Fallible {
        let (curve, steps) = (&state.world[curve], steps.clamp(1, MAX_STEPS));
        let times = (0..=steps).map(|step| curve.length() * step as f32 / steps as f32);
        let points = times.map(|time| vec2(time, curve.at(time).number())).collect();
        Self::drawLine(state, Path(points))
    }

    /// Fills a rectangle.
    fn fillRect(state: &mut State, #[or(Rect::default())] rect: Rect) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.fill(Quad::from(rect).0.into_iter().rev()))
    }

    /// Fills a circle of `steps` sides.
    fn fillCircle(state: &mut State, circle: Circle) -> Fallible {
        Self::fillEllipse(state, circle.as_ellipse())
    }

    /// Fills an ellipse of `steps` sides.
    fn fillEllipse(state: &mut State, shape: Ellipse) -> Fallible {
        draw_sketch(state)
            .map(|mut sketch| sketch.fill_ellipse(shape.center, shape.radii(), shape.steps.min(MAX_STEPS)))
    }

    /// Fills the triangles from the first point to each later pair. The points are given as to `drawLine`.
    fn fillFan(state: &mut State, points: Path) -> Fallible {
        draw_sketch(state).map(|mut sketch| sketch.fill(points.0))
    }

    /// Copies a texture into a rectangle, with its first row at `yMin`. It is neither tinted by the pen nor blended.
    fn drawTexture(
        cx: &mut Cx,
        #[or(Rect::default())] rect: Rect,
        source: TextureSource,
        flags: TextureFlags,
    ) -> Fallible {
        let (space, texture) = (pen_space(&cx.graphics)?, texture_from(cx, Some(source), flags)?);
        let State { world, graphics, .. } = &mut **cx;
        let outer = graphics.painter.state().clone();
        let mut state = graphics.painter.plain_state(graphics.bind(world, texture));
        (state.material, state.scissor) = (outer.material, outer.scissor);
        state.material.blend = Blend { source: Factor::One, dest: Factor::Zero, ..Blend::NORMAL };

        let painter = &mut graphics.painter;
        let sprite = Sprite { corners: rect.into(), uvs: Rect::new(0.0, 0.0, 1.0, 1.0).into() };
        painter.set_state(state);
        painter.sprite(&sprite, &space, to_bytes(painter.pass().tint));
        painter.set_state(outer);
        Ok(())
    }

    /// Draws a string from its upper left corner, with y pointing down, and a black shadow if that has an offset.
    fn drawText(
        cx: &mut Cx,
        font: Obj<Font>,
        #[or(0.0)] size: f32,
        text: LayoutText,
        #[or(Vec2::ZERO)] corner: Vec2,
        #[or(1.0)] scale: f32,
        #[or(0.0)] shadow_x: f32,
        #[or(0.0)] shadow_y: f32,
    ) -> Fallible {
        let space = pen_space(&cx.graphics)?;
        Caption { text: &text.0, font: font.id, size, scale, corner, shadow: vec2(shadow_x, shadow_y) }
            .draw(&mut Callbacks(cx), &space);
        Ok(())
    }
}
