//! The tight loop for props that are not retained, have no options, and show one item of a deck.

use std::ops::Range;

use glam::Vec4;
use moai_sim::scene::deck::Deck;
use moai_sim::scene::partition::Found;
use moai_sim::scene::to_bytes;
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use crate::Graphics;
use crate::item::item_sprites;
use crate::texture::BoundTexture;

/// The deck items that are in the draw list already, by deck and index. A script may change a deck, so this is
/// cleared whenever one has run.
pub(crate) type ItemCache = FxHashMap<(Id, u32), Option<CachedItem>>;

pub(crate) struct CachedItem {
    shapes: Range<u32>,
    texture: Option<BoundTexture>,
    has_shader: bool,
}

impl Graphics {
    /// Draws props from the front of `props` up to one that is not plain, and returns that one.
    pub(crate) fn draw_plain_props(&mut self, world: &World, props: &mut std::slice::Iter<Found>) -> Option<Id> {
        let tint = self.painter.pass().tint;
        let (mut current, mut shapes) = (None, 0..0);
        for &Found { prop: id, .. } in props {
            let Some(prop) = world.props.get(id).filter(|prop| prop.is_drawn()) else { continue };
            let model = &world.transforms[id].world;
            if !prop.is_plain() {
                return Some(id);
            }
            let Some(deck) = prop.deck() else { continue };
            if current != Some((deck, prop.index())) {
                // The items of one deck share its texture.
                let selected = if current.is_some_and(|(last, _)| last == deck) {
                    self.shared_shapes(world, deck, prop.index())
                } else {
                    self.select_item(world, deck, prop.index())
                };
                let Some(selected) = selected else { return Some(id) };
                (current, shapes) = (Some((deck, prop.index())), selected);
            }
            let color = if tint == Vec4::ONE { prop.color } else { to_bytes(tint * world.colors[id].combined) };
            for shape in shapes.clone() {
                self.painter.instance(shape, model, color);
            }
            if shapes.len() > 1 && self.painter.is_full() {
                break;
            }
        }
        None
    }

    /// Sets the painter up for a deck's item and returns its shapes. Returns `None` if the deck needs the general path.
    fn select_item(&mut self, world: &World, deck: Id, index: u32) -> Option<Range<u32>> {
        let shapes = self.shared_shapes(world, deck, index)?;
        let item = self.items[&(deck, index)].as_ref().filter(|item| !item.has_shader)?;
        self.painter.set_state(self.painter.plain_state(item.texture.clone()));
        Some(shapes)
    }

    /// The shapes of a deck's item, which are added to the draw list if they are not in it yet.
    pub(crate) fn shared_shapes(&mut self, world: &World, deck: Id, index: u32) -> Option<Range<u32>> {
        if let Some(item) = self.items.get(&(deck, index)) {
            return item.as_ref().map(|item| item.shapes.clone());
        }
        let item = world.get::<Deck>(deck).and_then(|deck| self.add_item(world, deck, index));
        self.items.entry((deck, index)).or_insert(item).as_ref().map(|item| item.shapes.clone())
    }

    fn add_item(&mut self, world: &World, deck: &Deck, index: u32) -> Option<CachedItem> {
        if !deck.shape().is_only_sprites() {
            return None;
        }
        let mut shapes: Option<Range<u32>> = None;
        item_sprites(world, deck, index, |sprite| {
            let shape = self.painter.add_shape(&sprite);
            shapes.get_or_insert(shape..shape).end = shape + 1;
        });
        Some(CachedItem {
            shapes: shapes.unwrap_or_default(),
            texture: self.bind(world, deck.texture.get()),
            has_shader: deck.shader.get().is_some(),
        })
    }
}
