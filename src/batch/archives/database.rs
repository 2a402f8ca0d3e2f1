//! Reads the SQLite databases of Tenhou log collectors, each row as a member that is named by its id.
//!
//! A collector may be at work, and cannot write while a query runs. So each query is short.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row};
use xxhash_rust::xxh3::xxh3_64;

use super::changed_meanwhile;
use super::contents::{Content, Contents, Member};
use crate::batch::file_system::first_bytes;
use crate::batch::observer::Observer;
use crate::batch::pipeline::Problem;
use crate::limits;
use crate::sync::lock;
use crate::violation::Code;

/// The columns of the table `logs` that are read.
#[derive(Clone, Copy)]
struct Columns {
    id: &'static str,
    log: &'static str,
}

const HOUOU_LOGS: Columns = Columns { id: "id", log: "log" };
const PHOENIX_LOGS: Columns = Columns { id: "log_id", log: "log_content" };
const TENHOU_TO_MJAI: Columns = Columns { id: "id", log: "xml_data" };

const ROWS_AT_ONCE: usize = 256;
/// How long a collector may keep the database locked.
const PATIENCE: Duration = Duration::from_secs(20);

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::new(
                Code::BadArchive,
                format!("the database is damaged or cut off ({error}); copy it again"),
            ),
            Some(ErrorCode::DatabaseBusy) => Self::new(
                Code::Unreadable,
                "another program keeps the database locked; run paipu again later",
            ),
            Some(ErrorCode::ReadOnly) => Self::new(
                Code::Unreadable,
                "its collector stopped within a write, which paipu does not undo; run the collector again, or query the database once with sqlite3",
            ),
            _ => Self::new(Code::Unreadable, format!("cannot read the database: {error}")),
        }
    }
}

/// SQLite's write-ahead log, which holds the latest rows if it is in use.
fn log_beside(database: &Path) -> PathBuf {
    let mut path = database.canonicalize().unwrap_or_else(|_| database.into()).into_os_string();
    path.push("-wal");
    path.into()
}

/// Changes when rows are added that have not reached the database's own file.
pub fn stamp_of_log(database: &Path) -> Option<impl serde::Serialize + use<>> {
    let metadata = log_beside(database).metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()))
}

fn header(path: &Path) -> io::Result<Vec<u8>> {
    first_bytes(path, 100)
}

/// Whether the file has nothing, or only zeros, where a database has its header.
pub fn is_blank(path: &Path) -> io::Result<bool> {
    Ok(header(path)?.iter().all(|&byte| byte == 0))
}

fn connect(path: &Path) -> Result<Connection, Problem> {
    // Even a reader would make a log beside a database that is set to use one. Without it, no one is writing.
    let is_at_rest = header(path)?.get(18) == Some(&2) && !log_beside(path).exists();
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let uri = format!("file:{escaped}?immutable={}", u8::from(is_at_rest));
    let connection =
        Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

struct Logs {
    connection: Connection,
    columns: Columns,
}

impl Logs {
    /// `None` for a database of any other program.
    fn open(path: &Path) -> Result<Option<Self>, Problem> {
        let connection = connect(path)?;
        let sql = "SELECT lower(info.name) FROM sqlite_schema AS item, pragma_table_info(item.name) AS info
                   WHERE item.type = 'table' AND lower(item.name) = 'logs'";
        let names: Vec<String> =
            connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let has = |column: &str| names.iter().any(|name| name == column);
        let columns = [HOUOU_LOGS, PHOENIX_LOGS, TENHOU_TO_MJAI]
            .into_iter()
            .find(|columns| has(columns.id) && has(columns.log));
        Ok(columns.map(|columns| Self { connection, columns }))
    }

    /// Adds the next rows after the id `last`, and moves that on. Returns whether there were any.
    fn add_rows(&self, last: &mut Value, contents: &mut Contents) -> Result<bool, Problem> {
        let (Columns { id, log }, most) = (self.columns, limits::DOCUMENT_BYTES);
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {id}, CAST({id} AS BLOB), ifnull(octet_length({log}), 0),
                    iif(octet_length({log}) <= {most}, CAST({log} AS BLOB), NULL)
             FROM logs WHERE {id} > ? ORDER BY {id} LIMIT {ROWS_AT_ONCE}"
        ))?;
        let (mut rows, mut has_rows) = (query.query([&*last])?, false);
        while let Some(row) = rows.next()? {
            let name;
            ((*last, name), has_rows) = (id_and_name(row)?, true);
            let size = row.get::<_, i64>(2)?.unsigned_abs();
            match row.get_ref(3)?.as_blob() {
                _ if size == 0 => contents.not_downloaded += 1,
                // A log that was fetched again may have the same length, so only its bytes tell.
                Ok(log) => contents.members.push(Member {
                    name,
                    size,
                    content: Content::Row { checksum: xxh3_64(log) },
                }),
                Err(_) => {
                    let message = format!("the row's log is larger than the limit of {} MiB", most >> 20);
                    contents.members.push(Member::refused(name, Problem::new(Code::TooLarge, message)));
                }
            }
        }
        Ok(has_rows)
    }

    /// Passes the row after `last`, which has that problem. The ids stand apart from the logs, so
    /// they can often be read where a page of the table is damaged.
    fn refuse_row(
        &self,
        last: &mut Value,
        problem: Problem,
        contents: &mut Contents,
    ) -> Result<bool, Problem> {
        let id = self.columns.id;
        let sql = format!("SELECT {id}, CAST({id} AS BLOB) FROM logs WHERE {id} > ? ORDER BY {id} LIMIT 1");
        let next = self.connection.query_row(&sql, [&*last], id_and_name).optional()?;
        // A damaged index may lead in a circle.
        let is_new =
            |name: &str| contents.members.iter().rev().take(ROWS_AT_ONCE).all(|member| &*member.name != name);
        let Some((id, name)) = next.filter(|(_, name)| is_new(name)) else { return Err(problem) };
        *last = id;
        contents.members.push(Member::refused(name, problem));
        Ok(true)
    }

    fn log(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let Columns { id, log } = self.columns;
        let sql = format!("SELECT CAST({log} AS BLOB) FROM logs WHERE {id} = ?");
        Ok(self.connection.prepare_cached(&sql)?.query_row([name], |row| row.get(0)).optional()?.flatten())
    }
}

fn id_and_name(row: &Row) -> rusqlite::Result<(Value, Box<str>)> {
    Ok((row.get(0)?, String::from_utf8_lossy(row.get_ref(1)?.as_blob().unwrap_or_default()).into()))
}

/// Another program's database is an error only if it is named.
pub fn list(path: &Path, is_named: bool, observer: &dyn Observer) -> Result<Contents, Problem> {
    let Some(logs) = Logs::open(path)? else {
        let message = "the database has no table `logs` as houou-logs, phoenix-logs or tenhou-to-mjai make it; export its logs as files";
        return if is_named {
            Err(Problem::new(Code::UnsupportedArchive, message))
        } else {
            Ok(Contents::ignored())
        };
    };
    let mut contents = Contents { is_log_database: true, ..Contents::default() };
    // SQLite sorts this before any other value.
    let mut last = Value::Real(f64::NEG_INFINITY);
    while !observer.is_cancelled() {
        let has_more = match logs.add_rows(&mut last, &mut contents) {
            Err(problem) if problem.code == Code::BadArchive => {
                logs.refuse_row(&mut last, problem, &mut contents)
            }
            has_more => has_more,
        };
        if !matches!(has_more, Ok(true)) {
            return Ok(contents.with_problem(has_more.err()));
        }
    }
    Ok(contents)
}

/// A database that stays locked keeps that problem, or each of its rows would wait in turn.
#[derive(Default)]
pub struct Reader(Mutex<Option<Result<Logs, Problem>>>);

impl Reader {
    pub fn open(&self, path: &Path, name: &str, checksum: u64) -> Result<Box<dyn BufRead + '_>, Problem> {
        let mut state = lock(&self.0);
        let logs = state.get_or_insert_with(|| Logs::open(path)?.ok_or_else(changed_meanwhile));
        let log = logs.as_ref().map_err(Problem::clone)?.log(name).inspect_err(|problem| {
            if problem.code == Code::Unreadable {
                *logs = Err(problem.clone());
            }
        })?;
        let log = log.filter(|log| xxh3_64(log) == checksum).ok_or_else(changed_meanwhile)?;
        Ok(Box::new(io::Cursor::new(log)))
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }
}
