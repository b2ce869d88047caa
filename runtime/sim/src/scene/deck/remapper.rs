use super::{flag, item_number};
use crate::Part;
use crate::graph::{Attr, NodePart, Value};

/// Swaps one deck index for another. Attribute `n` is what index `n` becomes, so animations can drive it.
#[derive(Debug, Default)]
pub struct Remapper {
    pub targets: Vec<u32>,
    /// Indices up to this one are left alone.
    pub base: u32,
}

impl Remapper {
    fn position(&self, number: u32) -> Option<usize> {
        (number > self.base && number as usize <= self.targets.len()).then(|| number as usize - 1)
    }

    /// Flips on the index and on its target cancel out.
    pub fn map(&self, index: u32) -> u32 {
        let Some(position) = self.position(item_number(index)) else { return index };
        (self.targets[position] ^ (index & (flag::X_FLIP | flag::Y_FLIP))) | (index & flag::HIDDEN)
    }
}

impl Part for Remapper {}

impl NodePart for Remapper {
    fn attr(&self, attr: Attr) -> Option<Value> {
        Some(Value::Number(self.targets[self.position(attr.0)?] as f32))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (Some(position), Value::Number(target)) = (self.position(attr.0), value) {
            self.targets[position] = target as u32;
        }
    }
}
