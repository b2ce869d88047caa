//! OpenGL contexts, for a window or for none.
#![allow(unsafe_code)]

mod offscreen;

use std::cell::Cell;
use std::ffi::{CString, c_void};
use std::num::NonZeroU32;
use std::rc::Rc;

use glium::SwapBuffersError;
use glium::backend::{Backend, Context};
use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use moai_gl::{Error, Renderer};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

pub use self::offscreen::offscreen_renderer;

/// Makes a context for OpenGL 3.3, or else for OpenGL ES 3.0. An error is that of the first.
///
/// # Safety
/// The window must outlive the context.
unsafe fn create_context<D: GlDisplay>(
    display: &D,
    config: &D::Config,
    window: Option<RawWindowHandle>,
) -> glutin::error::Result<D::NotCurrentContext> {
    let desktop = ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
    let es = ContextAttributesBuilder::new().with_context_api(ContextApi::Gles(Some(Version::new(3, 0))));
    // SAFETY: the caller keeps the window alive.
    let create =
        |attributes: ContextAttributesBuilder| unsafe { display.create_context(config, &attributes.build(window)) };
    if cfg!(target_os = "android") {
        return create(es);
    }
    // On Windows, a driver without OpenGL 3.3 has no OpenGL ES 3.0 either.
    create(desktop.with_profile(GlProfile::Core))
        .or_else(|error| if cfg!(windows) { Err(error) } else { create(es).map_err(|_| error) })
}

/// The process's one context. It is made current once, on the main thread, and stays so until it is destroyed.
pub(crate) struct GlContext {
    context: PossiblyCurrentContext,
    /// The surface must be dropped before the window that it draws on.
    screen: Option<(Surface<WindowSurface>, Rc<Window>)>,
    size: Cell<(u32, u32)>,
}

// SAFETY: the context is current on the only thread that can reach it, and the addresses come from its display.
unsafe impl Backend for GlContext {
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        let Some((surface, window)) = &self.screen else { return Ok(()) };
        window.pre_present_notify();
        surface.swap_buffers(&self.context).map_err(|_| SwapBuffersError::ContextLost)
    }

    unsafe fn get_proc_address(&self, symbol: &str) -> *const c_void {
        let symbol = moai_gl::core_name(symbol);
        CString::new(symbol).map_or(std::ptr::null(), |symbol| self.context.display().get_proc_address(&symbol))
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        self.size.get()
    }

    fn resize(&self, size: (u32, u32)) {
        if let (Some((surface, _)), Some(width), Some(height)) =
            (&self.screen, NonZeroU32::new(size.0), NonZeroU32::new(size.1))
            && self.size.replace(size) != size
        {
            surface.resize(&self.context, width, height);
        }
    }

    fn is_current(&self) -> bool {
        self.context.is_current()
    }

    unsafe fn make_current(&self) {}
}

impl GlContext {
    pub(crate) fn set_vsync(&self, vsync: bool) {
        let Some((surface, window)) = &self.screen else { return };
        // On Wayland a swap with vsync waits until the compositor wants a frame, which for a hidden window is never,
        // and nothing says that it is hidden. The compositor shows only whole frames, so nothing tears without vsync.
        let is_wayland =
            window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)));
        let interval = if vsync && !is_wayland { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        // Without vsync the frame clock still paces the game.
        _ = surface.set_swap_interval(&self.context, interval);
    }

    fn into_renderer(self: Rc<Self>) -> Result<Renderer, Error> {
        // SAFETY: the context is current, and only the renderer makes GL calls.
        let context = unsafe { Context::new(Rc::clone(&self), false, glium::debug::DebugCallbackBehavior::Ignore) }?;
        let (device, version) = (context.get_opengl_renderer_string(), context.get_opengl_version_string());
        moai_script::log::copy(format!("OpenGL {version}, on {device}\n").as_bytes());
        // A driver that is too old for the request may give its own version, and no error.
        if matches!(context.get_opengl_version(), glium::Version(_, ..3, _) | glium::Version(glium::Api::Gl, 3, ..3)) {
            return Err(format!("{device} has only version {version}").into());
        }
        Renderer::new(context, &*self)
    }
}

/// Returns a window, and the configuration that its [`Graphics`] must have.
pub(crate) fn open_window(
    events: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Rc<Window>, Config), Error> {
    // The game draws on a canvas of the renderer's, so the window needs only opaque colour.
    let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    let template = if cfg!(target_os = "android") { template.with_api(Api::GLES3) } else { template };
    let simplest = |configs: Box<dyn Iterator<Item = Config> + '_>| {
        let cost = |config: &Config| {
            (!config.hardware_accelerated(), config.num_samples(), config.supports_transparency(), config.alpha_size())
        };
        configs.min_by_key(cost).expect("glutin reports an error instead of an empty list")
    };
    // An EGL library on Windows belongs to some other program, and has only OpenGL ES.
    let preference = if cfg!(windows) { ApiPreference::FallbackEgl } else { ApiPreference::PreferEgl };
    let builder = DisplayBuilder::new().with_preference(preference).with_window_attributes(Some(attributes));
    let (window, config) = builder.build(events, template, simplest)?;
    Ok((Rc::new(window.ok_or("no window was made")?), config))
}

/// What draws on a window. On a phone it is made again each time that the app comes back from the background.
pub(crate) struct Graphics {
    pub(crate) renderer: Renderer,
    pub(crate) context: Rc<GlContext>,
}

impl Graphics {
    pub(crate) fn new(window: &Rc<Window>, config: &Config) -> Result<Self, Error> {
        let (display, surface_attributes) = (config.display(), window.build_surface_attributes(Default::default())?);
        let handle = window.window_handle()?.as_raw();
        // SAFETY: `GlContext` keeps the window alive for as long as the context and the surface.
        let context = unsafe { create_context(&display, config, Some(handle)) }?;
        // SAFETY: as above.
        let surface = unsafe { display.create_window_surface(config, &surface_attributes) }?;
        let context = context.make_current(&surface)?;
        let size = Cell::new(window.inner_size().into());
        let context = Rc::new(GlContext { context, screen: Some((surface, Rc::clone(window))), size });
        Ok(Self { renderer: Rc::clone(&context).into_renderer()?, context })
    }

    /// Frees the window for a new surface. All other GL objects must have been dropped.
    pub(crate) fn destroy(self) {
        drop(self.renderer);
        if Rc::strong_count(&self.context) > 1 {
            moai_script::log_line!("warning: something on the GPU has outlived its OpenGL context");
        }
        // EGL keeps a context and a surface for as long as they are current.
        _ = self.context.context.make_not_current_in_place();
    }
}
