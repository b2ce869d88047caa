//! A connection to PostgreSQL.

use std::error::Error as _;
use std::net::IpAddr;
use std::pin::pin;
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::future::try_join_all;
use moai_online::sql::{Database, Isolation, Mode, Rows, Statement};
use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::postgres_values::{Cell, Parameter, from_numeric, is_numeric, is_read_directly};
use super::results::{Results, check_parameter_count, timed_out};
use super::{Begin, Failure, GRACE, Steps, syntax};
use crate::tls::{self, Trust};
use crate::{blocking, root_cause};

/// The class of errors that are about a value, and quote it.
const DATA_EXCEPTION: &str = "22";
/// The number of the lock is "moai" in ASCII.
const BEGIN_MIGRATION: &str = "begin isolation level read committed; select pg_advisory_xact_lock(1836015977)";

pub(super) struct Postgres {
    client: Client,
    /// The task that reads and writes the socket.
    driver: AbortHandle,
    timeout: Duration,
    /// An answer is still on its way, which nobody will read.
    is_abandoned: bool,
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if self.is_abandoned {
            self.driver.abort();
        }
    }
}

impl Postgres {
    pub(super) async fn connect(url: &str, database: &Database) -> Result<Self, String> {
        let config = parse_url(url)?;
        let trust = Trust { authorities: database.authority.iter().cloned().collect(), identity: None };
        let is_plain = config.get_ssl_mode() == SslMode::Disable;
        let tls = blocking(move || if is_plain { tls::empty_root_config() } else { trust.to_config() }).await?;
        let connect = async {
            let (client, driver) = config.connect(MakeRustlsConnect::new(tls)).await?;
            let driver = tokio::spawn(driver).abort_handle();
            let mut connection = Self { client, driver, timeout: database.timeout, is_abandoned: true };
            let (milliseconds, is_read_only) = (database.timeout.as_millis().max(1), database.is_read_only);
            // The second limit frees the locks of a game server that has vanished in a transaction.
            let settings = format!(
                "set statement_timeout = {milliseconds}; set idle_in_transaction_session_timeout = {}; \
                 set default_transaction_read_only = {is_read_only}",
                2 * milliseconds
            );
            connection.client.batch_execute(&settings).await?;
            connection.is_abandoned = false;
            Ok::<_, Error>(connection)
        };
        let cause = match timeout(database.timeout, connect).await {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(cause)) => cause.as_db_error().map_or_else(|| root_cause(&cause), |error| error.message().into()),
            Err(_) => format!("it has not answered in {} s", database.timeout.as_secs_f64()),
        };
        Err(format!("cannot connect to PostgreSQL: {cause}"))
    }

    pub(super) fn is_usable(&self) -> bool {
        !self.is_abandoned && !self.client.is_closed()
    }

    pub(super) async fn run(&mut self, steps: Steps) -> Result<Rows, Failure> {
        let mut results = Results::default();
        let outcome = timeout(self.timeout + GRACE, self.run_steps(&steps, &mut results)).await;
        self.is_abandoned = results.is_too_large();
        let failure = match outcome {
            Ok(Ok(())) => return Ok(results.rows),
            Ok(Err(Problem::Ours(reason))) => return Err(reason.into()),
            Ok(Err(Problem::Postgres(cause))) => cause,
            Err(_) => {
                self.is_abandoned = true;
                return Err(timed_out(self.timeout).into());
            }
        };
        let lost = |cause| format!("the connection to PostgreSQL is lost: {cause}").into();
        Err(match failure.as_db_error().map(|error| (error.code(), error.severity(), error.message())) {
            Some((&SqlState::T_R_SERIALIZATION_FAILURE | &SqlState::T_R_DEADLOCK_DETECTED, _, message)) => {
                Failure::Conflict(message.into())
            }
            Some((_, "FATAL" | "PANIC", message)) => {
                self.is_abandoned = true;
                lost(message.to_owned())
            }
            Some((code, _, message)) if code.code().starts_with(DATA_EXCEPTION) => without_quotation(message).into(),
            Some((_, _, message)) => message.into(),
            None if failure.is_closed() || failure.source().is_some_and(|cause| cause.is::<std::io::Error>()) => {
                lost(root_cause(&failure))
            }
            None => root_cause(&failure).into(),
        })
    }

    pub(super) async fn roll_back(&mut self) {
        self.is_abandoned = self.is_abandoned
            || !matches!(timeout(self.timeout, self.client.batch_execute("rollback")).await, Ok(Ok(())));
        if self.is_abandoned {
            // Closing the connection rolls back too.
            self.driver.abort();
        }
    }

    async fn run_steps(&self, steps: &Steps, results: &mut Results) -> Result<(), Problem> {
        if let Some(begin) = steps.begin {
            let sql = match begin {
                Begin::Transaction(Isolation::Serializable) => "begin isolation level serializable",
                Begin::Transaction(Isolation::Migration) => BEGIN_MIGRATION,
                Begin::Query => "begin",
            };
            self.client.batch_execute(sql).await?;
        }
        for statement in &steps.statements {
            match statement.mode {
                Mode::Execute => self.execute(statement, results).await?,
                Mode::Query => self.query(statement, results).await?,
                Mode::Script => {
                    for _ in &statement.runs {
                        self.client.batch_execute(&statement.sql).await?;
                        results.rows.changes.push(0);
                    }
                }
            }
        }
        if let Some(end) = steps.end {
            self.client.batch_execute(end).await?;
        }
        Ok(())
    }

    async fn prepare(&self, sql: &str, statement: &Statement) -> Result<tokio_postgres::Statement, Problem> {
        let prepared = self.client.prepare(sql).await?;
        statement.runs.iter().try_for_each(|run| check_parameter_count(prepared.params().len(), run.len()))?;
        Ok(prepared)
    }

    /// All runs are sent at once, so they share their round trips.
    async fn execute(&self, statement: &Statement, results: &mut Results) -> Result<(), Problem> {
        let prepared = self.prepare(&syntax::for_postgres(&statement.sql), statement).await?;
        let parameters: Vec<Vec<_>> = statement.runs.iter().map(|run| run.iter().map(Parameter).collect()).collect();
        let runs: Vec<_> = parameters.into_iter().map(|run| self.client.execute_raw(&prepared, run)).collect();
        // PostgreSQL also counts the rows that a `select` has found.
        let only_reads = syntax::begins_with(&statement.sql, true, &["select"]);
        results
            .rows
            .changes
            .extend(try_join_all(runs).await?.into_iter().map(|count| if only_reads { 0 } else { count }));
        Ok(())
    }

    async fn query(&self, statement: &Statement, results: &mut Results) -> Result<(), Problem> {
        let sql = syntax::for_postgres(&statement.sql);
        let original = self.prepare(&sql, statement).await?;
        results.set_columns(original.columns().iter().map(|column| column.name()))?;
        let types: Vec<_> = original.columns().iter().map(|column| column.type_()).collect();
        let prepared = if types.iter().all(|kind| is_read_directly(kind)) {
            original.clone()
        } else {
            // Results come in binary, so the server is asked to write the types that Lua lacks as text.
            let names: Vec<_> = (0..types.len()).map(|position| format!("c{position}")).collect();
            let cast =
                |(name, kind): (&String, &&_)| format!("{name}{}", if is_read_directly(kind) { "" } else { "::text" });
            let columns: Vec<_> = names.iter().zip(&types).map(cast).collect();
            // A `with` clause that writes must stay at the top level.
            let (with, rest) = match syntax::split_with_clause(&sql) {
                Some((clause, rest)) => (format!("{clause},"), rest),
                None => ("with".into(), sql.as_str()),
            };
            let (names, columns) = (names.join(","), columns.join(","));
            let sql = format!("{with} moai_rows ({names}) as ({rest}) select {columns} from moai_rows");
            self.prepare(&sql, statement).await?
        };
        for run in &statement.runs {
            let parameters: Vec<_> = run.iter().map(Parameter).collect();
            let mut rows = pin!(self.client.query_raw(&prepared, parameters).await?);
            while let Some(row) = rows.try_next().await? {
                for (position, kind) in types.iter().enumerate() {
                    let Cell(value) = row.try_get(position)?;
                    results.push(if is_numeric(kind) { from_numeric(value) } else { value })?;
                }
            }
            results.rows.changes.push(0);
        }
        Ok(())
    }
}

enum Problem {
    Postgres(Error),
    Ours(String),
}

impl From<Error> for Problem {
    fn from(cause: Error) -> Self {
        Self::Postgres(cause)
    }
}

impl From<String> for Problem {
    fn from(reason: String) -> Self {
        Self::Ours(reason)
    }
}

/// Cuts the value out of a message, since it may be a secret. The marks depend on the server's language.
fn without_quotation(message: &str) -> String {
    const MARKS: [char; 6] = ['"', '«', '»', '„', '“', '”'];
    let cut = message.split_once(MARKS).and_then(|(before, rest)| Some((before, rest.rsplit_once(MARKS)?.1)));
    cut.map_or_else(|| message.into(), |(before, after)| format!("{before}\"...\"{after}"))
}

/// Unless the URL says otherwise, TLS is required of every host but this machine.
fn parse_url(url: &str) -> Result<Config, String> {
    // `require` verifies the certificate and the name here, as `verify-full` does in libpq.
    let url = url.replace("sslmode=verify-full", "sslmode=require");
    // The library's reason may quote a part of the password.
    let invalid = "the database's URL is not valid, or has an unknown option; escape its password with http.escape";
    let mut config: Config = url.parse().map_err(|_| invalid)?;
    let is_local = |host: &Host| match host {
        Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    if !url.contains("sslmode=") {
        let is_local =
            config.get_hosts().iter().all(is_local) && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        config.ssl_mode(if is_local { SslMode::Disable } else { SslMode::Require });
    }
    Ok(config)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_reached_without_tls_by_default() {
        let mode = |url| parse_url(url).unwrap().get_ssl_mode();
        assert_eq!(mode("postgres://ann@127.0.0.1/game"), SslMode::Disable);
        assert_eq!(mode("postgres://ann@db.test/game"), SslMode::Require);
        assert_eq!(mode("postgres://ann@db.test/game?sslmode=disable"), SslMode::Disable);
        assert_eq!(mode("postgres://ann@localhost/game?sslmode=verify-full"), SslMode::Require);
    }
}
