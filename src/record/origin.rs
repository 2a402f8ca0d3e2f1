//! What ties a record to the others of its game.

use serde::{Deserialize, Serialize};

use crate::model::{BySeat, HandId};

/// How a record's game is to be found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The document is too broken to belong to any game.
    #[default]
    Unknown,
    /// One hand, whose game's other hands may lie anywhere.
    Tziakcha(SessionPlace),
    /// A log: a game, or a stretch of one that goes on in the same file.
    Tenhou(Span),
}

/// A tziakcha hand's place in its game, which the site calls a session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SessionPlace {
    /// The game's id; `None` for a bare step.
    pub game: Option<String>,
    /// 0 for East 1.
    pub round: u8,
    /// Unix milliseconds.
    pub started: i64,
    /// Digests of the players' ids, which must reach no output. They are in the order of a container, where
    /// the dealer is at `round % 4`.
    pub players: BySeat<u32>,
    /// The same digests, by the seats in which the players began the game.
    pub initial_seating: BySeat<u32>,
    /// Whether the record gives the players' totals.
    pub has_scores: bool,
    /// Whether the record points to a next one.
    pub has_next: bool,
    /// Whether the record states its id, rather than taking it from its file.
    pub has_id: bool,
}

/// The stretch of a game that a log covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// How many hands it has, broken ones included.
    pub hands: u16,
    /// The first hand whose round is known.
    pub first: Option<HandId>,
    /// The last hand whose round is known.
    pub last: Option<HandId>,
}

impl Span {
    pub(crate) fn push(&mut self, id: Option<HandId>) {
        self.hands = self.hands.saturating_add(1);
        self.first = self.first.or(id);
        self.last = id.or(self.last);
    }
}
