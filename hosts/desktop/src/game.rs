//! A running game, with or without a window: what happens in each frame, and when to stop.

use std::path::{self, PathBuf};
use std::time::{Duration, Instant};

use moai_assets::Vfs;
use moai_assets::image::Format;
use moai_gl::Renderer;
use moai_render::Backend;
use moai_script::{Options, Runtime};

use crate::Failure;
use crate::cli::Cli;
use crate::frame_clock::FrameClock;

pub(crate) struct Game {
    pub(crate) runtime: Runtime,
    /// Under `--frames`, how many are still to come.
    frames_left: Option<u64>,
    /// It goes on stepping even if it has no window.
    runs_without_window: bool,
    screenshot: Option<PathBuf>,
    /// `None` until the first frame.
    clock: Option<FrameClock>,
}

impl Game {
    /// Runs the scripts' top level.
    pub(crate) fn load(cli: &Cli) -> Result<Self, Failure> {
        let screenshot = cli.screenshot.as_deref().map(path::absolute).transpose();
        let screenshot =
            screenshot.map_err(|cause| Failure::Usage(format!("--screenshot needs a file name: {cause}")))?;
        let scripts = cli.enter_folder()?;
        let options = Options {
            strict: cli.strict,
            virtual_time: cli.frames.is_some(),
            seed: cli.seed.or(cli.frames.map(|_| 0)),
            workers: None,
            arguments: [scripts.last().cloned().unwrap_or_default()].into_iter().chain(cli.arguments.clone()).collect(),
        };
        let mut runtime = Runtime::new(&options).map_err(Failure::System)?;
        cli.strings.iter().for_each(|code| runtime.run_code(code));
        scripts.iter().for_each(|script| runtime.run_file(script));
        Ok(Self {
            runtime,
            frames_left: cli.frames,
            runs_without_window: cli.headless || cli.frames.is_some(),
            screenshot,
            clock: None,
        })
    }

    pub(crate) fn has_window(&self) -> bool {
        self.runtime.window().size.is_some()
    }

    pub(crate) fn is_running(&self) -> bool {
        let has_frames_left = self.frames_left != Some(0) || self.clock.is_none();
        has_frames_left && !self.runtime.wants_exit() && (self.runs_without_window || self.has_window())
    }

    pub(crate) fn runs_flat_out(&self) -> bool {
        self.frames_left.is_some()
    }

    /// When the next frame is due, if not at once.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.clock.as_ref().filter(|_| !self.runs_flat_out()).map(FrameClock::deadline)
    }

    /// Runs the steps that are due. Returns whether a frame is to follow them.
    pub(crate) fn advance(&mut self) -> bool {
        let clock = self.clock.get_or_insert_with(|| {
            self.runtime.start();
            FrameClock::new(Instant::now())
        });
        match &mut self.frames_left {
            Some(0) => return false,
            Some(left) => {
                *left -= 1;
                self.runtime.step();
            }
            None => {
                let step = self.runtime.step_seconds();
                let steps = clock.tick(Instant::now(), Duration::from_secs_f64(step));
                self.runtime.advance(step * f64::from(steps));
            }
        }
        !self.runtime.wants_exit()
    }

    pub(crate) fn draw(&mut self, renderer: Option<&mut Renderer>) {
        self.runtime.draw(renderer.map(|renderer| renderer as &mut dyn Backend));
    }

    pub(crate) fn sleep_until_due(&self) {
        if let Some(deadline) = self.deadline() {
            std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
        }
    }

    pub(crate) fn save_screenshot(&self, renderer: Option<&Renderer>) -> Result<(), Failure> {
        let Some(path) = &self.screenshot else { return Ok(()) };
        let save = || -> Result<(), moai_gl::Error> {
            let picture = renderer.map(Renderer::picture).transpose()?.flatten();
            let mut picture =
                picture.ok_or("no frame was drawn; the game must call MOAISim.openWindow and run for a frame")?;
            picture.convert(Format::Rgb888);
            Ok(Vfs::default().write(path, &picture.encode_png()?)?)
        };
        save().map_err(|cause| Failure::System(format!("cannot save '{}': {cause}", path.display())))
    }
}
