//! Lets a frame be drawn between two steps, with each transform part of the way from where it was to where it is.

use glam::Affine3A;
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use crate::graph::attr;
use crate::{Id, World};

/// How many parents up a jump is looked for. It also ends a cycle of parents.
const MAX_ANCESTORS: usize = 64;

#[derive(Default)]
pub struct Interpolation {
    /// Each transform's matrix at the end of the last step. `None` until a step has run.
    last: Option<SecondaryMap<Id, Affine3A>>,
    /// The transforms that the last step has changed, with their matrices before and after.
    moves: Vec<(Id, Affine3A, Affine3A)>,
    /// These transforms, and their children, are drawn at their new places at once.
    jumps: FxHashSet<Id>,
}

impl Interpolation {
    /// Makes a transform's move in the next node phase a jump.
    pub fn skip(&mut self, id: Id) {
        self.jumps.insert(id);
    }

    /// Call it when a step is left out, as in a pause.
    pub fn hold_still(&mut self) {
        self.moves.clear();
    }
}

/// A flip or a half turn is not blended, because it would pass through a size of nothing.
fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
    let is_gradual = from.x_axis.dot(to.x_axis) >= 0.0 && from.y_axis.dot(to.y_axis) >= 0.0;
    let matrix3 = if is_gradual { from.matrix3 + (to.matrix3 - from.matrix3) * fraction } else { to.matrix3 };
    Affine3A { matrix3, translation: from.translation.lerp(to.translation, fraction) }
}

impl World {
    /// Notes how the first `count` dirty nodes have moved.
    pub(crate) fn note_moves(&mut self, count: usize) {
        let Some(mut interpolation) = self.interpolation.take() else { return };
        let Interpolation { last, moves, jumps } = &mut interpolation;
        let matrix_of = |id| Some((id, self.transforms.get(id)?.world));
        let last = last.get_or_insert_with(|| self.ids().filter_map(matrix_of).collect());
        let has_jumped = |id| {
            let parent =
                |&id: &Id| self.attr_link(id, attr::INHERIT_TRANSFORM).or(self.attr_link(id, attr::INHERIT_LOC));
            let ancestors = std::iter::successors(Some(id), |id| parent(id).map(|(parent, _)| parent));
            !jumps.is_empty() && ancestors.take(MAX_ANCESTORS).any(|id| jumps.contains(&id))
        };
        moves.clear();
        for (id, now) in self.graph.schedule.dirty[..count].iter().filter_map(|&id| matrix_of(id)) {
            let before = last.insert(id, now).filter(|&before| before != now && !has_jumped(id));
            moves.extend(before.map(|before| (id, before, now)));
        }
        jumps.clear();
        self.interpolation = Some(interpolation);
    }

    /// Moves the transforms back to a `fraction` of the last step. Call [`end_blend`](Self::end_blend) after drawing.
    pub fn begin_blend(&mut self, fraction: f32) {
        self.swap_matrices(|before, after| (*after, blend(before, after, fraction)));
    }

    pub fn end_blend(&mut self, fraction: f32) {
        self.swap_matrices(|before, after| (blend(before, after, fraction), *after));
    }

    /// `exchange` gives the matrix that is expected, and the one to put in its place. A transform that a script has
    /// updated meanwhile is left alone.
    fn swap_matrices(&mut self, exchange: impl Fn(&Affine3A, &Affine3A) -> (Affine3A, Affine3A)) {
        for (id, before, after) in self.interpolation.iter().flat_map(|interpolation| &interpolation.moves) {
            let (expected, new) = exchange(before, after);
            let Some(transform) = self.transforms.get_mut(*id).filter(|it| it.world == expected && new.is_finite())
            else {
                continue;
            };
            transform.world = new;
            self.props.get(*id).into_iter().for_each(|prop| prop.note_redraw(&mut self.partitions));
        }
    }
}
