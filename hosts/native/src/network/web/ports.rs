//! Opens the ports of a server that browsers can join.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};

use socket2::{Domain, Socket, Type};

use crate::network::udp;

/// How many of the UDP ports that the system picks are tried for TCP.
const MAX_TRIES: usize = 32;
const BACKLOG: i32 = 256;
/// The size of a connection's send buffer. By default the system would buffer megabytes for a slow reader, which are
/// stale when they arrive.
const SEND_BUFFER_BYTES: usize = 128 << 10;

/// Opens the game's UDP socket, and a TCP listener at the same address. By default both have the same port number.
pub(super) fn open_udp_and_tcp(
    address: Option<IpAddr>,
    port: u16,
    tcp_port: Option<u16>,
) -> Result<(UdpSocket, SocketAddr, TcpListener), String> {
    // These stay open, so that the system does not pick their ports again.
    let mut unusable = Vec::new();
    loop {
        let (socket, local) = udp::listen(address, port)?;
        let mut wanted = local;
        wanted.set_port(tcp_port.unwrap_or(local.port()));
        let may_try_another = port == 0 && tcp_port.is_none() && unusable.len() < MAX_TRIES;
        match listen(wanted) {
            Ok(listener) => return Ok((socket, local, listener)),
            // Windows denies the ports that it has reserved.
            Err(cause)
                if may_try_another && matches!(cause.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied) =>
            {
                unusable.push(socket);
            }
            Err(cause) => return Err(format!("cannot listen for WebSocket on TCP port {}: {cause}", wanted.port())),
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // This lets a server start again at once. On Windows it would let another program take the port.
    socket.set_reuse_address(cfg!(unix))?;
    // Connections inherit it.
    _ = socket.set_send_buffer_size(SEND_BUFFER_BYTES);
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}
