//! Times a server's frames in real time, in rounds with the script's global `isBusy` false and true by turns. It takes
//! `moai-server`'s arguments, and `scripts/race-online` runs it.

use std::process::ExitCode;
use std::time::Instant;

use moai_host_common::{Failure, Game};
use moai_host_native::{Cli, wait_for_frame};

const ROUNDS: usize = 5;
/// The calls of a busy round end during these.
const UNTIMED_FRAMES: usize = 60;
const TIMED_FRAMES: usize = 200;

fn measure(game: &mut Game) -> Result<(), Failure> {
    let mut times = [Vec::new(), Vec::new()];
    for is_busy in [false, true].repeat(ROUNDS) {
        game.runtime.run_code(&format!("isBusy = {is_busy}"));
        for frame in 0..UNTIMED_FRAMES + TIMED_FRAMES {
            wait_for_frame(game);
            let began = Instant::now();
            game.run_frame(None, None)?;
            times[usize::from(is_busy)].extend((frame >= UNTIMED_FRAMES).then(|| began.elapsed()));
        }
    }
    for (name, mut times) in ["quiet", "busy"].into_iter().zip(times) {
        times.sort();
        let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64());
        println!("{name} {median} {p99}");
    }
    Ok(())
}

fn main() -> ExitCode {
    Cli::for_server().map_or_else(Failure::report, |cli| moai_host_native::run(&cli, measure))
}
