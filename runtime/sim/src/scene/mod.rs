//! The things that games are made of.

mod bridge;
mod camera;
mod color;
pub mod deck;
pub mod fitter;
pub mod grid;
mod layer;
pub mod material;
pub mod partition;
pub mod prop;
mod scissor;
mod transform;
mod viewport;
mod watchers;

pub use bridge::Bridge;
pub use camera::Camera;
pub use color::{Color, Colors, to_bytes};
pub use layer::{Clear, Layer, View};
pub use partition::Partition;
pub use prop::Prop;
pub use scissor::Scissor;
pub use transform::Transform;
pub use viewport::Viewport;
