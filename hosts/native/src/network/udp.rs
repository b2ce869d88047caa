//! Opens sockets that never block.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use socket2::{Domain, Socket, Type};

/// The buffers are large, because datagrams wait in them for a whole step. The system may grant less.
const BUFFER_BYTES: usize = 4 << 20;

/// Opens a server's socket. With no address it listens on every interface, for IPv4 and, where available, IPv6.
pub(super) fn listen(address: Option<IpAddr>, port: u16) -> Result<(UdpSocket, SocketAddr), String> {
    bind_server(address, port).map_err(|cause| {
        let place = address.map(|address| format!(" of {address}")).unwrap_or_default();
        format!("cannot listen on UDP port {port}{place}: {cause}")
    })
}

fn bind_server(address: Option<IpAddr>, port: u16) -> io::Result<(UdpSocket, SocketAddr)> {
    let socket = match bind((address.unwrap_or(Ipv6Addr::UNSPECIFIED.into()), port).into()) {
        Err(cause) if address.is_none() && cause.kind() != ErrorKind::AddrInUse => {
            bind((Ipv4Addr::UNSPECIFIED, port).into())
        }
        bound => bound,
    }?;
    #[cfg(target_os = "linux")]
    super::linux::ask_for_local_addresses(&socket)?;
    socket.local_addr().map(|local| (socket, local))
}

/// Returns the local address from which to reach a server. It is loopback if the server is on this machine.
pub(super) fn local_address_for(server: SocketAddr) -> IpAddr {
    match (server.is_ipv4(), server.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

pub(super) fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    let _ = socket.set_recv_buffer_size(BUFFER_BYTES);
    let _ = socket.set_send_buffer_size(BUFFER_BYTES);
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}
