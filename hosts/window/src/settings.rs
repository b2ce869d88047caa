//! Makes the real window match the one that the scripts want.

use glam::UVec2;
use moai_script::{Cursor, Picture, log_line};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, CustomCursor, Fullscreen, Icon, Window};

use super::branding::Branding;

pub(super) fn logical(size: UVec2) -> LogicalSize<u32> {
    LogicalSize::new(size.x, size.y)
}

/// Applies what differs from `old`. Returns the window's size in pixels, if it has asked for a new one.
pub(super) fn apply(
    window: &Window,
    branding: &Branding,
    old: &moai_script::Window,
    new: &moai_script::Window,
) -> Option<UVec2> {
    if new.title != old.title {
        window.set_title(&branding.title(&new.title));
    }
    if new.icon != old.icon {
        let icon =
            |Picture(image): &Picture| Icon::from_rgba(image.pixels().concat(), image.size().x, image.size().y).ok();
        window.set_window_icon(new.icon.as_ref().map_or_else(|| branding.icon.clone(), icon));
    }
    if new.is_borderless != old.is_borderless {
        window.set_decorations(!new.is_borderless);
    }
    if new.is_fixed_size != old.is_fixed_size {
        window.set_resizable(!new.is_fixed_size);
    }
    if new.min_size != old.min_size {
        window.set_min_inner_size(new.min_size.map(logical));
    }
    if (new.fullscreen, new.display) != (old.fullscreen, old.display) {
        let display = new.display.and_then(|position| window.available_monitors().nth(position));
        window.set_fullscreen(new.fullscreen.then_some(Fullscreen::Borderless(display)));
    }
    let pixels = |wanted: &moai_script::Window| {
        let size = (wanted.size?.as_dvec2() * wanted.pixels_per_unit(window.scale_factor())).round().as_uvec2();
        Some(PhysicalSize::new(size.x, size.y))
    };
    let asked = pixels(new).filter(|_| pixels(new) != pixels(old))?;
    let size = window.request_inner_size(asked).unwrap_or(asked);
    Some(UVec2::new(size.width, size.height))
}

pub(super) fn set_cursor(window: &Window, events: &ActiveEventLoop, cursor: Option<&Cursor>) {
    match cursor {
        None => window.set_cursor(CursorIcon::Default),
        Some(Cursor::Named(name)) => window.set_cursor(name.parse::<CursorIcon>().unwrap_or_default()),
        Some(Cursor::Picture { picture: Picture(image), hotspot }) => {
            let [width, height, x, y] =
                [image.size().x, image.size().y, hotspot.x, hotspot.y].map(|pixels| pixels as u16);
            match CustomCursor::from_rgba(image.pixels().concat(), width, height, x, y) {
                Ok(source) => window.set_cursor(events.create_custom_cursor(source)),
                Err(cause) => log_line!("warning: cannot use the cursor's picture: {cause}"),
            }
        }
    }
}
