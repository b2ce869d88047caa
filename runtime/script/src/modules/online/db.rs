use std::path::PathBuf;
use std::time::Duration;

use moai_online::sql::{Batch, Database, Ending, Isolation, Location, Mode, Statement, Transaction, Value};
use moai_online::{Call, Event};

use super::{count_option, digest_of, text_option, timeout_option};
use crate::bind::prelude::*;
use crate::context::online::{Pacing, begin_call, can_suspend};
use crate::modules::waiting::{no_other_result, store_in_table};

const OPTIONS: &[&str] = &["timeout", "connections", "readOnly", "authority"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_CONNECTIONS: u64 = 4;
const MAX_CONNECTIONS: u64 = 64;
/// A Lua number holds every integer up to this size.
const MAX_EXACT: i64 = 1 << 53;

/// What `db.open` was given.
struct Handle {
    database: Database,
    /// It is the same for handles of one database.
    key: u64,
    /// The digest of the name that the script has given, without a URL's password.
    name: u64,
    /// The game's file, until the first call that is sent finds its place on the disk.
    unresolved_file: Option<PathBuf>,
    unread_authority: Option<String>,
}

#[derive(Default)]
struct Handles {
    open: FxHashMap<u32, Handle>,
    count: u32,
}

impl Part for Handles {}

fn handles(cx: &mut Cx) -> &mut Handles {
    let anchor = cx.singletons.anchor;
    cx.world.get_or_add(anchor)
}

/// Databases, for `moai.db`.
#[class(hidden, singleton)]
impl DbNative {
    /// Returns a handle, and whether it is PostgreSQL's. It does not connect.
    fn open(cx: &mut Cx, name: String, options: Local) -> Fallible<(u32, bool)> {
        let options = OptionTable::new(cx, options, OPTIONS)?;
        let is_read_only = options.boolean(cx, "readOnly")?.unwrap_or(false);
        let timeout = timeout_option(cx, &options)?.unwrap_or(DEFAULT_TIMEOUT);
        let connections = count_option(cx, &options, "connections", MAX_CONNECTIONS)?.unwrap_or(DEFAULT_CONNECTIONS);
        let unread_authority = text_option(cx, &options, "authority")?;
        handles(cx).count += 1;
        let number = handles(cx).count;
        let (location, unresolved_file) = locate(cx, &name, number, is_read_only)?;
        let is_postgres = matches!(location, Location::Postgres(_));
        let key = match &location {
            Location::File(path) => digest_of(&path.to_string_lossy()),
            Location::Memory(number) => *number,
            Location::Postgres(url) => digest_of(url),
        };
        let database = Database { location, timeout, connections: connections as usize, is_read_only, authority: None };
        cx.online.has_database_in_memory |= matches!(database.location, Location::Memory(_));
        let name = digest_of(name.rsplit('@').next().filter(|_| is_postgres).unwrap_or(&name));
        handles(cx).open.insert(number, Handle { database, key, name, unresolved_file, unread_authority });
        Ok((number, is_postgres))
    }

    /// Sends a batch, and returns the number of the call. `sequence` rises with each transaction, and with each batch
    /// that is in none. Each statement is a list of its mode, its SQL, the number of its parameters, and those.
    fn run(
        cx: &mut Cx,
        call: Table,
        handle: u32,
        sequence: f64,
        statements: Table,
        running: Local,
        marker: Option<Table>,
    ) -> Fallible<f64> {
        let (statements, is_blocking) = (read_statements(cx, statements.0), !can_suspend(cx, running));
        let (database, name) = handles(cx).open.get(&handle).map_or((0, 0), |handle| (handle.key, handle.name));
        let position = (database, sequence as u64);
        let transaction = marker.map(|marker| read_marker(cx, marker.0, sequence as u64));
        let ending = transaction.map(|transaction| transaction.end);
        match ending {
            Some(None) => _ = cx.online.open_transactions.insert(position),
            Some(Some(_)) => _ = cx.online.open_transactions.remove(&position),
            None => {}
        }
        let handler = store_in_table(cx, call, push_rows);
        let outline: Vec<_> = statements.iter().map(|it| (&it.sql, it.mode, it.runs.len())).collect();
        let key = cx.outside.journal.call_key(&(outline, ending), &(name, &statements));
        let to_call =
            |cx: &mut Cx| Ok(Call::Sql(Batch { database: resolve(cx, handle)?, transaction, statements, is_blocking }));
        Ok(begin_call(cx, &key, Pacing::Queued(position), to_call, handler) as f64)
    }

    /// Closes a handle's connections, and returns the number of the call.
    fn close(cx: &mut Cx, call: Table, handle: u32, sequence: f64) -> Fallible<f64> {
        let handle = handles(cx).open.get(&handle).ok_or(Fault::Error(CLOSED.into()))?;
        let (database, pacing) = (handle.database.clone(), Pacing::Queued((handle.key, sequence as u64)));
        let (handler, key) = (store_in_table(cx, call, no_other_result), cx.outside.journal.call_key(&"close", &()));
        Ok(begin_call(cx, &key, pacing, |_| Ok(Call::CloseDatabase(database)), handler) as f64)
    }

    /// Drops a handle that the game has lost, and closes its connections unless another handle shares them.
    fn release(cx: &mut Cx, handle: u32) {
        let open = &mut handles(cx).open;
        if let Some(lost) = open.remove(&handle)
            && open.values().all(|other| other.database != lost.database)
        {
            cx.online.close_unreachable(lost.database);
        }
    }

    /// Whether a text is UTF-8.
    fn isUtf8(text: Bytes) -> bool {
        str::from_utf8(&text.0).is_ok()
    }

    /// Returns the digest of a migration's SQL, which does not depend on how that is laid out. Databases store it.
    fn digestSql(sql: String) -> String {
        format!("{:016x}", digest_of(&String::from_iter(sql.split_ascii_whitespace())))
    }

    /// Warns that a migration is not the one that the database has had.
    fn warnOfEdit(cx: &mut Cx, number: u32) {
        let text = format!("migration {number} has been edited since it ran, and does not run again; add a new one");
        let site = cx.call_site();
        cx.log.warn_or_fail(&site, &Warning::new(&text).once_for(&text));
    }

    /// Drops a handle that is closed, or has failed to connect.
    fn forget(cx: &mut Cx, handle: u32) {
        handles(cx).open.remove(&handle);
    }

    /// Returns a 64-bit integer in its shortest form, if the text is one.
    fn normalizeInteger(text: String) -> Option<String> {
        text.parse::<i64>().ok().map(|number| number.to_string())
    }
}

const CLOSED: &str = "the database is closed";

/// Whether a name is more likely a mistyped URL, or libpq's list of settings, than a file.
fn resembles_url(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    // The colon of a drive has a slash after it.
    let has_password = name
        .rsplit_once('@')
        .is_some_and(|(before, _)| before.split(':').skip(1).any(|after_colon| !after_colon.starts_with(['/', '\\'])));
    has_password
        || ["postgres:", "postgresql:", "sqlite:"].iter().any(|scheme| name.starts_with(scheme))
        || ["://", "password=", "dbname="].iter().any(|mark| name.contains(mark))
}

/// Returns where a database is, and the game's file if that has yet to be found on the disk.
fn locate(cx: &mut Cx, name: &str, number: u32, is_read_only: bool) -> Fallible<(Location, Option<PathBuf>)> {
    let is_url = ["postgres://", "postgresql://"].iter().any(|scheme| name.starts_with(scheme));
    // The name may have a password in it, so the error does not repeat it, and no file gets that name.
    if name.is_empty() || (!is_url && resembles_url(name)) {
        return Err(Fault::Error("a database is a file, \":memory:\", or a URL that begins with postgres://".into()));
    }
    if name == ":memory:" {
        return Ok((Location::Memory(number.into()), None));
    }
    let driver = cx.private(Private::TEST_DRIVER);
    let test_folder = cx.user_folders.as_ref().filter(|_| cx.kind(driver) == Kind::Table).map(|it| it.cache.clone());
    let for_tests = |folder: PathBuf, name: &str| folder.join(format!("{:x}.db", digest_of(name)));
    if is_url {
        // All the games of a case share this file, as a fleet shares PostgreSQL.
        let stand_in = test_folder.map(|folder| Location::File(for_tests(folder, name)));
        return Ok((stand_in.unwrap_or_else(|| Location::Postgres(name.into())), None));
    }
    let path = destination_of(cx, name)?;
    let path = cx.outside.vfs.absolute(&path);
    let is_shipped = is_read_only && cx.outside.vfs.kind(&path).is_some();
    let path =
        test_folder.filter(|_| !is_shipped).map(|folder| for_tests(folder, &path.to_string_lossy())).unwrap_or(path);
    Ok((Location::File(path.clone()), Some(path)))
}

fn resolve(cx: &mut Cx, handle: u32) -> Result<Database, String> {
    let State { world, singletons, outside, .. } = &mut **cx;
    let (vfs, handles) = (&outside.vfs, world.get_or_add::<Handles>(singletons.anchor));
    let Handle { database, unresolved_file, unread_authority, .. } = handles.open.get_mut(&handle).ok_or(CLOSED)?;
    if let Some(path) = unresolved_file {
        // SQLite needs a real file, so one in the pak is copied out.
        let on_disk = match vfs.on_disk(path) {
            Ok(on_disk) if database.is_read_only => Ok(on_disk),
            _ => vfs.make_parent_folders(path).and_then(|()| vfs.path_to_change(path)),
        };
        database.location =
            Location::File(on_disk.map_err(|cause| cannot("open", &path.to_string_lossy())(cause).text)?);
        *unresolved_file = None;
    }
    if let Some(name) = unread_authority {
        let located = vfs.locate(name).ok_or_else(|| missing(name).text)?;
        database.authority = Some(vfs.read(&located).map_err(|cause| cannot("read", name)(cause).text)?);
        *unread_authority = None;
    }
    Ok(database.clone())
}

fn read_marker(cx: &mut Cx, marker: Local, id: u64) -> Transaction {
    let batches_before = cx.with_field(marker, "before", |cx, value| cx.number(value)).unwrap_or_default() as u32;
    let mut word = |name| cx.with_field(marker, name, |cx, value| cx.text(value));
    let begin =
        word("isolation").map(|it| if it == "migration" { Isolation::Migration } else { Isolation::Serializable });
    let end = word("ending").map(|it| if it == "commit" { Ending::Commit } else { Ending::Rollback });
    Transaction { id, batches_before, begin, end }
}

/// Neighbours with the same SQL become the runs of one statement.
fn read_statements(cx: &mut Cx, list: Local) -> Vec<Statement> {
    let mut statements = Vec::<Statement>::new();
    for position in 1..=cx.length(list) {
        cx.with_field(list, position, |cx, entry| {
            let [mode, sql, count] = [1, 2, 3].map(|position: u32| cx.get(entry, position));
            let mode = match cx.bytes(mode) {
                Some(b"query") => Mode::Query,
                Some(b"script") => Mode::Script,
                _ => Mode::Execute,
            };
            let positions = 4..4 + cx.number(count).unwrap_or_default() as u32;
            let run = positions.map(|position| cx.with_field(entry, position, read_value)).collect();
            match statements.last_mut().filter(|last| last.mode == mode && cx.bytes(sql) == Some(last.sql.as_bytes())) {
                Some(last) => last.runs.push(run),
                None => statements.push(Statement { sql: cx.text(sql).unwrap_or_default(), mode, runs: vec![run] }),
            }
        });
    }
    statements
}

/// `moai.db` has checked that it is a value that a database can hold.
fn read_value(cx: &mut Cx, value: Local) -> Value {
    match cx.kind(value) {
        Kind::Number => {
            let number = cx.number(value).unwrap_or_default();
            let whole = number as i64;
            let is_whole = (whole as f64).to_bits() == number.to_bits() && (-MAX_EXACT..=MAX_EXACT).contains(&whole);
            if is_whole { Value::Integer(whole) } else { Value::Real(number) }
        }
        Kind::String => {
            let bytes = cx.bytes(value).unwrap_or_default();
            let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
            text.map_or_else(|| Value::Blob(bytes.into()), |text| Value::Text(text.into()))
        }
        Kind::Boolean => Value::Boolean(cx.boolean(value) == Some(true)),
        Kind::Table => {
            let [digits, bytes] = ["digits", "bytes"].map(|name| cx.get(value, name));
            // Digits that a script has overwritten go as text, and are not lost.
            let integer = cx.text(digits).map(|digits| digits.parse().map_or(Value::Text(digits), Value::Integer));
            integer.unwrap_or_else(|| Value::Blob(cx.bytes(bytes).unwrap_or_default().into()))
        }
        _ => Value::Null,
    }
}

/// Pushes the rows. The call gets `changes`, and as `integers` the tables that stand for large integers.
fn push_rows(cx: &mut Cx, answer: Event, call: Local) -> Local {
    let Event::Rows(rows) = answer else { return cx.new_table() };
    let changes = cx.list_of(rows.changes.iter().map(|&count| count as f64), Cx::push);
    cx.set(call, "changes", changes);
    let integers = cx.new_table();
    cx.set(call, "integers", integers);
    cx.list_of(rows.values.chunks(rows.columns.len().max(1)), |cx, values| {
        cx.table_of(rows.columns.iter().map(String::as_str).zip(values), |cx, value| match value {
            Value::Null => cx.push(()),
            Value::Boolean(flag) => cx.push(*flag),
            Value::Integer(number) if (-MAX_EXACT..=MAX_EXACT).contains(number) => cx.push(*number as f64),
            Value::Integer(number) => {
                let integer = cx.table_of([("digits", number.to_string())], Cx::push);
                cx.set(integers, cx.length(integers) + 1, integer);
                integer
            }
            Value::Real(number) => cx.push(*number),
            Value::Text(text) => cx.push(text.as_str()),
            Value::Blob(bytes) => cx.push(bytes.as_slice()),
        })
    })
}
