//! The little that the chain needs to know of a hand.

use serde::{Deserialize, Serialize};

use crate::model::{BySeat, DEPOSIT, Hand, HandId, Rules, Scores, Seat};
use crate::rules::Position;
use crate::rules::riichi::explain::Evidence;

/// What a hand starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub id: HandId,
    pub deposits: u8,
    pub scores: Scores,
}

impl Start {
    /// The best guess at what follows a hand whose end is unknown.
    pub fn by_deltas(hand: &Hand) -> Self {
        Self { id: hand.id, deposits: hand.deposits, scores: hand.scores_after() }
    }

    /// The points of the whole table, which no hand changes.
    pub fn total(&self) -> i64 {
        self.scores.0.iter().copied().map(i64::from).sum::<i64>()
            + i64::from(DEPOSIT) * i64::from(self.deposits)
    }

    pub fn has_points_of(&self, other: &Self) -> bool {
        (self.scores, self.deposits) == (other.scores, other.deposits)
    }
}

/// What decides the next hand's dealer and honba.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sequel {
    DealerWon,
    OtherWon,
    DealerTenpai,
    DealerNoten,
    Aborted,
}

impl Sequel {
    pub const fn is_win(self) -> bool {
        matches!(self, Self::DealerWon | Self::OtherWon)
    }

    pub const fn keeps_dealer(self) -> bool {
        !matches!(self, Self::OtherWon | Self::DealerNoten)
    }
}

/// How a hand ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    pub sequel: Sequel,
    /// The deltas as the log states them.
    stated: Scores,
    /// The right deltas, where they are others.
    counted: Option<Scores>,
    /// Who put a deposit on the table.
    has_paid: BySeat<bool>,
    /// Whose riichi discard was won on, and so cost nothing.
    pub spared: Option<Seat>,
    pub evidence: Evidence,
}

impl End {
    pub fn new(hand: &Hand, end: &Position, sequel: Sequel, counted: Scores, evidence: Evidence) -> Self {
        let has_paid = hand.deposit_payers();
        let spared =
            Seat::ALL.into_iter().find(|&seat| end.player(seat).riichi().is_some() && !has_paid[seat]);
        let stated = hand.outcome.deltas();
        Self { sequel, stated, counted: (counted != stated).then_some(counted), has_paid, spared, evidence }
    }
}

/// One hand of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub start: Start,
    /// `None` if the result is unknown, or not what the moves lead to.
    pub end: Option<End>,
    pub dealer: Seat,
    has_three_seats: bool,
}

impl Link {
    pub fn new(hand: &Hand, rules: &Rules, end: Option<End>) -> Self {
        let start = Start { id: hand.id, deposits: hand.deposits, scores: hand.scores };
        Self { start, end, dealer: hand.dealer, has_three_seats: rules.seats().len() == 3 }
    }

    /// The same hand from another start.
    pub const fn starting_with(&self, start: Start) -> Self {
        Self { start, ..*self }
    }

    /// The round in which the deal has passed on.
    pub const fn round_after(&self, round: u8) -> u8 {
        HandId::round_after(round, self.has_three_seats)
    }

    /// What the next hand starts with, by the stated deltas.
    pub fn next(&self) -> Option<Start> {
        self.end.map(|end| self.next_with(&end, end.stated))
    }

    /// The same, and by the right deltas too. A wrong payment is one fault, whichever the log goes on with.
    pub fn possible_next(&self) -> impl Iterator<Item = Start> + use<> {
        let by_count = self.end.and_then(|end| Some(self.next_with(&end, end.counted?)));
        self.next().into_iter().chain(by_count)
    }

    fn next_with(&self, end: &End, deltas: Scores) -> Start {
        let Start { id, deposits, scores } = self.start;
        let paid = end.has_paid.0.iter().filter(|&&has_paid| has_paid).count() as u8;
        Start {
            id: HandId {
                round: if end.sequel.keeps_dealer() { id.round } else { self.round_after(id.round) },
                honba: if end.sequel == Sequel::OtherWon { 0 } else { id.honba.saturating_add(1) },
            },
            deposits: if end.sequel.is_win() { 0 } else { deposits.saturating_add(paid) },
            scores: scores
                .plus(deltas)
                .plus(BySeat::from_fn(|seat| -DEPOSIT * i32::from(end.has_paid[seat]))),
        }
    }
}
