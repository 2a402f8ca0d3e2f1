//! What becomes of earlier outputs that this run does not make.

use std::fs;

use rayon::prelude::*;

use super::ConvertOptions;
use super::archive::Archive;
use super::error::{IoContext, Result, unless_missing};
use super::ledger::{Entry, Provenance, Written};
use super::out_dir::OutDir;
use crate::group::{Catalog, Game, Plan, RecordNo, digest};
use crate::model::HandId;
use crate::read;

/// Which of the inputs that earlier outputs came from are there in this run.
pub struct Presence {
    /// Sorted keys, as are the others.
    sources: Vec<u64>,
    broken_sources: Vec<u64>,
    written_records: Vec<u64>,
}

fn sorted(keys: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut keys: Vec<_> = keys.collect();
    keys.par_sort_unstable();
    keys
}

/// Stays the same when the record's file is moved.
fn record_key(archive: &Archive, number: RecordNo) -> u64 {
    let card = archive.card(number);
    card.content ^ card.place().map_or(0, |place| place.id)
}

pub fn provenance(archive: &Archive, number: RecordNo, hand: HandId) -> Provenance {
    Provenance { hand, source: archive.source(number).key, record: record_key(archive, number) }
}

impl Presence {
    pub fn of(archive: &Archive) -> Self {
        let sources = &archive.listing.sources;
        let broken = archive
            .cards()
            .iter()
            .filter(|card| card.has_errors)
            .map(|card| sources[card.source as usize].key);
        Self {
            sources: sorted(sources.iter().map(|source| source.key)),
            broken_sources: sorted(broken),
            written_records: Vec::new(),
        }
    }

    pub fn note_written(&mut self, archive: &Archive, plan: &Plan) {
        let members = plan.games.iter().flat_map(|game| plan.members(game));
        self.written_records =
            sorted(members.map(|&number| digest(&(archive.source(number).key, record_key(archive, number)))));
    }

    fn has_source(&self, hand: &Provenance) -> bool {
        self.sources.binary_search(&hand.source).is_ok()
    }

    fn is_written(&self, hand: &Provenance) -> bool {
        self.written_records.binary_search(&digest(&(hand.source, hand.record))).is_ok()
    }

    fn has_all_sources(&self, files: &[Written]) -> bool {
        files.iter().flat_map(|file| &file.hands).all(|hand| self.has_source(hand))
    }

    /// Whether `name` must stay with `old`, another game whose outputs outlive their inputs.
    pub fn reserves(
        &self,
        old: &Entry,
        name: &str,
        game: &Game,
        members: &[RecordNo],
        archive: &Archive,
    ) -> bool {
        let is_shared = |hand: &Provenance| {
            members.iter().any(|&number| {
                hand.source == archive.source(number).key || hand.record == record_key(archive, number)
            })
        };
        let is_same_game = || {
            // A riichi game's one container bears its very name; a tziakcha game's never does.
            let was_riichi = old
                .files
                .iter()
                .any(|file| file.path.split_once('/').is_some_and(|(_, rest)| read::stem(rest) == old.name));
            (game.is_tziakcha() && !was_riichi && old.name == name)
                || old.files.iter().flat_map(|file| &file.hands).any(is_shared)
        };
        !self.has_all_sources(&old.files) && !is_same_game()
    }

    /// Whether a container would lose a hand, other than through a fault or a change in that hand's file.
    pub fn would_lose_hands(&self, old: &Written, new: &[Provenance], game: &Game) -> bool {
        // A tziakcha hand that is no longer in its sound file has been taken away as well.
        let is_gone = |hand: &Provenance| {
            !self.has_source(hand)
                || (game.is_tziakcha()
                    && !self.is_written(hand)
                    && self.broken_sources.binary_search(&hand.source).is_err())
        };
        old.hands.iter().any(|hand| new.iter().all(|kept| kept.hand != hand.hand) && is_gone(hand))
    }
}

/// The earlier files of one game that this run does not make.
#[derive(Default)]
pub struct Leftovers {
    pub kept: Vec<Written>,
    pub removed: Vec<String>,
}

impl Leftovers {
    /// `is_made` tells the files that this run makes after all; `game_lives` whether it has a game of that name.
    pub fn clear(
        old: &Entry,
        is_made: impl Fn(&str) -> bool,
        game_lives: bool,
        out: &OutDir,
        presence: &Presence,
        options: &ConvertOptions,
    ) -> Result<Self> {
        let mut leftovers = Self::default();
        let is_whole = presence.has_all_sources(&old.files);
        for file in old.files.iter().filter(|file| !is_made(&file.path)) {
            let is_emitted = options.emit.has(file.kind);
            let goes = if options.prune {
                is_emitted || !game_lives || !file.hands.iter().all(|hand| presence.has_source(hand))
            } else {
                // Its hands are all written under another name now, so nothing is lost.
                is_emitted && is_whole && file.hands.iter().all(|hand| presence.is_written(hand))
            };
            if !goes {
                leftovers.kept.push(Written { is_current: false, ..file.clone() });
                continue;
            }
            // A file that someone has changed is theirs now, and drops out of the ledger.
            let path = out.path(&file.path);
            let metadata = unless_missing(path.symlink_metadata()).reading(&path)?;
            if metadata.is_some_and(|metadata| {
                file.stamp.map_or(metadata.is_file(), |stamp| stamp.matches(&path, &metadata))
            }) {
                fs::remove_file(&path).writing(&path)?;
                leftovers.removed.push(file.path.clone());
            }
        }
        Ok(leftovers)
    }
}

/// Removes the folders that removing `path` has left empty, short of the output's own four.
pub fn remove_empty_folders(out: &OutDir, mut path: &str) {
    while let Some((folder, _)) = path.rsplit_once('/')
        && folder.contains('/')
        && fs::remove_dir(out.path(folder)).is_ok()
    {
        path = folder;
    }
}
