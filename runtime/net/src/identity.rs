//! A server's long-term key pair, and its text form.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::secure::sodium::{self, KEY_LENGTH};

const FORMAT: &str = "moai-server-identity";
const VERSION: &str = "1";

/// Displays as, and parses from, 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicKey(pub(crate) [u8; KEY_LENGTH]);

impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PublicKey({self})")
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        parse_key(text).map(Self)
    }
}

#[derive(Clone)]
pub struct Identity {
    secret: [u8; KEY_LENGTH],
    public: PublicKey,
}

impl Identity {
    pub fn generate() -> Self {
        Self::from_secret(sodium::random())
    }

    /// Stands in for a server's identity where nothing is encrypted, as in a replay.
    pub fn without_secret(public: PublicKey) -> Self {
        Self { public, ..Self::generate() }
    }

    fn from_secret(secret: [u8; KEY_LENGTH]) -> Self {
        Self { secret, public: PublicKey(sodium::public_key(&secret)) }
    }

    /// Reads a key file. Its public key doubles as a checksum of the secret one.
    pub fn parse(file: &[u8]) -> Result<Self, KeyError> {
        let text = str::from_utf8(file).map_err(|_| KeyError::NotAnIdentity)?;
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [FORMAT, VERSION, "public", public, "secret", secret] => {
                let identity = Self::from_secret(parse_key(secret)?);
                if identity.public == public.parse()? { Ok(identity) } else { Err(KeyError::Mismatch) }
            }
            [FORMAT, version, ..] if version != VERSION => Err(KeyError::UnknownVersion),
            _ => Err(KeyError::NotAnIdentity),
        }
    }

    /// The contents of a key file, secret included.
    pub fn to_file_text(&self) -> String {
        format!("{FORMAT} {VERSION}\npublic {}\nsecret {}\n", self.public, hex::encode(self.secret))
    }

    pub fn public_key(&self) -> PublicKey {
        self.public
    }

    pub(crate) fn secret(&self) -> &[u8] {
        &self.secret
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Identity").field("public", &self.public).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error("a key is 64 hexadecimal digits")]
    NotAKey,
    #[error("not a server identity, or a damaged one")]
    NotAnIdentity,
    #[error("the identity is in a format that this version does not know")]
    UnknownVersion,
    #[error("the identity is damaged: its two keys do not belong together")]
    Mismatch,
}

fn parse_key(text: &str) -> Result<[u8; KEY_LENGTH], KeyError> {
    hex::FromHex::from_hex(text).map_err(|_| KeyError::NotAKey)
}
