use std::any::{Any, TypeId};

use crate::{Id, Packed, World};

/// Data that an object can have. `impl Part for T {}` is enough, in any crate; the few parts that every step
/// touches override these methods to live in a [`Packed`] array of the world.
pub trait Part: Any + Sized {
    #[inline]
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.loose.get(id)
    }

    #[inline]
    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        world.loose.get_mut(id)
    }

    fn add(self, world: &mut World, id: Id) {
        world.loose.insert(id, self);
    }

    /// Runs when the object is destroyed. Objects that refer to one another go in any order.
    fn dispose(self, _world: &mut World, _id: Id) {}
}

/// Implements [`Part`] for a type that lives in one of the world's [`Packed`](crate::Packed) arrays.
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

/// The parts that are not packed, by owner.
#[derive(Default)]
pub(crate) struct LooseParts(Packed<Vec<LoosePart>>);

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
    #[inline]
    pub(crate) fn get<T: Part>(&self, id: Id) -> Option<&T> {
        self.0.get(id)?.iter().find(|part| part.kind == TypeId::of::<T>())?.value.downcast_ref()
    }

    #[inline]
    fn get_mut<T: Part>(&mut self, id: Id) -> Option<&mut T> {
        self.0.get_mut(id)?.iter_mut().find(|part| part.kind == TypeId::of::<T>())?.value.downcast_mut()
    }

    fn insert<T: Part>(&mut self, id: Id, value: T) {
        if self.0.get(id).is_none() {
            self.0.insert(id, Vec::new());
        }
        let Some(parts) = self.0.get_mut(id) else { return };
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
        self.0.remove(id).unwrap_or_default()
    }
}
