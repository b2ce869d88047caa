//! What the runtime needs from its host to reach a network.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use crate::{Endpoint, Identity, ServerConfig};

/// The host's network. Its errors are messages for the user.
pub trait NetworkDevice {
    fn now(&self) -> Instant;

    /// Opens a server's socket, on every interface if there is no `address`, and says where it is.
    fn listen(&mut self, address: Option<IpAddr>, port: u16) -> Result<(Box<dyn Socket>, SocketAddr), String>;

    /// Opens a client's socket, and begins to look the server up.
    fn dial(&mut self, host: &str, port: u16) -> Box<dyn Socket>;

    /// The server's key pair, which is made if there is none yet.
    fn identity(&mut self) -> Result<Identity, String>;
}

/// Carries one endpoint's datagrams. Nothing here blocks.
pub trait Socket {
    /// Gives a client the server's addresses, once, when they are known.
    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>, String>>;

    /// Gives a server's socket the limits of its endpoint. A socket that holds connections of its own follows them.
    fn set_limits(&mut self, _config: &ServerConfig) {}

    /// Is called with the socket's new endpoint, and returns the endpoint to use. The journal wraps the endpoint here.
    fn adopt(&mut self, endpoint: Box<dyn Endpoint>) -> Box<dyn Endpoint> {
        endpoint
    }

    /// Hands the endpoint a bounded number of the datagrams that have arrived.
    fn receive(&mut self, now: Instant, endpoint: &mut dyn Endpoint);

    /// Sends all that the endpoint has ready.
    fn transmit(&mut self, now: Instant, endpoint: &mut dyn Endpoint);

    /// Whether it still holds datagrams that it has been given to send.
    fn is_sending(&self) -> bool;
}
