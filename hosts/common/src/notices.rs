//! The third-party notices that `build/notices` puts in each program. `package` finds them in a runtime's file,
//! since it cannot run one that is for another platform.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::Failure;

/// Starts the notices. The rest of its line has the format (1), the program, its version, its platform and the length
/// of the text.
const MARKER: &str = "\u{1}moai-host notices ";

#[derive(Clone, Copy, Debug)]
pub struct Notices<'a> {
    /// `moai-host` or `moai-server`.
    pub program: &'a str,
    pub version: &'a str,
    /// Such as `linux-x86_64`.
    pub platform: &'a str,
    /// Empty if the build could not gather the licences.
    pub text: &'a str,
}

impl<'a> Notices<'a> {
    pub fn find(bytes: &'a [u8]) -> Option<Self> {
        // The marker also occurs without notices, as the constant that this search uses.
        memchr::memmem::find_iter(bytes, MARKER).find_map(|start| Self::parse(&bytes[start + MARKER.len()..]))
    }

    /// Prints the notices that a program has embedded, for `--notices`.
    pub fn print(embedded: &[u8]) -> ExitCode {
        let Some(notices) = Notices::find(embedded).filter(|notices| !notices.text.is_empty()) else {
            return Failure::System("this program was built without its third-party notices".into()).report();
        };
        match io::stdout().write_all(notices.text.as_bytes()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Failure::System(cause.to_string()).report(),
            _ => ExitCode::SUCCESS,
        }
    }

    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes)?);
        let fields: Vec<_> = str::from_utf8(line).ok()?.split(' ').collect();
        let ["1", program, version, platform, length] = fields[..] else { return None };
        let text = str::from_utf8(rest[1..].get(..length.parse().ok()?)?).ok()?;
        let is_a_name = platform.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        is_a_name.then_some(Self { program, version, platform, text })
    }
}
