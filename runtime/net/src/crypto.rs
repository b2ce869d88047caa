//! Random bytes and password hashes, for `moai.crypto`. They are in this crate because it links libsodium.

use crate::sodium;
pub use crate::sodium::fill_random;

/// The most work that a stored hash may ask for: libsodium's "moderate" memory, and more passes than it ever uses.
const MAX_KIBIBYTES: u32 = 256 << 10;
const MAX_PASSES: u32 = 8;

/// Returns a salted Argon2id hash. It takes about a tenth of a second.
pub fn hash_password(password: &[u8]) -> Result<String, &'static str> {
    sodium::hash_password(password).ok_or("there is no memory to hash the password")
}

/// Returns whether the hash was made from this password.
pub fn verify_password(hash: &str, password: &[u8]) -> Result<bool, &'static str> {
    let cost = || {
        let (memory, rest) = hash.strip_prefix("$argon2id$v=19$m=")?.split_once(",t=")?;
        Some((memory.parse::<u32>().ok()?, rest.split_once(",p=")?.0.parse::<u32>().ok()?))
    };
    match cost() {
        Some((..=MAX_KIBIBYTES, ..=MAX_PASSES)) => Ok(sodium::verify_password(hash, password)),
        Some(_) => Err("the hash asks for too much time or memory"),
        None => Err("the hash is not an Argon2id hash"),
    }
}
