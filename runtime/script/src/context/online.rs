//! Calls to online services. Their events enter the game at the start of a step, through the journal.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use moai_journal::Source;
use moai_online::sql::Database;
use moai_online::{Call, CallId, Event, OnlineServices, Responder};
use moai_vm::{Fallible, Fault, Local, Warning};

use super::Cx;
use super::references::{Slot, push_held};

const MAX_CALLS: usize = 4096;
/// Calls that are answered without being sent are numbered from here. Lua's numbers can hold these too.
const FIRST_UNSENT_ID: CallId = 1 << 48;
/// How long virtual time stands still for the answer of a database or a password hash.
const MAX_VIRTUAL_WAIT: Duration = Duration::from_secs(5);
const NOT_IN_JOURNAL: &str = "the call is not sent, because the game is replaying a run that did not make it";
const LOST_IN_RESTART: &str = "the game was restarted while the call was under way";
const TOO_LATE: &str = "the program is ending, and cannot wait for the answer; the call may still take effect";

/// A restarted game keeps its predecessor's journal, so the numbers are unique in the process.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Is given each event of a call.
pub(crate) type Handler = Box<dyn FnMut(&mut Cx, Event)>;

/// A database, and the sequence number of one of its statements or transactions.
pub(crate) type QueuePosition = (u64, u64);

/// What virtual time does while a call has no answer.
#[derive(Clone, Copy)]
pub(crate) enum Pacing {
    /// It runs no faster than real time.
    RealTime,
    /// It stands still, so that the answer always comes in the next step.
    NextStep,
    /// The same, unless the call is behind an open transaction, which needs steps to end.
    Queued(QueuePosition),
}

struct Pending {
    handler: Handler,
    pacing: Pacing,
    /// `None` if the call has not been sent.
    sent_at: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Online {
    pub(crate) services: Option<Box<dyn OnlineServices>>,
    /// The files of the certificate authorities that the game trusts besides the system's.
    pub(crate) authorities: Vec<String>,
    pub(crate) open_transactions: BTreeSet<QueuePosition>,
    pub(crate) has_database_in_memory: bool,
    /// A journal that is being played has lacked a call.
    pub(crate) has_refused_call: bool,
    /// While it is set, no further step will come, so even a coroutine's call blocks, up to this time.
    last_deadline: Option<Instant>,
    calls: BTreeMap<CallId, Pending>,
    channel: Channel,
    /// Events that have been taken from the channel, and not yet journalled.
    arrived: Vec<(CallId, Event)>,
    /// The answers of calls that are not sent. They follow from the scripts, so they are not journalled.
    ready: VecDeque<(CallId, Event)>,
    /// This step's events that have been journalled, and not yet handled.
    delivering: VecDeque<(CallId, Event)>,
    unsent_count: u64,
    /// Some calls wait for answers from a journal that is being played.
    has_recalled_calls: bool,
}

struct Channel(Sender<(CallId, Event)>, Receiver<(CallId, Event)>);

impl Default for Channel {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }
}

impl Online {
    /// Adds a call that has its answer already. The handler gets it in the next step.
    pub(crate) fn answer_unsent(&mut self, answer: Event, handler: Handler) -> CallId {
        let id = FIRST_UNSENT_ID + self.unsent_count;
        self.unsent_count += 1;
        self.calls.insert(id, Pending { handler, pacing: Pacing::RealTime, sent_at: None });
        self.ready.push_back((id, answer));
        id
    }

    /// Passes on the calls that have been made since the last flush.
    pub(crate) fn flush(&mut self) {
        self.services.iter_mut().for_each(|services| services.flush());
    }

    /// Frees the connections of transactions whose coroutines will never go on.
    pub(crate) fn roll_back_transactions(&mut self) {
        self.services.iter_mut().for_each(|services| services.roll_back_transactions());
    }

    /// Closes a database that the game can no longer reach. Nothing waits for that, and no journal has it.
    pub(crate) fn close_unreachable(&mut self, database: Database) {
        let (id, nobody) = (0, mpsc::channel().0);
        if let Some(services) = &mut self.services {
            services.begin(Call::CloseDatabase(database), Responder::new(id, nobody));
        }
    }

    /// Whether the game is in the handlers that come after its last step.
    pub(crate) fn is_past_last_step(&self) -> bool {
        self.last_deadline.is_some()
    }

    fn runs_in_parallel(&self) -> bool {
        self.services.as_ref().is_none_or(|services| services.runs_in_parallel())
    }

    /// Fails the calls that the game before a restart had sent, and had no answer to. They are never sent again.
    fn end_recalled_calls(&mut self) {
        if std::mem::take(&mut self.has_recalled_calls) {
            let lost = self.calls.range(..FIRST_UNSENT_ID).filter(|(_, call)| call.sent_at.is_none());
            self.arrived.extend(lost.map(|(&id, _)| (id, Event::Failed(LOST_IN_RESTART.into()))));
        }
    }

    /// Waits for one more event. Returns the number of its call and whether it is the last, or `None` at the deadline.
    fn receive_by(&mut self, deadline: Instant) -> Option<(CallId, bool)> {
        let (id, event) = self.channel.1.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?;
        let is_last = event.is_last();
        self.arrived.push((id, event));
        Some((id, is_last))
    }

    fn hold_virtual_time(&mut self, step: Duration) {
        let answered: BTreeSet<_> =
            self.arrived.iter().filter(|(_, event)| event.is_last()).map(|(id, _)| *id).collect();
        let mut unanswered = BTreeMap::new();
        for (&id, call) in self.calls.iter().filter(|(id, _)| !answered.contains(id)) {
            let is_awaited = match call.pacing {
                Pacing::RealTime => false,
                Pacing::NextStep => true,
                Pacing::Queued(position) => self.open_transactions.range((position.0, 0)..position).next().is_none(),
            };
            let wait = if is_awaited { MAX_VIRTUAL_WAIT } else { Duration::ZERO };
            unanswered.extend(call.sent_at.map(|sent_at| (id, sent_at + wait)));
        }
        let step_end = Instant::now() + step;
        while let Some(&latest) = unanswered.values().max()
            && let Some((id, is_last)) = self.receive_by(latest.max(step_end))
        {
            if is_last {
                unanswered.remove(&id);
            }
        }
    }
}

/// Whether the running Lua thread is one that steps resume. A script's own coroutine would yield to that script.
pub(crate) fn can_suspend(cx: &mut Cx, running: Local) -> bool {
    let action = cx.coroutines.current.filter(|_| cx.can_yield() && !cx.online.is_past_last_step());
    action.is_some_and(|action| {
        cx.scope(|cx| {
            let thread = push_held(cx, action, Slot::THREAD);
            cx.are_identical(thread, running)
        })
    })
}

/// Runs handlers that no step will resume. Their calls block, for up to `limit` in all.
pub(crate) fn after_last_step(cx: &mut Cx, limit: Duration, run_handlers: impl FnOnce(&mut Cx)) {
    cx.online.roll_back_transactions();
    cx.online.last_deadline = cx.online.runs_in_parallel().then(|| Instant::now() + limit);
    run_handlers(cx);
    cx.online.last_deadline = None;
}

/// Begins a call, and returns its number. `key` comes from the journal's `call_key`. `to_call` is not used while a
/// journal is played, so it is the place to touch the disk.
pub(crate) fn begin_call(
    cx: &mut Cx,
    key: &str,
    pacing: Pacing,
    to_call: impl FnOnce(&mut Cx) -> Result<Call, String>,
    handler: Handler,
) -> CallId {
    if cx.online.calls.len() >= MAX_CALLS + cx.online.ready.len() {
        let reason = format!("{MAX_CALLS} requests and statements are under way already");
        return cx.online.answer_unsent(Event::Failed(reason), handler);
    }
    let Some(id) = cx.outside.journal.number_call(key, NEXT_ID.fetch_add(1, Ordering::Relaxed)) else {
        let advice = if cx.outside.journal.is_exact() { "" } else { "; restart from the beginning to send it" };
        let site = cx.call_site();
        cx.log.warn(&site, &Warning::new(format!("{NOT_IN_JOURNAL}{advice}")));
        cx.online.has_refused_call = true;
        return cx.online.answer_unsent(Event::Failed(NOT_IN_JOURNAL.into()), handler);
    };
    let is_recalled = cx.outside.journal.is_playing();
    cx.online.has_recalled_calls |= is_recalled;
    cx.online.calls.insert(id, Pending { handler, pacing, sent_at: (!is_recalled).then(Instant::now) });
    if !is_recalled {
        let responder = Responder::new(id, cx.online.channel.0.clone());
        match (to_call(cx), &mut cx.online.services) {
            (Ok(call), Some(services)) => services.begin(call, responder),
            (Ok(_), None) => responder.fail("this host has no online services"),
            (Err(reason), _) => responder.fail(reason),
        }
        flush_between_steps(cx);
    }
    id
}

fn flush_between_steps(cx: &mut Cx) {
    if !cx.holds.is_in_step() {
        cx.online.flush();
    }
}

/// Ends a call at once, with the reason "cancelled".
pub(crate) fn cancel_call(cx: &mut Cx, id: CallId) {
    cx.online.services.iter_mut().for_each(|services| services.cancel(id));
    flush_between_steps(cx);
    cx.online.ready.retain(|(other, _)| *other != id);
    handle(cx, id, Event::Failed("cancelled".into()));
}

fn handle(cx: &mut Cx, id: CallId, event: Event) {
    if let Some(mut call) = cx.online.calls.remove(&id) {
        let is_last = event.is_last();
        cx.scope(|cx| (call.handler)(cx, event));
        if !is_last {
            cx.online.calls.insert(id, call);
        }
    }
}

/// Gives the calls the events that have come since the last step.
pub(crate) fn deliver_online_events(cx: &mut Cx, dt: f64) {
    if cx.online.calls.is_empty() {
        return;
    }
    let (journal, is_virtual, online) = (cx.outside.journal.clone(), cx.outside.is_virtual(), &mut cx.online);
    let events = if journal.is_playing() {
        journal.recall_online_events()
    } else {
        online.end_recalled_calls();
        // A frame may have several steps.
        online.flush();
        if is_virtual && online.runs_in_parallel() {
            online.hold_virtual_time(Duration::try_from_secs_f64(dt.min(1.0)).unwrap_or_default());
        }
        let mut events = std::mem::take(&mut online.arrived);
        events.extend(online.channel.1.try_iter());
        events.retain(|(id, _)| online.calls.contains_key(id));
        if is_virtual {
            events.sort_by_key(|(id, _)| *id);
        }
        journal.note_online_events(&events);
        events
    };
    // A handler may wait for another call, so each event stays within reach until its turn.
    online.delivering = online.ready.drain(..).chain(events).collect();
    while let Some((id, event)) = cx.online.delivering.pop_front() {
        handle(cx, id, event);
    }
}

/// Holds up the whole game until a call has ended.
pub(crate) fn block_on_call(cx: &mut Cx, id: CallId) -> Fallible {
    let (journal, online) = (cx.outside.journal.clone(), &mut cx.online);
    if !online.calls.contains_key(&id) {
        return Ok(());
    }
    let is_answer = |(other, event): &(CallId, Event)| *other == id && event.is_last();
    let take = |queue: &mut VecDeque<_>| queue.iter().position(is_answer).and_then(|at| queue.remove(at));
    let answer = match take(&mut online.ready).or_else(|| take(&mut online.delivering)) {
        Some((_, answer)) => answer,
        None if !online.runs_in_parallel() => {
            cancel_call(cx, id);
            return Err(Fault::Error("in a browser, only a coroutine can wait for an answer".into()));
        }
        None => journal.read(Source::Online, &format!("answer {id}"), || {
            if journal.is_playing() {
                return Event::Failed(LOST_IN_RESTART.into());
            }
            online.end_recalled_calls();
            if let Some(position) = online.arrived.iter().position(is_answer) {
                return online.arrived.remove(position).1;
            }
            online.flush();
            loop {
                let arrival = match online.last_deadline {
                    Some(end) => online.channel.1.recv_timeout(end.saturating_duration_since(Instant::now())).ok(),
                    None => online.channel.1.recv().ok(),
                };
                match arrival {
                    Some(arrival) if is_answer(&arrival) => return arrival.1,
                    Some(arrival) => online.arrived.push(arrival),
                    None => return Event::Failed(TOO_LATE.into()),
                }
            }
        }),
    };
    handle(cx, id, answer);
    Ok(())
}
