//! Keeps a game running on Windows while its window is dragged or resized, or a button of its title bar is held.
//!
//! Windows then runs a modal loop of its own, and winit's loop stands still. Timers and posted messages get through
//! only some of those loops, but a message that another thread sends gets through all of them.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::WindowsAndMessaging::{SendNotifyMessageW, WM_PAINT};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// How late a frame must be for winit's loop to count as stopped. The modal loop handles the mouse in this time.
const GRACE: Duration = Duration::from_millis(4);

/// When the next frame is due. It is `None` during a frame, and after a message has been sent for that frame.
type Deadline = Mutex<Option<Instant>>;

/// Causes a `RedrawRequested` event whenever a frame is overdue. Its thread ends when it is dropped.
pub(super) struct FrameTimer(Arc<Deadline>);

impl FrameTimer {
    pub(super) fn start(window: &Window) -> io::Result<Self> {
        let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
            return Err(io::Error::other("the window has no handle"));
        };
        let deadline = Arc::default();
        let watched = Arc::downgrade(&deadline);
        thread::Builder::new().name("frame timer".into()).spawn(move || watch(&watched, handle.hwnd.get() as HWND))?;
        Ok(Self(deadline))
    }

    pub(super) fn set(&self, deadline: Option<Instant>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = deadline.map(|time| time.max(Instant::now()));
    }
}

#[allow(unsafe_code)]
fn watch(deadline: &Weak<Deadline>, window: HWND) {
    while let Some(shared) = deadline.upgrade() {
        let (mut deadline, now) = (shared.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        if deadline.take_if(|time| *time + GRACE <= now).is_some() {
            // SAFETY: the message has no pointers, and the call fails harmlessly once the window has closed.
            unsafe { SendNotifyMessageW(window, WM_PAINT, 0, 0) };
        }
        let wait = deadline.map_or(GRACE, |time| time + GRACE - now);
        drop(deadline);
        thread::sleep(wait);
    }
}
