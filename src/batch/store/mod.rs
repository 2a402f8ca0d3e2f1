//! The store: all that an output folder remembers, in one SQLite database.
//!
//! It outlives a release. A change to its tables, or to the types in [`types`], needs a new [`VERSION`]
//! and a migration.

mod change;
mod from_files;
mod migration;
mod old_tables;
mod types;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use change::Change;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior, params};
use types::Word;
pub use types::{
    FileHands, GameHeader, GameId, IndexRows, Stamp, StoredFile, StoredGame, StoredInput, StoredReview,
    path_bytes, path_from, seal, stem_of, unseal,
};

use super::error::{Error, IoContext, Result};
use super::file_system::remove_any;
use super::observer::Observer;
use super::out_dir::OutDir;
use crate::group::Selection;
use crate::sync::lock;

const FILE: &str = "store.sqlite";
/// 1 was the plain files of release 0.1.0.
const VERSION: u32 = 2;
/// A review writes to the store too, and may run beside a conversion.
const PATIENCE: Duration = Duration::from_secs(600);

/// A game's files are one value, as they are always read and written together, and a row for each of them
/// would cost a tenth of a rerun's time.
const TABLES: &str = "
    CREATE TABLE games (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, wanted_name INTEGER NOT NULL, stated_id INTEGER,
        fingerprint INTEGER, suffixes TEXT NOT NULL, has_old_files INTEGER NOT NULL);
    CREATE TABLE game_files (game INTEGER PRIMARY KEY, files BLOB NOT NULL);
    CREATE TABLE index_rows (game INTEGER PRIMARY KEY, rows BLOB NOT NULL);
    CREATE TABLE other_files (path TEXT, checksum INTEGER, PRIMARY KEY (path, checksum)) WITHOUT ROWID;
    CREATE TABLE inputs (
        location BLOB PRIMARY KEY, spelling BLOB NOT NULL, is_forgotten INTEGER NOT NULL, records BLOB NOT NULL);
    CREATE TABLE old_sources (file TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE reviews (report TEXT PRIMARY KEY, review BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;";

/// When the store waits for the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syncing {
    /// Whenever SQLite has to, which is four times even in the shortest run.
    AsItGrows,
    /// Once. This is for a short run into a new folder, whose store holds nothing but that run.
    AtClose,
}

pub struct Store {
    connection: Mutex<Connection>,
    path: PathBuf,
    syncing: Syncing,
    /// Whether it had to be made from the output files alone.
    pub is_rebuilt: bool,
}

/// Tells a store that cannot be used from a disk that cannot.
fn failure(path: &Path, error: rusqlite::Error) -> Error {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase, Unknown};
    match error.sqlite_error_code() {
        None | Some(DatabaseCorrupt | NotADatabase | Unknown | ConstraintViolation) => {
            Error::DamagedState(path.into())
        }
        Some(_) => Error::Write { path: path.into(), source: io::Error::other(error) },
    }
}

impl Store {
    /// A store that is not there is made from what the folder has: the state of 0.1.0, or only its files.
    pub fn open(out: &OutDir, observer: &dyn Observer) -> Result<Self> {
        Self::open_with(out, Syncing::AsItGrows, observer)
    }

    /// [`Store::close`] must follow.
    pub fn open_with(out: &OutDir, syncing: Syncing, observer: &dyn Observer) -> Result<Self> {
        let path = out.state_file(FILE)?;
        // An earlier run's work is never put at risk.
        let syncing = if syncing == Syncing::AtClose && path.exists() { Syncing::AsItGrows } else { syncing };
        let connect = || {
            let connection = Connection::open(&path)?;
            connection.busy_timeout(PATIENCE)?;
            // A game's rows take several KB each, and leave much of a small page empty. But every table starts
            // with a page, which a short run would feel.
            connection.pragma_update(
                None,
                "page_size",
                if syncing == Syncing::AtClose { 8192 } else { 32768 },
            )?;
            // A new store has nothing to lose, so turning on its log need not wait for the disk.
            connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")?;
            // The log is emptied often, while files are being written, so that little is left for the end.
            connection.execute_batch("PRAGMA wal_autocheckpoint = 128")?;
            if syncing == Syncing::AsItGrows {
                // From here on a power cut may undo the last transactions, but cannot damage the others.
                connection.execute_batch("PRAGMA synchronous = NORMAL")?;
            }
            Ok(connection)
        };
        let connection = Mutex::new(connect().map_err(|error| failure(&path, error))?);
        let mut store = Self { connection, path, syncing, is_rebuilt: false };
        store.is_rebuilt = store.change(|change| {
            let version =
                change.connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0));
            match version.map_err(|error| failure(change.path, error))? {
                0 => change.create(out, observer),
                version if version == i64::from(VERSION) => Ok(false),
                _ => Err(Error::NewerOutput(out.root().into())),
            }
        })?;
        if migration::has_old_state(out) {
            // A power cut must not take both.
            let on_disk = store.connection().execute_batch("PRAGMA wal_checkpoint(FULL)");
            on_disk.map_err(|error| failure(&store.path, error))?;
            migration::remove_old_state(out)?;
        }
        Ok(store)
    }

    /// After this, a power cut cannot take what the store holds.
    pub fn close(self) -> Result<()> {
        let Self { connection, path, syncing, .. } = self;
        drop(connection);
        match syncing {
            Syncing::AsItGrows => Ok(()),
            Syncing::AtClose => {
                fs::File::options().write(true).open(&path).and_then(|file| file.sync_all()).writing(&path)
            }
        }
    }

    /// Clears away the part of the state that [`Error::DamagedState`] has named.
    pub fn discard(damaged: &Path) -> Result<()> {
        // The log goes first: a new database must not meet the log of the old one.
        for suffix in ["-wal", "-shm", ""] {
            let mut path = damaged.as_os_str().to_owned();
            path.push(suffix);
            remove_any(path.as_ref()).writing(damaged)?;
        }
        Ok(())
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
    }

    /// Runs `work` in one transaction.
    pub fn change<T>(&self, work: impl FnOnce(&Change) -> Result<T>) -> Result<T> {
        let mut connection = self.connection();
        let failed = |error| failure(&self.path, error);
        let transaction =
            connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
        let result = work(&Change { connection: &transaction, path: &self.path })?;
        transaction.commit().map_err(failed)?;
        Ok(result)
    }

    fn all<T>(&self, sql: &str, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        let connection = self.connection();
        let rows = connection.prepare(sql).and_then(|mut query| query.query_map([], read)?.collect());
        rows.map_err(|error| failure(&self.path, error))
    }

    fn one<T: rusqlite::types::FromSql>(&self, sql: &str, parameters: impl Params) -> Result<Option<T>> {
        let connection = self.connection();
        let value = connection
            .prepare_cached(sql)
            .and_then(|mut query| query.query_row(parameters, |row| row.get(0)));
        value.optional().map_err(|error| failure(&self.path, error))
    }

    fn sealed<T: serde::de::DeserializeOwned>(&self, sql: &str, game: GameId, name: &str) -> Result<T> {
        let value = self.one::<Vec<u8>>(sql, [game])?.and_then(|bytes| unseal(&bytes, name));
        value.ok_or_else(|| Error::DamagedState(self.path.clone()))
    }

    /// In the order of their ids.
    pub fn games(&self) -> Result<Vec<GameHeader>> {
        let sql = "SELECT id, name, wanted_name, stated_id, fingerprint, suffixes, has_old_files FROM games ORDER BY id";
        self.all(sql, |row| {
            Ok(GameHeader {
                id: row.get(0)?,
                name: row.get(1)?,
                wanted_name: row.get::<_, Word>(2)?.0,
                stated_id: row.get::<_, Option<Word>>(3)?.map(|word| word.0),
                fingerprint: row.get::<_, Option<Word>>(4)?.map(|word| word.0),
                suffixes: row.get(5)?,
                has_old_files: row.get(6)?,
            })
        })
    }

    pub fn files(&self, game: GameId, name: &str) -> Result<Vec<StoredFile>> {
        self.sealed("SELECT files FROM game_files WHERE game = ?", game, name)
    }

    pub fn index_rows(&self, game: GameId, name: &str) -> Result<IndexRows> {
        self.sealed("SELECT rows FROM index_rows WHERE game = ?", game, name)
    }

    /// Whether paipu wrote a table or a review with that path and that checksum.
    pub fn has_other_file(&self, path: &str, checksum: u64) -> Result<bool> {
        let sql = "SELECT 1 FROM other_files WHERE path = ? AND checksum = ?";
        Ok(self.one::<bool>(sql, params![path, Word(checksum)])?.is_some())
    }

    /// The forgotten ones too, less those of another operating system.
    pub fn inputs(&self) -> Result<Vec<StoredInput>> {
        let inputs = self.all("SELECT location, spelling, is_forgotten FROM inputs", |row| {
            let [location, spelling] =
                [row.get::<_, Vec<u8>>(0)?, row.get(1)?].map(|bytes| types::path_from(&bytes));
            let is_forgotten = row.get(2)?;
            Ok(location.zip(spelling).map(|(location, spelling)| StoredInput {
                location,
                spelling,
                is_forgotten,
            }))
        })?;
        Ok(inputs.into_iter().flatten().collect())
    }

    /// The files that release 0.1.0 converted, as it spelled them, in order.
    pub fn old_sources(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT file FROM old_sources ORDER BY file", |row| {
            row.get::<_, String>(0).map(PathBuf::from)
        })
    }

    /// The keys of the records that the input had when it was last seen.
    pub fn records_of(&self, input: &Path) -> Result<Vec<u64>> {
        let bytes =
            self.one::<Vec<u8>>("SELECT records FROM inputs WHERE location = ?", [types::path_bytes(input)])?;
        Ok(bytes.unwrap_or_default().as_chunks().0.iter().map(|&key| u64::from_le_bytes(key)).collect())
    }

    /// `None` unless paipu wrote that report.
    pub fn review(&self, report: &str) -> Result<Option<StoredReview>> {
        let bytes = self.one::<Vec<u8>>("SELECT review FROM reviews WHERE report = ?", [report])?;
        Ok(bytes.and_then(|bytes| unseal(&bytes, report)))
    }

    /// The selection that the folder was filled with; `None` if no run has said, or it was lost with the store.
    pub fn selection(&self) -> Result<Option<Selection>> {
        let json = self.one::<String>("SELECT value FROM settings WHERE name = 'selection'", [])?;
        json.map(|json| serde_json::from_str(&json).map_err(|_| Error::DamagedState(self.path.clone())))
            .transpose()
    }

    /// When a run last ended with every current file as the store has it, by the file system's clock.
    pub fn verified_at(&self) -> Result<Option<SystemTime>> {
        let nanoseconds = self.one::<Word>("SELECT value FROM settings WHERE name = 'verified_at'", [])?;
        Ok(nanoseconds.and_then(|word| SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(word.0))))
    }

    /// Puts a whole file, a table or a review, in the place of its earlier version. One that paipu did not
    /// write in just that way is first put aside, and the result says where.
    pub fn replace_other_file(&self, out: &OutDir, draft: &Path, path: &str) -> Result<Option<PathBuf>> {
        let target = out.path(path);
        let new = Stamp::of_file(draft).reading(draft)?;
        let old = target.is_file().then(|| Stamp::of_file(&target)).transpose().writing(&target)?;
        self.change(|change| change.add_other_file(path, new.checksum))?;
        let mut aside = None;
        if old != Some(new) {
            if let Some(old) = old.filter(|old| old.len > 0)
                && !self.has_other_file(path, old.checksum)?
            {
                aside = Some(out.put_aside(path)?);
            }
            target
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(draft, &target))
                .writing(&target)?;
        }
        self.change(|change| change.keep_other_file(path, new.checksum))?;
        Ok(aside)
    }
}
