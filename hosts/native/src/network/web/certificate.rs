//! The certificate that the listeners present, and its renewal.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use moai_script::log_line;
use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use sha2::{Digest, Sha256};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;

use super::certificate_files::CertificateFiles;

const CHECK_INTERVAL: Duration = Duration::from_secs(2);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A browser accepts a certificate by its hash only if it is valid for at most 14 days. The days before it is made and
/// after it is renewed allow for a player's clock being wrong.
const VALID_BEFORE: Duration = DAY.saturating_mul(3);
const VALID_AFTER: Duration = DAY.saturating_mul(10);
const RENEW_AFTER: Duration = DAY.saturating_mul(7);

#[derive(Debug)]
pub(super) struct Certificate {
    /// Without files, the certificate is self-signed.
    files: Option<CertificateFiles>,
    current: Mutex<Current>,
}

#[derive(Debug)]
struct Current {
    key: Arc<CertifiedKey>,
    since: SystemTime,
}

impl Certificate {
    pub(super) fn new(now: SystemTime, files: Option<CertificateFiles>) -> Result<Arc<Self>, String> {
        let key = files.as_ref().map_or_else(|| self_signed(now), CertificateFiles::load)?;
        Ok(Arc::new(Self { files, current: Mutex::new(Current { key: Arc::new(key), since: now }) }))
    }

    /// `protocol` is the name to agree on with ALPN.
    pub(super) fn tls_config(self: &Arc<Self>, protocol: &[u8]) -> io::Result<ServerConfig> {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, and neither has the protocol inside")]
        let builder = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let builder = builder.with_safe_default_protocol_versions().map_err(io::Error::other)?;
        let mut config = builder.with_no_client_auth().with_cert_resolver(Arc::<Self>::clone(self));
        config.alpn_protocols = vec![protocol.into()];
        Ok(config)
    }

    /// Returns the SHA-256 of a self-signed certificate, in hexadecimal.
    pub(super) fn self_signed_hash(&self) -> Option<String> {
        let hash = self.files.is_none().then(|| Sha256::digest(&self.current().key.cert[0]))?;
        Some(hash.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Open connections are not affected by a renewal.
    pub(super) async fn keep_renewed(self: Arc<Self>) {
        let mut last_problem = None;
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            let certificate = Arc::clone(&self);
            // A slow disk must not hold up the connections.
            let Ok(outcome) = tokio::task::spawn_blocking(move || certificate.renew(SystemTime::now())).await else {
                continue;
            };
            let problem = outcome.err();
            if let Some(problem) = problem.as_ref().filter(|_| problem != last_problem) {
                log_line!("warning: the previous certificate stays in use: {problem}");
            }
            last_problem = problem;
        }
    }

    fn renew(&self, now: SystemTime) -> Result<(), String> {
        let is_fresh = now.duration_since(self.current().since).is_ok_and(|age| age < RENEW_AFTER);
        let key = match &self.files {
            Some(files) => files.load()?,
            None if is_fresh => return Ok(()),
            None => self_signed(now)?,
        };
        if key.cert != self.current().key.cert {
            *self.current() = Current { key: Arc::new(key), since: now };
            self.files.iter().for_each(|files| log_line!("using the renewed certificate '{}'", files.chain.display()));
        }
        Ok(())
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.current().key))
    }
}

fn self_signed(now: SystemTime) -> Result<CertifiedKey, String> {
    let make = || -> Result<_, Box<dyn std::error::Error>> {
        let now = rcgen::date_time_ymd(1970, 1, 1) + now.duration_since(UNIX_EPOCH)?;
        let mut parameters = CertificateParams::new(["localhost".to_owned()])?;
        (parameters.not_before, parameters.not_after) = (now - VALID_BEFORE, now + VALID_AFTER);
        let pair = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let key = ring::sign::any_ecdsa_type(&PrivateKeyDer::Pkcs8(pair.serialize_der().into()))?;
        Ok(CertifiedKey::new(vec![parameters.self_signed(&pair)?.into()], key))
    };
    make().map_err(|cause| format!("cannot make a certificate for WebTransport: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_self_signed_certificate_is_renewed_before_it_expires_and_when_the_clock_goes_back() {
        let start = SystemTime::now();
        let certificate = Certificate::new(start, None).unwrap();
        let is_renewed_on = |day: u32| {
            let before = certificate.self_signed_hash().unwrap();
            certificate.renew(start + DAY * day).unwrap();
            certificate.self_signed_hash().unwrap() != before
        };
        assert_eq!([0, 6, 7, 13, 14, 1].map(is_renewed_on), [false, false, true, false, true, true]);
    }
}
