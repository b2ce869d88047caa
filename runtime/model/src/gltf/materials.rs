//! Reads materials, and the pictures that they use.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::{self, Index, Root};
use serde::Deserialize;

use super::buffers::{Buffers, Uri};
use crate::check::{item, within};
use crate::data::{MAP_COUNT, Map, Material, Model, Opacity, Picture, Wrap};
use crate::limits::Budget;

/// Positions in [`Material::maps`].
const COLOR_MAP: usize = 0;
const NORMAL_MAP: usize = 2;

/// The material after the file's own is for the primitives that have none.
pub(super) fn read(root: &Root, buffers: &Buffers, budget: &mut Budget, model: &mut Model) -> Result<(), String> {
    let mut picture_of_image = BTreeMap::new();
    for (index, source) in root.materials.iter().chain([&json::Material::default()]).enumerate() {
        let mut material = read_material(root, source).map_err(within("materials", index))?;
        for (slot, map) in material.maps.iter_mut().enumerate().filter_map(|(slot, map)| Some((slot, map.as_mut()?))) {
            let image = map.picture;
            map.picture = *picture_of_image.entry(image).or_insert(model.pictures.len());
            if map.picture == model.pictures.len() {
                model.pictures.push(read_picture(root, image, buffers, budget).map_err(within("images", image))?);
            }
            let picture = &mut model.pictures[map.picture];
            picture.is_premultiplied &= slot == COLOR_MAP && material.opacity != Opacity::Opaque;
            picture.is_normal_map |= slot == NORMAL_MAP;
        }
        model.materials.push(material);
    }
    Ok(())
}

fn read_picture(root: &Root, index: usize, buffers: &Buffers, budget: &mut Budget) -> Result<Picture, String> {
    let image = item(&root.images, index, "image")?;
    let (reference, embedded) = match (image.buffer_view, image.uri.as_deref().map(Uri::parse).transpose()?) {
        (Some(view), _) => {
            let bytes = buffers.view(root, view.value())?;
            budget.spend::<u8>(bytes.len())?;
            (None, bytes.to_vec())
        }
        (None, Some(Uri::Data(bytes))) => (None, bytes),
        (None, Some(Uri::File(name))) => (Some(name), Vec::new()),
        (None, None) => return Err("it has neither a uri nor a bufferView".into()),
    };
    Ok(Picture { reference, is_premultiplied: true, is_normal_map: false, embedded })
}

/// A material's reference to a texture. The crate has a type for each of three kinds.
struct Slot {
    texture: Index<json::Texture>,
    uv_set: u32,
    transform: Option<TextureTransform>,
}

impl Slot {
    fn of(info: &Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.clone());
        Self { texture: info.index, uv_set: info.tex_coord, transform }
    }

    fn with_extensions(
        texture: Index<json::Texture>,
        uv_set: u32,
        extensions: Option<&serde_json::Map<String, json::Value>>,
    ) -> Result<Self, String> {
        let transform = extensions.and_then(|all| all.get("KHR_texture_transform")).map(TextureTransform::deserialize);
        let transform = transform.transpose().map_err(|cause| format!("KHR_texture_transform: {cause}"))?;
        Ok(Self { texture, uv_set, transform })
    }
}

/// Each map's `picture` is still the index of its image.
fn read_material(root: &Root, source: &json::Material) -> Result<Material, String> {
    let (pbr, normal, occlusion) = (&source.pbr_metallic_roughness, &source.normal_texture, &source.occlusion_texture);
    let normal_slot = normal
        .as_ref()
        .map(|it| Slot::with_extensions(it.index, it.tex_coord, it.extensions.as_ref().map(|all| &all.others)));
    let occlusion_slot = occlusion
        .as_ref()
        .map(|it| Slot::with_extensions(it.index, it.tex_coord, it.extensions.as_ref().map(|all| &all.others)));
    let slots = [
        pbr.base_color_texture.as_ref().map(Slot::of),
        pbr.metallic_roughness_texture.as_ref().map(Slot::of),
        normal_slot.transpose()?,
        occlusion_slot.transpose()?,
        source.emissive_texture.as_ref().map(Slot::of),
    ];
    let mut maps = [None; MAP_COUNT];
    for (map, slot) in maps.iter_mut().zip(slots) {
        *map = slot.map(|slot| read_map(root, slot)).transpose()?;
    }
    let extensions = source.extensions.as_ref();
    let strength = extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
    Ok(Material {
        color: pbr.base_color_factor.0,
        emission: source.emissive_factor.0.map(|channel| channel * strength),
        metalness: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        normal_scale: normal.as_ref().map_or(1.0, |it| it.scale),
        occlusion_strength: occlusion.as_ref().map_or(1.0, |it| it.strength.0),
        opacity: match source.alpha_mode.unwrap() {
            AlphaMode::Opaque => Opacity::Opaque,
            AlphaMode::Mask => Opacity::Mask(source.alpha_cutoff.unwrap_or_default().0),
            AlphaMode::Blend => Opacity::Blend,
        },
        is_double_sided: source.double_sided,
        is_unlit: extensions.is_some_and(|all| all.unlit.is_some()),
        maps,
    })
}

fn read_map(root: &Root, slot: Slot) -> Result<Map, String> {
    let (texture, usual) = (item(&root.textures, slot.texture.value(), "texture")?, Sampler::default());
    let sampler = texture.sampler.and_then(|index| root.get(index)).unwrap_or(&usual);
    let TextureTransform { offset, rotation, scale, tex_coord, .. } = slot.transform.unwrap_or_default();
    let uv_set = tex_coord.unwrap_or(slot.uv_set);
    ensure!(uv_set < 2, "it uses TEXCOORD_{uv_set}, and only two sets of coordinates are supported");
    // The angle is anticlockwise in a picture whose v points down.
    let transform = Affine2::from_scale_angle_translation(Vec2::from(scale.0), -rotation.0, Vec2::from(offset.0));
    let minify = sampler.min_filter.map_or(MinFilter::LinearMipmapLinear, |filter| filter.unwrap());
    Ok(Map {
        picture: texture.source.value(),
        uses_second_uv: uv_set == 1,
        transform: transform.to_cols_array_2d(),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode.unwrap() {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        }),
        magnifies_smoothly: sampler.mag_filter.is_none_or(|filter| filter.unwrap() == MagFilter::Linear),
        minifies_smoothly: matches!(
            minify,
            MinFilter::Linear | MinFilter::LinearMipmapNearest | MinFilter::LinearMipmapLinear
        ),
        uses_mipmaps: !matches!(minify, MinFilter::Nearest | MinFilter::Linear),
    })
}
