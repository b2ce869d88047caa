//! Keyframed curves of numbers, vectors or rotations.

use std::ops::{Range, RangeInclusive};

use crate::ease::Ease;
use crate::graph::{Attr, NodePart, Value, attr};
pub use crate::sample::{Sample, from_angles, to_angles};
use crate::{Host, Id, Part, World};

/// What a curve gives outside the span of its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
    /// Repeats, each time from where the last time ended.
    Append,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub time: f32,
    pub value: Sample,
    /// The ease from this key to the next.
    pub ease: Ease,
    pub weight: f32,
}

/// Keys in order of time. As a node, it turns its time attribute into its value attribute.
#[derive(Debug)]
pub struct Curve {
    keys: Vec<Key>,
    /// How many keys are earlier than the key before them. Scripts may set any times.
    out_of_order: usize,
    pub wrap: Wrap,
    /// An animation has been linked to it.
    pub(crate) is_animated: bool,
    zero: Sample,
    time: f32,
    value: Sample,
}

impl Curve {
    /// A curve with no keys, whose values are of the kind of `zero`.
    pub fn new(zero: Sample) -> Self {
        Self { keys: Vec::new(), out_of_order: 0, wrap: Wrap::Clamp, is_animated: false, zero, time: 0.0, value: zero }
    }

    pub fn zero(&self) -> Sample {
        self.zero
    }

    pub fn reserve(&mut self, count: usize) {
        self.keys = vec![Key { time: 0.0, value: self.zero, ease: Ease::Smooth, weight: 1.0 }; count];
        self.out_of_order = 0;
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub fn set_key(&mut self, position: usize, key: Key) {
        let neighbours = position.saturating_sub(1)..self.keys.len().min(position + 2);
        let out_of_order = |keys: &[Key]| keys.windows(2).filter(|pair| !pair.is_sorted_by_key(|key| key.time)).count();
        self.out_of_order -= out_of_order(&self.keys[neighbours.clone()]);
        self.keys[position] = key;
        self.out_of_order += out_of_order(&self.keys[neighbours]);
    }

    /// The keys within a span of time, each with its position.
    pub fn keys_within(&self, times: RangeInclusive<f32>) -> impl Iterator<Item = (usize, &Key)> {
        let candidates = match self.out_of_order {
            0 => {
                self.keys.partition_point(|key| key.time < *times.start())
                    ..self.keys.partition_point(|key| key.time <= *times.end())
            }
            _ => 0..self.keys.len(),
        };
        candidates.map(|position| (position, &self.keys[position])).filter(move |(_, key)| times.contains(&key.time))
    }

    /// The time from the first key to the last.
    pub fn length(&self) -> f32 {
        self.keys.first().zip(self.keys.last()).map_or(0.0, |(first, last)| last.time - first.time)
    }

    pub fn at(&self, time: f32) -> Sample {
        let Some((first, last)) = self.keys.first().zip(self.keys.last()) else { return self.zero };
        let length = last.time - first.time;
        if self.wrap == Wrap::Clamp || length <= 0.0 {
            return self.within(time);
        }
        let cycle = ((time - first.time) / length).floor();
        let wrapped = time - cycle * length;
        match self.wrap {
            Wrap::Mirror if cycle % 2.0 != 0.0 => self.within(last.time - (wrapped - first.time)),
            Wrap::Append => self.within(wrapped).plus(last.value.since(first.value), cycle),
            _ => self.within(wrapped),
        }
    }

    /// If a time lies between two keys with a flat ease, returns the value there, and times that all have that value.
    pub(crate) fn flat_part(&self, time: f32) -> Option<(Sample, Range<f32>)> {
        let next = self.keys.partition_point(|key| key.time <= time);
        let (from, to) = (self.keys.get(next.checked_sub(1)?)?, self.keys.get(next)?);
        // Just before the next key, rounding may give that key's value.
        let times = from.time..to.time - 4.0 * f32::EPSILON * (to.time.abs() + from.time.abs());
        (from.ease == Ease::Flat && self.out_of_order == 0 && times.contains(&time)).then_some((from.value, times))
    }

    fn within(&self, time: f32) -> Sample {
        let next = self.keys.partition_point(|key| key.time <= time);
        let from = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next) {
            Some(to) if to.time > from.time && time > from.time => {
                let progress = (time - from.time) / (to.time - from.time);
                from.value.toward(to.value, from.ease.weighted(progress, from.weight))
            }
            _ => from.value,
        }
    }
}

impl Part for Curve {
    #[inline]
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.curves.get(id)
    }

    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        if world.curves.get(id)?.is_animated {
            world.end_steady_spans();
        }
        world.curves.get_mut(id)
    }

    fn add(self, world: &mut World, id: Id) {
        world.curves.insert(id, self);
    }
}

impl NodePart for Curve {
    fn attr(&self, attr: Attr) -> Option<Value> {
        match attr {
            attr::CURVE_TIME => Some(Value::Number(self.time)),
            attr::CURVE_VALUE => Some(self.value.into()),
            _ => None,
        }
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (attr::CURVE_TIME, Value::Number(time)) = (attr, value) {
            self.time = time;
        }
    }

    fn update(host: &mut dyn Host, id: Id) {
        if let Some(curve) = host.world().curves.get_mut(id) {
            curve.value = curve.at(curve.time);
        }
    }
}
