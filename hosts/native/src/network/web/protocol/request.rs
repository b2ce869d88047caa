//! Reads the headers of a WebSocket request: its subprotocols, and the client's address behind a proxy.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

pub const SUBPROTOCOL: &str = "moai.1";

/// Returns whether these values of the `Sec-WebSocket-Protocol` headers include [`SUBPROTOCOL`].
pub fn offers_subprotocol(headers: &[&[u8]]) -> bool {
    items(headers).any(|item| item == SUBPROTOCOL.as_bytes())
}

/// Returns the items of a list with commas, which may be spread over several headers.
fn items<'a>(headers: &[&'a [u8]]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
    headers.iter().flat_map(|header| header.split(|&byte| byte == b',')).map(<[u8]>::trim_ascii)
}

/// One IP address, or a range in CIDR notation.
#[derive(Clone, Copy, Debug)]
pub struct AddressRange {
    /// The address in IPv6 form. `host_bits` counts bits of that form too.
    bits: u128,
    host_bits: u32,
}

impl AddressRange {
    fn contains(&self, address: IpAddr) -> bool {
        (bits(address) ^ self.bits).checked_shr(self.host_bits).unwrap_or(0) == 0
    }
}

fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

impl FromStr for AddressRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "give an IP address, or a range such as 10.0.0.0/8";
        let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let address: IpAddr = address.parse().map_err(|_| FORMS)?;
        let width: u32 = if address.is_ipv4() { 32 } else { 128 };
        let prefix = prefix.map_or(Ok(width), str::parse).map_err(|_| FORMS)?;
        Ok(Self { bits: bits(address), host_bits: width.checked_sub(prefix).ok_or(FORMS)? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProxyError {
    /// A trusted proxy has not named the client.
    NoClient,
    /// A proxy on loopback is not trusted. Scripts would take its clients for local ones.
    Untrusted,
}

/// The proxies whose `X-Forwarded-For` is believed.
#[derive(Clone, Default)]
pub struct TrustedProxies(pub Vec<AddressRange>);

impl TrustedProxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(address))
    }

    /// Returns the client's address, for a connection from `remote` with these `X-Forwarded-For` headers.
    ///
    /// Each proxy appends the address that it has seen, and the client can write anything before that. So the list is
    /// read from its end, up to the first address that is not a trusted proxy's.
    pub fn client_address(&self, remote: IpAddr, forwarded_for: &[&[u8]]) -> Result<IpAddr, ProxyError> {
        if !self.contains(remote) {
            let is_local_proxy = remote.to_canonical().is_loopback() && !forwarded_for.is_empty();
            return if is_local_proxy { Err(ProxyError::Untrusted) } else { Ok(remote) };
        }
        let mut client = None;
        for item in items(forwarded_for).rev() {
            client = parse_address(item);
            if !client.is_some_and(|address| self.contains(address)) {
                break;
            }
        }
        client.ok_or(ProxyError::NoClient)
    }
}

/// Some proxies add the client's port.
fn parse_address(item: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(item).ok()?;
    text.parse().ok().or_else(|| Some(text.parse::<SocketAddr>().ok()?.ip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_last_address_that_a_trusted_proxy_has_seen() {
        let proxies = TrustedProxies(["10.0.0.0/8", "::1"].map(|range| range.parse().unwrap()).into());
        let client = |remote: &str, headers: &[&str]| {
            let headers: Vec<_> = headers.iter().map(|header| header.as_bytes()).collect();
            proxies.client_address(remote.parse().unwrap(), &headers).map(|address| address.to_string())
        };
        assert_eq!(client("::1", &["192.0.2.1"]), Ok("192.0.2.1".into()));
        assert_eq!(client("::ffff:10.1.2.3", &["junk, 127.0.0.1", "192.0.2.1:80 , 10.0.0.9"]), Ok("192.0.2.1".into()));
        assert_eq!(client("10.0.0.1", &["[2001:db8::1]:80"]), Ok("2001:db8::1".into()));
        assert_eq!(client("10.0.0.1", &["10.0.0.3, 10.0.0.2"]), Ok("10.0.0.3".into()));
        assert_eq!(client("10.0.0.1", &["192.0.2.1, unknown"]), Err(ProxyError::NoClient));
        assert_eq!(client("10.0.0.1", &[]), Err(ProxyError::NoClient));
        assert_eq!(client("11.0.0.1", &["192.0.2.1"]), Ok("11.0.0.1".into()));
        assert_eq!(client("::ffff:127.0.0.1", &["192.0.2.1"]), Err(ProxyError::Untrusted));
    }

    #[test]
    fn a_range_is_an_address_with_a_prefix_that_fits_it() {
        let contains = |range: &str, address: &str| {
            range.parse::<AddressRange>().ok().map(|range| range.contains(address.parse().unwrap()))
        };
        assert_eq!(contains("0.0.0.0/0", "192.0.2.1"), Some(true));
        assert_eq!(contains("0.0.0.0/0", "2001:db8::1"), Some(false));
        assert_eq!(contains("::/0", "2001:db8::1"), Some(true));
        assert_eq!(contains("192.0.2.0", "192.0.2.1"), Some(false));
        for bad in ["", "localhost", "10.0.0.0/33", "10.0.0.0/", "::1/129"] {
            assert_eq!(contains(bad, "::1"), None, "{bad}");
        }
    }
}
