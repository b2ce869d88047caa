use std::rc::Rc;

use moai_audio::Sound;

use crate::rig::*;

fn pitched(rate: u32, hertz: f64, pitch: f32) -> Vec<f32> {
    let sound = Sound::new(sine(rate, hertz));
    sound.set_looping(true);
    sound.edit(|settings| settings.pitch = pitch);
    Rig::new(48_000).play(&sound).left(55).split_off(4800)
}

#[test]
fn a_pitch_multiplies_the_frequency_and_adds_nothing_else() {
    for rate in [22_050, 44_100, 48_000] {
        for (hertz, pitch) in
            [(1000.0, 0.25), (1000.0, 1.0), (6000.0, 1.0), (4000.0, 1.125), (1000.0, 2.0), (500.0, 7.5)]
        {
            let (tone, rest) = tone_and_rest(&pitched(rate, hertz, pitch), hertz * f64::from(pitch));
            assert_near(tone, 0.5, 0.005);
            assert!(rest < 0.001, "{hertz} Hz at {rate} and a pitch of {pitch} has {rest} of other frequencies");
        }
    }
}

#[test]
fn what_the_device_cannot_play_does_not_alias() {
    for (rate, hertz, pitch) in
        [(48_000, 16_000.0, 2.0), (44_100, 12_000.0, 3.0), (96_000, 40_000.0, 1.0), (48_000, 4000.0, 10.0)]
    {
        let left = peak(&pitched(rate, hertz, pitch));
        assert!(left < 0.001, "{hertz} Hz at {rate} and a pitch of {pitch} leaves {left}");
    }
}

#[test]
fn a_pitch_changes_how_long_a_sound_lasts() {
    let (mut rig, sound) = (Rig::new(48_000), Sound::new(steady(0.5)));
    sound.edit(|settings| settings.pitch = 4.0);
    assert_near(rig.play(&sound).left(24)[23_000], 0.5, 1e-4);
    assert!(sound.is_playing());
    assert_eq!(peak(&rig.left(2)[1000..]), 0.0);
    assert!(!sound.is_playing());
}

#[test]
fn a_pan_turns_the_far_side_down() {
    for (pan, expected) in
        [(0.0, [0.5, 0.5]), (-1.0, [0.5, 0.0]), (1.0, [0.0, 0.5]), (0.5, [0.3536, 0.5]), (9.0, [0.0, 0.5])]
    {
        let sound = Sound::new(steady(0.5));
        sound.edit(|settings| settings.pan = pan);
        let sides = Rig::new(48_000).play(&sound).run(1);
        sides.iter().zip(expected).for_each(|(side, level)| assert_near(side[0], level, 1e-4));
    }
}

#[test]
fn jumps_of_pitch_pan_and_volume_do_not_click() {
    // With two sounds, they also join and leave a group.
    for count in [1, 2] {
        let (mut rig, mut random, clip) = (Rig::new(48_000), fastrand::Rng::with_seed(3), sine(44_100, 100.0));
        let sounds: Vec<_> = (0..count).map(|_| Sound::new(Rc::clone(&clip))).collect();
        sounds.iter().for_each(|sound| sound.play(&mut rig.system));
        let mut left = rig.left(1);
        for step in 0..45 {
            sounds[0].edit(|settings| {
                (settings.volume, settings.pan) = (random.f32(), 2.0 * random.f32() - 1.0);
                settings.pitch = if step < 20 { 1.0 } else { 0.5 + 1.5 * random.f32() };
            });
            left.extend(rig.left(1));
        }
        // The sine's own steepest step at twice its pitch is 0.013.
        assert!(largest_jump(&left) < 0.015 + 0.007 * (count - 1) as f32, "{}", largest_jump(&left));
    }
}

#[test]
fn sounds_that_are_resampled_together_give_the_sum_of_each_alone() {
    let heard = |first: bool, second: bool| {
        let (mut rig, sounds) = (Rig::new(48_000), [440.0, 3000.0].map(|hertz| Sound::new(sine(44_100, hertz))));
        let mut left = Vec::new();
        for (sound, plays) in sounds.iter().zip([first, second]) {
            sound.set_volume(0.7);
            plays.then(|| sound.play(&mut rig.system));
            left.extend(rig.left(3));
        }
        left
    };
    let sums = heard(true, false).into_iter().zip(heard(false, true)).map(|(first, second)| first + second);
    let error: Vec<_> = sums.zip(heard(true, true)).map(|(apart, together)| apart - together).collect();
    assert_near(peak(&error), 0.0, 1e-5);
}

#[test]
fn a_cross_fade_keeps_the_power_constant_and_ends_the_old_sound() {
    let (mut rig, [old, new]) = (Rig::new(48_000), [500.0, 1500.0].map(|hertz| Sound::new(sine(48_000, hertz))));
    rig.play(&old).run(5);
    old.fade_out(1.0);
    new.fade_in(1.0);
    rig.play(&new);
    for step in 1..=50 {
        assert!(old.is_playing());
        let (falling, rising) = tone_and_rest(&rig.left(1)[480..], 500.0);
        assert_near(falling.hypot(rising), 0.5, 0.002);
        assert_eq!(falling > rising + 0.002, step < 25);
    }
    assert!(!old.is_playing());
}

#[test]
fn beyond_the_limit_the_least_audible_sounds_keep_time_in_silence() {
    let mut rig = Rig::new(1000);
    rig.system.voice_limit = 2;
    let sounds = [0.5, 0.125, 0.25].map(|volume| {
        let sound = slope();
        sound.set_volume(volume);
        rig.play(&sound);
        sound
    });
    assert_near(rig.left(5)[99], 0.75 * 0.099, 1e-6);
    assert!(sounds[1].is_playing());
    sounds[0].stop();
    // It joins at the playhead, which is one step ahead of the device.
    assert_near(rig.left(5)[99], 0.25 * 0.199 + 0.125 * 0.219, 1e-6);

    rig.system.voice_limit = 1;
    sounds[1].edit(|settings| settings.priority = 1);
    assert_near(rig.left(5)[99], 0.125 * 0.319, 1e-6);
}

#[test]
fn of_equally_loud_sounds_a_loop_and_then_the_newest_is_heard() {
    let mut rig = Rig::new(48_000);
    rig.system.voice_limit = 2;
    let sounds = [0.125, 0.25, 0.5].map(|level| Sound::new(steady(level)));
    sounds[0].set_looping(true);
    sounds.iter().for_each(|sound| sound.play(&mut rig.system));
    assert_eq!(rig.left(1)[0], 0.625);
}
