//! HTTP requests and replies.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use moai_assets::Vfs;
use serde::{Deserialize, Serialize};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
pub const DEFAULT_MAX_BYTES: u64 = 16 << 20;
/// What servers commonly accept.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// The client works these out. A wrong value would let a body be read as a second request.
const FRAMING_HEADERS: [&str; 2] = ["content-length", "transfer-encoding"];

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub url: String,
    /// Their names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// For the whole exchange, with its redirects.
    pub timeout: Duration,
    /// The most that the reply's body may have, once it is decompressed.
    pub max_bytes: u64,
    pub follows_redirects: bool,
    /// Where on the disk the body goes, and not into memory, if it [is a whole file](is_whole_file).
    pub file: Option<PathBuf>,
    pub tls: Option<TlsFiles>,
    /// Cookies in curl's file format. With them, the request sends and collects cookies.
    pub cookies: Option<String>,
}

/// PEM files among the game's files. They are read off the game's thread, and no recording holds them.
#[derive(Clone)]
pub struct TlsFiles {
    pub files: Vfs,
    /// Certificate authorities that are trusted besides the system's.
    pub authorities: Vec<String>,
    /// A client certificate, and its key.
    pub identity: Option<(String, String)>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            method: "GET".into(),
            url: String::new(),
            headers: Vec::new(),
            body: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
            max_bytes: DEFAULT_MAX_BYTES,
            follows_redirects: true,
            file: None,
            tls: None,
            cookies: None,
        }
    }
}

impl Request {
    /// Replaces any header of the same name.
    pub fn set_header(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        self.headers.retain(|(other, _)| *other != name);
        if !FRAMING_HEADERS.contains(&name.as_str()) {
            self.headers.push((name, value.into()));
        }
    }

    /// Whether the URL plainly names this machine.
    pub fn is_for_loopback(&self) -> bool {
        let authority = self.url.split_once("://").and_then(|(_, rest)| rest.split(['/', '\\', '?', '#']).next());
        let address = authority.unwrap_or_default().rsplit('@').next().unwrap_or_default();
        let host = address.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(address);
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// Returns why the request must not be sent. The reason repeats no value, since that may be a secret.
    pub fn check(&self) -> Result<(), String> {
        if !is_token(&self.method) {
            return Err("the method is not a word such as GET or POST".into());
        }
        if self.url.contains(char::is_control) {
            return Err("the URL has a line break or another control character".into());
        }
        let mut size = self.url.len();
        for (name, value) in &self.headers {
            if !is_token(name) {
                return Err("a header's name is empty, or has a line break, a space or a colon in it".into());
            }
            if value.contains(|c: char| c.is_ascii_control() && c != '\t') {
                return Err(format!("the header '{name:.60}' has a line break or another control character"));
            }
            size += name.len() + value.len();
        }
        if size > MAX_HEAD_BYTES {
            return Err(format!("the URL and the headers have over {} KiB", MAX_HEAD_BYTES >> 10));
        }
        Ok(())
    }
}

/// Whether the body of a reply may replace a download's file. A 206 has only a part, and a 204 or a 205 has nothing.
pub fn is_whole_file(method: &str, status: u16) -> bool {
    method != "HEAD" && matches!(status, 200..=203 | 207..=299)
}

/// Returns a URL without its user, its password and its fragment. The second part is the query, with its `?`.
pub fn split_url(url: &str) -> (String, &str) {
    let url = url.split('#').next().unwrap_or(url);
    let (location, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let (scheme, rest) = location.split_at(location.find("://").map_or(0, |at| at + "://".len()));
    let authority = rest.split('/').next().unwrap_or(rest);
    (format!("{scheme}{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..]), query)
}

/// Whether a word is a token, as RFC 9110 defines it.
fn is_token(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub status: u16,
    /// The URL after redirects. A host leaves out what comes from the request, so that no recording has it: the URL is
    /// empty if there was no redirect, and a `?` at its end stands for the request's query.
    pub url: String,
    /// Their names are in lower case. The values of a repeated header are joined with commas.
    pub headers: Vec<(String, String)>,
    /// It is empty if the body has gone to a file.
    pub body: Vec<u8>,
    /// The request's cookies, with the changes that the servers have made.
    pub cookies: Option<String>,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Puts back what the host has left out of the URL.
    pub fn complete_url(&mut self, requested: &str) {
        let (location, query) = split_url(requested);
        if self.url.is_empty() {
            self.url = location + query;
        } else if let Some(redirected) = self.url.strip_suffix('?').filter(|rest| !rest.contains('?')) {
            self.url = format!("{redirected}{query}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |url: &str| Request { url: url.into(), ..Request::default() }.is_for_loopback();
        assert!(["http://localhost", "http://a:b@127.0.0.1:80/c", "https://[::1]?a"].into_iter().all(is_loopback));
        assert!(
            !["http://localhost.test", "http://localhost@a.test", "http://a.test\\@localhost"]
                .into_iter()
                .any(is_loopback)
        );
    }

    #[test]
    fn a_line_break_is_refused_wherever_it_is_and_is_not_repeated() {
        let with_header = |name, value| {
            let mut request = Request::default();
            request.set_header(name, value);
            request
        };
        let bad = "secret\r\nx: y";
        for request in [
            with_header("x-name", bad),
            with_header(bad, "x"),
            Request { url: bad.into(), ..Request::default() },
            Request { method: bad.into(), ..Request::default() },
        ] {
            assert!(!request.check().unwrap_err().contains("secret"));
        }
        assert_eq!(with_header("X-Name", "é\tb").check(), Ok(()));
        assert_eq!(with_header("Content-Length", "1").headers, []);
    }
}
