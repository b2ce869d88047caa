//! A prop that shows text, and an action that spools it out.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use glam::{Affine3A, BVec2, Vec2, Vec3, vec2, vec3};
use moai_render::{Content, DebugDrawer};
use moai_sim::action::{Action, Behavior, Kind};
use moai_sim::geometry::{Bounds, Rect};
use moai_sim::graph::NodePart;
use moai_sim::material::Factor;
use moai_sim::{Host, Id, Part, World};
use unicode_bidi::Level;

use crate::highlights::Highlights;
use crate::layout::{Hit, Layout, Typeface};
use crate::markup::{Span, StyleName};
use crate::scaled::ScaledLayout;
use crate::{Align, Font, Format, draw, markup};

const REVEAL_ALL: usize = usize::MAX;

static SPOOLING: Behavior = Behavior { advance: TextBox::advance_spool, is_done: TextBox::has_spooled };

#[derive(Default)]
pub struct TextBox {
    pub format: Format,
    pub highlights: Highlights,
    /// Mirrors the box within its frame, for a viewport whose y points up.
    pub flips_y: bool,
    /// Glyphs a second.
    pub speed: f32,
    text: Vec<u8>,
    /// The text is parsed when it is set, so that a page costs only what is on it.
    spans: Vec<Span<StyleName>>,
    /// The default style's name is empty.
    styles: BTreeMap<Vec<u8>, Id>,
    /// How many names each style has.
    name_counts: BTreeMap<Id, usize>,
    curves: Vec<Option<Id>>,
    built_in_font: Id,
    /// Where in the text the page begins.
    page: usize,
    /// The direction of the paragraph that the page begins in the middle of, if it does.
    page_direction: Option<Level>,
    /// Where the next page begins, as of the last layout. Games rely on this not changing until the next layout.
    next_page: Option<usize>,
    /// How many glyphs are shown.
    reveal: usize,
    spooled: f32,
    pub(crate) layout: Layout,
    /// Drawing keeps it up to date.
    pub(crate) scaled: RefCell<ScaledLayout>,
    /// The inputs of the current layout. `None` once the text, the page or a curve has changed.
    layout_key: Option<(Format, Vec<Typeface>)>,
}

impl Part for TextBox {}

impl NodePart for TextBox {
    fn update(host: &mut dyn Host, id: Id) {
        let world = host.world();
        Self::refresh(world, id);
        if let Some(Rect { min, max }) = world.get::<Self>(id).filter(|this| this.flips_y).map(|this| this.format.frame)
        {
            let mirror =
                Affine3A::from_translation(Vec3::Y * (min.y + max.y)) * Affine3A::from_scale(vec3(1.0, -1.0, 1.0));
            world.transforms[id].world *= mirror;
        }
        let missing = world.get_mut::<Self>(id).and_then(|this| this.layout.missing.take());
        if let Some(text) =
            missing.and_then(|(font, character)| world.get_mut::<Font>(font)?.missing_glyph_warning(character))
        {
            host.warn(&text);
        }
    }
}

impl TextBox {
    /// Makes `id` a text box.
    pub fn add_to(world: &mut World, id: Id, built_in_font: Id) {
        let text_box = Self { speed: 24.0, built_in_font, reveal: REVEAL_ALL, ..Self::default() };
        world.add_prop(id);
        world.add_node_part(id, text_box);
        world.add(id, Action::new(Kind::Custom(&SPOOLING)));
        world.add(id, Content(draw::draw_text_box));
        world.add(id, DebugDrawer(draw::draw_debug_lines));
        let options = world.props[id].options_mut();
        // Glyphs are not premultiplied, so alpha alone fades a text box.
        options.material.blend.source = Factor::SourceAlpha;
        options.content_bounds =
            Some(|world, id| world.get::<Self>(id).map_or(Bounds::EMPTY, |this| this.bounds().into()));
    }

    /// The frame, with the lines too where the frame does not limit them.
    fn bounds(&self) -> Rect {
        let (frame, lines) = (self.format.frame, || self.layout.line_bounds());
        let beyond = (!self.format.limits.all()).then(lines).flatten();
        beyond.map_or(frame, |lines| Rect::around([frame.min, frame.max, lines.min, lines.max]))
    }

    /// Whether the box has a size and some text, and no room for one line of that.
    pub(crate) fn is_shorter_than_a_line(&self) -> bool {
        self.layout.lines.is_empty() && self.layout.next_page.is_some() && self.format.frame.size().min_element() > 0.0
    }

    /// How many of the layout's glyphs are revealed. A cluster is revealed whole.
    pub(crate) fn shown_glyphs(&self) -> usize {
        let glyphs = &self.layout.glyphs;
        match self.reveal.checked_sub(1).map(|last| glyphs.get(last)) {
            None => 0,
            Some(None) => glyphs.len(),
            Some(Some(last)) => glyphs.partition_point(|placed| placed.byte <= last.byte),
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The text without its escapes.
    pub fn plain_text(&self) -> Vec<u8> {
        self.spans.iter().flat_map(|span| &self.text[span.bytes.clone()]).copied().collect()
    }

    /// Shows all of the first page, with no highlights.
    pub fn set_text(&mut self, text: Vec<u8>) {
        if text != self.text {
            (self.spans, self.text, self.layout_key) = (markup::spans(&text), text, None);
        }
        self.show_page(0, true);
        self.next_page = (!self.text.is_empty()).then_some(0);
        self.highlights.clear();
    }

    pub fn has_next_page(&self) -> bool {
        self.next_page.is_some()
    }

    /// After the last page comes the first.
    pub fn turn_page(&mut self, reveal: bool) {
        self.show_page(self.next_page.unwrap_or(0), reveal);
        let is_in_paragraph = self.page > 0 && !self.text[..self.page].ends_with(b"\n");
        self.page_direction = self.layout.last_direction().filter(|_| is_in_paragraph);
    }

    fn show_page(&mut self, page: usize, reveal: bool) {
        if page != self.page {
            (self.page, self.layout_key) = (page, None);
        }
        (self.reveal, self.spooled) = (if reveal { REVEAL_ALL } else { 0 }, 0.0);
    }

    /// Shows this many glyphs. A running spool continues from there.
    pub fn set_reveal(&mut self, count: usize) {
        (self.reveal, self.spooled) = (count, count as f32);
    }

    pub fn reveal_all(&mut self) {
        self.set_reveal(REVEAL_ALL);
    }

    /// The style of this name, or else the default one.
    pub fn style(&self, name: &[u8]) -> Option<Id> {
        named_or_default(&self.styles, name).copied()
    }

    pub fn set_style(world: &mut World, id: Id, name: Vec<u8>, style: Option<Id>) {
        let Some(this) = world.get_mut::<Self>(id) else { return };
        let old = match style {
            Some(style) => this.styles.insert(name, style),
            None => this.styles.remove(&name),
        };
        if old == style {
            return;
        }
        this.layout_key = None;
        if let Some(style) = style {
            *this.name_counts.entry(style).or_default() += 1;
        }
        if let Some(old) = old {
            match this.name_counts.remove(&old) {
                Some(count @ 2..) => _ = this.name_counts.insert(old, count - 1),
                _ => world.unlink_node(id, old),
            }
        }
        if let Some(style) = style {
            world.link_node(id, style);
        }
        world.retain(id, style);
        world.release(id, old);
        world.mark(id);
    }

    pub fn curve_count(&self) -> usize {
        self.curves.len()
    }

    /// Drops the curves, and makes room for `count`.
    pub fn reserve_curves(world: &mut World, id: Id, count: usize) {
        let Some(this) = world.get_mut::<Self>(id) else { return };
        let old = std::mem::replace(&mut this.curves, vec![None; count]);
        this.layout_key = None;
        world.release(id, old.into_iter().flatten());
        world.mark(id);
    }

    pub fn set_curve(world: &mut World, id: Id, position: usize, curve: Id) {
        let Some(this) = world.get_mut::<Self>(id) else { return };
        let old = this.curves[position].replace(curve);
        this.layout_key = None;
        world.retain(id, [curve]);
        world.release(id, old);
        world.mark(id);
    }

    fn current_layout(world: &mut World, id: Id) -> Option<&Layout> {
        Self::refresh(world, id);
        Some(&world.get::<Self>(id)?.layout)
    }

    /// The rectangle around the part of the page that comes from a range of the text's bytes.
    pub fn bounds_of(world: &mut World, id: Id, bytes: &Range<usize>) -> Option<Rect> {
        Self::current_layout(world, id)?.bounds(bytes)
    }

    /// The rectangle around the page's lines.
    pub fn line_bounds(world: &mut World, id: Id) -> Option<Rect> {
        Self::current_layout(world, id)?.line_bounds()
    }

    /// What is at a point of the page.
    pub fn hit(world: &mut World, id: Id, point: Vec2) -> Option<Hit> {
        Self::current_layout(world, id)?.hit(point)
    }

    /// The caret before a byte of the text, as a rectangle of no width.
    pub fn caret(world: &mut World, id: Id, byte: usize) -> Option<Rect> {
        let mut caret = Self::current_layout(world, id)?.caret(byte)?;
        if caret.size().y == 0.0 {
            // An empty last line takes no room, so the caret is as high as a line of the default style would be.
            let this = world.get::<Self>(id)?;
            let (typeface, Format { glyph_scale, vertical, .. }) = (this.typeface(world, this.style(b"")), this.format);
            let (set, scale) = Font::glyph_set(world, typeface.font, typeface.size, 0)?;
            let height = set.line_height * scale * typeface.scale * glyph_scale;
            caret.min.y -= height * vertical.share();
            caret.max.y = caret.min.y + height;
        }
        Some(caret)
    }

    /// Returns the size that all of the text needs, and its number of lines, if they are no wider than `width`.
    pub fn measure(world: &mut World, id: Id, width: f32) -> Option<(Vec2, usize)> {
        let (frame, limits) = (Rect { min: Vec2::ZERO, max: vec2(width.min(f32::MAX), 0.0) }, BVec2::new(true, false));
        let own = world.get::<Self>(id)?.format;
        let format = Format { frame, limits, horizontal: Some(Align::Start), vertical: Align::Start, ..own };
        let mut layout = Layout::default();
        Self::lay_out(world, id, &mut layout, 0, &format)?;
        let count = layout.lines.iter().filter(|line| line.rect.size().y > 0.0).count();
        let corners = layout.lines[..count].iter().map(|line| line.rect.max);
        Some((corners.fold(Vec2::ZERO, Vec2::max).ceil(), count))
    }

    fn typeface(&self, world: &World, style: Option<Id>) -> Typeface {
        Typeface::of(world, style, self.built_in_font)
    }

    fn typefaces(&self, world: &World) -> impl Iterator<Item = Typeface> {
        self.styles.values().map(move |&style| self.typeface(world, Some(style)))
    }

    fn is_laid_out(&self, world: &World) -> bool {
        (self.layout_key.as_ref()).is_some_and(|(format, typefaces)| {
            *format == self.format && self.typefaces(world).eq(typefaces.iter().copied())
        })
    }

    /// Updates the layout of every text box now, instead of in the next step.
    pub fn refresh_all(world: &mut World) {
        for id in world.ids().collect::<Vec<_>>() {
            Self::refresh(world, id);
        }
    }

    /// Fills a layout with the text from the byte `page` on.
    fn lay_out(world: &mut World, id: Id, layout: &mut Layout, page: usize, format: &Format) -> Option<()> {
        let this = world.get::<Self>(id)?;
        let named = this.styles.iter().filter(|(name, _)| !name.is_empty());
        let named: BTreeMap<_, _> =
            named.map(|(name, &style)| (name.clone(), this.typeface(world, Some(style)))).collect();
        let default = this.typeface(world, this.style(b""));

        // Drawing new glyphs changes the world, so these fields are moved out of the box until the layout is done.
        let this = world.get_mut::<Self>(id)?;
        let direction = this.page_direction.filter(|_| page > 0);
        let (text, spans) = (take(&mut this.text), take(&mut this.spans));
        let from_page = spans[spans.partition_point(|span| span.bytes.end <= page)..].iter().map(|span| Span {
            bytes: span.bytes.start.max(page)..span.bytes.end,
            style: named.get(&text[span.style.clone()]).copied().unwrap_or(default),
            color: span.color,
        });
        layout.fill(world, (&text, page, direction), from_page, format);
        let this = world.get_mut::<Self>(id)?;
        (this.text, this.spans) = (text, spans);
        Some(())
    }

    /// Lays the page out, if anything that decides its layout has changed.
    fn refresh(world: &mut World, id: Id) -> Option<()> {
        let this = world.get::<Self>(id)?;
        if !this.is_laid_out(world) {
            let (format, page, typefaces) = (this.format, this.page, this.typefaces(world).collect());
            let mut layout = take(&mut world.get_mut::<Self>(id)?.layout);
            Self::lay_out(world, id, &mut layout, page, &format)?;
            layout.bend(world, &world.get::<Self>(id)?.curves, format.frame);
            let this = world.get_mut::<Self>(id)?;
            (this.layout, this.layout_key) = (layout, Some((format, typefaces)));
        }
        let this = world.get_mut::<Self>(id)?;
        this.next_page = this.layout.next_page;
        Some(())
    }

    fn advance_spool(host: &mut dyn Host, id: Id, dt: f32) {
        let world = host.world();
        Self::refresh(world, id);
        if let Some(this) = world.get_mut::<Self>(id) {
            this.spooled += this.speed * dt;
            this.reveal = this.spooled as usize;
        }
    }

    fn has_spooled(world: &World, id: Id) -> bool {
        let is_active = world.get(id).is_some_and(Action::is_active);
        world.get::<Self>(id).filter(|_| is_active).is_none_or(|this| {
            this.reveal == REVEAL_ALL || (this.reveal >= this.layout.glyphs.len() && this.is_laid_out(world))
        })
    }
}

fn named_or_default<'a, T>(by_name: &'a BTreeMap<Vec<u8>, T>, name: &[u8]) -> Option<&'a T> {
    // The default has the empty name, which sorts first. Comparing empty slices is slow on some processors.
    let default = by_name.first_key_value().filter(|(name, _)| name.is_empty()).map(|(_, value)| value);
    if name.is_empty() { default } else { by_name.get(name).or(default) }
}
