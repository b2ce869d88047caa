//! The table of browsers' connections. It applies the limits, and routes datagrams between them and the endpoint.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::task::{Poll, Waker};
use std::time::Instant;

use moai_net::{HandshakeLimiter, MAX_DATAGRAM, ServerConfig, TokenBucket, address, is_sealed};

use super::eviction::EvictionOrder;
use super::limits::Limits;
use super::queue::DatagramQueue;

/// The most unfinished handshakes. Each may hold 64 KiB of headers.
const MAX_HANDSHAKES: usize = 128;
/// A datagram counts as this many bytes more than its length, so that empty ones are limited too.
const DATAGRAM_COST: usize = 64;

pub type ConnectionId = u32;

/// A new connection would exceed a limit.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal;

/// Why a connection must be closed.
#[derive(Debug, PartialEq, Eq)]
pub enum Violation {
    TooLong,
    TooFast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Handshake,
    Open,
    /// It stays in the table until the endpoint has had its last datagrams, which may hold a goodbye.
    Closed,
}

struct Connection {
    state: State,
    began: Instant,
    /// How the endpoint knows the peer. Behind a proxy, it is unknown until the request has been read.
    address: Option<SocketAddr>,
    incoming: DatagramQueue,
    outgoing: DatagramQueue,
    /// Wakes the task that waits for `outgoing`.
    writer: Option<Waker>,
    /// Wakes the task that owns the socket, when the connection is evicted.
    owner: Option<Waker>,
    rate: TokenBucket,
    last_received: Instant,
    /// Only a peer that has finished the game's own handshake is sent sealed datagrams.
    last_sent_sealed: Instant,
    /// This is true until the first sealed datagram is sent, so a player is never evicted.
    is_evictable: bool,
}

pub struct Connections {
    limits: Limits,
    connections: BTreeMap<ConnectionId, Connection>,
    last_id: ConnectionId,
    handshakes: usize,
    /// The number of connections of each IPv4 address or IPv6 /64.
    by_origin: BTreeMap<SocketAddr, usize>,
    handshake_limiter: HandshakeLimiter,
    evictable_handshakes: EvictionOrder,
    /// This includes closed connections that still count against `max_open`.
    evictable_open: EvictionOrder,
    /// The connections that have incoming datagrams. They take turns, so a flood on one cannot delay the others.
    readable: VecDeque<ConnectionId>,
    is_stopping: bool,
}

impl Connections {
    pub fn new(now: Instant) -> Self {
        let limits = Limits::new(&ServerConfig::default());
        Self {
            limits,
            connections: BTreeMap::new(),
            last_id: 0,
            handshakes: 0,
            by_origin: BTreeMap::new(),
            handshake_limiter: HandshakeLimiter::new(now, limits.max_per_address),
            evictable_handshakes: EvictionOrder::default(),
            evictable_open: EvictionOrder::default(),
            readable: VecDeque::new(),
            is_stopping: false,
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn set_limits(&mut self, now: Instant, limits: Limits) {
        (self.limits, self.handshake_limiter) = (limits, HandshakeLimiter::new(now, limits.max_per_address));
    }

    /// Adds a connection whose handshake is about to begin. `client` is `None` for a connection from a trusted proxy.
    ///
    /// If there are too many handshakes, one is evicted. A newcomer that is refused evicts nobody.
    pub fn begin(&mut self, now: Instant, client: Option<IpAddr>) -> Result<ConnectionId, Refusal> {
        if self.is_stopping {
            return Err(Refusal);
        }
        let is_full = self.handshakes >= MAX_HANDSHAKES;
        let victim = is_full.then(|| self.evictable_handshakes.first().ok_or(Refusal)).transpose()?;
        let mut id = self.last_id.wrapping_add(1);
        while self.connections.contains_key(&id) {
            id = id.wrapping_add(1);
        }
        let address = client.map(|client| self.charge(now, client, id)).transpose()?;
        victim.into_iter().for_each(|victim| self.evict(victim));
        let connection = Connection {
            state: State::Handshake,
            began: now,
            address,
            incoming: DatagramQueue::default(),
            outgoing: DatagramQueue::default(),
            writer: None,
            owner: None,
            rate: TokenBucket::new(now, self.limits.max_rate, Limits::BURST),
            last_received: now,
            last_sent_sealed: now,
            is_evictable: true,
        };
        self.connections.insert(id, connection);
        self.evictable_handshakes.insert(address.map(address::origin), (now, id));
        (self.last_id, self.handshakes) = (id, self.handshakes + 1);
        Ok(id)
    }

    /// Ends a handshake. `client` is used only if `begin` has had none.
    ///
    /// If too many connections are open, one is evicted. A newcomer that is refused evicts nobody.
    pub fn open(&mut self, now: Instant, id: ConnectionId, client: IpAddr) -> Result<(), Refusal> {
        let connection = self.connections.get(&id).filter(|connection| connection.state == State::Handshake);
        let known = connection.ok_or(Refusal)?.address;
        let is_full = self.connections.len() - self.handshakes >= self.limits.max_open;
        let victim = is_full.then(|| self.evictable_open.first().ok_or(Refusal)).transpose()?;
        let address = known.map_or_else(|| self.charge(now, client, id), Ok)?;
        victim.into_iter().for_each(|victim| self.evict(victim));
        let connection = self.connections.get_mut(&id).ok_or(Refusal)?;
        (connection.state, connection.address) = (State::Open, Some(address));
        (connection.last_received, connection.last_sent_sealed) = (now, now);
        self.evictable_handshakes.remove(known.map(address::origin), (connection.began, id));
        self.evictable_open.insert(Some(address::origin(address)), (connection.began, id));
        self.handshakes -= 1;
        Ok(())
    }

    /// Counts a connection against the limits of its client's address, and returns its address for the endpoint.
    fn charge(&mut self, now: Instant, client: IpAddr, id: ConnectionId) -> Result<SocketAddr, Refusal> {
        let address = address::web_peer(client, id);
        let origin = address::origin(address);
        if self.by_origin.get(&origin).copied().unwrap_or(0) >= self.limits.max_per_address {
            return Err(Refusal);
        }
        self.handshake_limiter.take(now, address).map_err(|_| Refusal)?;
        self.handshake_limiter.expire(now);
        *self.by_origin.entry(origin).or_default() += 1;
        Ok(address)
    }

    pub fn close(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        self.handshakes -= usize::from(connection.state == State::Handshake);
        (connection.state, connection.writer) = (State::Closed, None);
        connection.outgoing = DatagramQueue::default();
        if connection.incoming.is_empty() {
            self.remove(id);
        }
    }

    /// Removes a connection at once, with the datagrams that it has queued, and wakes its task to close the socket.
    fn evict(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        connection.owner.take().into_iter().for_each(Waker::wake);
        if !std::mem::take(&mut connection.incoming).is_empty() {
            self.readable.retain(|&other| other != id);
        }
        self.close(id);
    }

    /// Is ready once a connection has been evicted. Its task must then drop the socket.
    pub fn poll_evicted(&mut self, id: ConnectionId, waker: &Waker) -> Poll<()> {
        let Some(connection) = self.connections.get_mut(&id) else { return Poll::Ready(()) };
        connection.owner = Some(waker.clone());
        Poll::Pending
    }

    fn remove(&mut self, id: ConnectionId) {
        let Some(gone) = self.connections.remove(&id) else { return };
        let origin = gone.address.map(address::origin);
        self.evictable_handshakes.remove(origin, (gone.began, id));
        self.evictable_open.remove(origin, (gone.began, id));
        let Some(origin) = origin else { return };
        if let Some(count) = self.by_origin.remove(&origin).filter(|&count| count > 1) {
            self.by_origin.insert(origin, count - 1);
        }
    }

    /// Queues a datagram from a browser for the endpoint.
    pub fn receive(&mut self, now: Instant, id: ConnectionId, datagram: &[u8]) -> Result<(), Violation> {
        if datagram.len() > MAX_DATAGRAM {
            return Err(Violation::TooLong);
        }
        self.count_received(now, id, datagram.len())?;
        if let Some(connection) = self.connections.get_mut(&id).filter(|connection| connection.state == State::Open) {
            if connection.incoming.is_empty() {
                self.readable.push_back(id);
            }
            connection.incoming.push(datagram);
            connection.last_received = now;
        }
        Ok(())
    }

    /// Counts a message against a connection's rate.
    pub fn count_received(&mut self, now: Instant, id: ConnectionId, length: usize) -> Result<(), Violation> {
        let Some(Connection { rate, .. }) = self.connections.get_mut(&id) else { return Ok(()) };
        rate.spend(now, length + DATAGRAM_COST);
        if rate.available(now) < 0.0 { Err(Violation::TooFast) } else { Ok(()) }
    }

    /// Returns the next datagram for the endpoint, with its sender.
    pub fn pop_incoming(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        let id = self.readable.pop_front()?;
        let connection = self.connections.get_mut(&id)?;
        let incoming = connection.address.zip(connection.incoming.pop());
        if !connection.incoming.is_empty() {
            self.readable.push_back(id);
        } else if connection.state == State::Closed {
            self.remove(id);
        }
        incoming
    }

    /// Queues a datagram from the endpoint for a browser. It is dropped if the connection has gone.
    pub fn send(&mut self, now: Instant, to: SocketAddr, datagram: &[u8]) {
        let Some(id) = address::web_connection(to) else { return };
        let connection = self.connections.get_mut(&id);
        let Some(connection) = connection.filter(|found| found.state == State::Open && found.address == Some(to))
        else {
            return;
        };
        connection.outgoing.push(datagram);
        if is_sealed(datagram) {
            connection.last_sent_sealed = now;
            if std::mem::take(&mut connection.is_evictable) {
                self.evictable_open.remove(Some(address::origin(to)), (connection.began, id));
            }
        }
        connection.writer.take().into_iter().for_each(Waker::wake);
    }

    /// Returns the next datagram for a browser, or `None` once the server is stopping and all have been taken.
    pub fn poll_outgoing(&mut self, id: ConnectionId, waker: &Waker) -> Poll<Option<Vec<u8>>> {
        let Some(connection) = self.connections.get_mut(&id) else { return Poll::Ready(None) };
        let datagram = connection.outgoing.pop();
        if datagram.is_some() || self.is_stopping {
            return Poll::Ready(datagram);
        }
        connection.writer = Some(waker.clone());
        Poll::Pending
    }

    /// Whether the browser has been silent for too long, or has not been a peer of the endpoint for too long.
    pub fn is_idle(&self, now: Instant, id: ConnectionId) -> bool {
        self.connections.get(&id).is_none_or(|connection| {
            let last_active = connection.last_received.min(connection.last_sent_sealed);
            now.saturating_duration_since(last_active) >= self.limits.idle_timeout
        })
    }

    pub fn is_sending(&self) -> bool {
        self.connections.values().any(|connection| !connection.outgoing.is_empty())
    }

    pub fn has_open_connections(&self) -> bool {
        self.connections.values().any(|connection| connection.state == State::Open)
    }

    /// Refuses new connections, and tells the others to close once their datagrams are sent.
    pub fn stop(&mut self) {
        self.is_stopping = true;
        self.connections.values_mut().filter_map(|connection| connection.writer.take()).for_each(Waker::wake);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::task::Wake;
    use std::time::Duration;

    use super::*;

    fn open(table: &mut Connections, now: Instant, client: &str) -> Result<ConnectionId, Refusal> {
        let client = client.parse().unwrap();
        let id = table.begin(now, Some(client))?;
        table.open(now, id, client).map(|()| id)
    }

    /// Returns a table with room for `max_open` open connections.
    fn small_table(now: Instant, max_open: usize) -> Connections {
        let mut table = Connections::new(now);
        table.set_limits(now, Limits { max_open, ..table.limits() });
        table
    }

    fn send_sealed(table: &mut Connections, now: Instant, id: ConnectionId) {
        let sealed = [&b"MOAI\x01\x04"[..], &[0; 40]].concat();
        assert!(is_sealed(&sealed));
        table.send(now, table.connections[&id].address.unwrap(), &sealed);
    }

    fn evicted(table: &mut Connections, ids: &[ConnectionId]) -> Vec<ConnectionId> {
        ids.iter().copied().filter(|&id| table.poll_evicted(id, Waker::noop()).is_ready()).collect()
    }

    #[test]
    fn a_new_handshake_evicts_the_oldest_of_the_origin_with_the_most() {
        let now = Instant::now();
        let mut table = Connections::new(now);
        let begin = |table: &mut Connections, host: u8| table.begin(now, Some([192, 0, 2, host].into()));
        let hosts = [vec![9], vec![1; 31], vec![2; 32], vec![3; 32], vec![4; 32]].concat();
        let ids = Vec::from_iter(hosts.into_iter().map(|host| begin(&mut table, host).unwrap()));
        assert_eq!(begin(&mut table, 4), Err(Refusal));
        assert!(evicted(&mut table, &ids).is_empty());
        begin(&mut table, 10).unwrap();
        table.begin(now, None).unwrap();
        assert_eq!(evicted(&mut table, &ids), [ids[32], ids[64]]);

        // The task of an evicted connection may still call these.
        assert_eq!(table.open(now, ids[32], [192, 0, 2, 2].into()), Err(Refusal));
        table.close(ids[32]);
        assert_eq!((table.handshakes, table.connections.len()), (MAX_HANDSHAKES, MAX_HANDSHAKES));
    }

    #[test]
    fn a_player_is_never_evicted_and_does_not_count_against_its_origin() {
        let now = Instant::now();
        let mut table = small_table(now, 6);
        let clients = ["192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.1", "2001:db8::1", "2001:db8::2"];
        let ids = clients.map(|client| open(&mut table, now, client).unwrap());
        ids[..3].iter().for_each(|&id| send_sealed(&mut table, now, id));
        for expected in [&[ids[4]][..], &ids[3..5], &ids[3..]] {
            let newcomer = open(&mut table, now, "192.0.2.2").unwrap();
            send_sealed(&mut table, now, newcomer);
            assert_eq!(evicted(&mut table, &ids), expected);
        }
        assert_eq!(open(&mut table, now, "192.0.2.3"), Err(Refusal));
    }

    #[test]
    fn an_eviction_wakes_the_task_and_leaves_nothing_behind() {
        struct Flag(AtomicBool);
        impl Wake for Flag {
            fn wake(self: Arc<Self>) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        let (now, flag) = (Instant::now(), Arc::new(Flag(AtomicBool::new(false))));
        let mut table = small_table(now, 2);
        let [waiting, closed] = [(); 2].map(|()| open(&mut table, now, "192.0.2.1").unwrap());
        [waiting, closed].into_iter().for_each(|id| table.receive(now, id, b"old").unwrap());
        table.close(closed);
        assert!(table.poll_evicted(waiting, &Arc::clone(&flag).into()).is_pending());
        let newcomers = ["192.0.2.2", "192.0.2.3"].map(|client| open(&mut table, now, client).unwrap());
        assert!(flag.0.load(Ordering::Relaxed));
        table.receive(now, newcomers[0], b"new").unwrap();
        assert_eq!(table.pop_incoming().unwrap().1, b"new");
        newcomers.into_iter().for_each(|id| table.close(id));
        assert!(table.connections.is_empty() && table.by_origin.is_empty() && table.readable.is_empty());
        assert_eq!((table.evictable_handshakes.first(), table.evictable_open.first()), (None, None));
    }

    #[test]
    fn connections_take_turns_and_a_closed_one_delivers_what_it_has() {
        let now = Instant::now();
        let mut table = Connections::new(now);
        let [flood, quiet] = [(); 2].map(|()| open(&mut table, now, "192.0.2.1").unwrap());
        [b"a", b"b", b"c"].into_iter().for_each(|datagram| table.receive(now, flood, datagram).unwrap());
        table.receive(now, quiet, b"z").unwrap();
        table.close(flood);
        let (senders, datagrams): (Vec<_>, Vec<_>) = std::iter::from_fn(|| table.pop_incoming()).unzip();
        assert_eq!(datagrams.concat(), b"azbc");
        assert!(senders[0] != senders[1] && senders[0] == senders[2]);
        assert!(table.connections.keys().eq([&quiet]));
    }

    #[test]
    fn one_subscriber_cannot_reconnect_without_end() {
        let now = Instant::now();
        let mut table = Connections::new(now);
        let mut visit = |now, client: &str| open(&mut table, now, client).map(|id| table.close(id)).is_ok();
        assert_eq!((0..200).filter(|host| visit(now, &format!("2001:db8::{host}"))).count(), 65);
        assert!(visit(now, "2001:db8:0:1::1"));
        assert!(visit(now + Duration::from_secs(1), "2001:db8::1"));
    }
}
