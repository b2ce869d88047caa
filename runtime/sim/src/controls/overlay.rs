//! The touch overlay: where its stick and buttons are, and which finger holds each.
//!
//! Sizes are on a canvas of 1920 x 1080, which is scaled to fit the window and turned upright in a tall one. Each
//! control keeps to its corner of the safe area, so it lies in the bars beside the game's picture if there are any.

use glam::{UVec2, Vec2, uvec2, vec2};

use super::PadControl;
use crate::geometry::Rect;
use crate::input_event::Insets;
use crate::touch::TouchPhase;

const CANVAS: Vec2 = vec2(1920.0, 1080.0);
pub const STICK_RADIUS: f32 = 140.0;
/// The stick's centre, and the far corner of the zone that activates it. Both are offsets from the lower left.
const STICK_HOME: Vec2 = vec2(250.0, -250.0);
const STICK_ZONE: Vec2 = vec2(720.0, -680.0);
/// A button responds within this multiple of its radius, because a thumb is wider than the point it reports.
const BUTTON_REACH: f32 = 1.45;

/// Each button's control, corner of the window, offset from that corner, and radius.
const BUTTONS: [(PadControl, Vec2, Vec2, f32); 5] = [
    (PadControl::A, Vec2::ONE, vec2(-260.0, -135.0), 68.0),
    (PadControl::B, Vec2::ONE, vec2(-135.0, -260.0), 68.0),
    (PadControl::X, Vec2::ONE, vec2(-385.0, -260.0), 68.0),
    (PadControl::Y, Vec2::ONE, vec2(-260.0, -385.0), 68.0),
    (PadControl::Start, vec2(0.5, 0.0), vec2(0.0, 76.0), 46.0),
];

/// Stands for the stick in a list of controls.
pub const STICK: PadControl = PadControl::LeftX;
pub const ALL_CONTROLS: [PadControl; 6] =
    [STICK, PadControl::A, PadControl::B, PadControl::X, PadControl::Y, PadControl::Start];

/// In window units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Button {
    pub control: PadControl,
    pub center: Vec2,
    pub radius: f32,
    pub is_held: bool,
}

/// In window units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stick {
    pub center: Vec2,
    pub knob: Vec2,
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug)]
struct Capture {
    finger: u64,
    /// `None` once the control has been hidden. The finger then does nothing more until it lifts.
    control: Option<PadControl>,
    start: Vec2,
    point: Vec2,
}

#[derive(Debug, Default)]
pub struct Overlay {
    /// The size of the game's picture, in window units.
    pub canvas: UVec2,
    /// The controls that the game has chosen. `None` means all of them.
    pub chosen: Option<Vec<PadControl>>,
    /// The game uses the overlay, so a touch shows it.
    pub is_wanted: bool,
    /// Set if the command line shows or hides the overlay.
    pub(super) forced: Option<bool>,
    /// The touch screen is the last device that the player has used.
    pub(super) is_touched: bool,
    pub(super) window_pixels: Option<UVec2>,
    pub(super) insets: Insets,
    captures: Vec<Capture>,
}

impl Overlay {
    pub fn is_shown(&self) -> bool {
        self.forced.unwrap_or(self.is_wanted && self.is_touched)
            && self.chosen.as_ref().is_none_or(|all| !all.is_empty())
    }

    fn shows(&self, control: PadControl) -> bool {
        self.is_shown() && self.chosen.as_ref().is_none_or(|all| all.contains(&control))
    }

    fn pixels(&self) -> Vec2 {
        self.window_pixels.unwrap_or(self.canvas).max(UVec2::ONE).as_vec2()
    }

    /// The size of a pixel, in window units.
    pub fn pixel(&self) -> f32 {
        (self.canvas.max(UVec2::ONE).as_vec2() / self.pixels()).max_element()
    }

    /// The whole window, in which the game's picture begins at the origin.
    pub fn window(&self) -> Rect {
        let size = self.pixels() * self.pixel();
        let min = 0.5 * (self.canvas.as_vec2() - size);
        Rect { min, max: min + size }
    }

    /// The part of the window that a phone's cutout and bars leave free.
    pub fn safe_area(&self) -> Rect {
        let (window, Insets { left, top, right, bottom }) = (self.window(), self.insets);
        let min = window.min + uvec2(left, top).as_vec2() * self.pixel();
        Rect { min, max: min.max(window.max - uvec2(right, bottom).as_vec2() * self.pixel()) }
    }

    /// The size of a unit of the overlay's canvas, in window units.
    pub fn scale(&self) -> f32 {
        let size = self.window().size();
        (size.max_element() / CANVAS.x).min(size.min_element() / CANVAS.y)
    }

    fn place(&self, corner: Vec2, offset: Vec2) -> Vec2 {
        let area = self.safe_area();
        area.min + corner * area.size() + offset * self.scale()
    }

    fn capture_of(&self, control: PadControl) -> Option<&Capture> {
        self.captures.iter().find(|capture| capture.control == Some(control))
    }

    /// Returns the buttons that are shown.
    pub fn buttons(&self) -> impl Iterator<Item = Button> {
        BUTTONS.into_iter().filter(|&(control, ..)| self.shows(control)).map(|(control, corner, offset, radius)| {
            Button {
                control,
                center: self.place(corner, offset),
                radius: radius * self.scale(),
                is_held: self.capture_of(control).is_some(),
            }
        })
    }

    /// The stick, if it is shown.
    pub fn stick(&self) -> Option<Stick> {
        let (capture, home) = (self.capture_of(STICK), self.place(Vec2::Y, STICK_HOME));
        let (center, thumb) = capture.map_or((home, home), |capture| (capture.start, capture.point));
        let knob = center + (thumb - center).clamp_length_max(STICK_RADIUS * self.scale());
        self.shows(STICK).then_some(Stick { center, knob, is_held: capture.is_some() })
    }

    fn control_at(&self, point: Vec2) -> Option<PadControl> {
        let reach = |button: &Button| point.distance(button.center) / button.radius;
        let nearest =
            self.buttons().filter(|button| reach(button) < BUTTON_REACH).min_by(|a, b| reach(a).total_cmp(&reach(b)));
        let limit = self.place(Vec2::Y, STICK_ZONE).min(vec2(self.window().center().x, f32::INFINITY));
        let is_on_stick =
            point.x < limit.x && point.y > limit.y && self.shows(STICK) && self.capture_of(STICK).is_none();
        nearest.map(|button| button.control).or(is_on_stick.then_some(STICK))
    }

    /// Returns whether the overlay has captured the finger. `report` gets the value of each affected control.
    pub(super) fn take(&mut self, finger: u64, phase: TouchPhase, point: Vec2, report: Report) -> bool {
        let control = match (phase, self.captures.iter().position(|capture| capture.finger == finger)) {
            (TouchPhase::Cancel, _) => {
                self.captures.clear();
                ALL_CONTROLS.into_iter().for_each(|control| self.report(control, report));
                return false;
            }
            (TouchPhase::Down, None) => {
                let Some(control) = self.control_at(point) else { return false };
                self.captures.push(Capture { finger, control: Some(control), start: point, point });
                Some(control)
            }
            (_, None) => return false,
            (TouchPhase::Up, Some(index)) => self.captures.remove(index).control,
            (TouchPhase::Down | TouchPhase::Move, Some(index)) => {
                self.captures[index].point = point;
                self.captures[index].control
            }
        };
        control.into_iter().for_each(|control| self.report(control, report));
        true
    }

    pub(super) fn release_hidden(&mut self, report: Report) {
        for index in 0..self.captures.len() {
            if let Some(control) = self.captures[index].control.filter(|&control| !self.shows(control)) {
                self.captures[index].control = None;
                self.report(control, report);
            }
        }
    }

    fn report(&self, control: PadControl, report: Report) {
        if control != STICK {
            return report(control, self.capture_of(control).is_some().into());
        }
        let lean = self.stick().map_or(Vec2::ZERO, |stick| (stick.knob - stick.center) / (STICK_RADIUS * self.scale()));
        report(PadControl::LeftX, lean.x);
        report(PadControl::LeftY, 0.0 - lean.y);
    }
}

type Report<'a> = &'a mut dyn FnMut(PadControl, f32);
