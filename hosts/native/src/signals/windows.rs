//! Ctrl+C, Ctrl+Break, the closing of the console, and logging off.
//!
//! For the last two, Windows ends the process as soon as the handler returns. So each handler runs on a thread of its
//! own and never returns, which leaves the main thread about five seconds to shut down.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, mpsc};
use std::{io, thread};

use windows_sys::Win32::Foundation::{FALSE, HWND, LPARAM, LRESULT, TRUE, WPARAM};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, CTRL_CLOSE_EVENT, CTRL_SHUTDOWN_EVENT, SetConsoleCtrlHandler,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW, WM_CLOSE, WM_ENDSESSION,
    WNDCLASSW,
};
use windows_sys::core::BOOL;
use windows_sys::w;

use super::Signals;

static SIGNALS: OnceLock<Signals> = OnceLock::new();

pub(super) fn catch(signals: &Signals) -> io::Result<()> {
    _ = SIGNALS.set(signals.clone());
    // SAFETY: the handler may run on any thread, at any time.
    if unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) } == FALSE {
        return Err(io::Error::last_os_error());
    }
    // A short run could otherwise end while the window is being made, which leaves Wine's locks held.
    let (is_starting, started) = mpsc::channel();
    thread::Builder::new().name("logoff".into()).spawn(move || wait_for_logoff(is_starting))?;
    _ = started.recv();
    Ok(())
}

fn terminate() {
    SIGNALS.wait().terminate.store(true, Relaxed);
}

fn terminate_and_wait() -> ! {
    terminate();
    loop {
        thread::park();
    }
}

extern "system" fn on_console_event(event: u32) -> BOOL {
    match event {
        CTRL_C_EVENT => SIGNALS.wait().interrupt.store(true, Relaxed),
        CTRL_BREAK_EVENT => terminate(),
        CTRL_CLOSE_EVENT | CTRL_SHUTDOWN_EVENT => terminate_and_wait(),
        _ => return FALSE,
    }
    TRUE
}

/// Unless a program is a service, Windows announces a logoff or a shutdown only to its windows. So this makes one that
/// is never shown, and drops `is_starting` once it has that window.
fn wait_for_logoff(is_starting: mpsc::Sender<()>) {
    let name = w!("moai-host logoff");
    let class = WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..WNDCLASSW::default() };
    let mut message = MSG::default();
    // SAFETY: the name is static, and the other pointers may be null. If no window can be made, no message comes.
    unsafe {
        RegisterClassW(&raw const class);
        CreateWindowExW(0, name, null(), 0, 0, 0, 0, 0, null_mut(), null_mut(), null_mut(), null());
        drop(is_starting);
        while GetMessageW(&raw mut message, null_mut(), 0, 0) > 0 {
            DispatchMessageW(&raw const message);
        }
    }
}

extern "system" fn on_message(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    match message {
        // `first` is zero if the logoff has been cancelled.
        WM_ENDSESSION if first != 0 => terminate_and_wait(),
        // `taskkill` sends this, where Unix has SIGTERM.
        WM_CLOSE => terminate(),
        // SAFETY: these are the arguments that Windows has passed.
        _ => return unsafe { DefWindowProcW(window, message, first, second) },
    }
    0
}
