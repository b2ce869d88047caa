//! What the page and the runtime tell each other. Each is JSON, and some have a payload of bytes.

use std::num::NonZeroU32;

use moai_host_screen::DeviceEvent;
use moai_sim::controls::PadControl;
use moai_sim::input::WindowInfo;
use serde::{Deserialize, Serialize};

use crate::fetch::FetchEvent;
use crate::load::PageSettings;

/// From the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Message {
    /// Loads the game. The payload is its pak.
    Start(Box<PageSettings>),
    /// Runs a frame, if one is due. A hidden page draws nothing.
    Frame {
        is_visible: bool,
    },
    /// The page has been hidden, and may be ended with no warning. The game gets a step in which to save.
    Hide,
    /// The page has run no frames for a while, and the game is not to make up for them.
    Resume,
    /// The page is closing.
    Finish,
    /// The canvas or the screen has changed. Its scale is the pixels of a CSS pixel.
    Window(WindowInfo),
    PointerMotion {
        x: f32,
        y: f32,
    },
    Paste(String),
    /// The payload is the file's contents.
    Drop {
        name: String,
    },
    ContextLost,
    ContextRestored,
    Device(DeviceEvent),
    PadConnected {
        device: usize,
        name: String,
    },
    PadDisconnected {
        device: usize,
    },
    PadInput {
        device: usize,
        control: PadControl,
        value: f32,
    },
    /// Asks for this much more sound, which comes as [`Notice::Sound`].
    Mix {
        frames: usize,
        rate: NonZeroU32,
    },
    /// The payload has come from the server.
    Datagram {
        connection: u32,
    },
    /// The payload is the body, if the news is a reply.
    Fetch {
        request: u64,
        news: FetchEvent,
    },
}

/// To the page.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Notice<'a> {
    Requests(&'a PageRequests),
    /// The payload is stereo samples of 32-bit floats.
    Sound,
    /// The payload is the icon's pixels, as RGBA.
    Icon {
        width: u32,
    },
    /// The payload is the cursor's pixels, as RGBA.
    CursorPicture {
        width: u32,
        hotspot: [u32; 2],
    },
    Copy {
        text: &'a str,
    },
    Open {
        url: &'a str,
    },
    Rumble {
        device: usize,
        strong: f32,
        weak: f32,
        seconds: f32,
    },
    Connect {
        connection: u32,
        host: &'a str,
        port: u16,
    },
    /// The payload is for the server.
    Datagram {
        connection: u32,
    },
    Disconnect {
        connection: u32,
    },
    /// The payload is the body.
    Fetch {
        request: u64,
        method: &'a str,
        url: &'a str,
        headers: &'a [(String, String)],
        seconds: f64,
        max_bytes: u64,
        follows_redirects: bool,
    },
    CancelFetch {
        request: u64,
    },
    Ended {
        status: i32,
        had_window: bool,
    },
    /// The game cannot go on. The text is for the player.
    Failed {
        text: &'a str,
    },
}

/// What the game wants of the page. It is sent when it changes.
#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PageRequests {
    pub(crate) title: String,
    pub(crate) fullscreen: bool,
    /// Its name in CSS, or `None` for the last picture.
    pub(crate) cursor: Option<String>,
    pub(crate) locks_pointer: bool,
    pub(crate) accepts_files: bool,
    /// Where text is being typed, in the canvas's pixels.
    pub(crate) caret: Option<[i32; 2]>,
    pub(crate) pads: bool,
    pub(crate) sound: bool,
    /// A networked game goes on in a hidden tab, because its peers do.
    pub(crate) is_networked: bool,
}
