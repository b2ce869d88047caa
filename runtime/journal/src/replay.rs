//! Recording a run to a file, and playing a journal back turn by turn.

use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use glam::UVec2;
use moai_assets::Image;
use moai_sim::input::InputEvent;

use crate::disk_log::DiskLog;
use crate::format::{Entry, Header, begin_file};
use crate::overlay::Overlay;
use crate::player::Player;
use crate::writer::JournalWriter;
use crate::{Call, Journal, Mode, Outside, Recording, Setup, Source};

impl Header {
    pub(crate) fn new(setup: &Setup, command_line: Vec<String>) -> Self {
        Self {
            seed: setup.seed.unwrap_or_else(|| fastrand::u64(..)),
            virtual_time: setup.virtual_time,
            date: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
            command_line,
        }
    }
}

impl Outside {
    pub(crate) fn journalled(setup: &Setup, header: Header, is_exact: bool, mode: Mode, log: DiskLog) -> Self {
        let setup = Setup { virtual_time: header.virtual_time, seed: Some(header.seed), ..setup.clone() };
        let mut outside = Self::new(&setup);
        outside.journal = Journal::new(header, is_exact, mode);
        outside.observe_disk(log);
        outside
    }

    /// Writes the journal to `file`. The command line is stored with it, for the host that replays it.
    pub fn recording(setup: &Setup, file: Box<dyn Write>, command_line: Vec<String>) -> Result<Self, String> {
        let header = Header::new(setup, command_line);
        let stream = begin_file(file, &header, flate2::Compression::default())
            .map_err(|cause| format!("cannot write the recording: {cause}"))?;
        let mode = Mode::Writing(JournalWriter::File(Box::new(stream), Vec::new()));
        Ok(Self::journalled(setup, header, true, mode, DiskLog::for_recording()))
    }

    /// Takes the seed, clocks, input and data from a recording, and leaves the disk as it is. The history of a game
    /// under `--watch` is not exact, and is played as for catching up.
    pub fn replaying(setup: &Setup, recording: &Recording, is_exact: bool) -> Result<Self, String> {
        let originals = recording.originals.iter().cloned();
        let originals = originals.map(|(name, content)| (setup.files.absolute(name.as_ref()), Arc::new(content)));
        let log = DiskLog::new(Arc::default(), originals.collect());
        log.redirect_to(Overlay::new(is_exact).map_err(|cause| format!("cannot make a temporary folder: {cause}"))?);
        let mode = Mode::Playing(Player::new(recording.entries()));
        Ok(Self::journalled(setup, recording.header.clone(), is_exact, mode, log))
    }

    /// Records a call from the host. It does nothing while a journal is played, since the call came from the journal.
    pub fn begin_turn(&mut self, call: Call) {
        self.record_originals();
        let seconds = self.real_seconds();
        let Some(mut state) = self.journal.state() else { return };
        if state.writer().is_some() {
            let is_timed = matches!(call, Call::Start | Call::Step | Call::Advance { .. }) && !self.is_virtual();
            let turn = Entry::Turn(call, if is_timed { state.clocks.pass_until(seconds) } else { 0 });
            state.writer().into_iter().for_each(|writer| writer.write(&turn));
        }
    }
}

impl Journal {
    /// Whether the journal is being played, and has more frames.
    pub fn has_frames_to_replay(&self) -> bool {
        self.state().is_some_and(|mut state| state.player().is_some_and(|player| !player.is_over()))
    }

    /// The next turn of a journal that is being played.
    pub fn next_call(&self) -> Option<Call> {
        self.state()?.player()?.next_call()
    }

    /// Takes the input that comes before the next turn.
    pub fn take_inputs(&self) -> Vec<InputEvent> {
        let Some(mut state) = self.state() else { return Vec::new() };
        let events = state.player().map(|player| std::mem::take(&mut player.inputs)).unwrap_or_default();
        events.iter().for_each(|event| state.held_input.note(event));
        events
    }

    /// Begins the next turn, and returns its call.
    pub fn take_turn(&self) -> Option<Call> {
        self.state()?.take_turn()
    }

    /// Leaves the rest of the journal unplayed. That is a divergence if the game itself has asked to exit.
    pub fn stop_playing(&self, has_game_exited: bool) {
        let Some(mut state) = self.state() else { return };
        if has_game_exited {
            state.diverge("it has exited where the recorded run went on");
        }
        state.player().into_iter().for_each(Player::abandon);
    }

    /// Records a frame that the game has grabbed. A replay gets the recorded frame, since it may be unable to draw.
    pub fn grabbed(&self, picture: Image) -> Image {
        if !self.is_active() {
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
