//! Decks hold the shapes that props show. Many props share one.

mod boxes;
mod patch;
mod quad_lists;
mod quads;
mod remapper;
mod scripted;

use std::any::Any;
use std::cell::OnceCell;

use glam::{Vec2, Vec3, vec2};

pub use boxes::Boxes;
pub use patch::{Band, StretchPatch};
pub use quad_lists::QuadLists;
pub use quads::{Quads, Single};
pub use remapper::Remapper;
pub use scripted::Scripted;

use crate::geometry::{Bounds, Quad, Rect};
use crate::{Held, Id, Part, World};

/// Flags in the high bits of a deck index.
pub mod flag {
    pub const X_FLIP: u32 = 1 << 29;
    pub const Y_FLIP: u32 = 1 << 30;
    pub const HIDDEN: u32 = 1 << 31;
    pub const ALL: u32 = 0xf << 28;
}

/// An index without its flags.
#[inline]
pub fn item_number(index: u32) -> u32 {
    index & !flag::ALL
}

/// Whether an index shows anything.
#[inline]
pub fn is_shown(index: u32) -> bool {
    index != 0 && index & flag::HIDDEN == 0
}

/// The scale, 1 or -1 on each axis, that an index's flags ask for.
#[inline]
pub fn flip_scale(index: u32) -> Vec2 {
    let sign = |flag| if index & flag == 0 { 1.0 } else { -1.0 };
    vec2(sign(flag::X_FLIP), sign(flag::Y_FLIP))
}

pub fn flipped(bounds: Bounds, index: u32) -> Bounds {
    let scale = flip_scale(index).extend(1.0);
    if bounds.is_finite() { Bounds::between(bounds.min * scale, bounds.max * scale) } else { bounds }
}

/// The item of a list that a number from 1 selects. Numbers beyond the end wrap around.
pub fn select<T>(items: &[T], number: u32) -> Option<&T> {
    items.get((number.wrapping_sub(1) as usize).checked_rem(items.len())?)
}

/// A textured quad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub corners: Quad,
    pub uvs: Quad,
}

impl Sprite {
    /// A unit square with the whole texture, upright when y points up.
    pub const UNIT: Self = Self {
        corners: Quad::from_rect(Rect::new(-0.5, -0.5, 0.5, 0.5)),
        uvs: Quad::from_rect(Rect::new(0.0, 1.0, 1.0, 0.0)),
    };
}

/// The geometry of one kind of deck. Items are numbered from 1.
///
/// A shape is a [`Part`] of its deck. Borrowing it mutably makes the deck's props recompute their bounds.
pub trait Shape: Any {
    /// Calls `sprite` for each quad of an item, back to front.
    fn sprites(&self, _world: &World, _number: u32, _sprite: &mut dyn FnMut(Sprite)) {}

    /// Whether an item looks the same on every prop, and [`sprites`](Self::sprites) is all there is to it.
    fn is_only_sprites(&self) -> bool {
        true
    }

    /// Whether all items have the same bounds.
    fn has_fixed_bounds(&self) -> bool {
        false
    }

    /// Returns the number of items whose bounds may differ.
    fn item_count(&self) -> usize {
        1
    }

    /// The deck that its items are assembled from.
    fn inner_deck(&self) -> Option<Id> {
        None
    }

    /// The bounds around all items.
    fn total_bounds(&self, world: &World) -> Bounds {
        (1..=self.item_count() as u32).map(|number| self.bounds(world, number)).fold(Bounds::EMPTY, Bounds::union)
    }

    fn bounds(&self, world: &World, number: u32) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.sprites(world, number, &mut |sprite| bounds = bounds.union(sprite.corners.into()));
        bounds
    }
}

impl<S: Shape> Part for S {
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.decks.get(id)?.shape_as()
    }

    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        world.mark_deck_changed(id);
        (world.decks.get_mut(id)?.shape.as_mut() as &mut dyn Any).downcast_mut()
    }

    fn add(self, world: &mut World, id: Id) {
        let deck = Deck {
            shape: Box::new(self),
            texture: Held::NONE,
            shader: Held::NONE,
            bounds_deck: Held::NONE,
            reach: OnceCell::new(),
            users: Vec::new(),
            changed: false,
            revision: 0,
        };
        world.add(id, deck);
    }
}

pub struct Deck {
    shape: Box<dyn Shape>,
    pub texture: Held,
    pub shader: Held,
    pub(super) bounds_deck: Held,
    pub(super) reach: OnceCell<Vec3>,
    /// The props that show this deck.
    pub(super) users: Vec<Id>,
    pub(super) changed: bool,
    pub(super) revision: u64,
}

impl Part for Deck {
    #[inline]
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.decks.get(id)
    }

    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        let deck = world.decks.get_mut(id)?;
        world.deck_revision += 1;
        deck.revision = world.deck_revision;
        Some(deck)
    }

    fn add(self, world: &mut World, id: Id) {
        world.decks.insert(id, self);
    }
}

impl Deck {
    /// Decks can contain other decks, even in a cycle.
    pub const MAX_NESTING: usize = 8;

    pub fn shape(&self) -> &dyn Shape {
        self.shape.as_ref()
    }

    pub fn shape_as<S: Shape>(&self) -> Option<&S> {
        (self.shape.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn bounds(&self, world: &World, index: u32) -> Bounds {
        let source = world.follow::<Self>(&self.bounds_deck).unwrap_or(self);
        flipped(source.shape.bounds(world, item_number(index)), index)
    }

    pub(super) fn has_fixed_bounds(&self) -> bool {
        self.bounds_deck.get().is_none() && self.shape.has_fixed_bounds()
    }

    /// Returns the [`World::deck_revision`] at which the deck may last have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the props that show this deck, in an order that scripts must not be able to see.
    pub fn users(&self) -> &[Id] {
        &self.users
    }

    pub fn bounds_deck(&self) -> Option<Id> {
        self.bounds_deck.get()
    }

    /// Returns the largest extent of any item from its origin on each axis. It is at least half a tile.
    pub fn reach(&self, world: &World) -> Vec3 {
        *self.reach.get_or_init(|| {
            let bounds = self.shape.total_bounds(world);
            Vec3::new(0.5, 0.5, 0.0).max(bounds.max).max(-bounds.min)
        })
    }

    /// The texture or the shader of this deck, or else of the one that it is made of.
    pub fn inherited(&self, world: &World, field: fn(&Self) -> &Held) -> Option<Id> {
        let decks = std::iter::successors(Some(self), |deck| world.get(deck.shape.inner_deck()?));
        decks.take(Self::MAX_NESTING).find_map(|deck| field(deck).get())
    }
}
