use super::{Shape, Sprite, select};
use crate::World;
use crate::geometry::Bounds;

/// A deck that shows one sprite, whatever the index.
#[derive(Debug)]
pub struct Single(pub Sprite);

impl Shape for Single {
    fn sprites(&self, _: &World, _: u32, sprite: &mut dyn FnMut(Sprite)) {
        sprite(self.0);
    }

    fn has_fixed_bounds(&self) -> bool {
        true
    }

    fn bounds(&self, _: &World, _: u32) -> Bounds {
        self.0.corners.into()
    }
}

/// A deck whose items are one sprite each.
#[derive(Debug, Default)]
pub struct Quads(pub Vec<Sprite>);

impl Shape for Quads {
    fn sprites(&self, _: &World, number: u32, sprite: &mut dyn FnMut(Sprite)) {
        select(&self.0, number).copied().into_iter().for_each(sprite);
    }

    fn has_fixed_bounds(&self) -> bool {
        self.0.len() == 1
    }

    fn item_count(&self) -> usize {
        self.0.len()
    }
}
