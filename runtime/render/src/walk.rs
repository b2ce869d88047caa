//! Walks a render table: frame buffer, layers, props.

use glam::{Affine3A, Vec2, Vec3A};
use moai_sim::geometry::Rect;
use moai_sim::graph::attr;
use moai_sim::scene::deck::{self, Deck, Scripted, Sprite};
use moai_sim::scene::{Clear, Layer, Transform, to_bytes};
use moai_sim::{Event, Host, Id, World};

use crate::draw_list::{Command, DrawState};
use crate::painter::Pass;
use crate::plain_props::item_sprites;
use crate::{FrameBuffer, Graphics};

/// A layer is a prop, so layers can contain one another, even in a ring.
const MAX_LAYER_DEPTH: usize = 16;

/// The scripts and the renderer's state, as the walk sees them.
pub trait Stage: Host {
    fn scene(&mut self) -> (&World, &mut Graphics);
}

/// Draws `passes`, which are layers or other props, into a frame buffer.
pub fn draw_buffer(stage: &mut dyn Stage, id: Id, passes: &[Id]) {
    let (world, graphics) = stage.scene();
    let calls_before = graphics.painter.list().draw_calls();
    graphics.clear(world, id, Rect { min: Vec2::ZERO, max: graphics.canvas.as_vec2() });
    for &pass in passes {
        draw_prop(stage, pass, &mut Vec::new());
    }

    let (world, graphics) = stage.scene();
    if world.get::<FrameBuffer>(id).is_some_and(|buffer| buffer.grab_into.get().is_some()) {
        graphics.painter.command(Command::Grab);
    }
    let draw_calls = graphics.painter.list().draw_calls() - calls_before;
    if let Some(buffer) = stage.world().get_mut::<FrameBuffer>(id) {
        buffer.draw_calls = draw_calls;
    }
}

fn draw_layer(stage: &mut dyn Stage, id: Id, outer_layers: &mut Vec<Id>) {
    let (world, graphics) = stage.scene();
    let (Some(layer), Some(view)) = (world.get::<Layer>(id), world.view(id)) else { return };
    if outer_layers.len() >= MAX_LAYER_DEPTH || outer_layers.contains(&id) {
        return;
    }
    graphics.clear(world, id, view.rect);
    let Some(partition) = layer.partition.get().and_then(|partition| world.partitions.get(partition)) else { return };

    let mut found = std::mem::take(&mut graphics.found);
    found.clear();
    partition.search(&view.bounds(), |prop, bounds| {
        if layer.culls_by_box || view.may_show(bounds) {
            found.push(prop);
        }
    });
    layer.sort.apply(world, &mut found);

    let outer_pass = graphics.painter.set_pass(Pass::new(view, world.colors[id].combined, graphics.canvas));
    outer_layers.push(id);
    let mut remaining = found.iter();
    loop {
        let (world, graphics) = stage.scene();
        let Some(prop) = graphics.draw_plain_props(world, &mut remaining) else { break };
        draw_prop(stage, prop, outer_layers);
    }
    outer_layers.pop();
    let (_, graphics) = stage.scene();
    graphics.painter.set_pass(outer_pass);
    graphics.found = found;
}

fn draw_prop(stage: &mut dyn Stage, id: Id, outer_layers: &mut Vec<Id>) {
    let (world, graphics) = stage.scene();
    let Some(prop) = world.props.get(id).filter(|prop| prop.is_visible()) else { return };
    let options = prop.options();
    if options.content_bounds.is_some() && world.get::<Layer>(id).is_some() {
        return draw_layer(stage, id, outer_layers);
    }
    let Some((deck_id, deck)) = prop.deck().and_then(|deck| Some((deck, world.get::<Deck>(deck)?))) else { return };
    let index = world.remapped(prop, prop.index);
    let model = graphics.prepare(world, id, options.texture.get().or(deck.texture.get()));

    if deck.shape_as::<Scripted>().is_some() {
        graphics.painter.pen.color = world.colors[id].combined;
        return draw_scripted(stage, deck_id, index, model);
    }
    let color = to_bytes(graphics.painter.pass().tint * world.colors[id].combined);
    let uv_transform = world.follow::<Transform>(&options.uv_transform);
    item_sprites(world, deck, index, |sprite| {
        let uvs = uv_transform.map_or(sprite.uvs, |transform| sprite.uvs.transformed(&transform.world));
        graphics.painter.sprite(&Sprite { uvs, ..sprite }, &model, color);
    });
}

fn draw_scripted(stage: &mut dyn Stage, deck: Id, index: u32, model: Affine3A) {
    if !deck::is_shown(index) {
        return;
    }
    let flip = deck::flip_scale(index).as_dvec2();
    stage.scene().1.painter.pen.space = Some(model);
    (stage as &mut dyn Host).emit(deck, Event::CALLBACK, &[deck::item_number(index).into(), 0.0, 0.0, flip.x, flip.y]);
    let (_, graphics) = stage.scene();
    graphics.painter.pen.space = None;
    graphics.items.clear();
}

impl Graphics {
    fn clear(&mut self, world: &World, id: Id, rect: Rect) {
        let Some(clear) = world.get::<Clear>(id) else { return };
        let color = clear.color(world);
        if color.is_some() || clear.depth {
            self.painter.command(Command::Clear { rect, color, depth: clear.depth });
        }
    }

    /// Sets the painter up for a prop, and returns the matrix to draw it with.
    fn prepare(&mut self, world: &World, id: Id, texture: Option<Id>) -> Affine3A {
        let (options, transform, view) = (world.props[id].options(), &world.transforms[id], self.painter.pass().view);
        let scissor = options.scissor.get().and_then(|scissor| world.scissor_in_window(scissor, &view.world_to_window));
        self.painter.set_state(DrawState {
            texture: self.bind(world, texture),
            material: options.material,
            scissor: scissor.map_or(view.rect, |scissor| scissor.intersection(view.rect)),
        });
        if !options.billboard {
            return transform.world;
        }
        // A billboard turns about its pivot.
        let (pivot, basis) = (Vec3A::from(transform.get(attr::X_PIV)), view.facing * transform.world.matrix3);
        Affine3A { matrix3: basis, translation: transform.world.transform_point3a(pivot) - basis * pivot }
    }
}
