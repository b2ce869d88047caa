use moai_audio::{Bus, BusSettings, Sound};

use crate::rig::*;

fn rig_with_bus() -> (Rig, Bus) {
    let mut rig = Rig::new(48_000);
    let bus = rig.system.add_bus().unwrap();
    (rig, bus)
}

#[test]
fn a_bus_scales_its_own_sounds_and_the_master_scales_all() {
    let (mut rig, bus) = rig_with_bus();
    let (inside, outside) = (Sound::on_bus(steady(0.5), &bus), Sound::new(steady(0.125)));
    let mut left = rig.play(&inside).play(&outside).left(1);
    for (changed, level) in [(bus, 0.375), (rig.system.master_bus(), 0.1875)] {
        changed.edit(|settings| settings.volume = 0.5);
        left.extend(rig.left(1));
        assert_eq!(left.last(), Some(&level));
    }
    assert_near(largest_jump(&left), 0.0, 0.001);
}

#[test]
fn a_paused_bus_holds_its_sounds_where_they_are() {
    let (mut rig, bus) = rig_with_bus();
    let sound = Sound::on_bus(steady(0.5), &bus);
    rig.play(&sound).run(5);
    for paused in [bus, rig.system.master_bus()] {
        let position = sound.position();
        paused.edit(|settings| settings.is_paused = true);
        assert_eq!((peak(&rig.left(200)[480..]), sound.position()), (0.0, position));
        paused.edit(|settings| settings.is_paused = false);
        assert_eq!(rig.left(1).pop(), Some(0.5));
    }
}

#[test]
fn the_low_pass_filter_falls_by_twelve_decibels_an_octave() {
    for (hertz, gain) in [(100.0, 1.0), (1000.0, 0.707), (4000.0, 0.06)] {
        let (mut rig, bus) = rig_with_bus();
        bus.edit(|settings| settings.low_pass = 1000.0);
        let left = rig.play(&Sound::on_bus(sine(48_000, hertz), &bus)).left(10);
        assert_near(tone_and_rest(&left[4800..], hertz).0, 0.5 * gain, 0.002);
    }
}

#[test]
fn turning_effects_on_and_off_does_not_click() {
    let (mut rig, bus) = rig_with_bus();
    let mut left = rig.play(&Sound::on_bus(sine(48_000, 130.0), &bus)).left(3);
    for (low_pass, reverb) in
        [(20.0, 0.0), (BusSettings::UNFILTERED, 0.0), (300.0, 0.3), (BusSettings::UNFILTERED, 0.0)]
    {
        bus.edit(|settings| (settings.low_pass, settings.reverb) = (low_pass, reverb));
        left.extend(rig.left(7));
    }
    // The sine's own steepest step is 0.0085.
    assert!(largest_jump(&left) < 0.02, "{}", largest_jump(&left));
}

#[test]
fn reverb_rings_on_after_a_sound_and_for_longer_in_a_larger_room() {
    let tail = |reverb, room_size| {
        let (mut rig, bus) = rig_with_bus();
        bus.edit(|settings| (settings.reverb, settings.room_size) = (reverb, room_size));
        let sound = Sound::on_bus(sine(48_000, 440.0), &bus);
        rig.play(&sound).run(10);
        sound.stop();
        peak(&rig.left(30)[24_000..])
    };
    let [dry, small, large] = [tail(0.0, 0.9), tail(0.5, 0.3), tail(0.5, 0.9)];
    assert!(dry == 0.0 && small > 1e-4 && large > 5.0 * small, "{dry}, {small}, {large}");
}

#[test]
fn the_limiter_keeps_the_shape_of_a_loud_mix_and_then_lets_go() {
    let (mut rig, sound) = (Rig::new(48_000), Sound::new(sine(48_000, 500.0)));
    sound.set_looping(true);
    sound.edit(|settings| settings.volume = 8.0);
    let left = rig.play(&sound).left(10);
    let (tone, distortion) = tone_and_rest(&left[4800..], 500.0);
    assert!(peak(&left) <= 1.0 && tone > 0.99 && distortion < 0.005, "{tone}, {distortion}");
    sound.set_volume(1.0);
    assert_eq!(peak(&rig.left(50)[40_000..]), 0.5);
}
