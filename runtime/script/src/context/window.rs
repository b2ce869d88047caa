//! The window and the desktop around it: what the scripts ask of them, and what the host has told of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::UVec2;
use moai_assets::Image;
use moai_sim::input::WindowInfo;

/// The window that the scripts want. The host makes the real one match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub title: String,
    /// In window units; `None` until a script opens the window. The canvas may have another size.
    pub size: Option<UVec2>,
    /// What `MOAISim.openWindow` was last given.
    pub(crate) opened_size: Option<UVec2>,
    pub min_size: Option<UVec2>,
    pub is_fixed_size: bool,
    pub is_borderless: bool,
    pub fullscreen: bool,
    /// The position of the display to fill, if not the one that the window is on.
    pub display: Option<usize>,
    pub skips_vsync: bool,
    pub scaling: Scaling,
    pub icon: Option<Picture>,
    pub cursor: Option<Cursor>,
    pub hides_cursor: bool,
    pub locks_pointer: bool,
    pub accepts_files: bool,
}

impl Window {
    /// Returns the pixels for a window unit, given the system's scale.
    pub fn pixels_per_unit(&self, scale: f64) -> f64 {
        if self.scaling == Scaling::Integer { scale.round().max(1.0) } else { scale }
    }
}

/// How the canvas is fitted to the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// As large as fits, with square pixels kept even.
    #[default]
    Fit,
    /// As large as fits, and drawn at exactly that size.
    Direct,
    /// By a whole number.
    Integer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// One of the system's, by its name in CSS.
    Named(String),
    Picture {
        picture: Picture,
        hotspot: UVec2,
    },
}

/// An image with straight alpha. Two are equal only if they are the same, which is quick to check in each frame.
#[derive(Clone, Debug)]
pub struct Picture(pub Rc<Image>);

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Picture {}

/// The strengths of a gamepad's two motors are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumble {
    pub strong: f32,
    pub weak: f32,
    pub seconds: f32,
}

/// What a player's system does for a game. An error is the reason, for the script.
pub trait DesktopServices {
    fn clipboard(&mut self) -> Result<String, String>;

    fn set_clipboard(&mut self, text: &str) -> Result<(), String>;

    /// Opens a web or mail address, which has been checked and has no spaces or quotes.
    fn open_url(&mut self, url: &str) -> Result<(), String>;
}

/// For a game that has no window, such as one in a test. It has a clipboard of its own.
#[derive(Default)]
struct NoDesktop(String);

impl DesktopServices for NoDesktop {
    fn clipboard(&mut self) -> Result<String, String> {
        Ok(self.0.clone())
    }

    fn set_clipboard(&mut self, text: &str) -> Result<(), String> {
        self.0 = text.into();
        Ok(())
    }

    fn open_url(&mut self, _: &str) -> Result<(), String> {
        Err("the game runs without a window".into())
    }
}

pub(crate) struct Desktop {
    pub(crate) services: Box<dyn DesktopServices>,
    /// `None` until a real window has opened.
    pub(crate) info: Option<WindowInfo>,
    pub(crate) locales: Vec<String>,
    /// What the host has yet to start, by pad.
    pub(crate) rumbles: BTreeMap<u8, Rumble>,
    /// When an address was last opened, in real seconds.
    pub(crate) opened_at: Option<f64>,
}

impl Default for Desktop {
    fn default() -> Self {
        let services = Box::new(NoDesktop::default());
        Self { services, info: None, locales: Vec::new(), rumbles: BTreeMap::new(), opened_at: None }
    }
}
