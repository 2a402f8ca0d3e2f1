//! What the page keeps of a record until its game is known.

use serde::{Deserialize, Serialize};

use super::notes::{self, Place};
use super::outcome::Outcome;
use super::packing::PackedRules;
use crate::formats::tziakcha;
use crate::model::{BySeat, Seat};
use crate::record::{Origin, PackedPlay, Record, RecordedHand};

/// Its names, title, date, final scores and violations are in the record's facts.
#[derive(Serialize, Deserialize)]
pub struct KeptRecord {
    pub(super) rules: PackedRules,
    /// Tenhou's name for the table's rules.
    pub(super) room: String,
    pub(super) players: BySeat<PlayerKey>,
    /// Whether the hands' scores are the players' totals.
    pub(super) has_scores: bool,
    /// In the order of play, the broken ones among them.
    pub(super) hands: Vec<KeptHand>,
    /// One for each of the record's violations; `None` if it belongs to none of the hands.
    pub(super) places: Vec<Option<Place>>,
}

/// Follows a player from seat to seat within a game. It never reaches the page.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct PlayerKey {
    /// A digest of the player's id, if the record has one that tells them from the others.
    pub id: Option<u32>,
    /// Where the player sat in the game's first hand.
    pub first_seat: Seat,
}

#[derive(Serialize, Deserialize)]
pub(super) struct KeptHand {
    pub play: PackedPlay,
    /// `None` for a broken hand, whose result cannot be trusted.
    pub outcome: Option<Outcome>,
}

impl KeptRecord {
    pub fn new(record: &Record) -> Self {
        let sound = record.hands.iter().map(|recorded| (recorded, true));
        let mut hands: Vec<_> = sound.chain(record.broken.iter().map(|recorded| (recorded, false))).collect();
        hands.sort_by_key(|(recorded, _)| recorded.place);
        let keep = |&(recorded, is_sound): &(&RecordedHand, bool)| KeptHand {
            play: PackedPlay::new(&recorded.hand, &recorded.opening),
            outcome: is_sound.then(|| Outcome::new(recorded)),
        };
        let recorded: Vec<_> = hands.iter().map(|&(recorded, _)| recorded).collect();
        let (header, keys) = (&record.header, record.keys.as_ref());
        Self {
            rules: PackedRules::new(header.rules),
            room: keys.and_then(|keys| keys.disp.clone()).unwrap_or_default(),
            players: player_keys(&record.origin),
            has_scores: !matches!(&record.origin, Origin::Tziakcha(session) if !session.has_scores),
            hands: hands.iter().map(keep).collect(),
            places: notes::places(record, &recorded),
        }
    }

    pub const fn is_chinese_official(&self) -> bool {
        matches!(self.rules, PackedRules::Mcr { .. })
    }
}

fn player_keys(origin: &Origin) -> BySeat<PlayerKey> {
    BySeat::from_fn(|seat| {
        let Origin::Tziakcha(session) = origin else { return PlayerKey { id: None, first_seat: seat } };
        let id = session.players[seat.plus(session.round)];
        // Guests may share both id and name, and a broken record may have neither.
        let is_unique = session.players.0.iter().filter(|&&other| other == id).count() == 1;
        PlayerKey { id: is_unique.then_some(id), first_seat: tziakcha::first_seats(session.round)[seat] }
    })
}
