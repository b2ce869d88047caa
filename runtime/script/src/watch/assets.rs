//! Which files the game has read, and what it has made of them. Nothing is kept unless the game is being watched.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use moai_assets::image::LoadOptions;
use moai_render::shader::Compiler;
use moai_sim::{Id, Part};

use super::lookups::Lookups;
use super::shader_files::ShaderFile;

#[derive(Default)]
pub(crate) struct Assets {
    pub(crate) is_watched: bool,
    /// The backend's shader compiler, once the backend has drawn a frame.
    pub(crate) compiler: Option<Compiler>,
    /// By [`real_path`](moai_assets::real_path). A file that was looked for and is missing counts too.
    pub(crate) files: BTreeMap<PathBuf, File>,
    pub(crate) lookups: Lookups,
}

impl Assets {
    pub(crate) fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }
}

#[derive(Default)]
pub(crate) struct File {
    /// How many of its reads did not go into an object with an [`Origin`]. Such a read cannot be repeated in place.
    pub(crate) reads: u64,
    /// Why the file cannot be reloaded in place, even if `reads` is 0.
    pub(crate) obstacle: Option<&'static str>,
    pub(crate) shader: Option<ShaderFile>,
    /// A BMFont file that has failed to reload because this page was missing.
    pub(crate) awaited_by: Option<PathBuf>,
}

/// How an object was loaded from a file.
#[derive(Clone)]
pub(crate) enum Origin {
    Texture(LoadOptions),
    Face,
    BmFont {
        cache: Id,
    },
    Sheet {
        characters: String,
        size: f32,
    },
    Sound {
        preload: bool,
    },
    /// One of the files of a model, or of something that built-in Lua has loaded and the object's callback loads again.
    Module {
        kind: AssetKind,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Texture,
    Font,
    Shader,
    Sound,
    Map,
    Atlas,
    Model,
}

impl fmt::Display for AssetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Texture => "texture",
            Self::Font => "font",
            Self::Shader => "shader",
            Self::Sound => "sound",
            Self::Map => "map",
            Self::Atlas => "atlas",
            Self::Model => "model",
        })
    }
}

impl Origin {
    /// Whether this origin replaces an older one of the same object. A font reader has a sheet for each size, a map has
    /// many files, and any other object has one.
    pub(crate) fn replaces(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::Sheet { size: new, .. }, Self::Sheet { size: old, .. }) => new == old,
            (Self::Module { name: new, .. }, Self::Module { name: old, .. }) => new == old,
            _ => true,
        }
    }
}

#[derive(Default)]
pub(crate) struct Origins(pub(crate) Vec<(PathBuf, Origin)>);

impl Part for Origins {}

/// How a BMFont's pages are loaded.
pub(crate) const PAGE_OPTIONS: LoadOptions =
    LoadOptions { premultiply: true, quantize: false, pad_to_power_of_two: false };
