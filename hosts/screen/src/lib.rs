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
