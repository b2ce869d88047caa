//! The statistics that F3 shows.

use std::time::{Duration, Instant};

use glam::{IVec2, ivec2};
use moai_assets::Image;
use moai_script::{FramePart, FunctionCost, NetworkStatus, Readings, Runtime};
use moai_text::TextRasterizer;

use super::frame_graph::FrameGraph;
use super::text::{self, Background, Color, FAINT, PLAIN, Row, WHITE};

/// How often the numbers change. They would be unreadable if they changed in every frame.
const PERIOD: Duration = Duration::from_millis(500);
/// In window units.
const TEXT_SIZE: f32 = 11.0;
const BACKGROUND: Background = [8, 9, 14, 215];
const GREEN: Color = [110, 210, 140];
/// The length in characters of a bar that stands for a whole step.
const BAR_LENGTH: usize = 10;
/// The width of the overlay in characters, which does not depend on the names of functions.
const COLUMNS: usize = 40;
/// The height of the graph in rows of text.
const GRAPH_ROWS: i32 = 3;

/// It exists only while it is shown.
pub struct Statistics {
    rasterizer: TextRasterizer,
    since: Instant,
    frames: u32,
    /// The total time that the host has spent on presenting frames.
    swap_time: Duration,
    worst_frame: Duration,
    graph: FrameGraph,
    network: NetworkStatus,
    is_new: bool,
}

impl Statistics {
    pub fn new(runtime: &Runtime, scale_factor: f32, now: Instant) -> Self {
        Self {
            rasterizer: TextRasterizer::new((TEXT_SIZE * scale_factor).round()),
            since: now,
            frames: 0,
            swap_time: Duration::ZERO,
            worst_frame: Duration::ZERO,
            graph: FrameGraph::default(),
            network: runtime.network_status(),
            is_new: true,
        }
    }

    pub fn note_frame(&mut self, work: Duration, swap_time: Duration) {
        self.frames += 1;
        self.swap_time += swap_time;
        self.worst_frame = self.worst_frame.max(work);
        self.graph.push(work);
    }

    /// Returns a new picture, if one is due.
    pub fn refresh(&mut self, runtime: &mut Runtime, now: Instant) -> Option<Image> {
        let is_due = self.frames > 0 && (now - self.since >= PERIOD || std::mem::take(&mut self.is_new));
        let readings = is_due.then(|| runtime.take_readings())??;
        let mut rows = self.rows(&readings, runtime.step_seconds(), (now - self.since).as_secs_f64());
        if moai_script::HAS_PROFILER && !readings.functions.is_empty() {
            rows.push(Row::new("costliest functions", FAINT));
            rows.extend(readings.functions.iter().map(|cost| function_row(cost, COLUMNS)));
        }
        (self.since, self.network) = (now, readings.network);
        (self.frames, self.swap_time, self.worst_frame) = Default::default();

        let cell = self.rasterizer.cell;
        let (margin, graph) = (IVec2::splat(cell.x), ivec2(COLUMNS as i32, GRAPH_ROWS) * cell);
        let text_corner = margin + ivec2(0, graph.y + margin.y);
        let size = text_corner + ivec2(COLUMNS as i32, rows.len() as i32) * cell + margin;
        let mut image = text::filled_image(size.as_uvec2(), BACKGROUND);
        self.graph.draw(&mut image, margin, graph, runtime.step_seconds());
        text::write(&mut image, &mut self.rasterizer, text_corner, &rows);
        Some(image)
    }

    /// `seconds` is the time that the readings cover.
    fn rows(&self, readings: &Readings, step: f64, seconds: f64) -> Vec<Row> {
        let figure =
            |name: &str, value: String| Row::new(format!("{name:<12}"), PLAIN).and(format!("{value:>9}"), WHITE);
        let time = |name: &str, total: Duration| {
            let mean = total.as_secs_f64() / f64::from(self.frames);
            let bar = "■".repeat(((mean / step * BAR_LENGTH as f64).round() as usize).min(BAR_LENGTH));
            figure(name, milliseconds(mean)).and(format!(" {bar:<BAR_LENGTH$}"), GREEN)
        };
        let size = |bytes: f64| format!("{:.1} MB", bytes / 1e6);

        let mut rows = vec![figure("frame rate", format!("{:.0} Hz", f64::from(self.frames) / seconds))];
        rows.push(time("frame", FramePart::ALL.map(|part| readings.time(part)).iter().sum()));
        rows.extend(FramePart::ALL.map(|part| time(&format!("  {}", part.name()), readings.time(part))));
        rows.extend([
            figure("worst frame", milliseconds(self.worst_frame.as_secs_f64())),
            figure("swap", milliseconds(self.swap_time.as_secs_f64() / f64::from(self.frames))),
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
        let quality = now.quality;
        rows.extend(quality.loss.map(|loss| figure("loss", format!("{:.1}%", 100.0 * loss))));
        rows.extend(quality.loss.map(|_| figure("input queue", quality.input_queue.to_string())));
        rows.extend(quality.correction.map(|distance| figure("correction", format!("{distance:.2}"))));
        rows
    }
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.2} ms", seconds * 1e3)
}

/// A function's share and name, with as much of its place as fits in `width` characters.
fn function_row(cost: &FunctionCost, width: usize) -> Row {
    let row = Row::new(format!("{:>3.0}% ", 100.0 * cost.share), WHITE);
    let name: String = cost.name.chars().take(width - row.width()).collect();
    let row = row.and(name, PLAIN);
    let Some((file, line)) = &cost.place else { return row };
    let place = format!(" {}:{line}", file.rsplit(['/', '\\', ' ']).next().unwrap_or(file));
    let room = width - row.width();
    row.and(place.chars().take(room).collect::<String>(), FAINT)
}
