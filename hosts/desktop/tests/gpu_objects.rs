//! Checks how long a backend's objects live, with a backend that only counts them.

use std::rc::Rc;

use moai_render::draw_list::{Command, Geometry, Vertices};
use moai_render::{Backend, DrawList, Drawn, Upload};
use moai_script::{Options, Runtime};

/// A mesh with indices, a shader and an image texture, drawn into a frame buffer's texture.
const SCENE: &str = r#"
    MOAISim.openWindow("test", 8, 8)
    local format, indices, shader = MOAIVertexFormat.new(), MOAIIndexBuffer.new(), MOAIShader.new()
    local mesh, prop, target = MOAIMesh.new(), MOAIProp.new(), MOAIFrameBufferTexture.new()
    vertices, picture = MOAIVertexBuffer.new(), MOAIImageTexture.new()
    format:declareCoord(1, MOAIVertexFormat.GL_FLOAT, 2)
    vertices:setFormat(format)
    vertices:reserveVerts(2)
    vertices:writeFloat(0, 0)
    indices:reserve(3)
    shader:load("vertex", "fragment")
    picture:init(2, 2)
    mesh:setVertexBuffer(vertices)
    mesh:setIndexBuffer(indices)
    mesh:setShader(shader)
    mesh:setTexture(picture)
    prop:setDeck(mesh)
    target:init(4, 4)
    target:setRenderTable { prop }
    MOAIRenderMgr.setBufferTable { target }
"#;
const OBJECTS: usize = 5;

#[derive(Default)]
struct Counter {
    /// Each object on the "GPU" is a clone of this.
    token: Rc<()>,
    uploads: usize,
}

impl Counter {
    fn live_objects(&self) -> usize {
        Rc::strong_count(&self.token) - 1
    }

    fn take<T>(&mut self, upload: &Upload<T>) {
        if upload.pending.take().is_some() {
            self.uploads += 1;
            upload.on_gpu.replace(Some(Box::new(Rc::clone(&self.token))));
        }
    }

    fn uploads_in_frame(&mut self, runtime: &mut Runtime) -> usize {
        runtime.step();
        runtime.draw(Some(self));
        std::mem::take(&mut self.uploads)
    }
}

impl Backend for Counter {
    fn draw(&mut self, list: &DrawList) -> Drawn {
        for command in &list.commands {
            match command {
                Command::Target { texture: Some(texture), .. } => self.take(texture),
                Command::Draw(state, Geometry::Shaded(draw)) => {
                    let Vertices::Mesh(mesh, _) = &draw.vertices else { panic!("the scene has only a mesh") };
                    self.take(&state.texture.as_ref().unwrap().upload);
                    self.take(&mesh.vertices);
                    self.take(mesh.indices.as_ref().unwrap());
                    draw.shader.as_ref().unwrap().program().on_gpu.get_or_init(|| {
                        self.uploads += 1;
                        Box::new(Rc::clone(&self.token))
                    });
                }
                _ => {}
            }
        }
        Drawn::default()
    }
}

fn drawn_scene() -> (Runtime, Counter) {
    let (mut runtime, mut gpu) = (Runtime::new(&Options::default()).unwrap(), Counter::default());
    runtime.run_code(SCENE);
    runtime.start();
    assert_eq!(gpu.uploads_in_frame(&mut runtime), OBJECTS);
    (runtime, gpu)
}

#[test]
fn only_what_has_changed_is_uploaded_again() {
    let (mut runtime, mut gpu) = drawn_scene();
    assert_eq!(gpu.uploads_in_frame(&mut runtime), 0);
    runtime.run_code("vertices:writeFloat(1, 1) picture:invalidate()");
    assert_eq!(gpu.uploads_in_frame(&mut runtime), 2);
    assert_eq!(gpu.live_objects(), OBJECTS);
}

#[test]
fn releasing_the_gpu_drops_every_object_until_it_is_next_drawn() {
    let (mut runtime, mut gpu) = drawn_scene();
    runtime.release_gpu();
    assert_eq!(gpu.live_objects(), 0);
    assert_eq!(gpu.uploads_in_frame(&mut runtime), OBJECTS);
}

#[test]
fn objects_go_with_their_owners() {
    let (mut runtime, mut gpu) = drawn_scene();
    runtime.run_code("vertices, picture = nil MOAIRenderMgr.setBufferTable(nil) MOAISim.forceGarbageCollection()");
    gpu.uploads_in_frame(&mut runtime);
    assert_eq!(gpu.live_objects(), 0);
}
