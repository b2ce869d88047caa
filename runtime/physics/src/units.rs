//! Converts between game units and Box2D's, and keeps numbers where its arithmetic stays finite.

use box2d_rs::b2_math::B2vec2;
use glam::Vec2;

use crate::engine::from_raw;
use crate::error::{Result, require};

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
    /// What has one length in it: a speed, a force, an impulse, or a limit that may be out of reach.
    Linear,
    /// What has two: a torque, an inertia.
    Square,
    Density,
    Degrees,
}

/// Metres to a game unit.
#[derive(Clone, Copy)]
pub(crate) struct Scale(pub(crate) f32);

impl Scale {
    fn factor(self, unit: Unit) -> f32 {
        match unit {
            Unit::Plain | Unit::Factor => 1.0,
            Unit::Length | Unit::Linear => self.0,
            Unit::Square => self.0 * self.0,
            Unit::Density => (self.0 * self.0).recip(),
            Unit::Degrees => 1f32.to_radians(),
        }
    }

    pub(crate) fn take(self, unit: Unit, value: f32) -> Result<f32> {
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

    pub(crate) fn take_unsigned(self, unit: Unit, value: f32) -> Result<f32> {
        let value = self.take(unit, value)?;
        require(value >= 0.0, "the value cannot be negative")?;
        Ok(value)
    }

    pub(crate) fn take_vector(self, unit: Unit, vector: Vec2) -> Result<B2vec2> {
        Ok(B2vec2::new(self.take(unit, vector.x)?, self.take(unit, vector.y)?))
    }

    pub(crate) fn take_point(self, point: Vec2) -> Result<B2vec2> {
        self.take_vector(Unit::Length, point)
    }

    pub(crate) fn give(self, unit: Unit, value: f32) -> f32 {
        value / self.factor(unit)
    }

    /// Gives a point, a velocity or a force.
    pub(crate) fn give_vector(self, vector: B2vec2) -> Vec2 {
        from_raw(vector) / self.0
    }
}
