//! Colour glyphs: the PNG pictures of `CBDT` and `sbix` tables, and the paintings of `COLR` tables.

use glam::{UVec2, Vec2, vec2};
use moai_assets::Image;
use moai_assets::image::{Filter, LoadOptions};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::types::{BoundingBox, Point};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint,
    PremultipliedColorU8, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};

use crate::atlas::MAX_GLYPH_SIDE;

/// Returns a glyph's picture with straight alpha, and the offset from the pen to its upper left corner. Returns `None`
/// for a glyph that has no colours of its own.
pub(super) fn draw(font: &FontRef, id: GlyphId, size: f32, location: &Location, advance: f32) -> Option<(Vec2, Image)> {
    let scale = size / f32::from(font.head().ok()?.units_per_em().max(1));
    let (corner, picture) =
        paint(font, id, (size, scale), location, advance).or_else(|| bitmap(font, id, size, scale))?;
    let straight = picture.pixels().iter().map(|&[red, green, blue, alpha]| {
        let color = PremultipliedColorU8::from_rgba(red.min(alpha), green.min(alpha), blue.min(alpha), alpha);
        color.map(|color| color.demultiply()).map_or([0; 4], |it| [it.red(), it.green(), it.blue(), it.alpha()])
    });
    Some((corner, Image::from_pixels(picture.size(), straight.collect())))
}

fn fitting(extent: Vec2) -> Option<UVec2> {
    (extent.cmpge(Vec2::ONE).all() && extent.max_element() <= MAX_GLYPH_SIDE as f32).then(|| extent.as_uvec2())
}

/// `scale` is from the font's units to pixels.
fn bitmap(font: &FontRef, id: GlyphId, size: f32, scale: f32) -> Option<(Vec2, Image)> {
    let glyph = font.bitmap_strikes().glyph_for_size(Size::new(size), id)?;
    let BitmapData::Png(png) = glyph.data else { return None };
    fitting(Image::size_of(png).ok()?.as_vec2())?;
    let mut picture = Image::decode(png, LoadOptions { premultiply: true, ..LoadOptions::default() }).ok()?;
    let zoom = size / vec2(glyph.ppem_x, glyph.ppem_y);
    let extent = picture.size().as_vec2() * zoom;
    let bearing =
        vec2(glyph.bearing_x, glyph.bearing_y) * scale + vec2(glyph.inner_bearing_x, glyph.inner_bearing_y) * zoom;
    let top = bearing.y + if matches!(glyph.placement_origin, Origin::BottomLeft) { extent.y } else { 0.0 };
    let goal = fitting(extent.round().max(Vec2::ONE))?;
    // A linear filter skips pixels when it shrinks by more than half.
    while picture.size() != goal {
        picture = picture.resized((picture.size() / 2).max(goal), Filter::Linear).ok()?;
    }
    Some((vec2(bearing.x, -top).round(), picture))
}

fn paint(
    font: &FontRef,
    id: GlyphId,
    (size, scale): (f32, f32),
    location: &Location,
    advance: f32,
) -> Option<(Vec2, Image)> {
    let glyph = font.color_glyphs().get(id)?;
    // The first version of the table has no bounds, so this leaves room around the em square.
    let generous =
        BoundingBox { x_min: -0.2 * size, y_min: -0.4 * size, x_max: advance + 0.2 * size, y_max: 1.2 * size };
    let bounds = glyph.bounding_box(location, Size::new(size)).unwrap_or(generous);
    let corner = vec2(bounds.x_min, -bounds.y_max).floor();
    let extent = fitting(vec2(bounds.x_max, -bounds.y_min).ceil() - corner)?;
    let palettes = font.color_palettes();
    let palette = palettes.get(0)?;
    let mut painter = Painter {
        font,
        location,
        palette: palette.colors(),
        transforms: vec![Transform::from_row(scale, 0.0, 0.0, -scale, -corner.x, -corner.y)],
        clips: Vec::new(),
        layers: vec![Pixmap::new(extent.x, extent.y)?],
    };
    glyph.paint(location, &mut painter).ok()?;
    let picture = Image::from_pixels(extent, painter.layers[0].data().as_chunks().0.to_vec());
    let ink = picture.ink_within(picture.area())?;
    Some((corner + ink.from.as_vec2(), picture.reframed(ink).ok()?))
}

/// The first transform and the first layer are never removed.
struct Painter<'a> {
    font: &'a FontRef<'a>,
    location: &'a Location,
    palette: &'a [skrifa::color::Color],
    transforms: Vec<Transform>,
    clips: Vec<Mask>,
    layers: Vec<Pixmap>,
}

fn convert(matrix: skrifa::color::Transform) -> Transform {
    Transform::from_row(matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy)
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn outline(&self, id: GlyphId) -> Option<Path> {
        let mut pen = Pen(PathBuilder::new());
        self.font
            .outline_glyphs()
            .get(id)?
            .draw(DrawSettings::unhinted(Size::unscaled(), self.location), &mut pen)
            .ok()?;
        pen.0.finish()
    }

    /// An index beyond the palette stands for the colour of the text, and is drawn white.
    fn color(&self, index: u16, alpha: f32) -> Color {
        let own = self.palette.get(usize::from(index));
        let mut color = own.map_or(Color::WHITE, |own| Color::from_rgba8(own.red, own.green, own.blue, own.alpha));
        color.apply_opacity(alpha);
        color
    }

    fn shader(&self, brush: Brush, transform: Transform) -> Option<Shader<'static>> {
        let point = |point: Point<f32>| tiny_skia::Point::from_xy(point.x, point.y);
        let stops = |stops: &[ColorStop]| {
            stops
                .iter()
                .map(|stop| GradientStop::new(stop.offset, self.color(stop.palette_index, stop.alpha)))
                .collect()
        };
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        match brush {
            Brush::Solid { palette_index, alpha } => Some(Shader::SolidColor(self.color(palette_index, alpha))),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(point(p0), point(p1), stops(color_stops), spread(extend), transform)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => RadialGradient::new(
                point(c0),
                r0.max(0.0),
                point(c1),
                r1,
                stops(color_stops),
                spread(extend),
                transform,
            ),
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // The font's angles go clockwise, with y up.
                let turned = transform.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0);
                SweepGradient::new(
                    tiny_skia::Point::zero(),
                    start_angle,
                    end_angle,
                    stops(color_stops),
                    spread(extend),
                    turned,
                )
            }
        }
    }

    fn fill_path(&mut self, path: Option<Path>, shader: Option<Shader>, transform: Transform) {
        if let (Some(path), Some(shader), Some(layer)) = (path, shader, self.layers.last_mut()) {
            layer.fill_path(
                &path,
                &Paint { shader, ..Paint::default() },
                FillRule::Winding,
                transform,
                self.clips.last(),
            );
        }
    }

    fn push_clip(&mut self, path: Option<Path>) {
        let Some(mut mask) = Mask::new(self.layers[0].width(), self.layers[0].height()) else { return };
        match (path, self.clips.last()) {
            (None, _) => {}
            (Some(path), None) => mask.fill_path(&path, FillRule::Winding, true, self.transform()),
            (Some(path), Some(outer)) => {
                mask.clone_from(outer);
                mask.intersect_path(&path, FillRule::Winding, true, self.transform());
            }
        }
        self.clips.push(mask);
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, transform: skrifa::color::Transform) {
        self.transforms.push(self.transform().pre_concat(convert(transform)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        self.push_clip(self.outline(id));
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(Rect::from_ltrb(x_min, y_min, x_max, y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let all = Rect::from_xywh(0.0, 0.0, self.layers[0].width() as f32, self.layers[0].height() as f32);
        self.fill_path(all.map(PathBuilder::from_rect), self.shader(brush, self.transform()), Transform::identity());
    }

    fn fill_glyph(&mut self, id: GlyphId, brush_transform: Option<skrifa::color::Transform>, brush: Brush) {
        let shader = self.shader(brush, brush_transform.map(convert).unwrap_or_default());
        self.fill_path(self.outline(id), shader, self.transform());
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.layers.extend(Pixmap::new(self.layers[0].width(), self.layers[0].height()));
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        use BlendMode::*;
        /// In the order of the table's numbers.
        #[rustfmt::skip]
        const MODES: [BlendMode; 28] = [
            Clear, Source, Destination, SourceOver, DestinationOver, SourceIn, DestinationIn, SourceOut, DestinationOut,
            SourceAtop, DestinationAtop, Xor, Plus, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Multiply, Hue, Saturation, Color, Luminosity,
        ];
        let [.., below, top] = &mut self.layers[..] else { return };
        let paint =
            PixmapPaint { blend_mode: MODES.get(mode as usize).copied().unwrap_or_default(), ..Default::default() };
        below.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
        self.layers.pop();
    }
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to(control_x, control_y, x, y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.cubic_to(x0, y0, x1, y1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
