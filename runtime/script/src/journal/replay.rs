//! Recording a run, and playing one back.

use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use glam::UVec2;
use moai_assets::Image;
use moai_render::{Backend, DrawList, Drawn};

use super::format::{Entry, Header, begin_file};
use super::ledger::Ledger;
use super::player::Player;
use super::scribe::Scribe;
use super::shadow::Shadow;
use super::{Call, Journal, Mode, Recording, Source};
use crate::outside::Outside;
use crate::vm::Cx;
use crate::{Options, Runtime};

impl Header {
    pub(super) fn new(options: &Options, command_line: Vec<String>) -> Self {
        Self {
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..)),
            virtual_time: options.virtual_time,
            date: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
            command_line,
        }
    }
}

impl Outside {
    pub(super) fn journalled(options: &Options, header: Header, is_exact: bool, mode: Mode, ledger: Ledger) -> Self {
        let mut outside = Self::new(options.files.clone(), header.virtual_time, Some(header.seed));
        outside.journal = Journal::new(header, is_exact, mode);
        outside.oversee(ledger);
        outside
    }

    /// Notes a call from the host. A journal that is being played has made the call itself.
    pub(crate) fn begin_turn(&mut self, call: Call) {
        self.record_originals();
        let seconds = self.real_seconds();
        let Some(mut book) = self.journal.book() else { return };
        if book.scribe().is_some() {
            let is_timed = matches!(call, Call::Start | Call::Step | Call::Advance { .. }) && !self.is_virtual();
            let turn = Entry::Turn(call, if is_timed { book.clocks.pass_until(seconds) } else { 0 });
            book.scribe().into_iter().for_each(|scribe| scribe.write(&turn));
        }
    }
}

impl Journal {
    /// The frame that a recorded run grabbed, which this one may have no means to draw.
    pub(crate) fn grabbed(&self, picture: Image) -> Image {
        if self.0.is_none() {
            return picture;
        }
        let flatten = || (picture.size().to_array(), picture.pixels().as_flattened().to_vec());
        let (size, bytes): ([u32; 2], Vec<u8>) = self.read(Source::Picture, "", flatten);
        let fits = UVec2::from(size) == picture.size() && bytes.len() == picture.pixels().as_flattened().len();
        if !fits || !self.is_playing() {
            return picture;
        }
        Image::from_pixels(size.into(), bytes.as_chunks().0.to_vec())
    }
}

/// Has a frame walked, for the sake of its draw callbacks.
struct Nowhere;

impl Backend for Nowhere {
    fn draw(&mut self, _: &DrawList) -> Drawn {
        Drawn::default()
    }
}

impl Cx {
    /// Queues the input that comes before the journal's next turn.
    pub(super) fn take_journalled_input(&mut self) {
        let journal = self.outside.journal.clone();
        let Some(mut book) = journal.book() else { return };
        for event in book.player().map(|player| std::mem::take(&mut player.inputs)).unwrap_or_default() {
            book.controls.note(&event);
            self.world.input.push(event);
        }
    }

    fn take_journalled_turn(&mut self) -> Option<Call> {
        self.take_journalled_input();
        self.outside.journal.book()?.take_turn()
    }

    /// Begins a part of the shutdown, which the host leads even in a replay. That may come early, and then the
    /// journal has nothing to say about it.
    pub(crate) fn begin_closing_turn(&mut self, call: Call) {
        self.outside.begin_turn(call);
        if self.outside.journal.next_call() == Some(call) {
            self.take_journalled_turn();
        } else if let Some(mut book) = self.outside.journal.book() {
            if self.exit_status.is_some() {
                book.diverge("it has exited where the recorded run went on");
            }
            book.player().into_iter().for_each(Player::abandon);
        }
    }

    /// Ends a frame. In a replay, draw callbacks run if they did in the recorded frame, whatever is drawn now.
    pub(crate) fn draw_journalled(&mut self, backend: Option<&mut dyn Backend>) {
        if !self.outside.journal.is_playing() {
            self.outside.begin_turn(Call::Draw { is_seen: backend.is_some() });
            return self.draw_frame(backend);
        }
        let Some(Call::Draw { is_seen }) = self.outside.journal.next_call() else { return };
        self.take_journalled_turn();
        self.outside.skips_draw_callbacks = !is_seen;
        match backend {
            None if is_seen && self.outside.has_draw_callbacks => self.draw_frame(Some(&mut Nowhere)),
            _ => self.draw_frame(backend),
        }
        self.outside.skips_draw_callbacks = false;
    }
}

impl Runtime {
    /// A game whose journal goes to `file`. The command line is stored with it, for the host that replays it.
    pub fn recording(options: &Options, file: Box<dyn Write>, command_line: Vec<String>) -> Result<Self, String> {
        let header = Header::new(options, command_line);
        let stream = begin_file(file, &header).map_err(|cause| format!("cannot write the recording: {cause}"))?;
        let mode = Mode::Writing(Scribe::File(Box::new(stream), Vec::new()));
        Self::within(options, Outside::journalled(options, header, true, mode, Ledger::for_recording()))
    }

    /// A game that takes its seed, clocks, input and data from a recording, and leaves the disk as it is. The host
    /// runs its scripts, and then calls [`replay_frame`](Self::replay_frame) and [`draw`](Self::draw) by turns.
    pub fn replaying(options: &Options, recording: &Recording) -> Result<Self, String> {
        let vfs = &options.files;
        let originals = recording.originals.iter();
        let originals = originals.map(|(name, content)| (vfs.absolute(name.as_ref()), Arc::new(content.clone())));
        let ledger = Ledger::new(Arc::default(), originals.collect());
        ledger.cast(Shadow::new(true).map_err(|cause| format!("cannot make a temporary folder: {cause}"))?);
        let mode = Mode::Playing(Player::new(recording.entries()));
        Self::within(options, Outside::journalled(options, recording.header.clone(), true, mode, ledger))
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.vm.state().outside.journal
    }

    /// Whether a journal is being played, and has more frames.
    pub fn has_frames_to_replay(&self) -> bool {
        self.journal().book().is_some_and(|mut book| book.player().is_some_and(|player| !player.is_over()))
    }

    /// Plays the journal up to the end of its next frame's steps. Returns whether it had such a frame.
    pub fn replay_frame(&mut self) -> bool {
        while self.has_frames_to_replay() {
            if let Some(Call::Draw { .. }) = self.journal().next_call() {
                self.draw(None);
                continue;
            }
            match self.vm.enter(Cx::take_journalled_turn).flatten() {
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
