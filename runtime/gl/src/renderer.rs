use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::uniforms::MagnifySamplerFilter;
use glium::{BlitTarget, Program, Surface};
use moai_assets::Image;
use moai_render::draw_list::Command;
use moai_render::shader::Compiler;
use moai_render::{Backend, DrawList, Drawn, Problem};

use crate::canvas::Canvas;
use crate::panel::Panel;
use crate::pipelines::{Pipelines, Target};
use crate::uploader::Uploader;
use crate::{Error, guarded, programs, textures};

pub struct Renderer {
    context: Rc<Context>,
    pipelines: Pipelines,
    canvas: Option<Canvas>,
    /// The whole window, while there is an overlay.
    overlaid: Option<Canvas>,
    /// Linked when the first panel is made.
    panel_program: Option<Program>,
    /// The pixels to draw the canvas with, if not one for each window unit.
    pub resolution: Option<UVec2>,
}

impl Renderer {
    /// `backend` is the one that the context was made from.
    pub fn new(context: Rc<Context>, backend: &dyn glium::backend::Backend) -> Result<Self, Error> {
        let uploader = Uploader::new(&context, backend)?;
        let pipelines = guarded(|| Pipelines::new(&context, uploader))?;
        Ok(Self { pipelines, canvas: None, overlaid: None, panel_program: None, resolution: None, context })
    }

    fn shown(&self) -> Option<&Canvas> {
        self.overlaid.as_ref().or(self.canvas.as_ref())
    }

    /// The last frame, if one has been drawn. It has the overlay on it, unless that reaches beyond it.
    pub fn picture(&self) -> Result<Option<Image>, Error> {
        let Some(canvas) = &self.canvas else { return Ok(None) };
        guarded(|| self.overlaid.as_ref().filter(|all| all.units == canvas.units).unwrap_or(canvas).read().map(Some))
    }

    /// Makes a picture, whose colours are premultiplied, ready to be laid over the window.
    pub fn panel(&mut self, picture: &Image, corner: UVec2) -> Result<Panel, Error> {
        if self.panel_program.is_none() {
            self.panel_program = Some(guarded(|| Panel::program(&self.context))?);
        }
        guarded(|| Panel::new(&self.context, picture, corner))
    }

    /// Shows the last frame in the middle of a window, between black bars if it is smaller, and panels over it.
    pub fn present<'a>(&self, panels: impl IntoIterator<Item = &'a Panel>) -> Result<(), Error> {
        let window = UVec2::from(self.context.get_framebuffer_dimensions());
        let mut frame = glium::Frame::new(Rc::clone(&self.context), window.into());
        if self.shown().is_none_or(|canvas| canvas.pixels() != window) {
            // `clear_color` would leave sRGB conversion on, and the copy would come out pale.
            frame.clear_color_srgb(0.0, 0.0, 0.0, 1.0);
        }
        if let Some(canvas) = self.shown() {
            copy_to_middle(canvas, &frame);
        }
        let mut panels = panels.into_iter().zip(self.panel_program.iter().cycle());
        let laid = panels.try_for_each(|(panel, program)| guarded(|| panel.draw(&mut frame, program)));
        frame.finish()?;
        laid
    }

    fn prepare(&mut self, list: &DrawList) -> Result<(), Error> {
        let units = list.canvas.max(UVec2::ONE);
        let pixels = self.resolution.unwrap_or(units).max(UVec2::ONE);
        self.canvas.take_if(|canvas| canvas.pixels() != pixels || canvas.units != units);
        if self.canvas.is_none() {
            self.canvas = Some(Canvas::new(&self.pipelines.uploader, units, pixels, true)?);
        }
        self.prepare_overlay(list, units, pixels)?;
        self.pipelines.streams.upload(&self.pipelines.uploader, list)
    }

    /// `units` and `pixels` are the canvas's.
    fn prepare_overlay(&mut self, list: &DrawList, units: UVec2, pixels: UVec2) -> Result<(), Error> {
        let sizes = list.commands.iter().rev().find_map(|command| {
            let Command::Overlay { window } = *command else { return None };
            let wanted = (window * pixels.as_vec2() / units.as_vec2()).round().as_uvec2().max(pixels);
            // That is the real window's size but for rounding, unless the frame is a replay of another window's.
            let real = self.resolution.map(|_| UVec2::from(self.context.get_framebuffer_dimensions()));
            let real = real.filter(|real| (real.as_vec2() / wanted.as_vec2()).abs_diff_eq(Vec2::ONE, 0.01));
            Some((window.round().as_uvec2().max(UVec2::ONE), real.unwrap_or(wanted)))
        });
        self.overlaid.take_if(|overlaid| Some((overlaid.units, overlaid.pixels())) != sizes);
        if let (None, Some((units, pixels))) = (&self.overlaid, sizes) {
            self.overlaid = Some(Canvas::new(&self.pipelines.uploader, units, pixels, false)?);
        }
        Ok(())
    }

    /// Runs the commands from one change of target up to the next. One that fails does not stop the others.
    fn run(
        &self,
        list: &DrawList,
        commands: &[Command],
        grabs: &mut [Option<Image>],
        problems: &mut Vec<Problem>,
    ) -> Result<(), Error> {
        let texture = match commands.first() {
            Some(Command::Target(Some(upload))) => {
                match textures::resident(&self.pipelines.uploader, upload, problems)? {
                    None => return Ok(()),
                    texture => texture,
                }
            }
            _ => None,
        };
        let is_overlay = matches!(commands.first(), Some(Command::Overlay { .. }));
        let Some(canvas) = texture.as_deref().or(if is_overlay { self.shown() } else { self.canvas.as_ref() }) else {
            return Ok(());
        };
        let (mut target, mut grabs) = (Target { canvas, surface: canvas.surface(&self.context)? }, grabs.iter_mut());
        for command in commands {
            let outcome = guarded(|| {
                match command {
                    Command::Target(_) => {}
                    Command::Overlay { .. } => {
                        target.surface.clear_color_srgb(0.0, 0.0, 0.0, 1.0);
                        self.canvas.iter().for_each(|game| copy_to_middle(game, &target.surface));
                    }
                    Command::Clear { rect, color, depth } => {
                        let (rect, depth) = (canvas.to_pixels(*rect), depth.then_some(1.0));
                        target.surface.clear(Some(&rect), color.map(Into::into), true, depth, None);
                    }
                    Command::Draw(state, geometry) => {
                        self.pipelines.draw(&mut target, list, state, geometry, problems)?
                    }
                    Command::Grab => *grabs.next().ok_or("a grab is one too many")? = Some(canvas.read()?),
                }
                Ok(())
            });
            problems.extend(outcome.err().map(problem));
        }
        Ok(())
    }
}

fn copy_to_middle(canvas: &Canvas, surface: &impl Surface) {
    let room = UVec2::from(surface.get_dimensions()).saturating_sub(canvas.pixels());
    let (corner, size) = (room / 2, canvas.pixels().as_ivec2());
    let target = BlitTarget { left: corner.x, bottom: corner.y, width: size.x, height: size.y };
    canvas.color.as_surface().blit_whole_color_to(surface, &target, MagnifySamplerFilter::Nearest);
}

fn problem(error: Error) -> Problem {
    Problem { origin: String::new(), text: error.to_string() }
}

impl Backend for Renderer {
    fn draw(&mut self, list: &DrawList) -> Drawn {
        let (mut grabs, mut problems) = (Vec::new(), Vec::new());
        let is_ready = guarded(|| self.prepare(list)).map_err(|error| problems.push(problem(error))).is_ok();
        for commands in list.commands.chunk_by(|_, next| !matches!(next, Command::Target(_) | Command::Overlay { .. }))
        {
            let first_grab = grabs.len();
            grabs.extend(commands.iter().filter(|command| matches!(command, Command::Grab)).map(|_| None));
            if is_ready
                && let Err(error) = guarded(|| self.run(list, commands, &mut grabs[first_grab..], &mut problems))
            {
                problems.push(problem(error));
            }
        }
        Drawn { grabs, problems }
    }

    fn compiler(&self) -> Option<Compiler> {
        Some(programs::compiler(Rc::clone(&self.context)))
    }
}
