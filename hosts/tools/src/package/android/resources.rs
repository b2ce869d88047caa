//! An app's table of resources, `resources.arsc`. It has the app's name, and its icon if it has one.

use std::iter::repeat;

use super::chunks::{CHUNK_START_BYTES, Type, chunk, half_words, string_pool, value, words};

pub(super) const ICON_FILE: &str = "res/icon.png";
/// An id has the package, the type and the entry. Each of our two types has one entry.
pub(super) const NAME_ID: u32 = 0x7f01_0000;
pub(super) const ICON_ID: u32 = 0x7f02_0000;
const PACKAGE_ID: u32 = NAME_ID >> 24;

const TABLE: u16 = 0x0002;
const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;
const TYPE_SPECIFICATION: u16 = 0x0202;
/// A package's name has this many UTF-16 units, and ends in a zero.
const PACKAGE_NAME_UNITS: usize = 128;
const PACKAGE_HEADER_BYTES: usize = 288;
const CONFIGURATION_BYTES: usize = 64;
/// Densities of screens, in dots per inch. Android scales the icon down for the others.
const ANY_DENSITY: u32 = 0;
const ICON_DENSITY: u32 = 640;

pub(super) fn table(app_id: &str, name: &str, has_icon: bool) -> Vec<u8> {
    let count = 1 + usize::from(has_icon);
    let [types, keys, values] =
        [["string", "mipmap"], ["name", "icon"], [name, ICON_FILE]].map(|strings| string_pool(&strings[..count]));
    let entries = (0..).zip(&[ANY_DENSITY, ICON_DENSITY][..count]).flat_map(|(it, &density)| one_entry(it, density));

    let package_name = app_id.encode_utf16().take(PACKAGE_NAME_UNITS - 1).chain(repeat(0)).take(PACKAGE_NAME_UNITS);
    let [types_start, keys_start] = [0, types.len()].map(|offset| (PACKAGE_HEADER_BYTES + offset) as u32);
    // After each start comes the number of public strings. The last word would be added to the ids of types.
    let places = words(&[types_start, count as u32, keys_start, count as u32, 0]);
    let header = [words(&[PACKAGE_ID]), half_words(package_name), places].concat();
    let (package_count, package) = (1, chunk(PACKAGE, &header, &[types, keys, entries.collect()].concat()));
    chunk(TABLE, &words(&[package_count]), &[values, package].concat())
}

/// Returns a type with one entry. The type's name, the entry's key and its value are each at `position` in their pool.
fn one_entry(position: u32, density: u32) -> Vec<u8> {
    let (type_id, entry_count, offsets) = (position + 1, 1, words(&[0]));
    // The zero says that the entry is the same in all configurations.
    let specification = chunk(TYPE_SPECIFICATION, &words(&[type_id, entry_count]), &words(&[0]));
    // The zeros stand for any carrier and any language. The density shares its word with the orientation.
    let mut configuration = words(&[CONFIGURATION_BYTES as u32, 0, 0, density << 16]);
    configuration.resize(CONFIGURATION_BYTES, 0);
    let entries_start = CHUNK_START_BYTES + 3 * size_of::<u32>() + CONFIGURATION_BYTES + offsets.len();
    let header = [words(&[type_id, entry_count, entries_start as u32]), configuration].concat();
    let (entry_bytes, flags) = (8, 0);
    let entry = [half_words([entry_bytes, flags]), words(&[position]), value(Type::String, position)].concat();
    [specification, chunk(TYPE, &header, &[offsets, entry].concat())].concat()
}
