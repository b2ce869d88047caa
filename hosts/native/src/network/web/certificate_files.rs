//! Reads the PEM files of `--tls-cert` and `--tls-key`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{Error, InconsistentKeys};

/// The largest file that is read. A chain takes a few kilobytes.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct CertificateFiles {
    pub(crate) chain: PathBuf,
    pub(crate) key: PathBuf,
}

impl CertificateFiles {
    /// The error names the file and the cause.
    pub(crate) fn load(&self) -> Result<CertifiedKey, String> {
        let bad_chain = |cause: &str| format!("cannot use the certificate '{}': {cause}", self.chain.display());
        let bad_key = |cause: &str| format!("cannot use the TLS key '{}': {cause}", self.key.display());
        let chain = read_chain(&self.chain).map_err(|cause| bad_chain(&cause))?;
        let key = read_key(&self.key).map_err(|cause| bad_key(&cause))?;
        let key = ring::sign::any_supported_type(&key).map_err(|_| {
            bad_key("it is damaged, or is not an RSA key of 2,048 to 4,096 bits, a P-256, a P-384 or an Ed25519 key")
        })?;
        let certified = CertifiedKey::new(chain, key);
        match certified.keys_match() {
            Ok(()) => Ok(certified),
            Err(Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => {
                Err(bad_key(&format!("it is not the key of the first certificate in '{}'", self.chain.display())))
            }
            Err(cause) => Err(bad_chain(&format!("it is not a valid X.509 version 3 certificate ({cause})"))),
        }
    }
}

fn read_chain(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let chain: Vec<_> = CertificateDer::pem_slice_iter(&read(path)?).collect::<Result<_, _>>().map_err(damaged)?;
    if chain.is_empty() { Err("it has no certificate in PEM form".into()) } else { Ok(chain) }
}

fn read_key(path: &Path) -> Result<PrivateKeyDer<'static>, String> {
    PrivateKeyDer::from_pem_slice(&read(path)?).map_err(|error| match error {
        pem::Error::NoItemsFound => "it has no unencrypted private key in PEM form".into(),
        error => damaged(error),
    })
}

/// The error's own text may quote the file, which must not happen to a key.
fn damaged(_: pem::Error) -> String {
    "its PEM text is damaged or cut short".into()
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    outcome.map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err("it is larger than 1 MiB".into()) } else { Ok(bytes) }
}
