//! Signed tickets that expire.
//!
//! A ticket is `moai1.EXPIRY.CLAIMS.SIGNATURE`. `EXPIRY` is whole seconds since 1970. `CLAIMS` and `SIGNATURE` are
//! base64url without padding, and the signature is Ed25519 over all the text before its dot.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use moai_net::signing::{SigningKey, VerifyingKey};

const NAME: &str = "moai";
const VERSION: &str = "1";
/// A ticket has to fit in a client's token.
pub const MAX_BYTES: usize = moai_net::MAX_TOKEN;

pub fn sign(key: &SigningKey, claims: &[u8], expiry: u64) -> String {
    let signed = format!("{NAME}{VERSION}.{expiry}.{}", BASE64.encode(claims));
    format!("{signed}.{}", BASE64.encode(key.sign(signed.as_bytes())))
}

/// Returns the claims of a ticket that is valid at `now`, in seconds since 1970.
pub fn verify(key: VerifyingKey, ticket: &[u8], now: f64) -> Result<Vec<u8>, &'static str> {
    let malformed = "that is not a ticket";
    let text = str::from_utf8(ticket).ok().filter(|text| text.len() <= MAX_BYTES).ok_or(malformed)?;
    let (signed, signature) = text.rsplit_once('.').ok_or(malformed)?;
    let (version, rest) = signed.strip_prefix(NAME).and_then(|rest| rest.split_once('.')).ok_or(malformed)?;
    if version != VERSION {
        return Err("the ticket is in a format that this version does not know");
    }
    let signature = BASE64.decode(signature).ok().and_then(|bytes| bytes.try_into().ok()).ok_or(malformed)?;
    if !key.verify(signed.as_bytes(), &signature) {
        return Err("the ticket is forged, or was signed with another key");
    }
    let (expiry, claims) = rest.split_once('.').ok_or(malformed)?;
    if now >= expiry.parse::<u64>().map_err(|_| malformed)? as f64 {
        return Err("the ticket has expired");
    }
    BASE64.decode(claims).map_err(|_| malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_is_valid_only_as_it_was_signed_and_until_it_expires() {
        let key = SigningKey::generate();
        let (ticket, public) = (sign(&key, b"claims", 100).into_bytes(), key.verifying_key());
        assert_eq!(verify(public, &ticket, 99.9), Ok(b"claims".into()));
        assert_eq!(verify(public, &ticket, 100.0), Err("the ticket has expired"));
        assert!(verify(SigningKey::generate().verifying_key(), &ticket, 0.0).unwrap_err().contains("another key"));
        for position in 0..ticket.len() {
            let mut changed = ticket.clone();
            changed[position] ^= 1;
            assert!(verify(public, &changed, 0.0).is_err() && verify(public, &ticket[..position], 0.0).is_err());
        }
    }
}
