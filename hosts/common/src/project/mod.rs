//! The project file, `moai.toml`: what a game is called, and how it is packaged.

mod android_settings;
mod icon;
mod patterns;
mod texture_settings;

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use moai_assets::{Vfs, is_windows_device};
use moai_data::text;
use serde::{Deserialize, Deserializer, de};

pub use self::android_settings::{AndroidSettings, Orientation};
pub use self::icon::Icon;
pub use self::patterns::Patterns;
use self::texture_settings::TextureSettings;
use crate::Failure;

/// The newest format that this version reads.
const FORMAT: u32 = 1;
const MAX_ID_BYTES: usize = 155;
const DEFAULT_ID_START: &str = "local.";

/// A project file, with defaults for the missing keys.
#[derive(Debug)]
pub struct Project {
    /// The name that players see.
    pub name: String,
    /// The bundle id. It names the folder of the player's saves, and is safe as a folder's name on every system.
    pub id: String,
    pub version: String,
    /// Relative to the game's folder.
    pub icon: Option<PathBuf>,
    /// Files to package although they are usually left out.
    pub include: Patterns,
    /// More files to leave out.
    pub exclude: Patterns,
    /// Files that only a server's package has, besides the folder `server`.
    pub server_only: Patterns,
    pub textures: TextureSettings,
    pub android: AndroidSettings,
}

/// The file as it is written. Each table denies unknown keys, and checks its values as they are read, so that
/// errors have a line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<de::IgnoredAny>,
    #[serde(default)]
    game: GameTable,
    #[serde(default)]
    package: PackageTable,
    #[serde(default)]
    textures: TextureSettings,
    #[serde(default)]
    android: AndroidSettings,
}

/// The format number is read first, since a newer format may have keys that this one lacks.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "format", default, deserialize_with = "format")]
    _format: (),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct GameTable {
    #[serde(deserialize_with = "name")]
    name: Option<String>,
    #[serde(deserialize_with = "id")]
    id: Option<String>,
    #[serde(deserialize_with = "version")]
    version: Option<String>,
    #[serde(deserialize_with = "icon")]
    icon: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct PackageTable {
    include: Patterns,
    exclude: Patterns,
    server_only: Patterns,
}

impl Project {
    pub const FILE_NAME: &str = "moai.toml";

    /// Reads the project file of a game's folder. A folder with none gets the defaults.
    pub fn load(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(Self::FILE_NAME);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| Failure::Usage(format!("cannot read '{}': {cause}", path.display())))?,
        };
        Self::parse(&bytes, &Self::name_of(folder))
            .map_err(|problem| Failure::Usage(format!("{}:{problem}", path.display())))
    }

    /// Parses a project file. An error message begins with a line number.
    pub fn parse(bytes: &[u8], default_name: &str) -> Result<Self, String> {
        let text = &*text::decode(bytes).map_err(|error| format!("{}: this {}", error.line, error.problem))?;
        let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let describe = |error: toml::de::Error| {
            let message = error.message().replace("unknown field", "unknown key");
            format!("{}: {message}", line_at(error.span().unwrap_or_default().start))
        };
        toml::from_str::<Header>(text).map_err(describe)?;
        let file: File = toml::from_str(text).map_err(describe)?;

        let name = file.game.name.unwrap_or_else(|| default_name.into());
        Ok(Self {
            id: file.game.id.unwrap_or_else(|| Self::default_id(default_name)),
            version: file.game.version.unwrap_or_else(|| "0.1.0".into()),
            icon: file.game.icon.map(|icon| icon.replace('\\', "/").trim_start_matches("./").into()),
            include: file.package.include,
            exclude: file.package.exclude,
            server_only: file.package.server_only,
            textures: file.textures,
            android: file.android,
            name,
        })
    }

    /// Reads the project file of a running game, if it has one.
    pub fn among(files: &Vfs) -> Result<Option<Self>, String> {
        let Some(file) = files.locate(Self::FILE_NAME) else { return Ok(None) };
        let bytes = files.read(&file).map_err(|cause| format!("cannot read '{}': {cause}", Self::FILE_NAME))?;
        let project = Self::parse(&bytes, &Self::name_of(&files.working_folder()));
        project.map(Some).map_err(|problem| format!("{}:{problem}", Self::FILE_NAME))
    }

    /// Returns the project file for a pak. It has only the keys that a runtime needs, and relies on no default.
    pub fn to_shipped_text(&self) -> String {
        let line = |key: &str, value: &str| {
            let escape = |c: char| match c {
                '"' | '\\' => format!("\\{c}"),
                _ if c.is_control() => " ".into(),
                _ => c.into(),
            };
            format!("{key} = \"{}\"\n", value.chars().map(escape).collect::<String>())
        };
        let icon = self.icon.as_ref().map(|icon| line("icon", &icon.to_string_lossy())).unwrap_or_default();
        let (name, id, version) = (line("name", &self.name), line("id", &self.id), line("version", &self.version));
        format!("format = 1\n\n[game]\n{name}{id}{version}{icon}")
    }

    /// Returns the numbers at the start of the version, for systems that take only numbers. A missing number is 0.
    pub fn version_numbers(&self) -> [u16; 4] {
        let mut parts = self.version.split(['-', '+']).next().unwrap_or_default().split('.');
        std::array::from_fn(|_| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0))
    }

    /// Whether the id was derived from the folder's name, as `new` does. Another game may then have the same id.
    pub fn has_default_id(&self) -> bool {
        self.id.starts_with(DEFAULT_ID_START)
    }

    /// The name of a game whose project file gives none.
    pub fn name_of(folder: &Path) -> String {
        let folder = Path::new(".").join(folder);
        let folder = fs::canonicalize(&folder).or_else(|_| path::absolute(&folder)).unwrap_or(folder);
        folder.file_name().map_or_else(|| "Game".into(), |name| name.to_string_lossy().into_owned())
    }

    /// The bundle id of a game whose project file gives none. Players' saves are found by it, so it must not change.
    pub fn default_id(folder_name: &str) -> String {
        let spell = |character: char| match character {
            _ if character.is_ascii_alphanumeric() => character.to_ascii_lowercase().to_string(),
            _ if character.is_ascii() => " ".into(),
            _ => format!(" {:x} ", u32::from(character)),
        };
        let words: String = folder_name.chars().map(spell).collect();
        let words: Vec<_> = words.split_whitespace().collect();
        let mut id = format!("{DEFAULT_ID_START}{}", if words.is_empty() { "game".into() } else { words.join("-") });
        id.truncate(MAX_ID_BYTES);
        id
    }
}

fn format<'de, D: Deserializer<'de>>(value: D) -> Result<(), D::Error> {
    match u32::deserialize(value) {
        Ok(1..=FORMAT) => Ok(()),
        Ok(newer @ 2..) => Err(de::Error::custom(format!(
            "format {newer} needs a newer moai-host; this one reads up to format {FORMAT}"
        ))),
        _ => Err(de::Error::custom(format!("`format` must be a whole number, such as {FORMAT}"))),
    }
}

/// Reads a string that passes `is_valid`. For any other value, the error is `rule`.
fn checked<'de, D: Deserializer<'de>>(
    value: D,
    is_valid: impl FnOnce(&str) -> bool,
    rule: &str,
) -> Result<Option<String>, D::Error> {
    String::deserialize(value).ok().filter(|text| is_valid(text)).map(Some).ok_or_else(|| de::Error::custom(rule))
}

fn name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_valid = |name: &str| !name.trim().is_empty() && !name.contains(char::is_control);
    checked(value, is_valid, "`name` must be one line of text in quotes, such as \"My Game\"")
}

fn id<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
    };
    let is_valid = |id: &str| {
        id.len() <= MAX_ID_BYTES
            && id.split('.').all(is_part)
            && id.split_once('.').is_some_and(|(first, _)| !is_windows_device(first))
    };
    let rule = "`id` must be two or more words of letters, digits, `-` and `_` with dots between them, such as \"com.example.my-game\"";
    checked(value, is_valid, rule)
}

fn version<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_valid = |version: &str| {
        version.starts_with(|c: char| c.is_ascii_digit())
            && version.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+'))
    };
    checked(value, is_valid, "`version` must be in quotes and begin with a digit, such as \"1.0.2\" or \"2.0-beta\"")
}

fn icon<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_valid =
        |icon: &str| !icon.contains(':') && icon.split(['/', '\\']).all(|part| !part.is_empty() && part != "..");
    checked(value, is_valid, "`icon` must name a file within the game's folder, such as \"art/icon.png\"")
}
