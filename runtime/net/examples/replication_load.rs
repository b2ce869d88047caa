//! Loads a real server with 256 clients on loopback. `replication_load.lua` is its game, and prints the figures.
//!
//! ```sh
//! cargo build --release && cargo run --release -p moai-net --example replication_load target/release/moai-host
//! ```
//!
//! With `steer` as a further argument, each client also steers an entity, with an input in every step.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use moai_net::replication::*;
use moai_net::*;

const CLIENTS: usize = 256;
/// One in this many reads its snapshots. The rest only acknowledge theirs, once they have any avatar.
/// Otherwise this process would take most of a core, and all of the cache that it shares with the server.
const READER_SPACING: usize = 16;
const JOINING_SNAPSHOTS: u64 = 60;
const STEP: Duration = Duration::from_nanos(16_666_667);

struct Player {
    socket: UdpSocket,
    endpoint: SecureClient,
    client: Option<Client>,
    avatar: Option<EntityId>,
    is_reader: bool,
}

/// As the script defines them.
fn kinds() -> Result<Kinds, String> {
    let attribute = |(name, axis): (&str, usize)| Attribute {
        name: name.into(),
        precision: 0.01,
        blend: Blend::Linear,
        axis: Some(axis),
    };
    let attributes = [("ATTR_X_LOC", 0), ("ATTR_Y_LOC", 1)].map(attribute).into();
    let mote = Schema { name: "mote".into(), attributes, ..Schema::default() };
    let input = vec![Field { name: "turn".into(), kind: FieldType::Axis }];
    let mut kinds = Kinds::default();
    kinds.define(Schema { name: "avatar".into(), input, ..mote.clone() })?;
    kinds.define(mote)?;
    Ok(kinds)
}

impl Player {
    fn new(server: SocketAddr, is_reader: bool) -> Result<Self, Box<dyn Error>> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.set_nonblocking(true)?;
        let config =
            ClientConfig { timeout: Duration::ZERO, connect_timeout: Duration::ZERO, ..ClientConfig::default() };
        Ok(Self {
            socket,
            endpoint: SecureClient::new(Instant::now(), vec![server], config)?,
            client: None,
            avatar: None,
            is_reader,
        })
    }

    fn step(&mut self, kinds: &Kinds, seconds: f64) -> Result<(), Box<dyn Error>> {
        let (now, mut buffer) = (Instant::now(), [0; MAX_DATAGRAM]);
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            self.endpoint.receive(now, from, &buffer[..length]);
        }
        while let Some(event) = self.endpoint.poll_event() {
            match (event, &mut self.client) {
                (Event::Connected { peer }, _) => self.client = Some(Client::new(peer)),
                (Event::Message { verb, payload, .. }, Some(client)) if verbs::REPLICATION.contains(&verb) => {
                    if self.is_reader || (self.avatar.is_none() && client.counters.snapshots < JOINING_SNAPSHOTS) {
                        client.receive(now, kinds, verb, &payload)?;
                    } else {
                        client.skim(&payload)?;
                    }
                }
                (Event::Disconnected { reason: Reason::Denied, detail, .. }, _) => return Err(detail.into()),
                _ => {}
            }
        }
        if let Some(client) = &mut self.client {
            client.advance(seconds);
            while let Some(event) = client.poll() {
                if let ClientEvent::Corrected { entity, .. } = event {
                    self.avatar = Some(entity);
                }
            }
            self.avatar.and_then(|avatar| client.steer(avatar, vec![1.0.into()]));
            client.send(now, kinds, &mut self.endpoint);
        }
        self.endpoint.tick(now);
        while let Some(Transmit { to, bytes }) = self.endpoint.poll_transmit() {
            // The server may have ended.
            let _ = self.socket.send_to(&bytes, to);
        }
        Ok(())
    }
}

fn play(server: SocketAddr, mut is_over: impl FnMut() -> bool) -> Result<(), Box<dyn Error>> {
    let (kinds, mut players) = (
        kinds()?,
        (0..CLIENTS).map(|index| Player::new(server, index % READER_SPACING == 0)).collect::<Result<Vec<_>, _>>()?,
    );
    let mut due = Instant::now();
    while !is_over() {
        let last = due;
        due = Instant::now().max(due + STEP);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        players.iter_mut().try_for_each(|player| player.step(&kinds, (due - last).as_secs_f64()))?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let host = std::env::args().nth(1).ok_or("give the path of a moai-host or a moai-server")?;
    // The server's key goes in its working folder.
    let folder = std::env::temp_dir().join("moai-replication-load");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("main.lua"), include_str!("replication_load.lua"))?;
    let mut server = Command::new(host)
        .args(["--server", "--bind=127.0.0.1", "--port=0", &format!("--max-connections={CLIENTS}")])
        .arg(folder)
        .arg("--")
        .args(std::env::args().skip(2))
        .stderr(Stdio::piped())
        .spawn()?;
    let mut log = BufReader::new(server.stderr.take().ok_or("no log")?).lines().map_while(Result::ok);
    let first = log.next().unwrap_or_default();
    let address = first.strip_prefix("listening on ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
    let outcome =
        address.ok_or(first.into()).and_then(|address| play(address, || !matches!(server.try_wait(), Ok(None))));
    server.kill()?;
    server.wait()?;
    outcome
}
