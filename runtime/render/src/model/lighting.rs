//! Chooses the lights that a layer's models are drawn with.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use moai_model::data::{Light, LightKind};
use moai_model::scene::lights_in;
use moai_sim::geometry::Bounds;
use moai_sim::scene::View;
use moai_sim::{Id, World};

use crate::texture::BoundTexture;

/// Ambient lights do not count.
pub const MAX_LIGHTS: usize = 8;

/// A layer that has no light gets an ambient one, and a sun above the camera's left shoulder.
const DEFAULT_AMBIENT: f32 = 0.7;
const DEFAULT_SUN: (Vec3, f32) = (Vec3::new(0.4, -0.6, -0.7), 2.2);

#[derive(Debug)]
pub struct Lighting {
    /// The camera's position, with a w of 1. Without perspective it is the direction to the camera, with a w of 0.
    pub eye: Vec4,
    pub ambient: Vec3,
    /// The columns of each are:
    /// 1. Its position with a w of 1, or for a sun the direction to it with a w of 0.
    /// 2. Its colour times its intensity, and the reciprocal of its range.
    /// 3. The direction in which it shines.
    /// 4. The factor and the offset that turn the cosine of the angle from that direction into a share of the light.
    pub lights: Vec<Mat4>,
    /// That of the first light.
    pub shadow: Option<Shadow>,
}

#[derive(Debug)]
pub struct Shadow {
    /// Its red, green and blue are the bytes of a depth.
    pub map: BoundTexture,
    pub world_to_clip: Mat4,
    /// The side of a texel, in the world.
    pub texel_size: f32,
}

/// A sun that casts shadows.
pub(super) struct Sun {
    pub(super) direction: Vec3,
    pub(super) range: f32,
}

fn direction_of(matrix: &Affine3A) -> Vec3 {
    Vec3::from(-matrix.z_axis).normalize_or(Vec3::NEG_Z)
}

fn pack(light: &Light, position: Vec3, direction: Vec3, color: Vec3) -> Mat4 {
    let [inner, outer] = light.cone.map(f32::cos);
    let factor = (inner - outer).max(0.001).recip();
    let cone = if light.kind == LightKind::Spot { Vec4::new(factor, -outer * factor, 0.0, 0.0) } else { Vec4::Y };
    let (place, reach) = match light.kind {
        LightKind::Sun => ((-direction).extend(0.0), 0.0),
        _ => (position.extend(1.0), light.range.recip()),
    };
    Mat4::from_cols(place, color.extend(reach), direction.extend(0.0), cone)
}

impl Lighting {
    /// Suns come first, and then the other lights that reach into the view, from the nearest to the camera.
    pub(super) fn of(world: &World, partition: Id, view: &View) -> (Self, Option<Sun>) {
        let camera = Affine3A::from_mat4(view.world_to_view).inverse();
        let has_perspective = view.world_to_clip.row(3).truncate() != Vec3::ZERO;
        let eye = if has_perspective { camera.translation.extend(1.0) } else { (-direction_of(&camera)).extend(0.0) };
        if lights_in(world, partition).next().is_none() {
            let direction = camera.transform_vector3(DEFAULT_SUN.0).normalize_or(Vec3::NEG_Z);
            let sun = pack(&Light::new(LightKind::Sun), Vec3::ZERO, direction, Vec3::splat(DEFAULT_SUN.1));
            return (Self { eye, ambient: Vec3::splat(DEFAULT_AMBIENT), lights: vec![sun], shadow: None }, None);
        }

        let (mut ambient, mut ranked) = (Vec3::ZERO, Vec::new());
        for (id, light) in lights_in(world, partition).filter(|&(id, _)| world.props[id].is_drawn()) {
            let (matrix, color) = (&world.transforms[id].world, world.colors[id].combined.truncate() * light.intensity);
            let position = Vec3::from(matrix.translation);
            let reach = Bounds::between(position - light.range, position + light.range);
            let rank = match light.kind {
                _ if color == Vec3::ZERO => continue,
                LightKind::Ambient => {
                    ambient += color;
                    continue;
                }
                LightKind::Sun if light.casts_shadows => -2.0,
                LightKind::Sun => -1.0,
                _ if view.may_show(&reach) => position.distance(camera.translation.into()),
                _ => continue,
            };
            ranked.push((rank, light, pack(light, position, direction_of(matrix), color)));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first = ranked.first().filter(|(_, light, _)| light.kind == LightKind::Sun && light.casts_shadows);
        let sun = first.map(|(_, light, packed)| Sun { direction: packed.z_axis.truncate(), range: light.range });
        let lights = ranked.into_iter().take(MAX_LIGHTS).map(|(.., packed)| packed).collect();
        (Self { eye, ambient, lights, shadow: None }, sun)
    }
}
