//! A connection to an SQLite database. Its work runs on tokio's blocking threads.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use moai_online::sql::{Database, Isolation, Location, MAX_RESULT_BYTES, Mode, Rows, Statement, Value};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, ErrorCode, OpenFlags};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::results::{Results, check_parameter_count, timed_out};
use super::{Begin, Failure, GRACE, Steps, syntax};
use crate::blocking;

/// How many of SQLite's instructions run between two looks at the clock.
const INSTRUCTIONS_PER_CHECK: i32 = 10_000;
const CACHED_STATEMENTS: usize = 64;
/// The write-ahead log lets other programs read meanwhile, and `full` makes a commit survive a loss of power.
const WRITER_SETTINGS: &str = "pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on";
/// The limit on memory is for the whole process. Reading the schema finds out whether the file is a database.
const SETTINGS: &str = "pragma hard_heap_limit = 1073741824; select count(*) from sqlite_schema";

pub(super) struct Sqlite {
    /// It stays locked while a batch runs, even one whose answer has been given up.
    link: Arc<Mutex<Link>>,
    timeout: Duration,
}

struct Link {
    connection: Connection,
    migration: Option<Migration>,
}

/// Foreign keys are off in a migration. Otherwise the usual way to change a column, which drops the old table, would
/// delete the rows that refer to it.
#[derive(Clone, Copy)]
struct Migration {
    had_foreign_keys: bool,
    changes_before: u64,
}

/// Whichever comes first for a batch. So one that is reported as timed out never commits.
#[derive(PartialEq)]
enum Fate {
    Committing,
    GivenUp,
}

impl Sqlite {
    pub(super) async fn open(database: Database) -> Result<Self, String> {
        let timeout = database.timeout;
        let name = if let Location::File(path) = &database.location { path.clone() } else { ":memory:".into() };
        let open = move || {
            let failed = |cause| format!("cannot open '{}': {}", name.display(), describe(cause, timeout));
            let read_write = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
            let access = if database.is_read_only { OpenFlags::SQLITE_OPEN_READ_ONLY } else { read_write };
            let connection = Connection::open_with_flags(&name, access | OpenFlags::SQLITE_OPEN_NO_MUTEX);
            connection.and_then(|connection| configure(&connection, &database).map(|()| connection)).map_err(failed)
        };
        let link = Link { connection: blocking(open).await?, migration: None };
        Ok(Self { link: Arc::new(Mutex::new(link)), timeout })
    }

    pub(super) async fn run(&self, steps: Steps) -> Result<Rows, Failure> {
        let (timeout, fate) = (self.timeout, Arc::new(OnceLock::new()));
        let link = tokio::time::timeout(timeout, Arc::clone(&self.link).lock_owned()).await;
        let mut link = link.map_err(|_| "the database is busy with a statement that has timed out")?;
        let shared_fate = Arc::clone(&fate);
        let mut work = Box::pin(blocking(move || {
            let outcome = link.run(&steps, timeout, shared_fate);
            Ok((link, outcome))
        }));
        // SQLite looks at the clock only between instructions, and one call of a function may take any time.
        let (_, outcome) = match tokio::time::timeout(timeout + GRACE, &mut work).await {
            Ok(finished) => finished?,
            Err(_) if *fate.get_or_init(|| Fate::GivenUp) == Fate::Committing => work.await?,
            Err(_) => {
                tokio::spawn(async move {
                    if let Ok((link, _)) = work.await {
                        roll_back(link).await;
                    }
                });
                return Err(timed_out(timeout).into());
            }
        };
        outcome.map_err(|problem| match problem {
            Problem::Sqlite(cause) => describe(cause, timeout).into(),
            Problem::Ours(reason) => reason.into(),
        })
    }

    pub(super) async fn roll_back(&self) {
        // A batch that has been given up is rolled back when it ends.
        if let Ok(link) = Arc::clone(&self.link).try_lock_owned() {
            roll_back(link).await;
        }
    }
}

async fn roll_back(mut link: OwnedMutexGuard<Link>) {
    let work = move || {
        // It fails if SQLite has rolled back already, as it may when the disk is full.
        _ = link.connection.execute_batch("rollback");
        Ok(link.end_migration())
    };
    _ = blocking(work).await;
}

impl Link {
    fn run(&mut self, steps: &Steps, timeout: Duration, fate: Arc<OnceLock<Fate>>) -> Result<Rows, Problem> {
        let deadline = Instant::now() + timeout;
        self.connection.commit_hook(Some(move || *fate.get_or_init(|| Fate::Committing) == Fate::GivenUp))?;
        self.connection.progress_handler(INSTRUCTIONS_PER_CHECK, Some(move || Instant::now() > deadline))?;
        let outcome = self.run_steps(steps);
        self.connection.progress_handler(0, None::<fn() -> bool>)?;
        if self.connection.is_autocommit() {
            self.end_migration()?;
        }
        outcome
    }

    fn run_steps(&mut self, steps: &Steps) -> Result<Rows, Problem> {
        let (connection, mut results) = (&self.connection, Results::default());
        if steps.begin == Some(Begin::Transaction(Isolation::Migration)) {
            let had_foreign_keys = connection.pragma_query_value(None, "foreign_keys", |row| row.get(0))?;
            self.migration = Some(Migration { had_foreign_keys, changes_before: connection.total_changes() });
            connection.execute_batch("pragma foreign_keys = off")?;
        }
        if let Some(begin) = steps.begin {
            // Taking the lock at once avoids the deadlock of two readers that both want to write.
            let is_deferred = begin == Begin::Query || connection.is_readonly("main")?;
            connection.execute_batch(if is_deferred { "begin" } else { "begin immediate" })?;
        }
        for statement in &steps.statements {
            if !connection.is_autocommit() && self.migration.is_none() && syntax::sets_foreign_keys(&statement.sql) {
                return Err(
                    String::from("SQLite ignores 'pragma foreign_keys' in a transaction; use db:migrate").into()
                );
            }
            run_statement(connection, statement, &mut results)?;
        }
        // The check reads every table, so a start with no new migration goes without it.
        let needs_check = |it: Migration| it.had_foreign_keys && connection.total_changes() != it.changes_before;
        if steps.end == Some("commit") && self.migration.is_some_and(needs_check) {
            check_foreign_keys(connection)?;
        }
        steps.end.map_or(Ok(()), |end| connection.execute_batch(end))?;
        Ok(results.rows)
    }

    fn end_migration(&mut self) -> rusqlite::Result<()> {
        match self.migration.take() {
            Some(Migration { had_foreign_keys: true, .. }) => self.connection.execute_batch("pragma foreign_keys = on"),
            _ => Ok(()),
        }
    }
}

fn check_foreign_keys(connection: &Connection) -> Result<(), Problem> {
    let mut check = connection.prepare("pragma foreign_key_check")?;
    let mut rows = check.raw_query();
    let Some(row) = rows.next()? else { return Ok(()) };
    let (child, parent): (String, String) = (row.get("table")?, row.get("parent")?);
    Err(format!("a row of '{child}' would refer to no row of '{parent}'; in a migration, deletes do not cascade")
        .into())
}

fn configure(connection: &Connection, database: &Database) -> rusqlite::Result<()> {
    connection.busy_timeout(database.timeout)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_RESULT_BYTES as i32)?;
    // With this, no SQL can corrupt the file.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    if !database.is_read_only {
        connection.execute_batch(WRITER_SETTINGS)?;
    }
    connection.execute_batch(SETTINGS)
}

enum Problem {
    Sqlite(Error),
    Ours(String),
}

impl From<Error> for Problem {
    fn from(cause: Error) -> Self {
        Self::Sqlite(cause)
    }
}

impl From<String> for Problem {
    fn from(reason: String) -> Self {
        Self::Ours(reason)
    }
}

fn describe(cause: Error, timeout: Duration) -> String {
    match cause {
        _ if cause.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => timed_out(timeout),
        Error::MultipleStatement => "the SQL has several statements; give one at a time".into(),
        // Its own text repeats the SQL, which may have a secret in it.
        Error::SqlInputError { msg, .. } => msg,
        _ => cause.to_string(),
    }
}

fn run_statement(connection: &Connection, statement: &Statement, results: &mut Results) -> Result<(), Problem> {
    if statement.mode == Mode::Script {
        results.rows.changes.extend(statement.runs.iter().map(|_| 0));
        return statement.runs.iter().try_for_each(|_| Ok(connection.execute_batch(&statement.sql)?));
    }
    let mut prepared = connection.prepare_cached(&statement.sql)?;
    for parameters in &statement.runs {
        check_parameter_count(prepared.parameter_count(), parameters.len())?;
        for (position, value) in (1..).zip(parameters) {
            prepared.raw_bind_parameter::<usize, _>(position, to_sqlite(value)?)?;
        }
        let (changes_before, mut booleans) = (connection.total_changes(), None);
        let mut rows = prepared.raw_query();
        while let Some(row) = rows.next()? {
            if statement.mode != Mode::Query {
                continue;
            }
            // The columns are known only now, since SQLite prepares a statement again if the schema has changed.
            let booleans = match &booleans {
                Some(booleans) => booleans,
                None => booleans.insert(read_columns(row.as_ref(), results)?),
            };
            for (position, &is_boolean) in booleans.iter().enumerate() {
                results.push(from_sqlite(row.get_ref(position)?, is_boolean))?;
            }
        }
        // `changes` keeps the count of the last statement that could change rows.
        let has_changed = connection.total_changes() != changes_before;
        results.rows.changes.push(if has_changed { connection.changes() } else { 0 });
    }
    Ok(())
}

/// Returns whether each column is declared as boolean. SQLite stores those as 0 and 1.
fn read_columns(statement: &rusqlite::Statement, results: &mut Results) -> Result<Vec<bool>, String> {
    let columns: Vec<_> = statement.columns().collect();
    results.set_columns(columns.iter().map(|column| column.name()))?;
    let is_boolean = |kind: &str| ["boolean", "bool"].iter().any(|name| kind.eq_ignore_ascii_case(name));
    Ok(columns.iter().map(|column| column.decl_type().is_some_and(is_boolean)).collect())
}

fn to_sqlite(value: &Value) -> Result<ValueRef<'_>, String> {
    Ok(match value {
        Value::Null => ValueRef::Null,
        Value::Boolean(flag) => ValueRef::Integer((*flag).into()),
        Value::Integer(number) => ValueRef::Integer(*number),
        Value::Real(number) if number.is_nan() => return Err("a value is NaN, which SQLite would store as NULL".into()),
        Value::Real(number) => ValueRef::Real(*number),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Blob(bytes) => ValueRef::Blob(bytes),
    })
}

fn from_sqlite(value: ValueRef, is_boolean: bool) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number @ (0 | 1)) if is_boolean => Value::Boolean(number == 1),
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        // Both become strings in Lua, and SQLite does not check that text is UTF-8.
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Value::Blob(bytes.into()),
    }
}
