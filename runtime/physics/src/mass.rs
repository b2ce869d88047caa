//! A body's mass. Box2D is never told the densities, because its own sum asserts when rounding leaves no inertia,
//! and since 2.4 gives a body without density no mass at all.

use glam::{DVec2, Vec2};
use moai_sim::Host;

use crate::change::BodyChange;
use crate::error::{Result, require};
use crate::units::{LARGEST, Unit};
use crate::{Body, BodyKind};

/// The least mass, and the least inertia, that the solver is given to divide by.
const LIGHTEST: f32 = 1e-12;

impl Body {
    pub fn mass(&self) -> f32 {
        self.raw.mass().mass
    }

    /// Returns the inertia about the origin. Moai scales it by one length, to match its angular impulses.
    pub fn inertia(&self) -> f32 {
        self.space.scale().export(Unit::Linear, self.raw.mass().inertia)
    }

    pub fn local_center(&self) -> Vec2 {
        self.space.scale().export_vector(self.raw.mass().center)
    }

    pub fn world_center(&self) -> Vec2 {
        self.space.scale().export_vector(self.raw.world_center())
    }

    pub fn reset_mass(&self, host: &mut dyn Host) {
        self.request(host, BodyChange::ResetMass);
    }

    /// `inertia` is about the origin. Without it, the inertia about the centre stays as it is.
    pub fn set_mass(&self, mass: f32, inertia: Option<f32>, center: Vec2) -> Result {
        self.space.require_open()?;
        let scale = self.space.scale();
        let (mass, center) = (scale.import(Unit::Plain, mass)?, scale.import_point(center)?);
        let central = match inertia.map(|inertia| scale.import(Unit::Square, inertia)).transpose()? {
            None => self.raw.mass().central_inertia(),
            Some(inertia) if inertia <= 0.0 => 0.0,
            Some(inertia) => {
                let central = inertia - usable(mass) * center.length_squared();
                require(central > 0.0, "the inertia must be more than the mass times the square of the centre")?;
                central
            }
        };
        self.set_raw_mass(mass, central, center);
        Ok(())
    }

    /// Computes the mass from the fixtures. Only a dynamic body has a mass.
    pub(crate) fn update_mass(&self) {
        if self.raw.kind() != BodyKind::Dynamic {
            return;
        }
        let (mut mass, mut moment, mut inertia) = (0.0, DVec2::ZERO, 0.0);
        self.raw.visit_shapes(&mut |fixture, unit| {
            let density = f64::from(fixture.density.get());
            mass += density * f64::from(unit.mass);
            moment += density * f64::from(unit.mass) * unit.center.as_dvec2();
            inertia += density * f64::from(unit.inertia);
        });
        let center = if mass > 0.0 { moment / mass } else { DVec2::ZERO };
        self.set_raw_mass(mass as f32, (inertia - mass * center.length_squared()) as f32, center.as_vec2());
    }

    fn set_raw_mass(&self, mass: f32, central_inertia: f32, center: Vec2) {
        let mass = usable(mass);
        // Box2D 2 adds this offset and subtracts it again, and something must be left.
        let offset = mass * center.length_squared();
        let least = LIGHTEST.max(offset * 4.0 * f32::EPSILON);
        let inertia = if central_inertia > 0.0 { central_inertia.min(LARGEST).max(least) } else { 0.0 };
        self.raw.set_mass(mass, inertia, center);
    }
}

fn usable(mass: f32) -> f32 {
    if mass > 0.0 { mass.clamp(LIGHTEST, LARGEST) } else { 1.0 }
}
