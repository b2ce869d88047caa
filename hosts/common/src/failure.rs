//! The error type of the hosts.

use std::process::ExitCode;

use moai_script::log_line;

/// Why the host could not do what was asked. The text is for the user, and says what to do about it.
#[derive(Debug)]
pub enum Failure {
    Usage(String),
    System(String),
}

impl Failure {
    /// Logs the error, and returns the exit status for it.
    pub fn report(self) -> ExitCode {
        self.log().into()
    }

    /// Logs the error, and ends the process.
    pub fn exit(self) -> ! {
        std::process::exit(self.log().into())
    }

    pub fn text(&self) -> &str {
        let (Self::Usage(text) | Self::System(text)) = self;
        text
    }

    fn log(self) -> u8 {
        log_line!("error: {}", self.text());
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }
}
