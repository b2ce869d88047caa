//! Loads textures, fonts, shaders, sounds and models again.

use std::fs;
use std::path::Path;

use moai_assets::compressed::SourceLocation;
use moai_assets::image::{LoadOptions, is_cut_short, is_picture_name};
use moai_assets::{Image, real_path};
use moai_audio::Samples;
use moai_model::scene::Asset;
use moai_text::{BmFont, Face, Font, GlyphCache, Reader, Sheet};

use super::assets::{AssetKind, Change};
use crate::bind::prelude::*;
use crate::classes::models::loading::{self, ModelFile};
use crate::classes::sound::audio_clip::replace_clip;
use crate::classes::sound::untz_sound::SoundNode;
use crate::watch::assets::{Origin, Origins, PAGE_OPTIONS};
use crate::watch::shader_files::{Recipe, read_glsl};

const FIXED_GLYPHS: &str = "the script has taken away the font's reader, or replaced its glyph cache";

/// Any error is the cause of a failed reload.
type Prepared<T> = Result<T, Box<dyn std::error::Error>>;

fn read(path: &Path) -> Prepared<Vec<u8>> {
    let bytes = fs::read(path)?;
    // A game may load what there is of such a picture, but it must not replace a whole one.
    if is_cut_short(&bytes) { Err("the picture is cut short".into()) } else { Ok(bytes) }
}

fn whole<T>((sound, damage): (T, Option<moai_audio::Error>)) -> Prepared<T> {
    damage.map_or(Ok(sound), |damage| Err(damage.into()))
}

fn texture(bytes: Vec<u8>, options: LoadOptions) -> Prepared<Texture> {
    let mut texture = Texture::default();
    texture.load_file(bytes, options, SourceLocation::default())?;
    Ok(texture)
}

/// Why a file that the script has read needs a restart. It fails for a bad picture or sound, which is not worth one.
pub(crate) fn check_by_name(path: &Path) -> Result<&'static str, String> {
    let check = || -> Prepared<_> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if is_picture_name(path) => {
                Image::decode(&read(path)?, LoadOptions::default())?;
                "the script has read the picture's pixels or bytes, or had failed to load it"
            }
            Some("wav" | "ogg" | "mp3" | "aif" | "aiff" | "flac") => {
                // Music is too long to decode whole.
                match Samples::decode(read(path)?) {
                    Err(moai_audio::Error::TooLong(_)) => {}
                    decoded => _ = whole(decoded?)?,
                }
                "the script has read the sound's samples or bytes, or had failed to load it"
            }
            _ => "the script has read it as data",
        })
    };
    check().map_err(|cause| cause.to_string())
}

pub(crate) fn prepare_media(cx: &mut Cx, path: &Path) -> Result<Vec<Change>, String> {
    let origins = cx.world.ids().filter_map(|id| Some((id, cx.world.get::<Origins>(id)?)));
    let users: Vec<_> = origins
        .flat_map(|(id, origins)| origins.0.iter().map(move |(file, origin)| (id, file, origin)))
        .filter(|&(_, file, _)| file == path)
        .map(|(id, _, origin)| (id, origin.clone()))
        .collect();
    let changes = users.into_iter().map(|(id, origin)| prepare_object(cx, id, path, origin));
    changes.collect::<Prepared<_>>().map_err(|cause| cause.to_string())
}

fn prepare_object(cx: &mut Cx, id: Id, path: &Path, origin: Origin) -> Prepared<Change> {
    let bytes = read(path)?;
    Ok(match origin {
        Origin::Texture(options) => {
            let new = texture(bytes, options)?;
            Change::ready(AssetKind::Texture, move |cx| {
                if let Some(old) = cx.world.get_mut::<Texture>(id) {
                    old.take_pixels(new);
                }
            })
        }
        Origin::Face => {
            let face = Face::parse(bytes)?;
            if !Font::can_redraw(&cx.world, id) {
                return Ok(Change::Impossible(FIXED_GLYPHS));
            }
            Change::ready(AssetKind::Font, move |cx| Font::redraw(&mut cx.world, id, Some(face)))
        }
        Origin::Sheet { characters, size } => {
            let sheet = Sheet::new(Image::decode(&bytes, LoadOptions::default())?, &characters, size)?;
            let fonts = fonts_of_reader(&cx.world, id);
            if !fonts.iter().all(|&font| Font::can_redraw(&cx.world, font)) {
                return Ok(Change::Impossible(FIXED_GLYPHS));
            }
            Change::ready(AssetKind::Font, move |cx| {
                if let Some(reader) = cx.world.get_mut::<Reader>(id) {
                    reader.add_sheet(sheet);
                }
                fonts.into_iter().for_each(|font| Font::redraw(&mut cx.world, font, None));
            })
        }
        Origin::BmFont { cache } => prepare_bmfont(cx, id, cache, path, BmFont::parse(&bytes)?)?,
        Origin::Module { kind: AssetKind::Model, .. } => prepare_model(cx, id)?,
        Origin::Module { kind, .. } => reload_in_module(cx, id, kind)?,
        Origin::Sound { preload } => {
            let clip = whole(cx.audio.load(bytes, preload)?)?;
            Change::ready(AssetKind::Sound, move |cx| {
                replace_clip(cx, id, &clip);
                if let Some(SoundNode(Some(sound))) = cx.world.get(id) {
                    sound.replace_clip(clip);
                }
            })
        }
    })
}

fn prepare_model(cx: &mut Cx, id: Id) -> Prepared<Change> {
    // A model that has failed to load is left with the files that it had read.
    let Some(file) = cx.world.get::<ModelFile>(id).cloned() else {
        return Ok(Change::Impossible(loading::HAD_FAILED));
    };
    let loaded = loading::load(cx, id, file)?;
    if !cx.world.get::<Asset>(id).is_some_and(|asset| asset.can_become(&loaded.model)) {
        return Ok(Change::Impossible("the model's nodes, joints, morph targets or clips are not the same ones"));
    }
    Ok(Change::ready(AssetKind::Model, move |cx| loaded.give_to(&mut cx.world, id)))
}

/// The object's callback loads the files, and returns whether the object can take them, or else the cause of a failure.
/// When it is then called with true, the object takes them.
fn reload_in_module(cx: &mut Cx, id: Id, kind: AssetKind) -> Prepared<Change> {
    cx.scope(|cx| {
        let callback = push_held(cx, id, Event::CALLBACK);
        let [result] = cx.call(callback, |_| {}).ok_or("it has raised an error")?;
        match cx.boolean(result) {
            Some(true) => Ok(Change::ready(kind, move |cx| fire(cx, id, Event::CALLBACK, |cx| _ = cx.push(true)))),
            Some(false) if kind == AssetKind::Map => {
                Ok(Change::Impossible("more than the map's tiles has changed, or the game has read or set its tiles"))
            }
            Some(false) => Ok(Change::Impossible("more than the atlas's pictures has changed")),
            None => Err(cx.text(result).unwrap_or_default().into()),
        }
    })
}

/// Pages for which the script gave textures of its own keep those.
fn prepare_bmfont(cx: &mut Cx, id: Id, cache: Id, path: &Path, BmFont { table, pages }: BmFont) -> Prepared<Change> {
    if cx.world.get::<Font>(id).and_then(Font::cache) != Some(cache) {
        return Ok(Change::Impossible(FIXED_GLYPHS));
    }
    let mut new_pages = Vec::new();
    for (number, name) in pages.iter().enumerate() {
        if cx.world.get::<GlyphCache>(cache).is_some_and(|cache| cache.borrows_page(number)) {
            continue;
        }
        let page = real_path(&cx.outside.vfs.spell(&path.with_file_name(name).to_string_lossy()).path);
        let loaded = read(&page).and_then(|bytes| texture(bytes, PAGE_OPTIONS));
        // An exporter may write the pages last.
        cx.assets.files.entry(page.clone()).or_default().awaited_by = loaded.is_err().then(|| path.into());
        new_pages.push((number, loaded.map_err(|cause| format!("its page '{name}': {cause}"))?, page));
    }
    Ok(Change::ready(AssetKind::Font, move |cx| {
        for (number, texture, page) in new_pages {
            let texture = GlyphCache::set_page(&mut cx.world, cache, number, texture);
            cx.world.add(texture, Origins(vec![(page, Origin::Texture(PAGE_OPTIONS))]));
        }
        Font::edit(&mut cx.world, id, |font| font.set_tables([table]));
    }))
}

fn fonts_of_reader(world: &World, reader: Id) -> Vec<Id> {
    world.ids().filter(|&id| world.get::<Font>(id).is_some_and(|font| font.reader() == Some(reader))).collect()
}

/// The new text is kept even if it fails, since it may only be waiting for a change to the other stage.
pub(crate) fn prepare_shaders(cx: &mut Cx, path: &Path) -> Result<Vec<Change>, String> {
    let text = read_glsl(path).map_err(|cause| cause.to_string())?;
    if let Some(file) = cx.assets.files.get_mut(path).and_then(|file| file.shader.as_mut()) {
        file.latest = text;
    }
    let mut changes = Vec::new();
    for id in cx.world.ids() {
        let Some(recipe) = cx.world.get::<Recipe>(id).filter(|recipe| recipe.uses(path)) else { continue };
        let Some(mut shader) = cx.world.get::<Shader>(id).cloned() else { continue };
        let [vertex, fragment] = recipe.0.each_ref().map(|pieces| cx.assets.join(pieces));
        shader.edit_source(|source| (source.vertex, source.fragment) = (vertex, fragment));
        if let Some(compiler) = &cx.assets.compiler {
            compiler(shader.program())?;
        }
        changes.push(Change::ready(AssetKind::Shader, move |cx| {
            if let Some(old) = cx.world.get_mut(id) {
                *old = shader;
            }
        }));
    }
    Ok(changes)
}
