//! A client written from `docs/reference/wire-format.md` on snow's own primitives. It checks the format and
//! our resolver, and can break the rules with valid keys.

use std::net::SocketAddr;
use std::time::Instant;

use moai_net::{Endpoint, Event, SecureServer};

pub struct RawClient {
    address: SocketAddr,
    keys: snow::StatelessTransportState,
    counter: u64,
}

pub fn request(hello: &[u8], cookie: &[u8]) -> Vec<u8> {
    let mut request = [b"MOAI\x01\x01", hello, cookie].concat();
    request.resize(128, 0);
    request
}

pub fn ask(server: &mut impl Endpoint, now: Instant, from: SocketAddr, datagram: &[u8]) -> Option<Vec<u8>> {
    server.receive(now, from, datagram);
    let answer = server.poll_transmit()?;
    assert!(answer.to == from && answer.bytes.len() <= datagram.len());
    Some(answer.bytes)
}

/// A request with its cookie.
pub fn proven_request(server: &mut SecureServer, now: Instant, from: SocketAddr, hello: &[u8]) -> Vec<u8> {
    request(hello, &ask(server, now, from, &request(hello, &[])).unwrap()[38..])
}

impl RawClient {
    pub fn join(server: &mut SecureServer, now: Instant, address: SocketAddr) -> Self {
        let builder = snow::Builder::new("Noise_NX_25519_ChaChaPoly_BLAKE2b".parse().unwrap());
        let mut noise = builder.prologue(b"MOAI\x01").unwrap().build_initiator().unwrap();
        let mut hello = [0; 32];
        noise.write_message(&[], &mut hello).unwrap();
        let request = proven_request(server, now, address, &hello);
        noise.read_message(&ask(server, now, address, &request).unwrap()[6..], &mut []).unwrap();
        assert_eq!(hex::encode(noise.get_remote_static().unwrap()), server.server_key().unwrap().to_string());

        let mut client = Self { address, keys: noise.into_stateless_transport_mode().unwrap(), counter: 0 };
        client.send(server, now, b"\x01\x02\x00hi\x09\0\0\0\0\0\0\0\0");
        let Some(Event::Request { peer, token, .. }) = server.poll_event() else { panic!("no request") };
        assert!(token == b"hi" && server.admit(now, peer));
        assert_eq!(server.poll_event(), Some(Event::Connected { peer }));
        client
    }

    pub fn send(&mut self, server: &mut SecureServer, now: Instant, body: &[u8]) {
        let mut sealed = vec![0; body.len() + 16];
        self.keys.write_message(self.counter, body, &mut sealed).unwrap();
        server.receive(now, self.address, &[&b"MOAI\x01\x04"[..], &self.counter.to_le_bytes(), &sealed].concat());
        self.counter += 1;
    }

    pub fn open(&self, datagram: &[u8]) -> Vec<u8> {
        let mut body = vec![0; datagram.len() - 30];
        let counter = u64::from_le_bytes(datagram[6..14].try_into().unwrap());
        self.keys.read_message(counter, &datagram[14..], &mut body).unwrap();
        body
    }
}
