use moai_sim::scene::partition::{Sort, SortKey};
use moai_sim::scene::{Camera, Partition};

use super::partition::MOAIPartition;
use super::prop::MOAIProp;
use crate::classes::box2d::debug_draw::show_in_layer;
use crate::classes::graphics::frame_buffer::MOAIClearableView;
use crate::classes::nodes::transform_2d::MOAITransform2D;
use crate::classes::prelude::*;

/// What to sort by, and whether from high to low.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SortMode(pub(crate) SortKey, pub(crate) bool);

impl SortMode {
    pub(crate) const NONE: Self = Self(SortKey::None, false);
    pub(crate) const PRIORITY_ASCENDING: Self = Self(SortKey::Priority, false);

    pub(crate) fn weighted(self, weights: Vec4) -> Sort {
        Sort { key: self.0, descending: self.1, weights }
    }
}

const DESCENDING: u32 = 1 << 31;

choices!(SortMode {
    SORT_NONE = 0 => SortMode::NONE,
    SORT_ISO = 1 => SortMode(SortKey::Isometric, false),
    SORT_PRIORITY_ASCENDING = 3 => SortMode::PRIORITY_ASCENDING,
    SORT_PRIORITY_DESCENDING = 3 | DESCENDING => SortMode(SortKey::Priority, true),
    SORT_X_ASCENDING = 4 => SortMode(SortKey::X, false),
    SORT_X_DESCENDING = 4 | DESCENDING => SortMode(SortKey::X, true),
    SORT_Y_ASCENDING = 5 => SortMode(SortKey::Y, false),
    SORT_Y_DESCENDING = 5 | DESCENDING => SortMode(SortKey::Y, true),
    SORT_Z_ASCENDING = 6 => SortMode(SortKey::Z, false),
    SORT_Z_DESCENDING = 6 | DESCENDING => SortMode(SortKey::Z, true),
    SORT_VECTOR_ASCENDING = 7 => SortMode(SortKey::Weighted, false),
    SORT_VECTOR_DESCENDING = 7 | DESCENDING => SortMode(SortKey::Weighted, true),
});

/// Draws a partition's props through a viewport and a camera. Its own colour tints them, and its own transform
/// moves the viewport within the window.
#[class(extends(MOAIProp, MOAIClearableView), part = Layer, constants(SortMode), init = World::add_layer)]
impl MOAILayer {
    /// Adds a prop to the layer's partition, which is made if there is none.
    fn insertProp(cx: &mut Cx, this: Obj<Layer>, prop: Obj<Prop>) -> Fallible {
        ensure!(prop.id != this.id, "a layer cannot contain itself");
        let partition = cx[this].partition.get().unwrap_or_else(|| create::<MOAIPartition>(cx).id);
        cx.world.set_held(this.id, Some(partition), |layer: &mut Layer| &mut layer.partition);
        cx.world.set_partition(prop.id, Some(partition));
        Ok(())
    }

    /// Takes a prop out of the layer's partition.
    fn removeProp(world: &mut World, this: Obj<Layer>, prop: Obj<Prop>) {
        if world[prop].partition() == world[this].partition.get() {
            world.set_partition(prop.id, None);
        }
    }

    /// Takes all props out of the layer's partition.
    fn clear(world: &mut World, this: Obj<Layer>) {
        if let Some(partition) = world[this].partition.get() {
            world.clear_partition(partition);
        }
    }

    /// Draws the outlines of a world's bodies and joints behind the layer's props.
    fn setBox2DWorld(world: &mut World, this: Obj<Layer>, physics: Option<Obj<moai_physics::Space>>) {
        show_in_layer(world, this.id, physics.map(Id::from));
    }

    /// Sets the partition, which other layers may share.
    fn setPartition(world: &mut World, this: Obj<Layer>, partition: Option<Obj<Partition>>) {
        world.set_held(this.id, partition.map(Id::from), |layer: &mut Layer| &mut layer.partition);
    }

    /// Returns the partition, if it has one yet.
    fn getPartition(world: &mut World, this: Obj<Layer>) -> Option<Obj<Partition>> {
        Obj::find(world, world[this].partition.get())
    }

    /// Sets the viewport. Without one, the layer draws nothing.
    fn setViewport(world: &mut World, this: Obj<Layer>, viewport: Obj<Viewport>) {
        world.set_watched(this.id, Some(viewport.id), |layer: &mut Layer| &mut layer.viewport);
        world.mark(this.id);
    }

    /// Sets the camera. Without one, the layer shows z from -1 to 1.
    fn setCamera(world: &mut World, this: Obj<Layer>, camera: Option<Obj<Camera>>) {
        world.set_held(this.id, camera.map(Id::from), |layer: &mut Layer| &mut layer.camera);
        world.mark(this.id);
    }

    /// Returns the viewport.
    fn getViewport(world: &mut World, this: Obj<Layer>) -> Option<Obj<Viewport>> {
        Obj::find(world, world[this].viewport.get())
    }

    /// Returns the camera.
    fn getCamera(world: &mut World, this: Obj<Layer>) -> Option<Obj<Camera>> {
        Obj::find(world, world[this].camera.get())
    }

    /// Sets how much of the camera's movement the layer follows on each axis.
    fn setParallax(world: &mut World, this: Obj<Layer>, #[or(Vec3::ONE)] share: Vec3) {
        world[this].parallax = share;
        world.mark(this.id);
    }

    /// Sets the order of drawing. Props that tie are drawn in the order in which they were inserted.
    fn setSortMode(this: &mut Layer, #[or(SortMode::PRIORITY_ASCENDING)] mode: SortMode) {
        this.sort = mode.weighted(this.sort.weights);
    }

    /// Returns the order of drawing.
    getter!(getSortMode() -> mode: SortMode = SortMode(this.sort.key, this.sort.descending));

    /// Sets the weights of location and priority in the `SORT_VECTOR` modes.
    fn setSortScale(world: &mut World, this: Obj<Layer>, #[or(Vec3::ZERO)] weights: Vec3, #[or(1.0)] priority: f32) {
        world[this].sort.weights = weights.extend(priority);
    }

    /// Returns the weights of x, y and priority.
    #[returns(x, y, priority)]
    fn getSortScale(this: &Layer) -> (f32, f32, f32) {
        let weights = this.sort.weights;
        (weights.x, weights.y, weights.w)
    }

    /// Sets whether props are culled by the box around the view, which is the default, or by the view's frustum.
    setter!(setPartitionCull2D(#[or(false)] by_box: bool) => this.culls_by_box);

    /// Sets whether debug lines are drawn over this layer.
    setter!(showDebugLines(#[or(true)] shown: bool) => this.shows_debug_lines);

    /// Returns the point of the world under a point of the window, and the direction in which the camera looks there.
    #[returns(x, y, z, dx, dy, dz)]
    fn wndToWorld(world: &mut World, this: Obj<Layer>, point: Vec2, #[or(0.0)] z: f32) -> (Vec3, Vec3) {
        world.view(this.id).map_or((point.extend(z), Vec3::Z), |view| view.ray(point.extend(z)))
    }

    /// Returns where a point of the world is in the window.
    fn worldToWnd(world: &mut World, this: Obj<Layer>, point: Vec2, #[or(0.0)] z: f32) -> Vec3 {
        world.view(this.id).map_or(point.extend(z), |view| view.world_to_window.project_point3(point.extend(z)))
    }

    /// Returns the centre of a rectangle, and the window units to a world unit at which it fits the viewport.
    #[returns(x, y, zoom)]
    fn getFitting(world: &mut World, this: Obj<Layer>, rect: Rect, #[or(Vec2::ZERO)] padding: Vec2) -> (Vec2, f32) {
        let viewport = world.follow::<Viewport>(&world[this].viewport).filter(|_| world[this].camera.get().is_some());
        let zoom = |viewport: &Viewport| ((viewport.rect.size() - 2.0 * padding) / rect.size()).min_element();
        (rect.center(), viewport.map_or(1.0, zoom))
    }
}

/// A layer with the methods of `MOAITransform2D`.
#[class(extends(MOAILayer, MOAITransform2D), without(setPartitionCull2D, SORT_Z_ASCENDING, SORT_Z_DESCENDING))]
impl MOAILayer2D {
    fn new(world: &mut World, id: Id) {
        world.add_layer(id);
    }

    /// Sets the weights of location and priority in the `SORT_VECTOR` modes.
    fn setSortScale(world: &mut World, this: Obj<Layer>, #[or(Vec2::ZERO)] weights: Vec2, #[or(1.0)] priority: f32) {
        MOAILayer::setSortScale(world, this, weights.extend(0.0), priority);
    }

    /// Returns the point of the world under a point of the window.
    fn wndToWorld(world: &mut World, this: Obj<Layer>, point: Vec2) -> Vec2 {
        MOAILayer::wndToWorld(world, this, point, 0.0).0.truncate()
    }

    /// Returns where a point of the world is in the window.
    fn worldToWnd(world: &mut World, this: Obj<Layer>, point: Vec2) -> Vec2 {
        MOAILayer::worldToWnd(world, this, point, 0.0).truncate()
    }
}
