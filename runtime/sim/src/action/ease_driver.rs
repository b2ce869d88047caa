//! A timer that adds to attributes as it runs. It adds rather than sets, so several can move one attribute.

use smallvec::SmallVec;

use super::timer::Position;
use super::{Action, Kind, Timer};
use crate::curve::Sample;
use crate::ease::Ease;
use crate::graph::{Attr, Node};
use crate::part::packed_part;
use crate::{Id, World};

#[derive(Clone, Debug)]
pub struct EaseLink {
    target: Id,
    attr: Attr,
    ease: Ease,
    /// What the whole ease adds.
    amount: f32,
    /// What rounding has swallowed so far, so that an ease lands on its goal.
    residue: f32,
    chase: Option<Box<Chase>>,
}

/// A goal that is another node's attribute, and may move.
#[derive(Clone, Debug)]
struct Chase {
    source: Id,
    attr: Attr,
    origin: f32,
}

impl EaseLink {
    pub fn by(target: Id, attr: Attr, amount: f32, ease: Ease) -> Self {
        Self { target, attr, ease, amount, residue: 0.0, chase: None }
    }

    pub fn chasing(world: &World, target: Id, attr: Attr, source: Id, source_attr: Attr, ease: Ease) -> Self {
        let origin = world.number_attr(target, attr).unwrap_or(0.0);
        let amount = world.number_attr(source, source_attr).unwrap_or(0.0) - origin;
        Self {
            chase: Some(Box::new(Chase { source, attr: source_attr, origin })),
            ..Self::by(target, attr, amount, ease)
        }
    }

    fn nodes(&self) -> impl Iterator<Item = Id> + use<> {
        [self.target].into_iter().chain(self.chase.as_ref().map(|chase| chase.source))
    }
}

#[derive(Debug, Default)]
pub struct EaseDriver {
    links: SmallVec<[Option<EaseLink>; 2]>,
}

packed_part!(EaseDriver, ease_drivers);

impl EaseDriver {
    pub fn link_count(&self) -> usize {
        self.links.len()
    }
}

impl World {
    /// Makes `id` an ease of `length` seconds, not yet started.
    pub fn add_ease_driver(&mut self, id: Id, length: f32, links: impl IntoIterator<Item = EaseLink>) {
        let links: SmallVec<_> = links.into_iter().map(Some).collect();
        self.retain(id, links.iter().flatten().flat_map(EaseLink::nodes));
        self.add(id, EaseDriver { links });
        self.add(id, Timer::with_length(length));
        self.add(id, Action::new(Kind::Ease));
        self.add(id, Node);
    }

    pub fn reserve_ease_links(&mut self, id: Id, count: usize) {
        let old = std::mem::replace(&mut self.ease_drivers[id].links, SmallVec::from_elem(None, count));
        self.release(id, old.iter().flatten().flat_map(EaseLink::nodes));
    }

    pub fn set_ease_link(&mut self, id: Id, index: usize, link: EaseLink) {
        self.retain(id, link.nodes());
        let old = self.ease_drivers[id].links[index].replace(link);
        self.release(id, old.iter().flat_map(EaseLink::nodes));
    }

    #[inline]
    pub(super) fn apply_eases(&mut self, id: Id, before: Position, now: Position) {
        // Taken out so that the loop can change the rest of the world; no script runs before it is put back.
        let mut links = std::mem::take(&mut self.ease_drivers[id].links);
        let mut shared: Option<(Ease, f32, f32)> = None;
        for link in links.iter_mut().flatten() {
            let (_, from, to) = *match &mut shared {
                Some(known) if known.0 == link.ease => known,
                _ => shared.insert((link.ease, link.ease.at(before.progress), link.ease.at(now.progress))),
            };
            let change = match &link.chase {
                None => link.amount * to - link.amount * from + link.amount * (now.cycle - before.cycle),
                Some(chase) => {
                    let old_amount = link.amount;
                    link.amount =
                        self.number_attr(chase.source, chase.attr).map_or(old_amount, |goal| goal - chase.origin);
                    // Once it has arrived, a continuing ease stays on its goal.
                    link.amount * (to + now.cycle).min(1.0) - old_amount * (from + before.cycle).min(1.0)
                }
            };
            if change == 0.0 {
                continue;
            }
            if let Some(value) = self.transforms.get_mut(link.target).and_then(|target| target.channel_mut(link.attr)) {
                let (old, wanted) = (*value, change + link.residue);
                *value += wanted;
                link.residue = wanted - (*value - old);
                self.mark_moved(link.target);
            } else {
                self.add_to_attr(link.target, link.attr, Sample::Number(change));
            }
        }
        self.ease_drivers[id].links = links;
    }
}
