//! The objects of a scene: transforms, colours, props, decks, grids, partitions, layers and cameras.

mod bridge;
mod camera;
mod color;
pub mod deck;
mod deck_users;
pub mod grid;
mod interpolation;
mod layer;
pub mod partition;
mod partition_members;
pub mod prop;
mod scissor;
mod transform;
mod viewport;
mod watchers;

pub use bridge::Bridge;
pub use camera::Camera;
pub use color::{Color, Colors, to_bytes};
pub use interpolation::Interpolation;
pub use layer::{Clear, Layer, View};
pub use partition::Partition;
pub use prop::Prop;
pub use scissor::Scissor;
pub use transform::Transform;
pub use viewport::Viewport;
