//! What the hosts with a screen share. A host turns its platform's events into [`DeviceEvent`]s, offers each to the
//! [`Overlay`], and gives the rest to the [`Translator`].

mod event;
mod keys;
mod overlay;
mod pads;
pub mod screenshot;
mod translator;

pub use event::{DeviceEvent, KeyEvent, Scroll};
pub use overlay::Overlay;
pub use pads::{PlayerSlots, deliver_pad_event};
pub use translator::Translator;

/// Tells a renderer how large the game's canvas is in a window of these pixels.
pub fn fit_canvas(renderer: &mut moai_gl::Renderer, runtime: &moai_script::Runtime, window: glam::UVec2) {
    renderer.resolution.shown = Some(moai_host_common::Layout::new(runtime, window).resolution());
    renderer.resolution.supersamples = runtime.window().scaling == moai_script::Scaling::Fit;
}
