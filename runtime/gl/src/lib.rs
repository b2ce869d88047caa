//! Draws a draw list with OpenGL 3.3, through glium. The host supplies the context.

mod canvas;
mod parameters;
mod renderer;
mod streams;
mod textures;

pub use renderer::Renderer;

/// Why GL would not do something.
pub type Error = Box<dyn std::error::Error>;
