//! A checked record with its hands written out, so that a game's files only have to be put together.
//!
//! Hands are written while their record is still at hand, and each text once for all files that hold it.

use serde::{Deserialize, Serialize};

use super::game::{Emit, Output};
use super::hand_result::HandResult;
use super::mapping::{self, LogHand};
use super::review::{self, ReviewCopy};
use crate::formats::{mjai, tenhou};
use crate::group::RecordFacts;
use crate::model::{BySeat, Ending, Hand, HandId, Outcome, Rules, Scores, Seat, Win, Worth};
use crate::record::{LogKeys, PackedPlay, PackedTiles, Record, RecordedHand};
use crate::violation::Code;

/// The facts come first, so that they can be loaded without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PreparedRecord {
    pub facts: RecordFacts,
    /// In the order of the log's `name`.
    pub names: BySeat<String>,
    pub(super) keys: LogKeys,
    /// Its sound hands; none if nothing is to be written.
    pub hands: Vec<PreparedHand>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PreparedHand {
    /// Its place among the record's hands from 0, broken ones included.
    pub place: u16,
    pub id: HandId,
    /// The hand's element of `log` in Tenhou JSON.
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
    /// Its entry in the key for what Tenhou's format leaves out; empty if it has none.
    #[serde(with = "serde_bytes")]
    pub(super) omissions: Vec<u8>,
    pub(super) result: HandResult,
    pub(super) review: ReviewText,
    /// What ended the review copy early, or left the hand without one.
    pub(super) review_cut: Option<Code>,
    /// The review copy, or else the whole hand, if an output needs its events.
    mjai: Option<Box<MjaiHand>>,
}

/// All that a hand's mjai events are written from. Their text would take twenty times the room.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct MjaiHand {
    play: PackedPlay,
    ura: PackedTiles,
    /// Each winner, the giver and the payments.
    wins: Vec<(Seat, Seat, Option<Scores>)>,
    deltas: Scores,
}

impl MjaiHand {
    fn new(hand: &Hand) -> Self {
        Self {
            play: PackedPlay::new(hand, &[]),
            ura: PackedTiles::new(&hand.ura),
            wins: hand.outcome.wins().iter().map(|win| (win.winner, win.from, win.deltas)).collect(),
            deltas: hand.outcome.deltas(),
        }
    }

    fn hand(&self) -> Hand {
        let win =
            |&(winner, from, deltas)| Win { winner, from, liable: winner, deltas, worth: Worth::Unstated };
        let outcome = match &self.wins[..] {
            [] => Outcome::Draw { ending: Ending::Unknown, deltas: Some(self.deltas) },
            wins => Outcome::Wins(wins.iter().map(win).collect()),
        };
        Hand { ura: self.ura.tiles(), outcome, ..self.play.hand() }
    }
}

/// A hand's element of `log` in its review copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ReviewText {
    Unchanged,
    Changed(#[serde(with = "serde_bytes")] Vec<u8>),
    LeftOut,
}

impl PreparedRecord {
    /// Writes out what the outputs of `emit` need.
    pub fn new(record: Record, hand_digests: Vec<u64>, emit: Emit) -> Self {
        let final_scores = record.keys.as_ref().and_then(tenhou::final_scores).or(record.final_scores);
        if emit.is_empty() {
            let (names, keys, hands) = Default::default();
            return Self { facts: RecordFacts::of(record, hand_digests, final_scores), names, keys, hands };
        }
        let (names, keys) = (mapping::names(&record).into_owned(), mapping::keys(&record).into_owned());
        let refusal = review::refusal(&record.header.rules, &keys);
        let hands = record.hands.iter().map(|hand| PreparedHand::new(&record, hand, refusal, emit)).collect();
        Self { facts: RecordFacts::of(record, hand_digests, final_scores), names, keys, hands }
    }
}

impl PreparedHand {
    /// `refusal` is why the whole game gets no review copy.
    fn new(record: &Record, recorded: &RecordedHand, refusal: Option<Code>, emit: Emit) -> Self {
        let whole = LogHand::of(record, recorded);
        let (copy, review_cut) = match refusal {
            // No choice of outputs would give such a game a copy, and `review` has to know that.
            Some(Code::ThreePlayers) => (ReviewCopy::LeftOut, refusal),
            _ if !emit.has(Output::Review) && !emit.has(Output::Mjai) => (ReviewCopy::LeftOut, None),
            Some(code) => (ReviewCopy::LeftOut, Some(code)),
            None => review::copy(record, &whole),
        };
        let (review, reviewed) = match &copy {
            ReviewCopy::Unchanged => (ReviewText::Unchanged, &whole),
            ReviewCopy::Changed(copy) => (ReviewText::Changed(copy.text()), &**copy),
            ReviewCopy::LeftOut => (ReviewText::LeftOut, &whole),
        };
        let is_riichi = matches!(record.header.rules, Rules::Riichi(_));
        Self {
            place: recorded.place,
            id: recorded.hand.id,
            text: whole.text(),
            omissions: super::omissions::entry(record, recorded, &whole),
            result: HandResult::of(&recorded.hand, &record.header, mapping::rotation(&recorded.hand)),
            review,
            review_cut,
            mjai: (emit.has(Output::Mjai) || (emit.has(Output::Training) && is_riichi))
                .then(|| MjaiHand::new(&reviewed.hand).into()),
        }
    }

    /// Its mjai events; none unless it was prepared for them.
    pub(super) fn mjai(&self, rules: &Rules) -> Vec<u8> {
        self.mjai.as_ref().map(|packed| mjai::write::hand(&packed.hand(), rules)).unwrap_or_default()
    }

    /// `None` if the review copy leaves the hand out.
    pub(super) fn review_text(&self) -> Option<&[u8]> {
        match &self.review {
            ReviewText::Unchanged => Some(&self.text),
            ReviewText::Changed(text) => Some(text),
            ReviewText::LeftOut => None,
        }
    }
}
