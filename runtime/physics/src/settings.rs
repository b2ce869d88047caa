//! A space's settings. The solver reads them at the start of each step, so a handler may change them.

use glam::Vec2;

use crate::Space;
use crate::error::{Error, Result, require};
use crate::units::{Scale, Unit};

const MAX_ITERATIONS: u32 = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) scale: Scale,
    pub(crate) gravity: Vec2,
    /// For velocities, and for positions.
    pub(crate) iterations: [u32; 2],
    pub(crate) clears_forces: bool,
    pub(crate) sleep: Sleep,
}

impl Default for Settings {
    fn default() -> Self {
        Self { scale: Scale(1.0), gravity: Vec2::ZERO, iterations: [10, 10], clears_forces: true, sleep: Sleep::MOAI }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sleep {
    pub(crate) delay: f32,
    pub(crate) speed: f32,
    pub(crate) spin: f32,
}

impl Sleep {
    /// The thresholds that are built into Box2D 2.
    pub(crate) const MOAI: Self = Self { delay: 0.5, speed: 0.01, spin: 2.0 / 180.0 * std::f32::consts::PI };
    /// Box2D 3's own default. Its contacts are soft, so bodies take longer to become quite still.
    const SOLVER_3_SPEED: f32 = 0.05;

    /// Returns the same thresholds for Box2D 3, which has only the one for speed.
    pub(crate) fn for_solver_3(self) -> Result<Self> {
        if self.delay != Self::MOAI.delay || self.spin != Self::MOAI.spin {
            return Err(NO_SUCH_SETTING);
        }
        Ok(if self == Self::MOAI { Self { speed: Self::SOLVER_3_SPEED, ..self } } else { self })
    }

    /// Undoes [`for_solver_3`](Self::for_solver_3).
    pub(crate) fn for_solver_2(self) -> Self {
        if self.speed == Self::SOLVER_3_SPEED { Self::MOAI } else { self }
    }
}

const NO_SUCH_SETTING: Error = Error::NeedsSolver2("settings for the time to sleep or the angular sleep tolerance");

/// The thresholds that decide when a body falls asleep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SleepSetting {
    TimeToSleep,
    LinearSleepTolerance,
    AngularSleepTolerance,
}

impl SleepSetting {
    fn place(self, sleep: &mut Sleep) -> (Unit, &mut f32) {
        match self {
            Self::TimeToSleep => (Unit::Plain, &mut sleep.delay),
            Self::LinearSleepTolerance => (Unit::Linear, &mut sleep.speed),
            Self::AngularSleepTolerance => (Unit::Degrees, &mut sleep.spin),
        }
    }
}

impl Space {
    #[inline]
    pub(crate) fn scale(&self) -> Scale {
        self.settings.borrow().scale
    }

    pub fn set_meters_per_unit(&self, meters: f32) -> Result {
        require((1e-6..=1e6).contains(&meters), "a unit must be from a millionth of a metre to a million metres")?;
        self.settings.borrow_mut().scale = Scale(meters);
        Ok(())
    }

    pub fn gravity(&self) -> Vec2 {
        self.scale().export_vector(self.settings.borrow().gravity)
    }

    pub fn set_gravity(&self, gravity: Vec2) -> Result {
        self.scale().import_vector(Unit::Linear, gravity).map(|gravity| self.settings.borrow_mut().gravity = gravity)
    }

    pub fn set_iterations(&self, velocity: Option<u32>, position: Option<u32>) -> Result {
        let [old_velocity, old_position] = self.settings.borrow().iterations;
        let counts = [velocity.unwrap_or(old_velocity), position.unwrap_or(old_position)];
        require(counts.iter().all(|&count| count <= MAX_ITERATIONS), "iterations must be from 0 to 1000")?;
        self.settings.borrow_mut().iterations = counts;
        Ok(())
    }

    pub fn clears_forces(&self) -> bool {
        self.settings.borrow().clears_forces
    }

    pub fn set_clears_forces(&self, clears: bool) {
        self.settings.borrow_mut().clears_forces = clears;
    }

    pub fn get(&self, setting: SleepSetting) -> Result<f32> {
        self.require_setting(setting)?;
        let mut sleep = self.settings.borrow().sleep;
        let (unit, value) = setting.place(&mut sleep);
        Ok(self.scale().export(unit, *value))
    }

    pub fn set(&self, setting: SleepSetting, value: f32) -> Result {
        self.require_setting(setting)?;
        let (scale, mut settings) = (self.scale(), self.settings.borrow_mut());
        let (unit, place) = setting.place(&mut settings.sleep);
        *place = scale.import_unsigned(unit, value)?;
        Ok(())
    }

    fn require_setting(&self, setting: SleepSetting) -> Result {
        if self.version() == 2 || setting == SleepSetting::LinearSleepTolerance { Ok(()) } else { Err(NO_SUCH_SETTING) }
    }
}
