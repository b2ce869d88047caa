use std::any::{Any, TypeId};
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use crate::{Id, World};

/// Data that an object can have. `impl Part for T {}` is enough, in any crate; the few parts that every step
/// touches override these methods to live in a [`Packed`] array of the world.
pub trait Part: Any + Sized {
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.loose.get(id)
    }

    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        world.loose.get_mut(id)
    }

    fn add(self, world: &mut World, id: Id) {
        world.loose.insert(id, self);
    }

    /// Runs when the object is destroyed. Objects that refer to one another go in any order.
    fn dispose(self, _world: &mut World, _id: Id) {}
}

/// Implements [`Part`] for a type that lives in one of the world's [`Packed`] arrays.
macro_rules! packed_part {
    ($type:ty, $field:ident) => {
        impl $crate::Part for $type {
            #[inline]
            fn get(world: &$crate::World, id: $crate::Id) -> Option<&Self> {
                world.$field.get(id)
            }

            #[inline]
            fn get_mut(world: &mut $crate::World, id: $crate::Id) -> Option<&mut Self> {
                world.$field.get_mut(id)
            }

            fn add(self, world: &mut $crate::World, id: $crate::Id) {
                world.$field.insert(id, self);
            }
        }
    };
}
pub(crate) use packed_part;

/// All parts of one type, side by side in memory.
pub struct Packed<T> {
    positions: SecondaryMap<Id, u32>,
    values: Vec<T>,
    owners: Vec<Id>,
}

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self { positions: SecondaryMap::new(), values: Vec::new(), owners: Vec::new() }
    }
}

impl<T> Packed<T> {
    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        self.values.get(*self.positions.get(id)? as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.values.get_mut(*self.positions.get(id)? as usize)
    }

    pub(crate) fn insert(&mut self, id: Id, value: T) {
        if let Some(old) = self.get_mut(id) {
            *old = value;
            return;
        }
        self.positions.insert(id, self.values.len() as u32);
        self.values.push(value);
        self.owners.push(id);
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<T> {
        let position = self.positions.remove(id)?;
        self.owners.swap_remove(position as usize);
        if let Some(&moved) = self.owners.get(position as usize) {
            self.positions[moved] = position;
        }
        Some(self.values.swap_remove(position as usize))
    }

    /// The order depends on when objects were destroyed, so scripts must not be able to see it.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut()
    }
}

impl<T> Index<Id> for Packed<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        &self.values[self.positions[id] as usize]
    }
}

impl<T> IndexMut<Id> for Packed<T> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.values[self.positions[id] as usize]
    }
}

/// The parts that are not packed, by owner.
#[derive(Default)]
pub(crate) struct LooseParts(FxHashMap<Id, Vec<LoosePart>>);

pub(crate) struct LoosePart {
    kind: TypeId,
    value: Box<dyn Any>,
    dispose: fn(Box<dyn Any>, &mut World, Id),
}

impl LoosePart {
    pub(crate) fn dispose(self, world: &mut World, id: Id) {
        (self.dispose)(self.value, world, id);
    }
}

impl LooseParts {
    pub(crate) fn get<T: Part>(&self, id: Id) -> Option<&T> {
        self.0.get(&id)?.iter().find(|part| part.kind == TypeId::of::<T>())?.value.downcast_ref()
    }

    fn get_mut<T: Part>(&mut self, id: Id) -> Option<&mut T> {
        self.0.get_mut(&id)?.iter_mut().find(|part| part.kind == TypeId::of::<T>())?.value.downcast_mut()
    }

    fn insert<T: Part>(&mut self, id: Id, value: T) {
        let parts = self.0.entry(id).or_default();
        parts.retain(|part| part.kind != TypeId::of::<T>());
        parts.push(LoosePart {
            kind: TypeId::of::<T>(),
            value: Box::new(value),
            dispose: |value, world, id| {
                if let Ok(value) = value.downcast::<T>() {
                    value.dispose(world, id);
                }
            },
        });
    }

    pub(crate) fn remove_all(&mut self, id: Id) -> Vec<LoosePart> {
        self.0.remove(&id).unwrap_or_default()
    }
}
