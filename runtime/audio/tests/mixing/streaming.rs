//! Large files, which are read as they play.

use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use moai_assets::Vfs;
use moai_audio::{Samples, Sound};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::rig::*;

/// The tones, with enough padding to count as a large file.
fn padded(extension: &str) -> Vec<u8> {
    /// The header of an empty tag of 1 MiB.
    const ID3: &[u8] = b"ID3\x04\0\0\0\x40\0\0";
    let (tones, padding) = (&tones(extension)[..], &vec![0; 1 << 20][..]);
    if matches!(extension, "wav" | "aiff") { [tones, padding].concat() } else { [ID3, padding, tones].concat() }
}

/// Plays a file with a loop, and compares what is heard with its samples.
fn check_loop(files: &Vfs, name: &str, extension: &str, after_loading: impl FnOnce()) {
    let (mut rig, located) = (Rig::new(FILE_RATE), files.locate(name).unwrap());
    let loaded = rig.system.load_or_stream(files.read(&located).unwrap(), false, || files.open_shared(&located).ok());
    let clip = loaded.unwrap().0;
    assert!(clip.reads_file() && clip.bytes() < 1000, "{name}");
    after_loading();
    let sound = Sound::new(clip);
    sound.set_looping(true);
    sound.set_loop_points(0.25, 1.0);

    let source: Vec<_> = Samples::decode(tones(extension)).unwrap().0.to_vec().into_iter().step_by(2).collect();
    let mut expected = source[..4000].iter().chain(source[4000..].iter().cycle());
    let (deadline, mut blocks, mut has_waited) = (Instant::now() + Duration::from_secs(60), 0, false);
    rig.play(&sound);
    rig.system.send(&rig.output);
    while blocks < 500 {
        let block: Vec<_> = rig.mix.by_ref().take(2 * 160).step_by(2).collect();
        // This device is faster than real time, so it can catch up with the reader. The voice then waits, and fades in.
        if peak(&block) == 0.0 {
            assert!(Instant::now() < deadline, "{name} is silent");
            std::thread::sleep(Duration::from_millis(5));
            has_waited = blocks > 0;
            continue;
        }
        let error: Vec<_> = block.iter().zip(expected.by_ref()).map(|(heard, wanted)| heard - wanted).collect();
        let checked = if std::mem::take(&mut has_waited) { &error[159..] } else { &error };
        assert!(peak(checked) < 1e-6, "{name} is off by {} in block {blocks}", peak(checked));
        blocks += 1;
    }
}

#[test]
fn every_format_streams_from_the_disk_even_after_its_file_is_deleted() {
    for extension in FORMATS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("music");
        std::fs::write(&path, padded(extension)).unwrap();
        check_loop(&Vfs::default(), path.to_str().unwrap(), extension, || std::fs::remove_file(&path).unwrap());
    }
}

#[test]
fn stored_and_deflated_entries_stream_from_a_pak() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (extension, method) in [("wav", CompressionMethod::Deflated), ("ogg", CompressionMethod::Stored)] {
        zip.start_file(format!("music.{extension}"), SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(&padded(extension)).unwrap();
    }
    let files = Vfs::with_pak(zip.finish().unwrap()).unwrap();
    for extension in ["wav", "ogg"] {
        check_loop(&files, &format!("music.{extension}"), extension, || {});
    }
}
