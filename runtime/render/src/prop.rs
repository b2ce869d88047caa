//! Draws one prop of any kind.

use std::rc::Rc;

use glam::{Affine3A, Mat3A, Vec3A, Vec4};
use moai_sim::geometry::{Bounds, Rect};
use moai_sim::graph::attr;
use moai_sim::material::Material;
use moai_sim::scene::deck::{self, Deck, StretchPatch};
use moai_sim::scene::grid::TileMap;
use moai_sim::scene::prop::Options;
use moai_sim::scene::{Layer, Prop, Transform};
use moai_sim::{Id, Part, World};

use crate::draw_list::DrawState;
use crate::layer::{draw_layer, to_whole_pixels};
use crate::painter::Pass;
use crate::shader::{Shader, Shading};
use crate::tile_map::draw_map;
use crate::{Graphics, Item, RenderHost, draw_item};

/// How to draw a prop that shows something other than one item of its deck. Such a prop also sets its
/// `content_bounds` option.
#[derive(Clone, Copy)]
pub struct Content(pub fn(&mut dyn RenderHost, Id));

impl Part for Content {}

/// The objects and settings from which a prop's [`DrawState`] is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) texture: Option<Id>,
    pub(crate) shader: Option<Id>,
    pub(crate) material: Material,
    pub(crate) scissor: Option<Id>,
}

impl Style {
    /// For a prop whose deck is not made of another deck.
    #[inline]
    pub(crate) fn with_own_deck(prop: &Prop, deck: &Deck) -> Self {
        let Options { texture, shader, material, scissor, .. } = prop.options();
        let (texture, shader) = (texture.get().or(deck.texture.get()), shader.get().or(deck.shader.get()));
        Self { texture, shader, material: *material, scissor: scissor.get() }
    }
}

pub(crate) fn draw_prop(host: &mut dyn RenderHost, id: Id) {
    let (world, graphics) = host.scene();
    let Some(prop) = world.props.get(id).filter(|prop| prop.is_drawn() && !graphics.painter.is_full()) else {
        return;
    };
    if prop.options().content_bounds.is_some() {
        if let Some(&Content(draw)) = world.get(id) {
            return draw(host, id);
        }
        if world.get::<Layer>(id).is_some() {
            return draw_layer(host, id);
        }
        if world.get::<TileMap>(id).is_some() {
            return draw_map(host, id, None);
        }
    }
    // A script deck may draw beyond its bounds, and a mesh's bounds are only as good as its last `bless`.
    let exact_bounds = || {
        let (deck, index) = (world.get::<Deck>(prop.deck()?)?, world.remapped(prop, prop.index()));
        let is_exact = deck.shape().is_only_sprites() || deck.shape_as::<StretchPatch>().is_some();
        is_exact.then(|| deck::flipped(deck.shape().bounds(world, deck::item_number(index)), index))
    };
    if !graphics.is_scissored_out(world, id, exact_bounds)
        && let Some(item) = graphics.prepare_item(world, id)
    {
        draw_item(host, &item);
    }
}

impl Graphics {
    /// Sets the painter up for a prop and its deck, and returns the item that its index selects.
    pub fn prepare_item(&mut self, world: &World, id: Id) -> Option<Item> {
        let prop = &world.props[id];
        let texture =
            prop.options().texture.get().or(world.get::<Deck>(prop.deck()?)?.inherited(world, |deck| &deck.texture));
        Some(Item {
            prop: id,
            deck: prop.deck()?,
            index: world.remapped(prop, prop.index()),
            model: self.prepare(world, id, texture),
            offset: glam::Vec2::ZERO,
            scale: glam::Vec2::ONE,
            color: world.colors[id].combined,
        })
    }

    /// Sets the painter up for a prop, and returns the matrix to draw it with.
    pub fn prepare(&mut self, world: &World, id: Id, texture: Option<Id>) -> Affine3A {
        let (state, model) = self.state_of(world, id, texture);
        self.painter.set_state(state);
        model
    }

    /// The state and the matrix that a prop is drawn with.
    #[inline]
    pub fn state_of(&self, world: &World, id: Id, texture: Option<Id>) -> (DrawState, Affine3A) {
        let (prop, transform, pass) = (&world.props[id], &world.transforms[id], self.painter.pass());
        let options = prop.options();
        let model = if options.billboard { facing_camera(transform, pass.view.facing) } else { transform.world };
        let style = Style {
            texture,
            shader: shader_of(world, prop),
            material: options.material,
            scissor: options.scissor.get(),
        };
        (self.state_for(world, &style, &model, world.colors[id].combined), model)
    }

    /// The state for a style. The matrix and the colour are only for a shader's uniforms.
    #[inline]
    pub(crate) fn state_for(&self, world: &World, style: &Style, model: &Affine3A, color: Vec4) -> DrawState {
        let Pass { view, tint, .. } = self.painter.pass();
        let shader = style.shader.and_then(|shader| world.get::<Shader>(shader)).filter(|shader| shader.is_loaded());
        DrawState {
            texture: self.bind(world, style.texture),
            shading: shader.map(|shader| {
                let textures = shader.textures().map(|id| (id, self.bind(world, Some(id)))).collect();
                Rc::new(Shading { textures, ..Shading::new(shader, model, *tint * color) })
            }),
            material: style.material,
            scissor: style.scissor.map_or(view.rect, |scissor| self.scissor_rect(world, scissor)),
        }
    }

    /// Returns the part of the viewport that a scissor lets through.
    #[inline]
    fn scissor_rect(&self, world: &World, id: Id) -> Rect {
        if let Some((_, rect)) = self.painter.last_scissor.get().filter(|&(last, _)| last == id) {
            return rect;
        }
        let view = &self.painter.pass().view;
        let scissor = world.scissor_in_window(id, &view.world_to_window);
        let rect = scissor.map_or(view.rect, |scissor| to_whole_pixels(scissor.intersection(view.rect)));
        self.painter.last_scissor.set(Some((id, rect)));
        rect
    }

    /// Whether a prop's scissor certainly hides all of it, as it hides most rows of a scrolling list. `bounds` returns
    /// the model-space bounds of all that the prop draws, if those are known.
    #[inline]
    pub fn is_scissored_out(&self, world: &World, id: Id, bounds: impl FnOnce() -> Option<Bounds>) -> bool {
        let (prop, to_window) = (&world.props[id], &self.painter.pass().view.world_to_window);
        let Some(scissor) = prop.options().scissor.get() else { return false };
        // A shader may move vertices anywhere.
        if prop.options().billboard || to_window.row(3) != Vec4::W || shader_of(world, prop).is_some() {
            return false;
        }
        let (Some(bounds), open) = (bounds(), self.scissor_rect(world, scissor)) else { return false };
        let drawn = bounds.transformed(&(Affine3A::from_mat4(*to_window) * world.transforms[id].world)).rect();
        drawn.max.cmplt(open.min).any() || drawn.min.cmpgt(open.max).any()
    }
}

#[inline]
fn shader_of(world: &World, prop: &Prop) -> Option<Id> {
    prop.options().shader.get().or_else(|| world.get::<Deck>(prop.deck()?)?.inherited(world, |deck| &deck.shader))
}

/// A billboard turns about its pivot.
fn facing_camera(transform: &Transform, facing: Mat3A) -> Affine3A {
    let (pivot, basis) = (Vec3A::from(transform.get(attr::X_PIV)), facing * transform.world.matrix3);
    Affine3A { matrix3: basis, translation: transform.world.transform_point3a(pivot) - basis * pivot }
}
