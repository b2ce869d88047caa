//! What `moai.net`, `moai.verbs` and `moai.rpc` need from Rust. They have checked the types of the arguments.

use moai_net::rpc::{self, Definition, Parameter, RpcError, RpcId, Rpcs, Value};
use moai_net::{Delivery, Endpoint, PeerId, Role, SendError, verbs};

use super::options::seconds;
use super::replication_native::ReplicationNative;
use super::roles::{connect_to_server, listen_for_clients};
use super::values::read_values;
use super::visibility::hide_unseen_entities;
use super::{fields, local_player};
use crate::bind::prelude::*;
use crate::classes::actions::action::MOAIAction;
use crate::classes::actions::coroutine::MOAICoroutine;
use crate::context::coroutines::set_body;
use crate::network::Network;
use crate::network::entity_arguments::contains_entities;
use crate::network::local_player::LOCAL_KEY;
use crate::network::session::PeerKey;
use crate::network::settings::{NetworkSettings, Protocol, ServerAddress};
use crate::network::status::{milliseconds, role_name};

/// Leaves these functions where the built-in Lua files find them.
pub(crate) fn install(cx: &mut Cx) {
    export_natives::<NetworkNative>(cx, Private::NETWORK_NATIVE);
    export_natives::<ReplicationNative>(cx, Private::REPLICATION_NATIVE);
}

pub(crate) fn error(problem: impl ToString) -> Fault {
    Fault::Error(problem.to_string())
}

fn delivery(is_reliable: bool) -> Delivery {
    if is_reliable { Delivery::Reliable } else { Delivery::Unreliable }
}

/// A send to a peer that has left reaches nobody, which is no error.
fn reached(sent: Result<usize, RpcError>) -> Fallible<usize> {
    match sent {
        Err(RpcError::Send(SendError::NotConnected)) => Ok(0),
        sent => sent.map_err(error),
    }
}

impl Network {
    fn endpoint(&mut self) -> Option<&mut dyn Endpoint> {
        Some(self.session.as_mut()?.endpoint.as_mut()?.as_mut())
    }

    /// With no key, a client's server.
    pub(crate) fn peer(&self, key: Option<f64>) -> Option<PeerId> {
        match key.map(|key| key as PeerKey) {
            Some(LOCAL_KEY) => self.local_peer(),
            key => self.local_peer().filter(|_| key.is_none()).or_else(|| self.session.as_ref()?.peer(key)),
        }
    }

    fn definition(&self, index: u32) -> Option<&Definition> {
        Some(self.router.rpcs.definition(*self.rpcs.get(index as usize)?))
    }

    /// Returns what is needed to invoke an RPC, or `None` if there is no endpoint.
    fn rpc(&mut self, index: u32) -> Fallible<Option<(&mut Rpcs, &mut dyn Endpoint, RpcId)>> {
        let (Some(session), Some(&rpc)) = (&mut self.session, self.rpcs.get(index as usize)) else { return Ok(None) };
        let definition = self.router.rpcs.definition(rpc);
        if session.protocol() == Protocol::Moksha {
            return Err(error(SendError::Unsupported));
        }
        if session.role == definition.runs_on {
            return Err(error(RpcError::WrongSide(definition.name.clone())));
        }
        let Some(endpoint) = &mut session.endpoint else { return Ok(None) };
        Ok(Some((&mut self.router.rpcs, endpoint.as_mut(), rpc)))
    }
}

/// Invokes an RPC on one peer, unless that may not see an entity which the RPC cannot do without.
fn send_rpc(cx: &mut Cx, rpc: u32, peer: Option<PeerId>, mut arguments: Vec<Value>) -> Fallible<usize> {
    hide_unseen_entities(cx, peer, &mut arguments);
    let needed = Parameter { kind: rpc::Kind::Entity, optional: false };
    let parameters = cx.network.definition(rpc).into_iter().flat_map(|it| it.parameters.iter().flatten());
    if parameters.zip(&arguments).any(|(parameter, argument)| *parameter == needed && *argument == Value::Entity(0)) {
        return Ok(0);
    }
    if peer == Some(PeerId::LOCAL) {
        return local_player::invoke(cx, rpc, arguments, false).map(|_| 1);
    }
    let Some(((rpcs, endpoint, rpc), peer)) = cx.network.rpc(rpc)?.zip(peer) else { return Ok(0) };
    reached(rpcs.send(endpoint, peer, rpc, &arguments).map(|()| 1))
}

/// Invokes an RPC on all the peers at the other end of a connection, and counts them.
fn broadcast_rpc(cx: &mut Cx, rpc: u32, arguments: &[Value]) -> Fallible<usize> {
    if contains_entities(arguments) {
        let peers = cx.network.endpoint().map(|endpoint| endpoint.peers()).unwrap_or_default();
        return peers.into_iter().map(|peer| send_rpc(cx, rpc, Some(peer), arguments.to_vec())).sum();
    }
    let Some((rpcs, endpoint, rpc)) = cx.network.rpc(rpc)? else { return Ok(0) };
    reached(rpcs.broadcast(endpoint, rpc, arguments))
}

/// The network, below its Lua modules.
#[class(hidden, singleton)]
impl NetworkNative {
    /// Returns the file and line of the game's call, as the start of an error message.
    fn callSite(cx: &mut Cx) -> String {
        cx.call_site()
    }

    /// Runs a function as a coroutine under the hidden root, up to its first yield. Returns it if it is waiting.
    fn spawn(cx: &mut Cx, body: Callback, _arguments: Rest) -> Fallible<Option<Local>> {
        let root = cx.world.hidden_root_action().unwrap_or_else(|| {
            let root = create_permanent::<MOAIAction>(cx);
            cx.world.set_hidden_root_action(root);
            root
        });
        let id = create::<MOAICoroutine>(cx).id;
        set_body(cx, id, body)?;
        cx.as_own_turn(|cx| action::start_coroutine_now(&mut Callbacks(cx), id, root))?;
        Ok(cx.world.get::<Action>(id).is_some_and(Action::is_active).then(|| cx.push(id)))
    }

    /// Has a function called when a coroutine that `spawn` returned has ended, or has been stopped.
    fn whenEnded(cx: &mut Cx, coroutine: Obj<Action>, callback: Callback) {
        listen(cx, coroutine.id, Event::STOP, Some(callback));
    }

    /// Says whether a peer's messages have to wait, because too many of its handlers do.
    fn setBusy(cx: &mut Cx, peer: f64, is_busy: bool) {
        cx.network.backlogs.set_busy(peer as PeerKey, is_busy);
    }

    /// Says that the running handler is for the start of a server or of a match, so it may hold the main loop.
    fn noteStartingHandler(cx: &mut Cx) {
        let (current, now) = (cx.coroutines.current, cx.world.elapsed);
        current.into_iter().for_each(|id| cx.coroutines.main_loop.note_starting_handler(id, now));
    }

    /// Counts a peer's malformed or excessive message.
    fn reportFault(cx: &mut Cx, text: String) {
        cx.network.faults += 1;
        let now = cx.network.now();
        if let Some(text) = cx.network.fault_log.pass(now, text) {
            cx.log.status(&text);
        }
    }

    /// Says that an error has ended the running handler.
    fn noteFailure(cx: &mut Cx) {
        let (current, now) = (cx.coroutines.current, cx.world.elapsed);
        current.into_iter().for_each(|id| cx.coroutines.main_loop.note_failure(id, now));
    }

    /// Reports a handler's uncaught error.
    fn reportError(cx: &mut Cx, text: String) {
        let now = cx.network.now();
        let is_news = !text.is_empty() && !cx.is_being_stopped();
        let text = is_news.then(|| cx.network.error_log.pass(now, text)).flatten();
        cx.log.error(&text.unwrap_or_default());
    }

    /// Has a client define the kind that `net.reptest` spawns. One that has just left needs nothing.
    fn askForTestKind(cx: &mut Cx, peer: f64) {
        if let Some((peer, endpoint)) = cx.network.peer(Some(peer)).zip(cx.network.endpoint()) {
            _ = endpoint.send(peer, moai_net::Message::new(verbs::TEST_KIND, &[]), Delivery::Reliable);
        }
    }

    /// Logs what has become of a client's connection.
    fn reportStatus(cx: &mut Cx, text: String) {
        cx.log.status(&text);
    }

    /// A peer's text, made safe to log.
    fn printable(text: Bytes) -> String {
        moai_net::printable(&text.0)
    }

    /// Whether a peer belongs to the present role, and not to one that has been closed.
    fn isOfThisRole(cx: &mut Cx, peer: f64) -> bool {
        match peer as PeerKey {
            LOCAL_KEY => cx.network.local_peer().is_some(),
            key => cx.network.session.as_ref().is_some_and(|session| session.has_issued(key)),
        }
    }

    /// "server", "client" or "offline".
    fn role(cx: &mut Cx) -> &'static str {
        role_name(cx.network.session.as_ref().map(|session| session.role))
    }

    /// The figures, by name.
    fn status(cx: &mut Cx) -> Local {
        let table = cx.new_table();
        for (name, value) in cx.network.status().fields() {
            cx.set(table, name, &value);
        }
        table
    }

    /// Sets options for sessions that have not begun.
    fn configure(cx: &mut Cx, options: Local) -> Fallible {
        let options = NetworkSettings::read(cx, options).map_err(error)?;
        if options.port.is_some() || options.bind.is_some() || options.protocol.is_some() {
            return Err(error("port, bind and protocol are options of net.listen and net.connect only"));
        }
        // A client that has not begun yet takes these options too.
        if let Some(client) =
            cx.network.session.as_ref().filter(|session| session.role == Role::Client && session.endpoint.is_none())
        {
            client.settings.or(&options).check_server_key().inspect_err(|_| cx.network.close()).map_err(error)?;
        }
        // The next connection of a client that has begun presents the new token.
        if let Some((session, token)) = cx.network.session.as_mut().zip(options.token.as_ref()) {
            session.endpoint.iter_mut().for_each(|endpoint| endpoint.set_token(token));
        }
        cx.network.configured = options.or(&cx.network.configured);
        Ok(())
    }

    /// The port, or nil and the reason.
    fn listen(cx: &mut Cx, options: Local) -> Fallible<(OrNil<u32>, Option<String>)> {
        let options = NetworkSettings::read(cx, options).map_err(error)?;
        let port = listen_for_clients(cx, &options);
        Ok((OrNil(port.as_ref().ok().map(|&port| port.into())), port.err()))
    }

    /// Begins to connect.
    fn connect(cx: &mut Cx, address: String, options: Local) -> Fallible {
        let options = NetworkSettings::read(cx, options).map_err(error)?;
        connect_to_server(cx, &address.parse::<ServerAddress>().map_err(error)?, &options).map_err(error)
    }

    /// Ends the role.
    fn close(cx: &mut Cx) {
        cx.network.close();
    }

    /// Accepts a client's request.
    fn admit(cx: &mut Cx, peer: f64) -> bool {
        if peer as PeerKey == LOCAL_KEY {
            return local_player::admit(cx);
        }
        let session = cx.network.session.as_mut().filter(|session| session.peer(Some(peer as PeerKey)).is_some());
        session.map(|session| session.admissions.push(peer as PeerKey)).is_some()
    }

    /// Refuses a client's request, or kicks a peer.
    fn dismiss(cx: &mut Cx, peer: f64, detail: String) {
        if peer as PeerKey == LOCAL_KEY {
            return local_player::dismiss(cx, &detail);
        }
        let now = cx.network.now();
        if let Some(session) = &mut cx.network.session {
            session.dismiss(now, peer as PeerKey, &detail);
        }
    }

    /// Whether a peer is connected, the reliable bytes that wait to go to it, and its round trip in milliseconds.
    fn peerInfo(cx: &mut Cx, peer: f64) -> (bool, usize, Option<f64>) {
        if cx.network.peer(Some(peer)) == Some(PeerId::LOCAL) {
            return (true, 0, Some(0.0));
        }
        let info = cx.network.peer(Some(peer)).and_then(|peer| cx.network.endpoint()?.peer_info(peer));
        (info.is_some(), info.map_or(0, |info| info.queued_bytes), info.and_then(|info| info.ping).map(milliseconds))
    }

    /// A number's bytes.
    fn pack(cx: &mut Cx, kind: Local, number: f64) -> Fallible<Bytes> {
        fields::pack(cx.bytes(kind).unwrap_or_default(), number).map(Bytes).map_err(error)
    }

    /// The number at an offset and its size, or nothing if the bytes end too soon.
    fn unpack(cx: &mut Cx, kind: Local, bytes: Local, offset: u32) -> Option<(f64, usize)> {
        fields::unpack(cx.bytes(kind)?, cx.bytes(bytes)?.get(offset as usize..)?).ok()
    }

    /// Sends a verb to one peer, and counts it if it is there.
    fn sendVerb(cx: &mut Cx, peer: f64, verb: u32, payload: Bytes, is_reliable: bool) -> Fallible<usize> {
        let Some((peer, endpoint)) = cx.network.peer(Some(peer)).zip(cx.network.endpoint()) else { return Ok(0) };
        let sent = verbs::send(endpoint, peer, verb as u8, &payload.0, delivery(is_reliable));
        reached(sent.map(|()| 1).map_err(RpcError::Send))
    }

    /// Sends a verb to all peers, or in one's name to all the others, and counts them.
    fn broadcastVerb(
        cx: &mut Cx,
        sender: Option<u32>,
        verb: u32,
        payload: Bytes,
        is_reliable: bool,
    ) -> Fallible<usize> {
        let Some(endpoint) = cx.network.endpoint() else { return Ok(0) };
        match sender {
            Some(sender) => verbs::send_to_others(endpoint, sender, verb as u8, &payload.0, delivery(is_reliable)),
            None => verbs::broadcast(endpoint, verb as u8, &payload.0, delivery(is_reliable)),
        }
        .map_err(error)
    }

    /// Sends the engine's chat verb.
    fn chat(cx: &mut Cx, text: Bytes) -> Fallible<usize> {
        cx.network.endpoint().map_or(Ok(0), |endpoint| verbs::chat(endpoint, &text.0).map_err(error))
    }

    /// Sends the engine's data verb.
    fn data(cx: &mut Cx, numbers: Bytes) -> Fallible<usize> {
        let numbers = numbers.0.as_slice().try_into().map_err(error)?;
        cx.network.endpoint().map_or(Ok(0), |endpoint| verbs::data(endpoint, numbers).map_err(error))
    }

    /// Returns the RPC's index.
    fn defineRpc(cx: &mut Cx, name: String, on_server: bool, is_reliable: bool, types: Local) -> Fallible<usize> {
        let count = cx.length(types);
        let parameter = |index| {
            let name = cx.scope(|cx| {
                let name = cx.get(types, index);
                cx.text(name)
            });
            name.and_then(|name| Parameter::parse(&name)).ok_or_else(|| {
                error(format!(
                    "type {index} must be any, boolean, number, integer, string, table or entity; '?' may follow"
                ))
            })
        };
        let parameters = (1..=count).map(parameter).collect::<Fallible<_>>()?;
        let definition = Definition {
            name,
            runs_on: if on_server { Role::Server } else { Role::Client },
            delivery: delivery(is_reliable),
            parameters: (cx.kind(types) == Kind::Table).then_some(parameters),
        };
        let rpc = cx.network.router.rpcs.define(definition).map_err(error)?;
        if rpc.index() == cx.network.rpcs.len() {
            cx.network.rpcs.push(rpc);
        }
        Ok(rpc.index())
    }

    /// Invokes an RPC on one peer, and counts it if it is there.
    fn sendRpc(cx: &mut Cx, rpc: u32, peer: f64, arguments: Rest) -> Fallible<usize> {
        let (arguments, peer) = (read_values(cx, arguments).map_err(error)?, cx.network.peer(Some(peer)));
        send_rpc(cx, rpc, peer, arguments)
    }

    /// Invokes an RPC on all peers, and counts them.
    fn broadcastRpc(cx: &mut Cx, rpc: u32, arguments: Rest) -> Fallible<usize> {
        let arguments = read_values(cx, arguments).map_err(error)?;
        let Some(local) = cx.network.local_peer() else { return broadcast_rpc(cx, rpc, &arguments) };
        let is_for_clients = cx.network.definition(rpc).is_some_and(|definition| definition.runs_on == Role::Client);
        let remote = if is_for_clients { broadcast_rpc(cx, rpc, &arguments)? } else { 0 };
        Ok(remote + send_rpc(cx, rpc, Some(local), arguments)?)
    }

    /// Returns the number of a call, whose outcome comes as an event, or nothing if the peer is not connected.
    fn callRpc(cx: &mut Cx, rpc: u32, peer: Option<f64>, timeout: Local, arguments: Rest) -> Fallible<Option<f64>> {
        if !cx.can_yield() {
            return Err(error("only a coroutine, such as a handler, can wait for a call"));
        }
        let timeout = seconds(cx, timeout, 0.0).map_err(|problem| error(format!("timeout: {problem}")))?;
        let (mut arguments, peer) = (read_values(cx, arguments).map_err(error)?, cx.network.peer(peer));
        if peer == Some(PeerId::LOCAL) {
            hide_unseen_entities(cx, peer, &mut arguments);
            return local_player::invoke(cx, rpc, arguments, true).map(Some);
        }
        let now = cx.network.now();
        hide_unseen_entities(cx, peer, &mut arguments);
        let Some(((rpcs, endpoint, rpc), peer)) = cx.network.rpc(rpc)?.zip(peer) else { return Ok(None) };
        match rpcs.call(now, endpoint, peer, rpc, &arguments, timeout) {
            Ok(call) => Ok(Some(call.number() as f64)),
            Err(cause) => reached(Err(cause)).map(|_| None),
        }
    }

    /// Answers a peer's call with results, or with one reason for failure. Says why results could not be sent.
    fn answer(cx: &mut Cx, peer: f64, reply: u32, has_succeeded: bool, results: Rest) -> Option<String> {
        let reason = cx.text(Local::argument(results.position)).filter(|_| !has_succeeded);
        let (mut results, caller) = (read_values(cx, results), cx.network.peer(Some(peer)));
        hide_unseen_entities(cx, caller, results.as_deref_mut().unwrap_or_default());
        if peer as PeerKey == LOCAL_KEY {
            let problem = results.as_ref().err().filter(|_| has_succeeded).cloned();
            let results = reason.map_or(results.map_err(|_| "the handler failed".into()), Err);
            return local_player::answer(cx, reply, results).or(problem);
        }
        let reply_to = cx.network.session.as_mut()?.take_reply(peer as PeerKey, reply)?;
        let endpoint = cx.network.endpoint()?;
        match (reason, results) {
            (None, Ok(results)) => reached(reply_to.reply(endpoint, &results).map(|()| 1)).err().map(Fault::into_text),
            (Some(problem), _) | (None, Err(problem)) => {
                reply_to.fail(endpoint, if has_succeeded { "the handler failed" } else { &problem });
                has_succeeded.then_some(problem)
            }
        }
    }
}
