//! The TLS settings of HTTP and PostgreSQL. Certificates are always verified.

use rustls::client::WantsClientCert;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};

/// The contents of PEM files.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trust {
    /// These are trusted besides the system's authorities.
    pub(crate) authorities: Vec<Vec<u8>>,
    /// A client certificate, and its key.
    pub(crate) identity: Option<(Vec<u8>, Vec<u8>)>,
}

impl Trust {
    /// It blocks while it reads the system's authorities.
    pub(crate) fn to_config(&self) -> Result<ClientConfig, String> {
        let mut roots = Vec::new();
        for pem in &self.authorities {
            roots.extend(certificates(pem, "an authority")?);
        }
        let builder = trusting_the_system_and(roots)?;
        let Some((certificate, key)) = &self.identity else { return Ok(builder.with_no_client_auth()) };
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| "the key's file has no private key in PEM")?;
        let config = builder.with_client_auth_cert(certificates(certificate, "the client certificate")?, key);
        config.map_err(|cause| format!("cannot use the client certificate: {cause}"))
    }
}

type TrustingBuilder = ConfigBuilder<ClientConfig, WantsClientCert>;

#[cfg(not(target_os = "android"))]
fn trusting_the_system_and(roots: Vec<CertificateDer<'static>>) -> Result<TrustingBuilder, String> {
    let builder = builder()?;
    let verifier = rustls_platform_verifier::Verifier::new_with_extra_roots(roots, builder.crypto_provider().clone());
    let verifier = verifier.map_err(|cause| format!("cannot load the certificate authorities: {cause}"))?;
    // rustls calls every verifier but its own dangerous. This one is the operating system's.
    Ok(builder.dangerous().with_custom_certificate_verifier(std::sync::Arc::new(verifier)))
}

#[cfg(target_os = "android")]
fn trusting_the_system_and(roots: Vec<CertificateDer<'static>>) -> Result<TrustingBuilder, String> {
    let mut store = crate::android_roots::load(&crate::android_roots::FOLDERS);
    for root in roots {
        store.add(root).map_err(|cause| format!("cannot load the certificate authorities: {cause}"))?;
    }
    Ok(builder()?.with_root_certificates(store))
}

/// Returns settings that trust nobody. They are for plain connections, which work on a machine with no authorities.
pub(crate) fn empty_root_config() -> Result<ClientConfig, String> {
    Ok(builder()?.with_root_certificates(RootCertStore::empty()).with_no_client_auth())
}

fn builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, String> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the other provider is far slower to build"
    )]
    let builder = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    builder.with_safe_default_protocol_versions().map_err(|cause| cause.to_string())
}

fn certificates(pem: &[u8], role: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    let found = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    found.filter(|found| !found.is_empty()).ok_or_else(|| format!("the file of {role} has no certificate in PEM"))
}
