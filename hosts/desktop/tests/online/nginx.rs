//! nginx with TLS, and the certificates that it and PostgreSQL use.

use std::fs;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd};

use crate::free_port;
use crate::support::{Process, eventually};

/// Writes `ca.pem`, and `NAME.pem` and `NAME.key` for `server`, `client` and `expired`.
pub fn write_certificates(folder: &Path) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    fs::write(folder.join("ca.pem"), authority.pem()).unwrap();
    for name in ["server", "client", "expired"] {
        let (mut params, key) = (CertificateParams::new(["localhost".into()]).unwrap(), KeyPair::generate().unwrap());
        params.distinguished_name.push(DnType::CommonName, name);
        if name == "expired" {
            params.not_after = date_time_ymd(2001, 1, 1);
        }
        fs::write(folder.join(format!("{name}.pem")), params.signed_by(&key, &authority).unwrap().pem()).unwrap();
        fs::write(folder.join(format!("{name}.key")), key.serialize_pem()).unwrap();
    }
}

pub struct Nginx {
    _process: Process,
    /// Plain HTTP, TLS, TLS on another origin, and TLS with the expired certificate.
    ports: [u16; 4],
}

impl Nginx {
    /// Serves a folder that has `nginx.conf` in it.
    pub fn start(folder: &Path) -> Self {
        write_certificates(folder);
        let mut ports = [0; 4];
        let mut config = fs::read_to_string(folder.join("nginx.conf")).unwrap();
        for (position, name) in ["PLAIN", "SECURE", "OTHER", "EXPIRED"].into_iter().enumerate() {
            ports[position] = std::iter::repeat_with(free_port).find(|port| !ports.contains(port)).unwrap();
            config = config.replace(name, &ports[position].to_string());
        }
        fs::write(folder.join("nginx.conf"), config).unwrap();
        let mut process =
            Process::start(Command::new("/usr/sbin/nginx").arg("-p").arg(folder).args(["-c", "nginx.conf"]));
        eventually("nginx", || {
            assert!(process.child.try_wait().unwrap().is_none(), "{}", process.stderr());
            TcpStream::connect(("127.0.0.1", ports[3])).ok()
        });
        Self { _process: process, ports }
    }

    /// The environment from which `addresses.lua` makes its URLs.
    pub fn environment(&self) -> impl Iterator<Item = (&str, String)> {
        ["PLAIN", "SECURE", "OTHER", "EXPIRED"].into_iter().zip(self.ports.map(|port| port.to_string()))
    }

    pub fn plain_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports[0])
    }
}
