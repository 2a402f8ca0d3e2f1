//! All that writes to the store's tables.

use std::path::Path;
use std::time::SystemTime;

use rusqlite::{Connection, Params, params};

use super::types::{self, GameHeader, GameId, IndexRows, StoredGame, StoredInput, StoredReview, Word, seal};
use super::{TABLES, VERSION, failure, from_files, migration};
use crate::batch::error::Result;
use crate::batch::observer::{Observer, keep_going};
use crate::batch::out_dir::OutDir;
use crate::group::Selection;

/// Changes to the store that happen together or not at all.
pub struct Change<'a> {
    pub(super) connection: &'a Connection,
    pub(super) path: &'a Path,
}

impl Change<'_> {
    fn run(&self, sql: &str, parameters: impl Params) -> Result<()> {
        let result =
            self.connection.prepare_cached(sql).and_then(|mut statement| statement.execute(parameters));
        result.map(|_| ()).map_err(|error| failure(self.path, error))
    }

    /// Makes the tables and fills them. Returns whether there were output files that no state vouched for.
    pub(super) fn create(&self, out: &OutDir, observer: &dyn Observer) -> Result<bool> {
        const GAMES_AT_ONCE: usize = 1024;
        let tables = format!("{TABLES} PRAGMA user_version = {VERSION}");
        self.connection.execute_batch(&tables).map_err(|error| failure(self.path, error))?;
        let old = migration::read_old_state(out)?;
        let mut games = old.games;
        if !games.is_empty() {
            // 0.1.0 took all games.
            self.set_selection(&Selection::default())?;
        }
        let is_rebuilt = !old.is_whole && from_files::add_unlisted(out, &mut games);
        for (wave, first_id) in games.chunks(GAMES_AT_ONCE).zip((1..).step_by(GAMES_AT_ONCE)) {
            keep_going(observer)?;
            from_files::read_games(out, wave, first_id).iter().try_for_each(|game| self.save_game(game))?;
        }
        for (report, review) in old.reviews {
            self.save_review(&report, &review)?;
        }
        for file in old.sources {
            self.run("INSERT INTO old_sources VALUES (?)", [file])?;
        }
        for (path, stamp) in old.tables {
            self.add_other_file(path, stamp.checksum)?;
        }
        Ok(is_rebuilt)
    }

    pub fn drop_old_sources(&self) -> Result<()> {
        // Without a condition, SQLite writes even to an empty table.
        self.run("DELETE FROM old_sources WHERE file IS NOT NULL", [])
    }

    pub fn drop_game(&self, game: GameId) -> Result<()> {
        self.run("DELETE FROM games WHERE id = ?", [game])?;
        self.run("DELETE FROM game_files WHERE game = ?", [game])?;
        self.run("DELETE FROM index_rows WHERE game = ?", [game])
    }

    pub fn save_game(&self, StoredGame { header, files }: &StoredGame) -> Result<()> {
        let GameHeader { id, name, wanted_name, stated_id, fingerprint, suffixes, has_old_files } = header;
        self.run(
            "REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                name,
                Word(*wanted_name),
                stated_id.map(Word),
                fingerprint.map(Word),
                suffixes,
                has_old_files
            ],
        )?;
        self.run("REPLACE INTO game_files VALUES (?, ?)", params![id, seal(files, name)])
    }

    pub fn save_index_rows(&self, game: &GameHeader, rows: &IndexRows) -> Result<()> {
        self.run("REPLACE INTO index_rows VALUES (?, ?)", params![game.id, seal(rows, &game.name)])
    }

    /// Adds a version of the file, and keeps the others.
    pub fn add_other_file(&self, path: &str, checksum: u64) -> Result<()> {
        self.run("INSERT OR IGNORE INTO other_files VALUES (?, ?)", params![path, Word(checksum)])
    }

    /// Drops all versions of the file but that one.
    pub fn keep_other_file(&self, path: &str, checksum: u64) -> Result<()> {
        self.run("DELETE FROM other_files WHERE path = ? AND checksum != ?", params![path, Word(checksum)])
    }

    pub fn save_input(&self, input: &StoredInput, records: &[u64]) -> Result<()> {
        let [location, spelling] = [&input.location, &input.spelling].map(|path| types::path_bytes(path));
        let records: Vec<_> = records.iter().flat_map(|key| key.to_le_bytes()).collect();
        // An input that is as it was costs no write.
        let sql = "INSERT INTO inputs VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
                   SET (spelling, is_forgotten, records) = (?2, ?3, ?4)
                   WHERE (spelling, is_forgotten, records) != (?2, ?3, ?4)";
        self.run(sql, params![location, spelling, input.is_forgotten, records])
    }

    pub fn save_review(&self, report: &str, review: &StoredReview) -> Result<()> {
        self.run("REPLACE INTO reviews VALUES (?, ?)", params![report, seal(review, report)])
    }

    /// See [`Store::verified_at`](super::Store::verified_at).
    pub fn set_verified_at(&self, time: Option<SystemTime>) -> Result<()> {
        match time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()) {
            Some(time) => {
                self.run("REPLACE INTO settings VALUES ('verified_at', ?)", [Word(time.as_nanos() as u64)])
            }
            None => self.run("DELETE FROM settings WHERE name = 'verified_at'", []),
        }
    }

    /// It is stored as JSON, so the names of its fields are part of the store's format.
    pub fn set_selection(&self, selection: &Selection) -> Result<()> {
        self.run("REPLACE INTO settings VALUES ('selection', ?)", [serde_json::json!(selection).to_string()])
    }
}
