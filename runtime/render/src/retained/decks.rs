//! The shapes of the deck items that a layer's retained props show.

use std::rc::Rc;

use bytemuck::Zeroable;
use moai_sim::geometry::Bounds;
use moai_sim::scene::deck::Deck;
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use crate::Table;
use crate::draw_list::SpriteShape;
use crate::item::item_sprites;

/// The first shape of a table draws nothing.
pub(super) const BLANK_SHAPE: u32 = 0;

/// Returns the shape of an item and its bounds, unless the item has several quads.
pub(super) fn single_shape(world: &World, deck: &Deck, index: u32) -> Option<(SpriteShape, Bounds)> {
    let (mut last, mut count) = ((SpriteShape::zeroed(), Bounds::EMPTY), 0);
    item_sprites(world, deck, index, |sprite| (last, count) = (((&sprite).into(), sprite.corners.into()), count + 1));
    (count <= 1).then_some(last)
}

#[derive(Clone, Copy)]
pub(super) struct CachedItem {
    pub(super) shape: u32,
    /// `None` if the item has several quads.
    pub(super) bounds: Option<Bounds>,
    /// That of the deck, when the shape was written.
    revision: u64,
}

#[derive(Default)]
pub(super) struct DeckCache {
    items: FxHashMap<(Id, u32), CachedItem>,
    /// The decks that the props have shown, each with its revision when its users were last looked at.
    decks: FxHashMap<Id, u64>,
    last_deck: Option<Id>,
    /// The world's deck revision at the last search for changes.
    revision: u64,
}

impl DeckCache {
    /// Returns a measure of its size.
    pub(super) fn len(&self) -> usize {
        self.items.len() + self.decks.len()
    }

    /// Makes [`for_each_changed`](Self::for_each_changed) report this deck.
    #[inline]
    pub(super) fn watch(&mut self, id: Id, deck: &Deck) {
        if self.last_deck.replace(id) != Some(id) {
            self.decks.entry(id).or_insert(deck.revision());
        }
    }

    pub(super) fn has_changes(&self, world: &World) -> bool {
        self.revision != world.deck_revision()
    }

    pub(super) fn for_each_changed(&mut self, world: &World, mut visit: impl FnMut(&Deck)) {
        if std::mem::replace(&mut self.revision, world.deck_revision()) == world.deck_revision() {
            return;
        }
        self.decks.retain(|&id, revision| {
            let deck = world.get::<Deck>(id);
            deck.filter(|deck| std::mem::replace(revision, deck.revision()) != deck.revision()).map(&mut visit);
            deck.is_some()
        });
    }

    /// Returns an item, after writing its shape to `shapes` if that is missing or out of date.
    #[inline]
    pub(super) fn item(
        &mut self,
        world: &World,
        (id, deck): (Id, &Deck),
        index: u32,
        shapes: &mut Rc<Table<SpriteShape>>,
    ) -> CachedItem {
        match self.items.get(&(id, index)) {
            Some(item) if item.revision == deck.revision() => *item,
            _ => self.write_item(world, (id, deck), index, Rc::make_mut(shapes)),
        }
    }

    #[cold]
    fn write_item(
        &mut self,
        world: &World,
        (id, deck): (Id, &Deck),
        index: u32,
        shapes: &mut Table<SpriteShape>,
    ) -> CachedItem {
        let shape = self.items.get(&(id, index)).map_or_else(|| shapes.push(SpriteShape::zeroed()), |old| old.shape);
        let single = single_shape(world, deck, index);
        *shapes.get_mut(shape as usize) = single.map_or(SpriteShape::zeroed(), |(shape, _)| shape);
        let item = CachedItem { shape, bounds: single.map(|(_, bounds)| bounds), revision: deck.revision() };
        self.items.insert((id, index), item);
        item
    }
}
