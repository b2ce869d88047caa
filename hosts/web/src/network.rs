//! A `NetworkDevice` whose datagrams the page carries, over WebTransport or a WebSocket.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Instant;

use moai_net::{Endpoint, Identity, NetworkDevice, Socket};

use crate::bridge::notify;
use crate::messages::Notice;

/// More than this between two steps are dropped, as a full socket would drop them.
const MAX_WAITING_DATAGRAMS: usize = 4096;
const NO_SERVER: &str = "a browser cannot be a server";

/// The open connections to servers.
#[derive(Clone, Default)]
pub(crate) struct Connections(Rc<RefCell<Inboxes>>);

#[derive(Default)]
struct Inboxes {
    last_id: u32,
    waiting: BTreeMap<u32, Vec<Vec<u8>>>,
}

impl Connections {
    pub(crate) fn deliver(&self, connection: u32, datagram: Vec<u8>) {
        let mut inboxes = self.0.borrow_mut();
        if let Some(inbox) = inboxes.waiting.get_mut(&connection).filter(|inbox| inbox.len() < MAX_WAITING_DATAGRAMS) {
            inbox.push(datagram);
        }
    }
}

impl NetworkDevice for Connections {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn listen(&mut self, _: Option<IpAddr>, _: u16) -> Result<(Box<dyn Socket>, SocketAddr), String> {
        Err(NO_SERVER.into())
    }

    fn dial(&mut self, host: &str, port: u16) -> Box<dyn Socket> {
        let connection = {
            let Inboxes { last_id, waiting } = &mut *self.0.borrow_mut();
            *last_id += 1;
            waiting.insert(*last_id, Vec::new());
            *last_id
        };
        notify(&Notice::Connect { connection, host, port }, &[]);
        // A page cannot look a name up. The address only has to say whether the server is on this machine.
        let unknown = if host == "localhost" { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let server = SocketAddr::new(host.parse().unwrap_or(unknown.into()), port);
        Box::new(Connection { id: connection, connections: self.clone(), server, is_looked_up: false })
    }

    fn identity(&mut self) -> Result<Identity, String> {
        Err(NO_SERVER.into())
    }
}

struct Connection {
    id: u32,
    connections: Connections,
    server: SocketAddr,
    is_looked_up: bool,
}

impl Socket for Connection {
    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>, String>> {
        (!std::mem::replace(&mut self.is_looked_up, true)).then(|| Ok(vec![self.server]))
    }

    fn receive(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        if let Some(inbox) = self.connections.0.borrow_mut().waiting.get_mut(&self.id) {
            inbox.drain(..).for_each(|datagram| endpoint.receive(now, self.server, &datagram));
        }
    }

    fn transmit(&mut self, _: Instant, endpoint: &mut dyn Endpoint) {
        while let Some(transmit) = endpoint.poll_transmit() {
            notify(&Notice::Datagram { connection: self.id }, &transmit.bytes);
        }
    }

    fn is_sending(&self) -> bool {
        false
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.connections.0.borrow_mut().waiting.remove(&self.id);
        notify(&Notice::Disconnect { connection: self.id }, &[]);
    }
}
