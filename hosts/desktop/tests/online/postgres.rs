//! A PostgreSQL server with a password and TLS, in a temporary folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::free_port;
use crate::nginx::write_certificates;
use crate::support::{Process, eventually, folder_with, run};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    process: Option<Process>,
    folder: TempDir,
    port: u16,
    user: Option<u32>,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = folder_with(&[("password", b"hunter2")]);
        write_certificates(folder.path());
        fs::set_permissions(folder.path().join("server.key"), Permissions::from_mode(0o600)).unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        for name in ["", "password", "server.key", "server.pem"] {
            chown(folder.path().join(name), user, user).unwrap();
        }
        let mut server = Self { process: None, folder, port: free_port(), user };
        let flags = "-D data -U game --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
        let outcome = run(server.command("initdb").args(flags.split(' ')));
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
        server.resume();
        server
    }

    /// Debian keeps the programs off the path, in a folder for each version.
    fn command(&self, program: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").expect("`scripts/setup test` installs PostgreSQL");
        let programs = versions.map(|version| version.unwrap().path().join("bin").join(program));
        let mut command = Command::new(programs.filter(|path| path.exists()).max().unwrap());
        self.user.into_iter().for_each(|user| _ = command.uid(user).gid(user));
        command.current_dir(&self.folder);
        command
    }

    pub fn resume(&mut self) {
        let settings = "listen_addresses=127.0.0.1 unix_socket_directories= fsync=off ssl=on \
                        ssl_cert_file=../server.pem ssl_key_file=../server.key";
        let mut command = self.command("postgres");
        command.args(["-D", "data", "-p", &self.port.to_string()]);
        let process = self.process.insert(Process::start(command.args(settings.split(' ').flat_map(|it| ["-c", it]))));
        eventually("PostgreSQL", || {
            assert!(process.child.try_wait().unwrap().is_none(), "{}", process.stderr());
            process.stderr().contains("ready to accept connections").then_some(())
        });
    }

    /// Stops it with no shutdown, so that it has to recover as after a crash.
    pub fn crash(&mut self) {
        if let Some(process) = self.process.take() {
            process.signal("QUIT");
            process.finish();
        }
    }

    pub fn url(&self) -> String {
        format!("postgres://game:hunter2@localhost:{}/postgres", self.port)
    }

    pub fn authority(&self) -> PathBuf {
        self.folder.path().join("ca.pem")
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
