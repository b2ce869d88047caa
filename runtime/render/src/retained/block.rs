//! Sprites that are built once in their owner's space, and drawn until the owner says that they have changed.

use std::rc::Rc;

use glam::{Affine3A, Vec4};
use moai_sim::Id;
use moai_sim::scene::deck::Sprite;

use crate::Graphics;
use crate::draw_list::{SpriteInstance, SpriteShape, SpriteTables};

#[derive(Default)]
pub(super) struct Block {
    version: Option<[u64; 2]>,
    tables: SpriteTables,
}

#[derive(Default)]
pub struct BlockBuilder {
    sprites: Vec<SpriteInstance>,
    shapes: Vec<SpriteShape>,
}

impl BlockBuilder {
    /// Registers a quad for [`instance`](Self::instance).
    pub fn add_shape(&mut self, sprite: &Sprite) -> u32 {
        self.shapes.push(sprite.into());
        self.shapes.len() as u32 - 1
    }

    pub fn instance(&mut self, shape: u32, model: &Affine3A) {
        self.sprites.push(SpriteInstance::new(shape, model, [u8::MAX; 4]));
    }
}

impl Graphics {
    /// Draws a block in a draw call of its own, with the painter's state. `key` is its owner and a number, and `build`
    /// is called if the block is new or its `version` has changed.
    pub fn draw_block(
        &mut self,
        key: (Id, usize),
        version: [u64; 2],
        model: &Affine3A,
        tint: Vec4,
        build: impl FnOnce(&mut BlockBuilder),
    ) {
        let block = self.retained.blocks.entry(key).or_default().touch(self.frame);
        if block.version.replace(version) != Some(version) {
            let mut built = BlockBuilder::default();
            build(&mut built);
            Rc::make_mut(&mut block.tables.sprites).swap(&mut built.sprites);
            Rc::make_mut(&mut block.tables.shapes).swap(&mut built.shapes);
        }
        let run = 0..block.tables.sprites.items().len() as u32;
        self.painter.retained(&block.tables, run, model, tint, Vec::new());
    }
}
