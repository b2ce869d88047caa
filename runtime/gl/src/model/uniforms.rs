//! The uniforms of the models' shaders.

use glium::uniforms::UniformValue::{Bool, Float, Mat3, Mat4, SignedInt, Vec3, Vec4};
use glium::uniforms::{MagnifySamplerFilter, MinifySamplerFilter, SamplerBehavior, SamplerWrapFunction};
use moai_model::data::{MAP_COUNT, Map, Opacity, Wrap};
use moai_render::model::{Lighting, MAX_LIGHTS, ModelDraw};

use super::buffers::PrimitiveBuffers;
use crate::tables::TableTexture;
use crate::textures::Unit;
use crate::uniforms::Values;

/// For each of a material's maps, the names of its sampler and of its transform.
const MAPS: [(&str, &str); MAP_COUNT] = [
    ("color_map", "map_transforms[0]"),
    ("metal_map", "map_transforms[1]"),
    ("normal_map", "map_transforms[2]"),
    ("occlusion_map", "map_transforms[3]"),
    ("emission_map", "map_transforms[4]"),
];

const LIGHTS: [&str; MAX_LIGHTS] =
    ["lights[0]", "lights[1]", "lights[2]", "lights[3]", "lights[4]", "lights[5]", "lights[6]", "lights[7]"];

/// `units` has the material's maps, and then the shadow map.
pub(super) fn values<'a>(
    draw: &ModelDraw,
    buffers: &'a PrimitiveBuffers,
    texels: &'a TableTexture,
    units: &'a [Unit],
) -> Values<'a> {
    let (mut values, material) = (Values::default(), &draw.material);
    values.add("texels", texels.uniform());
    values.add("first_texel", SignedInt(draw.first_texel as i32));
    values.add("world_to_clip", Mat4(draw.world_to_clip.to_cols_array_2d()));
    if let Some(displacements) = &buffers.displacements {
        values.add("displacements", displacements.uniform());
        values.add("vertex_count", SignedInt(buffers.vertex_count() as i32));
    }
    let mut present = 0;
    for (number, ((map, unit), (sampler, transform))) in material.maps.iter().zip(units).zip(MAPS).enumerate() {
        let Some(map) = map else {
            values.add(sampler, unit.uniform());
            continue;
        };
        let [[a, b], [c, d], [x, y]] = map.transform;
        values.add(sampler, unit.uniform_with(behavior(map)));
        values.add(transform, Mat3([[a, b, f32::from(u8::from(map.uses_second_uv))], [c, d, 0.0], [x, y, 0.0]]));
        present |= 1 << number;
    }
    values.add("maps_present", SignedInt(present));
    values.add("base_color", Vec4(material.color));
    values.add("is_color_premultiplied", Bool(draw.is_color_premultiplied));
    values.add("cutoff", Float(if let Opacity::Mask(cutoff) = material.opacity { cutoff } else { 0.0 }));
    if let Some(lighting) = &draw.lighting {
        values.add("emission", Vec3(material.emission));
        let factors = [material.metalness, material.roughness, material.normal_scale, material.occlusion_strength];
        values.add("factors", Vec4(factors));
        values.add("blends", Bool(material.opacity == Opacity::Blend));
        values.add("is_unlit", Bool(material.is_unlit));
        values.add("has_normals", Bool(buffers.has_normals));
        values.add("is_mirrored", Bool(draw.is_mirrored));
        add_lighting(&mut values, lighting, &units[MAP_COUNT]);
    }
    values
}

fn add_lighting<'a>(values: &mut Values<'a>, lighting: &Lighting, shadow_map: &'a Unit) {
    values.add("eye", Vec4(lighting.eye.into()));
    values.add("ambient", Vec3(lighting.ambient.into()));
    values.add("light_count", SignedInt(lighting.lights.len() as i32));
    for (name, light) in LIGHTS.into_iter().zip(&lighting.lights) {
        values.add(name, Mat4(light.to_cols_array_2d()));
    }
    values.add("shadow_map", shadow_map.uniform());
    values.add("shadow_texel_size", Float(lighting.shadow.as_ref().map_or(0.0, |shadow| shadow.texel_size)));
    if let Some(shadow) = &lighting.shadow {
        values.add("world_to_shadow", Mat4(shadow.world_to_clip.to_cols_array_2d()));
    }
}

fn behavior(map: &Map) -> SamplerBehavior {
    let [u, v] = map.wrap.map(|wrap| match wrap {
        Wrap::Repeat => SamplerWrapFunction::Repeat,
        Wrap::Mirror => SamplerWrapFunction::Mirror,
        Wrap::Clamp => SamplerWrapFunction::Clamp,
    });
    SamplerBehavior {
        wrap_function: (u, v, v),
        minify_filter: match (map.minifies_smoothly, map.uses_mipmaps) {
            (true, true) => MinifySamplerFilter::LinearMipmapLinear,
            (false, true) => MinifySamplerFilter::NearestMipmapLinear,
            (true, false) => MinifySamplerFilter::Linear,
            (false, false) => MinifySamplerFilter::Nearest,
        },
        magnify_filter: if map.magnifies_smoothly {
            MagnifySamplerFilter::Linear
        } else {
            MagnifySamplerFilter::Nearest
        },
        ..SamplerBehavior::default()
    }
}
