use std::ops::Range;

use glam::BVec2;
use moai_text::{Align, Font, Format, Style, TextBox, WordBreak};

use super::text_style::MOAITextStyle;
use crate::classes::actions::action::MOAIAction;
use crate::classes::actions::action_mgr::start_action;
use crate::classes::prelude::*;
use crate::classes::scene::prop::MOAIProp;

choices!(Align {
    LEFT_JUSTIFY = 0 => Align::Start,
    CENTER_JUSTIFY = 1 => Align::Center,
    RIGHT_JUSTIFY = 2 => Align::End,
});

choices!(WordBreak {
    WORD_BREAK_NONE = 0 => WordBreak::BetweenWords,
    WORD_BREAK_CHAR = 1 => WordBreak::Anywhere,
});

/// Returns a text box to be changed, and marks it for an update.
fn edit(world: &mut World, text_box: Obj<TextBox>) -> &mut TextBox {
    world.mark(text_box.id);
    &mut world[text_box]
}

fn format(world: &mut World, text_box: Obj<TextBox>) -> &mut Format {
    &mut edit(world, text_box).format
}

/// `count` bytes from the one at `index`, which counts from 1. A negative count reaches to the end.
fn byte_range(index: f64, count: f64) -> Range<usize> {
    (index - 1.0) as usize..if count < 0.0 { usize::MAX } else { (index - 1.0 + count) as usize }
}

/// A prop that shows UTF-8 text within a rectangle, and an action that reveals the text glyph by glyph. In the text,
/// `<name>` starts a named style, `<c:rgb>` a colour of one to eight hexadecimal digits, `</>` ends either, and `<<` is
/// a `<`.
#[class(extends(MOAIProp, MOAIAction), part = TextBox, constants(Align, WordBreak))]
impl MOAITextBox {
    const TOP_JUSTIFY: u32 = 0;
    const BOTTOM_JUSTIFY: u32 = 2;

    fn new(cx: &mut Cx, id: Id) {
        let anchor = cx.singletons.anchor;
        let built_in_font = Font::built_in(&mut cx.world, anchor);
        TextBox::add_to(&mut cx.world, id, built_in_font);
    }

    /// Sets the text, shows all of its first page, and clears the highlights.
    fn setString(world: &mut World, this: Obj<TextBox>, text: LayoutText) {
        edit(world, this).set_text(text.0);
    }

    /// Returns a string that a text box shows as one line of plain text, for what a player has typed. Each `<` is
    /// doubled, and control characters become spaces.
    #[returns(text)]
    fn escape(text: Bytes) -> String {
        moai_net::printable(&text.0).replace('<', "<<")
    }

    /// Returns the text, with its escapes.
    getter!(getString() -> text: Bytes = Bytes(this.text().to_vec()));

    /// Sets the rectangle that the text fills. Lines run from `yMin` towards `yMax`; what does not fit is a further
    /// page.
    fn setRect(world: &mut World, this: Obj<TextBox>, rect: Rect) {
        let format = format(world, this);
        (format.frame, format.limits) = (rect, BVec2::TRUE);
    }

    /// Sets whether the rectangle limits the text's width, and its height. Text is aligned to the rectangle either way.
    fn setRectLimits(world: &mut World, this: Obj<TextBox>, #[or(false)] width: bool, #[or(false)] height: bool) {
        format(world, this).limits = BVec2::new(width, height);
    }

    /// Returns the rectangle.
    getter!(getRect() -> Rect = this.format.frame.ordered());

    /// Mirrors the box within its rectangle, which makes it upright in a viewport whose y points up.
    fn setYFlip(world: &mut World, this: Obj<TextBox>, flips: bool) {
        edit(world, this).flips_y = flips;
    }

    /// Sets the default style, or with a name first, the style for that escape. With no style, it is removed.
    fn setStyle(cx: &mut Cx, this: Obj<TextBox>, rest: Rest) -> Fallible {
        let name = cx.bytes(Local::argument(rest.position)).map(<[u8]>::to_vec);
        let style: Option<Obj<Style>> = cx.required(&mut (rest.position + i32::from(name.is_some())), "style")?;
        TextBox::set_style(&mut cx.world, this.id, name.unwrap_or_default(), style.map(Id::from));
        Ok(())
    }

    /// Returns the style of this name, or else the default one.
    fn getStyle(cx: &mut Cx, this: Obj<TextBox>, name: Option<Bytes>) -> Option<Obj<Style>> {
        Obj::find(&cx.world, cx[this].style(name.as_ref().map_or(&[], |name| &name.0)))
    }

    /// Returns the default style, which is made if there is none.
    fn affirmStyle(cx: &mut Cx, this: Obj<TextBox>) -> Option<Obj<Style>> {
        if cx[this].style(b"").is_none() {
            let style = create::<MOAITextStyle>(cx).id;
            TextBox::set_style(&mut cx.world, this.id, Vec::new(), Some(style));
        }
        Self::getStyle(cx, this, None)
    }

    /// Sets the default style's font. With none, the built-in one is used, at 16 pixels unless a size is set.
    fn setFont(cx: &mut Cx, this: Obj<TextBox>, font: Option<Obj<Font>>) {
        if let Some(style) = Self::affirmStyle(cx, this) {
            MOAITextStyle::setFont(&mut cx.world, style, font);
        }
    }

    /// Sets the default style's size.
    fn setTextSize(cx: &mut Cx, this: Obj<TextBox>, points: f32, #[or(72.0)] dpi: f32) {
        if let Some(style) = Self::affirmStyle(cx, this) {
            MOAITextStyle::setSize(&mut cx.world, style, points, dpi);
        }
    }

    /// Sets where the lines lie in the rectangle. Vertically, `LEFT_JUSTIFY` is the top and `RIGHT_JUSTIFY` the bottom.
    /// Until it is called, a right-to-left paragraph lies on the right, and any other on the left.
    fn setAlignment(world: &mut World, this: Obj<TextBox>, horizontal: Align, #[or(Align::Start)] vertical: Align) {
        let format = format(world, this);
        (format.horizontal, format.vertical) = (Some(horizontal), vertical);
    }

    /// Returns the alignment.
    #[returns(horizontal, vertical)]
    getter!(getAlignment() -> (Align, Align) = (this.format.horizontal.unwrap_or(Align::Start), this.format.vertical));

    /// Sets whether lines break anywhere, or only between words. A word that is wider than the box is broken either
    /// way.
    fn setWordBreak(world: &mut World, this: Obj<TextBox>, #[or(WordBreak::BetweenWords)] rule: WordBreak) {
        format(world, this).word_break = rule;
    }

    /// Sets the gap between lines, which is at least 0.
    fn setLineSpacing(world: &mut World, this: Obj<TextBox>, #[or(0.0)] gap: f32) {
        format(world, this).line_spacing = gap.max(0.0);
    }

    /// Returns the gap between lines.
    getter!(getLineSpacing() -> gap: f32 = this.format.line_spacing);

    /// Stretches the glyphs of every style.
    fn setGlyphScale(world: &mut World, this: Obj<TextBox>, #[or(1.0)] scale: f32) {
        format(world, this).glyph_scale = scale;
    }

    /// Returns the glyph scale.
    getter!(getGlyphScale() -> scale: f32 = this.format.glyph_scale);

    /// Sets whether lines begin at whole units, as they do by default. That keeps text sharp where a unit is a pixel.
    fn setSnapToViewportScale(world: &mut World, this: Obj<TextBox>, snaps: bool) {
        format(world, this).snaps = snaps;
    }

    /// Returns the rectangle around `count` bytes of the text from `index` on, if any are on the page. Each character
    /// counts from its baseline to a line's height below, before any flip.
    fn getStringBounds(world: &mut World, this: Obj<TextBox>, index: f64, count: f64) -> Option<Rect> {
        TextBox::bounds_of(world, this.id, &byte_range(index, count))
    }

    /// Returns the size that all of the text needs, and its number of lines. Lines break at `width`, which by default
    /// is that of the rectangle if it has one. Pass `math.huge` to break them only at line feeds.
    #[returns(width, height, lines)]
    fn measure(world: &mut World, this: Obj<TextBox>, width: Option<f32>) -> Option<(f32, f32, usize)> {
        let Format { frame, limits, .. } = world[this].format;
        let width = width.or(Some(frame.size().x).filter(|&own| own > 0.0 && limits.x)).unwrap_or(f32::INFINITY);
        TextBox::measure(world, this.id, width).map(|(size, lines)| (size.x, size.y, lines))
    }

    /// Returns the rectangle around the page's lines, before any flip.
    fn getTextBounds(world: &mut World, this: Obj<TextBox>) -> Option<Rect> {
        TextBox::line_bounds(world, this.id)
    }

    /// Takes a point as `worldToModel` gives it. Returns the index of the byte before which a caret there would stand,
    /// and that of the character which the point is on, if any.
    #[returns(caret, character)]
    fn getIndexAt(world: &mut World, this: Obj<TextBox>, point: Vec2) -> Option<(usize, Option<usize>)> {
        TextBox::hit(world, this.id, point).map(|hit| (hit.caret + 1, hit.character.map(|byte| byte + 1)))
    }

    /// Returns the caret before the byte at `index`, if that is on the page. `modelToWorld` converts its ends.
    #[returns(x, top, bottom)]
    fn getCaret(world: &mut World, this: Obj<TextBox>, index: f64) -> Option<(f32, f32, f32)> {
        TextBox::caret(world, this.id, (index - 1.0) as usize).map(|caret| (caret.min.x, caret.min.y, caret.max.y))
    }

    /// Colours `count` bytes of the text from `index` on. With no colour, the colours of their styles are used again.
    fn setHighlight(
        this: &mut TextBox,
        index: f64,
        count: f64,
        r: Option<f32>,
        #[or(1.0)] g: f32,
        #[or(1.0)] b: f32,
        #[or(1.0)] a: f32,
    ) {
        let color = r.map(|r| Vec4::new(r, g, b, a).clamp(Vec4::ZERO, Vec4::ONE));
        this.highlights.set(byte_range(index, count), color);
    }

    /// Removes all highlights.
    fn clearHighlights(this: &mut TextBox) {
        this.highlights.clear();
    }

    /// Makes room for curves, in place of any before. The lines take them in turn.
    fn reserveCurves(world: &mut World, this: Obj<TextBox>, count: Count) {
        TextBox::reserve_curves(world, this.id, count.0);
    }

    /// Sets a curve that shifts a line's glyphs in y; its time runs from 0 to 1 across the box. With no arguments,
    /// all curves are removed.
    fn setCurve(world: &mut World, this: Obj<TextBox>, index: Option<Ordinal>, curve: Option<Obj<Curve>>) -> Fallible {
        match (index, curve) {
            (None, None) => TextBox::reserve_curves(world, this.id, 0),
            (Some(index), Some(curve)) => {
                let position = index.within(world[this].curve_count())?;
                TextBox::set_curve(world, this.id, position, curve.id);
            }
            _ => return Err(Warning::new("it takes both an index and a curve, or neither").into()),
        }
        Ok(())
    }

    /// Returns whether there is a further page, as of the last update. New text counts as one until then.
    getter!(more() -> more: bool = this.has_next_page());

    /// Turns to the next page, or from the last to the first, and shows all of it or none.
    fn nextPage(world: &mut World, this: Obj<TextBox>, #[or(true)] reveal: bool) {
        edit(world, this).turn_page(reveal);
    }

    /// Shows only the page's first glyphs. Spaces do not count.
    fn setReveal(this: &mut TextBox, count: u32) {
        this.set_reveal(count as usize);
    }

    /// Shows the whole page, which ends any spooling.
    fn revealAll(this: &mut TextBox) {
        this.reveal_all();
    }

    /// Sets how many glyphs a second `spool` reveals. The default is 24.
    setter!(setSpeed(speed: f32) => this.speed);

    /// Starts the box as an action that reveals the page glyph by glyph, with `shown` of them there at once.
    fn spool(cx: &mut Cx, this: Obj<TextBox>, #[or(0)] shown: u32) -> Fallible<Receiver> {
        cx[this].set_reveal(shown as usize);
        start_action(cx, this.id)?;
        Ok(Receiver)
    }

    /// Moai 1.6's name for `setString`.
    fn setText(world: &mut World, this: Obj<TextBox>, text: LayoutText) {
        Self::setString(world, this, text);
    }

    /// Moai 1.6's name for `getString`.
    getter!(getText() -> text: Bytes = Bytes(this.text().to_vec()));

    /// Like `more`, but lays the text out first.
    #[returns(more)]
    fn hasOverrun(world: &mut World, this: Obj<TextBox>) -> bool {
        TextBox::line_bounds(world, this.id);
        world[this].has_next_page()
    }
}

/// A text box that needs no rectangle. Until it is given one, its text is aligned to its origin, and its lines break
/// only at line feeds.
#[class(extends(MOAITextBox))]
impl MOAITextLabel {
    fn new(cx: &mut Cx, id: Id) {
        MOAITextBox::new(cx, id);
        cx.world.get_mut::<TextBox>(id).into_iter().for_each(|label| label.format.limits = BVec2::FALSE);
    }
}
