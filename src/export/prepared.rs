//! A checked record with its hands written out, so that a game's files only have to be put together.
//!
//! Hands are written while their record is still at hand, and each text once for all files that hold it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::game::{Emit, Output};
use crate::formats::{mjai, tenhou};
use crate::group::RecordFacts;
use crate::model::{HandId, Header, Played, Record};
use crate::rules::review::{self, ReviewCopy};
use crate::violation::Code;

/// The facts come first, so that they can be loaded without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PreparedRecord {
    pub facts: RecordFacts,
    pub(super) header: Header,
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
    pub(super) review: ReviewText,
    /// What ended the review copy early, or left the hand without one.
    pub(super) review_cut: Option<Code>,
    /// The events of the review copy, or else of the whole hand. Empty unless mjai is asked for.
    #[serde(with = "serde_bytes")]
    pub(super) mjai: Vec<u8>,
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
    pub fn new(record: Record, emit: Emit) -> Self {
        let hands = if emit.is_empty() { &[][..] } else { &record.hands };
        let hands = hands.iter().map(|played| PreparedHand::new(played, &record.header, emit)).collect();
        Self { hands, header: record.header.clone(), facts: RecordFacts::of(record) }
    }
}

impl PreparedHand {
    fn new(played: &Played, header: &Header, emit: Emit) -> Self {
        let copy = match review::header(header) {
            _ if !emit.has(Output::Review) && !emit.has(Output::Mjai) => ReviewCopy { hand: None, cut: None },
            Ok(_) => review::copy(played, header),
            Err(code) => ReviewCopy { hand: None, cut: Some(code) },
        };
        let review = match &copy.hand {
            Some(Cow::Borrowed(_)) => ReviewText::Unchanged,
            Some(Cow::Owned(hand)) => ReviewText::Changed(tenhou::write::hand(hand)),
            None => ReviewText::LeftOut,
        };
        let reviewed = copy.hand.as_deref().unwrap_or(&played.hand);
        Self {
            place: played.place,
            id: played.hand.id,
            text: tenhou::write::hand(&played.hand),
            review,
            review_cut: copy.cut,
            mjai: if emit.has(Output::Mjai) { mjai::write::hand(reviewed) } else { Vec::new() },
        }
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
