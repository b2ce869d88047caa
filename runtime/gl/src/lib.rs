//! Draws a draw list with OpenGL 3.3 or OpenGL ES 3.0, through glium. The host supplies the context.

mod canvas;
mod columns;
mod convert;
mod glsl;
mod inputs;
mod link;
mod meshes;
mod model;
mod panel;
mod parameters;
mod pipelines;
mod programs;
mod renderer;
mod resolution;
mod sampling;
mod shaded;
mod sprites;
mod streams;
mod tables;
mod textures;
mod uniforms;
mod uploader;
mod uploads;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use panel::Panel;
pub use renderer::Renderer;
pub use resolution::Resolution;

/// Under OpenGL ES 3.0, glium calls these functions by the names of a desktop extension. A host's `get_proc_address`
/// must look up the name that this returns.
pub fn core_name(function: &str) -> &str {
    match function {
        "glBindFramebufferEXT" => "glBindFramebuffer",
        "glBlitFramebufferEXT" => "glBlitFramebuffer",
        _ => function,
    }
}

/// An error from OpenGL or glium.
pub type Error = Box<dyn std::error::Error>;

/// Turns a panic into an error. glium panics on many driver and shader faults, which must not end the game.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the graphics library has failed".into()))
}
