//! One client, with a socket of its own.

use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use moai_net::replication::*;
use moai_net::*;

const JOINING_SNAPSHOTS: u64 = 60;

pub struct Player {
    socket: UdpSocket,
    endpoint: SecureClient,
    client: Option<Client>,
    avatar: Option<EntityId>,
    is_reader: bool,
}

/// As the script defines them.
pub fn kinds() -> Result<Kinds, String> {
    let attribute = |(name, axis): (&str, usize)| Attribute {
        name: name.into(),
        precision: 0.01,
        blend: Blend::Linear,
        axis: Some(axis),
    };
    let attributes = [("ATTR_X_LOC", 0), ("ATTR_Y_LOC", 1)].map(attribute).into();
    let mote = Schema { name: "mote".into(), attributes, ..Schema::default() };
    let input = vec![Field::new("turn", FieldType::Axis)];
    let mut kinds = Kinds::default();
    kinds.define(Schema { name: "avatar".into(), input, ..mote.clone() })?;
    kinds.define(mote)?;
    Ok(kinds)
}

impl Player {
    /// One that is no reader only acknowledges its snapshots, once it has any avatar.
    pub fn new(server: SocketAddr, is_reader: bool) -> Result<Self, Box<dyn Error>> {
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

    pub fn step(&mut self, kinds: &Kinds, seconds: f64) -> Result<(), Box<dyn Error>> {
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
                (Event::Disconnected { reason, detail, .. }, _) => {
                    return Err(format!("a client has lost its connection: {reason:?} {detail}").into());
                }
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
            self.avatar.and_then(|avatar| client.steer(avatar, vec![1.0.into()], 0));
            client.send(now, kinds, &mut self.endpoint);
        }
        self.endpoint.tick(now);
        while let Some(Transmit { to, bytes, .. }) = self.endpoint.poll_transmit() {
            self.socket.send_to(&bytes, to)?;
        }
        Ok(())
    }
}
