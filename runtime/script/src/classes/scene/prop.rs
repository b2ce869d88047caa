use moai_sim::material::{Blend, Cull, DepthTest, Equation, Factor, Stencil, StencilMode};
use moai_sim::scene::deck::Remapper;
use moai_sim::scene::grid::TileMap;
use moai_sim::scene::prop::{self, Options};
use moai_sim::scene::{Partition, Scissor};

use super::layer::MOAILayer;
use crate::classes::graphics::texture::{ChosenTexture, TextureFlags, TextureSource, texture_from};
use crate::classes::nodes::color::MOAIColor;
use crate::classes::nodes::transform::MOAITransform;
use crate::classes::nodes::transform_2d::MOAITransform2D;
use crate::classes::prelude::*;

choices!(Blend {
    BLEND_NORMAL = 0 => Blend::NORMAL,
    BLEND_ADD = 1 => Blend::ADD,
    BLEND_MULTIPLY = 2 => Blend::MULTIPLY,
});

choices!(Factor {
    GL_DST_ALPHA = 0 => Factor::DestAlpha,
    GL_DST_COLOR = 1 => Factor::DestColor,
    GL_ONE = 2 => Factor::One,
    GL_ONE_MINUS_DST_ALPHA = 3 => Factor::OneMinusDestAlpha,
    GL_ONE_MINUS_DST_COLOR = 4 => Factor::OneMinusDestColor,
    GL_ONE_MINUS_SRC_ALPHA = 5 => Factor::OneMinusSourceAlpha,
    GL_ONE_MINUS_SRC_COLOR = 6 => Factor::OneMinusSourceColor,
    GL_SRC_ALPHA = 7 => Factor::SourceAlpha,
    GL_SRC_ALPHA_SATURATE = 8 => Factor::SourceAlphaSaturate,
    GL_SRC_COLOR = 9 => Factor::SourceColor,
    GL_ZERO = 10 => Factor::Zero,
});

choices!(Equation {
    GL_FUNC_ADD = 11 => Equation::Add,
    GL_FUNC_REVERSE_SUBTRACT = 14 => Equation::ReverseSubtract,
    GL_FUNC_SUBTRACT = 15 => Equation::Subtract,
});

choices!(Cull {
    CULL_NONE = 0 => Cull::None,
    CULL_ALL = 27 => Cull::All,
    CULL_BACK = 28 => Cull::Back,
    CULL_FRONT = 29 => Cull::Front,
});

choices!(DepthTest {
    DEPTH_TEST_DISABLE = 0 => DepthTest::Disabled,
    DEPTH_TEST_ALWAYS = 30 => DepthTest::Always,
    DEPTH_TEST_EQUAL = 31 => DepthTest::Equal,
    DEPTH_TEST_LESS = 32 => DepthTest::Less,
    DEPTH_TEST_LESS_EQUAL = 33 => DepthTest::LessOrEqual,
    DEPTH_TEST_GREATER_EQUAL = 34 => DepthTest::GreaterOrEqual,
    DEPTH_TEST_GREATER = 35 => DepthTest::Greater,
    DEPTH_TEST_NEVER = 36 => DepthTest::Never,
    DEPTH_TEST_NOTEQUAL = 37 => DepthTest::NotEqual,
});

choices!(StencilMode {
    STENCIL_OFF = 0 => StencilMode::Off,
    STENCIL_WRITE = 1 => StencilMode::Write,
    STENCIL_INSIDE = 2 => StencilMode::Inside,
    STENCIL_OUTSIDE = 3 => StencilMode::Outside,
});

/// Returns a prop's options to be changed, and marks the prop for an update.
pub(crate) fn options(world: &mut World, prop: Obj<Prop>) -> &mut Options {
    world.mark(prop.id);
    world[prop].options_mut()
}

/// Something to draw: one item of a deck, with a transform and a colour.
#[class(extends(MOAITransform, MOAIColor), part = Prop, constants(Blend, Factor, Equation, Cull, DepthTest, StencilMode))]
impl MOAIProp {
    const ATTR_INDEX: Attr = attr::INDEX;
    /// Linked to another prop's, it keeps this one in the same partition.
    const ATTR_PARTITION: Attr = attr::PARTITION;
    const ATTR_SHADER: Attr = attr::SHADER;
    const ATTR_BLEND_MODE: Attr = attr::BLEND_MODE;
    /// What `setVisible` sets, as 0 or 1.
    const ATTR_LOCAL_VISIBLE: Attr = attr::LOCAL_VISIBLE;
    /// What `isVisible` returns, as 0 or 1. It is the source for `INHERIT_VISIBLE`.
    const ATTR_VISIBLE: Attr = attr::VISIBLE;
    const INHERIT_VISIBLE: Attr = attr::INHERIT_VISIBLE;
    /// The bounds in model space. It is the source for `INHERIT_FRAME`.
    const FRAME_TRAIT: Attr = attr::FRAME_TRAIT;
    const INHERIT_FRAME: Attr = attr::INHERIT_FRAME;

    fn new(world: &mut World, id: Id) {
        world.add_prop(id);
    }

    /// Sets the deck that the prop shows an item of.
    fn setDeck(world: &mut World, this: Obj<Prop>, deck: Option<Obj<Deck>>) {
        world.set_deck(this.id, deck.map(Id::from));
    }

    /// Returns the deck.
    fn getDeck(world: &mut World, this: Obj<Prop>) -> Option<Obj<Deck>> {
        Obj::find(world, world[this].deck())
    }

    /// Chooses the deck's item, from 1. The index may carry tile flags.
    fn setIndex(world: &mut World, this: Obj<Prop>, #[or(1)] index: u32) {
        world.set_index(this.id, index);
    }

    /// Returns the index.
    getter!(getIndex() -> index: u32 = this.index());

    /// Makes the prop a tile map, which shows an item of its deck in each cell, scaled by the grid's tile size.
    fn setGrid(world: &mut World, this: Obj<Prop>, grid: Option<Obj<Grid>>) {
        world.set_grid(this.id, grid.map(Id::from));
    }

    /// Returns the grid.
    fn getGrid(world: &mut World, this: Obj<Prop>) -> Option<Obj<Grid>> {
        Obj::find(world, world.get::<TileMap>(this.id)?.grid())
    }

    /// Scales each tile of the grid about its centre.
    fn setGridScale(world: &mut World, this: Obj<Prop>, #[or(Vec2::ONE)] scale: Vec2) {
        world.get_or_add::<TileMap>(this.id).scale = scale;
    }

    /// Sets whether the layer sorts each tile of the grid by itself, so that other props can stand between tiles.
    fn setExpandForSort(world: &mut World, this: Obj<Prop>, #[or(false)] expand: bool) {
        world.set_sorts_by_tile(this.id, expand);
    }

    /// Sends the index through a remapper.
    fn setRemapper(world: &mut World, this: Obj<Prop>, remapper: Option<Obj<Remapper>>) {
        world.set_remapper(this.id, remapper.map(Id::from));
    }

    /// Uses a texture in place of the deck's, and returns it. A file or an image is loaded as by `MOAITexture:load`.
    #[returns(texture)]
    fn setTexture(cx: &mut Cx, this: Obj<Prop>, source: Option<TextureSource>, flags: TextureFlags) -> ChosenTexture {
        let texture = texture_from(cx, source, flags)?;
        cx.world.set_held(this.id, texture, |prop: &mut Prop| &mut prop.options_mut().texture);
        Ok(Obj::find(&cx.world, texture))
    }

    /// Returns the prop's own texture.
    #[returns(texture)]
    fn getTexture(world: &mut World, this: Obj<Prop>) -> Option<Obj<Texture>> {
        Obj::find(world, world[this].options().texture.get())
    }

    /// Uses a shader in place of the deck's.
    fn setShader(world: &mut World, this: Obj<Prop>, shader: Option<Obj<Shader>>) {
        world.set_held(this.id, shader.map(Id::from), |prop: &mut Prop| &mut prop.options_mut().shader);
        world.mark(this.id);
    }

    /// Returns the prop's own shader.
    #[returns(shader)]
    fn getShader(world: &mut World, this: Obj<Prop>) -> Option<Obj<Shader>> {
        Obj::find(world, world[this].options().shader.get())
    }

    /// Moves the prop into a partition or a layer, or with neither out of its partition.
    fn setPartition(cx: &mut Cx, this: Obj<Prop>, holder: Option<AnyObject>) -> Fallible {
        if let Some(layer) = Obj::<Layer>::find(&cx.world, holder.map(|holder| holder.id)) {
            return MOAILayer::insertProp(cx, layer, this);
        }
        let partition = Obj::<Partition>::find(&cx.world, holder.map(|holder| holder.id));
        ensure!(partition.is_some() == holder.is_some(), "it takes a partition or a layer");
        cx.world.set_partition(this.id, partition.map(Id::from));
        Ok(())
    }

    /// The same as `setPartition`.
    fn setLayer(cx: &mut Cx, this: Obj<Prop>, layer: Option<AnyObject>) -> Fallible {
        Self::setPartition(cx, this, layer)
    }

    /// Returns the partition that the prop is in.
    fn getPartition(world: &mut World, this: Obj<Prop>) -> Option<Obj<Partition>> {
        Obj::find(world, world[this].partition())
    }

    /// Applies a transform to the texture coordinates.
    fn setUVTransform(world: &mut World, this: Obj<Prop>, transform: Option<Obj<Transform>>) {
        world.set_held(this.id, transform.map(Id::from), |prop: &mut Prop| &mut prop.options_mut().uv_transform);
    }

    /// Takes a parent's transform, colour and visibility, as far as it has them. With none, it unlinks all three.
    fn setParent(world: &mut World, this: Obj<Prop>, parent: Option<Obj<Node>>) {
        let parent = parent.map(Id::from);
        world.inherit(this.id, attr::INHERIT_TRANSFORM, parent, attr::TRANSFORM_TRAIT);
        world.inherit(this.id, attr::INHERIT_COLOR, parent, attr::COLOR_TRAIT);
        world.inherit(this.id, attr::INHERIT_VISIBLE, parent, attr::VISIBLE);
    }

    /// Shows or hides the prop, and those that inherit its visibility.
    fn setVisible(world: &mut World, this: Obj<Prop>, #[or(true)] visible: bool) {
        world[this].locally_visible = visible;
        world.mark(this.id);
    }

    /// Returns whether neither the prop nor a parent is hidden.
    getter!(isVisible() -> visible: bool = this.is_visible());

    /// Sets the place in the default order: higher is in front. With none, the partition gives its next number.
    fn setPriority(world: &mut World, this: Obj<Prop>, priority: Option<i32>) {
        world.set_priority(this.id, priority);
    }

    /// Returns the priority, if it has one yet.
    getter!(getPriority() -> priority: Option<i32> = this.priority());

    /// Sets how the prop mixes with what is behind: by a `BLEND_` constant, or by two `GL_` factors, its own first.
    fn setBlendMode(cx: &mut Cx, this: Obj<Prop>, rest: Rest) -> Fallible {
        let (mut position, equation) = (rest.position, cx[this].options().material.blend.equation);
        let blend = if cx.kind(Local::argument(position + 1)) == Kind::Number {
            Blend { source: cx.required(&mut position, "source")?, dest: cx.required(&mut position, "dest")?, equation }
        } else {
            cx.optional(&mut position, "mode", Blend::NORMAL)?
        };
        options(&mut cx.world, this).material.blend = blend;
        Ok(())
    }

    /// Sets whether the two blended colours are added or subtracted.
    fn setBlendEquation(world: &mut World, this: Obj<Prop>, #[or(Equation::Add)] equation: Equation) {
        options(world, this).material.blend.equation = equation;
    }

    /// Sets which faces are not drawn.
    fn setCullMode(world: &mut World, this: Obj<Prop>, #[or(Cull::None)] mode: Cull) {
        options(world, this).material.cull = mode;
    }

    /// Sets the test against the depth buffer.
    fn setDepthTest(world: &mut World, this: Obj<Prop>, #[or(DepthTest::Disabled)] test: DepthTest) {
        options(world, this).material.depth_test = test;
    }

    /// Sets whether a prop with a depth test also writes its depth.
    fn setDepthMask(world: &mut World, this: Obj<Prop>, #[or(true)] writes: bool) {
        options(world, this).material.writes_depth = writes;
    }

    /// With `STENCIL_WRITE`, the prop is not seen, but marks its pixels with a value from 0 to 255 for the rest of the
    /// frame. Props after it are drawn only `STENCIL_INSIDE` or `STENCIL_OUTSIDE` the pixels that have their value. A
    /// layer's setting applies to its props that have none.
    fn setStencil(
        world: &mut World,
        this: Obj<Prop>,
        #[or(StencilMode::Off)] mode: StencilMode,
        #[or(1)] value: u32,
    ) -> Fallible {
        let value = u8::try_from(value).map_err(|_| Warning::new("a stencil value is from 0 to 255"))?;
        options(world, this).material.stencil = Stencil { mode, value }.or(Stencil::OFF);
        Ok(())
    }

    /// Sets whether the prop turns to face the camera.
    fn setBillboard(world: &mut World, this: Obj<Prop>, #[or(false)] billboard: bool) {
        options(world, this).billboard = billboard;
    }

    /// Draws the prop only within a rectangle.
    fn setScissorRect(world: &mut World, this: Obj<Prop>, scissor: Option<Obj<Scissor>>) {
        world.set_held(this.id, scissor.map(Id::from), |prop: &mut Prop| &mut prop.options_mut().scissor);
    }

    /// Returns the scissor rectangle.
    #[returns(scissor)]
    fn getScissorRect(world: &mut World, this: Obj<Prop>) -> Option<Obj<Scissor>> {
        Obj::find(world, world[this].options().scissor.get())
    }

    /// Sets the bounds in model space, for culling and picking. With no arguments, the deck's bounds are used again.
    fn setBounds(world: &mut World, this: Obj<Prop>, bounds: Option<Bounds>) {
        options(world, this).bounds = bounds;
    }

    /// Returns the bounds in model space, if the prop has any.
    fn getBounds(cx: &mut Cx, this: Obj<Prop>) -> Option<Bounds> {
        let bounds = prop::model_bounds(&mut Callbacks(cx), this.id);
        // Frameworks measure a prop before they have filled its deck.
        if bounds == Bounds::EMPTY && cx.world.get::<Prop>(this.id)?.deck().is_some() {
            return Some(Bounds::between(Vec3::ZERO, Vec3::ZERO));
        }
        Some(bounds).filter(Bounds::is_finite)
    }

    /// Returns the size of those bounds.
    #[returns(width, height, depth)]
    fn getDims(cx: &mut Cx, this: Obj<Prop>) -> Option<Vec3> {
        Self::getBounds(cx, this).map(|bounds| bounds.max - bounds.min)
    }

    /// Updates a prop that is in a partition, and returns its bounds in the world.
    fn getWorldBounds(cx: &mut Cx, this: Obj<Prop>) -> Option<Bounds> {
        cx[this].partition()?;
        moai_sim::force_update(&mut Callbacks(cx), this.id);
        cx.world.world_bounds(this.id).filter(Bounds::is_finite)
    }

    /// Returns whether a point in the world is within the bounds, grown by `pad`.
    #[returns(inside)]
    fn inside(cx: &mut Cx, this: Obj<Prop>, #[or(Vec3::ZERO)] point: Vec3, #[or(0.0)] pad: f32) -> bool {
        prop::contains(&mut Callbacks(cx), this.id, point, pad)
    }
}

/// A prop with the methods of `MOAITransform2D`.
#[class(extends(MOAIProp, MOAITransform2D), init = World::add_prop)]
impl MOAIProp2D {
    /// Sets the bounds in model space. With no arguments, the deck's bounds are used again.
    fn setFrame(world: &mut World, this: Obj<Prop>, frame: Option<Rect>) {
        options(world, this).bounds = frame.map(Bounds::from);
    }

    /// Returns the bounds in model space, if the prop has any.
    fn getRect(cx: &mut Cx, this: Obj<Prop>) -> Option<Rect> {
        MOAIProp::getBounds(cx, this).map(|bounds| bounds.rect())
    }
}
