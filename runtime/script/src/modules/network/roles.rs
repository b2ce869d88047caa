//! Becoming a server or a client, and taking in what has arrived.

use moai_net::{MOKSHA_PORT, Role, SECURE_PORT};
use moai_sim::input::InputEvent;

use crate::bind::prelude::*;
use crate::network::event::ScriptEvent;
use crate::network::session::Session;
use crate::network::settings::NetworkSettings;
use crate::network::settings::{Protocol, ServerAddress};

const MOKSHA_SETTINGS: &str = "resources/config/settings.ini";

const NO_DEVICE: &str = "this host has no network";

/// Becomes a server, in place of any role that there is.
pub(crate) fn listen_for_clients(cx: &mut Cx, options: &NetworkSettings) -> Result<u16, String> {
    let settings = options.or(&cx.network.flags);
    settings.check_browser_protocol()?;
    let protocol = settings.protocol.unwrap_or_default();
    let port = settings.port.map_or_else(|| default_port(cx, protocol), Ok)?;
    let network = &mut cx.network;
    network.close();
    network.leaving.retain(|(session, _)| session.role == Role::Client || session.address.1 != port);
    let device = network.device.as_mut().ok_or(NO_DEVICE)?;
    let (socket, address) = device.listen(settings.bind, port)?;
    let identity = (protocol == Protocol::Secure).then(|| device.identity()).transpose()?;
    let place = (address.ip().to_string(), address.port());
    let mut session = Session::new(network.sessions_opened, Role::Server, socket, place, settings);
    session.identity = identity;
    let key = session.public_key().map(|key| format!(" with the public key {key}")).unwrap_or_default();
    network.open(session);
    cx.log.status(&format!("listening on {address}{key}"));
    Ok(address.port())
}

/// Becomes a client, in place of any role that there is.
pub(crate) fn connect_to_server(cx: &mut Cx, server: &ServerAddress, options: &NetworkSettings) -> Result<(), String> {
    let mut settings = options.or(&cx.network.flags);
    let protocol = settings.protocol.unwrap_or_default();
    settings.server_key = settings.test_key.filter(|_| protocol == Protocol::Secure).or(settings.server_key);
    settings.or(&cx.network.configured).check_server_key()?;
    let port = server.port.or(settings.port).map_or_else(|| default_port(cx, protocol), Ok)?;
    let network = &mut cx.network;
    network.close();
    let socket = network.device.as_mut().ok_or(NO_DEVICE)?.dial(&server.host, port);
    let place = (server.host.clone(), port);
    network.open(Session::new(network.sessions_opened, Role::Client, socket, place, settings));
    Ok(())
}

/// Takes in what has arrived, and puts its events in the input queue.
pub(crate) fn receive_from_network(cx: &mut Cx) {
    let state = &mut **cx;
    let network = &mut state.network;
    // A client keeps its role until scripts have heard why it has ended.
    if network.events.is_empty() && network.session.as_ref().is_some_and(|session| session.has_ended) {
        network.close();
    }
    let now = network.session.is_some().then(|| network.now());
    if let Some((session, now)) = network.session.as_mut().filter(|session| !session.has_ended).zip(now) {
        match session.begin(now, &network.configured) {
            Ok(true) => security_warning(session).into_iter().for_each(|text| state.log.warn("", &Warning::new(text))),
            Ok(false) => {}
            Err(problem) => session.abort(&problem, &mut network.events),
        }
        session.update_profile(state.pacer.step);
        // While no steps run, events wait in the endpoint, which bounds them.
        let is_queue_empty = network.queued == 0;
        if is_queue_empty {
            session.admit(now, &mut network.events);
        }
        session.receive(now);
        if is_queue_empty {
            session.collect_events(now, &mut network.router, &mut network.replication, &mut network.events);
        }
        if session.has_ended {
            network.events.push_back(ScriptEvent::new("stop", []));
        }
    }
    let ready = network.count_ready_events(now);
    for _ in std::mem::replace(&mut network.queued, ready)..ready {
        state.world.input.push(InputEvent::Network);
    }
}

/// Returns a warning if the session is insecure.
fn security_warning(session: &Session) -> Option<&'static str> {
    match (session.protocol(), session.role, session.settings.server_key) {
        (Protocol::Moksha, ..) => Some("moksha's protocol is unencrypted: anyone on the path can read and forge it"),
        (_, Role::Client, None) if session.settings.trusts_any_server != Some(true) => {
            Some("no server key is pinned, so any server is trusted; give it with --server-key")
        }
        _ => None,
    }
}

/// The port to use when none is given.
pub(crate) fn default_port(cx: &mut Cx, protocol: Protocol) -> Result<u16, String> {
    if protocol == Protocol::Secure {
        return Ok(SECURE_PORT);
    }
    let file = read_data(cx, MOKSHA_SETTINGS).unwrap_or_default();
    let text = decode_lossy(&file);
    let mut section = "";
    for item in ini_core::Parser::new(&text).auto_trim(true) {
        match item {
            ini_core::Item::Section(name) => section = name,
            ini_core::Item::Property(key, Some(value))
                if section.eq_ignore_ascii_case("settings") && key.eq_ignore_ascii_case("port") =>
            {
                let number = value.split(';').next().unwrap_or_default().trim();
                return number.parse().map_err(|_| format!("'{value}' in {MOKSHA_SETTINGS} is not a port"));
            }
            _ => {}
        }
    }
    Ok(MOKSHA_PORT)
}
