//! The few bytes in a runtime that `package` overwrites to make it one game's executable. The linker places them
//! like any constant and they are found by their marker, so no executable format has to be understood.

use std::ops::Range;
use std::path::Path;

use moai_host_common::pak;
use moai_net::signing::VerifyingKey;

const MARKER: Range<usize> = 0..32;
/// The newest pak format that the runtime reads. Its place and the marker never change.
const PAK_FORMAT: usize = 32;
const KEY: Range<usize> = 33..65;
/// Padded with zeros, and empty in a runtime that has not been packaged.
const PAK_NAME: Range<usize> = 65..LENGTH;
const LENGTH: usize = 320;

static SLOT: [u8; LENGTH] = {
    let mut slot = [0; LENGTH];
    slot.split_at_mut(MARKER.end).0.copy_from_slice(b"\xffmoai-host: this game's stamp\xfe\xfd\xfc");
    slot[PAK_FORMAT] = pak::FORMAT as u8;
    slot
};

/// Reads this program's stamp. The search for the marker uses it too, so that a runtime has the marker only once.
#[allow(unsafe_code)]
fn own_slot() -> [u8; LENGTH] {
    // SAFETY: it is a static, so it can be read. A plain read would be replaced by what the compiler put there.
    unsafe { std::ptr::read_volatile(&raw const SLOT) }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Stamp {
    pub key: VerifyingKey,
    /// The path of the pak, from the folder of the executable.
    pub pak_name: String,
}

impl Stamp {
    /// Returns the stamp of this program, if it is a packaged game.
    pub fn own() -> Option<Self> {
        Self::parse(&own_slot())
    }

    /// Returns the game's name, as far as it is known without the pak.
    pub(crate) fn game_name(&self) -> String {
        Path::new(&self.pak_name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    fn parse(slot: &[u8]) -> Option<Self> {
        let name = slot[PAK_NAME].split(|&byte| byte == 0).next().filter(|name| !name.is_empty())?;
        Some(Self { key: VerifyingKey(slot[KEY].try_into().ok()?), pak_name: String::from_utf8_lossy(name).into() })
    }

    /// Stamps a runtime. A macOS universal binary has two places for the stamp.
    pub fn apply(&self, runtime: &mut [u8]) -> Result<(), &'static str> {
        if self.pak_name.len() > PAK_NAME.len() {
            return Err("the game's name is too long");
        }
        let own = own_slot();
        let starts = memchr::memmem::find_iter(runtime, &own[MARKER]);
        let places: Vec<_> = starts.map(|start| start..start + LENGTH).collect();
        for place in &places {
            let slot = runtime.get_mut(place.clone()).ok_or("it is truncated")?;
            if u32::from(slot[PAK_FORMAT]) < pak::FORMAT {
                return Err("it is too old to read this version's paks");
            }
            if Self::parse(slot).is_some() {
                return Err("it is a packaged game already");
            }
            slot[KEY].copy_from_slice(&self.key.0);
            slot[PAK_NAME][..self.pak_name.len()].copy_from_slice(self.pak_name.as_bytes());
        }
        if places.is_empty() { Err("it has no place for the game's key") } else { Ok(()) }
    }
}
