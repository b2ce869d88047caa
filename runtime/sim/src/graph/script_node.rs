use super::attr::group;
use super::{Attr, NodePart, Value};
use crate::{Event, Host, Id, Part};

/// A node with numbered attributes, whose update is a script's callback.
#[derive(Debug, Default)]
pub struct ScriptNode {
    values: Vec<f32>,
}

impl ScriptNode {
    /// Makes attributes 0 to `count`, so that scripts may count from 0, as Moai did, or from 1.
    pub fn reserve(&mut self, count: usize) {
        self.values = vec![0.0; count + 1];
    }
}

impl Part for ScriptNode {}

impl NodePart for ScriptNode {
    fn attr(&self, attr: Attr) -> Option<Value> {
        self.values.get(attr.index()).filter(|_| attr.group() == group::NUMBERED).copied().map(Value::Number)
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (group::NUMBERED, Some(slot), Value::Number(number)) =
            (attr.group(), self.values.get_mut(attr.index()), value)
        {
            *slot = number;
        }
    }

    fn update(host: &mut dyn Host, id: Id) {
        host.emit(id, Event::CALLBACK, &[]);
    }
}
