//! Loads a real server with 256 clients on loopback, in several worlds, and prints its figures.
//!
//! ```sh
//! cargo build --release && cargo run --release -p moai-net --example replication_load target/release/moai-host
//! ```
//!
//! Each world takes about five minutes. Further arguments:
//! - The names of [`WORLDS`], to run only those.
//! - `steer`: each client also steers an entity, with an input in each of its steps.
//! - `against=HOST`: the ratio is to another build in the same world.

mod load;
mod player;

use std::error::Error;

use self::load::{CLIENTS, Figures, Load, Turn};

struct World {
    name: &'static str,
    /// Options of `server.lua`. The ratio is to a world with the same views and no idle entities.
    views: &'static str,
    idle: &'static str,
}

const WORLDS: [World; 4] = [
    // Its ratio is of two servers that are alike, and so shows how far one can be trusted.
    World { name: "moving", views: "", idle: "" },
    World { name: "idle-elsewhere", views: "", idle: "elsewhere" },
    World { name: "idle-in-view", views: "still", idle: "among" },
    World { name: "idle-passing", views: "", idle: "among" },
];

const JOINING: Turn = Turn { settling: 180, measured: 1 };
const UNBROKEN: Turn = Turn { settling: 60, measured: 1200 };
/// A machine's speed wanders by more than is to be measured, so two servers are compared in many short turns.
const SHORT: Turn = Turn { settling: 0, measured: 10 };
const ROUNDS: usize = 24;
/// One process is a few percent faster than the next, mostly in its compiled Lua, so many pairs are.
const PAIRS: usize = 16;
/// For a 95% interval from that many.
const STUDENTS_T: f64 = 2.131;

/// The ratio of their mean steps.
fn compare(mut subject: Load, mut control: Load) -> Result<f64, Box<dyn Error>> {
    let (mut ours, mut theirs) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        let (our_turn, their_turn) = (subject.take_turn(SHORT)?, control.take_turn(SHORT)?);
        if our_turn.updates_per_snapshot < 0.9 * their_turn.updates_per_snapshot {
            return Err("the server has sent less than the one that it is compared with".into());
        }
        (ours, theirs) = (ours + our_turn.mean_step, theirs + their_turn.mean_step);
    }
    Ok(ours / theirs)
}

fn mean_and_margin(ratios: &[f64]) -> (f64, f64) {
    let count = ratios.len() as f64;
    let mean = ratios.iter().sum::<f64>() / count;
    let variance = ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, STUDENTS_T * (variance / count).sqrt())
}

const HEADINGS: &str = "                peers steps/s % core ms/step p99 cpu p99 wall updates B each    MB   ratio";

fn print_row(name: &str, figures: &Figures, (ratio, margin): (f64, f64)) {
    let &Figures { peers, step_rate, updates_per_snapshot, bytes_per_update, megabytes, .. } = figures;
    let share = 100.0 * figures.mean_step * 60.0;
    let [mean, p99, p99_wall] = [figures.mean_step, figures.p99_step, figures.p99_wall].map(|seconds| 1e3 * seconds);
    print!("{name:16}{peers:5}{step_rate:8.1}{share:7.1}{mean:8.2}{p99:8.2}{p99_wall:9.2}");
    println!("{updates_per_snapshot:8.0}{bytes_per_update:7.2}{megabytes:6.0}{ratio:8.3} ± {margin:.3}");
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let host = arguments.next().ok_or("give the path of a moai-host or a moai-server")?;
    let (mut worlds, mut input, mut rival) = (Vec::new(), "", None);
    for argument in arguments {
        if argument == "steer" {
            input = "steer";
        } else if let Some(path) = argument.strip_prefix("against=") {
            rival = Some(path.to_owned());
        } else {
            let world = WORLDS.iter().find(|world| world.name == argument);
            worlds.push(world.ok_or(format!("there is no world called {argument}"))?);
        }
    }
    if worlds.is_empty() {
        worlds.extend(&WORLDS);
    }

    // The server's key goes in its working folder.
    let game = std::env::temp_dir().join("moai-replication-load");
    std::fs::create_dir_all(&game)?;
    std::fs::write(game.join("main.lua"), include_str!("server.lua"))?;
    let join = |host: &str, options: &[&str]| {
        let mut load = Load::start(host, &game, options)?;
        let peers = load.take_turn(JOINING)?.peers;
        if peers < CLIENTS as f64 {
            return Err(format!("only {peers} clients have joined").into());
        }
        Ok::<_, Box<dyn Error>>(load)
    };

    println!("{HEADINGS}");
    for &World { name, views, idle } in worlds {
        let subject = || join(&host, &[input, views, idle]);
        let control = || match &rival {
            Some(rival) => join(rival, &[input, views, idle]),
            None => join(&host, &[input, views]),
        };
        let figures = subject()?.take_turn(UNBROKEN)?;
        let ratios = (0..PAIRS).map(|_| compare(subject()?, control()?)).collect::<Result<Vec<_>, _>>()?;
        print_row(name, &figures, mean_and_margin(&ratios));
    }
    Ok(())
}
