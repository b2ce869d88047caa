use slotmap::SlotMap;

use crate::action::{Action, Anim, EaseDriver, SteadySpan, Timer, Tree};
use crate::curve::Curve;
use crate::graph::{Graph, NodeState};
use crate::input::Input;
use crate::part::LooseParts;
use crate::scene::deck::Deck;
use crate::scene::{Colors, Interpolation, Partition, Prop, Transform};
use crate::{Event, Packed, Part};

slotmap::new_key_type! {
    /// Names an object. The id of a destroyed object finds nothing.
    pub struct Id;
}

/// A set whose order follows from what has been inserted and removed, and not from the ids, so scripts may see it.
pub type IdSet = indexmap::IndexSet<Id, rustc_hash::FxBuildHasher>;

/// What every object has, whatever its parts.
#[derive(Default)]
pub(crate) struct Object {
    pub(crate) node: NodeState,
    /// A bit for each [`Event`] that has a listener.
    pub(crate) listeners: u16,
    is_internal: bool,
}

impl Object {
    /// Whether a link, a report or a listener would notice an update.
    #[inline]
    pub(crate) fn is_observed(&self) -> bool {
        self.node.vertex().is_some() || self.node.is_reporting() || self.listeners & Event::UPDATE.bit() != 0
    }
}

/// A reference that keeps its target alive for as long as its owner lives. Set it with [`World::set_held`].
#[derive(Debug, Default)]
pub struct Held(Option<Id>);

impl Held {
    pub const NONE: Self = Self(None);

    #[inline]
    pub fn get(&self) -> Option<Id> {
        self.0
    }
}

/// A change to a reference between objects. The world frees nothing by itself: Lua's garbage collector learns of the
/// world's references from these changes, and decides what to destroy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Retain { owner: Id, target: Id },
    Release { owner: Id, target: Id },
}

/// Every object, and the state of the step.
#[derive(Default)]
pub struct World {
    pub(crate) objects: SlotMap<Id, Object>,
    pub(crate) loose: LooseParts,
    pub transforms: Packed<Transform>,
    pub colors: Colors,
    pub props: Packed<Prop>,
    pub partitions: Packed<Partition>,
    pub(crate) decks: Packed<Deck>,
    pub(crate) actions: Packed<Action>,
    pub(crate) timers: Packed<Timer>,
    pub(crate) ease_drivers: Packed<EaseDriver>,
    pub(crate) anims: Packed<Anim>,
    pub(crate) steady_spans: Packed<SteadySpan>,
    pub(crate) curves: Packed<Curve>,

    pub input: Input,
    /// `None` unless frames are drawn between steps.
    pub interpolation: Option<Interpolation>,
    pub(crate) tree: Tree,
    pub(crate) graph: Graph,
    /// Decks whose shape has changed since their props were last told.
    pub(crate) changed_decks: Vec<Id>,
    /// Grows whenever a deck may have changed.
    pub(crate) deck_revision: u64,
    /// Changes whenever a curve may have, or something other than its animation has set a prop's index.
    pub(crate) anim_revision: u32,
    pub(crate) maps_sorted_by_tile: usize,
    /// Seconds simulated, not counting the step under way.
    pub elapsed: f64,
    /// Changes that the collector has yet to learn of, oldest first.
    pub holds: Vec<Hold>,
}

impl World {
    /// Makes an object with no parts.
    pub fn create(&mut self) -> Id {
        self.objects.insert(Object::default())
    }

    /// Makes an object that scripts never see. The garbage collector ignores it, so the caller must destroy it.
    pub fn create_internal(&mut self) -> Id {
        self.objects.insert(Object { is_internal: true, ..Object::default() })
    }

    /// Removes an object and every trace of it, without calling any listener.
    pub fn destroy(&mut self, id: Id) {
        if !self.contains(id) {
            return;
        }
        for part in self.loose.remove_all(id) {
            part.dispose(self, id);
        }
        self.destroy_prop(id);
        self.destroy_partition(id);
        self.destroy_action(id);
        self.destroy_links(id);
        self.transforms.remove(id);
        self.colors.remove(id);
        self.decks.remove(id);
        self.timers.remove(id);
        self.ease_drivers.remove(id);
        self.anims.remove(id);
        self.steady_spans.remove(id);
        self.curves.remove(id);
        self.objects.remove(id);
    }

    pub fn contains(&self, id: Id) -> bool {
        self.objects.contains_key(id)
    }

    /// Every object, in an order that scripts must not be able to see.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = Id> {
        self.objects.keys()
    }

    /// Like [`ids`](Self::ids), without the internal objects.
    pub fn script_ids(&self) -> impl Iterator<Item = Id> {
        self.objects.iter().filter(|(_, object)| !object.is_internal).map(|(id, _)| id)
    }

    /// Gives an object a part, in place of any of the same type.
    pub fn add<P: Part>(&mut self, id: Id, part: P) {
        part.add(self, id);
    }

    #[inline]
    pub fn get<P: Part>(&self, id: Id) -> Option<&P> {
        P::get(self, id)
    }

    #[inline]
    pub fn get_mut<P: Part>(&mut self, id: Id) -> Option<&mut P> {
        P::get_mut(self, id)
    }

    /// An object's part, which is made if it has none.
    pub fn get_or_add<P: Part + Default>(&mut self, id: Id) -> &mut P {
        if self.get::<P>(id).is_none() {
            self.add(id, P::default());
        }
        self.get_mut(id).expect("the part has just been added")
    }

    /// The part of the object that a reference points to.
    #[inline]
    pub fn follow<P: Part>(&self, reference: &Held) -> Option<&P> {
        self.get(reference.0?)
    }

    #[inline]
    pub fn listens(&self, id: Id, event: Event) -> bool {
        self.objects.get(id).is_some_and(|object| object.listeners & event.bit() != 0)
    }

    pub fn set_listens(&mut self, id: Id, event: Event, listens: bool) {
        if listens && event == Event::UPDATE {
            self.note_new_dependant(id);
        }
        if let Some(object) = self.objects.get_mut(id) {
            object.listeners = (object.listeners & !event.bit()) | if listens { event.bit() } else { 0 };
        }
    }

    /// Points a field of one of `owner`'s parts at `target`.
    pub fn set_held<P: Part>(&mut self, owner: Id, target: Option<Id>, field: impl FnOnce(&mut P) -> &mut Held) {
        let Some(part) = self.get_mut::<P>(owner) else { return };
        let old = std::mem::replace(&mut field(part).0, target);
        if old != target {
            self.retain(owner, target);
            self.release(owner, old);
        }
    }

    /// Makes `owner` keep each target alive until a matching call to [`release`](Self::release).
    pub fn retain(&mut self, owner: Id, targets: impl IntoIterator<Item = Id>) {
        self.holds.extend(targets.into_iter().map(|target| Hold::Retain { owner, target }));
    }

    pub fn release(&mut self, owner: Id, targets: impl IntoIterator<Item = Id>) {
        self.holds.extend(targets.into_iter().map(|target| Hold::Release { owner, target }));
    }
}
