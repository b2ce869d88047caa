//! Recording a run, and playing one back.

use std::io::Write;

use moai_journal::{Call, Journal, Outside, Recording};
use moai_render::{Backend, DrawList, Drawn};

use super::frame::draw_frame;
use super::{Options, Runtime};
use crate::context::Cx;
use crate::context::private::Private;
use crate::context::render_tables::objects_in;

/// A backend that draws nothing. With it a frame is still walked, so that its draw callbacks run.
struct NullBackend;

impl Backend for NullBackend {
    fn draw(&mut self, _: &DrawList) -> Drawn {
        Drawn::default()
    }
}

/// Queues the input that comes before the journal's next turn.
pub(crate) fn take_journalled_input(cx: &mut Cx) {
    cx.outside.journal.take_inputs().into_iter().for_each(|event| cx.world.input.push(event));
}

fn take_journalled_turn(cx: &mut Cx) -> Option<Call> {
    take_journalled_input(cx);
    cx.outside.journal.take_turn()
}

/// Begins a turn of the shutdown. The host starts these turns even in a replay, and if it does so early, the rest of
/// the journal is dropped.
pub(crate) fn begin_closing_turn(cx: &mut Cx, call: Call) {
    cx.outside.begin_turn(call);
    if cx.outside.journal.next_call() == Some(call) {
        take_journalled_turn(cx);
    } else {
        cx.outside.journal.stop_playing(cx.exit_status().is_some());
    }
}

/// Records a summary of the game's state, or compares it with the recorded one.
pub(crate) fn check_against_journal(cx: &mut Cx) {
    if cx.outside.journal.is_exact() {
        let random = cx.scope(|cx| cx.call_private(Private::RANDOM_STATE, |_| {}).and_then(|[state]| cx.number(state)));
        let passes = objects_in(cx, cx.singletons.screen);
        cx.outside.journal.check(random.unwrap_or_default() as u64, &cx.world, &passes);
    }
}

/// Ends a frame. In a replay, draw callbacks run if they did in the recorded frame, whatever is drawn now.
pub(crate) fn draw_journalled(cx: &mut Cx, backend: Option<&mut dyn Backend>) {
    if !cx.outside.journal.is_playing() {
        cx.outside.begin_turn(Call::Draw { is_seen: backend.is_some() });
        return draw_frame(cx, backend);
    }
    let Some(Call::Draw { is_seen }) = cx.outside.journal.next_call() else { return };
    take_journalled_turn(cx);
    cx.skips_draw_callbacks = !is_seen;
    match backend {
        None if is_seen && cx.has_draw_callbacks => draw_frame(cx, Some(&mut NullBackend)),
        _ => draw_frame(cx, backend),
    }
    cx.skips_draw_callbacks = false;
}

impl Runtime {
    /// A game whose journal goes to `file`. The command line is stored with it, for the host that replays it.
    pub fn recording(options: &Options, file: Box<dyn Write>, command_line: Vec<String>) -> Result<Self, String> {
        Self::within(options, Outside::recording(&options.setup(), file, command_line)?)
    }

    /// A game that takes its seed, clocks, input and data from a recording, and leaves the disk as it is. The host
    /// runs its scripts, and then calls [`replay_frame`](Self::replay_frame) and [`draw`](Self::draw) by turns.
    pub fn replaying(options: &Options, recording: &Recording) -> Result<Self, String> {
        Self::within(options, Outside::replaying(&options.setup(), recording, !options.watch)?)
    }

    /// A game that keeps an exact journal in memory, for the debugger to go back in.
    pub fn with_history(options: &Options) -> Result<Self, String> {
        Self::within(options, Outside::with_history(&options.setup()))
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.vm.state().outside.journal
    }

    /// Whether a journal is being played, and has more frames.
    pub fn has_frames_to_replay(&self) -> bool {
        self.journal().has_frames_to_replay()
    }

    /// Plays the journal up to the end of its next frame's steps. Returns whether it had such a frame.
    pub fn replay_frame(&mut self) -> bool {
        while self.has_frames_to_replay() {
            if let Some(Call::Draw { .. }) = self.journal().next_call() {
                self.draw(None);
                continue;
            }
            match self.vm.enter(take_journalled_turn).flatten() {
                Some(Call::Start) => self.start(),
                Some(Call::Typed) => self.run_typed_input(),
                Some(Call::Step) => {
                    self.step();
                    return true;
                }
                Some(Call::Advance { interval }) => {
                    self.advance(interval);
                    return true;
                }
                _ => break,
            }
        }
        false
    }
}
