use std::f32::consts::TAU;
use std::rc::Rc;
use std::sync::Arc;

use moai_audio::{Error, Format, Samples, Sound, System};

use crate::rig::*;

#[test]
fn every_format_has_its_pitch_level_and_length() {
    for extension in FORMATS {
        for preload in [true, false] {
            let mut rig = Rig::new(48_000);
            let sound = rig.load(extension, preload);
            assert_eq!(sound.length(), 1.0);
            let [left, right] = rig.play(&sound).run(55);
            assert_near(pitch(&left[2000..46_000], 48_000), 440.0, 0.5);
            assert_near(pitch(&right[2000..46_000], 48_000), 660.0, 0.5);
            assert_near(peak(&left[2000..46_000]), 0.5, 0.04);
            assert_eq!(peak(&left[48_030..]), 0.0);
        }
    }
}

#[test]
fn a_compressed_file_starts_and_ends_on_the_same_samples_as_its_source() {
    let source = Samples::decode(tones("wav")).unwrap().0;
    for (extension, tolerance) in [("aiff", 0.0), ("flac", 0.0), ("ogg", 0.1), ("mp3", 0.1)] {
        let decoded = Samples::decode(tones(extension)).unwrap().0;
        assert_eq!(decoded.frames(), source.frames(), "{extension}");
        let error: Vec<_> = decoded.to_vec().iter().zip(source.to_vec()).map(|(a, b)| a - b).collect();
        assert!(peak(&error) <= tolerance, "{extension} is off by {}", peak(&error));
    }
}

#[test]
fn any_rate_keeps_its_pitch() {
    for rate in [8000, 11_025, 44_100, 96_000, 383_999] {
        let sound = sound_of(mono(rate, rate as usize, |frame| (TAU * 440.0 * frame as f32 / rate as f32).sin()));
        let [left, right] = Rig::new(48_000).play(&sound).run(45);
        assert_near(pitch(&left, 48_000), 440.0, 0.5);
        assert_eq!(left, right);
    }
}

#[test]
fn a_loop_repeats_its_samples_exactly_in_every_format() {
    for extension in FORMATS {
        let source: Vec<_> = Samples::decode(tones(extension)).unwrap().0.to_vec().into_iter().step_by(2).collect();
        for (start, end) in [(0, 16_000), (9001, 15_555), (15_000, 15_003)] {
            for preload in [true, false] {
                let mut rig = Rig::new(FILE_RATE);
                let sound = rig.load(extension, preload);
                sound.set_looping(true);
                sound.set_loop_points(start as f64 / f64::from(FILE_RATE), end as f64 / f64::from(FILE_RATE));
                let expected = source[..start].iter().chain(source[start..end].iter().cycle());
                let error: Vec<_> = rig.play(&sound).left(160).iter().zip(expected).map(|(a, b)| a - b).collect();
                assert!(peak(&error) < 1e-6, "{extension}, {start} to {end}, {preload}: off by {}", peak(&error));
            }
        }
    }
}

#[test]
fn a_resampled_loop_has_no_gap_at_its_seam() {
    let mut rig = Rig::new(44_100);
    let sound = rig.load("flac", false);
    sound.set_looping(true);
    let left = rig.play(&sound).left(160);
    let wave = |at: usize| 0.5 * (std::f64::consts::TAU * 440.0 * at as f64 / 44_100.0).sin() as f32;
    let error: Vec<_> = left.iter().enumerate().map(|(at, sample)| sample - wave(at)).collect();
    // The filter rings at the very start.
    assert_near(peak(&error[30..]), 0.0, 0.001);
}

#[test]
fn a_fade_falls_steadily_to_silence() {
    let (mut rig, sound) = (Rig::new(48_000), sound_of(mono(48_000, 96_000, |_| 1.0)));
    let mut left = rig.play(&sound).left(1);
    for step in 1..=50 {
        sound.set_volume(1.0 - step as f32 / 50.0);
        left.extend(rig.left(1));
    }
    assert!(left.is_sorted_by(|a, b| a >= b));
    assert_eq!((left[0], left[left.len() - 1]), (1.0, 0.0));
    assert_near(left[left.len() / 2], 0.5, 0.02);
    assert_near(largest_jump(&left), 0.0, 1e-4);
}

#[test]
fn nothing_that_a_script_does_clicks() {
    let (mut rig, sound) = (Rig::new(48_000), sound_of(mono(48_000, 96_000, |_| 0.8)));
    let mut left = rig.play(&sound).left(1);
    type Change = fn(&Sound, &mut System);
    let changes: [(Change, f32); 7] = [
        (|sound, _| sound.set_volume(0.0), 0.0),
        (|sound, _| sound.set_volume(1.0), 0.8),
        (|sound, _| sound.pause(), 0.0),
        (Sound::play, 0.8),
        (|sound, _| sound.set_position(1.0), 0.8),
        (|_, system| system.set_volume(0.5), 0.4),
        (|sound, _| sound.stop(), 0.0),
    ];
    for (change, level) in changes {
        change(&sound, &mut rig.system);
        left.extend(rig.left(1));
        assert_eq!(left[left.len() - 1], level);
    }
    assert_near(largest_jump(&left), 0.0, 0.002);
}

#[test]
fn what_is_heard_follows_pauses_seeks_and_restarts() {
    let (mut rig, sound) = (Rig::new(1000), slope());
    rig.play(&sound).run(10);
    sound.pause();
    assert_eq!(peak(&rig.left(20)[10..]), 0.0);
    assert_near(rig.play(&sound).left(1)[19], 0.22, 0.011);
    sound.set_position(0.7);
    assert_eq!(rig.left(1)[19], 0.719);
    assert_eq!(rig.play(&sound).left(1)[19], 0.019);
}

#[test]
fn a_sound_shorter_than_a_step_is_heard_whole() {
    let (mut rig, sound) = (Rig::new(1000), sound_of(mono(1000, 3, |_| 0.5)));
    assert_eq!(rig.play(&sound).left(1)[..5], [0.5, 0.5, 0.5, 0.0, 0.0]);
    assert!(!sound.is_playing());
}

#[test]
fn a_dropped_sound_plays_out_unless_it_loops() {
    for (loops, last) in [(false, 0.199), (true, 0.0)] {
        let (mut rig, sound) = (Rig::new(1000), slope());
        sound.set_looping(loops);
        rig.play(&sound).run(1);
        drop(sound);
        assert_eq!(rig.left(9).pop(), Some(last));
    }
}

#[test]
fn a_device_that_comes_late_joins_in_at_the_playhead() {
    let (mut rig, sound) = (Rig::new(1000), slope());
    rig.play(&sound);
    (0..39).for_each(|_| rig.system.advance(0.02));
    assert_eq!(rig.left(1)[19], 0.819);
}

#[test]
fn a_device_that_runs_ahead_changes_nothing_that_scripts_see_and_repeats_nothing() {
    let (mut rig, sound) = (Rig::new(1000), slope());
    rig.play(&sound).run(5);
    rig.mix.nth(4001);
    assert_eq!(peak(&rig.left(5)), 0.0);
    assert!(sound.is_playing());
    assert_near(sound.position() as f32, 0.2, 1e-6);
    sound.set_looping(true);
    assert!(peak(&rig.left(1)) > 0.2);
}

#[test]
fn samples_that_are_written_during_play_are_heard_and_made_safe() {
    let samples = mono(1000, 4, |_| 0.0);
    let (mut rig, sound) = (Rig::new(1000), sound_of(Arc::clone(&samples)));
    sound.set_looping(true);
    assert_eq!(peak(&rig.play(&sound).left(1)), 0.0);
    samples.write(0, [0.25, f32::NAN, f32::INFINITY, -7.0, 1.0]);
    let left = rig.left(1);
    assert_eq!((&left[..3], peak(&left)), (&[0.25, 0.0, 1.0][..], 1.0));
}

#[test]
fn a_long_file_is_never_held_decoded_and_a_file_is_held_once() {
    let mut file = tones("wav")[..44].to_vec();
    let data_bytes = 4 * 100 * FILE_RATE;
    file[4..8].copy_from_slice(&(36 + data_bytes).to_le_bytes());
    file[40..44].copy_from_slice(&data_bytes.to_le_bytes());
    file.resize(44 + data_bytes as usize, 0);

    let mut system = System::default();
    let [first, second] = [(); 2].map(|()| system.load(file.clone(), true).unwrap().0);
    assert!(first.bytes() < file.len() * 101 / 100);
    assert!(Rc::ptr_eq(&first, &second));
    assert_eq!(Sound::new(first).length(), 100.0);
}

#[test]
fn a_file_that_is_cut_short_gives_what_it_has_and_says_so() {
    for extension in FORMATS {
        let mut file = tones(extension);
        file.truncate(file.len() * 9 / 10);
        match Samples::decode(file) {
            Ok((samples, Some(Error::Damaged(_)))) => {
                assert!((1..FILE_RATE).contains(&samples.frames()), "{extension}")
            }
            // All of the Ogg's audio is in the page that was cut.
            Err(Error::Damaged(_)) if extension == "ogg" => {}
            other => panic!("{extension}: {:?}", other.map(|(samples, damage)| (samples.frames(), damage))),
        }
    }
}

#[test]
fn no_damage_to_a_file_panics_or_spoils_the_mix() {
    let mut random = fastrand::Rng::with_seed(1);
    for extension in FORMATS {
        let (whole, mut refused) = (tones(extension), 0);
        for round in 0..400 {
            let mut file = whole.clone();
            // Headers are where the harm is.
            let reach = if round % 4 == 0 { file.len() } else { 64 };
            for _ in 0..random.usize(1..4) {
                let (at, width, byte) = (random.usize(..reach - 4), random.usize(1..=4), random.u8(..));
                file[at..at + width].fill(random.choice([0, 0xff, byte]).unwrap());
            }
            let mut rig = Rig::new(FILE_RATE);
            let Ok((clip, _)) = rig.system.load(file, round % 3 == 0) else {
                refused += 1;
                continue;
            };
            assert!(rig.play(&Sound::new(clip)).left(5).iter().all(|sample| sample.abs() <= 1.0));
        }
        assert!(refused > 0 || extension == "mp3", "{extension}");
    }
}

#[test]
fn a_device_with_one_channel_hears_both_sides() {
    let samples = Samples::silence(Format::new(2, 1000).unwrap(), 100).unwrap();
    samples.write(0, [0.25, 0.75].into_iter().cycle().take(200));
    let (mut rig, sound) = (Rig::new(1000), sound_of(Arc::new(samples)));
    rig.play(&sound);
    rig.system.send(&rig.output);
    let heard: Vec<_> = rig.mix.for_channels(1.try_into().unwrap()).take(101).collect();
    assert_eq!(heard, [vec![0.5; 100], vec![0.0]].concat());
}
