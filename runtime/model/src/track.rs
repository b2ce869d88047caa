//! Samples a track.

use glam::Quat;

use crate::data::{Interpolation, Property, Track};

impl Track {
    /// Writes the value at a time. `value` has as many numbers as the track's property. A rotation is not normalized.
    pub(crate) fn sample(&self, keys: &[f32], time: f32, value: &mut [f32]) {
        let (times, values, width) = (&keys[self.times.clone()], &keys[self.values.clone()], value.len());
        let passed = times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(times.len() - 1));
        let span = times[after] - times[before];
        let t = if span > 0.0 { (time - times[before]) / span } else { 0.0 };
        let at = |position: usize| &values[position * width..][..width];
        match self.interpolation {
            Interpolation::Step => value.copy_from_slice(at(before)),
            Interpolation::Linear if self.property == Property::Rotation => {
                Quat::from_slice(at(before)).slerp(Quat::from_slice(at(after)), t).write_to_slice(value);
            }
            Interpolation::Linear => {
                for ((number, from), to) in value.iter_mut().zip(at(before)).zip(at(after)) {
                    *number = from + (to - from) * t;
                }
            }
            Interpolation::Cubic => {
                // Hermite's basis, for the first value, its tangent out, the next tangent in, and the next value.
                let (rise, rest) = (t * t * (3.0 - 2.0 * t), 1.0 - t);
                let factors = [1.0 - rise, span * t * rest * rest, -span * t * t * rest, rise];
                let terms = [3 * before + 1, 3 * before + 2, 3 * after, 3 * after + 1].map(at);
                for (axis, number) in value.iter_mut().enumerate() {
                    *number = terms.iter().zip(factors).map(|(term, factor)| term[axis] * factor).sum();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At times before, between and after keys at 1 and 3 seconds.
    fn samples(interpolation: Interpolation, values: &[f32]) -> [f32; 3] {
        let keys = [&[1.0, 3.0], values].concat();
        let track = Track { node: 0, property: Property::Weights, interpolation, times: 0..2, values: 2..keys.len() };
        [0.0, 2.0, 9.0].map(|time| {
            let mut value = [f32::NAN];
            track.sample(&keys, time, &mut value);
            value[0]
        })
    }

    #[test]
    fn each_interpolation_holds_its_ends_and_fills_the_middle() {
        assert_eq!(samples(Interpolation::Step, &[10.0, 20.0]), [10.0, 10.0, 20.0]);
        assert_eq!(samples(Interpolation::Linear, &[10.0, 20.0]), [10.0, 15.0, 20.0]);
        assert_eq!(samples(Interpolation::Cubic, &[99.0, 10.0, 8.0, 4.0, 20.0, 99.0]), [10.0, 16.0, 20.0]);
    }
}
