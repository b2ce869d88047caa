//! The game's own protocol, over either transport.

use std::time::{Duration, Instant};

use moai_net::{ClientConfig, Delivery, Endpoint, Event, SecureClient, verbs};
use tokio::time::timeout;

use super::clients::{Transport, loopback};

/// Prints each peer's address, and echoes messages.
pub const ECHO: &str = r#"local net, verbs = require "moai.net", require "moai.verbs"
net.on("connect", function(peer) print("joined from " .. peer.address) end)
net.on("disconnect", function(_, reason) print("left: " .. reason) end)
verbs.on(0x80, function(peer, reader) verbs.send(peer, 0x80, reader:bytes(), "reliable") end)
"#;

pub struct Player<T> {
    pub transport: T,
    pub client: SecureClient,
}

impl<T: Transport> Player<T> {
    pub async fn join(transport: T) -> Self {
        Self::try_to_join(transport, ClientConfig::default()).await.expect("the player cannot join")
    }

    pub async fn try_to_join(transport: T, config: ClientConfig) -> Option<Self> {
        let client = SecureClient::new(Instant::now(), vec![loopback(1)], config).unwrap();
        let mut player = Self { transport, client };
        matches!(player.next_event().await, Event::Connected { .. }).then_some(player)
    }

    pub fn send(&mut self, verb: u8, payload: &[u8]) {
        verbs::broadcast(&mut self.client, verb, payload, Delivery::Reliable).unwrap();
    }

    pub async fn assert_echoes(&mut self, length: usize) {
        let sent: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
        self.send(0x80, &sent);
        loop {
            match self.next_event().await {
                Event::Message { verb: 0x80, payload, .. } => return assert!(payload == sent),
                Event::Message { .. } => {}
                other => panic!("{other:?}"),
            }
        }
    }

    pub async fn flush(&mut self) {
        self.client.tick(Instant::now());
        while let Some(transmit) = self.client.poll_transmit() {
            self.transport.send(&transmit.bytes).await;
        }
    }

    pub async fn next_event(&mut self) -> Event {
        loop {
            if let Some(event) = self.client.poll_event() {
                return event;
            }
            self.flush().await;
            if let Ok(datagram) = timeout(Duration::from_millis(10), self.transport.receive()).await {
                self.client.receive(Instant::now(), loopback(1), &datagram.expect("the connection has closed"));
            }
        }
    }
}
