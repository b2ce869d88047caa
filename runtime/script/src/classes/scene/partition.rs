use moai_sim::scene::partition::{Found, Plane};
use moai_sim::scene::{Partition, prop};

use super::layer::SortMode;
use crate::classes::prelude::*;

const MAX_LEVELS: usize = 64;

choices!(Plane {
    PLANE_XY = 0 => Plane::Xy,
    PLANE_XZ = 1 => Plane::Xz,
    PLANE_YZ = 2 => Plane::Yz,
});

/// The optional last arguments of a query, which say how to sort its results.
pub(crate) struct Order {
    mode: Option<SortMode>,
    weights: Vec4,
}

impl Described<State> for Order {
    const TYPE: Type = Type::Optional(&Type::Numbers(&["sortMode", "xWeight", "yWeight", "zWeight", "priorityWeight"]));
}

impl Arg<State> for Order {
    fn read(_: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        Err(Mismatch::new(position, "a sort mode"))
    }

    fn read_required(cx: &mut Cx, mut position: i32, _: &str) -> Fallible<Self> {
        let mode = cx.required(&mut position, "sortMode")?;
        let location: Vec3 = cx.optional(&mut position, "weight", Vec3::ZERO)?;
        Ok(Self { mode, weights: location.extend(cx.optional(&mut position, "priorityWeight", 1.0)?) })
    }
}

impl Order {
    fn list(&self, world: &World, mut found: Vec<Found>) -> Many<Obj<Prop>> {
        self.mode.unwrap_or(SortMode::NONE).weighted(self.weights).apply(world, &mut found);
        Many(found.into_iter().filter_map(|found| Obj::of(world, found.prop)).collect())
    }
}

parameters!(Point { point: Vec2, z: f32 = 0.0 });

fn overlapping(partition: &mut Partition, region: Bounds) -> Vec<Found> {
    partition.expect_search();
    let mut props = Vec::with_capacity(64);
    partition.search(&region, |found, _| props.push(found));
    props
}

/// A set of props that can be searched by their bounds, as of their last update. Lists come in the order of
/// insertion, unless a query is given one of `MOAILayer`'s sort modes.
#[class(extends(MOAILuaObject), part = Partition, constants(Plane), new(Partition))]
impl MOAIPartition {
    /// Adds a prop, which leaves any other partition.
    fn insertProp(world: &mut World, this: Obj<Partition>, prop: Obj<Prop>) {
        world.set_partition(prop.id, Some(this.id));
    }

    /// Takes a prop out.
    fn removeProp(world: &mut World, this: Obj<Partition>, prop: Obj<Prop>) {
        if world[prop].partition() == Some(this.id) {
            world.set_partition(prop.id, None);
        }
    }

    /// Takes all props out.
    fn clear(world: &mut World, this: Obj<Partition>) {
        world.clear_partition(this.id);
    }

    /// Returns all the props.
    fn propList(world: &mut World, this: Obj<Partition>, order: Order) -> Many<Obj<Prop>> {
        order.list(world, world[this].all().collect())
    }

    /// Returns the props that a point is `inside`.
    fn propListForPoint(cx: &mut Cx, this: Obj<Partition>, at: Point, order: Order) -> Many<Obj<Prop>> {
        let point = at.point.extend(at.z);
        let mut found = overlapping(&mut cx[this], Bounds::around([point]));
        found.retain(|found| {
            cx.world.contains(found.prop) && prop::contains(&mut Callbacks(cx), found.prop, point, 0.0)
        });
        // A script deck's callback may have taken props out, and those may have been collected.
        found.retain(|found| cx.world.props.get(found.prop).is_some_and(|prop| prop.partition() == Some(this.id)));
        order.list(&cx.world, found)
    }

    /// Returns the prop at a point that sorts last: by default, the one with the highest priority.
    fn propForPoint(cx: &mut Cx, this: Obj<Partition>, at: Point, order: Order) -> Option<Obj<Prop>> {
        let order = Order { mode: order.mode.or(Some(SortMode::PRIORITY_ASCENDING)), ..order };
        Self::propListForPoint(cx, this, at, order).0.pop()
    }

    /// Returns the props that overlap a rectangle in the plane z = 0.
    fn propListForRect(world: &mut World, this: Obj<Partition>, rect: Rect, order: Order) -> Many<Obj<Prop>> {
        let found = overlapping(&mut world[this], rect.into());
        order.list(world, found)
    }

    /// Returns the props on a ray, by default the nearest first. It takes what `MOAILayer:wndToWorld` returns.
    fn propListForRay(
        world: &mut World,
        this: Obj<Partition>,
        origin: Vec3,
        direction: Vec3,
        order: Order,
    ) -> Many<Obj<Prop>> {
        let found = world[this].along_ray(origin, direction);
        order.list(world, found)
    }

    /// Returns the nearest prop on a ray.
    fn propForRay(world: &mut World, this: Obj<Partition>, origin: Vec3, direction: Vec3) -> Option<Obj<Prop>> {
        let nearest = world[this].along_ray(origin, direction).first()?.prop;
        Obj::of(world, nearest)
    }

    /// Makes room for this many cell sizes. This only affects speed, and the partition does well without.
    fn reserveLevels(this: &mut Partition, count: Count) -> Fallible {
        ensure!(count.0 <= MAX_LEVELS, "a partition has at most {MAX_LEVELS} levels");
        this.set_cell_sizes(vec![0.0; count.0]);
        Ok(())
    }

    /// Sets one of the cell sizes. The grid is endless, so Moai's further two arguments are not needed.
    fn setLevel(this: &mut Partition, level: Ordinal, cell_size: f32) -> Fallible {
        let mut sizes = this.cell_sizes().to_vec();
        *level.of(&mut sizes)? = cell_size;
        this.set_cell_sizes(sizes);
        Ok(())
    }

    /// Sets the plane over which most props are spread. This only affects speed.
    fn setPlane(this: &mut Partition, #[or(Plane::Xy)] plane: Plane) {
        this.set_plane(plane);
    }
}
