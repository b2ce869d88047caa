//! Draw data that stays on the GPU from frame to frame, so that what stands still costs nothing to draw again.
//!
//! | File | Keeps |
//! |---|---|
//! | `props` | The props of a layer that are in or near its view, in the order in which they are drawn |
//! | `tiles` | The tiles of a map that are in or near the view |
//! | `block` | Any sprites that their owner can tell are unchanged, such as a page of text |
//!
//! All of it is a cache. What is small or unusual goes into the draw list anew in each frame, and gives the same picture.

mod block;
mod decks;
mod draw;
mod props;
mod runs;
mod tiles;

use std::cell::RefCell;
use std::rc::Rc;

use moai_sim::scene::Partition;
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use self::block::Block;
pub use self::block::BlockBuilder;
pub(crate) use self::draw::draw_retained;
use self::props::RetainedProps;
use self::tiles::RetainedTiles;

/// What has not been drawn for this many frames is dropped, at the latest after twice as many.
const FRAMES_KEPT: u64 = 60;

/// A cached value, and the last frame in which it was used.
#[derive(Default)]
struct Used<T> {
    value: T,
    frame: u64,
}

impl<T> Used<T> {
    fn touch(&mut self, frame: u64) -> &mut T {
        self.frame = frame;
        &mut self.value
    }
}

/// It is shared while its layer draws, which may draw other layers.
type SharedProps = Rc<RefCell<RetainedProps>>;

#[derive(Default)]
pub(crate) struct Retained {
    /// By partition, and then by layer.
    props: FxHashMap<Id, FxHashMap<Id, Used<SharedProps>>>,
    /// By prop and layer.
    tiles: FxHashMap<(Id, Option<Id>), Used<RetainedTiles>>,
    blocks: FxHashMap<(Id, usize), Used<Block>>,
}

impl Retained {
    pub(crate) fn drop_unused(&mut self, frame: u64) {
        if !frame.is_multiple_of(FRAMES_KEPT) {
            return;
        }
        let is_recent = |used: u64| used + FRAMES_KEPT >= frame;
        self.props.values_mut().for_each(|layers| layers.retain(|_, props| is_recent(props.frame)));
        self.props.retain(|_, layers| !layers.is_empty());
        self.tiles.retain(|_, tiles| is_recent(tiles.frame));
        self.blocks.retain(|_, block| is_recent(block.frame));
    }

    /// Passes a partition's changes on to all the layers that show it, and returns one layer's props.
    pub(crate) fn props_of(&mut self, world: &World, partition: Id, layer: Id, frame: u64) -> SharedProps {
        let layers = self.props.entry(partition).or_default();
        if let Some(mut changes) = world.get::<Partition>(partition).map(|partition| partition.changes.borrow_mut())
            && !changes.is_empty()
        {
            layers.values().for_each(|props| props.value.borrow_mut().changes.add(&changes));
            changes.clear();
        }
        Rc::clone(layers.entry(layer).or_default().touch(frame))
    }
}
