//! Android's certificate authorities. Its own verifier can be reached only through Java code, which an app lacks.

use std::fs;

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

/// From Android 14 on, the first gets updates and replaces the second.
#[cfg(target_os = "android")]
pub(crate) const FOLDERS: [&str; 2] = ["/apex/com.android.conscrypt/cacerts", "/system/etc/security/cacerts"];

/// Reads the first of the folders that has any authorities. A file that cannot be used is passed over.
pub(crate) fn load(folders: &[&str]) -> RootCertStore {
    let mut stores = folders.iter().map(|folder| {
        let (files, mut store) = (fs::read_dir(folder).into_iter().flatten().flatten(), RootCertStore::empty());
        store.add_parsable_certificates(files.filter_map(|file| CertificateDer::from_pem_file(file.path()).ok()));
        store
    });
    stores.find(|store| !store.is_empty()).unwrap_or_else(RootCertStore::empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As on Android, a description follows the certificate.
    const AUTHORITY: &str = "\
-----BEGIN CERTIFICATE-----
MIIBdTCCARugAwIBAgIULPG03ZDb1sxqBqPM6kI3HOyUBvUwCgYIKoZIzj0EAwIw
DzENMAsGA1UEAwwEVGVzdDAgFw0yNzAxMDIxNTQ5MThaGA8yMTI2MTIwOTE1NDkx
OFowDzENMAsGA1UEAwwEVGVzdDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABJrV
GVLl5fOVu5V2aIGpJA4R8VFaE/1jZWcgiGB8aAnqfcmI0FfFvLqiv6QpYXWm1GIp
OaLzONegF+XJxRqYTyujUzBRMB0GA1UdDgQWBBTWmW0oecQFE7803RbY8vCpMhfv
eDAfBgNVHSMEGDAWgBTWmW0oecQFE7803RbY8vCpMhfveDAPBgNVHRMBAf8EBTAD
AQH/MAoGCCqGSM49BAMCA0gAMEUCIAtPGC0O0Cmfm+idWKKHV9WfiCrG5tTBUhK4
1aL4uBD8AiEA7CdK2FVn7cLMeSaitQoassDHFGl0T1AXJPPmpt40z/A=
-----END CERTIFICATE-----
Certificate:
    Data:
        Version: 3 (0x2)
";

    #[test]
    fn only_the_first_folder_with_authorities_is_trusted() {
        let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
        let files = [(0, "a.0", "text"), (1, "a.0", "text"), (1, "b.0", AUTHORITY), (2, "a.0", AUTHORITY)];
        for (folder, name, text) in files.into_iter().chain([(2, "b.0", AUTHORITY)]) {
            fs::write(folders[folder].path().join(name), text).unwrap();
        }
        let [damaged, newer, older] = folders.each_ref().map(|folder| folder.path().to_str().unwrap());
        assert_eq!(load(&["missing", damaged, newer, older]).len(), 1);
        assert_eq!(load(&["missing", older]).len(), 2);
        assert!(load(&[damaged]).is_empty());
    }
}
