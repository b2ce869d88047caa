use moai_text::{BmFont, Face, Font, GlyphCache, Reader};

use super::font_reader::MOAIFreeTypeFontReader;
use super::glyph_cache::{MOAIGlyphCache, MOAIStaticGlyphCache};
use crate::classes::graphics::image::{MOAIImage, cannot_load, new_image};
use crate::classes::graphics::texture::load_texture;
use crate::classes::prelude::*;
use crate::context::references::apply_holds;
use crate::watch::assets::{Origin, PAGE_OPTIONS};

/// The most pages that `setImage` cuts an image into.
const MAX_IMAGE_PAGES: u32 = 256;

/// Converts points to pixels. A size that is not finite gives 0.
pub(crate) fn pixels(points: f32, dpi: f32) -> f32 {
    Some(points * dpi / 72.0).filter(|size| size.is_finite()).unwrap_or(0.0)
}

fn add_static_cache(cx: &mut Cx, font: Obj<Font>) -> Id {
    let cache = create::<MOAIStaticGlyphCache>(cx).id;
    Font::set_cache(&mut cx.world, font.id, Some(cache));
    cache
}

/// A typeface, from a TrueType, OpenType or BMFont file or from images. A size is `points * dpi / 72` pixels.
#[class(extends(MOAILuaObject), part = Font)]
impl MOAIFont {
    /// Glyphs are kerned as soon as they are loaded.
    const FONT_AUTOLOAD_KERNING: u32 = Font::AUTOLOAD_KERNING;
    const DEFAULT_FLAGS: u32 = Font::AUTOLOAD_KERNING;

    fn new(cx: &mut Cx, id: Id) {
        cx.world.add(id, Font::default());
        cx.scope(|cx| {
            let (reader, cache) = (create::<MOAIFreeTypeFontReader>(cx).id, create::<MOAIGlyphCache>(cx).id);
            Font::set_reader(&mut cx.world, id, Some(reader));
            Font::set_cache(&mut cx.world, id, Some(cache));
            apply_holds(cx);
        });
    }

    /// Loads a TrueType or OpenType file, or the first font of a collection. Glyphs are drawn as text needs them.
    fn load(cx: &mut Cx, this: Obj<Font>, path: String) -> Fallible {
        let face = Face::parse(read_file(cx, &path)?).map_err(|cause| cannot_load(&path, &cause))?;
        let found = cx.outside.vfs.locate(&path).map(|located| cx.outside.vfs.absolute(&located.path));
        note_origin(cx, this.id, &path, Origin::Face);
        Font::edit(&mut cx.world, this.id, |font| {
            font.filename = found.map_or(path, |found| moai_assets::path_text(&found));
            font.set_face(face);
        });
        Ok(())
    }

    /// Does `load`, and then `preloadGlyphs` if it is given a size.
    fn loadFromTTF(
        cx: &mut Cx,
        this: Obj<Font>,
        path: String,
        characters: Option<String>,
        points: Option<f32>,
        #[or(72.0)] dpi: f32,
    ) -> Fallible {
        Self::load(cx, this, path)?;
        if let Some(points) = points {
            Self::preloadGlyphs(&mut cx.world, this, characters.unwrap_or_default(), points, dpi);
        }
        Ok(())
    }

    /// Loads a BMFont file in the text, XML or binary form, with its pages' images or else with the textures listed.
    fn loadFromBMFont(cx: &mut Cx, this: Obj<Font>, path: String, textures: Option<Table>) -> Fallible {
        let parsed = BmFont::parse(&read_file(cx, &path)?);
        let BmFont { table, pages } = parsed.map_err(|cause| cannot_load(&path, &cause))?;
        let (cache, folder) = (add_static_cache(cx, this), path.trim_end_matches(|c| c != '/' && c != '\\'));
        Font::set_reader(&mut cx.world, this.id, None);
        Font::edit(&mut cx.world, this.id, |font| font.set_tables([table]));
        note_origin(cx, this.id, &path, Origin::BmFont { cache });
        for (number, file) in (1u32..).zip(pages) {
            let listed = textures.and_then(|list| cx.with_field(list.0, number, |cx, value| cx.id(value)));
            if let Some(texture) = Obj::<Texture>::find(&cx.world, listed) {
                GlyphCache::borrow_page(&mut cx.world, cache, texture.id);
            } else {
                let page = GlyphCache::set_page(&mut cx.world, cache, number as usize - 1, Texture::default());
                let loaded = Obj::of(&cx.world, page)
                    .map_or(Ok(()), |page| load_texture(cx, page, &format!("{folder}{file}"), PAGE_OPTIONS));
                cx.tolerate(loaded)?;
            }
        }
        Ok(())
    }

    /// Sets a list of fonts that are tried in turn for a character that this one lacks. Their own fallbacks are not.
    fn setFallbacks(cx: &mut Cx, this: Obj<Font>, fonts: Option<Table>) -> Fallible {
        let (mut fallbacks, count) = (Vec::new(), fonts.map_or(0, |fonts| cx.length(fonts.0)));
        ensure!(count <= Font::MAX_FALLBACKS, "a font can have at most {} fallbacks", Font::MAX_FALLBACKS);
        for number in 1..=count {
            let item = fonts.and_then(|fonts| cx.with_field(fonts.0, number, |cx, value| cx.id(value)));
            let font = Obj::<Font>::find(&cx.world, item);
            fallbacks
                .push(font.ok_or_else(|| Warning::new(format!("item {number} of the list is not a MOAIFont")))?.id);
        }
        Font::set_fallbacks(&mut cx.world, this.id, fallbacks);
        Ok(())
    }

    /// Returns a new list of the fallbacks.
    #[returns(fonts)]
    fn getFallbacks(cx: &mut Cx, this: Obj<Font>) -> Table {
        let fallbacks = cx[this].fallbacks().to_vec();
        Table(cx.list_of(fallbacks, Cx::push))
    }

    /// Uses the built-in DejaVu Sans, so that a game can give it fallbacks or make it one.
    fn loadBuiltIn(cx: &mut Cx, this: Obj<Font>) -> Fallible {
        let face = Face::built_in()?;
        forget_origin(cx, this.id);
        Font::edit(&mut cx.world, this.id, |font| {
            font.filename.clear();
            font.set_face(face);
        });
        Ok(())
    }

    /// Returns the full path of the file that `load` has read, or an empty string.
    getter!(getFilename() -> path: String = this.filename.clone());

    /// Draws glyphs of one size now, before any text needs them.
    fn preloadGlyphs(world: &mut World, this: Obj<Font>, characters: String, points: f32, #[or(72.0)] dpi: f32) {
        Font::preload(world, this.id, &characters, pixels(points, dpi));
    }

    /// Sets the size for styles that have none. Until then it is the first size used.
    fn setDefaultSize(world: &mut World, this: Obj<Font>, #[or(0.0)] points: f32, #[or(72.0)] dpi: f32) {
        Font::edit(world, this.id, |font| font.default_size = pixels(points, dpi));
    }

    /// Returns the default size in pixels.
    getter!(getDefaultSize() -> pixels: f32 = this.default_size);

    /// Sets the flags. With 0, new glyphs are not kerned until `rebuildKerningTables`.
    setter!(setFlags(#[or(1)] flags: u32) => this.flags);

    /// Returns the flags.
    getter!(getFlags() -> flags: u32 = this.flags);

    /// Kerns the glyphs loaded so far, of one size or of all.
    fn rebuildKerningTables(world: &mut World, this: Obj<Font>, points: Option<f32>, #[or(72.0)] dpi: f32) {
        Font::edit(world, this.id, |font| font.kern(points.map(|points| pixels(points, dpi))));
    }

    /// Sets where new glyphs come from. With none, the font keeps to those that it has, and scales the nearest size.
    fn setReader(cx: &mut Cx, this: Obj<Font>, reader: Option<Obj<Reader>>) {
        if let Some(old) = cx[this].reader().filter(|&old| Some(old) != reader.map(Id::from)) {
            note_copy(cx, old, "a font has kept its glyphs and given up its reader");
        }
        Font::set_reader(&mut cx.world, this.id, reader.map(Id::from));
    }

    /// Sets where the glyphs are kept. Several fonts may share a `MOAIGlyphCache`.
    fn setCache(world: &mut World, this: Obj<Font>, cache: Option<Obj<GlyphCache>>) {
        Font::set_cache(world, this.id, cache.map(Id::from));
    }

    /// Returns the pages of a `MOAIGlyphCache`, one below the other, if it has any.
    fn getImage(cx: &mut Cx, this: Obj<Font>) -> Fallible<Option<New<MOAIImage>>> {
        let image = Obj::<GlyphCache>::find(&cx.world, cx[this].cache()).and_then(|cache| cx[cache].image());
        for source in [Some(this.id), cx[this].reader()].into_iter().flatten() {
            note_copy(cx, source, "the script has taken an image of the font's glyphs");
        }
        image.map(|image| new_image(cx, Ok(image))).transpose()
    }

    /// Draws the font's glyphs from an image like that of `getImage`. The cache becomes a static one if it is not.
    fn setImage(cx: &mut Cx, this: Obj<Font>, image: Obj<Bitmap>) -> Fallible {
        let image = Rc::clone(&cx[image].0);
        let fits = image.size().y <= MAX_IMAGE_PAGES * image.size().x;
        ensure!(fits, "the image is more than {MAX_IMAGE_PAGES} times as high as it is wide");
        let fixed = Obj::<GlyphCache>::find(&cx.world, cx[this].cache()).filter(|&cache| !cx[cache].is_dynamic());
        let cache = fixed.map_or_else(|| add_static_cache(cx, this), Id::from);
        GlyphCache::set_image(&mut cx.world, cache, &image);
        note_copy(cx, this.id, "the script has given the font an image of its own");
        Ok(())
    }
}
