//! The orders in which props are drawn and listed.

use glam::{Vec3, Vec4};

use super::Found;
use super::isometric::back_to_front;
use crate::World;
use crate::geometry::{Bounds, ordinal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortKey {
    /// Leaves the order as it is.
    None,
    /// Back to front, for a view from the positive end of all three axes.
    Isometric,
    Priority,
    X,
    Y,
    Z,
    /// A weighted sum of location and priority.
    Weighted,
}

/// Items that tie keep their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sort {
    pub key: SortKey,
    pub descending: bool,
    /// The weights of x, y, z and priority.
    pub weights: Vec4,
}

impl Default for Sort {
    fn default() -> Self {
        Self { key: SortKey::Priority, descending: false, weights: Vec4::W }
    }
}

/// Something that can be sorted: a prop, or one of its tiles.
pub trait Sortable: Copy {
    fn priority(&self) -> i32;
    fn location(&self, world: &World) -> Vec3;
    fn bounds(&self, world: &World) -> Bounds;
}

impl Sortable for Found {
    #[inline]
    fn priority(&self) -> i32 {
        self.priority
    }

    fn location(&self, world: &World) -> Vec3 {
        world.transforms[self.prop].world.translation.into()
    }

    fn bounds(&self, world: &World) -> Bounds {
        world.world_bounds(self.prop).unwrap_or(Bounds::EMPTY)
    }
}

impl Sort {
    /// Whether moving a prop can change the order.
    pub fn depends_on_place(&self) -> bool {
        !matches!(self.key, SortKey::None | SortKey::Priority)
    }

    /// Whether `first` comes before `second`, in an order that does not depend on place.
    pub fn is_before(&self, first: &Found, second: &Found) -> bool {
        let flip = if self.descending { !0 } else { 0 };
        let key = |found: &Found| ((self.key == SortKey::Priority).then_some(found.priority ^ flip), found.position);
        key(first) < key(second)
    }

    pub fn apply<T: Sortable>(&self, world: &World, items: &mut [T]) {
        let flip = if self.descending { !0 } else { 0 };
        let weights = match self.key {
            SortKey::None => return,
            SortKey::Isometric => return sort_isometric(world, items),
            SortKey::Priority => return items.sort_by_key(|item| item.priority() ^ flip),
            SortKey::X => Vec4::X,
            SortKey::Y => Vec4::Y,
            SortKey::Z => Vec4::Z,
            SortKey::Weighted => self.weights,
        };
        items.sort_by_cached_key(|item| {
            ordinal(item.location(world).extend(item.priority() as f32).dot(weights)) ^ flip
        });
    }
}

fn sort_isometric<T: Sortable>(world: &World, items: &mut [T]) {
    let bounds: Vec<Bounds> = items.iter().map(|item| item.bounds(world)).collect();
    let sorted: Vec<T> = back_to_front(&bounds).into_iter().map(|position| items[position]).collect();
    items.copy_from_slice(&sorted);
}
