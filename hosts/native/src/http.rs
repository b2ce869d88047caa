//! Just enough HTTP for the health port and `--web`: one `GET` or `HEAD` a connection, bounded in size, time and number.
//!
//! `tiny_http` bounds none of the three, and `hyper` needs an asynchronous runtime.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const MAX_CONNECTIONS: usize = 64;
const MAX_REQUEST_BYTES: usize = 8192;
const TIMEOUT: Duration = Duration::from_secs(2);
/// Accepting fails again at once while the process is out of file descriptors.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub struct Request<'a> {
    /// Without its query.
    pub path: &'a str,
    /// The `Host` header, or nothing.
    pub host: &'a str,
}

pub struct Response {
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub const OK: &str = "200 OK";

    pub fn text(status: &'static str, text: &str) -> Self {
        Self { status, content_type: "text/plain", body: text.into() }
    }
}

/// Each connection has a thread, so a slow client delays nobody.
pub fn serve(listener: TcpListener, page: impl Fn(&Request) -> Response + Send + Sync + 'static) -> io::Result<()> {
    let page = Arc::new(page);
    let accept = move || {
        for stream in listener.incoming() {
            match stream {
                Ok(stream) if Arc::strong_count(&page) <= MAX_CONNECTIONS => {
                    let page = Arc::clone(&page);
                    let _ = thread::Builder::new().spawn(move || answer(stream, &*page));
                }
                Ok(_) => {}
                Err(_) => thread::sleep(PAUSE_AFTER_FAILURE),
            }
        }
    };
    thread::Builder::new().name("http".into()).spawn(accept).map(drop)
}

fn answer(mut stream: TcpStream, page: &impl Fn(&Request) -> Response) -> io::Result<()> {
    let request = read_head(&mut stream)?;
    let mut words = request.split_whitespace();
    let (method, target) = (words.next(), words.next().unwrap_or_default());
    let mut headers = request.lines().filter_map(|line| line.split_once(':'));
    let host = headers.find(|(name, _)| name.eq_ignore_ascii_case("host")).unwrap_or_default().1.trim();
    let Response { status, content_type, body } = match method {
        Some("GET" | "HEAD") => page(&Request { path: target.split_once('?').map_or(target, |(path, _)| path), host }),
        _ => Response::text("405 Method Not Allowed", "Only GET and HEAD are answered.\n"),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\
         Allow: GET, HEAD\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.set_write_timeout(Some(TIMEOUT))?;
    stream.write_all(&[head.as_bytes(), if method == Some("HEAD") { &[] } else { &body }].concat())
}

/// Reads a request up to its blank line. Closing with part of a request unread would reset the connection.
fn read_head(stream: &mut TcpStream) -> io::Result<String> {
    let (deadline, mut buffer, mut length) = (Instant::now() + TIMEOUT, [0; MAX_REQUEST_BYTES], 0);
    loop {
        // After the deadline the timeout is zero, which is an error and so ends the request.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match stream.read(&mut buffer[length..])? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            count => length += count,
        }
        let head = String::from_utf8_lossy(&buffer[..length]);
        if head.contains("\n\r\n") || head.contains("\n\n") {
            return Ok(head.into_owned());
        }
    }
}
