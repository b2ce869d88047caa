//! The figures that F3 shows.

use std::time::{Duration, Instant};

use glam::{IVec2, ivec2};
use moai_assets::Image;
use moai_script::{NetworkStatus, Part, Readings, Runtime};
use moai_text::Typewriter;

use super::page::{self, Color, FAINT, PLAIN, Paper, Row, WHITE};

/// Figures that changed in every frame could not be read.
const PERIOD: Duration = Duration::from_millis(500);
/// In window units.
const TEXT_SIZE: f32 = 11.0;
const PAPER: Paper = [8, 9, 14, 215];
const GREEN: Color = [110, 210, 140];
/// How many characters the bar of a part that takes a whole step has.
const BAR_LENGTH: usize = 10;

/// It exists only while it is shown.
pub(super) struct Overlay {
    typewriter: Typewriter,
    since: Instant,
    frames: u32,
    /// The time that the host itself has measured: in showing frames, and in the longest frame.
    showing: Duration,
    worst: Duration,
    network: NetworkStatus,
    is_new: bool,
}

impl Overlay {
    pub(super) fn new(runtime: &Runtime, scale_factor: f32) -> Self {
        Self {
            typewriter: Typewriter::new((TEXT_SIZE * scale_factor).round()),
            since: Instant::now(),
            frames: 0,
            showing: Duration::ZERO,
            worst: Duration::ZERO,
            network: runtime.network_status(),
            is_new: true,
        }
    }

    pub(super) fn note_frame(&mut self, work: Duration, showing: Duration) {
        self.frames += 1;
        self.showing += showing;
        self.worst = self.worst.max(work);
    }

    /// A new picture, if one is due.
    pub(super) fn refresh(&mut self, runtime: &mut Runtime) -> Option<Image> {
        let is_due = self.frames > 0 && (self.since.elapsed() >= PERIOD || std::mem::take(&mut self.is_new));
        let readings = is_due.then(|| runtime.take_readings())??;
        let rows = self.rows(&readings, runtime.step_seconds());
        (self.since, self.network) = (Instant::now(), readings.network);
        (self.frames, self.showing, self.worst) = Default::default();

        let cell = self.typewriter.cell;
        let (margin, text) =
            (IVec2::splat(cell.x), ivec2(rows.iter().map(Row::width).max()? as i32, rows.len() as i32));
        let mut image = page::sheet((text * cell + 2 * margin).as_uvec2(), PAPER);
        page::write(&mut image, &mut self.typewriter, margin, &rows);
        Some(image)
    }

    fn rows(&self, readings: &Readings, step: f64) -> Vec<Row> {
        let seconds = self.since.elapsed().as_secs_f64();
        let figure =
            |name: &str, value: String| Row::new(format!("{name:<12}"), PLAIN).and(format!("{value:>9}"), WHITE);
        let time = |name: &str, total: Duration| {
            let mean = total.as_secs_f64() / f64::from(self.frames);
            let bar = "■".repeat(((mean / step * BAR_LENGTH as f64).round() as usize).min(BAR_LENGTH));
            figure(name, milliseconds(mean)).and(format!(" {bar:<BAR_LENGTH$}"), GREEN)
        };
        let size = |bytes: f64| format!("{:.1} MB", bytes / 1e6);

        let mut rows = vec![figure("frame rate", format!("{:.0} Hz", f64::from(self.frames) / seconds))];
        rows.push(time("frame", Part::ALL.map(|part| readings.time(part)).iter().sum()));
        rows.extend(Part::ALL.map(|part| time(&format!("  {}", name_of(part)), readings.time(part))));
        rows.extend([
            figure("worst frame", milliseconds(self.worst.as_secs_f64())),
            figure("swap", milliseconds(self.showing.as_secs_f64() / f64::from(self.frames))),
            figure("draw calls", readings.draw_calls.to_string()),
            figure("dirty nodes", (readings.nodes_updated / readings.steps.max(1) as usize).to_string()),
            figure("objects", readings.objects.to_string()),
            figure("Lua memory", size(readings.lua_bytes as f64)),
            figure("textures", size(readings.texture_bytes as f64)),
        ]);

        let (now, before) = (&readings.network, &self.network.counters);
        if now.role.is_none() {
            rows.push(Row::new("offline", FAINT));
            return rows;
        }
        let rate = |now: u64, before: u64| format!("{:.1} kB/s", now.saturating_sub(before) as f64 / 1e3 / seconds);
        rows.extend([
            figure("peers", now.peers.to_string()),
            figure("ping", now.ping.map_or("none".into(), |ping| format!("{:.1} ms", ping.as_secs_f64() * 1e3))),
            figure("sent", rate(now.counters.bytes_sent, before.bytes_sent)),
            figure("received", rate(now.counters.bytes_received, before.bytes_received)),
        ]);
        rows
    }
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.2} ms", seconds * 1e3)
}

fn name_of(part: Part) -> &'static str {
    match part {
        Part::Input => "input",
        Part::Actions => "actions",
        Part::Nodes => "nodes",
        Part::Network => "network",
        Part::DrawList => "draw list",
        Part::Gl => "GL",
        Part::Other => "other",
    }
}
