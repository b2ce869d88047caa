//! Steps small scenes with each solver. A Rust function stands in for the collision handlers.

use glam::{Vec2, vec2};
use moai_physics::{Body, BodyKind, Error, Filter, Fixture, Joint, JointDef, Live, Shape, Space, phase};
use moai_sim::action::{self, Action, Kind};
use moai_sim::geometry::Rect;
use moai_sim::input::InputEvent;
use moai_sim::{Event, Host, Id, StepHost, World};

struct Scene {
    world: World,
    space: Space,
    /// The phase of each call to a handler.
    phases: Vec<u32>,
    handler: fn(&mut Self, Fixture),
}

impl Scene {
    fn new(solver: u32) -> Self {
        let mut world = World::default();
        let [root, id, arbiter] = [(); 3].map(|()| world.create());
        world.add(root, Action::new(Kind::Group));
        world.set_root_action(Some(root));
        Space::create(&mut world, id, arbiter);
        let space = world.get::<Space>(id).unwrap().clone();
        space.set_version(solver).unwrap();
        space.set_gravity(vec2(0.0, -10.0)).unwrap();
        let mut scene = Self { world, space, phases: Vec::new(), handler: |_, _| {} };
        action::start(&mut scene, id, root).unwrap();
        scene
    }

    /// Adds a body at a height, with one square fixture of side 2.
    fn square(&mut self, kind: BodyKind, y: f32) -> (Body, Fixture) {
        let [body, fixture] = [(); 2].map(|()| self.world.create());
        self.space.add_body(&mut self.world, body, kind, vec2(0.0, y)).unwrap();
        let body = Live::<Body>::of(&self.world, body).unwrap();
        body.add_fixture(&mut self.world, fixture, Shape::Rect { rect: Rect::new(-1.0, -1.0, 1.0, 1.0), radians: 0.0 })
            .unwrap();
        (body, Live::of(&self.world, fixture).unwrap())
    }

    /// Adds the ground, and returns a square that is about to land on it.
    fn falling_square(&mut self) -> (Body, Fixture) {
        self.square(BodyKind::Static, 0.0);
        let (body, fixture) = self.square(BodyKind::Dynamic, 2.5);
        fixture.listen(phase::BEGIN | phase::END, u32::MAX);
        (body, fixture)
    }

    fn run_for_a_second(&mut self) {
        (0..60).for_each(|_| moai_sim::step(self, 1.0 / 60.0));
    }
}

impl Host for Scene {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn collide(&mut self, phase: u32, fixture: Id, _: Id, _: Id) {
        self.phases.push(phase);
        let fixture = Live::of(&self.world, fixture).unwrap();
        (self.handler)(self, fixture);
    }

    fn complain(&mut self, text: &str) {
        panic!("{text}");
    }

    fn notify(&mut self, _: Id, _: Event, _: &[f64]) {}

    fn resume(&mut self, _: Id, _: f32) {}

    fn deck_rect(&mut self, _: Id, _: u32) -> Option<Rect> {
        None
    }
}

impl StepHost for Scene {
    fn host(&mut self) -> &mut dyn Host {
        self
    }

    fn input(&mut self, _: &InputEvent) {}
}

#[test]
fn a_body_lands_and_its_transform_follows() {
    for mut scene in [2, 3].map(Scene::new) {
        let (body, _) = scene.falling_square();
        scene.run_for_a_second();
        assert!(body.position().abs_diff_eq(vec2(0.0, 2.0), 0.05));
        assert_eq!(scene.world.transforms[body.id()].world.translation.y, body.position().y);
        assert_eq!(scene.phases, [phase::BEGIN]);
    }
}

#[test]
fn a_new_filter_ends_a_contact() {
    for mut scene in [2, 3].map(Scene::new) {
        let (body, fixture) = scene.falling_square();
        scene.run_for_a_second();
        fixture.set_filter(Filter { mask: 0, ..Filter::default() });
        body.set_awake(true);
        scene.run_for_a_second();
        assert_eq!(scene.phases, [phase::BEGIN, phase::END]);
        assert!(body.position().y < 0.0);
    }
}

#[test]
fn a_handler_cannot_move_a_body_and_destroys_it_only_after_the_step() {
    for mut scene in [2, 3].map(Scene::new) {
        let (body, fixture) = scene.falling_square();
        scene.handler = |scene, fixture| {
            let body = fixture.body();
            assert_eq!(body.place(&mut scene.world, Vec2::ZERO, 0.0), Err(Error::Locked));
            body.destroy(scene);
            assert!(Live::<Body>::of(&scene.world, body.id()).is_some());
        };
        scene.run_for_a_second();
        assert_eq!(scene.phases, [phase::BEGIN, phase::END]);
        assert!(Live::<Body>::of(&scene.world, body.id()).is_none());
        assert!(Live::<Fixture>::of(&scene.world, fixture.id()).is_none());
    }
}

#[test]
fn a_density_counts_once_the_mass_is_reset() {
    for mut scene in [2, 3].map(Scene::new) {
        let (body, fixture) = scene.square(BodyKind::Dynamic, 0.0);
        fixture.set_density(3.0).unwrap();
        assert_eq!(body.mass(), 1.0);
        body.reset_mass(&mut scene);
        assert_eq!(body.mass(), 12.0);
    }
}

#[test]
fn a_ray_hits_the_nearest_of_the_fixtures_that_remain() {
    for mut scene in [2, 3].map(Scene::new) {
        let [far, near] = [0.0, 5.0].map(|y| scene.square(BodyKind::Static, y).1);
        let hit = |scene: &Scene| {
            let hit = scene.space.cast_ray(&scene.world, vec2(0.0, 10.0), vec2(0.0, -10.0)).unwrap();
            hit.map(|(point, fixture)| (point.y.round(), fixture.id()))
        };
        assert_eq!(hit(&scene), Some((6.0, near.id())));
        near.destroy(&mut scene);
        assert_eq!(hit(&scene), Some((1.0, far.id())));
    }
}

#[test]
fn a_joint_holds_a_body_and_is_destroyed_with_its_other_body() {
    for mut scene in [2, 3].map(Scene::new) {
        let (hook, body) = (scene.square(BodyKind::Static, 5.0).0, scene.square(BodyKind::Dynamic, 0.0).0);
        let id = scene.world.create();
        let mut weld =
            |bodies| scene.space.add_joint(&mut scene.world, id, bodies, JointDef::Weld { anchor: Vec2::ZERO });
        assert!(weld([body.clone(), body.clone()]).is_err());
        weld([hook.clone(), body.clone()]).unwrap();
        scene.run_for_a_second();
        assert!(body.position().length() < 0.01);
        hook.destroy(&mut scene);
        assert!(Live::<Joint>::of(&scene.world, id).is_none());
    }
}

#[test]
fn an_infinite_impulse_leaves_a_body_finite() {
    for mut scene in [2, 3].map(Scene::new) {
        let (body, _) = scene.square(BodyKind::Dynamic, 0.0);
        body.apply_impulse(Vec2::INFINITY, Vec2::ZERO, true).unwrap();
        scene.run_for_a_second();
        assert!(body.position().is_finite() && body.position().x > 0.0);
    }
}
