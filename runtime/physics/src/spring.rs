use crate::error::Result;
use crate::units::{Scale, Unit};

/// A frequency and a damping ratio, which hold whatever the bodies weigh.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    /// In hertz. At 0 a distance joint is rigid, and a wheel slides freely.
    pub frequency: f32,
    pub damping_ratio: f32,
}

impl Spring {
    pub(crate) const SUSPENSION: Self = Self { frequency: 2.0, damping_ratio: 0.7 };

    pub(crate) fn checked(self) -> Result<Self> {
        let check = |value| Scale(1.0).import_unsigned(Unit::Factor, value);
        Ok(Self { frequency: check(self.frequency)?, damping_ratio: check(self.damping_ratio)? })
    }
}
