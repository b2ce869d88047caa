//! The key that signs a game's APKs. Android takes an update only with the same key and certificate, so its file is
//! never replaced.
//!
//! The first line has a marker, the format and the certificate's SHA-256. A P-256 key and the certificate follow in PEM.

use pem::{EncodeConfig, LineEnding, Pem};
use rcgen::{CertificateParams, DnType, KeyPair, PKCS_ECDSA_P256_SHA256, PublicKeyData};
use sha2::{Digest, Sha256};

use crate::package::key_file::KeyFile;

const MARKER: &str = "moai-android-key";
const FORMAT: u32 = 1;
const KEY_LABEL: &str = "PRIVATE KEY";
const CERTIFICATE_LABEL: &str = "CERTIFICATE";

pub(super) struct Key {
    pub(super) pair: KeyPair,
    /// In DER.
    pub(super) certificate: Vec<u8>,
}

impl KeyFile for Key {
    const FILE_NAME: &str = "android.key";
    const NOUN: &str = "Android key";
    const COST_OF_A_NEW_KEY: &str = "Players must then uninstall the game, and lose their saves.";

    fn new_file_text() -> Result<String, String> {
        Self::generate().map(|key| key.to_file_text()).map_err(|cause| cause.to_string())
    }

    fn from_file_text(text: &str) -> Result<Self, String> {
        Self::parse(text)
    }
}

impl Key {
    /// The certificate is valid until the year 4096, which is rcgen's default.
    fn generate() -> Result<Self, rcgen::Error> {
        let (pair, mut fields) = (KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?, CertificateParams::default());
        fields.distinguished_name.push(DnType::CommonName, "Game");
        Ok(Self { certificate: fields.self_signed(&pair)?.der().to_vec(), pair })
    }

    fn fingerprint(&self) -> String {
        hex::encode(Sha256::digest(&self.certificate))
    }

    fn to_file_text(&self) -> String {
        let blocks = [Pem::new(KEY_LABEL, self.pair.serialize_der()), Pem::new(CERTIFICATE_LABEL, &*self.certificate)];
        let blocks = pem::encode_many_config(&blocks, EncodeConfig::new().set_line_ending(LineEnding::LF));
        format!("{MARKER} {FORMAT} {}\n{blocks}", self.fingerprint())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        if words.next() != Some(MARKER) {
            return Err("it is not a key that `package` has made for Android".into());
        }
        let key = match words.next().and_then(|format| format.parse().ok()) {
            Some(FORMAT) => Self::from_pem(text),
            Some(newer @ 2..) => return Err(format!("it is of format {newer}, which needs a newer moai-host")),
            _ => None,
        };
        key.filter(|key| words.next() == Some(key.fingerprint().as_str())).ok_or_else(|| "it is damaged".into())
    }

    /// Returns `None` unless the certificate is the key's own.
    fn from_pem(text: &str) -> Option<Self> {
        let blocks = pem::parse_many(text).ok()?;
        let block = |label| blocks.iter().find(|block| block.tag() == label).map(Pem::contents);
        let (pair, certificate) = (KeyPair::try_from(block(KEY_LABEL)?).ok()?, block(CERTIFICATE_LABEL)?);
        let public_key = pair.subject_public_key_info();
        let is_its_own = certificate.windows(public_key.len()).any(|part| part == public_key);
        (is_its_own && pair.is_compatible(&PKCS_ECDSA_P256_SHA256))
            .then(|| Self { pair, certificate: certificate.into() })
    }
}
