//! A game's page for the web. `hosts/web/page` has the template and the scripts that read its settings.

mod scripts;

use std::fs;
use std::io::{self, Read};

use moai_host_common::Failure;
use moai_net::signing::VerifyingKey;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub(crate) use self::scripts::check_scripts;
use super::cannot;
use super::layout::PackageInfo;
use super::runtime::Runtime;

pub(crate) const PAGE: &str = "index.html";
/// A new pak has this name until its digest is known.
pub(crate) const NEW_PAK: &str = "moai/new.pak";
const WASM_FILE: &str = "moai-web.wasm";
const ICON: &str = "icon.png";
const ICON_SIDE: u32 = 192;
/// The pak is held in the runtime's memory, which is 2 GiB in all.
const MAX_PAK_BYTES: u64 = 1 << 30;

/// The page's settings, which stand for command-line flags.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GameSettings {
    pub(crate) connect: Option<String>,
    pub(crate) server_key: Option<String>,
    pub(crate) arguments: Vec<String>,
    pub(crate) touch_controls: Option<bool>,
    pub(crate) strict: bool,
    pub(crate) developer_tools: bool,
}

/// The runtime's files, which are the same for every game.
pub(crate) struct WebRuntime {
    /// It is named after the files' contents, so that no cache can mix the files of two versions.
    folder: String,
    files: Vec<(String, Vec<u8>)>,
    template: String,
    program_size: usize,
}

impl WebRuntime {
    pub(crate) fn load(runtime: &Runtime) -> Result<Self, Failure> {
        let source = runtime.path.with_file_name("");
        let template = fs::read_to_string(source.join(PAGE)).map_err(cannot("read", &source.join(PAGE)))?;
        let mut files = Vec::new();
        for entry in fs::read_dir(&source).map_err(cannot("read", &source))? {
            let path = entry.map_err(cannot("read", &source))?.path();
            if path.extension().is_some_and(|extension| ["css", "js", "wasm"].iter().any(|it| extension == *it)) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                files.push((name, fs::read(&path).map_err(cannot("read", &path))?));
            }
        }
        files.sort();
        let program = files.iter().find(|(name, _)| name == WASM_FILE).map(|(_, bytes)| bytes.len());
        let program_size = program.ok_or("there is no such file").map_err(cannot("read", &source.join(WASM_FILE)))?;
        let digest = files.iter().fold(Sha256::new(), |digest, (_, bytes)| digest.chain_update(bytes));
        Ok(Self { folder: format!("moai/{}", short_name(digest)), files, template, program_size })
    }

    /// Returns each file's path in a package, with its contents.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.files.iter().map(|(name, bytes)| (format!("{}/{name}", self.folder), &bytes[..]))
    }

    /// Returns a game's own files, but for its pak. `settings` has what the page needs beyond what this adds.
    pub(crate) fn game_files(&self, game: &PackageInfo, mut settings: Value) -> Vec<(String, Vec<u8>)> {
        settings["id"] = game.project.id.clone().into();
        settings["runtimeSize"] = self.program_size.into();
        let icon = game.icon.map(|icon| (ICON.into(), icon.png(ICON_SIDE)));
        let page = self.page(&game.project.name, icon.is_some(), &settings);
        [(PAGE.into(), page.into_bytes())].into_iter().chain(icon).collect()
    }

    /// Fills in the template. Nothing that is put in is read as markup, or as a further placeholder.
    pub(crate) fn page(&self, title: &str, has_icon: bool, settings: &Value) -> String {
        let title = quick_xml::escape::escape(title);
        // Within a script element, only "<" can begin markup. In JSON it can only be in a string.
        let settings = format!("{settings:#}").replace('<', "\\u003c");
        let fill = |(position, piece)| match piece {
            _ if position % 2 == 0 => piece,
            "title" => &title,
            "icon" if has_icon => ICON,
            "icon" => "data:,",
            "runtime" => &self.folder,
            "settings" => &settings,
            unknown => unknown,
        };
        self.template.split("{{").flat_map(|piece| piece.splitn(2, "}}")).enumerate().map(fill).collect()
    }
}

/// Returns a pak's path in the package, and what the page needs to know of it. The path changes with the contents, so
/// no cache has an old pak.
pub(crate) fn describe_pak(mut pak: impl Read, key: VerifyingKey, script: &str) -> io::Result<(String, Value)> {
    let (mut digest, mut size, mut block) = (Sha256::new(), 0, vec![0; 1 << 16]);
    while let count @ 1.. = pak.read(&mut block)? {
        digest.update(&block[..count]);
        size += count as u64;
        if size > MAX_PAK_BYTES {
            return Err(io::Error::other("a game for the web can have at most 1 GiB of files"));
        }
    }
    let path = format!("moai/game-{}.pak", short_name(digest));
    let description = json!({ "url": path, "size": size, "key": hex::encode(key.0), "script": script });
    Ok((path, description))
}

fn short_name(digest: Sha256) -> String {
    hex::encode(&digest.finalize()[..6])
}
