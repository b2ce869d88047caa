use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::calls::Calls;
use super::wire::{MAX_NAME, MAX_RPCS, Packet, is_valid_name};
use super::{CallError, CallId, Definition, RpcId, Value, ValueError, codec};
use crate::bytes::{printable, truncated};
use crate::timer::deadline;
use crate::{Delivery, Endpoint, Event, Message, PeerId, Reader, Reason, SendError, verbs};

const MAX_PROBLEM: usize = 1024;

/// This side's RPCs and its calls in progress. What peers send comes out of
/// [`Router::poll`](crate::Router::poll).
#[derive(Default)]
pub struct Rpcs {
    definitions: Vec<Definition>,
    by_name: BTreeMap<String, RpcId>,
    peers: BTreeMap<PeerId, Names>,
    calls: Calls,
    abandoned: VecDeque<(CallId, Reason)>,
}

/// What has been negotiated with one peer.
#[derive(Default)]
struct Names {
    theirs: BTreeMap<u16, String>,
    ours_confirmed: BTreeSet<RpcId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub peer: PeerId,
    pub rpc: RpcId,
    pub arguments: Vec<Value>,
    /// Present if the peer awaits an answer.
    pub reply_to: Option<ReplyTo>,
}

/// An endpoint's event, after RPC messages have been decoded.
#[derive(Clone, Debug, PartialEq)]
pub enum Incoming {
    /// Anything but an RPC. Chat and data have been checked and, on a server, relayed.
    Event(Event),
    /// A peer asks for an RPC to be run. Its arguments have passed the definition's checks.
    Invocation(Invocation),
    /// The end of one of our calls. Every call has exactly one. `from` is the peer, if that has answered.
    Outcome { call: CallId, from: Option<PeerId>, result: Result<Vec<Value>, CallError> },
    /// A peer's message was dropped as malformed or excessive, or our RPCs and its differ.
    /// A peer can cause these at will, so log them at a limited rate.
    Fault { peer: PeerId, problem: String },
}

/// Where to send the answer to a call. It may be kept while a handler waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReplyTo {
    peer: PeerId,
    call: u64,
}

impl ReplyTo {
    /// Results that cannot be encoded fail the call, so that the caller is not left waiting.
    pub fn reply(self, endpoint: &mut dyn Endpoint, results: &[Value]) -> Result<(), RpcError> {
        let results = codec::encode(results).inspect_err(|error| self.fail(endpoint, &error.to_string()))?;
        Ok(transmit(endpoint, self.peer, &Packet::Return { call: self.call, results: &results }, Delivery::Reliable)?)
    }

    /// The caller sees `problem`, so keep a server's secrets out of it.
    pub fn fail(self, endpoint: &mut dyn Endpoint, problem: &str) {
        let problem = truncated(problem, MAX_PROBLEM).as_bytes();
        notify(endpoint, self.peer, &Packet::Fail { call: self.call, problem });
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RpcError {
    #[error("an RPC's name is 1 to {MAX_NAME} bytes, with no control characters")]
    BadName,
    #[error("at most {MAX_RPCS} RPCs can be defined")]
    TooManyRpcs,
    #[error("RPC \"{0}\" runs on this side, so only the other side can invoke it")]
    WrongSide(String),
    #[error("RPC \"{name}\": {problem}")]
    BadArguments { name: String, problem: String },
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Send(#[from] SendError),
}

impl Rpcs {
    /// Defining a name again, as a reloaded script does, replaces the definition and keeps its ID.
    pub fn define(&mut self, definition: Definition) -> Result<RpcId, RpcError> {
        if !is_valid_name(&definition.name) {
            return Err(RpcError::BadName);
        }
        if let Some(&rpc) = self.by_name.get(&definition.name) {
            self.definitions[rpc.index()] = definition;
            return Ok(rpc);
        }
        if self.definitions.len() == MAX_RPCS.into() {
            return Err(RpcError::TooManyRpcs);
        }
        let rpc = RpcId(self.definitions.len() as u16);
        self.by_name.insert(definition.name.clone(), rpc);
        self.definitions.push(definition);
        Ok(rpc)
    }

    pub fn definition(&self, rpc: RpcId) -> &Definition {
        &self.definitions[rpc.index()]
    }

    /// Invokes an RPC on one peer, with no answer.
    pub fn send(
        &self,
        endpoint: &mut dyn Endpoint,
        peer: PeerId,
        rpc: RpcId,
        arguments: &[Value],
    ) -> Result<(), RpcError> {
        let arguments = self.prepare(endpoint, rpc, arguments)?;
        Ok(self.invoke(endpoint, peer, rpc, None, &arguments)?)
    }

    /// Invokes an RPC on every peer, which for a client is its server. Returns how many there were.
    pub fn broadcast(&self, endpoint: &mut dyn Endpoint, rpc: RpcId, arguments: &[Value]) -> Result<usize, RpcError> {
        let arguments = self.prepare(endpoint, rpc, arguments)?;
        let peers = endpoint.peers();
        Ok(verbs::count_reached(peers.into_iter().map(|peer| self.invoke(endpoint, peer, rpc, None, &arguments)))?)
    }

    /// Invokes an RPC and awaits its [`Incoming::Outcome`]. A zero timeout waits for as long as
    /// the connection lasts.
    pub fn call(
        &mut self,
        now: Instant,
        endpoint: &mut dyn Endpoint,
        peer: PeerId,
        rpc: RpcId,
        arguments: &[Value],
        timeout: Duration,
    ) -> Result<CallId, RpcError> {
        let arguments = self.prepare(endpoint, rpc, arguments)?;
        let call = self.calls.next_id();
        self.invoke(endpoint, peer, rpc, Some(call), &arguments)?;
        self.calls.begin(peer, call, deadline(now, timeout));
        Ok(call)
    }

    /// When the next call times out.
    pub fn next_timer(&self) -> Option<Instant> {
        self.calls.next_deadline()
    }

    fn prepare(&self, endpoint: &dyn Endpoint, rpc: RpcId, arguments: &[Value]) -> Result<Vec<u8>, RpcError> {
        let definition = self.definition(rpc);
        if definition.runs_on == endpoint.role() {
            return Err(RpcError::WrongSide(definition.name.clone()));
        }
        self.encode_arguments(rpc, arguments)
    }

    /// Checks arguments against an RPC's definition and the limits, and encodes them.
    pub fn encode_arguments(&self, rpc: RpcId, arguments: &[Value]) -> Result<Vec<u8>, RpcError> {
        let definition = self.definition(rpc);
        let encoded = definition.check(arguments).and_then(|()| codec::encode(arguments).map_err(|e| e.to_string()));
        encoded.map_err(|problem| RpcError::BadArguments { name: definition.name.clone(), problem })
    }

    fn invoke(
        &self,
        endpoint: &mut dyn Endpoint,
        peer: PeerId,
        rpc: RpcId,
        call: Option<CallId>,
        arguments: &[u8],
    ) -> Result<(), SendError> {
        let definition = self.definition(rpc);
        let confirmed = self.peers.get(&peer).is_some_and(|names| names.ours_confirmed.contains(&rpc));
        let name = (!confirmed).then(|| definition.name.clone());
        let delivery = if call.is_some() { Delivery::Reliable } else { definition.delivery };
        let packet = Packet::Invoke { number: rpc.0, name, call: call.map(|call| call.0), arguments };
        transmit(endpoint, peer, &packet, delivery)
    }

    /// Handles an RPC message. An error says what the peer did wrong.
    pub(crate) fn receive(
        &mut self,
        endpoint: &mut dyn Endpoint,
        peer: PeerId,
        payload: &[u8],
    ) -> Result<Option<Incoming>, String> {
        let mut reader = Reader::new(payload);
        let (call, result) = match Packet::read(&mut reader).map_err(|error| format!("RPC message: {error}"))? {
            Packet::Invoke { number, name, call, arguments } => {
                if let Some(name) = name {
                    self.learn_name(endpoint, peer, number, name);
                }
                let reply_to = call.map(|call| ReplyTo { peer, call });
                let (rpc, arguments) = self.resolve(endpoint, peer, number, arguments).inspect_err(|problem| {
                    reply_to.inspect(|reply_to| reply_to.fail(endpoint, problem));
                })?;
                return Ok(Some(Incoming::Invocation(Invocation { peer, rpc, arguments, reply_to })));
            }
            Packet::Confirm { number, runnable } => return self.confirm(peer, RpcId(number), runnable).map(|()| None),
            Packet::Return { call, results } => {
                (call, codec::decode(results).map_err(|error| CallError::Failed(format!("bad reply: {error}"))))
            }
            Packet::Fail { call, problem } => {
                (call, Err(CallError::Failed(printable(&problem[..problem.len().min(MAX_PROBLEM)]))))
            }
        };
        // An answer that comes after its timeout is ignored, and is not reported as a fault.
        let call = CallId(call);
        Ok(self.calls.end(peer, call).then_some(Incoming::Outcome { call, from: Some(peer), result }))
    }

    fn learn_name(&mut self, endpoint: &mut dyn Endpoint, peer: PeerId, number: u16, name: String) {
        let runnable = self.runnable(endpoint, &name).is_ok();
        if self.peers.entry(peer).or_default().theirs.insert(number, name).is_none() {
            notify(endpoint, peer, &Packet::Confirm { number, runnable });
        }
    }

    fn confirm(&mut self, peer: PeerId, rpc: RpcId, runnable: bool) -> Result<(), String> {
        let definition = self.definitions.get(rpc.index()).ok_or("RPC message: confirms an unknown number")?;
        self.peers.entry(peer).or_default().ours_confirmed.insert(rpc);
        if runnable { Ok(()) } else { Err(format!("the peer does not run RPC \"{}\"", definition.name)) }
    }

    fn runnable(&self, endpoint: &dyn Endpoint, name: &str) -> Result<RpcId, String> {
        match self.by_name.get(name) {
            Some(&rpc) if self.definition(rpc).runs_on == endpoint.role() => Ok(rpc),
            Some(_) => Err(format!("RPC \"{name}\" is defined to run on the side that invoked it")),
            None => Err(format!("RPC \"{name}\" is not defined on the receiving side")),
        }
    }

    fn resolve(
        &self,
        endpoint: &dyn Endpoint,
        peer: PeerId,
        number: u16,
        arguments: &[u8],
    ) -> Result<(RpcId, Vec<Value>), String> {
        let name = self.peers.get(&peer).and_then(|names| names.theirs.get(&number));
        let name = name.ok_or("RPC message: a number that was never named")?;
        let rpc = self.runnable(endpoint, name)?;
        let arguments = codec::decode(arguments).map_err(|error| format!("RPC \"{name}\": {error}"))?;
        self.definition(rpc).check(&arguments).map_err(|problem| format!("RPC \"{name}\": {problem}"))?;
        Ok((rpc, arguments))
    }

    pub(crate) fn forget(&mut self, peer: PeerId, reason: Reason) {
        self.peers.remove(&peer);
        self.abandoned.extend(self.calls.end_all(peer).into_iter().map(|call| (call, reason)));
    }

    pub(crate) fn poll_abandoned(&mut self) -> Option<Incoming> {
        let (call, reason) = self.abandoned.pop_front()?;
        Some(Incoming::Outcome { call, from: None, result: Err(CallError::Disconnected(reason)) })
    }

    pub(crate) fn poll_timeout(&mut self, now: Instant) -> Option<Incoming> {
        Some(Incoming::Outcome { call: self.calls.end_overdue(now)?, from: None, result: Err(CallError::TimedOut) })
    }
}

fn transmit(endpoint: &mut dyn Endpoint, peer: PeerId, packet: &Packet, delivery: Delivery) -> Result<(), SendError> {
    endpoint.send(peer, Message::new(verbs::RPC, &packet.to_bytes()), delivery)
}

/// For small answers, which fail only if the peer has left and so no longer needs them.
fn notify(endpoint: &mut dyn Endpoint, peer: PeerId, packet: &Packet<'_>) {
    let _ = transmit(endpoint, peer, packet, Delivery::Reliable);
}
