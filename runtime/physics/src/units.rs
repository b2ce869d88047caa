//! Converts between game units and Box2D's, and keeps numbers where its arithmetic stays finite.

use glam::Vec2;

use crate::error::{Result, require};

/// In metres. Both versions of Box2D let shapes overlap, and joints stretch, by this much.
pub(crate) const SLOP: f32 = 0.005;
/// In metres. A float has a precision of 6 cm here.
const FARTHEST: f32 = 1e6;
/// Larger amounts count as this, so `math.huge` works as a motor's strength.
pub(crate) const LARGEST: f32 = 1e15;
/// The same for factors, such as a gear's ratio, which the solver multiplies together.
const LARGEST_FACTOR: f32 = 1e4;

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    /// Seconds and kilograms, which are not converted.
    Plain,
    Factor,
    /// A coordinate or a size.
    Length,
    /// A quantity that scales with length: a speed, a force, an impulse, or a limit that may be infinite.
    Linear,
    /// A quantity that scales with length squared: a torque or an inertia.
    Square,
    Density,
    Degrees,
}

/// Metres to a game unit.
#[derive(Clone, Copy)]
pub(crate) struct Scale(pub(crate) f32);

impl Scale {
    #[inline]
    fn factor(self, unit: Unit) -> f32 {
        match unit {
            Unit::Plain | Unit::Factor => 1.0,
            Unit::Length | Unit::Linear => self.0,
            Unit::Square => self.0 * self.0,
            Unit::Density => (self.0 * self.0).recip(),
            Unit::Degrees => 1f32.to_radians(),
        }
    }

    #[inline]
    pub(crate) fn import(self, unit: Unit, value: f32) -> Result<f32> {
        let value = value * self.factor(unit);
        require(!value.is_nan(), "a number is NaN")?;
        let limit = match unit {
            Unit::Length => {
                require(value.abs() <= FARTHEST, "a distance is over a million metres")?;
                FARTHEST
            }
            Unit::Factor => LARGEST_FACTOR,
            _ => LARGEST,
        };
        Ok(value.clamp(-limit, limit))
    }

    pub(crate) fn import_unsigned(self, unit: Unit, value: f32) -> Result<f32> {
        let value = self.import(unit, value)?;
        require(value >= 0.0, "the value cannot be negative")?;
        Ok(value)
    }

    #[inline]
    pub(crate) fn import_vector(self, unit: Unit, vector: Vec2) -> Result<Vec2> {
        Ok(Vec2::new(self.import(unit, vector.x)?, self.import(unit, vector.y)?))
    }

    pub(crate) fn import_point(self, point: Vec2) -> Result<Vec2> {
        self.import_vector(Unit::Length, point)
    }

    pub(crate) fn import_points(self, points: &[Vec2]) -> Result<Vec<Vec2>> {
        points.iter().map(|&point| self.import_point(point)).collect()
    }

    #[inline]
    pub(crate) fn export(self, unit: Unit, value: f32) -> f32 {
        value / self.factor(unit)
    }

    /// Converts a point, a velocity or a force to game units.
    #[inline]
    pub(crate) fn export_vector(self, vector: Vec2) -> Vec2 {
        vector / self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_scales_by_its_power_of_length() {
        let scale = Scale(0.5);
        for (unit, expected) in [(Unit::Plain, 8.0), (Unit::Length, 4.0), (Unit::Square, 2.0), (Unit::Density, 32.0)] {
            assert_eq!((scale.import(unit, 8.0), scale.export(unit, expected)), (Ok(expected), 8.0));
        }
    }

    #[test]
    fn an_infinite_force_is_clamped_but_a_nan_or_a_distant_point_is_refused() {
        let scale = Scale(1.0);
        assert_eq!(scale.import(Unit::Linear, f32::INFINITY), Ok(LARGEST));
        assert!(scale.import(Unit::Linear, f32::NAN).is_err() && scale.import(Unit::Length, 2.0 * FARTHEST).is_err());
        assert!(scale.import_unsigned(Unit::Plain, -1.0).is_err());
    }
}
