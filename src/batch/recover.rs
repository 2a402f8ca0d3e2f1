//! When the ledger may be lost or behind, `index.csv` says which files are ours.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path};

use super::error::{IoContext, Result, unless_missing};
use super::ledger::{Entry, Ledger, Provenance, Stamp, Written};
use super::out_dir::{INDEX, OutDir};
use super::walk::source_key;
use crate::convert::read_records;
use crate::export::csv::IndexRow;
use crate::export::game::Output;
use crate::group::digest;

/// The rows of the index that can be read; `None` if there is no index.
pub fn read_index(path: &Path) -> Result<Option<impl Iterator<Item = IndexRow> + use<>>> {
    let file = unless_missing(File::open(path)).reading(path)?.filter(|_| path.is_file());
    let records = file.map(|file| csv::ReaderBuilder::new().flexible(true).from_reader(file).into_records());
    let is_readable = |record: &csv::Result<_>| !record.as_ref().is_err_and(csv::Error::is_io_error);
    Ok(records
        .map(|records| records.take_while(is_readable).filter_map(|record| IndexRow::parse(&record.ok()?))))
}

/// Whether a path from the index, which anyone may have edited, stays in its kind's folder.
pub fn is_below(kind: Output, path: &str) -> bool {
    let path = Path::new(path);
    path.starts_with(kind.folder()) && path.components().all(|part| matches!(part, Component::Normal(_)))
}

pub fn adopt_indexed_files(out: &OutDir, ledger: &Ledger) -> Result<()> {
    if ledger.is_settled() {
        return Ok(());
    }
    let has_mjai = out.path(Output::Mjai.folder()).is_dir();
    let mut rows = read_index(&out.path(INDEX))?.into_iter().flatten().peekable();
    while let Some(game) = rows.peek().map(|row| row.game.clone()) {
        let mut entry = ledger.get(&game)?.unwrap_or_else(|| Entry {
            name: game.clone(),
            is_whole_file: true,
            ..Entry::default()
        });
        let known = entry.files.len();
        let mut mjai_files = HashMap::new();
        while let Some(row) = rows.next_if(|row| row.game == game) {
            let container = row.game_file.as_ref().or(row.review_file.as_ref()).filter(|_| has_mjai);
            let mjai = mjai_files.entry(container.cloned()).or_insert_with(|| mjai_file(out, container?));
            adopt_row(&mut entry, known, &row, mjai);
        }
        if entry.files.len() > known {
            ledger.put(&Entry { fingerprint: 0, ..entry })?;
        }
    }
    Ok(())
}

/// The entry's first `known` files are the ledger's own.
fn adopt_row(entry: &mut Entry, known: usize, row: &IndexRow, mjai_file: &Option<String>) {
    let provenance = || {
        let file = Path::new(&row.file);
        let folder = file.parent().and_then(|folder| folder.join(".").canonicalize().ok());
        let source = folder.zip(file.file_name()).map_or(0, |(folder, name)| source_key(&folder.join(name)));
        Provenance { hand: row.hand, source, record: 0 }
    };
    for (kind, path) in [
        (Output::Hands, &row.hand_file),
        (Output::Games, &row.game_file),
        (Output::Review, &row.review_file),
        (Output::Mjai, mjai_file),
    ] {
        let Some(path) = path.as_ref().filter(|path| is_below(kind, path)) else { continue };
        match entry.files.iter().position(|file| &file.path == path) {
            Some(place) if place < known => {}
            Some(place) => entry.files[place].hands.push(provenance()),
            None => entry.files.push(Written {
                kind,
                path: path.clone(),
                stamp: None,
                is_current: false,
                hands: vec![provenance()],
            }),
        }
    }
}

/// The identity of the game whose files these are, for an entry that only the index vouches for.
pub fn identity_on_disk(out: &OutDir, entry: &Entry, is_tziakcha: bool) -> u64 {
    let first_deal = |file: &Written| {
        let bytes = fs::read(out.path(&file.path)).ok()?;
        let record = read_records(&file.path, &bytes[..]).next()?;
        Some(crate::group::digest_of_deal(&record.hands.first()?.hand))
    };
    if is_tziakcha { digest(&entry.name) } else { entry.files.iter().find_map(first_deal).unwrap_or(0) }
}

/// The index has no column for mjai files, but one stands under its container's name.
fn mjai_file(out: &OutDir, container: &str) -> Option<String> {
    let path = format!("{}/{}l", Output::Mjai.folder(), container.split_once('/')?.1);
    let mut start = [0; 20];
    File::open(out.path(&path)).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    (&start == br#"{"type":"start_game""#).then_some(path)
}

/// The container's entry with the hands that it really holds. The index, for one, leaves out those whose
/// inputs were gone already. `None` if the file is damaged, and so has nothing left to keep.
pub fn with_hands_on_disk(out: &OutDir, file: &Written) -> Option<Written> {
    let bytes = fs::read(out.path(&file.path)).ok()?;
    let found: Vec<_> = read_records(&file.path, &bytes[..])
        .flat_map(|record| record.hands)
        .map(|played| played.hand.id)
        .collect();
    let provenance = |&hand| {
        file.hands.iter().copied().find(|listed| listed.hand == hand).unwrap_or(Provenance {
            hand,
            source: 0,
            record: 0,
        })
    };
    let hands = found.iter().map(provenance).collect();
    (!found.is_empty()).then(|| Written { hands, stamp: Some(Stamp::of(&bytes)), ..file.clone() })
}
