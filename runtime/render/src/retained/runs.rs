//! Divides a layer's retained props into runs that each take one draw call.

use std::ops::Range;

use moai_sim::Id;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Table;
use crate::draw_list::{LONG_STREAK, MAX_BATCH_TEXTURES, SpriteInstance};
use crate::prop::Style;

/// Shorter runs are not worth a draw call of their own. In the draw list they may share one with their neighbours.
const MIN_RUN: usize = 32;

/// How a prop is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Method {
    /// From its retained instance.
    Sprite(Style),
    /// As an instance of the mesh that is its deck.
    Mesh(Style, Id),
    /// Anew in each frame.
    General,
}

/// Gives each [`Method`] a number, so that they are cheap to store and to compare.
#[derive(Default)]
pub(super) struct Methods {
    all: Vec<Method>,
    numbers: FxHashMap<Method, u32>,
}

impl Methods {
    /// Stands for a prop that has nothing to draw, and so fits in any run.
    pub(super) const NONE: u32 = u32::MAX;

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// `likely` is a number to try first.
    #[inline]
    pub(super) fn number(&mut self, method: Method, likely: u32) -> u32 {
        if self.all.get(likely as usize) == Some(&method) {
            return likely;
        }
        *self.numbers.entry(method).or_insert_with(|| {
            self.all.push(method);
            self.all.len() as u32 - 1
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum RunKind {
    /// The textures come after the style's own.
    Sprites(Style, SmallVec<[Id; MAX_BATCH_TEXTURES - 1]>),
    Meshes(Style, Id),
    General,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) kind: RunKind,
    pub(crate) slots: Range<u32>,
}

impl Run {
    pub(super) fn is_general(&self) -> bool {
        matches!(self.kind, RunKind::General)
    }

    /// Returns the number of the texture that a prop has in this run, if the prop can join it.
    fn admit(&mut self, method: Method, streak: usize) -> Option<u32> {
        match (&mut self.kind, method) {
            (RunKind::Sprites(own, _), Method::Sprite(style)) if *own == style => Some(0),
            (RunKind::Sprites(own, more), Method::Sprite(style)) => {
                let differs_in_texture = Style { texture: own.texture, ..style } == *own && own.texture.is_some();
                let texture =
                    style.texture.filter(|_| differs_in_texture && own.shader.is_none() && streak < LONG_STREAK)?;
                let known = more.iter().position(|&known| known == texture);
                if known.is_none() && more.len() < MAX_BATCH_TEXTURES - 1 {
                    more.push(texture);
                    return Some(more.len() as u32);
                }
                Some(known? as u32 + 1)
            }
            (RunKind::Meshes(own, deck), Method::Mesh(style, mesh)) => ((*own, *deck) == (style, mesh)).then_some(0),
            (RunKind::General, Method::General) => Some(0),
            _ => None,
        }
    }
}

/// Makes the runs for props with these method numbers, and tells each sprite which of its run's textures it has.
pub(super) fn divide(numbers: &[u32], methods: &Methods, sprites: &mut Table<SpriteInstance>, runs: &mut Vec<Run>) {
    runs.clear();
    let (mut end, mut last_streak) = (0, 0);
    for streak in numbers.chunk_by(|first, second| first == second) {
        let slots = end..end + streak.len() as u32;
        end = slots.end;
        let method = methods.all.get(streak[0] as usize).copied();
        let admitted = runs.last_mut().and_then(|run| method.map_or(Some(0), |method| run.admit(method, last_streak)));
        match runs.last_mut().filter(|_| admitted.is_some()) {
            Some(run) => run.slots.end = end,
            None => {
                close_last(runs);
                let kind = match method {
                    Some(Method::Sprite(style)) => RunKind::Sprites(style, SmallVec::new()),
                    Some(Method::Mesh(style, mesh)) => RunKind::Meshes(style, mesh),
                    Some(Method::General) | None => RunKind::General,
                };
                runs.push(Run { kind, slots: slots.clone() });
            }
        }
        let texture = admitted.unwrap_or(0);
        for slot in slots.start as usize..end as usize {
            if sprites.items()[slot].texture != texture {
                sprites.get_mut(slot).texture = texture;
            }
        }
        last_streak = streak.len();
    }
    close_last(runs);
}

/// Makes the last run general if it is short, and joins it to a general run before it.
fn close_last(runs: &mut Vec<Run>) {
    if let Some(run) =
        runs.last_mut().filter(|run| matches!(run.kind, RunKind::Sprites(..)) && run.slots.len() < MIN_RUN)
    {
        run.kind = RunKind::General;
    }
    if let [.., Run { kind: RunKind::General, slots }, Run { kind: RunKind::General, slots: last }] = &mut runs[..] {
        slots.end = last.end;
        runs.pop();
    }
}
