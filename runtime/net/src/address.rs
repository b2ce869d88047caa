//! Comparing addresses, which a dual-stack socket reports in IPv6 form.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

pub fn same(a: SocketAddr, b: SocketAddr) -> bool {
    a.port() == b.port() && a.ip().to_canonical() == b.ip().to_canonical()
}

/// What one subscriber is taken to control: an IPv4 address or an IPv6 /64. `None` for loopback.
pub fn subscriber(address: SocketAddr) -> Option<IpAddr> {
    match address.ip().to_canonical() {
        ip if ip.is_loopback() => None,
        IpAddr::V6(ip) => Some(Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into()),
        ip => Some(ip),
    }
}

/// Who a request is charged to: its subscriber or, on loopback, its own port.
pub fn origin(address: SocketAddr) -> SocketAddr {
    subscriber(address).map_or(address, |ip| (ip, 0).into())
}
