//! Sound files as programs really write them give the same samples as clean ones.

use moai_audio::Samples;

const WAV: &[u8] = include_bytes!("sounds/tones.wav");
const AIFF: &[u8] = include_bytes!("sounds/tones.aiff");

fn samples(file: &[u8]) -> Vec<f32> {
    let (samples, damage) = Samples::decode(file.to_vec()).unwrap();
    assert!(damage.is_none(), "{damage:?}");
    samples.to_vec()
}

fn chunk(name: &[u8; 4], size: usize, body: &[u8]) -> Vec<u8> {
    [name, &(size as u32).to_le_bytes()[..], body].concat()
}

fn whole(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    chunk(name, body.len(), body)
}

fn wav(chunks: &[&[u8]]) -> Vec<u8> {
    whole(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat())
}

fn with_size(file: &[u8], offset: usize, size: [u8; 4]) -> Vec<u8> {
    [&file[..offset], &size, &file[offset + 4..]].concat()
}

#[test]
fn the_sizes_of_a_wav_file_may_be_wrong_or_unknown() {
    let (expected, length) = (samples(WAV), WAV.len() as u32);
    for outer in [0, 36, length - 16, length - 8, length, 0x7fff_f024, u32::MAX] {
        for inner in [0, length - 44, length - 8, length, 0x7fff_f000, 0x8000_0000, u32::MAX] {
            let file = with_size(&with_size(WAV, 4, outer.to_le_bytes()), 40, inner.to_le_bytes());
            assert!(samples(&file) == expected, "{outer} and {inner}");
        }
    }
}

#[test]
fn the_sizes_of_an_aiff_file_may_be_wrong_or_unknown() {
    let (expected, length) = (samples(AIFF), AIFF.len() as u32);
    let inner_offset = AIFF.windows(4).position(|name| name == b"SSND").unwrap() + 4;
    for (outer, inner) in [(0, 0), (length - 16, length - inner_offset as u32 - 4), (0x7f00_0050, 0x7f00_0008)] {
        let file = with_size(&with_size(AIFF, 4, outer.to_be_bytes()), inner_offset, inner.to_be_bytes());
        assert!(samples(&file) == expected, "{outer} and {inner}");
    }
}

#[test]
fn the_other_chunks_of_a_wav_file_do_not_matter() {
    let (format, data, expected) = (&WAV[12..36], &WAV[36..], samples(WAV));
    let longer_format = |extra: usize| whole(b"fmt ", &[&format[8..], &vec![0; extra]].concat());
    let (odd, bad_list) =
        (whole(b"note", b"odd"), whole(b"LIST", &[&b"INFO"[..], &chunk(b"ISFT", 99, b"me")].concat()));
    for (case, file) in [
        ("a format of 20 bytes", wav(&[&longer_format(4), data])),
        ("a format of 50 bytes", wav(&[&longer_format(34), data])),
        ("the format last", wav(&[data, format])),
        ("an odd chunk with padding", wav(&[format, &odd, &[0], data])),
        ("an odd chunk with a space for padding", wav(&[format, &odd, b" ", data])),
        ("an odd chunk without padding", wav(&[format, &odd, data])),
        ("damaged tags", wav(&[format, &bad_list, data])),
        ("a long fact chunk", wav(&[format, &whole(b"fact", &[0; 8]), data])),
        ("tags at the end", wav(&[format, data, &bad_list])),
    ] {
        assert!(samples(&file) == expected, "{case}");
    }
}

#[test]
fn the_tags_after_no_samples_are_not_played() {
    assert_eq!(samples(&wav(&[&WAV[12..36], &whole(b"data", &[]), &whole(b"LIST", b"INFO")])), [0.0; 0]);
}

#[test]
fn a_refusal_names_the_format() {
    let opus = [&b"OggS\0\x02"[..], &[0; 20], b"\x01\x13OpusHead\x01\x02", &[0; 9]].concat();
    for (file, name) in [(&opus[..], "Ogg Opus"), (b"\0\0\0\x18ftypM4A \0\0\0\0", "M4A"), (b"MThd\0\0\0\x06", "MIDI")] {
        let message = Samples::decode(file.to_vec()).err().unwrap().to_string();
        assert!(message.starts_with(&format!("its format is {name}")), "{message}");
    }
}
