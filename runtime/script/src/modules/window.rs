//! What `moai.window` needs from Rust. It has checked the types of the arguments.

use moai_assets::Image;
use moai_assets::image::LoadOptions;
use moai_sim::input::{DisplayInfo, InputEvent, WindowInfo};

use super::desktop_services::{self, ValueOrReason};
use crate::bind::prelude::*;
use crate::classes::graphics::image::cannot_load;
use crate::classes::system::sim::window_size;
use crate::context::window::{Cursor, Picture, Scaling};

/// Browsers show no larger cursor.
const MAX_CURSOR_SIDE: u32 = 128;
const MAX_ICON_SIDE: u32 = 1024;

fn raise(fault: Fault) -> Fault {
    Fault::Error(fault.into_text())
}

fn load_picture(cx: &mut Cx, source: Local, max_side: u32) -> Fallible<Picture> {
    let image = match (Obj::<Bitmap>::find(&cx.world, cx.id(source)), cx.text(source)) {
        (Some(bitmap), _) => Rc::clone(&cx[bitmap].0),
        (None, path) => {
            let path = path.ok_or_else(|| Warning::new("a picture is a file name or a MOAIImage"))?;
            Rc::new(
                Image::decode(&read_file(cx, &path)?, LoadOptions::default())
                    .map_err(|cause| cannot_load(&path, &cause))?,
            )
        }
    };
    let fits = image.size().min_element() > 0 && image.size().max_element() <= max_side;
    ensure!(fits, "the picture's sides should be from 1 to {max_side} pixels");
    Ok(Picture(image))
}

pub(crate) fn report_to_window_module(cx: &mut Cx, event: &InputEvent) {
    if let InputEvent::Window(info) = event {
        cx.desktop.info = Some(WindowInfo::clone(info));
    }
    cx.scope(|cx| {
        let handler = cx.private(Private::WINDOW_EVENT);
        if cx.kind(handler) == Kind::Function {
            cx.call::<0>(handler, |cx| match event {
                &InputEvent::PointerMotion { x, y } => _ = (cx.push("motion"), cx.push(x), cx.push(y)),
                InputEvent::FileDropped { path } => {
                    // The file is not one of the game's, so a recording must hold it even if it is loaded as an asset.
                    cx.outside.expect_data(path);
                    _ = (cx.push("drop"), cx.push(path.as_str()));
                }
                InputEvent::Background { is_in_background: true } => _ = cx.push("background"),
                InputEvent::Background { is_in_background: false } => _ = cx.push("foreground"),
                _ => _ = cx.push("change"),
            });
        }
    });
}

/// The window and the desktop, for `moai.window`.
#[class(hidden, singleton)]
impl WindowNative {
    /// Returns the window's size in pixels, and the pixels for a window unit.
    fn pixelSize(state: &mut State) -> (u32, u32, f64) {
        let UVec2 { x, y } = state.window.size.unwrap_or_default();
        state.desktop.info.as_ref().map_or((x, y, 1.0), |info| (info.width, info.height, info.scale))
    }

    /// Returns the left, top, right and bottom of the part of the picture that nothing covers.
    fn safeArea(state: &mut State) -> (f32, f32, f32, f32) {
        let overlay = &state.world.input.controls.overlay;
        let (area, canvas) = (overlay.safe_area(), overlay.canvas.as_vec2());
        let [min, max] = [area.min, area.max].map(|corner| corner.clamp(glam::Vec2::ZERO, canvas).round());
        (min.x, min.y, max.x, max.y)
    }

    /// Returns a list of the displays, and the number of the one that the window is on.
    fn displays(cx: &mut Cx) -> (Table, Option<usize>) {
        let WindowInfo { displays, display, .. } = cx.desktop.info.clone().unwrap_or_default();
        let list = cx.list_of(displays, |cx, DisplayInfo { name, width, height, scale, refresh_rate }| {
            let table = cx.table_of([("width", width.into()), ("height", height.into()), ("scale", scale)], Cx::push);
            cx.set(table, "name", name);
            cx.set(table, "refreshRate", refresh_rate);
            table
        });
        (Table(list), display.map(|position| position + 1))
    }

    /// Returns whether the window fills a display, and whether the pointer is locked.
    fn modes(state: &mut State) -> (bool, bool) {
        let wanted = (state.window.fullscreen, state.window.locks_pointer);
        state.desktop.info.as_ref().map_or(wanted, |info| (info.is_fullscreen, info.is_pointer_locked))
    }

    /// Takes the window's frame away.
    fn setBorderless(state: &mut State, is_on: bool) {
        state.window.is_borderless = is_on;
    }

    /// Lets the player resize the window.
    fn setResizable(state: &mut State, is_on: bool) {
        state.window.is_fixed_size = !is_on;
    }

    /// Makes frames wait for the display.
    fn setVsync(state: &mut State, is_on: bool) {
        state.window.skips_vsync = !is_on;
    }

    /// Locks the pointer.
    fn setPointerLock(state: &mut State, is_on: bool) {
        state.window.locks_pointer = is_on;
    }

    /// Lets files be dropped on the window.
    fn acceptFiles(state: &mut State, is_on: bool) {
        state.window.accepts_files = is_on;
    }

    /// Draws frames between the steps.
    fn setInterpolation(state: &mut State, is_on: bool) {
        state.world.interpolation = is_on.then(|| state.world.interpolation.take().unwrap_or_default());
    }

    /// Makes a transform's next move a jump. Returns whether it is a transform.
    fn skipInterpolation(cx: &mut Cx, transform: Local) -> bool {
        let transform = Obj::<Transform>::find(&cx.world, cx.id(transform));
        cx.world.interpolation.iter_mut().zip(transform).for_each(|(interpolation, it)| interpolation.skip(it.id));
        transform.is_some()
    }

    /// Sets the title.
    fn setTitle(state: &mut State, title: String) {
        state.window.title = title;
    }

    /// Fills a display, by its number from 1, or goes back to a window.
    fn setFullscreen(state: &mut State, is_on: bool, display: Option<u32>) {
        (state.window.fullscreen, state.window.display) =
            (is_on, display.and_then(|number| (number as usize).checked_sub(1)));
    }

    /// Resizes the window, and leaves the canvas as it is.
    fn setSize(state: &mut State, width: u32, height: u32) -> Fallible {
        let size = window_size(width, height).map_err(raise)?;
        *state.window.size.as_mut().ok_or_else(|| Fault::Error("open the window before you resize it".into()))? = size;
        Ok(())
    }

    /// Sets the least size.
    fn setMinSize(state: &mut State, width: u32, height: u32) -> Fallible {
        state.window.min_size = Some(window_size(width, height).map_err(raise)?);
        Ok(())
    }

    /// Sets the scaling by its name.
    fn setScaling(state: &mut State, name: String) {
        state.window.scaling = match &*name {
            "direct" => Scaling::Direct,
            "integer" => Scaling::Integer,
            _ => Scaling::Fit,
        };
    }

    /// Sets the icon from a file or an image.
    fn setIcon(cx: &mut Cx, source: Local) -> Fallible {
        cx.window.icon = Some(load_picture(cx, source, MAX_ICON_SIDE).map_err(raise)?);
        Ok(())
    }

    /// Chooses one of the system's cursors.
    fn setNamedCursor(state: &mut State, name: String) {
        state.window.cursor = Some(Cursor::Named(name));
    }

    /// Sets the cursor from a file or an image.
    fn setCursorPicture(cx: &mut Cx, source: Local, hotspot: IVec2) -> Fallible {
        let (picture, hotspot) = (load_picture(cx, source, MAX_CURSOR_SIDE).map_err(raise)?, hotspot.as_uvec2());
        if hotspot.cmpge(picture.0.size()).any() {
            return Err(Fault::Error("the cursor's point should be within its picture".into()));
        }
        cx.window.cursor = Some(Cursor::Picture { picture, hotspot });
        Ok(())
    }

    /// Returns the clipboard's text.
    fn clipboard(cx: &mut Cx) -> ValueOrReason<String> {
        desktop_services::clipboard(cx)
    }

    /// Puts text on the clipboard.
    fn setClipboard(cx: &mut Cx, text: String) -> ValueOrReason<bool> {
        desktop_services::set_clipboard(cx, &text)
    }

    /// Opens a URL.
    fn openURL(cx: &mut Cx, url: Bytes) -> ValueOrReason<bool> {
        desktop_services::open_url(cx, &url.0)
    }

    /// Returns a list of the player's languages.
    fn locales(cx: &mut Cx) -> Table {
        let locales = cx.outside.journal.read(Source::Function, "window.locales", || cx.desktop.locales.clone());
        Table(cx.list_of(locales, Cx::push))
    }
}
