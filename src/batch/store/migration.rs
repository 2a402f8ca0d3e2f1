//! Reads the state of release 0.1.0: ledger format 1 and reviews format 1.
//!
//! Both are a header line and then frames: a payload's length in 4 bytes, its XXH3 checksum in 8, and the
//! payload in postcard's form. A later frame replaces an earlier one of the same name. The old files go
//! only after the store that takes their place is whole, so a migration that is killed starts again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::from_files::{ListedFile, ListedGame};
use super::old_tables;
use super::types::{Label, Stamp, StoredReview, stem_of};
use crate::batch::error::{IoContext, Result};
use crate::batch::file_system::remove_any;
use crate::batch::out_dir::{INDEX, OutDir, REPORT, kind_of};
use crate::batch::pipeline::RecordId;
use crate::export::csv::unescape;
use crate::export::game::Output;
use crate::model::HandId;

const OLD_FILES: [&str; 3] = ["settled", "ledger", "reviews"];

pub struct OldState {
    pub games: Vec<ListedGame>,
    /// Whether there was a ledger, and all of it could be read.
    pub is_whole: bool,
    /// By their reports.
    pub reviews: Vec<(String, StoredReview)>,
    /// The files that its games were made from.
    pub sources: BTreeSet<String>,
    /// The tables that are as 0.1.0 left them. It kept no checksums of them.
    pub tables: Vec<(&'static str, Stamp)>,
}

/// A frame of the ledger. One without files withdraws the game.
#[derive(Deserialize)]
struct Entry {
    name: String,
    _fingerprint: u64,
    files: Vec<Written>,
    _identity: u64,
    _is_whole_file: bool,
    /// The game's rows of `index.csv`.
    index: String,
}

#[derive(Deserialize)]
struct Written {
    _kind: u8,
    path: String,
    /// The length and the checksum.
    stamp: Option<(u64, [u8; 8])>,
    _is_current: bool,
    /// Each with two digests that cannot be worked out any more.
    hands: Vec<(Label, [u8; 16])>,
}

pub fn read_old_state(out: &OutDir) -> Result<OldState> {
    let (mut games, mut reviews) = (BTreeMap::new(), BTreeMap::new());
    let (mut index_rows, mut sources) = (HashMap::new(), HashMap::new());
    let is_whole = read_frames(out, "ledger", |entry: Entry| {
        // The ledger ignored letter case.
        let key = entry.name.to_uppercase().to_lowercase();
        index_rows.insert(key.clone(), entry.index.clone());
        // A game that a run did not cover kept its files, and lost its rows.
        if entry.files.is_empty() || !entry.index.is_empty() {
            sources.insert(key.clone(), entry.sources());
        }
        games.insert(key, entry.into_game());
    })?;
    read_frames(out, "reviews", |(report, made_from): (String, u64)| {
        reviews.insert(report, made_from);
    })?;
    let reviews = finished_reviews(reviews, games.values());
    // Nothing says how `reviews.csv` was left, so it is put aside when a review replaces it.
    let mut tables = Vec::new();
    if is_whole {
        tables.extend(old_tables::unedited_index(out, index_rows.values()).map(|stamp| (INDEX, stamp)));
        tables.extend(old_tables::unedited_report(out)?.map(|stamp| (REPORT, stamp)));
    }
    Ok(OldState {
        games: games.into_values().filter(|game| !game.files.is_empty()).collect(),
        is_whole,
        reviews,
        sources: sources.into_values().flatten().collect(),
        tables,
    })
}

pub fn has_old_state(out: &OutDir) -> bool {
    OLD_FILES.iter().any(|name| out.state(name).exists())
}

/// A review that was not finished has the digest 0.
fn finished_reviews<'a>(
    reviews: BTreeMap<String, u64>,
    games: impl Iterator<Item = &'a ListedGame>,
) -> Vec<(String, StoredReview)> {
    let mut checksums = HashMap::<_, Vec<_>>::new();
    for file in games.flat_map(|game| &game.files) {
        if matches!(kind_of(&file.path), Some(Output::Games | Output::Review)) {
            checksums.entry(stem_of(&file.path)).or_default().extend(file.stamp.map(|stamp| stamp.checksum));
        }
    }
    let migrated = |(report, made_from): (String, u64)| {
        let container = stem_of(&report).rsplit_once("-seat").map(|(container, _)| container);
        let inputs = container.and_then(|container| checksums.get(container)).cloned().unwrap_or_default();
        (report, StoredReview::Migrated { made_from, inputs })
    };
    reviews.into_iter().filter(|&(_, made_from)| made_from != 0).map(migrated).collect()
}

pub fn remove_old_state(out: &OutDir) -> Result<()> {
    OLD_FILES.map(|name| out.state(name)).iter().try_for_each(|path| remove_any(path).writing(path))
}

/// Returns whether the file is there, and sound to its end.
fn read_frames<T: DeserializeOwned>(out: &OutDir, name: &str, mut each: impl FnMut(T)) -> Result<bool> {
    let path = out.state(name);
    if !path.is_file() {
        return Ok(false);
    }
    let bytes = fs::read(&path).reading(&path)?;
    let Some(mut rest) = bytes.strip_prefix(format!("paipu {name} 1\n").as_bytes()) else { return Ok(false) };
    while let Some((payload, after)) = split_frame(rest)
        && let Ok(value) = postcard::from_bytes(payload)
    {
        each(value);
        rest = after;
    }
    Ok(rest.is_empty())
}

fn split_frame(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (len, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (payload, after) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
    (xxh3_64(payload) == u64::from_le_bytes(*checksum)).then_some((payload, after))
}

impl Entry {
    fn rows(&self) -> impl Iterator<Item = csv::StringRecord> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(self.index.as_bytes())
            .into_records()
            .flatten()
    }

    fn sources(&self) -> BTreeSet<String> {
        self.rows().filter_map(|row| Some(unescape(row.get(0)?).to_owned())).collect()
    }

    fn into_game(self) -> ListedGame {
        const RECORD: usize = 1;
        const HAND: usize = 3;
        let record_id = |row: csv::StringRecord| {
            let hand: HandId = row.get(HAND)?.parse().ok()?;
            Some(([hand.round, hand.honba], RecordId::stated(unescape(row.get(RECORD)?))))
        };
        let record_ids = self.rows().filter_map(record_id).collect();
        let listed = |file: Written| ListedFile {
            path: file.path,
            stamp: file.stamp.map(|(len, checksum)| Stamp { len, checksum: u64::from_le_bytes(checksum) }),
            labels: file.hands.into_iter().map(|(label, _)| label).collect(),
        };
        ListedGame {
            record_ids,
            files: self.files.into_iter().filter(|file| kind_of(&file.path).is_some()).map(listed).collect(),
            name: self.name,
        }
    }
}
