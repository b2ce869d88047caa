//! Mixes to a buffer, as a device would, and looks at the samples.

mod buses;
mod rig;
mod sounds;
mod streaming;
mod voices;
