//! SQL statements and their results.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The most that the rows of one query may take, counting [`VALUE_OVERHEAD`] for each value.
pub const MAX_RESULT_BYTES: usize = 64 << 20;
pub const VALUE_OVERHEAD: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Location {
    File(PathBuf),
    /// An SQLite database in memory. The number tells it from others.
    Memory(u64),
    /// A URL, which may have a password in it.
    Postgres(String),
}

/// How to reach a database. Equal values share their connections.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Database {
    pub location: Location,
    /// The longest wait for a connection, the longest batch, and the longest pause in a transaction.
    pub timeout: Duration,
    /// The most connections to PostgreSQL. SQLite always has one.
    pub connections: usize,
    pub is_read_only: bool,
    /// A certificate authority in PEM, which is trusted besides the system's.
    pub authority: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
}

impl Value {
    /// Returns what the value counts for in [`MAX_RESULT_BYTES`].
    pub fn size(&self) -> usize {
        VALUE_OVERHEAD
            + match self {
                Self::Text(text) => text.len(),
                Self::Blob(bytes) => bytes.len(),
                _ => 0,
            }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mode {
    /// One statement, whose rows are dropped.
    Execute,
    /// One statement, whose rows are returned.
    Query,
    /// Any number of statements, with no parameters.
    Script,
}

#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    pub sql: String,
    pub mode: Mode,
    /// The statement runs once with each list of parameters.
    pub runs: Vec<Vec<Value>>,
}

/// How a transaction keeps others out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// It has the same result as if it had run alone, or fails with a conflict.
    Serializable,
    /// It waits for all other migrations to end.
    Migration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Ending {
    Commit,
    Rollback,
}

/// A batch's place in its transaction.
#[derive(Clone, Copy, Debug)]
pub struct Transaction {
    pub id: u64,
    /// How many batches come before this one. If one of them has not arrived, the transaction is rolled back.
    pub batches_before: u32,
    /// Only the first batch has it.
    pub begin: Option<Isolation>,
    /// Only the last batch has it.
    pub end: Option<Ending>,
}

/// Statements that run in order until one fails. A failure rolls their transaction back.
pub struct Batch {
    pub database: Database,
    pub transaction: Option<Transaction>,
    pub statements: Vec<Statement>,
    /// The whole game waits for the answer, so no other transaction can go on meanwhile.
    pub is_blocking: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// For each run of each statement, how many rows it has inserted, updated or deleted.
    pub changes: Vec<u64>,
    /// The columns of the batch's query.
    pub columns: Vec<String>,
    /// The query's values, row after row.
    pub values: Vec<Value>,
}
