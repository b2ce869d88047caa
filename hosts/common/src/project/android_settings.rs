//! The `[android]` table of the project file.

use serde::{Deserialize, Deserializer, de};

use super::checked;

/// What `package --target android` puts in an app's manifest, besides the keys under `[game]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct AndroidSettings {
    pub orientation: Orientation,
    /// Without it, the app's id is derived from the game's.
    #[serde(deserialize_with = "id")]
    pub id: Option<String>,
    /// Without it, the code is derived from the game's version.
    #[serde(deserialize_with = "version_code")]
    pub version_code: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    #[default]
    Landscape,
    Portrait,
    Any,
}

impl AndroidSettings {
    /// The greatest that Google Play accepts.
    pub const MAX_VERSION_CODE: u32 = 2_100_000_000;
    /// Android makes file names of an id, and adds to them.
    const MAX_ID_BYTES: usize = 223;

    /// Whether Android installs an app with this id.
    pub fn is_valid_id(id: &str) -> bool {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        id.len() <= Self::MAX_ID_BYTES && id.contains('.') && id.split('.').all(is_word)
    }
}

fn id<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let rule = "Android's `id` must be two or more words of letters, digits and `_` with dots between them, and each \
        must begin with a letter, such as \"com.example.my_game\"";
    checked(value, AndroidSettings::is_valid_id, rule)
}

fn version_code<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    let most = AndroidSettings::MAX_VERSION_CODE;
    let code = u32::deserialize(value).ok().filter(|code| (1..=most).contains(code));
    code.map(Some).ok_or_else(|| de::Error::custom(format!("`version_code` must be a whole number from 1 to {most}")))
}
