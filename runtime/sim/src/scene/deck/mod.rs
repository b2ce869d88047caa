//! Decks hold the shapes that props show. Many props share one.

mod quad_lists;
mod quads;
mod remapper;
mod scripted;
mod tiles;

use std::any::Any;

use glam::{Vec2, vec2};

pub use quad_lists::QuadLists;
pub use quads::{Quads, Single};
pub use remapper::Remapper;
pub use scripted::Scripted;
pub use tiles::Tiles;

use super::Prop;
use crate::geometry::{Bounds, Quad, Rect};
use crate::part::packed_part;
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
/// A shape is a [`Part`] of its deck. Borrowing it mutably has the deck's props take their bounds again.
pub trait Shape: Any {
    /// Calls `sprite` for each quad of an item, back to front.
    fn sprites(&self, world: &World, number: u32, sprite: &mut dyn FnMut(Sprite));

    /// Whether an item looks the same on every prop, and [`sprites`](Self::sprites) is all there is to it.
    fn is_only_sprites(&self) -> bool {
        true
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
        let shape = Box::new(self);
        world.add(id, Deck { shape, texture: Held::NONE, shader: Held::NONE, users: Vec::new(), changed: false });
    }
}

pub struct Deck {
    shape: Box<dyn Shape>,
    pub texture: Held,
    pub shader: Held,
    /// The props that show this deck.
    users: Vec<Id>,
    changed: bool,
}

packed_part!(Deck, decks);

impl Deck {
    pub fn shape(&self) -> &dyn Shape {
        self.shape.as_ref()
    }

    pub fn shape_as<S: Shape>(&self) -> Option<&S> {
        (self.shape.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn bounds(&self, world: &World, index: u32) -> Bounds {
        flipped(self.shape.bounds(world, item_number(index)), index)
    }
}

impl World {
    pub fn set_deck(&mut self, id: Id, deck: Option<Id>) {
        if self.props[id].deck() == deck {
            return;
        }
        self.leave_deck(id);
        self.set_held(id, deck, |prop: &mut Prop| &mut prop.deck);
        if let Some(deck) = deck.and_then(|deck| self.decks.get_mut(deck)) {
            let prop = &mut self.props[id];
            prop.user_position = deck.users.len() as u32;
            prop.has_script_deck = deck.shape_as::<Scripted>().is_some();
            deck.users.push(id);
        }
        self.mark(id);
    }

    pub(super) fn leave_deck(&mut self, id: Id) {
        let prop = &self.props[id];
        let position = prop.user_position;
        if let Some(deck) = prop.deck().and_then(|deck| self.decks.get_mut(deck)) {
            deck.users.swap_remove(position as usize);
            if let Some(&moved) = deck.users.get(position as usize) {
                self.props[moved].user_position = position;
            }
        }
    }

    /// Has a deck's props take their bounds again before they are next used.
    pub fn mark_deck_changed(&mut self, id: Id) {
        if let Some(deck) = self.decks.get_mut(id).filter(|deck| !deck.changed && !deck.users.is_empty()) {
            deck.changed = true;
            self.changed_decks.push(id);
        }
    }

    pub(crate) fn mark_users_of_changed_decks(&mut self) {
        while let Some(id) = self.changed_decks.pop() {
            let Some(deck) = self.decks.get_mut(id) else { continue };
            deck.changed = false;
            for user in deck.users.clone() {
                self.mark(user);
            }
        }
    }
}
