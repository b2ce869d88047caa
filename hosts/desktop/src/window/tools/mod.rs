//! What the host lays over the game: the error screen, the banner and the overlay. The game sees none of it.

mod error_screen;
mod overlay;
mod page;

use std::time::Instant;

use glam::{UVec2, uvec2};
use moai_assets::Image;
use moai_gl::{Error, Panel, Renderer};
use moai_host_common::Game;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use self::overlay::Overlay;

const ROWS_PER_NOTCH: f32 = 3.0;
const ROWS_PER_PAGE: f32 = 8.0;
/// How far a touchpad scrolls for one row.
const PIXELS_PER_ROW: f32 = 16.0;

#[derive(Default)]
pub(super) struct Tools {
    /// The error screen and the banner.
    problem: Vec<Panel>,
    /// What those were drawn for.
    drawn_for: Option<(u64, UVec2, usize)>,
    /// The rows of the error screen that are out of sight above.
    scroll: f32,
    overlay: Option<Overlay>,
    figures: Option<Panel>,
    /// When this frame's work began, while the overlay shows.
    began: Option<Instant>,
    /// The Esc that has dismissed an error is still down. Its repeats are not the game's either.
    holds_escape: bool,
}

impl Tools {
    /// Returns whether the event is to be kept from the game.
    pub(super) fn handle(&mut self, event: &WindowEvent, game: &mut Game, scale_factor: f32) -> bool {
        let shows_error = game.shows_error();
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => self.key(event, game, scale_factor),
            WindowEvent::MouseWheel { delta, .. } if shows_error => self.scroll_by(match delta {
                MouseScrollDelta::LineDelta(_, notches) => -notches * ROWS_PER_NOTCH,
                MouseScrollDelta::PixelDelta(pixels) => -pixels.y as f32 / PIXELS_PER_ROW,
            }),
            WindowEvent::MouseInput { state: ElementState::Pressed, .. }
            | WindowEvent::Touch(Touch { phase: TouchPhase::Started, .. })
                if game.shows_error_to_player() =>
            {
                game.dismiss_error();
                true
            }
            WindowEvent::MouseInput { state, .. } => state.is_pressed() && game.stands_still(),
            _ => false,
        }
    }

    fn key(&mut self, event: &KeyEvent, game: &mut Game, scale_factor: f32) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        match code {
            _ if !event.state.is_pressed() => {
                self.holds_escape &= code != KeyCode::Escape;
                false
            }
            KeyCode::Escape if self.holds_escape && event.repeat => true,
            KeyCode::Escape if game.shows_error() && !event.repeat => {
                game.dismiss_error();
                self.holds_escape = true;
                true
            }
            KeyCode::PageUp if game.shows_error() => self.scroll_by(-ROWS_PER_PAGE),
            KeyCode::PageDown if game.shows_error() => self.scroll_by(ROWS_PER_PAGE),
            // A game may have its own use for F3, so it gets the key too.
            KeyCode::F3 if game.allows_overlay() && !event.repeat => {
                self.overlay = self.overlay.is_none().then(|| Overlay::new(&game.runtime, scale_factor));
                self.figures = None;
                game.runtime.stop_meter();
                game.stands_still()
            }
            // What is pressed meanwhile would otherwise all happen at once when play resumes.
            _ => game.stands_still(),
        }
    }

    fn scroll_by(&mut self, rows: f32) -> bool {
        self.scroll = (self.scroll + rows).max(0.0);
        true
    }

    /// Call it before a frame's steps.
    pub(super) fn begin_work(&mut self, game: &mut Game) {
        if self.overlay.is_some() {
            game.runtime.start_meter();
            self.began = Some(Instant::now());
        }
    }

    /// Shows the game's last frame, under whatever is to be laid over it.
    pub(super) fn present(
        &mut self,
        game: &mut Game,
        renderer: &mut Renderer,
        window: UVec2,
        scale_factor: f32,
    ) -> Result<(), Error> {
        self.draw_problem(game, renderer, window, scale_factor)?;
        let Some(overlay) = &mut self.overlay else { return renderer.present(&self.problem) };
        let work = self.began.take().map(|began| began.elapsed()).unwrap_or_default();
        if let Some(picture) = overlay.refresh(&mut game.runtime) {
            self.figures = Some(renderer.panel(&picture, UVec2::ZERO)?);
        }
        let began = Instant::now();
        renderer.present(self.figures.iter().chain(&self.problem))?;
        overlay.note_frame(work, began.elapsed());
        Ok(())
    }

    fn draw_problem(&mut self, game: &Game, renderer: &mut Renderer, window: UVec2, scale: f32) -> Result<(), Error> {
        let revision = game.runtime.problem_revision();
        if revision == 0 {
            (self.problem, self.drawn_for, self.scroll) = Default::default();
        }
        if revision == 0 || self.drawn_for == Some((revision, window, self.scroll as usize)) {
            return Ok(());
        }
        let (problem, mut typewriter) = (game.runtime.problem(), error_screen::typewriter_for(window, scale));
        let banner = problem.banner.map(|text| error_screen::banner(&text, window.x, &mut typewriter));
        let top = banner.as_ref().map_or(0, |banner| banner.size().y).min(window.y - 1);
        let mut scroll = self.scroll as usize;
        let screen = problem.error.filter(|_| game.shows_error()).map(|mut error| {
            error.excerpt.take_if(|_| game.shows_error_to_player());
            error_screen::screen(&error, advice(game), &mut scroll, uvec2(window.x, window.y - top), &mut typewriter)
        });
        self.scroll = if screen.is_some() { scroll as f32 } else { 0.0 };
        self.drawn_for = Some((revision, window, self.scroll as usize));

        let pictures: [(Option<Image>, _); 2] = [(banner, UVec2::ZERO), (screen, uvec2(0, top))];
        let panels = pictures.iter().filter_map(|(picture, corner)| Some(renderer.panel(picture.as_ref()?, *corner)));
        self.problem = panels.collect::<Result<_, _>>()?;
        Ok(())
    }
}

fn advice(game: &Game) -> &'static str {
    match (game.is_watched(), game.has_window()) {
        (_, false) if game.shows_error_to_player() => "Esc, click, tap or Start: quit.",
        (_, true) if game.shows_error_to_player() => "Esc, click, tap or Start: dismiss. The game is still running.",
        (true, false) => "Esc: quit. Or save a fix.",
        (false, false) => "Esc: quit.",
        (true, true) if game.stands_still() => "Esc: play on. Or save a fix.",
        (true, true) => "Esc: dismiss. Or save a fix. The game is still running.",
        (false, true) => "Esc: dismiss. The game is still running.",
    }
}
