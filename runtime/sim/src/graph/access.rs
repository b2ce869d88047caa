//! Reads and writes attributes, whichever part holds them.

use super::attr::{self, group};
use super::{Attr, Hooks, Value};
use crate::sample::Sample;
use crate::{Id, World};

impl World {
    /// An attribute's value, or `None` if the node has no such attribute.
    pub fn attr(&self, id: Id, attr: Attr) -> Option<Value> {
        match attr.group() {
            group::TRANSFORM => self.transforms.get(id)?.attr(attr),
            group::COLOR => self.colors.get(id)?.attr(attr),
            group::PROP => self.props.get(id)?.attr(attr),
            group::INHERITED => None,
            group::TIMER => self.timers.get(id).filter(|_| attr == attr::TIMER_TIME).map(|t| Value::Number(t.time())),
            _ => (self.get::<Hooks>(id)?.attr)(self, id, attr),
        }
    }

    #[inline]
    pub fn number_attr(&self, id: Id, attr: Attr) -> Option<f32> {
        // A server reads these of all that moves.
        let channel = self.transforms.get(id).and_then(|transform| transform.common_channel(attr));
        channel.or_else(|| self.attr(id, attr)?.number())
    }

    /// Writes an attribute and marks the node. A read-only attribute, or a value of the wrong kind, is ignored.
    pub fn set_attr(&mut self, id: Id, attr: Attr, value: Value) {
        self.write_attr(id, attr, value);
        if attr.group() == group::TRANSFORM { self.mark_moved(id) } else { self.mark(id) }
    }

    /// Like [`set_attr`](Self::set_attr), but a transform that has the value already, and no dependants, is not marked.
    #[inline]
    pub(crate) fn change_attr(&mut self, id: Id, attr: Attr, value: Sample) {
        match (self.transforms.get_mut(id).and_then(|transform| transform.channel_mut(attr)), value) {
            (Some(channel), Sample::Number(number)) => {
                if std::mem::replace(channel, number) != number || self.has_dependants(id) {
                    self.mark_moved(id);
                }
            }
            _ => self.set_attr(id, attr, value.into()),
        }
    }

    pub fn add_to_attr(&mut self, id: Id, attr: Attr, change: Sample) {
        if let Some(old) = self.attr(id, attr).and_then(Value::sample) {
            self.set_attr(id, attr, old.plus(change, 1.0).into());
        }
    }

    pub(crate) fn write_attr(&mut self, id: Id, attr: Attr, value: Value) {
        match attr.group() {
            group::TRANSFORM => {
                if let Some(transform) = self.transforms.get_mut(id) {
                    transform.set_attr(attr, value);
                }
            }
            group::COLOR => {
                if let Some(color) = self.colors.get_mut(id) {
                    color.set_attr(attr, value);
                }
            }
            group::PROP => self.set_prop_attr(id, attr, value),
            _ => {
                if let Some(&hooks) = self.get::<Hooks>(id) {
                    (hooks.set_attr)(self, id, attr, value);
                }
            }
        }
    }
}
