//! Shows a fatal error to a player, who has no terminal. It needs neither OpenGL nor the game's window.

use std::fmt::Write;

use super::{Stamp, log_file};

/// Blocks until the player has dismissed the box. On a system that cannot show one, it does nothing.
pub(crate) fn show_error(error: &str) {
    let mut text = format!("The game has stopped: {error}");
    if let Some(log) = log_file::path() {
        _ = write!(text, "\n\nIf you ask for help, send this file:\n{}", log.display());
    }
    show(&Stamp::own().map(|stamp| stamp.game_name()).unwrap_or_default(), &text.replace('\0', " "));
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn show(title: &str, text: &str) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

    let [title, text] = [title, text].map(|text| text.encode_utf16().chain([0]).collect::<Vec<_>>());
    // SAFETY: both strings end in a zero, and a box needs no owner.
    let show =
        || unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
    // A box closes at once on a thread whose event loop has been told to quit.
    std::thread::scope(|scope| _ = scope.spawn(show));
}

#[cfg(target_os = "macos")]
fn show(title: &str, text: &str) {
    // The texts are arguments of the script, and no part of its source.
    let script =
        "on run arguments\ndisplay alert (item 1 of arguments) message (item 2 of arguments) as critical\nend run";
    _ = std::process::Command::new("/usr/bin/osascript").args(["-e", script, "--", title, text]).output();
}

/// Linux has no message box of its own, so this uses the first of three programs that is installed.
#[cfg(not(any(windows, target_os = "macos")))]
fn show(title: &str, text: &str) {
    use std::env::var_os;
    use std::process::Command;

    if var_os("DISPLAY").or_else(|| var_os("WAYLAND_DISPLAY")).is_none() {
        return;
    }
    // kdialog has no way to turn markup off.
    let markup = text.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>");
    let commands: [(&str, &[&str]); 3] = [
        ("zenity", &["--error", "--no-markup", "--width=480", &format!("--title={title}"), &format!("--text={text}")]),
        ("kdialog", &[&format!("--title={title}"), &format!("--error=<qt>{markup}</qt>")]),
        ("xmessage", &["-center", "-default", "okay", "-title", title, text]),
    ];
    _ = commands.iter().find(|(program, arguments)| Command::new(program).args(*arguments).output().is_ok());
}
