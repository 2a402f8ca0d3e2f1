//! Which of the inputs that earlier outputs came from are still there, and what that protects.

use rayon::prelude::*;

use super::archive::Archive;
use super::ledger::{Entry, Provenance, Written};
use crate::group::{Card, Catalog, Game, Link, Plan, RecordNo, digest};
use crate::model::HandId;

/// Each is a sorted list of keys.
pub struct Presence {
    /// The files that could be read.
    sources: Vec<u64>,
    /// Those of them that give no hand.
    barren_sources: Vec<u64>,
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

/// Tells a game from another that wants its name: by its exact name for tziakcha, else by its first deal.
pub fn identity(archive: &Archive, name: &str, members: &[RecordNo]) -> u64 {
    match members.iter().map(|&number| archive.card(number)).find(|card| card.hands > 0).map(|card| card.link)
    {
        Some(Link::Tenhou { first_deal, .. }) => first_deal,
        _ => digest(&name),
    }
}

impl Presence {
    pub fn of(archive: &Archive, plan: &Plan) -> Self {
        let files = archive
            .cards()
            .chunk_by(|a, b| a.source == b.source)
            .filter(|cards| !cards.iter().any(|card| card.is_unreadable));
        let key = |cards: &[Card]| archive.listing.sources[cards[0].source as usize].key;
        let members = plan.games.iter().flat_map(|game| plan.members(game));
        Self {
            sources: sorted(files.clone().map(key)),
            barren_sources: sorted(files.filter(|cards| cards.iter().all(|card| card.hands == 0)).map(key)),
            written_records: sorted(
                members.map(|&number| digest(&(archive.source(number).key, record_key(archive, number)))),
            ),
        }
    }

    pub fn has_source(&self, hand: &Provenance) -> bool {
        self.sources.binary_search(&hand.source).is_ok()
    }

    /// Whether this run writes that record too, from the same file, under whatever name.
    pub fn is_written(&self, hand: &Provenance) -> bool {
        self.written_records.binary_search(&digest(&(hand.source, hand.record))).is_ok()
    }

    /// Whether `old` is another game, with hands that only its outputs still have, so that it keeps its name.
    pub fn reserves(
        &self,
        old: &Entry,
        name: &str,
        game: &Game,
        members: &[RecordNo],
        archive: &Archive,
    ) -> bool {
        let hands = || old.files.iter().flat_map(|file| &file.hands);
        if old.identity == identity(archive, name, members) || hands().all(|hand| self.is_written(hand)) {
            return false;
        }
        // A file of one game that now holds another is a changed input; in a file of several, the games move up.
        let is_replaced = old.is_whole_file && game.is_whole_file();
        !hands().any(|hand| {
            members.iter().any(|&number| {
                hand.record == record_key(archive, number)
                    || (is_replaced && hand.source == archive.source(number).key)
            })
        })
    }

    /// Whether a container would lose a hand that was taken away, rather than changed or broken.
    pub fn would_lose_hands(&self, old: &Written, new: &[Provenance], game: &Game) -> bool {
        // A Tenhou log has lost documents only if others of them remain; else it has been edited.
        let is_of_many = game.is_tziakcha()
            || old.hands.iter().any(|hand| new.iter().any(|kept| kept.record == hand.record));
        let is_gone = |hand: &Provenance| {
            !self.has_source(hand)
                || (is_of_many
                    && !self.is_written(hand)
                    && self.barren_sources.binary_search(&hand.source).is_err())
        };
        old.hands.iter().any(|hand| new.iter().all(|kept| kept.hand != hand.hand) && is_gone(hand))
    }
}
