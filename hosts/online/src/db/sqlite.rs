//! A connection to an SQLite database. Its work runs on tokio's blocking threads.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use moai_online::sql::{Database, Location, MAX_RESULT_BYTES, Mode, Rows, Statement, Value};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, ErrorCode, OpenFlags};

use super::results::{Results, check_parameter_count, timed_out};
use super::{Failure, Steps};
use crate::blocking;

/// How many of SQLite's instructions run between two looks at the clock.
const INSTRUCTIONS_PER_CHECK: i32 = 10_000;
const CACHED_STATEMENTS: usize = 64;
/// The write-ahead log lets other programs read meanwhile, and `full` makes a commit survive a loss of power.
const WRITER_SETTINGS: &str = "pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on";
/// The limit on memory is for the whole process. Reading the schema finds out whether the file is a database.
const SETTINGS: &str = "pragma hard_heap_limit = 1073741824; select count(*) from sqlite_schema";

pub(super) struct Sqlite {
    connection: Arc<Mutex<Connection>>,
    timeout: Duration,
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
        Ok(Self { connection: Arc::new(Mutex::new(blocking(open).await?)), timeout })
    }

    pub(super) async fn run(&self, steps: Steps) -> Result<Rows, Failure> {
        let timeout = self.timeout;
        let run = move |connection: &mut Connection| {
            run_steps(connection, &steps, timeout).map_err(|failure| match failure {
                Problem::Sqlite(cause) => describe(cause, timeout),
                Problem::Ours(reason) => reason,
            })
        };
        Ok(self.with_connection(run).await?)
    }

    pub(super) async fn roll_back(&self) {
        // It fails if SQLite has rolled back already, as it may when the disk is full.
        _ = self.with_connection(|connection| Ok(connection.execute_batch("rollback"))).await;
    }

    async fn with_connection<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let connection = Arc::clone(&self.connection);
        blocking(move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner))).await
    }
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

fn run_steps(connection: &mut Connection, steps: &Steps, timeout: Duration) -> Result<Rows, Problem> {
    let deadline = Instant::now() + timeout;
    connection.progress_handler(INSTRUCTIONS_PER_CHECK, Some(move || Instant::now() > deadline))?;
    let mut results = Results::default();
    let outcome = (|| {
        if steps.begin.is_some() {
            // Taking the lock at once avoids the deadlock of two readers that both want to write.
            connection.execute_batch(if connection.is_readonly("main")? { "begin" } else { "begin immediate" })?;
        }
        steps.statements.iter().try_for_each(|statement| run_statement(connection, statement, &mut results))?;
        Ok(steps.end.map_or(Ok(()), |end| connection.execute_batch(end))?)
    })();
    connection.progress_handler(0, None::<fn() -> bool>)?;
    outcome.map(|()| results.rows)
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
