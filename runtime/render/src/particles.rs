//! Draws the sprites of a particle system.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec4};
use moai_sim::particles::{ParticleSprite, System};
use moai_sim::scene::deck::{Deck, Sprite};
use moai_sim::scene::{Transform, to_bytes};
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use crate::item::item_sprites;
use crate::{Item, Painter, RenderHost, draw_item};

/// The [`Content`](crate::Content) of a particle system.
pub fn draw_particles(host: &mut dyn RenderHost, id: Id) {
    let (world, graphics) = host.scene();
    let Some(sprites) = world.get::<System>(id).map(|system| system.sprites.as_slice()) else { return };
    if sprites.is_empty() {
        return;
    }
    let Some(item) = graphics.prepare_item(world, id) else { return };
    let Some(deck) = world.get::<Deck>(item.deck) else { return };
    let is_only_sprites = deck.shape().is_only_sprites();
    if is_only_sprites && graphics.painter.state().shading.as_ref().is_none_or(|shading| shading.is_shared()) {
        return draw_instances(world, &mut graphics.painter, &item, deck, sprites);
    }

    // A script deck may change the system, and the painter's state, each time that it draws.
    let sprites = sprites.to_vec();
    for sprite in sprites {
        let (world, graphics) = host.scene();
        let Some(prop) = world.props.get(id).filter(|_| !graphics.painter.is_full()) else { return };
        let index = world.remapped(prop, prop.index().wrapping_add(sprite.index));
        let Some(item) = (if is_only_sprites { Some(item) } else { graphics.prepare_item(world, id) }) else { return };
        let (model, color) = (placed(&item.model, &sprite), color_of(&sprite));
        graphics.painter.shade_with(&model, graphics.painter.pass().tint * color);
        draw_item(host, &Item { index, model, color, ..item });
    }
}

fn draw_instances(world: &World, painter: &mut Painter, system: &Item, deck: &Deck, sprites: &[ParticleSprite]) {
    let (prop, tint) = (&world.props[system.prop], painter.pass().tint);
    let uv_transform = world.follow::<Transform>(&prop.options().uv_transform);
    let mut shapes_by_index = FxHashMap::<u32, Range<u32>>::default();
    let (mut current, mut shapes) = (None, 0..0);
    for sprite in sprites {
        if current != Some(sprite.index) {
            let added = shapes_by_index.entry(sprite.index).or_insert_with(|| {
                let mut added = 0..0;
                item_sprites(world, deck, world.remapped(prop, prop.index().wrapping_add(sprite.index)), |quad| {
                    let uvs = uv_transform.map_or(quad.uvs, |transform| quad.uvs.transformed(&transform.world));
                    let shape = painter.add_shape(&Sprite { uvs, ..quad });
                    added = shape - added.len() as u32..shape + 1;
                });
                added
            });
            (current, shapes) = (Some(sprite.index), added.clone());
        }
        let color = if tint == Vec4::ONE { sprite.color } else { to_bytes(tint * color_of(sprite)) };
        let model = placed(&system.model, sprite);
        for shape in shapes.clone() {
            painter.instance(shape, &model, color);
        }
        if shapes.len() > 1 && painter.is_full() {
            break;
        }
    }
}

/// From a sprite's own space to the world.
#[inline]
fn placed(system: &Affine3A, sprite: &ParticleSprite) -> Affine3A {
    let turn = if sprite.degrees == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.degrees.to_radians()) };
    let carry = |vector: Vec2| system.matrix3.x_axis * vector.x + system.matrix3.y_axis * vector.y;
    Affine3A::from_cols(
        carry(turn * sprite.scale.x),
        carry(turn.perp() * sprite.scale.y),
        system.matrix3.z_axis,
        carry(sprite.loc) + system.translation,
    )
}

#[inline]
fn color_of(sprite: &ParticleSprite) -> Vec4 {
    Vec4::from(sprite.color.map(f32::from)) / 255.0
}
