//! The files of the keys that sign a game. Every update needs the same key, so such a file is never replaced.

use std::fs;
use std::path::Path;

use moai_data::text::decode_lossy;
use moai_host_common::Failure;
use moai_host_native::create_secret_file;
use moai_net::signing::SigningKey;

use super::cannot;

pub(super) trait KeyFile: Sized {
    /// The name of the default file, in the game's folder.
    const FILE_NAME: &str;
    /// What messages call it.
    const NOUN: &str;
    /// What happens to players if the game gets a new key.
    const COST_OF_A_NEW_KEY: &str;

    fn new_file_text() -> Result<String, String>;

    fn from_file_text(text: &str) -> Result<Self, String>;

    /// Loads the key, and creates the default key if it is missing. A `named` key must exist: its name may be mistyped.
    fn load(game: &Path, named: Option<&Path>) -> Result<Self, Failure> {
        let (name, noun, default) = (Self::FILE_NAME, Self::NOUN, game.join(Self::FILE_NAME));
        if named.is_none() && default.symlink_metadata().is_err() {
            let text = Self::new_file_text().map_err(cannot("make", &default))?;
            create_secret_file(&default, &text).map_err(cannot(&format!("save the {noun} as"), &default))?;
            println!("Made {name}. Keep it out of version control, and keep a copy: it signs this game's updates.");
        }
        let path = named.unwrap_or(&default);
        let file = fs::read(path).map_err(cannot(&format!("read the {noun}"), path))?;
        let key = Self::from_file_text(&decode_lossy(&file)).map_err(|cause| match named {
            Some(_) => cause,
            None => format!("{cause}\nRestore it, or move it away to get a new key. {}", Self::COST_OF_A_NEW_KEY),
        });
        key.map_err(cannot(&format!("use the {noun}"), path))
    }
}

/// It signs the paks.
impl KeyFile for SigningKey {
    const FILE_NAME: &str = "signing.key";
    const NOUN: &str = "signing key";
    const COST_OF_A_NEW_KEY: &str = "The executables that players have will then refuse the game's paks.";

    fn new_file_text() -> Result<String, String> {
        Ok(Self::generate().to_file_text())
    }

    fn from_file_text(text: &str) -> Result<Self, String> {
        Self::parse(text).map_err(|cause| cause.to_string())
    }
}
