//! Holds the retained renderer to drawing from scratch. Two games make the same random changes, and each frame must
//! show the same quads and meshes in the same order.

use glam::{Mat4, UVec2, Vec2, Vec4, Vec4Swizzles};
use moai_render::draw_list::{Command, DrawState, Geometry, SpriteInstance, SpriteShape, Sprites, Vertices};
use moai_render::texture::{BoundTexture, Pixels};
use moai_render::{Backend, DrawList, Drawn, Record, Table};
use moai_script::{Options, Runtime};
use moai_sim::geometry::Rect;
use moai_sim::material::{Factor, Material};

const SEEDS: u64 = 12;
const FRAMES: usize = 150;

/// A quad, or a mesh as four points of its space.
#[derive(Debug)]
struct Shown {
    /// In clip space, each with its u and v.
    corners: [Vec4; 4],
    color: Vec4,
    /// The texture's size, whether there is a shader, the material and the scissor.
    state: (Option<UVec2>, bool, Material, Rect),
}

impl Shown {
    fn is_like(&self, other: &Self) -> bool {
        let has_same_corners = self.corners.iter().zip(other.corners).all(|(own, other)| own.abs_diff_eq(other, 1e-4));
        has_same_corners && self.color.abs_diff_eq(other.color, 1.5 / 255.0) && self.state == other.state
    }

    /// The two ways differ in how much they draw that cannot be seen. The limit is one that no tile's centre is on.
    fn is_in_view(&self) -> bool {
        let centre = self.corners.iter().sum::<Vec4>().xy() / 4.0;
        self.corners[0].xy() != self.corners[2].xy() && centre.abs().max_element() < 0.912_345
    }
}

#[derive(Default)]
struct Screen {
    shown: Vec<Shown>,
    retained_sprites: usize,
}

/// Returns a table as a GPU would have it, which gets only the changes.
fn uploaded<T: Record>(table: &Table<T>) -> Vec<T> {
    let mut copy = table.on_gpu.take().map_or_else(|| table.items().to_vec(), |copy| *copy.downcast().unwrap());
    copy.resize(table.items().len(), T::zeroed());
    table.take_changes().for_each(|changed| copy[changed.clone()].copy_from_slice(&table.items()[changed]));
    table.on_gpu.replace(Some(Box::new(copy.clone())));
    copy
}

fn size_of(texture: &BoundTexture) -> UVec2 {
    if let Some(Pixels::Image { image, .. }) = texture.upload.pending.take() {
        texture.upload.on_gpu.replace(Some(Box::new(image.size())));
    }
    *texture.upload.on_gpu.borrow().as_ref().unwrap().downcast_ref().unwrap()
}

impl Screen {
    fn show(&mut self, state: &DrawState, texture: Option<&BoundTexture>, corners: [Vec4; 4], color: Vec4) {
        let state = (texture.map(size_of), state.shading.is_some(), state.material, state.scissor);
        self.shown.extend(Some(Shown { corners, color, state }).filter(Shown::is_in_view));
    }

    fn show_sprites(&mut self, list: &DrawList, state: &DrawState, sprites: &Sprites) {
        let retained = sprites.tables.as_ref().map(|tables| (uploaded(&tables.sprites), uploaded(&tables.shapes)));
        let (instances, shapes): (&[SpriteInstance], &[SpriteShape]) =
            retained.as_ref().map_or((&list.sprites, &list.shapes), |(sprites, shapes)| (sprites, shapes));
        self.retained_sprites += retained.as_ref().map_or(0, |_| sprites.run.len());
        for sprite in &instances[sprites.run.start as usize..sprites.run.end as usize] {
            let corners = shapes[sprite.shape as usize].corners.map(|[x, y, u, v]| {
                let clip = sprites.to_clip.project_point3(sprite.origin + sprite.x_axis * x + sprite.y_axis * y);
                Vec4::new(clip.x, clip.y, u, v)
            });
            let mut state = state.clone();
            if sprite.texture >= SpriteInstance::PREMULTIPLIES {
                state.material.blend.source = Factor::SourceAlpha;
            }
            let other = (sprite.texture % SpriteInstance::PREMULTIPLIES)
                .checked_sub(1)
                .map(|number| &sprites.more_textures[number as usize]);
            let color = Vec4::from(sprite.color.map(f32::from)) / 255.0 * sprites.tint;
            self.show(&state, other.or(state.texture.as_ref()), corners, color);
        }
    }

    fn show_mesh(&mut self, state: &DrawState, to_clip: Mat4, color: Vec4) {
        let points = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let corners = points.map(|point| to_clip.project_point3(point.extend(0.0)).extend(0.0));
        self.show(state, state.texture.as_ref(), corners, color);
    }
}

impl Backend for Screen {
    fn draw(&mut self, list: &DrawList) -> Drawn {
        self.shown.clear();
        for command in &list.commands {
            match command {
                Command::Draw(state, Geometry::Sprites(sprites)) => self.show_sprites(list, state, sprites),
                Command::Draw(state, Geometry::Shaded(draw)) => match &draw.vertices {
                    Vertices::Sprites(sprites) => self.show_sprites(list, state, sprites),
                    Vertices::Mesh(_, run) => {
                        for instance in &list.mesh_instances[run.start as usize..run.end as usize] {
                            self.show_mesh(state, draw.world_to_clip * instance.model(), instance.color);
                        }
                    }
                    Vertices::Shapes(_) => {}
                },
                _ => {}
            }
        }
        Drawn::default()
    }
}

#[test]
fn what_is_retained_shows_the_same_as_drawing_from_scratch() {
    let folder = tempfile::tempdir().unwrap();
    let font = folder.path().join("font.ttf");
    std::fs::write(&font, dejavu::sans::regular()).unwrap();
    for seed in 0..SEEDS {
        let mut games = [false, true].map(|draws_from_scratch| {
            let options = Options {
                strict: true,
                virtual_time: true,
                seed: Some(seed),
                arguments: vec!["scene.lua".into(), font.display().to_string()],
                draws_from_scratch,
                ..Options::default()
            };
            let mut runtime = Runtime::new(&options).unwrap();
            runtime.run_code(&format!("math.randomseed({seed})"));
            runtime.run_code(include_str!("scene.lua"));
            runtime.start();
            (runtime, Screen::default())
        });
        let mut compared = 0;
        for frame in 0..FRAMES {
            for (runtime, screen) in &mut games {
                runtime.step();
                runtime.draw(Some(screen));
                assert_eq!(runtime.error_count(), 0);
            }
            let [retained, fresh] = games.each_ref().map(|(_, screen)| &screen.shown);
            compared += fresh.len();
            let differs =
                |&at: &usize| !retained.get(at).zip(fresh.get(at)).is_some_and(|(own, other)| own.is_like(other));
            if let Some(at) = (0..retained.len().max(fresh.len())).find(differs) {
                panic!(
                    "seed {seed}, frame {frame}, number {at}:\n{:?}\nshould be\n{:?}",
                    retained.get(at),
                    fresh.get(at)
                );
            }
        }
        assert!(compared > 500 * FRAMES, "{compared}");
        assert!(games[0].1.retained_sprites > 100 * FRAMES && games[1].1.retained_sprites == 0);
    }
}
