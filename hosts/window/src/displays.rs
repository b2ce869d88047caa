//! Describes the displays to the game.

use moai_sim::input::{DisplayInfo, WindowInfo};
use winit::window::Window;

/// Asks the system again for all but the window's size, which may take a round trip to the display.
pub(super) fn refresh(window: &Window, info: &mut WindowInfo) {
    let (monitors, current) = (window.available_monitors().collect::<Vec<_>>(), window.current_monitor());
    info.display = monitors.iter().position(|monitor| Some(monitor) == current.as_ref());
    let displays = monitors.into_iter().map(|monitor| DisplayInfo {
        name: monitor.name().unwrap_or_default(),
        width: monitor.size().width,
        height: monitor.size().height,
        scale: monitor.scale_factor(),
        refresh_rate: monitor.refresh_rate_millihertz().filter(|&rate| rate > 0).map(|rate| f64::from(rate) / 1000.0),
    });
    (info.displays, info.scale, info.is_fullscreen) =
        (displays.collect(), window.scale_factor(), window.fullscreen().is_some());
}
