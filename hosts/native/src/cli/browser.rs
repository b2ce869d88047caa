//! The part of the command line for `--web`.

use std::path::PathBuf;

use clap::Args;
use moai_host_common::Failure;

use super::{Cli, MAIN_SCRIPT, existing, script_at};

/// Saves are kept for each port, so the usual port is fixed.
const DEFAULT_PORT: u16 = 8650;

#[derive(Debug, Args)]
pub(super) struct BrowserFlags {
    /// Serve the game to this machine's browser, and reload the page when a file is saved
    #[arg(long, conflicts_with_all = [
        "console", "dir", "frames", "headless", "net_sim", "offscreen", "record", "replay", "screenshot", "seed",
        "server", "server_ip", "server_port", "strings",
    ])]
    web: bool,

    /// The port for --web; with 0 the system picks one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT, requires = "web")]
    web_port: u16,
}

/// What `--web` serves, and the flags that the page passes on to the game.
pub struct WebFlags {
    pub port: u16,
    /// It is absolute, and its folder is the game's.
    pub script: PathBuf,
    pub connect: Option<String>,
    pub server_key: Option<String>,
    pub arguments: Vec<String>,
    pub touch_controls: Option<bool>,
    pub strict: bool,
}

impl Cli {
    /// Returns `None` without `--web`.
    pub fn web_flags(&self) -> Result<Option<WebFlags>, Failure> {
        let script = match &self.scripts[..] {
            _ if !self.browser.web => return Ok(None),
            [] => MAIN_SCRIPT.into(),
            [script] if script.extension().is_none_or(|end| end != "pak") => script_at(script),
            _ => return Err(Failure::Usage("--web takes one script, or one folder".into())),
        };
        let settings = self.network.settings()?;
        let connect = self.network.destination().map(|mut server| {
            server.port = server.port.or(settings.port);
            server.to_string()
        });
        Ok(Some(WebFlags {
            port: self.browser.web_port,
            script: existing(&script)?,
            connect,
            server_key: settings.server_key.map(|key| key.to_string()),
            arguments: self.arguments.clone(),
            touch_controls: self.touch_controls(),
            strict: self.strict,
        }))
    }
}
