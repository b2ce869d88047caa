//! The pak itself.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use moai_assets::Vfs;
use moai_host_common::pak::{Pak, PakError, PakWriter};
use moai_net::signing::{SigningKey, VerifyingKey};

fn pak_of(key: &SigningKey, files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut writer, mut pak) = (PakWriter::new(Cursor::new(Vec::new())), Vec::new());
    files.iter().for_each(|(name, contents)| writer.add_file(name, *contents).unwrap());
    writer.finish(key, &mut pak, drop).unwrap();
    pak
}

fn check(pak: &[u8], key: Option<VerifyingKey>) -> Result<(), PakError> {
    Pak::open(Cursor::new(pak), key)?.check_all()
}

fn mount(pak: Pak<impl Read + Seek + Send + 'static>) -> impl Fn(&str) -> io::Result<Vec<u8>> {
    let vfs = Vfs::with_pak(pak).unwrap();
    move |name| vfs.read(&vfs.locate(name).unwrap())
}

#[test]
fn any_changed_byte_and_any_other_length_is_refused() {
    let key = SigningKey::generate();
    let pak = pak_of(&key, &[("main.lua", b"print 'hello'")]);
    for expected in [None, Some(key.verifying_key())] {
        check(&pak, expected).unwrap();
        for position in 0..pak.len() {
            let mut altered = pak.clone();
            altered[position] ^= 0x80;
            assert!(check(&altered, expected).is_err(), "byte {position}");
            assert!(matches!(check(&pak[..position], expected), Err(PakError::Truncated)), "length {position}");
        }
        assert!(matches!(check(&[&pak[..], b"\0"].concat(), expected), Err(PakError::Altered)));
    }
}

#[test]
fn naming_the_right_key_does_not_stand_in_for_having_it() {
    let (ours, theirs) = (SigningKey::generate().verifying_key(), SigningKey::generate());
    let mut pak = pak_of(&theirs, &[("main.lua", b"")]);
    assert!(matches!(check(&pak, Some(ours)), Err(PakError::OtherKey)));
    pak[12..44].copy_from_slice(&ours.0);
    assert!(matches!(check(&pak, Some(ours)), Err(PakError::Altered)));
}

#[test]
fn a_later_format_is_named() {
    let mut pak = pak_of(&SigningKey::generate(), &[]);
    pak[8] = 2;
    assert!(matches!(check(&pak, None), Err(PakError::UnknownFormat(2))));
}

#[test]
fn text_is_compressed() {
    let text = b"local tile = 1\n".repeat(20_000);
    let pak = pak_of(&SigningKey::generate(), &[("level.lua", &text)]);
    assert!(pak.len() < text.len() / 50, "{}", pak.len());
    assert_eq!(mount(Pak::open(Cursor::new(pak), None).unwrap())("level.lua").unwrap(), text);
}

#[test]
fn a_name_costs_no_more_than_its_length() {
    // With a copy of each folder's own name, these would take 64 GiB.
    let names: Vec<_> = (0..64).map(|number| format!("{number}{}", "/a".repeat(32_000))).collect();
    let files: Vec<_> = names.iter().map(String::as_str).chain(["main.lua"]).map(|name| (name, &b"1"[..])).collect();
    let pak = pak_of(&SigningKey::generate(), &files);
    assert_eq!(mount(Pak::open(Cursor::new(pak), None).unwrap())("MAIN.lua").unwrap(), b"1");
}

struct Counted(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| _ = self.1.fetch_add(*count, Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn only_the_blocks_that_are_wanted_are_read_and_a_bad_one_is_never_given_out() {
    let music: Vec<u8> = (0..4_000_000u32).map(|number| (number % 251) as u8).collect();
    let mut pak = pak_of(&SigningKey::generate(), &[("a.ogg", &music), ("b.lua", b"return 1"), ("c.ogg", &music)]);
    pak[2_000_000] ^= 1;
    let bytes_read = Arc::default();
    let pak = Pak::open(Counted(Cursor::new(pak), Arc::clone(&bytes_read)), None).unwrap();
    let (damage, read) = (pak.damage(), mount(pak));

    assert_eq!(read("b.lua").unwrap(), b"return 1");
    assert!(bytes_read.load(Relaxed) < 500_000, "{bytes_read:?}");
    assert_eq!(read("c.ogg").unwrap(), music);
    assert!(!damage.was_found());
    assert!(read("a.ogg").unwrap_err().to_string().contains("altered"));
    assert!(damage.was_found());
}
