//! A renderer that shows no window. Each system has its own way to make one.

use moai_gl::{Error, Renderer};

/// An error says what this system needs for drawing.
pub fn offscreen_renderer() -> Result<Renderer, Error> {
    let needs = match cfg!(target_os = "linux") {
        true => "EGL with OpenGL 3.3 or OpenGL ES 3.0 (on Debian, libegl1 and libgl1-mesa-dri)",
        false => "a graphics driver with OpenGL 3.3",
    };
    make_renderer().map_err(|cause| format!("cannot draw offscreen: {cause}\nThis needs {needs}.").into())
}

/// WGL makes a context only for a window, so this has a hidden one. It can be called once.
#[cfg(windows)]
fn make_renderer() -> Result<Renderer, Error> {
    use winit::application::ApplicationHandler;
    use winit::event::WindowEvent;
    use winit::event_loop::{ActiveEventLoop, EventLoop};
    use winit::platform::pump_events::EventLoopExtPumpEvents;
    use winit::window::{Window, WindowId};

    struct Opener(Result<Renderer, Error>);

    impl ApplicationHandler for Opener {
        fn resumed(&mut self, events: &ActiveEventLoop) {
            let hidden = Window::default_attributes().with_visible(false);
            let opened = super::open_window(events, hidden);
            self.0 = opened.and_then(|(window, config)| Ok(super::Graphics::new(&window, &config)?.renderer));
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }

    // The window uses the event loop until the process ends.
    let events = Box::leak(Box::new(EventLoop::new()?));
    let mut opener = Opener(Err("the event loop has not started".into()));
    events.pump_app_events(Some(std::time::Duration::ZERO), &mut opener);
    opener.0
}

#[cfg(target_os = "macos")]
fn make_renderer() -> Result<Renderer, Error> {
    use glutin::api::cgl::display::Display;
    use glutin::context::PossiblyCurrentContext;
    use winit::raw_window_handle::AppKitDisplayHandle;

    // SAFETY: the handle of AppKit's display is empty.
    let display = unsafe { Display::new(AppKitDisplayHandle::new().into()) }?;
    renderer_on(PossiblyCurrentContext::Cgl(context_of(&display)?.make_current_surfaceless()?))
}

/// Uses the first EGL device that works. It needs no display server.
#[cfg(not(any(windows, target_os = "macos")))]
fn make_renderer() -> Result<Renderer, Error> {
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::context::PossiblyCurrentContext;

    let on_device = |device: &Device| -> Result<Renderer, Error> {
        // SAFETY: no native display is involved.
        let display = unsafe { Display::with_device(device, None) }?;
        renderer_on(PossiblyCurrentContext::Egl(context_of(&display)?.make_current_surfaceless()?))
    };
    let mut outcome = Err("there is no EGL device".into());
    for device in Device::query_devices()? {
        outcome = outcome.or_else(|_| on_device(&device));
    }
    outcome
}

#[cfg(not(windows))]
fn context_of<D: glutin::display::GlDisplay>(display: &D) -> Result<D::NotCurrentContext, Error> {
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};

    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
    // SAFETY: no native window is involved.
    unsafe {
        let config = display.find_configs(template)?.next().ok_or("the device has no configuration")?;
        Ok(super::create_context(display, &config, None)?)
    }
}

#[cfg(not(windows))]
fn renderer_on(context: glutin::context::PossiblyCurrentContext) -> Result<Renderer, Error> {
    std::rc::Rc::new(super::GlContext { context, screen: None, size: (1, 1).into() }).into_renderer()
}
