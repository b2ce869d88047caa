//! The cryptographic primitives, from libsodium. sodiumoxide is deprecated, so no other file names it.

use snow::Error;
use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::CryptoResolver;
use snow::types::{Cipher, Dh, Hash, Random};
use sodiumoxide::crypto::aead::chacha20poly1305_ietf as aead;
use sodiumoxide::crypto::auth;
use sodiumoxide::crypto::generichash;
use sodiumoxide::crypto::pwhash::argon2id13 as argon2id;
use sodiumoxide::crypto::scalarmult::curve25519::{GroupElement, Scalar, scalarmult, scalarmult_base};
use sodiumoxide::crypto::sign::ed25519;
use sodiumoxide::randombytes::randombytes_into;

pub const KEY_LENGTH: usize = 32;
pub const TAG_LENGTH: usize = aead::TAGBYTES;
pub const MAC_LENGTH: usize = auth::TAGBYTES;
pub const SIGNATURE_LENGTH: usize = ed25519::SIGNATUREBYTES;
pub const DIGEST_LENGTH: usize = 32;
const HASH_LENGTH: usize = 64;

/// Idempotent. It seeds the generator and picks the fastest code for this processor.
fn initialise() {
    sodiumoxide::init().expect("libsodium failed to start");
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill_random(&mut bytes);
    bytes
}

pub fn fill_random(bytes: &mut [u8]) {
    initialise();
    randombytes_into(bytes);
}

/// Returns an Argon2id hash in the PHC string format, or `None` if there is no memory. It takes two passes over 64 MiB.
pub fn hash_password(password: &[u8]) -> Option<String> {
    initialise();
    let hash = argon2id::pwhash(password, argon2id::OPSLIMIT_INTERACTIVE, argon2id::MEMLIMIT_INTERACTIVE).ok()?;
    Some(hash.0.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect())
}

/// The hash says how much time and memory this takes.
pub fn verify_password(hash: &str, password: &[u8]) -> bool {
    initialise();
    let mut terminated = [0; argon2id::HASHEDPASSWORDBYTES];
    hash.len() < terminated.len() && {
        terminated[..hash.len()].copy_from_slice(hash.as_bytes());
        argon2id::pwhash_verify(&argon2id::HashedPassword(terminated), password)
    }
}

pub fn public_key(secret: &[u8; KEY_LENGTH]) -> [u8; KEY_LENGTH] {
    initialise();
    scalarmult_base(&Scalar(*secret)).0
}

/// BLAKE2b-256.
pub fn digest(bytes: &[u8]) -> [u8; DIGEST_LENGTH] {
    initialise();
    let digest = generichash::hash(bytes, Some(DIGEST_LENGTH), None).expect("BLAKE2b gives 32 bytes");
    digest.as_ref().try_into().expect("it is as long as was asked")
}

/// The Ed25519 public key of a seed.
pub fn verifying_key(seed: &[u8; KEY_LENGTH]) -> [u8; KEY_LENGTH] {
    initialise();
    ed25519::keypair_from_seed(&ed25519::Seed(*seed)).0.0
}

pub fn sign(seed: &[u8; KEY_LENGTH], message: &[u8]) -> [u8; SIGNATURE_LENGTH] {
    initialise();
    ed25519::sign_detached(message, &ed25519::keypair_from_seed(&ed25519::Seed(*seed)).1).to_bytes()
}

pub fn verify(key: &[u8; KEY_LENGTH], message: &[u8], signature: &[u8; SIGNATURE_LENGTH]) -> bool {
    initialise();
    let signature = ed25519::Signature::from_bytes(signature);
    signature.is_ok_and(|signature| ed25519::verify_detached(&signature, message, &ed25519::PublicKey(*key)))
}

pub struct MacKey(auth::Key);

impl MacKey {
    pub fn generate() -> Self {
        Self(auth::Key(random()))
    }

    pub fn sign(&self, message: &[u8]) -> [u8; MAC_LENGTH] {
        auth::authenticate(message, &self.0).0
    }

    pub fn verify(&self, message: &[u8], mac: [u8; MAC_LENGTH]) -> bool {
        auth::verify(&auth::Tag(mac), message, &self.0)
    }
}

/// Gives snow X25519, ChaCha20-Poly1305 and BLAKE2b.
pub struct Resolver;

impl CryptoResolver for Resolver {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        initialise();
        Some(Box::new(SystemRandom))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        let unset = X25519 { secret: Scalar([0; KEY_LENGTH]), public: [0; KEY_LENGTH] };
        (*choice == DHChoice::Curve25519).then(|| Box::new(unset) as _)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        (*choice == HashChoice::Blake2b).then(|| Box::new(Blake2b(Vec::with_capacity(256))) as _)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        (*choice == CipherChoice::ChaChaPoly).then(|| Box::new(ChaChaPoly(aead::Key([0; KEY_LENGTH]))) as _)
    }
}

struct SystemRandom;

impl Random for SystemRandom {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        randombytes_into(bytes);
        Ok(())
    }
}

struct X25519 {
    secret: Scalar,
    public: [u8; KEY_LENGTH],
}

impl Dh for X25519 {
    fn name(&self) -> &'static str {
        "25519"
    }

    fn pub_len(&self) -> usize {
        KEY_LENGTH
    }

    fn priv_len(&self) -> usize {
        KEY_LENGTH
    }

    fn set(&mut self, secret: &[u8]) {
        self.secret.0.copy_from_slice(secret);
        self.public = public_key(&self.secret.0);
    }

    fn generate(&mut self, random: &mut dyn Random) -> Result<(), Error> {
        random.try_fill_bytes(&mut self.secret.0)?;
        self.public = public_key(&self.secret.0);
        Ok(())
    }

    fn pubkey(&self) -> &[u8] {
        &self.public
    }

    fn privkey(&self) -> &[u8] {
        &self.secret.0
    }

    fn dh(&self, public: &[u8], out: &mut [u8]) -> Result<(), Error> {
        // snow passes a buffer sized for its longest key.
        let public = GroupElement(*public.first_chunk().ok_or(Error::Dh)?);
        let shared = scalarmult(&self.secret, &public).map_err(|()| Error::Dh)?;
        out[..KEY_LENGTH].copy_from_slice(&shared.0);
        Ok(())
    }
}

struct ChaChaPoly(aead::Key);

/// Noise puts its counter, little-endian, after four zero bytes.
fn nonce(counter: u64) -> aead::Nonce {
    let mut nonce = [0; aead::NONCEBYTES];
    nonce[4..].copy_from_slice(&counter.to_le_bytes());
    aead::Nonce(nonce)
}

impl Cipher for ChaChaPoly {
    fn name(&self) -> &'static str {
        "ChaChaPoly"
    }

    fn set(&mut self, key: &[u8; KEY_LENGTH]) {
        self.0 = aead::Key(*key);
    }

    fn encrypt(&self, counter: u64, associated: &[u8], plaintext: &[u8], out: &mut [u8]) -> usize {
        let (text, rest) = out.split_at_mut(plaintext.len());
        text.copy_from_slice(plaintext);
        let tag = aead::seal_detached(text, Some(associated), &nonce(counter), &self.0);
        rest[..TAG_LENGTH].copy_from_slice(&tag.0);
        plaintext.len() + TAG_LENGTH
    }

    fn decrypt(&self, counter: u64, associated: &[u8], sealed: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let (ciphertext, tag) = sealed.split_last_chunk().ok_or(Error::Decrypt)?;
        let text = out.get_mut(..ciphertext.len()).ok_or(Error::Decrypt)?;
        text.copy_from_slice(ciphertext);
        aead::open_detached(text, Some(associated), &aead::Tag(*tag), &nonce(counter), &self.0)
            .map_err(|()| Error::Decrypt)?;
        Ok(ciphertext.len())
    }
}

/// Gathers its input and hashes it in one go, since a handshake hashes little.
struct Blake2b(Vec<u8>);

impl Hash for Blake2b {
    fn name(&self) -> &'static str {
        "BLAKE2b"
    }

    fn block_len(&self) -> usize {
        128
    }

    fn hash_len(&self) -> usize {
        HASH_LENGTH
    }

    fn reset(&mut self) {
        sodiumoxide::utils::memzero(&mut self.0);
        self.0.clear();
    }

    fn input(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn result(&mut self, out: &mut [u8]) {
        let digest = generichash::hash(&self.0, Some(HASH_LENGTH), None).expect("BLAKE2b gives 64 bytes");
        out[..HASH_LENGTH].copy_from_slice(digest.as_ref());
        self.reset();
    }
}
