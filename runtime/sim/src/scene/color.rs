use glam::Vec4;

use crate::graph::{Attr, Inherited, Value, attr};
use crate::part::packed_part;

#[derive(Clone, Debug)]
pub struct Color {
    pub own: Vec4,
    /// With what is inherited and added, as of the last update.
    pub combined: Vec4,
}

packed_part!(Color, colors);

impl Default for Color {
    fn default() -> Self {
        Self { own: Vec4::ONE, combined: Vec4::ONE }
    }
}

impl Color {
    pub(crate) fn attr(&self, attr: Attr) -> Option<Value> {
        match attr {
            attr::COLOR_TRAIT => Some(Value::Color(self.combined)),
            _ => self.own.as_ref().get(attr.index()).copied().map(Value::Number),
        }
    }

    pub(crate) fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (Some(channel), Value::Number(number)) = (self.own.as_mut().get_mut(attr.index()), value) {
            *channel = number.clamp(0.0, 1.0);
        }
    }

    pub(crate) fn update(&mut self, inherited: &Inherited) {
        self.combined = self.own * inherited.color.unwrap_or(Vec4::ONE) + inherited.added_color.unwrap_or(Vec4::ZERO);
    }
}

/// The nearest colour of eight bits a channel.
#[inline]
pub fn to_bytes(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}
