//! The functions through which the page and the runtime call each other, and the page's WebGL context.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char, c_void};
use std::panic::catch_unwind;
use std::rc::Rc;

use glam::UVec2;
use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;
use moai_gl::{Error, Renderer};
use moai_host_common::Failure;

use crate::host::Host;
use crate::messages::Notice;

unsafe extern "C" {
    fn moai_notify(json: *const u8, json_length: usize, payload: *const u8, payload_length: usize);
    fn emscripten_webgl_get_proc_address(name: *const c_char) -> *const c_void;
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static HOST: RefCell<Host> = RefCell::default();
}

/// Returns where the page is to write its next message: a payload, and then JSON.
#[unsafe(no_mangle)]
extern "C" fn moai_inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        *inbox = vec![0; length];
        inbox.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn moai_handle_message(payload_length: usize) {
    let outcome = catch_unwind(|| {
        let mut payload = INBOX.take();
        let message = serde_json::from_slice(&payload.split_off(payload_length));
        let message = message.map_err(|cause| Failure::Usage(format!("The page has a bad setting: {cause}")))?;
        HOST.with_borrow_mut(|host| host.handle(message, payload))
    });
    let outcome =
        outcome.unwrap_or_else(|_| Err(Failure::System("The game's runtime has had an internal error.".into())));
    if let Err(failure) = outcome {
        notify(&Notice::Failed { text: failure.text() }, &[]);
    }
}

/// The page must not send a message while it handles a notice.
pub(crate) fn notify(notice: &Notice, payload: &[u8]) {
    let json = serde_json::to_vec(notice).expect("a notice is plain data");
    // SAFETY: the page only reads these bytes, and only during the call.
    unsafe { moai_notify(json.as_ptr(), json.len(), payload.as_ptr(), payload.len()) };
}

/// The page's one context, which is always current. It holds the size of the canvas in pixels.
#[derive(Clone, Default)]
pub(crate) struct WebGl(pub(crate) Rc<Cell<UVec2>>);

impl WebGl {
    pub(crate) fn renderer(&self) -> Result<Renderer, Error> {
        // SAFETY: nothing else changes the context's state.
        let context = unsafe { Context::new(self.clone(), false, DebugCallbackBehavior::Ignore) }?;
        Renderer::new(context, self)
    }
}

/// glium asks how many samples each format allows, in a way that WebGL refuses with an error. It takes silence for none.
extern "system" fn ignore_format_query(_target: u32, _format: u32, _name: u32, _room: i32, _answer: *mut i32) {}

// SAFETY: Emscripten gives the address of each function that it has, and null for the others.
unsafe impl Backend for WebGl {
    /// The browser shows the canvas by itself.
    fn swap_buffers(&self) -> Result<(), glium::SwapBuffersError> {
        Ok(())
    }

    unsafe fn get_proc_address(&self, name: &str) -> *const c_void {
        if name == "glGetInternalformativ" {
            return ignore_format_query as *const c_void;
        }
        // SAFETY: the name ends with a NUL.
        CString::new(name).map_or(std::ptr::null(), |name| unsafe { emscripten_webgl_get_proc_address(name.as_ptr()) })
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        self.0.get().into()
    }

    fn resize(&self, size: (u32, u32)) {
        self.0.set(size.into());
    }

    fn is_current(&self) -> bool {
        true
    }

    unsafe fn make_current(&self) {}
}
