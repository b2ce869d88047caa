use moai_model::data::{Light, LightKind};

use crate::classes::prelude::*;
use crate::classes::scene::prop::MOAIProp;

/// Lights the models in its layer with its colour, along its negative z axis. `moai.model` makes it.
#[class(extends(MOAIProp), part = Light)]
impl MOAILight {
    const ATTR_INTENSITY: Attr = moai_model::scene::ATTR_INTENSITY;

    /// Sets the factor for the light's colour.
    fn setIntensity(world: &mut World, this: Obj<Light>, intensity: f32) {
        world[this].intensity = intensity;
        world.mark(this.id);
    }

    /// Returns the intensity.
    getter!(getIntensity() -> intensity: f32 = this.intensity);

    /// Sets where a point or a spot has faded to nothing, or how far from the camera a sun's shadows reach.
    fn setRange(this: &mut Light, distance: f32) -> Fallible {
        this.range = check_range(distance)?;
        Ok(())
    }

    /// Sets whether a sun casts shadows. Any other light raises an error for `true`.
    fn setCastsShadows(this: &mut Light, #[or(true)] casts: bool) -> Fallible {
        set_casts_shadows(this, casts)
    }
}

pub(crate) fn check_range(distance: f32) -> Fallible<f32> {
    if distance > 0.0 { Ok(distance) } else { Err(Fault::Error("a light's range should be above 0".into())) }
}

pub(crate) fn set_casts_shadows(light: &mut Light, casts: bool) -> Fallible {
    if casts && light.kind != LightKind::Sun {
        return Err(Fault::Error("only a sun can cast shadows".into()));
    }
    light.casts_shadows = casts;
    Ok(())
}
