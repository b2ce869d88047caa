//! Ed25519 signatures and BLAKE2b digests, for paks. They are in this crate because libsodium is.

use crate::secure::sodium::{self, KEY_LENGTH};
pub use crate::secure::sodium::{DIGEST_LENGTH, SIGNATURE_LENGTH, digest};

const FORMAT: &str = "moai-signing-key";
const VERSION: &str = "1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifyingKey(pub [u8; KEY_LENGTH]);

impl VerifyingKey {
    pub fn verify(&self, message: &[u8], signature: &[u8; SIGNATURE_LENGTH]) -> bool {
        sodium::verify(&self.0, message, signature)
    }
}

pub struct SigningKey {
    seed: [u8; KEY_LENGTH],
}

impl SigningKey {
    pub fn generate() -> Self {
        Self { seed: sodium::random() }
    }

    /// Reads a key file. Its public key doubles as a checksum of the secret one.
    pub fn parse(file: &[u8]) -> Result<Self, SigningKeyError> {
        let text = str::from_utf8(file).map_err(|_| SigningKeyError::NotAKey)?;
        let unhex = |digits| hex::FromHex::from_hex(digits).map_err(|_| SigningKeyError::NotAKey);
        match text.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>()[..] {
            [FORMAT, VERSION, "public", public, "secret", secret] => {
                let key = Self { seed: unhex(secret)? };
                if key.verifying_key().0 == unhex(public)? { Ok(key) } else { Err(SigningKeyError::Mismatch) }
            }
            [FORMAT, version, ..] if version != VERSION => Err(SigningKeyError::UnknownVersion),
            _ => Err(SigningKeyError::NotAKey),
        }
    }

    /// The contents of a key file, secret included.
    pub fn to_file_text(&self) -> String {
        let (public, secret) = (hex::encode(self.verifying_key().0), hex::encode(self.seed));
        format!("{FORMAT} {VERSION}\npublic {public}\nsecret {secret}\n")
    }

    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey(sodium::verifying_key(&self.seed))
    }

    /// The same message always gets the same signature.
    pub fn sign(&self, message: &[u8]) -> [u8; SIGNATURE_LENGTH] {
        sodium::sign(&self.seed, message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SigningKeyError {
    #[error("it is not a signing key, or it is damaged")]
    NotAKey,
    #[error("it is in a format that this version does not know")]
    UnknownVersion,
    #[error("it is damaged: its two keys do not belong together")]
    Mismatch,
}
