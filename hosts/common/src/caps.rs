//! The flags that cap what scripts may take.

use std::time::Duration;

use clap::Args;
use moai_script::Caps;

/// The runtime's own Lua code takes about one.
const LEAST_MEBIBYTES: u32 = 8;
const LEAST_TIME: Duration = Duration::from_millis(10);

#[derive(Debug, Args)]
#[command(next_help_heading = "Caps")]
pub(crate) struct CapFlags {
    /// Stop a handler that takes Lua's memory past this many MiB [default: 0, which is no cap]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    max_lua_memory: Option<u32>,

    /// Stop a handler, listener or coroutine that runs this long without yielding [default: 0, which is no cap]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_handler_time: Option<Duration>,
}

impl CapFlags {
    pub(crate) fn caps(&self) -> Caps {
        Caps {
            lua_mebibytes: self.max_lua_memory.filter(|&mebibytes| mebibytes > 0),
            handler_time: self.max_handler_time.filter(|time| !time.is_zero()),
        }
    }
}

fn mebibytes(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|&count| count == 0 || count >= LEAST_MEBIBYTES);
    count.ok_or_else(|| format!("give a whole number of MiB from {LEAST_MEBIBYTES} up, or 0 for no cap"))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = time.filter(|time| time.is_zero() || *time >= LEAST_TIME);
    time.ok_or_else(|| format!("give a number of seconds from {} up, or 0 for no cap", LEAST_TIME.as_secs_f64()))
}
