//! What paipu has written into the output folder, game by game. A game is entered before its files are
//! written, so that a kill never leaves a file that the ledger does not own.
//!
//! Unlike the stored records, the ledger outlives a release: a change to these types needs a new
//! [`HEADER`], and a migration.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::error::{IoContext, Result};
use super::journal::{self, Extent, FRAME_HEAD, Journal};
use super::out_dir::{OutDir, remove_any};
use super::walk::last_change;
use crate::export::game::Output;
use crate::group::name_key;
use crate::model::HandId;

const HEADER: &str = "paipu ledger 1\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Covers all that the current files were made from; 0 if they are to be made again in any case.
    pub fingerprint: u64,
    pub files: Vec<Written>,
    /// See [`identity`](super::presence::identity); 0 if unknown.
    pub identity: u64,
    /// Whether it was the only game of a Tenhou log's file.
    pub is_whole_file: bool,
    /// The game's rows of `index.csv`, and their `review_cut` codes.
    pub index: String,
    pub cuts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub kind: Output,
    pub path: String,
    /// Unknown for a file that only `index.csv` vouches for.
    pub stamp: Option<Stamp>,
    /// False if the last run did not make it.
    pub is_current: bool,
    pub hands: Vec<Provenance>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    len: u64,
    #[serde(with = "postcard::fixint::le")]
    checksum: u64,
}

impl Stamp {
    pub fn of(bytes: &[u8]) -> Self {
        Self { len: bytes.len() as u64, checksum: xxh3_64(bytes) }
    }

    /// Whether the file, which has that metadata, holds just these bytes.
    pub fn matches(self, path: &Path, metadata: &Metadata) -> bool {
        metadata.is_file()
            && metadata.len() == self.len
            && fs::read(path).is_ok_and(|bytes| Self::of(&bytes) == self)
    }
}

/// Where a written hand came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub hand: HandId,
    #[serde(with = "postcard::fixint::le")]
    pub source: u64,
    /// Tells its record from the source's others; 0 if unknown.
    #[serde(with = "postcard::fixint::le")]
    pub record: u64,
}

pub struct Ledger {
    journal: Journal,
    entries: Mutex<HashMap<u64, Extent>>,
    marker: PathBuf,
    /// When the last run ended, if it left every file as the ledger has it.
    settled: Option<SystemTime>,
    is_marked: AtomicBool,
}

impl Ledger {
    pub fn open(out: &OutDir) -> Result<Self> {
        let mut entries = HashMap::new();
        let journal = Journal::open(out.state("ledger"), HEADER, |extent, payload| {
            // An entry starts with these, and one without files withdraws the earlier ones.
            match postcard::from_bytes::<(&str, u64, usize)>(payload) {
                Ok((name, _, 0)) => entries.remove(&name_key(name)),
                Ok((name, ..)) => entries.insert(name_key(name), extent),
                Err(_) => None,
            };
        })?;
        let marker = out.state("settled");
        let is_whole = marker.is_file()
            && fs::read(&marker).is_ok_and(|text| text == journal.len().to_string().as_bytes());
        let settled =
            fs::metadata(&marker).ok().filter(|_| is_whole).and_then(|metadata| last_change(&metadata));
        Ok(Self { journal, entries: Mutex::new(entries), marker, settled, is_marked: AtomicBool::new(true) })
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<u64, Extent>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub const fn is_settled(&self) -> bool {
        self.settled.is_some()
    }

    /// The entry of that name, in any letter case.
    pub fn get(&self, name: &str) -> Result<Option<Entry>> {
        self.get_by_key(name_key(name))
    }

    pub fn get_by_key(&self, key: u64) -> Result<Option<Entry>> {
        let extent = self.entries().get(&key).copied();
        extent.map(|extent| self.journal.load(extent)).transpose()
    }

    pub fn keys(&self) -> Vec<u64> {
        self.entries().keys().copied().collect()
    }

    pub fn put(&self, entry: &Entry) -> Result<()> {
        let frame = journal::frame(entry);
        let key = name_key(&entry.name);
        // Should the marker outlast a kill, its length no longer fits; a damaged ledger could make it fit again.
        if self.is_marked.swap(false, Ordering::Relaxed) {
            remove_any(&self.marker).writing(&self.marker)?;
        }
        let offset = self.journal.append(&frame)? + FRAME_HEAD as u64;
        if entry.files.is_empty() {
            self.entries().remove(&key);
        } else {
            self.entries().insert(key, Extent { offset, len: (frame.len() - FRAME_HEAD) as u32 });
        }
        Ok(())
    }

    /// Whether the file is as it was written. One that nothing has touched since the last run is not read.
    pub fn is_intact(&self, out: &OutDir, file: &Written) -> bool {
        let path = out.path(&file.path);
        let (Some(stamp), Ok(metadata)) = (file.stamp, path.symlink_metadata()) else { return false };
        let is_untouched =
            last_change(&metadata).zip(self.settled).is_some_and(|(changed, settled)| changed < settled);
        (is_untouched && metadata.is_file() && metadata.len() == stamp.len) || stamp.matches(&path, &metadata)
    }

    /// Notes that every current file is now as the ledger has it.
    pub fn settle(self, out: &OutDir) -> Result<()> {
        let mut live: Vec<_> = self.entries().values().copied().collect();
        live.sort_unstable();
        let len = self.journal.compact(&live, &out.scratch("ledger"))?;
        remove_any(&self.marker).and_then(|()| fs::write(&self.marker, len.to_string())).writing(&self.marker)
    }
}
