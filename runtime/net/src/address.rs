//! Comparing addresses, which a dual-stack socket reports in IPv6 form, and the addresses of browsers.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};

pub fn same(a: SocketAddr, b: SocketAddr) -> bool {
    a.port() == b.port() && a.ip().to_canonical() == b.ip().to_canonical()
}

/// Returns the address by which an endpoint knows a peer on WebSocket or WebTransport. Its port is 0, which no UDP
/// peer has, and its scope ID is the number of the connection.
pub fn web_peer(ip: IpAddr, connection: u32) -> SocketAddr {
    let ip = match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    SocketAddrV6::new(ip, 0, 0, connection).into()
}

/// Returns the number of the connection, for an address that [`web_peer`] could have made. A host must drop a UDP
/// datagram that claims to come from such an address.
pub fn web_connection(address: SocketAddr) -> Option<u32> {
    match address {
        SocketAddr::V6(address) if address.port() == 0 => Some(address.scope_id()),
        _ => None,
    }
}

/// What one subscriber is taken to control: an IPv4 address or an IPv6 /64. `None` for UDP on loopback. A web peer on
/// loopback has no such exemption, because it may be anybody behind a proxy.
pub fn subscriber(address: SocketAddr) -> Option<IpAddr> {
    match address.ip().to_canonical() {
        ip if ip.is_loopback() && web_connection(address).is_none() => None,
        IpAddr::V6(ip) => Some(Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into()),
        ip => Some(ip),
    }
}

/// Who a request is charged to: its subscriber or, on loopback, its own port.
pub fn origin(address: SocketAddr) -> SocketAddr {
    subscriber(address).map_or(address, |ip| (ip, 0).into())
}
