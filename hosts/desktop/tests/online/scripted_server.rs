//! An HTTP server that misbehaves as no real one can be made to, and counts its requests.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

pub struct ScriptedServer {
    pub url: String,
    paths: Arc<Mutex<Vec<String>>>,
}

impl ScriptedServer {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), paths: Arc::default() };
        let paths = Arc::clone(&server.paths);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let paths = Arc::clone(&paths);
                thread::spawn(move || answer(stream, &paths));
            }
        });
        server
    }

    /// The paths of the requests so far.
    pub fn paths(&self) -> Vec<String> {
        self.paths.lock().unwrap().clone()
    }
}

fn answer(mut stream: TcpStream, paths: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    paths.lock().unwrap().push(path.into());
    let count = paths.lock().unwrap().len();
    let mut begin =
        |headers: &str| stream.write_all(format!("HTTP/1.1 200 OK\r\nConnection: close\r\n{headers}\r\n").as_bytes());
    match path {
        "/echo" => {
            begin(&format!("Content-Type: {}\r\n", header("content-type: "))).and_then(|()| stream.write_all(&body))
        }
        "/huge" => begin("Content-Length: 999999999999\r\n"),
        "/short" => begin("Content-Length: 100\r\n").and_then(|()| stream.write_all(b"half")),
        "/short-chunks" => begin("Transfer-Encoding: chunked\r\n").and_then(|()| stream.write_all(b"4\r\nhalf\r\n")),
        "/short-gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
            encoder.write_all(&[b'a'; 1000])?;
            begin("Content-Encoding: gzip\r\n").and_then(|()| stream.write_all(&encoder.finish()?[..500]))
        }
        "/endless" => begin("").and_then(|()| io::copy(&mut io::repeat(b'a'), &mut stream).map(drop)),
        "/endless-head" => stream
            .write_all(b"HTTP/1.1 200 OK\r\nA: ")
            .and_then(|()| io::copy(&mut io::repeat(b'a'), &mut stream).map(drop)),
        "/bomb" => {
            begin("Content-Encoding: gzip\r\n")?;
            io::copy(&mut io::repeat(0), &mut GzEncoder::new(stream, Compression::fast())).map(drop)
        }
        "/drip" => {
            begin("")?;
            loop {
                stream.write_all(b"a")?;
                thread::sleep(Duration::from_millis(20));
            }
        }
        "/silent" => {
            _ = reader.read(&mut [0]);
            paths.lock().unwrap().push("hung up".into());
            Ok(())
        }
        "/endless-error" => stream
            .write_all(b"HTTP/1.1 500 Error\r\n\r\n")
            .and_then(|()| io::copy(&mut io::repeat(b'a'), &mut stream).map(drop)),
        "/no-content" => stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n"),
        "/garbage" => stream.write_all(b"\0\x01 this is not HTTP\r\n\r\n"),
        _ => begin("").and_then(|()| write!(stream, "reply {count}")),
    }
}
