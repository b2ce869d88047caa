//! The page's WebGL 2 context, as glium sees it.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::rc::Rc;

use glam::UVec2;
use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;
use moai_gl::{Error, Renderer};

const RENDERBUFFER_DEPTH_SIZE: u32 = 0x8d54;

unsafe extern "C" {
    fn emscripten_webgl_get_proc_address(name: *const c_char) -> *const c_void;
    fn glGetStringi(name: u32, index: u32) -> *const c_char;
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

fn address_of(function: &str) -> Option<*const c_void> {
    let name = CString::new(function).ok()?;
    // SAFETY: the name ends with a NUL.
    Some(unsafe { emscripten_webgl_get_proc_address(name.as_ptr()) }).filter(|address| !address.is_null())
}

/// glium asks how many samples each format allows, in a way that WebGL refuses with an error. It takes silence for
/// none.
extern "system" fn ignore_format_query(_target: u32, _format: u32, _name: u32, _room: i32, _answer: *mut i32) {}

/// glium asks for the bits of a depth and stencil buffer in every frame, and a real query would wait for the GPU.
unsafe extern "system" fn describe_depth_and_stencil(_target: u32, name: u32, answer: *mut i32) {
    // SAFETY: the caller has given room for one number.
    unsafe { answer.write(if name == RENDERBUFFER_DEPTH_SIZE { 24 } else { 8 }) };
}

/// glium knows of packed depth and stencil only as an extension, though WebGL 2 always has it. Emscripten lists each
/// extension without its `GL_` prefix first, and again with it, so the first name can be spared.
unsafe extern "system" fn name_extension(name: u32, index: u32) -> *const c_char {
    // SAFETY: the arguments are passed on as they are.
    if index == 0 { c"GL_OES_packed_depth_stencil".as_ptr() } else { unsafe { glGetStringi(name, index) } }
}

// SAFETY: Emscripten gives the address of each function that it has, and null for the others.
unsafe impl Backend for WebGl {
    /// The browser shows the canvas by itself.
    fn swap_buffers(&self) -> Result<(), glium::SwapBuffersError> {
        Ok(())
    }

    unsafe fn get_proc_address(&self, name: &str) -> *const c_void {
        match name {
            "glGetInternalformativ" => ignore_format_query as *const c_void,
            "glGetRenderbufferParameteriv" => describe_depth_and_stencil as *const c_void,
            "glGetStringi" => name_extension as *const c_void,
            // glium calls several functions of OpenGL ES 3.0 by the names that they had as extensions.
            _ => address_of(name).or_else(|| address_of(name.strip_suffix("EXT")?)).unwrap_or(std::ptr::null()),
        }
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
