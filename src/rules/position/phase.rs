//! Whose turn it is, and why a move cannot be made.

use super::Position;
use crate::model::{Header, Kind, Meld, MeldKind, Seat, Tile};
use crate::violation::Code;

/// What the table waits for, by the move that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The dealer is to take the 14th tile.
    Dealt,
    /// A player has drawn, and is to discard or make a kan.
    Drawn {
        /// Who drew.
        seat: Seat,
        /// What they drew.
        tile: Tile,
        /// Why they drew.
        reason: DrawReason,
    },
    /// A player has made a chi or pon, and is to discard.
    Called {
        /// Who called.
        seat: Seat,
        /// What they made.
        meld: Meld,
    },
    /// The next seat draws, unless someone calls.
    Discarded {
        /// Who discarded.
        seat: Seat,
        /// What they discarded.
        tile: Tile,
    },
    /// A player has made a kan, and is to draw a replacement.
    Kan {
        /// Who made it.
        seat: Seat,
        /// What they made.
        meld: Meld,
    },
    /// A player has set a North aside, and is to draw a replacement.
    North {
        /// Who set it aside.
        seat: Seat,
    },
}

/// Why a tile was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawReason {
    /// It was the player's turn.
    Turn,
    /// To replace a kan's fourth tile.
    Kan,
    /// To replace a North.
    North,
    /// To replace a flower.
    Flower {
        /// Whether a kan came before it in this turn.
        after_kan: bool,
    },
}

impl Phase {
    /// Who discards next, if a discard is due.
    pub const fn discarder(self) -> Option<Seat> {
        match self {
            Self::Drawn { seat, .. } | Self::Called { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// The tile that another player could win on, and whose it is.
    #[inline]
    pub const fn offer(self) -> Option<(Seat, Tile)> {
        match self {
            Self::Discarded { seat, tile } => Some((seat, tile)),
            Self::Kan { seat, meld } if matches!(meld.kind(), MeldKind::AddedKan) => {
                Some((seat, meld.tile()))
            }
            Self::North { seat } => Some((seat, Tile::plain(Kind::NORTH))),
            _ => None,
        }
    }
}

/// Why a move cannot be made under any rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// It is another player's turn, or another kind of move is due.
    #[error("the move is out of turn")]
    OutOfTurn,
    /// A win has been declared.
    #[error("the hand has been won")]
    AfterEnd,
    /// The player lacks this tile.
    #[error("the player has no {0} for it")]
    NotHeld(Tile),
    /// A call names another tile than this discard.
    #[error("the discard is {0}")]
    WrongTile(Tile),
    /// A call names another giver.
    #[error("another player discarded the tile")]
    WrongGiver {
        /// Whom the meld names.
        named: Seat,
        /// Who discarded.
        actual: Seat,
    },
    /// A chi takes the discard of another player than the one on the left.
    #[error("a chi is from the left")]
    ChiFromAfar,
    /// The player has no pon to add the tile to.
    #[error("the player has no such pon")]
    NoPon,
    /// The game has no such move: a flower in riichi, a North set aside at a table of four, or a chi at one of three.
    #[error("the game has no such move")]
    NoSuchMove,
}

impl Illegal {
    /// The code under which a report lists it.
    pub const fn code(self) -> Code {
        match self {
            Self::OutOfTurn | Self::NoSuchMove => Code::OutOfTurn,
            Self::AfterEnd => Code::AfterEnd,
            Self::NotHeld(_) => Code::NotHeld,
            Self::WrongTile(_) => Code::BadCall,
            Self::WrongGiver { .. } | Self::ChiFromAfar => Code::WrongGiver,
            Self::NoPon => Code::NoPon,
        }
    }

    /// Completes "so-and-so discards 3m, but ...".
    pub(crate) fn reason(self, position: &Position, seat: Seat, header: &Header) -> String {
        match self {
            Self::OutOfTurn => position.expectation(header),
            Self::NotHeld(tile) => format!("has no {tile} for it in {}", position.player(seat).concealed()),
            Self::WrongGiver { named, actual } => {
                format!(
                    "takes it from {}, while {} discarded it",
                    header.player(named),
                    header.player(actual)
                )
            }
            Self::NoPon => "has no such pon".into(),
            Self::AfterEnd | Self::WrongTile(_) | Self::ChiFromAfar | Self::NoSuchMove => self.to_string(),
        }
    }
}

impl Position {
    /// "Alice is to discard".
    pub(crate) fn expectation(&self, header: &Header) -> String {
        let (seat, what) = match self.phase {
            Phase::Dealt => (self.dealer, "take the 14th tile"),
            Phase::Drawn { seat, .. } | Phase::Called { seat, .. } => (seat, "discard"),
            Phase::Discarded { seat, .. } => (self.rules.next(seat), "draw"),
            Phase::Kan { seat, .. } | Phase::North { seat } => (seat, "draw a replacement"),
        };
        format!("{} is to {what}", header.player(seat))
    }
}
