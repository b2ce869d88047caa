//! The clipboard and the player's browser, for `moai.window`.

use std::fmt::Write;

use crate::bind::prelude::*;
use crate::context::window::DesktopServices;

/// What Windows allows.
const MAX_URL_BYTES: usize = 2048;
const MAX_CLIPBOARD_BYTES: usize = 16 << 20;
/// A script in a loop must not start thousands of browsers.
const MIN_SECONDS_BETWEEN_URLS: f64 = 1.0;

/// A value, or nil and the reason.
pub(super) type ValueOrReason<T> = (OrNil<T>, Option<String>);

fn value_or_reason<T>(result: Result<T, String>) -> ValueOrReason<T> {
    result.map_or_else(|reason| (OrNil(None), Some(reason)), |value| (OrNil(Some(value)), None))
}

/// Does something to the player's desktop, and records how that went. A replay, and a restart that catches up, do not
/// do it again.
fn run_unless_replaying(
    cx: &mut Cx,
    name: &str,
    action: impl FnOnce(&mut dyn DesktopServices) -> Result<(), String>,
) -> Result<bool, String> {
    let State { outside, desktop, .. } = &mut **cx;
    let is_repeat = outside.journal.is_playing();
    outside
        .journal
        .read(Source::Function, name, || if is_repeat { Ok(()) } else { action(&mut *desktop.services) })
        .map(|()| true)
}

/// Returns a URL with all but plain ASCII escaped, or the reason why it may not be opened.
fn checked_url(url: &[u8]) -> Result<String, String> {
    let has_scheme =
        |scheme: &str| url.len() > scheme.len() && url[..scheme.len()].eq_ignore_ascii_case(scheme.as_bytes());
    if !["http://", "https://", "mailto:"].into_iter().any(has_scheme) {
        return Err("only URLs that begin with http://, https:// or mailto: can be opened".into());
    }
    let mut escaped = String::new();
    for &byte in url.iter().take(MAX_URL_BYTES + 1) {
        let is_safe = byte.is_ascii_alphanumeric() || b"-._~:/?#[]@!$&()*+,;=%".contains(&byte);
        _ = if is_safe { escaped.write_char(byte.into()) } else { write!(escaped, "%{byte:02X}") };
    }
    (escaped.len() <= MAX_URL_BYTES)
        .then_some(escaped)
        .ok_or_else(|| format!("a URL has at most {MAX_URL_BYTES} bytes"))
}

/// Returns the clipboard's text, with line feeds alone between its lines.
pub(super) fn clipboard(cx: &mut Cx) -> ValueOrReason<String> {
    let State { outside, desktop, .. } = &mut **cx;
    let ask = || match desktop.services.clipboard()? {
        text if text.len() > MAX_CLIPBOARD_BYTES => Err(format!("it has over {} MiB", MAX_CLIPBOARD_BYTES >> 20)),
        text => Ok(text.replace("\r\n", "\n")),
    };
    let text: Result<String, String> = outside.journal.read(Source::Function, "window.getClipboard", ask);
    value_or_reason(text.map_err(|cause| format!("cannot read the clipboard: {cause}")))
}

/// Puts text on the clipboard.
pub(super) fn set_clipboard(cx: &mut Cx, text: &str) -> ValueOrReason<bool> {
    let done = run_unless_replaying(cx, "window.setClipboard", |services| services.set_clipboard(text));
    value_or_reason(done.map_err(|cause| format!("cannot write to the clipboard: {cause}")))
}

/// Opens a URL.
pub(super) fn open_url(cx: &mut Cx, url: &[u8]) -> ValueOrReason<bool> {
    let (now, mut opened_at) = (cx.outside.real_seconds(), cx.desktop.opened_at);
    let done = checked_url(url).and_then(|url| {
        run_unless_replaying(cx, "window.openURL", |services| {
            if opened_at.is_some_and(|before| now - before < MIN_SECONDS_BETWEEN_URLS) {
                return Err("another was opened less than a second ago".into());
            }
            services.open_url(&url).inspect(|()| opened_at = Some(now))
        })
    });
    cx.desktop.opened_at = opened_at;
    value_or_reason(done.map_err(|cause| format!("cannot open the URL: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::checked_url;

    #[test]
    fn a_url_keeps_its_meaning_and_loses_what_a_command_line_could_misread() {
        let checked = |url: &str| checked_url(url.as_bytes());
        assert_eq!(checked("HTTPS://example.com/a?b=%20&c#d").unwrap(), "HTTPS://example.com/a?b=%20&c#d");
        assert_eq!(
            checked("mailto:a@example.com?body=\"é\" `x`\n").unwrap(),
            "mailto:a@example.com?body=%22%C3%A9%22%20%60x%60%0A"
        );
        for url in [
            "",
            "http://",
            "file:///etc",
            " https://example.com",
            "-x",
            "javascript:1",
            &format!("http://{}", "é".repeat(400)),
        ] {
            assert!(checked(url).is_err(), "{url}");
        }
    }
}
