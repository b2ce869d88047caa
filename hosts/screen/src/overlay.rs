//! Shows the error screen, the banner and the statistics over the game, and handles their input.

use std::time::Instant;

use glam::{UVec2, uvec2};
use moai_assets::Image;
use moai_gl::{Error, Panel, Renderer};
use moai_host_common::Game;
use moai_host_common::overlay::{Statistics, error_screen};
use moai_sim::touch::TouchPhase;

use crate::{DeviceEvent, KeyEvent, Scroll};

const ROWS_PER_NOTCH: f32 = 3.0;
const ROWS_PER_PAGE: f32 = 8.0;
/// How far a touchpad scrolls for one row.
const PIXELS_PER_ROW: f32 = 16.0;

#[derive(Default)]
pub struct Overlay {
    /// The error screen and the banner.
    problem: Vec<Panel>,
    /// The revision of the problem, the window size and the scroll position that `problem` was drawn for.
    drawn_for: Option<(u64, UVec2, usize)>,
    /// The rows of the error screen that are out of sight above.
    scroll: f32,
    statistics: Option<Statistics>,
    statistics_panel: Option<Panel>,
    /// When this frame's work began, if the statistics are shown.
    began: Option<Instant>,
    /// The Esc that has dismissed an error is still down. The game must not get its repeats.
    holds_escape: bool,
}

impl Overlay {
    /// Returns whether the event is to be kept from the game.
    pub fn handle(&mut self, event: &DeviceEvent, game: &mut Game, scale_factor: f32) -> bool {
        let shows_error = game.shows_error();
        match *event {
            DeviceEvent::Key(ref event) => self.key(event, game, scale_factor),
            DeviceEvent::Wheel(Scroll::Notches(notches)) if shows_error => self.scroll_by(-notches * ROWS_PER_NOTCH),
            DeviceEvent::Wheel(Scroll::Pixels(pixels)) if shows_error => self.scroll_by(-pixels / PIXELS_PER_ROW),
            DeviceEvent::Button { down: true, .. } | DeviceEvent::Touch { phase: TouchPhase::Down, .. }
                if game.shows_error_to_player() =>
            {
                game.dismiss_error();
                true
            }
            DeviceEvent::Button { down, .. } => down && game.is_suspended(),
            _ => false,
        }
    }

    fn key(&mut self, event: &KeyEvent, game: &mut Game, scale_factor: f32) -> bool {
        match event.place.as_str() {
            _ if !event.down => {
                self.holds_escape &= event.place != "Escape";
                false
            }
            "Escape" if self.holds_escape && event.repeat => true,
            "Escape" if game.shows_error() && !event.repeat => {
                game.dismiss_error();
                self.holds_escape = true;
                true
            }
            "PageUp" if game.shows_error() => self.scroll_by(-ROWS_PER_PAGE),
            "PageDown" if game.shows_error() => self.scroll_by(ROWS_PER_PAGE),
            // A game may have its own use for F3, so it gets the key too.
            "F3" if game.settings().developer_tools && !event.repeat => {
                self.statistics =
                    self.statistics.is_none().then(|| Statistics::new(&game.runtime, scale_factor, game.now()));
                self.statistics_panel = None;
                game.runtime.stop_meter();
                game.is_suspended()
            }
            // Otherwise, the keys pressed while the game is suspended would all arrive when it resumes.
            _ => game.is_suspended(),
        }
    }

    fn scroll_by(&mut self, rows: f32) -> bool {
        self.scroll = (self.scroll + rows).max(0.0);
        true
    }

    /// Call it before a frame's steps.
    pub fn begin_frame(&mut self, game: &mut Game) {
        if self.statistics.is_some() {
            game.runtime.start_meter();
            self.began = Some(Instant::now());
        }
    }

    /// Shows the game's last frame, with the overlay on top.
    pub fn present(
        &mut self,
        game: &mut Game,
        renderer: &mut Renderer,
        window: UVec2,
        scale_factor: f32,
    ) -> Result<(), Error> {
        self.draw_problem(game, renderer, window, scale_factor)?;
        let Some(statistics) = &mut self.statistics else { return renderer.present(&self.problem) };
        let work = self.began.take().map(|began| began.elapsed()).unwrap_or_default();
        if let Some(picture) = statistics.refresh(&mut game.runtime, Instant::now()) {
            self.statistics_panel = Some(renderer.panel(&picture, UVec2::ZERO)?);
        }
        let began = Instant::now();
        renderer.present(self.statistics_panel.iter().chain(&self.problem))?;
        statistics.note_frame(work, began.elapsed());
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
        let (problem, mut rasterizer) = (game.runtime.problem(), error_screen::rasterizer_for(window, scale));
        let banner = problem.banner.map(|text| error_screen::banner(&text, window.x, &mut rasterizer));
        let top = banner.as_ref().map_or(0, |banner| banner.size().y).min(window.y - 1);
        let mut scroll = self.scroll as usize;
        let screen = problem.error.filter(|_| game.shows_error()).map(|mut error| {
            error.excerpt.take_if(|_| game.shows_error_to_player());
            let size = uvec2(window.x, window.y - top);
            error_screen::screen(&error, game.error_advice(), &mut scroll, size, &mut rasterizer)
        });
        self.scroll = if screen.is_some() { scroll as f32 } else { 0.0 };
        self.drawn_for = Some((revision, window, self.scroll as usize));

        let pictures: [(Option<Image>, _); 2] = [(banner, UVec2::ZERO), (screen, uvec2(0, top))];
        let panels = pictures.iter().filter_map(|(picture, corner)| Some(renderer.panel(picture.as_ref()?, *corner)));
        self.problem = panels.collect::<Result<_, _>>()?;
        Ok(())
    }
}
