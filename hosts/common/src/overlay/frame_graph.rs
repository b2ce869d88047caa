//! The graph of the latest frames' times.

use std::collections::VecDeque;
use std::time::Duration;

use glam::{IVec2, ivec2};
use moai_assets::Image;
use moai_assets::image::Area;

/// Two seconds, at 60 Hz.
const FRAMES: usize = 120;
/// The height of the graph, in steps. A line marks one step.
const HEIGHT_IN_STEPS: f64 = 2.0;
const PAPER: [u8; 4] = [24, 26, 36, 235];
const LINE: [u8; 4] = [140, 146, 164, 255];
const IN_TIME: [u8; 4] = [110, 210, 140, 255];
const LATE: [u8; 4] = [240, 100, 90, 255];

#[derive(Default)]
pub(super) struct FrameGraph(VecDeque<Duration>);

impl FrameGraph {
    pub(super) fn push(&mut self, work: Duration) {
        if self.0.len() == FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(work);
    }

    /// Draws a bar for each frame, with the newest on the right. `step` is in seconds.
    pub(super) fn draw(&self, image: &mut Image, corner: IVec2, size: IVec2, step: f64) {
        let end = corner + size;
        let top_of = |steps: f64| end.y - ((steps / HEIGHT_IN_STEPS).min(1.0) * f64::from(size.y)).ceil() as i32;
        let left_of = |column: usize| corner.x + column as i32 * size.x / FRAMES as i32;
        image.fill(Area { from: corner, to: end }, PAPER);
        for (column, work) in (FRAMES - self.0.len()..).zip(&self.0) {
            let steps = work.as_secs_f64() / step;
            let bar = Area { from: ivec2(left_of(column), top_of(steps)), to: ivec2(left_of(column + 1), end.y) };
            image.fill(bar, if steps > 1.0 { LATE } else { IN_TIME });
        }
        image.fill(Area { from: ivec2(corner.x, top_of(1.0)), to: ivec2(end.x, top_of(1.0) + 1) }, LINE);
    }
}
