use std::ops::Index;

use glam::Vec4;
use slotmap::SecondaryMap;

use crate::graph::{Attr, Inherited, Value, attr};
use crate::{Id, Packed, Part, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Color {
    pub own: Vec4,
    /// The colour after inherited and added colours are applied, as of the last update.
    pub combined: Vec4,
}

/// All colours. Most are never set and stay white, and those take no room.
#[derive(Default)]
pub struct Colors {
    /// Each with whether its own colour has straight alpha.
    owners: SecondaryMap<Id, bool>,
    changed: Packed<Color>,
}

impl Colors {
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Color> {
        self.changed.get(id).or_else(|| self.owners.contains_key(id).then_some(&Color::WHITE))
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut Color> {
        if self.changed.get(id).is_none() && self.owners.contains_key(id) {
            self.changed.insert(id, Color::WHITE);
        }
        self.changed.get_mut(id)
    }

    pub fn is_straight(&self, id: Id) -> bool {
        self.owners.get(id) == Some(&true)
    }

    pub fn set_straight(&mut self, id: Id, is_straight: bool) {
        self.owners.get_mut(id).into_iter().for_each(|old| *old = is_straight);
    }

    pub(crate) fn update(&mut self, id: Id, inherited: &Inherited) {
        let Some(&Color { mut own, combined: old }) = self.get(id) else { return };
        if own.w != 1.0 && self.is_straight(id) {
            own = (own * own.w).with_w(own.w);
        }
        let combined = own * inherited.color.unwrap_or(Vec4::ONE) + inherited.added_color.unwrap_or(Vec4::ZERO);
        if combined != old
            && let Some(color) = self.get_mut(id)
        {
            color.combined = combined;
        }
    }

    pub(crate) fn remove(&mut self, id: Id) {
        self.owners.remove(id);
        self.changed.remove(id);
    }
}

impl Index<Id> for Colors {
    type Output = Color;

    #[inline]
    fn index(&self, id: Id) -> &Color {
        self.changed.get(id).unwrap_or(&Color::WHITE)
    }
}

impl Part for Color {
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.colors.get(id)
    }

    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        world.colors.get_mut(id)
    }

    fn add(self, world: &mut World, id: Id) {
        world.colors.remove(id);
        world.colors.owners.insert(id, false);
        if self != Self::WHITE {
            world.colors.changed.insert(id, self);
        }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Color {
    const WHITE: Self = Self { own: Vec4::ONE, combined: Vec4::ONE };

    pub(crate) fn attr(&self, attr: Attr) -> Option<Value> {
        match attr {
            attr::COLOR_TRAIT => Some(Value::Color(self.combined)),
            _ => self.own.as_ref().get(attr.index()).copied().map(Value::Number),
        }
    }

    pub(crate) fn is_channel(attr: Attr) -> bool {
        attr.group() == attr::group::COLOR && attr.index() < 4
    }

    #[inline]
    pub(crate) fn add_to_channel(&mut self, attr: Attr, change: f32) {
        self.set_attr(attr, Value::Number(self.own[attr.index()] + change));
    }

    #[inline]
    pub(crate) fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (Some(channel), Value::Number(number)) = (self.own.as_mut().get_mut(attr.index()), value) {
            *channel = number.clamp(0.0, 1.0);
        }
    }
}

/// The nearest colour of eight bits a channel.
#[inline]
pub fn to_bytes(color: Vec4) -> [u8; 4] {
    // Casts would take one channel at a time. From this number up, a float's lowest bits are its whole part.
    const WHOLE: Vec4 = Vec4::splat((1 << 23) as f32);
    let scaled = color * 255.0 + 0.5;
    let scaled = Vec4::select(scaled.cmpgt(Vec4::ZERO), scaled.min(Vec4::splat(255.0)), Vec4::ZERO);
    let rounded = scaled + WHOLE;
    let floor = Vec4::select((rounded - WHOLE).cmpgt(scaled), rounded - 1.0, rounded);
    floor.to_array().map(|channel| channel.to_bits() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_become_the_bytes_that_a_cast_gives() {
        let halves = (-20..600).map(|half| half as f32 / 510.0);
        for channel in halves.chain([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e20]) {
            assert_eq!(to_bytes(Vec4::splat(channel)), [(channel * 255.0 + 0.5) as u8; 4], "{channel}");
        }
    }
}
