//! A timer that adds to attributes as it runs. It adds rather than sets, so several can move one attribute.

use smallvec::SmallVec;

use super::timer::Position;
use super::{Action, Kind, Timer};
use crate::ease::Ease;
use crate::graph::{Attr, Node};
use crate::part::packed_part;
use crate::sample::Sample;
use crate::scene::{Color, Transform};
use crate::{Id, World};

#[derive(Clone, Debug)]
pub struct EaseLink {
    target: Id,
    attr: Attr,
    ease: Ease,
    /// The total that the ease adds to the attribute.
    amount: f32,
    /// The rounding error so far. It is added back, so that an ease ends exactly on its goal.
    remainder: f32,
    linked_goal: Option<Box<LinkedGoal>>,
}

/// A goal that is another node's attribute, and may move.
#[derive(Clone, Debug)]
struct LinkedGoal {
    source: Id,
    attr: Attr,
    origin: f32,
}

impl EaseLink {
    pub fn by(target: Id, attr: Attr, amount: f32, ease: Ease) -> Self {
        Self { target, attr, ease, amount, remainder: 0.0, linked_goal: None }
    }

    pub fn chasing(world: &World, target: Id, attr: Attr, source: Id, source_attr: Attr, ease: Ease) -> Self {
        let origin = world.number_attr(target, attr).unwrap_or(0.0);
        let amount = world.number_attr(source, source_attr).unwrap_or(0.0) - origin;
        Self {
            linked_goal: Some(Box::new(LinkedGoal { source, attr: source_attr, origin })),
            ..Self::by(target, attr, amount, ease)
        }
    }

    /// Whether it adds a fixed amount to a transform's location, rotation, scale or pivot, or to a colour's channel.
    fn is_plain(&self) -> bool {
        self.linked_goal.is_none() && (Transform::is_channel(self.attr) || Color::is_channel(self.attr))
    }

    #[inline]
    fn add_to(&mut self, channel: &mut f32, change: f32) {
        let (old, wanted) = (*channel, change + self.remainder);
        *channel += wanted;
        self.remainder = wanted - (*channel - old);
    }

    fn nodes(&self) -> impl Iterator<Item = Id> + use<> {
        [self.target].into_iter().chain(self.linked_goal.as_ref().map(|linked_goal| linked_goal.source))
    }
}

#[derive(Debug, Default)]
pub struct EaseDriver {
    links: SmallVec<[Option<EaseLink>; 2]>,
    /// Set if all links are plain and share one target and one ease, as the links of `moveLoc` do.
    uniform: Option<Uniform>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Uniform {
    target: Id,
    ease: Ease,
    is_color: bool,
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
        let links: SmallVec<[Option<EaseLink>; 2]> = links.into_iter().map(Some).collect();
        let mut keys = links.iter().flatten().map(|link| {
            link.is_plain().then_some(Uniform {
                target: link.target,
                ease: link.ease,
                is_color: Color::is_channel(link.attr),
            })
        });
        let uniform = keys.next().flatten().filter(|&first| keys.all(|key| key == Some(first)));
        self.retain(id, links.iter().flatten().flat_map(EaseLink::nodes));
        self.add(id, EaseDriver { links, uniform });
        self.add(id, Timer::with_length(length));
        self.add(id, Action::new(Kind::Ease));
        self.add(id, Node);
    }

    pub fn reserve_ease_links(&mut self, id: Id, count: usize) {
        let blank = EaseDriver { links: SmallVec::from_elem(None, count), uniform: None };
        let old = std::mem::replace(&mut self.ease_drivers[id], blank);
        self.release(id, old.links.iter().flatten().flat_map(EaseLink::nodes));
    }

    pub fn set_ease_link(&mut self, id: Id, index: usize, link: EaseLink) {
        self.retain(id, link.nodes());
        self.ease_drivers[id].uniform = None;
        let old = self.ease_drivers[id].links[index].replace(link);
        self.release(id, old.iter().flat_map(EaseLink::nodes));
    }

    /// The fast path for a uniform ease that nothing observes and that stays inside its span. For any other ease it
    /// does nothing and returns false.
    #[inline]
    pub(super) fn try_advance_ease_fast(&mut self, id: Id, dt: f32) -> bool {
        let driver = &mut self.ease_drivers[id];
        let Some(Uniform { target, ease, is_color }) = driver.uniform.filter(|_| !self.objects[id].is_observed())
        else {
            return false;
        };
        let Some((before, now)) = self.timers[id].try_advance_fast(dt) else { return false };
        let (from, to) = (ease.at(before), ease.at(now));
        let links = driver.links.iter_mut().flatten();
        if from == to {
            return true;
        }
        if is_color {
            if let Some(color) = self.colors.get_mut(target) {
                links.for_each(|link| color.add_to_channel(link.attr, link.amount * to - link.amount * from));
                self.mark(target);
            }
        } else if let Some(transform) = self.transforms.get_mut(target) {
            for link in links {
                if let Some(channel) = transform.channel_mut(link.attr) {
                    link.add_to(channel, link.amount * to - link.amount * from);
                }
            }
            self.graph.mark_moved(&mut self.objects, target);
        }
        true
    }

    pub(super) fn apply_eases(&mut self, id: Id, before: Position, now: Position) {
        // Taken out so that the loop can change the rest of the world; no script runs before it is put back.
        let mut links = std::mem::take(&mut self.ease_drivers[id].links);
        for link in links.iter_mut().flatten() {
            let (from, to) = (link.ease.at(before.progress), link.ease.at(now.progress));
            let change = match &link.linked_goal {
                None => link.amount * to - link.amount * from + link.amount * (now.cycle - before.cycle),
                Some(linked_goal) => {
                    let old_amount = link.amount;
                    link.amount = self
                        .number_attr(linked_goal.source, linked_goal.attr)
                        .map_or(old_amount, |goal| goal - linked_goal.origin);
                    // Once it has arrived, a continuing ease stays on its goal.
                    link.amount * (to + now.cycle).min(1.0) - old_amount * (from + before.cycle).min(1.0)
                }
            };
            if change == 0.0 {
                continue;
            }
            if let Some(value) = self.transforms.get_mut(link.target).and_then(|target| target.channel_mut(link.attr)) {
                link.add_to(value, change);
                self.mark_moved(link.target);
            } else {
                self.add_to_attr(link.target, link.attr, Sample::Number(change));
            }
        }
        self.ease_drivers[id].links = links;
    }
}
