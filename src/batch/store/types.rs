//! The values that the store holds. None of them has a type of the model in it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::batch::out_dir::kind_of;
use crate::batch::pipeline::HandIdentity;
use crate::export::game::Output;

pub type GameId = i64;

/// What a run keeps in memory of each stored game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameHeader {
    pub id: GameId,
    pub name: Box<str>,
    /// A digest of the name that it would have if that were free.
    pub wanted_name: u64,
    /// A digest of the id that its records state for it.
    pub stated_id: Option<u64>,
    /// Covers all that its current files were made from. `None` has them made again in any case.
    pub fingerprint: Option<u64>,
    /// What its containers add to its name, each followed by `/`.
    pub suffixes: Box<str>,
    /// Whether any of its files is not current.
    pub has_old_files: bool,
}

/// A game, and the paths that it owns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredGame {
    pub header: GameHeader,
    pub files: Vec<StoredFile>,
}

/// One version of an output file. While a file is being replaced, the store has both versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    /// Below the output folder, with `/`.
    pub path: String,
    /// `None` for a file that was found when the state was lost: nothing proves it unedited.
    pub stamp: Option<Stamp>,
    /// Whether the game's last run made it.
    pub is_current: bool,
    pub hands: FileHands,
}

/// A hand's round and honba.
pub type Label = [u8; 2];

/// What is known of the hands in a file. Of one that this release wrote, all is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileHands {
    Known(Vec<HandIdentity>),
    /// It is no Tenhou JSON, but its events or the ledger of 0.1.0 say this much.
    Labelled(Vec<Label>),
    Unknown,
}

impl FileHands {
    pub fn known(&self) -> Option<&[HandIdentity]> {
        if let Self::Known(hands) = self { Some(hands) } else { None }
    }
}

/// A file's length and checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub len: u64,
    #[serde(with = "postcard::fixint::le")]
    pub checksum: u64,
}

/// A game's part of `index.csv`.
#[derive(Serialize, Deserialize)]
pub struct IndexRows {
    pub text: String,
    /// The codes of the column `review_cut`.
    pub cuts: Vec<String>,
}

/// An input of an earlier run.
#[derive(Clone, Debug)]
pub struct StoredInput {
    /// Its absolute path, with the links among its folders resolved.
    pub location: PathBuf,
    /// As it was last given.
    pub spelling: PathBuf,
    /// It is still listed, so that a command that forgets it can be run again.
    pub is_forgotten: bool,
}

/// What is known of a report of mjai-reviewer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StoredReview {
    Current {
        /// A digest of the engine and the hands that the report's path is kept for.
        owner: u64,
        /// A digest of all that it was made from; `None` until it is finished.
        made_from: Option<u64>,
    },
    /// A finished review of release 0.1.0, which did not note the engine.
    Migrated {
        /// A digest of the reviewed file, the arguments and the report's length.
        made_from: u64,
        /// The checksums of the container and its review copy, as that release left them.
        inputs: Vec<u64>,
    },
}

impl GameHeader {
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.suffixes.split_terminator('/')
    }
}

impl StoredGame {
    /// Fills in what the header says about the files.
    pub fn new(header: GameHeader, files: Vec<StoredFile>) -> Self {
        let containers = files.iter().filter(|file| !file.path.starts_with(Output::Hands.folder()));
        let mut suffixes: Vec<_> =
            containers.filter_map(|file| stem_of(&file.path).strip_prefix(&*header.name)).collect();
        suffixes.sort_unstable();
        suffixes.dedup();
        let suffixes = suffixes.into_iter().flat_map(|suffix| [suffix, "/"]).collect();
        let has_old_files = files.iter().any(|file| !file.is_current);
        Self { header: GameHeader { suffixes, has_old_files, ..header }, files }
    }
}

/// An output's path less its kind's folder and its extension.
pub fn stem_of(path: &str) -> &str {
    let below = path.split_once('/').map_or(path, |(_, below)| below);
    kind_of(path).and_then(|kind| below.strip_suffix(kind.extension())).unwrap_or(below)
}

impl StoredFile {
    /// `None` for a kind that this release does not know, or a path that leaves its folder.
    pub fn kind(&self) -> Option<Output> {
        kind_of(&self.path)
    }
}

impl Stamp {
    pub fn of(bytes: &[u8]) -> Self {
        Self { len: bytes.len() as u64, checksum: xxh3_64(bytes) }
    }

    /// Reads a file of any size.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut hasher, mut len) =
            (BufReader::with_capacity(1 << 16, File::open(path)?), Xxh3::new(), 0);
        while let piece @ [_, ..] = file.fill_buf()? {
            hasher.update(piece);
            let read = piece.len();
            len += read as u64;
            file.consume(read);
        }
        Ok(Self { len, checksum: hasher.digest() })
    }
}

/// 64 bits in one of SQLite's integers, which have a sign.
pub struct Word(pub u64);

impl ToSql for Word {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        self.0.cast_signed().to_sql(target)
    }
}

impl FromSql for Word {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(|number| Self(number.cast_unsigned()))
    }
}

/// A game's value, and a checksum that covers the game's name too. SQLite does not notice a changed byte.
pub fn seal(value: &impl Serialize, name: &str) -> Vec<u8> {
    let mut bytes =
        postcard::to_extend(value, Vec::with_capacity(4096)).expect("stored types have a postcard form");
    bytes.extend(xxh3_64_with_seed(&bytes, xxh3_64(name.as_bytes())).to_le_bytes());
    bytes
}

/// `None` if the bytes are damaged.
pub fn unseal<T: DeserializeOwned>(sealed: &[u8], name: &str) -> Option<T> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    let is_sound = xxh3_64_with_seed(bytes, xxh3_64(name.as_bytes())) == u64::from_le_bytes(*checksum);
    postcard::from_bytes(bytes).ok().filter(|_| is_sound)
}

/// A path need not be Unicode.
pub fn path_bytes(path: &Path) -> Vec<u8> {
    postcard::to_stdvec(path.as_os_str()).expect("a path has a postcard form")
}

/// `None` for a path of another operating system.
pub fn path_from(bytes: &[u8]) -> Option<PathBuf> {
    postcard::from_bytes::<OsString>(bytes).ok().map(PathBuf::from)
}
