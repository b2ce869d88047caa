//! Draws one item of a deck, for a prop, a tile or a particle.

use glam::{Affine3A, Vec2, Vec4, vec2};
use moai_sim::scene::deck::{self, Deck, Scripted, Sprite, StretchPatch};
use moai_sim::scene::{Transform, to_bytes};
use moai_sim::{Event, Host, Id, Part, World};

use crate::draw_list::MeshInstance;
use crate::mesh::Mesh;
use crate::{Graphics, RenderHost};

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub prop: Id,
    pub deck: Id,
    /// After any remapper, with its flags.
    pub index: u32,
    pub model: Affine3A,
    /// The item is scaled and then moved by these, in model space.
    pub offset: Vec2,
    pub scale: Vec2,
    /// Without the layer's tint.
    pub color: Vec4,
}

/// How to draw the items of a deck whose shape is not only sprites. It is a part of the deck.
#[derive(Clone, Copy)]
pub struct ItemDrawer(pub fn(&mut dyn RenderHost, &Item));

impl Part for ItemDrawer {}

/// Draws an item with the state that the painter has been prepared with.
pub fn draw_item(host: &mut dyn RenderHost, item: &Item) {
    let (world, graphics) = host.scene();
    let Some(deck) = world.get::<Deck>(item.deck).filter(|_| world.props.get(item.prop).is_some()) else { return };
    if !deck::is_shown(item.index) || graphics.painter.is_full() {
        return;
    }
    if deck.shape_as::<Scripted>().is_some() {
        return draw_scripted(host, item);
    }
    if !deck.shape().is_only_sprites()
        && let Some(&ItemDrawer(draw)) = world.get(item.deck)
    {
        return draw(host, item);
    }
    item_sprites(world, deck, item.index, sprite_painter(world, graphics, item));
}

/// Returns a function that draws the sprites of an item.
fn sprite_painter(world: &World, graphics: &mut Graphics, item: &Item) -> impl FnMut(Sprite) {
    let color = to_bytes(graphics.painter.pass().tint * item.color);
    let uv_transform = world.follow::<Transform>(&world.props[item.prop].options().uv_transform);
    move |Sprite { corners, uvs }| {
        let corners = corners.map(|corner| corner * item.scale + item.offset);
        let uvs = uv_transform.map_or(uvs, |transform| uvs.transformed(&transform.world));
        graphics.painter.sprite(&Sprite { corners, uvs }, &item.model, color);
    }
}

impl ItemDrawer {
    /// For a [`StretchPatch`], whose pieces depend on how much it is scaled.
    pub const STRETCH_PATCH: Self = Self(|host, item| {
        let (world, graphics) = host.scene();
        let Some(patch) = world.get::<StretchPatch>(item.deck) else { return };
        let stretch = vec2(item.model.x_axis.length(), item.model.y_axis.length()) * item.scale.abs();
        let flipped = Item { scale: item.scale * deck::flip_scale(item.index), ..*item };
        patch.pieces(deck::item_number(item.index), stretch, sprite_painter(world, graphics, &flipped));
    });
}

impl Mesh {
    /// Makes `id` a mesh deck.
    pub fn create(world: &mut World, id: Id) {
        world.add(id, Self::new());
        world.add(id, ItemDrawer(|host, item| _ = draw_mesh(host, item)));
    }
}

fn draw_mesh(host: &mut dyn RenderHost, item: &Item) -> Option<()> {
    let (world, graphics) = host.scene();
    let placement = Affine3A::from_translation(item.offset.extend(0.0))
        * Affine3A::from_scale((item.scale * deck::flip_scale(item.index)).extend(1.0));
    let (model, pass) = (item.model * placement, graphics.painter.pass());
    let draw = world.get::<Mesh>(item.deck)?.level_for_view(world, &pass.view, &model)?.bind(world)?;
    let instance = MeshInstance::new(&model, pass.tint * item.color);
    graphics.painter.instances_of(draw).push(instance);
    Some(())
}

fn draw_scripted(host: &mut dyn RenderHost, item: &Item) {
    let pen = &mut host.scene().1.painter.pen;
    (pen.color, pen.space) = (item.color, Some(item.model));
    let (offset, scale) = (item.offset.as_dvec2(), (item.scale * deck::flip_scale(item.index)).as_dvec2());
    let arguments = [deck::item_number(item.index).into(), offset.x, offset.y, scale.x, scale.y];
    (host as &mut dyn Host).emit(item.deck, Event::CALLBACK, &arguments);
    let (_, graphics) = host.scene();
    graphics.painter.pen.space = None;
    graphics.painter.last_scissor.take();
    graphics.items.clear();
}

/// Calls `sprite` for each quad that an index shows, flipped as its flags say.
pub fn item_sprites(world: &World, deck: &Deck, index: u32, mut sprite: impl FnMut(Sprite)) {
    if deck::is_shown(index) {
        let flip = deck::flip_scale(index);
        deck.shape().sprites(world, deck::item_number(index), &mut |upright| {
            sprite(Sprite { corners: upright.corners.map(|corner| corner * flip), ..upright });
        });
    }
}
