//! [`OnlineServices`] for a machine with threads and sockets.
//!
//! One thread, which starts with the first call, runs all requests and all connections to PostgreSQL. SQLite, password
//! hashes and files block, so they run on tokio's pool of threads.

#[cfg(any(test, target_os = "android"))]
mod android_roots;
mod db;
mod http;
mod passwords;
mod tls;

use std::collections::HashMap;
use std::error::Error;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use futures_util::FutureExt;
use moai_online::sql::Batch;
use moai_online::{Call, CallId, OnlineServices, Responder};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::task::{AbortHandle, JoinSet};

use self::db::Databases;
use self::http::HttpClient;
use self::passwords::Passwords;

/// A batch of this many statements is passed on at once, so that the database works while the script makes the next.
const LARGE_BATCH: usize = 100;

enum Command {
    Begin(Call, Responder),
    Cancel(CallId),
    RollBackTransactions,
}

#[derive(Default)]
pub struct NativeOnline {
    queued: Vec<Command>,
    thread: Option<(UnboundedSender<Vec<Command>>, JoinHandle<()>)>,
}

impl OnlineServices for NativeOnline {
    fn begin(&mut self, call: Call, responder: Responder) {
        if self.thread.is_none() {
            match start_thread() {
                Ok(thread) => self.thread = Some(thread),
                Err(cause) => return responder.fail(format!("cannot start a thread: {cause}")),
            }
        }
        let count_runs = |batch: &Batch| batch.statements.iter().map(|statement| statement.runs.len()).sum::<usize>();
        let is_large = matches!(&call, Call::Sql(batch) if count_runs(batch) >= LARGE_BATCH);
        self.queued.push(Command::Begin(call, responder));
        if is_large {
            self.flush();
        }
    }

    fn cancel(&mut self, id: CallId) {
        self.queued.extend(self.thread.as_ref().map(|_| Command::Cancel(id)));
    }

    fn roll_back_transactions(&mut self) {
        self.queued.extend(self.thread.as_ref().map(|_| Command::RollBackTransactions));
    }

    fn flush(&mut self) {
        if let Some((commands, _)) = self.thread.as_ref().filter(|_| !self.queued.is_empty()) {
            _ = commands.send(std::mem::take(&mut self.queued));
        }
    }
}

impl Drop for NativeOnline {
    fn drop(&mut self) {
        self.flush();
        if let Some((commands, thread)) = self.thread.take() {
            drop(commands);
            _ = thread.join();
        }
    }
}

fn start_thread() -> io::Result<(UnboundedSender<Vec<Command>>, JoinHandle<()>)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (sender, mut commands) = mpsc::unbounded_channel::<Vec<Command>>();
    let run = move || {
        #[cfg(target_os = "linux")]
        lower_priority();
        runtime.block_on(async {
            let mut services = Services::default();
            while let Some(commands) = commands.recv().await {
                commands.into_iter().for_each(|command| services.handle(command));
            }
            services.requests.shutdown().await;
            services.databases.finish().await;
        });
        // Looking a name up cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_background();
    };
    Ok((sender, thread::Builder::new().name("online".into()).spawn(run)?))
}

/// Keeps this thread, and those that it starts, from taking the game's core in the middle of a step. Linux lets a
/// thread that wakes up preempt another, unless it is of the batch class.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn lower_priority() {
    /// It leaves a third of a normal thread's share, so a busy machine does not starve a query into its time-out.
    const NICENESS: libc::c_int = 5;
    // SAFETY: `sched_param` has only integers, and outlives the call. Both calls change only this thread, and a failure
    // leaves it as it was.
    unsafe {
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_BATCH, &std::mem::zeroed());
        libc::nice(NICENESS);
    }
}

/// What the thread owns.
#[derive(Default)]
struct Services {
    client: Arc<HttpClient>,
    requests: JoinSet<CallId>,
    handles: HashMap<CallId, AbortHandle>,
    databases: Databases,
    passwords: Passwords,
}

impl Services {
    fn handle(&mut self, command: Command) {
        while let Some(finished) = self.requests.try_join_next() {
            _ = finished.map(|id| self.handles.remove(&id));
        }
        match command {
            Command::Begin(Call::Http(request), responder) => {
                let (id, answered) = (responder.id(), Arc::clone(&self.client).answer(*request, responder));
                self.handles.insert(id, self.requests.spawn(answered.map(move |()| id)));
            }
            Command::Cancel(id) => self.handles.remove(&id).iter().for_each(AbortHandle::abort),
            Command::RollBackTransactions => self.databases.roll_back_transactions(),
            Command::Begin(Call::Sql(batch), responder) => self.databases.run(batch, responder),
            Command::Begin(Call::CloseDatabase(database), responder) => self.databases.close(&database, responder),
            Command::Begin(Call::HashPassword { password }, responder) => self.passwords.hash(password, responder),
            Command::Begin(Call::VerifyPassword { hash, password }, responder) => {
                self.passwords.verify(hash, password, responder);
            }
        }
    }
}

/// Runs work that blocks on another thread.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err("a worker thread has failed".into()))
}

/// Returns the text of an error's innermost cause. The outer ones only name the layers of a library.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
