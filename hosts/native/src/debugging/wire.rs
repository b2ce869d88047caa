//! The framing of the Debug Adapter Protocol: a `Content-Length` header, and then JSON.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

const MAX_HEADER_LINE: u64 = 1024;
const MAX_MESSAGE: u64 = 16 << 20;

/// Returns the next message, or what is wrong with it. `None` is the end of the stream.
pub fn read(from: &mut impl BufRead) -> Option<Result<Value, String>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        from.take(MAX_HEADER_LINE).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // After a message whose length was too short, the rest of that message comes before the header.
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => length = number.trim().parse::<u64>().ok(),
            (None, Some(length)) if line.is_empty() => return read_body(from, length),
            (None, None) if line.is_empty() => return Some(Err("a message has no Content-Length".into())),
            _ => {}
        }
    }
}

fn read_body(from: &mut impl Read, length: u64) -> Option<Result<Value, String>> {
    if length > MAX_MESSAGE {
        return Some(Err(format!("a message has more than {} MiB", MAX_MESSAGE >> 20)));
    }
    let mut body = vec![0; length as usize];
    from.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|cause| format!("a message is not JSON: {cause}")))
}

pub fn write(to: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    to.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).and_then(|()| to.flush())
}
