//! The flags that limit the memory and time that scripts may use.

use std::time::Duration;

use clap::Args;
use moai_script::ResourceLimits;

/// The runtime's own Lua code takes about 1 MiB.
const MIN_MEBIBYTES: u32 = 8;
const MIN_TIME: Duration = Duration::from_millis(10);

#[derive(Debug, Args)]
#[command(next_help_heading = "Caps")]
pub(crate) struct LimitFlags {
    /// Stop a handler that takes Lua's memory past this many MiB [default: 0, which is no cap]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    max_lua_memory: Option<u32>,

    /// Stop a handler, listener or coroutine that runs this long without yielding [default: 0, which is no cap]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_handler_time: Option<Duration>,
}

impl LimitFlags {
    /// A handler may be paused for any time under a debugger.
    pub(crate) fn to_limits(&self, has_debugger: bool) -> ResourceLimits {
        ResourceLimits {
            lua_mebibytes: self.max_lua_memory.filter(|&mebibytes| mebibytes > 0),
            handler_time: self.max_handler_time.filter(|time| !time.is_zero() && !has_debugger),
        }
    }
}

fn mebibytes(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|&count| count == 0 || count >= MIN_MEBIBYTES);
    count.ok_or_else(|| format!("give a whole number of MiB from {MIN_MEBIBYTES} up, or 0 for no cap"))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = time.filter(|time| time.is_zero() || *time >= MIN_TIME);
    time.ok_or_else(|| format!("give a number of seconds from {} up, or 0 for no cap", MIN_TIME.as_secs_f64()))
}
