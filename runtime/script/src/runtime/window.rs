//! What a host that has a window asks of the runtime.

use std::collections::BTreeMap;

use super::Runtime;
use crate::classes::graphics::gfx_device::MOAIGfxDevice;
use crate::context::window::{DesktopServices, Rumble, Window};

impl Runtime {
    /// Call it before any script runs.
    pub fn set_desktop_services(&mut self, services: Box<dyn DesktopServices>) {
        self.vm.enter(|cx| cx.desktop.services = services);
    }

    pub fn window(&self) -> &Window {
        &self.vm.state().window
    }

    /// The size of the area that the game draws on, in window units.
    pub fn canvas(&self) -> glam::UVec2 {
        self.vm.state().graphics.canvas
    }

    /// Whether the game lays itself out again when the window changes size.
    pub fn handles_resize(&self) -> bool {
        let state = self.vm.state();
        state.world.listens(state.singletons.gfx_device, MOAIGfxDevice::EVENT_RESIZE) || self.controls().requests.resize
    }

    /// Returns the rumbles that the scripts have started since the last call, by pad.
    pub fn take_rumbles(&mut self) -> BTreeMap<u8, Rumble> {
        self.vm.enter(|cx| std::mem::take(&mut cx.desktop.rumbles)).unwrap_or_default()
    }

    /// Whether the scripts have asked for frames between their steps.
    pub fn interpolates(&self) -> bool {
        self.vm.state().world.interpolation.is_some()
    }

    /// Sets how much of a step has passed since the last one was due. With `None`, frames show the last step as it is.
    pub fn set_step_fraction(&mut self, fraction: Option<f32>) {
        self.vm.enter(|cx| cx.step_fraction = fraction);
    }
}
