use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::uniforms::MagnifySamplerFilter;
use glium::{BlitTarget, Program, Surface};
use moai_assets::Image;
use moai_render::draw_list::Command;
use moai_render::shader::Compiler;
use moai_render::texture::ColorFormat;
use moai_render::{Backend, DrawList, Drawn, Problem};
use moai_sim::material::{DepthTest, StencilMode};

use crate::canvas::Canvas;
use crate::panel::Panel;
use crate::pipelines::{Pipelines, Target};
use crate::uploader::Uploader;
use crate::{Error, Resolution, guarded, programs, textures};

/// With no window to swap, a driver would keep every frame's commands and the textures that they use.
const FRAMES_PER_FLUSH: u8 = 16;

pub struct Renderer {
    context: Rc<Context>,
    pipelines: Pipelines,
    canvas: Option<Canvas>,
    /// The whole window, while there is an overlay.
    overlaid: Option<Canvas>,
    /// Linked when the first panel is made.
    panel_program: Option<Program>,
    pub resolution: Resolution,
    /// The pixels that the last frame's canvas takes in the window.
    shown_pixels: UVec2,
    frames_to_flush: u8,
}

impl Renderer {
    /// `backend` is the one that the context was made from.
    pub fn new(context: Rc<Context>, backend: &dyn glium::backend::Backend) -> Result<Self, Error> {
        let uploader = Uploader::new(&context, backend)?;
        let pipelines = guarded(|| Pipelines::new(&context, uploader))?;
        let (resolution, shown_pixels, frames_to_flush) = Default::default();
        Ok(Self {
            pipelines,
            canvas: None,
            overlaid: None,
            panel_program: None,
            resolution,
            shown_pixels,
            frames_to_flush,
            context,
        })
    }

    /// What the window shows, and at how many pixels.
    fn shown(&self) -> Option<(&Canvas, UVec2)> {
        let overlaid = self.overlaid.as_ref().map(|canvas| (canvas, canvas.pixels()));
        overlaid.or(self.canvas.as_ref().map(|canvas| (canvas, self.shown_pixels)))
    }

    /// The last frame, if one has been drawn. It has the overlay on it, unless that reaches beyond it.
    pub fn picture(&self) -> Result<Option<Image>, Error> {
        let Some(canvas) = &self.canvas else { return Ok(None) };
        guarded(|| {
            self.overlaid
                .as_ref()
                .filter(|all| all.units == canvas.units)
                .unwrap_or(canvas)
                .read(&self.pipelines.uploader)
                .map(Some)
        })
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
        if self.shown().is_none_or(|(_, pixels)| pixels != window) {
            // `clear_color` would leave sRGB conversion on, and the copy would come out pale.
            frame.clear_color_srgb(0.0, 0.0, 0.0, 1.0);
        }
        if let Some((canvas, pixels)) = self.shown() {
            copy_to_middle(canvas, pixels, &frame);
        }
        let mut panels = panels.into_iter().zip(self.panel_program.iter().cycle());
        let laid = panels.try_for_each(|(panel, program)| guarded(|| panel.draw(&mut frame, program)));
        frame.finish()?;
        laid
    }

    fn prepare(&mut self, list: &DrawList) -> Result<(), Error> {
        let units = list.canvas.max(UVec2::ONE);
        self.resolution.note(list);
        self.shown_pixels = self.resolution.shown_for(units);
        let pixels = self.resolution.drawn_for(units);
        self.canvas.take_if(|canvas| canvas.pixels() != pixels || canvas.units != units);
        if self.canvas.is_none() {
            self.canvas = Some(Canvas::new(&self.pipelines.uploader, units, pixels, ColorFormat::Rgba8, true)?);
        }
        self.prepare_overlay(list, units, self.shown_pixels)?;
        self.pipelines.streams.upload(&self.pipelines.uploader, list)
    }

    /// `units` and `pixels` are the canvas's, as it is shown.
    fn prepare_overlay(&mut self, list: &DrawList, units: UVec2, pixels: UVec2) -> Result<(), Error> {
        let sizes = list.commands.iter().rev().find_map(|command| {
            let Command::Overlay { window } = *command else { return None };
            let wanted = (window * pixels.as_vec2() / units.as_vec2()).round().as_uvec2().max(pixels);
            // That is the real window's size but for rounding, unless the frame is a replay of another window's.
            let real = self.resolution.shown.map(|_| UVec2::from(self.context.get_framebuffer_dimensions()));
            let real = real.filter(|real| (real.as_vec2() / wanted.as_vec2()).abs_diff_eq(Vec2::ONE, 0.01));
            Some((window.round().as_uvec2().max(UVec2::ONE), real.unwrap_or(wanted)))
        });
        self.overlaid.take_if(|overlaid| Some((overlaid.units, overlaid.pixels())) != sizes);
        if let (None, Some((units, pixels))) = (&self.overlaid, sizes) {
            self.overlaid = Some(Canvas::new(&self.pipelines.uploader, units, pixels, ColorFormat::Rgba8, false)?);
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
            Some(Command::Target { texture: Some(upload), .. }) => {
                match textures::resident(&self.pipelines.uploader, upload, problems)? {
                    None => return Ok(()),
                    texture => texture,
                }
            }
            _ => None,
        };
        let is_overlay = matches!(commands.first(), Some(Command::Overlay { .. }));
        let Some(canvas) =
            texture.as_deref().or(if is_overlay { self.overlaid.as_ref() } else { self.canvas.as_ref() })
        else {
            return Ok(());
        };
        let materials = || {
            commands
                .iter()
                .filter_map(|command| if let Command::Draw(state, _) = command { Some(state.material) } else { None })
        };
        let has_stencil = materials().any(|material| material.stencil.mode != StencilMode::Off);
        let has_depth = canvas.has_depth() && materials().any(|material| material.depth_test != DepthTest::Disabled);
        let samples = if let Some(&Command::Target { samples, .. }) = commands.first() { samples } else { 1 };
        let attached = canvas.attach(&self.pipelines.uploader, samples, has_stencil || has_depth)?;
        let (mut target, mut grabs) =
            (Target { canvas, surface: canvas.surface(&self.context, &attached)? }, grabs.iter_mut());
        if has_stencil {
            target.surface.clear_stencil(0);
        }
        for command in commands {
            let outcome = guarded(|| {
                match command {
                    Command::Target { .. } => {}
                    Command::Overlay { .. } => {
                        target.surface.clear_color_srgb(0.0, 0.0, 0.0, 1.0);
                        self.canvas.iter().for_each(|game| copy_to_middle(game, self.shown_pixels, &target.surface));
                    }
                    Command::Clear { rect, color, depth } => {
                        let (rect, depth) = (canvas.to_pixels(*rect), depth.then_some(1.0));
                        target.surface.clear(Some(&rect), color.map(Into::into), true, depth, None);
                    }
                    Command::Draw(state, geometry) => {
                        self.pipelines.draw(&mut target, list, state, geometry, problems)?
                    }
                    Command::Grab => {
                        canvas.resolve(&attached, &target.surface);
                        *grabs.next().ok_or("a grab is one too many")? = Some(canvas.read(&self.pipelines.uploader)?);
                    }
                }
                Ok(())
            });
            problems.extend(outcome.err().map(problem));
        }
        canvas.resolve(&attached, &target.surface);
        Ok(())
    }
}

fn copy_to_middle(canvas: &Canvas, pixels: UVec2, surface: &impl Surface) {
    let room = UVec2::from(surface.get_dimensions()).saturating_sub(pixels);
    let (corner, size) = (room / 2, pixels.as_ivec2());
    let target = BlitTarget { left: corner.x, bottom: corner.y, width: size.x, height: size.y };
    let filter = if pixels == canvas.pixels() { MagnifySamplerFilter::Nearest } else { MagnifySamplerFilter::Linear };
    canvas.color.as_surface().blit_whole_color_to(surface, &target, filter);
}

fn problem(error: Error) -> Problem {
    Problem { origin: String::new(), text: error.to_string() }
}

impl Backend for Renderer {
    fn draw(&mut self, list: &DrawList) -> Drawn {
        let (mut grabs, mut problems) = (Vec::new(), Vec::new());
        let is_ready = guarded(|| self.prepare(list)).map_err(|error| problems.push(problem(error))).is_ok();
        for commands in
            list.commands.chunk_by(|_, next| !matches!(next, Command::Target { .. } | Command::Overlay { .. }))
        {
            let first_grab = grabs.len();
            grabs.extend(commands.iter().filter(|command| matches!(command, Command::Grab)).map(|_| None));
            if is_ready
                && let Err(error) = guarded(|| self.run(list, commands, &mut grabs[first_grab..], &mut problems))
            {
                problems.push(problem(error));
            }
        }
        self.frames_to_flush = self.frames_to_flush.checked_sub(1).unwrap_or_else(|| {
            self.context.flush();
            FRAMES_PER_FLUSH - 1
        });
        Drawn { grabs, problems }
    }

    fn resolution(&self, canvas: UVec2) -> Option<UVec2> {
        Some(self.resolution.drawn_for(canvas.max(UVec2::ONE)))
    }

    fn compiler(&self) -> Option<Compiler> {
        Some(programs::compiler(Rc::clone(&self.context)))
    }
}
