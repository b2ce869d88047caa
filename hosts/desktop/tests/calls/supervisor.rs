//! Runs a script that prints what it is about to do, and says what it was doing if it comes to harm.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

/// Processor time, so that a busy machine changes nothing.
const MAX_SECONDS: f64 = 10.0;
const MAX_KIBIBYTES: u64 = 2 << 20;
/// Linux reports processor time in these.
const TICKS_PER_SECOND: f64 = 100.0;
/// A program that waits for ever uses no processor time.
const MAX_IDLE_POLLS: u32 = 12_000;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const LINES_SHOWN: usize = 12;

/// What it has printed. A crash, a panic, even a caught one, a hang or too much memory is an error.
pub fn supervise(command: &mut Command) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["stdout", "stderr"].map(|name| folder.path().join(name));
    let [stdout, stderr] = paths.each_ref().map(|path| fs::File::create(path).unwrap());
    let mut child = command.stdin(std::process::Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap();
    let (mut printed, mut began, mut idle_polls) = (0, 0.0, 0);
    let harm = loop {
        if let Some(status) = child.try_wait().unwrap() {
            break status.code().is_none_or(|code| code > 1).then(|| format!("it has ended with {status}"));
        }
        let family = family_of(child.id());
        let (length, seconds) = (fs::metadata(&paths[0]).unwrap().len(), family.iter().filter_map(seconds_used).sum());
        idle_polls += 1;
        if std::mem::replace(&mut printed, length) != length {
            (began, idle_polls) = (seconds, 0);
        }
        let is_stuck = seconds - began > MAX_SECONDS || idle_polls > MAX_IDLE_POLLS;
        if is_stuck || family.iter().filter_map(peak_kibibytes).any(|peak| peak > MAX_KIBIBYTES) {
            let ids: Vec<_> = family.iter().map(u32::to_string).collect();
            Command::new("sh").args(["-c", &format!("kill -s KILL {}", ids.join(" "))]).status().unwrap();
            child.wait().unwrap();
            break Some(if is_stuck { "it has taken over 10 s" } else { "it has taken over 2 GiB" }.into());
        }
        std::thread::sleep(POLL_INTERVAL);
    };
    let [stdout, stderr] = paths.map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
    match panic_in(&stderr).or_else(|| panic_in(&stdout)).or(harm) {
        Some(harm) => {
            // The long form does not repeat itself, so this may be the only record of the calls.
            let (calls, errors) = (last_lines(&stdout, LINES_SHOWN), last_lines(&stderr, 2));
            Err(format!("{harm}\n{calls}\n{errors}\nAll its output is in {}", folder.keep().display()))
        }
        None => Ok(stdout),
    }
}

pub fn last_lines(text: &str, count: usize) -> String {
    let lines: Vec<_> = text.lines().map(|line| format!("  {line:.200}")).collect();
    lines[lines.len().saturating_sub(count)..].join("\n")
}

fn panic_in(text: &str) -> Option<String> {
    let lines = text[text.find("panicked at")?..].lines().take(2);
    Some(lines.map(|line| format!("{line:.200} ")).collect())
}

fn read_about(process: u32, name: &str) -> Option<String> {
    fs::read_to_string(PathBuf::from("/proc").join(process.to_string()).join(name)).ok()
}

/// `moai-host test` runs its case in a further process.
fn family_of(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: Vec<_> =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    children.join(" ").split_whitespace().filter_map(|child| child.parse().ok()).chain([process]).collect()
}

fn seconds_used(&process: &u32) -> Option<f64> {
    let status = read_about(process, "stat")?;
    let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    Some(user_and_system.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / TICKS_PER_SECOND)
}

fn peak_kibibytes(&process: &u32) -> Option<u64> {
    read_about(process, "status")?.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
