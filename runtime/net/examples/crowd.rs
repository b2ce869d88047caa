//! Joins a server with many clients, which each send an input in every step. `scripts/race-colyseus` runs it.
//!
//! The arguments are the server's address and the number of clients.

#[path = "replication_load/player.rs"]
mod player;

use std::error::Error;
use std::time::{Duration, Instant};

use self::player::{Player, kinds};

const STEP: Duration = Duration::from_nanos(16_666_667);
/// A server takes 500 key exchanges a second.
const JOINS_PER_STEP: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [address, count] = &arguments[..] else { return Err("give an address and a number of clients".into()) };
    let (address, count, kinds) = (address.parse()?, count.parse::<usize>()?, kinds()?);
    let (mut players, mut due) = (Vec::new(), Instant::now());
    loop {
        for _ in 0..JOINS_PER_STEP.min(count - players.len()) {
            // One client reads every snapshot, which shows that they can be read.
            players.push(Player::new(address, players.is_empty())?);
        }
        players.iter_mut().try_for_each(|player| player.step(&kinds, STEP.as_secs_f64()))?;
        due = (due + STEP).max(Instant::now() - 4 * STEP);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
