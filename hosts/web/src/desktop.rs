//! The clipboard and other pages, as far as a browser lets a page reach them.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use moai_host_common::platform::DesktopServices;

use crate::bridge::notify;
use crate::messages::Notice;

/// Where dropped files go, in Emscripten's file system.
const DROPPED_FOLDER: &str = "/dropped";

/// It holds the text that the player has last pasted, or the game has last copied.
#[derive(Clone, Default)]
pub(crate) struct PageServices(pub(crate) Rc<RefCell<Option<String>>>);

impl DesktopServices for PageServices {
    fn clipboard(&mut self) -> Result<String, String> {
        self.0.borrow().clone().ok_or_else(|| "a browser shows it to a game only when the player pastes".into())
    }

    fn set_clipboard(&mut self, text: &str) -> Result<(), String> {
        self.0.replace(Some(text.into()));
        notify(&Notice::Copy { text }, &[]);
        Ok(())
    }

    fn open_url(&mut self, url: &str) -> Result<(), String> {
        notify(&Notice::Open { url }, &[]);
        Ok(())
    }
}

/// Stores a dropped file in memory, in place of any of the same name. Returns its path.
pub(crate) fn store_dropped_file(name: &str, contents: &[u8]) -> std::io::Result<String> {
    let path = Path::new(DROPPED_FOLDER).join(Path::new(name).file_name().unwrap_or("file".as_ref()));
    fs::create_dir_all(DROPPED_FOLDER).and_then(|()| fs::write(&path, contents))?;
    Ok(path.to_string_lossy().into_owned())
}
