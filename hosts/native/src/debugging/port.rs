//! A port on loopback that only this user's processes can use.
//!
//! A debugger runs any code, and other users and web pages can reach loopback too. So the listener keeps two
//! secrets in a file that only its user can read. A connection begins with the first, and the listener answers with the
//! second, which another user who has taken over the port cannot do.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use moai_net::Identity;
use moai_script::create_secret_file;
use sha2::{Digest, Sha256};

const TIME_TO_SEND_SECRET: Duration = Duration::from_secs(5);
const MAX_HANDSHAKES: usize = 16;
/// A peer that takes nothing for this long is dropped, so that it cannot hold up a game.
const TIME_TO_WRITE: Duration = Duration::from_secs(2);

/// Dropping it removes the key, so nothing can connect any more.
pub struct DebugPort {
    pub number: u16,
    pub key_file: PathBuf,
}

fn key_file(port: u16) -> io::Result<PathBuf> {
    let system = choose_native_strategy().map_err(io::Error::other)?;
    Ok(system.cache_dir().join("moai-host").join(format!("debug-{port}.key")))
}

fn expect_secret(stream: &mut TcpStream, secret: &[u8]) -> io::Result<()> {
    let mut given = vec![0; secret.len()];
    stream.set_read_timeout(Some(TIME_TO_SEND_SECRET))?;
    stream.read_exact(&mut given)?;
    if Sha256::digest(given) != Sha256::digest(secret) {
        return Err(io::Error::other("another program has that port"));
    }
    stream.set_read_timeout(None)?;
    stream.set_nodelay(true).and_then(|()| stream.set_write_timeout(Some(TIME_TO_WRITE)))
}

impl DebugPort {
    /// Listens on a thread of its own, and passes on each connection that has the key. With 0 the system picks a port.
    pub fn listen(port: u16, accept: impl Fn(TcpStream) + Send + Sync + 'static) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let number = listener.local_addr()?.port();
        // The public half of a new pair is as random as a secret must be.
        let (key_file, secrets) = (key_file(number)?, [(); 2].map(|()| Identity::generate().public_key().to_string()));
        _ = fs::remove_file(&key_file);
        create_secret_file(&key_file, &secrets.concat())?;
        let check = Arc::new(move |mut stream: TcpStream| {
            let [theirs, ours] = secrets.each_ref().map(String::as_bytes);
            expect_secret(&mut stream, theirs).and_then(|()| stream.write_all(ours)).map(|()| accept(stream))
        });
        let serve = move || {
            for stream in listener.incoming().flatten().filter(|_| Arc::strong_count(&check) <= MAX_HANDSHAKES) {
                let check = Arc::clone(&check);
                _ = thread::Builder::new().spawn(move || check(stream));
            }
        };
        thread::Builder::new().name("debug port".into()).spawn(serve)?;
        Ok(Self { number, key_file })
    }
}

impl Drop for DebugPort {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.key_file);
    }
}

/// Connects to a [`DebugPort`] of this user. Its key is in the usual place, unless a file is given.
pub fn connect(port: u16, file: Option<&Path>) -> io::Result<TcpStream> {
    let no_key = |_| io::Error::other("no game of this user has that port; start one with --debug-port");
    let key = file.map_or_else(|| fs::read(key_file(port)?), fs::read).map_err(no_key)?;
    let (ours, theirs) = key.split_at(key.len() / 2);
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.write_all(ours).and_then(|()| expect_secret(&mut stream, theirs)).map(|()| stream)
}
