//! The state of the debugger, with no Lua. `tools/debugger` acts on it.

pub(crate) mod breakpoints;
pub(crate) mod timeline;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use moai_vm::Interrupter;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::breakpoints::{Breakpoint, Breakpoints};
use self::timeline::{Moment, Timeline};

/// A game's connection to `moai-host dap`.
pub trait DebugLink {
    /// Returns the next thing that has happened, if that comes within `wait`.
    fn receive(&mut self, wait: Duration) -> Option<LinkEvent>;

    /// Sends a message. If the adapter does not take it, the connection closes.
    fn send(&mut self, message: &Value);

    /// Gives the link a way to get the attention of a script that never returns.
    fn add_interrupter(&mut self, interrupter: Interrupter);

    /// Whether an adapter has started this process, which then waits for its [`Configuration`].
    fn is_launched(&self) -> bool;

    /// Returns the command that runs this game again, as the adapter expects it.
    fn command(&self) -> Value;
}

pub enum LinkEvent {
    Request(Value),
    Closed,
}

/// What the adapter tells a game at first, and again after each change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Configuration {
    pub breakpoints: Vec<Breakpoint>,
    pub stops_on_errors: bool,
    pub stops_on_entry: bool,
    /// Only a process that shows the past has this.
    pub seek: Option<Seek>,
}

/// Where a replay is to stop.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Seek {
    pub target: Moment,
    /// The replay runs at full speed until this step, and follows every line from then on.
    pub first_followed_step: u64,
    /// Where the real game has stopped. The replay never passes it.
    pub present: Moment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepKind {
    In,
    Over,
    Out,
}

/// A step of the debugger that is under way.
#[derive(Clone, Copy)]
pub(crate) struct Stepping {
    pub(crate) kind: StepKind,
    pub(crate) thread: usize,
    pub(crate) base: usize,
    /// 0 if no script has called the function.
    pub(crate) caller_base: usize,
}

/// What lasts through a game's restarts.
pub(crate) struct Session {
    pub(crate) link: Box<dyn DebugLink>,
    /// `None` while no editor is attached.
    pub(crate) configuration: Option<Configuration>,
    pub(crate) has_begun: bool,
    pub(crate) breakpoints: Breakpoints,
    pub(crate) stepping: Option<Stepping>,
    /// The reason to stop at the next line, whichever that is.
    pub(crate) pending_stop: Option<&'static str>,
    /// The steps that have begun since a pause was asked for.
    pub(crate) steps_without_line: u32,
    /// A replay has reached its target.
    pub(crate) has_arrived: bool,
    /// The debugger's own Lua code is running, and a script that it calls must end by this time.
    pub(crate) deadline: Option<Instant>,
    pub(crate) has_paused: bool,
    pub(crate) while_paused: Option<Box<dyn FnMut() -> bool>>,
}

impl Session {
    pub(crate) fn emit(&mut self, event: &str, body: Value) {
        self.link.send(&json!({ "type": "event", "event": event, "body": body }));
    }

    pub(crate) fn seek(&self) -> Option<Seek> {
        self.configuration.as_ref()?.seek
    }

    /// Whether the lines of a step must be followed.
    pub(crate) fn follows_lines(&self, step: u64) -> bool {
        match self.seek() {
            Some(seek) => step >= seek.first_followed_step,
            None => !self.breakpoints.is_empty() || self.stepping.is_some() || self.pending_stop.is_some(),
        }
    }

    pub(crate) fn detach(&mut self) {
        (self.configuration, self.stepping, self.pending_stop) = (None, None, None);
        self.breakpoints = Breakpoints::default();
    }
}

/// A handle to the debugger of a process. Runtimes that share a handle, as the games of a test do, count their steps
/// and lines together.
#[derive(Clone)]
pub struct Debugger {
    session: Rc<RefCell<Session>>,
    timeline: Rc<RefCell<Timeline>>,
}

impl Debugger {
    pub fn new(link: Box<dyn DebugLink>) -> Self {
        let session = Session {
            link,
            configuration: None,
            has_begun: false,
            breakpoints: Breakpoints::default(),
            stepping: None,
            pending_stop: None,
            steps_without_line: 0,
            has_arrived: false,
            deadline: None,
            has_paused: false,
            while_paused: None,
        };
        Self { session: Rc::new(RefCell::new(session)), timeline: Rc::default() }
    }

    /// Returns a handle for a run of the game from its beginning.
    pub fn for_new_run(&self) -> Self {
        Self { session: Rc::clone(&self.session), timeline: Rc::default() }
    }

    /// Sets a function to call again and again while the game is paused. The game goes on if it returns false.
    pub fn while_paused(&self, callback: Option<Box<dyn FnMut() -> bool>>) {
        self.session().while_paused = callback;
    }

    /// Returns whether the game has been paused since the last call.
    pub fn take_has_paused(&self) -> bool {
        std::mem::take(&mut self.session().has_paused)
    }

    /// No Lua code may run while the result is held.
    pub(crate) fn session(&self) -> RefMut<'_, Session> {
        self.session.borrow_mut()
    }

    /// No Lua code may run while the result is held.
    pub(crate) fn timeline(&self) -> RefMut<'_, Timeline> {
        self.timeline.borrow_mut()
    }
}
