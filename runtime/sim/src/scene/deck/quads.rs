use super::{Shape, Sprite, select};
use crate::World;

/// A deck whose items are one sprite each.
#[derive(Debug, Default)]
pub struct Quads(pub Vec<Sprite>);

impl Shape for Quads {
    fn sprites(&self, _: &World, number: u32, sprite: &mut dyn FnMut(Sprite)) {
        select(&self.0, number).copied().into_iter().for_each(sprite);
    }
}
