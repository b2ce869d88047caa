//! The system's clipboard, and its programs for web and mail addresses.

use arboard::Clipboard;
use moai_host_common::platform::DesktopServices;

#[derive(Default)]
pub(crate) struct Services {
    /// It is opened when it is first used, and then kept, because on Linux its owner serves what has been copied.
    clipboard: Option<Clipboard>,
}

impl Services {
    fn open_clipboard(&mut self) -> Result<&mut Clipboard, arboard::Error> {
        let clipboard = self.clipboard.take().map_or_else(Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }
}

impl DesktopServices for Services {
    fn clipboard(&mut self) -> Result<String, String> {
        match self.open_clipboard().and_then(Clipboard::get_text) {
            Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
            text => text.map_err(|cause| cause.to_string()),
        }
    }

    fn set_clipboard(&mut self, text: &str) -> Result<(), String> {
        self.open_clipboard().and_then(|clipboard| clipboard.set_text(text)).map_err(|cause| cause.to_string())
    }

    fn open_url(&mut self, url: &str) -> Result<(), String> {
        open::that_detached(url).map_err(|cause| format!("the system has no program for it ({cause})"))
    }
}
