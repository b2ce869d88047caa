//! One encrypted connection, from its keys to its goodbye. Servers and clients use the same one.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use super::MAX_TOKEN;
use super::datagram::Sealed;
use super::session::{Body, Session};
use super::session_secrets::{ConnectionId, SeatSecret, SessionSecrets};
use crate::bytes::{printable, truncated};
use crate::channel::{Channels, Frame, MESSAGE_COST, MIN_RATE, Messages, fits};
use crate::mailbox::{Mailbox, Rejected};
use crate::message::MAX_ENGINE_PAYLOAD;
use crate::rtt::{PING_INTERVAL, Rtt};
use crate::timer::{deadline, earliest, is_due};
use crate::token_bucket::TokenBucket;
use crate::{Delivery, GameProfile, MAX_VERSION, Message, PeerInfo, ReadError, Reader, Reason, Role, SendError, verbs};

const GREETING_INTERVAL: Duration = Duration::from_millis(200);
/// The silence allowed before admission, whatever the configured timeout.
const UNADMITTED_TIMEOUT: Duration = Duration::from_secs(5);
const FLUSH_TIME: Duration = Duration::from_secs(1);
/// How long a closed connection keeps its keys, to repeat its goodbye and to recognise late datagrams.
const LINGER: Duration = Duration::from_secs(2);
const GOODBYE_COPIES: u8 = 3;
const MAX_DETAIL: usize = 255;
/// A stalled server reads several seconds of an honest client's traffic at once.
const FLOOD_BURST: Duration = Duration::from_secs(4);
/// A client that has heard nothing for this long may have a new address, so its datagrams carry the connection's ID.
const SILENCE_BEFORE_ID: Duration = Duration::from_millis(100);
/// A client that has heard nothing for this long pings, so that it notices a restarted server within a second.
const SILENCE_BEFORE_PROBE: Duration = Duration::from_millis(700);
const MIN_PROBE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    pub max_queued_bytes: usize,
}

/// The contents of one datagram.
#[derive(Default)]
pub struct Received<'a> {
    pub token: Option<Vec<u8>>,
    pub profile: Option<GameProfile>,
    pub seat_secret: Option<SeatSecret>,
    pub path_response: Option<[u8; 8]>,
    /// The client's ID, the first time that the server gives it.
    pub accepted: Option<u32>,
    /// Each one decodes as a [`Message`].
    messages: Messages<'a>,
}

impl Received<'_> {
    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        let decoded = self.messages.iter().filter_map(|bytes| Message::decode(bytes).ok());
        decoded.filter(|message| !matches!(message.verb, verbs::PAUSE | verbs::SESSION_SECRETS))
    }
}

pub struct Ending {
    pub reason: Reason,
    pub detail: String,
}

pub struct Connection {
    pub address: SocketAddr,
    /// On a server, the address that the client has dialled, if the socket has told it.
    pub local: Option<IpAddr>,
    /// On a client, once the server has sent it.
    pub secrets: Option<SessionSecrets>,
    role: Role,
    limits: Limits,
    session: Session,
    state: State,
    /// Present from admission until closed.
    channels: Option<Channels>,
    /// The client's token or the server's acceptance. It begins every datagram until the other end has it.
    greeting: Option<Greeting>,
    flood_allowance: Option<TokenBucket>,
    overflowed: bool,
    ending: Option<Ending>,
    rtt: Rtt,
    started: Instant,
    last_heard: Instant,
    next_ping: Instant,
    last_ping: Instant,
    owed_pong: Option<u32>,
    owed_path_response: Option<[u8; 8]>,
}

enum State {
    Open,
    /// Delivering what was queued before saying goodbye.
    Flushing {
        until: Instant,
        goodbye: Vec<u8>,
    },
    /// `goodbye` is `None` if the other end said it.
    Closed {
        until: Instant,
        goodbye: Option<Vec<u8>>,
        copies_owed: u8,
    },
}

struct Greeting {
    frame: Vec<u8>,
    due: Instant,
}

impl Connection {
    pub fn new(now: Instant, address: SocketAddr, role: Role, limits: Limits, session: Session) -> Self {
        Self {
            address,
            local: None,
            secrets: None,
            role,
            limits,
            session,
            state: State::Open,
            channels: None,
            greeting: None,
            flood_allowance: None,
            overflowed: false,
            ending: None,
            rtt: Rtt::default(),
            started: now,
            last_heard: now,
            next_ping: now,
            last_ping: now,
            owed_pong: None,
            owed_path_response: None,
        }
    }

    pub fn introduce(&mut self, now: Instant, token: &[u8], profile: &GameProfile, seat_secret: Option<SeatSecret>) {
        let mut frame = Frame::Token(token).to_bytes();
        Frame::Profile {
            step_microseconds: profile.step_microseconds,
            version: truncated(&profile.version, MAX_VERSION).as_bytes(),
            seat_secret: seat_secret.as_ref().map_or(&[], |secret| secret),
        }
        .write(&mut frame);
        self.greeting = Some(Greeting { frame, due: now });
    }

    pub fn accept(&mut self, now: Instant, client_id: u32, send_rate: u32, client_rate: u32) {
        let max_rate = client_rate.max(MIN_RATE);
        self.greeting = Some(Greeting { frame: Frame::Accept { client_id, max_rate }.to_bytes(), due: now });
        self.channels = Some(Channels::new(now, send_rate));
        self.flood_allowance = Some(TokenBucket::new(now, 2.0 * f64::from(max_rate), FLOOD_BURST));
    }

    pub fn send(&mut self, message: Message<'_>, delivery: Delivery) -> Result<(), SendError> {
        let is_usable = self.is_open() && !self.overflowed;
        let channels = self.channels.as_mut().filter(|_| is_usable).ok_or(SendError::NotConnected)?;
        SendError::check_size(message.payload, MAX_ENGINE_PAYLOAD)?;
        // Dropping one reliable message would break the order of delivery, so the connection ends.
        let queued = || channels.reliable.queued_bytes() + message.max_encoded();
        if delivery == Delivery::Reliable && queued() > self.limits.max_queued_bytes {
            self.overflowed = true;
            return Err(SendError::NotConnected);
        }
        channels.send(message, delivery);
        Ok(())
    }

    /// Changes nothing unless the datagram is authentic and new.
    pub fn decrypt(&mut self, sealed: Sealed) -> Result<Body, Rejected> {
        self.session.open(sealed)
    }

    /// Returns a datagram that only the client can answer, for an address that the client has yet to prove.
    pub fn challenge_path(&mut self, nonce: [u8; 8]) -> Vec<u8> {
        self.session.seal(None, &Frame::PathChallenge(nonce).to_bytes())
    }

    /// Ends a connection that the other end no longer has.
    pub fn abandon(&mut self, now: Instant, detail: &str) {
        self.end(now, Ending { reason: Reason::Disconnected, detail: detail.to_owned() }, None);
    }

    /// Acts on a decrypted body. Only the peer can have written it, so a bad one ends the connection.
    pub fn receive<'a>(&mut self, now: Instant, body: &'a [u8]) -> Received<'a> {
        self.last_heard = now;
        if let State::Closed { goodbye, copies_owed, .. } = &mut self.state {
            if goodbye.is_some() && !matches!(Frame::read(&mut Reader::new(body)), Ok(Frame::Close { .. })) {
                *copies_owed = (*copies_owed).max(1);
            }
            return Received::default();
        }
        let was_open = self.is_open();
        match self.read_frames(now, body) {
            Err(error) => self.abort(now, Reason::Denied, &format!("protocol violation: {error}")),
            Ok(received) if self.is_flooding(now, body, &received) => self.abort(now, Reason::Denied, "sent too much"),
            Ok(received) if was_open => return received,
            Ok(_) => {}
        }
        Received::default()
    }

    pub fn tick(&mut self, now: Instant, mailbox: &mut Mailbox) {
        self.check_health(now);
        if let State::Closed { goodbye, copies_owed, .. } = &mut self.state {
            if let Some(goodbye) = goodbye {
                for _ in 0..std::mem::take(copies_owed) {
                    mailbox.transmit_from(
                        self.local,
                        self.address,
                        self.session.seal(self.secrets.map(|it| it.id), goodbye),
                    );
                }
            }
            return;
        }
        if let Some(channels) = &mut self.channels {
            channels.tick(now, self.rtt.resend_after());
        }
        let id = self.secrets.map(|secrets| secrets.id);
        if let Some(nonce) = self.owed_path_response.take() {
            mailbox.transmit(self.address, self.session.seal(id, &Frame::PathResponse(nonce).to_bytes()));
        }
        let is_silent = now >= self.last_heard + SILENCE_BEFORE_ID;
        let mut body = std::mem::take(&mut mailbox.draft);
        while self.write_body(now, &mut body) {
            // Pings carry the ID too, since an old address may go on receiving after the client has a new one.
            let id = id.filter(|_| (is_silent || self.last_ping == now) && fits(&body, size_of::<ConnectionId>()));
            mailbox.transmit_from(self.local, self.address, self.session.seal(id, &body));
        }
        mailbox.draft = body;
    }

    pub fn next_timer(&self, now: Instant) -> Option<Instant> {
        let deadline = match &self.state {
            State::Closed { copies_owed: 1.., .. } => return Some(now),
            State::Closed { until, .. } => return Some(*until),
            State::Flushing { until, .. } => Some(if self.is_flushed() { now } else { *until }),
            State::Open if self.overflowed => Some(now),
            State::Open => self.timeout_at(),
        };
        earliest([deadline, self.next_send(now)])
    }

    /// Ends the connection in good order. The caller reports it.
    pub fn close(&mut self, now: Instant, reason: Reason, detail: &str) {
        if self.is_open() {
            // There is no later time at which to send what a pause has held back.
            self.set_paused(false);
            self.state = State::Flushing { until: now + FLUSH_TIME, goodbye: goodbye(reason, detail) };
        }
    }

    /// Returns why the connection ended, the first time that it is called. It returns nothing if `close` ended it.
    pub fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    /// Returns whether the connection has closed and has nothing more to send.
    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Closed { copies_owed: 0, .. })
    }

    pub fn is_expired(&self, now: Instant) -> bool {
        matches!(self.state, State::Closed { until, .. } if until <= now)
    }

    pub fn info(&self) -> Option<PeerInfo> {
        self.channels.as_ref().map(|channels| PeerInfo {
            address: self.address,
            ping: self.rtt.smoothed(),
            queued_bytes: channels.reliable.queued_bytes(),
            send_rate: Some(channels.send_rate()),
        })
    }

    fn read_frames<'a>(&mut self, now: Instant, body: &'a [u8]) -> Result<Received<'a>, ReadError> {
        let mut received = Received::default();
        let mut reader = Reader::new(body);
        while reader.remaining() > 0 {
            match (Frame::read(&mut reader)?, self.role) {
                (Frame::Token(token), Role::Server) if token.len() <= MAX_TOKEN => {
                    received.token = Some(token.to_vec());
                }
                (Frame::Profile { step_microseconds, version, seat_secret }, Role::Server)
                    if version.len() <= MAX_VERSION =>
                {
                    received.profile = Some(GameProfile { version: printable(version), step_microseconds });
                    received.seat_secret = seat_secret.try_into().ok();
                }
                (Frame::PathChallenge(nonce), Role::Client) => self.owed_path_response = Some(nonce),
                (Frame::PathResponse(nonce), Role::Server) => received.path_response = Some(nonce),
                (Frame::Accept { client_id, max_rate }, Role::Client) => {
                    if self.greeting.take().is_some() {
                        self.channels = Some(Channels::new(now, max_rate));
                        self.next_ping = now;
                        received.accepted = Some(client_id);
                    }
                }
                (Frame::Close { denied, detail }, role) => {
                    let reason = if denied && role == Role::Client { Reason::Denied } else { Reason::Disconnected };
                    self.end(now, Ending { reason, detail: printable(detail) }, None);
                    break;
                }
                (Frame::Ping(stamp), _) => self.owed_pong = Some(stamp),
                (Frame::Pong(stamp), _) => {
                    self.rtt.record(Duration::from_micros(self.stamp(now).wrapping_sub(stamp).into()));
                }
                (frame, _) => {
                    let channels = self.channels.as_mut().ok_or(ReadError::Invalid("frame before admission"))?;
                    channels.receive(now, frame, &mut received.messages)?;
                }
            }
        }
        // A client leaves out its token once it has been accepted.
        if self.role == Role::Server && received.token.is_none() {
            self.greeting = None;
        }
        for bytes in &received.messages {
            let Message { verb, payload, .. } = Message::decode(bytes)?;
            if verb == verbs::PAUSE && self.is_open() {
                self.set_paused(payload == [1]);
            } else if verb == verbs::SESSION_SECRETS && self.role == Role::Client {
                self.secrets = Some(SessionSecrets::read(payload)?);
            }
        }
        Ok(received)
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.channels.iter_mut().for_each(|channels| channels.reliable.set_paused(is_paused));
    }

    fn is_flooding(&mut self, now: Instant, body: &[u8], received: &Received) -> bool {
        self.flood_allowance.as_mut().is_some_and(|allowance| {
            allowance.spend(now, body.len() + (1 + received.messages.len()) * MESSAGE_COST);
            !allowance.is_ready(now)
        })
    }

    fn check_health(&mut self, now: Instant) {
        let is_flushed = self.is_flushed();
        match &mut self.state {
            State::Flushing { until, goodbye } if is_flushed || *until <= now => {
                let goodbye = std::mem::take(goodbye);
                self.shut(now, Some(goodbye));
            }
            State::Flushing { .. } | State::Closed { .. } => {}
            State::Open if self.overflowed => self.abort(now, Reason::Disconnected, "the send queue overflowed"),
            State::Open => {
                let reliable = self.channels.as_ref().map(|channels| &channels.reliable);
                if is_due(self.timeout_at(), now) || reliable.is_some_and(|it| it.has_too_many_unacknowledged()) {
                    self.abort(now, Reason::TimedOut, "");
                }
            }
        }
    }

    fn is_flushed(&self) -> bool {
        self.channels.as_ref().is_none_or(Channels::is_flushed)
    }

    fn timeout_at(&self) -> Option<Instant> {
        let Some(channels) = &self.channels else { return Some(self.last_heard + UNADMITTED_TIMEOUT) };
        deadline(earliest([Some(self.last_heard), channels.reliable.stalled_since()])?, self.limits.timeout)
    }

    fn abort(&mut self, now: Instant, reason: Reason, detail: &str) {
        self.end(now, Ending { reason, detail: detail.to_owned() }, Some(goodbye(reason, detail)));
    }

    fn end(&mut self, now: Instant, ending: Ending, goodbye: Option<Vec<u8>>) {
        if self.is_open() {
            self.ending = Some(ending);
        }
        self.shut(now, goodbye);
    }

    fn shut(&mut self, now: Instant, goodbye: Option<Vec<u8>>) {
        let copies_owed = if goodbye.is_some() { GOODBYE_COPIES } else { 0 };
        self.state = State::Closed { until: now + LINGER, goodbye, copies_owed };
        self.channels = None;
    }

    fn next_send(&self, now: Instant) -> Option<Instant> {
        earliest([
            earliest([Some(self.next_ping), self.next_probe()]),
            (self.owed_pong.is_some() || self.owed_path_response.is_some()).then_some(now),
            self.greeting.as_ref().map(|greeting| greeting.due),
            self.channels.as_ref().and_then(|channels| channels.next_timer(now, self.rtt.resend_after())),
        ])
    }

    /// Returns when a client that has heard nothing will ping ahead of its turn.
    fn next_probe(&self) -> Option<Instant> {
        let again = self.last_ping + self.rtt.resend_after().max(MIN_PROBE_INTERVAL);
        self.secrets.map(|_| again.max(self.last_heard + SILENCE_BEFORE_PROBE))
    }

    /// Replaces `body` with that of the next datagram, and says whether one is due.
    fn write_body(&mut self, now: Instant, body: &mut Vec<u8>) -> bool {
        body.clear();
        body.extend(self.greeting.iter().flat_map(|greeting| &greeting.frame));
        let greeting_length = body.len();
        let is_probe = is_due(self.next_probe(), now);
        if self.next_ping <= now || is_probe {
            (self.last_ping, self.next_ping) = (now, now + PING_INTERVAL);
            Frame::Ping(self.stamp(now)).write(body);
        }
        if let Some(stamp) = self.owed_pong.take() {
            Frame::Pong(stamp).write(body);
        }
        // A probe travels alone, so that its datagram has room for the connection's ID.
        if let Some(channels) = self.channels.as_mut().filter(|_| !is_probe) {
            channels.fill(now, body);
        }
        if body.len() == greeting_length && self.greeting.as_ref().is_none_or(|greeting| now < greeting.due) {
            return false;
        }
        if let Some(greeting) = &mut self.greeting {
            greeting.due = now + GREETING_INTERVAL;
        }
        true
    }

    /// Returns a timestamp in microseconds. It wraps, because only differences are used.
    fn stamp(&self, now: Instant) -> u32 {
        (now - self.started).as_micros() as u32
    }
}

fn goodbye(reason: Reason, detail: &str) -> Vec<u8> {
    Frame::Close { denied: reason == Reason::Denied, detail: truncated(detail, MAX_DETAIL).as_bytes() }.to_bytes()
}
