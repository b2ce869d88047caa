//! Runs batches of statements on pools of connections. A transaction keeps one connection from its first batch to its
//! last, and is rolled back at its first failure.

mod postgres;
mod postgres_values;
mod results;
mod sqlite;
mod syntax;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use moai_online::sql::{Batch, Database, Ending, Isolation, Location, Mode, Rows, Statement};
use moai_online::{Event, Responder};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::{Mutex, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

use self::postgres::Postgres;
use self::sqlite::Sqlite;

const MAX_DATABASES: usize = 64;
const ROLLED_BACK: &str =
    "the transaction has been rolled back, because it was idle for longer than the time-out, or the game restarted";
const BEHIND_TRANSACTION: &str = "the database is held by a coroutine's transaction, which cannot end while the whole \
                                  game waits for this call; make it from a MOAICoroutine";
/// A database stops a statement at the time-out. If it has said nothing this much later, its answer is given up.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone)]
enum Failure {
    Conflict(String),
    Other(String),
}

impl<T: Into<String>> From<T> for Failure {
    fn from(reason: T) -> Self {
        Self::Other(reason.into())
    }
}

type Work = (Batch, Responder);

struct OpenTransaction {
    database: Database,
    queue: UnboundedSender<Work>,
    /// How many batches it has been given.
    batches: u32,
}

#[derive(Default)]
pub(crate) struct Databases {
    pools: HashMap<Database, Arc<Pool>>,
    transactions: HashMap<u64, OpenTransaction>,
    sessions: JoinSet<()>,
}

impl Databases {
    pub(crate) fn run(&mut self, batch: Batch, responder: Responder) {
        while self.sessions.try_join_next().is_some() {}
        let transaction = batch.transaction;
        let queue = match transaction.filter(|transaction| transaction.begin.is_none()) {
            // The runtime may have refused a batch. Dropping the queue then rolls the transaction back.
            Some(transaction) => (self.transactions.remove(&transaction.id))
                .filter(|open| open.batches == transaction.batches_before)
                .map(|open| open.queue)
                .ok_or(ROLLED_BACK.into()),
            None if batch.is_blocking && self.is_held_by_transactions(&batch.database) => {
                Err(BEHIND_TRANSACTION.into())
            }
            None => self.begin_session(&batch.database),
        };
        let queue = match queue {
            Ok(queue) => queue,
            Err(reason) => return responder.fail(reason),
        };
        let goes_on =
            transaction.filter(|transaction| transaction.end.is_none()).map(|it| (it, batch.database.clone()));
        if let Err(mpsc::error::SendError((_, responder))) = queue.send((batch, responder)) {
            responder.fail(ROLLED_BACK);
        } else if let Some((transaction, database)) = goes_on {
            self.transactions.retain(|_, open| !open.queue.is_closed());
            let batches = transaction.batches_before + 1;
            self.transactions.insert(transaction.id, OpenTransaction { database, queue, batches });
        }
    }

    /// Whether open transactions have all of a database's connections, or will get them first.
    fn is_held_by_transactions(&self, database: &Database) -> bool {
        let holders = self.transactions.values().filter(|open| open.database == *database && !open.queue.is_closed());
        self.pools.get(database).is_some_and(|pool| holders.count() >= pool.size)
    }

    pub(crate) fn roll_back_transactions(&mut self) {
        self.transactions.clear();
    }

    fn begin_session(&mut self, database: &Database) -> Result<UnboundedSender<Work>, String> {
        if !self.pools.contains_key(database) {
            self.pools.retain(|_, pool| Arc::strong_count(pool) > 1 || pool.has_connections());
            if self.pools.len() == MAX_DATABASES {
                return Err(format!("{MAX_DATABASES} databases are open already; close one"));
            }
            self.pools.insert(database.clone(), Arc::new(Pool::new(database.clone())));
        }
        let (queue, work) = mpsc::unbounded_channel();
        self.sessions.spawn(run_session(Arc::clone(&self.pools[database]), work));
        Ok(queue)
    }

    pub(crate) fn close(&mut self, database: &Database, responder: Responder) {
        let pool = self.pools.remove(database);
        self.sessions.spawn(async move {
            if let Some(pool) = pool {
                pool.close().await;
            }
            responder.answer(Event::Flag(true));
        });
    }

    /// Runs the batches that have been given, and rolls back the transactions that are left open.
    pub(crate) async fn finish(mut self) {
        self.roll_back_transactions();
        self.sessions.join_all().await;
        for pool in self.pools.into_values() {
            pool.close().await;
        }
    }
}

struct Pool {
    database: Database,
    size: usize,
    /// Sessions get their turns in the order in which they began.
    turns: Semaphore,
    idle: Mutex<Vec<Connection>>,
}

impl Pool {
    fn new(database: Database) -> Self {
        let size = if let Location::Postgres(_) = database.location { database.connections } else { 1 };
        Self { database, size, turns: Semaphore::new(size), idle: Mutex::default() }
    }

    fn has_connections(&self) -> bool {
        self.idle.try_lock().map_or(true, |idle| !idle.is_empty())
    }

    /// Returns an idle connection that is still alive, or else a new one.
    async fn connect(&self) -> Result<Connection, Failure> {
        let mut idle = self.idle.lock().await;
        idle.retain(Connection::is_usable);
        if let Some(connection) = idle.pop() {
            return Ok(connection);
        }
        drop(idle);
        Ok(match &self.database.location {
            Location::Postgres(url) => Connection::Postgres(Box::new(Postgres::connect(url, &self.database).await?)),
            _ => Connection::Sqlite(Sqlite::open(self.database.clone()).await?),
        })
    }

    async fn close(&self) {
        let _turns = self.turns.acquire_many(self.size as u32).await;
        self.idle.lock().await.clear();
    }
}

/// Runs one batch, or all those of a transaction.
async fn run_session(pool: Arc<Pool>, mut queue: UnboundedReceiver<Work>) {
    let (limit, mut failure) = (pool.database.timeout, Failure::from(ROLLED_BACK));
    match timeout(limit, pool.turns.acquire()).await {
        Ok(_turn) => match pool.connect().await {
            Ok(mut connection) => {
                let outcome = run_batches(&mut connection, &mut queue, &pool.database).await;
                failure = outcome.err().unwrap_or(failure);
                pool.idle.lock().await.push(connection);
            }
            Err(cause) => failure = cause,
        },
        Err(_) => {
            failure = format!("the database is busy: no connection was free for {} s", limit.as_secs_f64()).into()
        }
    }
    queue.close();
    while let Some((_, responder)) = queue.recv().await {
        report(responder, failure.clone());
    }
}

async fn run_batches(
    connection: &mut Connection,
    queue: &mut UnboundedReceiver<Work>,
    database: &Database,
) -> Result<(), Failure> {
    let mut is_open = false;
    let outcome = loop {
        let Ok(Some((batch, responder))) = timeout(database.timeout, queue.recv()).await else { break Ok(()) };
        let is_last = batch.transaction.is_none_or(|transaction| transaction.end.is_some());
        is_open = batch.transaction.is_some();
        match connection.run(batch).await {
            Ok(rows) => responder.answer(Event::Rows(rows)),
            Err(failure) => break Err((responder, failure)),
        }
        if is_last {
            return Ok(());
        }
    };
    if is_open {
        connection.roll_back().await;
    }
    outcome.map_err(|(responder, failure)| {
        report(responder, failure.clone());
        failure
    })
}

fn report(responder: Responder, failure: Failure) {
    responder.answer(match failure {
        Failure::Conflict(reason) => Event::Conflict(reason),
        Failure::Other(reason) => Event::Failed(reason),
    });
}

enum Connection {
    Sqlite(Sqlite),
    Postgres(Box<Postgres>),
}

/// A batch, as a connection runs it.
struct Steps {
    begin: Option<Begin>,
    statements: Vec<Statement>,
    end: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Begin {
    Transaction(Isolation),
    /// A transaction of one query that may write, so that it is undone if its rows are refused.
    Query,
}

impl Connection {
    fn is_usable(&self) -> bool {
        match self {
            Self::Sqlite(_) => true,
            Self::Postgres(postgres) => postgres.is_usable(),
        }
    }

    async fn run(&mut self, Batch { transaction, statements, .. }: Batch) -> Result<Rows, Failure> {
        let (is_postgres, mut may_write) = (matches!(self, Self::Postgres(_)), false);
        for Statement { sql, mode, .. } in &statements {
            syntax::check(sql, *mode == Mode::Script, is_postgres)?;
            may_write |= *mode == Mode::Query && syntax::may_change_rows(sql, is_postgres);
        }
        let (begin, end) = match transaction {
            Some(transaction) => (transaction.begin.map(Begin::Transaction), transaction.end),
            None if may_write => (Some(Begin::Query), Some(Ending::Commit)),
            None => (None, None),
        };
        let end = end.map(|end| if end == Ending::Commit { "commit" } else { "rollback" });
        let steps = Steps { begin, statements, end };
        let outcome = match self {
            Self::Sqlite(sqlite) => sqlite.run(steps).await,
            Self::Postgres(postgres) => postgres.run(steps).await,
        };
        if outcome.is_err() && begin == Some(Begin::Query) {
            self.roll_back().await;
        }
        outcome
    }

    async fn roll_back(&mut self) {
        match self {
            Self::Sqlite(sqlite) => sqlite.roll_back().await,
            Self::Postgres(postgres) => postgres.roll_back().await,
        }
    }
}
