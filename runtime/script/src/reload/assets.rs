//! Reloads textures, fonts, shaders, sounds, maps, atlases and models in place, under `--watch`.
//!
//! A change to a file restarts the game, unless everything that was loaded from it can be reloaded in place.

use std::path::Path;

use super::media::{check_by_name, prepare_media, prepare_shaders};
use crate::context::Cx;
pub use crate::watch::assets::AssetKind;

/// What has come of a change to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssetReload {
    /// The game has not read the file, or all that it made from it is gone.
    Unused,
    Reloaded {
        kind: AssetKind,
        objects: usize,
    },
    /// With the cause. Nothing has changed.
    Failed(String),
    /// With the reason. Any objects that could follow the file have done so.
    NeedsRestart(String),
}

/// One object's part in a reload. All are prepared before any is made, so that a failure changes nothing.
pub(crate) enum Change {
    Ready(AssetKind, Box<dyn FnOnce(&mut Cx)>),
    /// With the reason.
    Impossible(&'static str),
}

impl Change {
    pub(crate) fn ready(kind: AssetKind, make: impl FnOnce(&mut Cx) + 'static) -> Self {
        Self::Ready(kind, Box::new(make))
    }
}

pub(crate) fn reload_asset(cx: &mut Cx, path: &Path) -> AssetReload {
    let path = moai_assets::real_path(path);
    let changes = match prepare_changes(cx, &path) {
        Ok(changes) => changes,
        Err(cause) => return AssetReload::Failed(cause),
    };
    let (mut first_kind, mut objects, mut obstacle) = (None, 0, None);
    for change in changes {
        match change {
            Change::Ready(kind, make) => {
                make(cx);
                (first_kind, objects) = (first_kind.or(Some(kind)), objects + 1);
            }
            Change::Impossible(reason) => obstacle = Some(reason),
        }
    }
    if first_kind == Some(AssetKind::Font) {
        // A paused game takes no step that would do this.
        moai_text::TextBox::refresh_all(&mut cx.world);
    }
    match (obstacle, first_kind) {
        (Some(reason), _) => AssetReload::NeedsRestart(reason.into()),
        (None, Some(kind)) => AssetReload::Reloaded { kind, objects },
        (None, None) => AssetReload::Unused,
    }
}

fn prepare_changes(cx: &mut Cx, path: &Path) -> Result<Vec<Change>, String> {
    let Some(file) = cx.assets.files.get_mut(path) else { return Ok(Vec::new()) };
    let (has_reads, obstacle, awaited_by) = (file.reads > 0, file.obstacle, file.awaited_by.take());
    let mut changes = prepare_media(cx, path)?;
    if let Some(font) = awaited_by {
        changes.extend(prepare_media(cx, &font)?);
    }
    if cx.assets.is_in_a_shader(path) {
        changes.extend(prepare_shaders(cx, path)?);
    } else if has_reads {
        changes.push(Change::Impossible(check_by_name(path)?));
    }
    changes.extend(obstacle.map(Change::Impossible));
    Ok(changes)
}
