//! `--cook-textures`, and the textures of models.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::{fs, thread};

use moai_assets::image::is_picture_name;
use moai_cook::{Family, Picture, Settings};
use moai_host_common::{Failure, Project};
use moai_script::log_line;

use super::cannot;
use super::contents::{Content, Contents};
use super::progress::Progress;

pub(super) const DEFAULT_FAMILIES: &str = "bc7,astc";
const PROGRESS_STEPS: u64 = 1000;

type Families = BTreeSet<Family>;

/// Returns the game's folder and the families. In `--cook-textures path/to/game`, the flag's value is the folder.
pub(super) fn read_flag<'a>(value: Option<&'a str>, folder: &'a Path) -> Result<(&'a Path, Option<Families>), Failure> {
    let Some(value) = value else { return Ok((folder, None)) };
    match families(value) {
        Err(_) if folder == Path::new(".") && Path::new(value).is_dir() => {
            Ok((Path::new(value), Some(families(DEFAULT_FAMILIES)?)))
        }
        families => Ok((folder, Some(families?))),
    }
}

fn families(list: &str) -> Result<Families, Failure> {
    let family = |name: &str| name.parse().map_err(|rule| format!("--cook-textures: '{name}' is unknown; {rule}"));
    list.split(',').map(family).collect::<Result<_, _>>().map_err(Failure::Usage)
}

/// Adds the compressed copies of the pictures to `contents`. The cache is in the folder `out`.
pub(super) fn cook(contents: &mut Contents, project: &Project, families: Families, out: &Path) -> Result<(), Failure> {
    cook_where(contents, project, families, out, |_| true)
}

/// Like [`cook`], with the usual families, for the pictures of models alone.
pub(super) fn cook_for_models(contents: &mut Contents, project: &Project, out: &Path) -> Result<(), Failure> {
    let wanted = contents.model_pictures.clone();
    if wanted.is_empty() {
        return Ok(());
    }
    cook_where(contents, project, families(DEFAULT_FAMILIES)?, out, |name| wanted.contains_key(name))
}

fn cook_where(
    contents: &mut Contents,
    project: &Project,
    families: Families,
    out: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(), Failure> {
    // The cooker reads files, and a picture that was embedded in a model has none.
    let scratch = tempfile::tempdir().map_err(cannot("write in", &std::env::temp_dir()))?;
    let (mut pictures, mut skipped) = (Vec::new(), 0);
    for (name, content) in contents.entries.iter().filter(|(name, _)| is_picture_name(name) && is_wanted(name)) {
        let path = match content {
            Content::Folder => continue,
            Content::File { path, .. } => path.clone(),
            Content::Made(bytes) => {
                let path = scratch.path().join(pictures.len().to_string());
                fs::write(&path, bytes).map_err(cannot("write", &path))?;
                path
            }
        };
        if project.textures.skip.covers(name, false) {
            skipped += 1;
        } else {
            let is_named_as_normal_map =
                project.textures.normal_maps.covers(name, false) || contents.model_pictures.get(name) == Some(&true);
            pictures.push(Picture { name: name.clone(), path, is_named_as_normal_map });
        }
    }
    let settings = Settings {
        families,
        max_size: project.textures.max_size,
        cache: out.join(".cooked").join(&project.id),
        threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
    };
    let (progress, mut shown) = (Progress::new("Cooking textures", PROGRESS_STEPS), 0);
    let cooked = moai_cook::cook(&pictures, &settings, move |share| {
        let done = (share * PROGRESS_STEPS as f64) as u64;
        progress.advance(done - std::mem::replace(&mut shown, done));
    });
    let cooked = cooked.map_err(|cause| Failure::System(cause.to_string()))?;
    for (name, cause) in &cooked.unreadable {
        log_line!("warning: '{name}' is packed as it is, since it cannot be decoded: {cause}");
    }
    for (name, path) in cooked.siblings {
        let size = fs::metadata(&path).map_err(cannot("read", &path))?.len();
        contents.entries.insert(name, Content::File { path, size });
    }
    let names = settings.families.iter().map(Family::to_string).collect::<Vec<_>>().join(", ");
    let (count, reused, left) = (cooked.pictures, cooked.reused, skipped + pictures.len() - cooked.pictures);
    println!("Pictures cooked for {names}: {count} ({reused} from the cache, {left} more left as they are)");
    Ok(())
}
