//! The pictures that a host draws over a game: the error screen, the banner and the statistics.

pub mod error_screen;
mod frame_graph;
mod statistics;
mod text;

pub use self::statistics::Statistics;
