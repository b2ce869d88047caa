//! A server's process and its clients, which run only when they are given a turn.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use crate::player::{Player, kinds};

pub const CLIENTS: usize = 256;
/// One in this many reads its snapshots. If all did, this process would take most of a core, and all of the cache
/// that it shares with the server.
const READER_SPACING: usize = 16;
/// A thirtieth longer than the server's. What its step costs depends on when the clients run, so they begin each
/// turn anywhere in it, and drift.
const STEP: Duration = Duration::from_nanos(17_222_222);

/// In steps.
#[derive(Clone, Copy)]
pub struct Turn {
    pub settling: u32,
    pub measured: u32,
}

/// Of one turn. Times are in seconds.
pub struct Figures {
    pub peers: f64,
    pub step_rate: f64,
    pub mean_step: f64,
    pub p99_step: f64,
    pub p99_wall: f64,
    pub updates_per_snapshot: f64,
    pub bytes_per_update: f64,
    pub megabytes: f64,
}

impl Figures {
    fn parse(line: &str) -> Option<Self> {
        let mut numbers = line.split_whitespace();
        let mut next = || numbers.next()?.parse().ok();
        Some(Self {
            peers: next()?,
            step_rate: next()?,
            mean_step: next()?,
            p99_step: next()?,
            p99_wall: next()?,
            updates_per_snapshot: next()?,
            bytes_per_update: next()?,
            megabytes: next()?,
        })
    }
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Load {
    server: Process,
    answers: Receiver<String>,
    players: Vec<Player>,
}

impl Load {
    /// `options` are the script's.
    pub fn start(host: &str, game: &Path, options: &[&str]) -> Result<Self, Box<dyn Error>> {
        let server = Command::new(host)
            .args(["--server", "--bind=127.0.0.1", "--port=0", &format!("--max-connections={CLIENTS}")])
            .arg(game)
            .arg("--")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut server = Process(server.map_err(|cause| format!("cannot run {host}: {cause}"))?);

        let mut log = BufReader::new(server.0.stderr.take().ok_or("no log")?).lines().map_while(Result::ok);
        let first = log.next().unwrap_or_default();
        let address = first.strip_prefix("listening on ").and_then(|rest| rest.split(' ').next()?.parse().ok());
        let address = address.ok_or(first)?;
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));

        let output = BufReader::new(server.0.stdout.take().ok_or("no output")?);
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

        let players = (0..CLIENTS).map(|index| Player::new(address, index % READER_SPACING == 0));
        Ok(Self { server, answers, players: players.collect::<Result<_, _>>()? })
    }

    pub fn take_turn(&mut self, Turn { settling, measured }: Turn) -> Result<Figures, Box<dyn Error>> {
        writeln!(self.server.0.stdin.as_ref().ok_or("no input")?, "{settling} {measured}")?;
        let (kinds, mut due) = (kinds()?, Instant::now() - STEP.mul_f64(fastrand::f64()));
        loop {
            match self.answers.try_recv() {
                Ok(line) => return Figures::parse(&line).ok_or_else(|| format!("the server says: {line}").into()),
                Err(TryRecvError::Disconnected) => return Err("the server has ended".into()),
                Err(TryRecvError::Empty) => {}
            }
            let last = due;
            due = Instant::now().max(due + STEP);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            self.players.iter_mut().try_for_each(|player| player.step(&kinds, (due - last).as_secs_f64()))?;
        }
    }
}
