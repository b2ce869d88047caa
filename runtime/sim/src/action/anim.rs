//! A timer that drives attributes from curves.

use std::ops::Range;

use smallvec::SmallVec;

use crate::curve::Curve;
use crate::graph::{Attr, attr};
use crate::part::packed_part;
use crate::sample::Sample;
use crate::{Id, World};

#[derive(Clone, Copy, Debug)]
pub struct AnimLink {
    pub curve: Id,
    pub target: Id,
    pub attr: Attr,
    /// Adds the curve's change instead of setting its value.
    pub relative: bool,
}

#[derive(Debug, Default)]
pub struct Anim {
    links: SmallVec<[Option<AnimLink>; 1]>,
    length: f32,
}

packed_part!(Anim, anims);

/// The times for which a flip-book animation shows its present frame, so that it has nothing to do.
pub(crate) struct SteadySpan {
    times: Range<f32>,
    /// The span holds only while [`World::anim_revision`] has this value.
    revision: u32,
}

impl Anim {
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// The length of the longest curve linked.
    pub fn length(&self) -> f32 {
        self.length
    }
}

impl World {
    pub fn reserve_anim_links(&mut self, id: Id, count: usize) {
        let Some(anim) = self.anims.get_mut(id) else { return };
        let old = std::mem::replace(anim, Anim { links: SmallVec::from_elem(None, count), length: 0.0 });
        self.steady_spans.remove(id);
        self.release(id, old.links.iter().flatten().flat_map(|link| [link.curve, link.target]));
    }

    /// Sets a link, and ends the timer's span where the longest curve ends.
    pub fn set_anim_link(&mut self, id: Id, index: usize, link: AnimLink) {
        let curve_length = self.curves.get(link.curve).map_or(0.0, Curve::length);
        self.curves.get_mut(link.curve).into_iter().for_each(|curve| curve.is_animated = true);
        let Some(anim) = self.anims.get_mut(id) else { return };
        anim.length = anim.length.max(curve_length);
        let (old, length) = (anim.links[index].replace(link), anim.length);
        self.timers[id].end = length;
        self.steady_spans.remove(id);
        self.retain(id, [link.curve, link.target]);
        self.release(id, old.iter().flat_map(|link| [link.curve, link.target]));
    }

    /// Makes every animation apply its links at its next visit.
    pub(crate) fn end_steady_spans(&mut self) {
        self.anim_revision = self.anim_revision.wrapping_add(1);
    }

    /// The fast path for an animation that nothing observes and that stays inside its span. For any other animation it
    /// does nothing and returns false.
    #[inline]
    pub(super) fn try_advance_anim_fast(&mut self, id: Id, dt: f32) -> bool {
        let timer = &mut self.timers[id];
        let before = timer.time();
        if self.objects[id].is_observed() || timer.try_advance_fast(dt).is_none() {
            return false;
        }
        let now = timer.time();
        let is_steady = |span: &SteadySpan| span.revision == self.anim_revision && span.times.contains(&now);
        if !self.steady_spans.get(id).is_some_and(is_steady) {
            apply_anim(self, id, before, now);
        }
        true
    }
}

/// Sets absolute links to their values at `to`, and adds to relative ones their change since `from`.
pub fn apply_anim(world: &mut World, id: Id, from: f32, to: f32) {
    let mut steady = f32::NEG_INFINITY..f32::INFINITY;
    for position in 0..world.anims.get(id).map_or(0, Anim::link_count) {
        let Some(link) = world.anims[id].links[position] else { continue };
        let Some(curve) = world.curves.get(link.curve).filter(|curve| curve.key_count() > 0) else { continue };
        let flat = (link.attr == attr::INDEX && !link.relative).then(|| curve.flat_part(to)).flatten();
        if let Some((Sample::Number(index), times)) = flat {
            let times = if world.has_dependants(link.target) { 0.0..0.0 } else { times };
            steady = steady.start.max(times.start)..steady.end.min(times.end);
            world.animate_index(link.target, index as u32, id);
            continue;
        }
        steady = 0.0..0.0;
        if !link.relative {
            world.change_attr(link.target, link.attr, curve.at(to));
        } else if from != to {
            world.add_to_attr(link.target, link.attr, curve.at(to).since(curve.at(from)));
        }
    }
    let span = SteadySpan { times: steady, revision: world.anim_revision };
    match world.steady_spans.get_mut(id) {
        Some(old) => *old = span,
        None if !span.times.is_empty() => world.steady_spans.insert(id, span),
        None => {}
    }
}
