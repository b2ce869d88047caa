//! Loads a model and its textures: from the cooked form if there is a good one, and else from the source.

use std::collections::HashSet;
use std::path::Path;

use moai_assets::compressed::{SourceLocation, checksum};
use moai_assets::image::LoadOptions;
use moai_assets::{Image, MAX_FILE_BYTES, path_text, real_path};
use moai_model::data::{Picture, Source};
use moai_model::levels::Request;
use moai_model::scene::Asset;
use moai_model::{Budget, MAX_PIXELS, Model, cooked, path_beside};
use moai_render::model::ModelGraphics;
use moai_render::texture::Filter;

use crate::classes::prelude::*;
use crate::watch::assets::{AssetKind, Origin};

/// Why a change to a file needs a restart.
pub(crate) const HAD_FAILED: &str = "the script had failed to load the model";

/// How a model was loaded, and what it is loaded again with.
#[derive(Clone, Default)]
pub(crate) struct ModelFile {
    /// Relative to the game's folder, if it is in there.
    pub(crate) name: String,
    pub(crate) is_cooked: bool,
    /// The levels of detail that the game has set.
    pub(crate) levels: Option<Vec<Request>>,
}

impl Part for ModelFile {}

pub(crate) struct Loaded {
    pub(crate) model: Model,
    graphics: ModelGraphics,
    file: ModelFile,
}

impl Loaded {
    /// Makes `id` this model, or gives it to `id` and its instances in place of a model that can become it.
    pub(crate) fn give_to(self, world: &mut World, id: Id) {
        world.add(id, self.graphics);
        world.add(id, self.file);
        match world.get::<Asset>(id) {
            Some(_) => Asset::replace(world, id, self.model),
            None => world.add(id, Asset::from(self.model)),
        }
    }
}

/// Returns the name by which a model's references are resolved.
pub(crate) fn name_in_game(state: &State, path: &str) -> String {
    let relative = state.outside.vfs.relative(Path::new(&path.replace('\\', "/")));
    if relative.starts_with("..") { path.into() } else { path_text(&relative) }
}

/// Loads the files of the object `owner`, which is told of changes to them under `--watch`.
pub(crate) fn load(cx: &mut Cx, owner: Id, mut file: ModelFile) -> Result<Loaded, String> {
    let mut files = Files { cx, owner, model: &file.name };
    let cooked = files.read_cooked()?;
    let is_cooked = cooked.is_some();
    let mut model = match cooked {
        Some(model) => model,
        None => files.read_source()?,
    };
    let mut totals = Totals::default();
    let textures = model.pictures.iter_mut().map(|picture| files.read_texture(picture, &mut totals));
    let textures = textures.collect::<Result<_, _>>()?;
    if let Some(levels) = &file.levels {
        model.set_levels(levels)?;
    }
    file.is_cooked = is_cooked;
    Ok(Loaded { graphics: ModelGraphics::new(&model, textures), model, file })
}

/// Whether a model's file and its buffers are unchanged. What is in the pak cannot change.
pub(crate) fn is_current(state: &State, name: &str, sources: &[Source]) -> bool {
    let (vfs, mut checked) = (&state.outside.vfs, HashSet::new());
    sources.iter().all(|source| {
        let path = source.reference.as_ref().map_or_else(|| Ok(name.into()), |it| path_of(state, name, it));
        let Some(located) = path.ok().and_then(|path| vfs.locate(&path)) else { return false };
        let is_in_pak = vfs.pak_has(&located.path) && !vfs.is_beside_pak(&located.path);
        let is_repeat = !checked.insert((located.path.clone(), source.checksum));
        is_in_pak || is_repeat || vfs.read(&located).is_ok_and(|bytes| checksum([&bytes[..]]) == source.checksum)
    })
}

/// Returns the path of a file that a model names. No link may lead it out of the game's folder, or the model's own.
fn path_of(state: &State, model: &str, reference: &str) -> Result<String, String> {
    let (vfs, path) = (&state.outside.vfs, path_beside(model, reference)?);
    let real = |name: &str| real_path(&vfs.absolute(&vfs.spell(name).path));
    let (target, own) = (real(&path), real(model));
    let is_inside = target.starts_with(real(".")) || own.parent().is_some_and(|folder| target.starts_with(folder));
    if is_inside { Ok(path) } else { Err(format!("it refers to '{reference}', a link out of the game's folder")) }
}

/// Of all of a model's pictures, which may all be the same file.
#[derive(Default)]
struct Totals {
    pixels: u64,
    bytes: u64,
}

struct Files<'a> {
    cx: &'a mut Cx,
    owner: Id,
    model: &'a str,
}

impl Files<'_> {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = read_file(self.cx, name).map_err(Fault::into_text);
        note_origin(self.cx, self.owner, name, Origin::Module { kind: AssetKind::Model, name: name.into() });
        bytes
    }

    fn read_source(&mut self) -> Result<Model, String> {
        let file = self.read(self.model)?;
        // `package` and `--web` cook every model, so players are spared the download of glTF's reader.
        if cfg!(target_family = "wasm") {
            return Err("on the web, only a model that was cooked with the game can be loaded".into());
        }
        let read_reference = &mut |reference: &str| {
            let path = path_of(self.cx, self.model, reference)?;
            self.read(&path)
        };
        moai_model::gltf::read(&file, read_reference, Budget::default())
    }

    /// A cooked form that cannot be used is passed over with a warning, if there is a source.
    fn read_cooked(&mut self) -> Result<Option<Model>, String> {
        let vfs = &self.cx.outside.vfs;
        let (source, name) = (vfs.locate(self.model), format!("{}{}", self.model, cooked::SUFFIX));
        let Some(sibling) = vfs.locate(&name) else { return Ok(None) };
        // A file on the disk must not stand in for a pak's model. Under `--watch`, it is the source that is edited.
        let is_apart = |path: &Path| vfs.is_beside_pak(path) != vfs.is_beside_pak(&sibling.path);
        if source.as_ref().is_some_and(|source| is_apart(&source.path) || self.cx.assets.is_watched) {
            return Ok(None);
        }
        let model = self.read(&name).and_then(|file| cooked::read(&file, Budget::default())).and_then(|model| {
            let is_stale = source.is_some() && !is_current(self.cx, self.model, &model.sources);
            if is_stale { Err("it was cooked from another version of the model".into()) } else { Ok(model) }
        });
        match model {
            Ok(model) => Ok(Some(model)),
            Err(cause) if source.is_none() => Err(format!("'{name}': {cause}")),
            Err(cause) => {
                let warning = Warning::new(format!("'{name}' is passed over: {cause}"));
                self.cx.warn(warning).map(|()| None).map_err(Fault::into_text)
            }
        }
    }

    fn read_texture(&mut self, picture: &mut Picture, totals: &mut Totals) -> Result<Texture, String> {
        let (label, bytes, from) = match &picture.reference {
            Some(reference) => {
                let path = path_of(self.cx, self.model, reference)?;
                (format!("the image '{reference}'"), self.read(&path)?, SourceLocation::of(&self.cx.outside.vfs, &path))
            }
            None => ("an embedded image".into(), std::mem::take(&mut picture.embedded), SourceLocation::default()),
        };
        let size = Image::size_of(&bytes).map_err(|cause| format!("{label}: {cause}"))?;
        totals.pixels += size.as_u64vec2().element_product();
        totals.bytes += bytes.len() as u64;
        if totals.pixels > MAX_PIXELS || totals.bytes > MAX_FILE_BYTES {
            return Err(format!("its images have more than {MAX_PIXELS} pixels, or {MAX_FILE_BYTES} bytes"));
        }
        let options = LoadOptions { premultiply: picture.is_premultiplied, ..LoadOptions::default() };
        let mut texture = Texture::default();
        texture.load_file(bytes, options, from).map_err(|cause| format!("{label}: {cause}"))?;
        texture.sampler.mipmaps = Some(Filter::Linear);
        Ok(texture)
    }
}
