//! Moves that can be made at the table, but that the rules forbid.

use arrayvec::ArrayVec;

use super::{Position, mcr, riichi};
use crate::model::{Action, Counts, Event, Kind, Meld, Rules, Tile};
use crate::violation::Code;

/// What the rules hold against one move. It prints so as to follow "so-and-so discards 3m, but".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Foul {
    /// Only a discard or a win may follow the wall's last tile.
    #[error("the wall's last tile has been drawn")]
    PastLastDraw,
    /// A win's tiles make no winning shape.
    #[error("{0} is no winning shape")]
    NoShape(Counts),
    /// A win has only so many fan, flowers aside.
    #[error("{0} fan are fewer than the minimum")]
    TooFewFan(u16),
    /// A win has no yaku.
    #[error("{0} has no yaku")]
    NoYaku(Counts),
    /// A win on a discard by a player who has discarded this winning tile.
    #[error("has discarded the winning tile {0}")]
    DiscardedWinner(Kind),
    /// A win on a discard by a player who has just let this winning tile pass.
    #[error("has let the winning tile {0} pass")]
    PassedWinner(Kind),
    /// The discard after this call would have made a meld with the same two tiles.
    #[error("first {}: a swap call", Action::Meld(*.0))]
    SwapCall(Meld),
    /// A riichi that may not be declared.
    #[error("{0}")]
    BadRiichi(BadRiichi),
    /// A player in riichi keeps this drawn tile.
    #[error("is in riichi and drew {0}")]
    KeepsDrawInRiichi(Tile),
    /// A player in riichi makes a meld that changes the wait.
    #[error("is in riichi, and it changes the hand")]
    MeldInRiichi,
    /// Riichi has four kans at most.
    #[error("it is the fifth kan")]
    FifthKan,
    /// A kan, or a North set aside, straight after a chi or pon.
    #[error("has just called and must discard")]
    KanAfterCall,
}

/// Why riichi may not be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadRiichi {
    /// It is the player's second.
    #[error("is in riichi already")]
    Again,
    /// The player has called a discard.
    #[error("has an open hand")]
    Open,
    /// These tiles wait on none.
    #[error("{0} is not tenpai")]
    NotTenpai(Counts),
    /// The player will not draw again.
    #[error("no draw is left for that player")]
    TooLate,
    /// The player, who has this score, cannot pay the deposit.
    #[error("has only {0} points")]
    TooFewPoints(i32),
}

/// The fouls of one move.
pub type Fouls = ArrayVec<Foul, 4>;

impl Foul {
    /// The code under which a report lists it.
    pub const fn code(&self) -> Code {
        match self {
            Self::PastLastDraw => Code::PastLastDraw,
            Self::NoShape(_) => Code::NoRiichiShape,
            Self::TooFewFan(_) => Code::FanMinimum,
            Self::NoYaku(_) => Code::NoYaku,
            Self::DiscardedWinner(_) | Self::PassedWinner(_) => Code::Furiten,
            Self::SwapCall(_) => Code::SwapCall,
            Self::BadRiichi(_) => Code::BadRiichi,
            Self::KeepsDrawInRiichi(_) | Self::MeldInRiichi => Code::RiichiBroken,
            Self::FifthKan => Code::FifthKan,
            Self::KanAfterCall => Code::KanAfterCall,
        }
    }
}

impl Position {
    /// What the rules hold against a move that [`play`](Self::play) would take. Tiles that are hidden get the
    /// benefit of the doubt.
    pub fn fouls(&self, event: Event) -> Fouls {
        let mut fouls = Fouls::new();
        self.add_fouls(event, &mut fouls);
        fouls
    }

    /// A replay keeps one list for all its moves: copying even an empty one takes longer than judging a move.
    #[inline(always)]
    pub(super) fn add_fouls(&self, event: Event, fouls: &mut Fouls) {
        if self.tiles_left() == 0
            && !matches!(event.action, Action::Discard { .. } | Action::Win | Action::FalseWin)
        {
            fouls.push(Foul::PastLastDraw);
        }
        match self.rules() {
            Rules::Mcr(rules) => mcr::add_fouls(self, rules, event, fouls),
            Rules::Riichi(rules) => riichi::add_fouls(self, rules, event, fouls),
        }
    }
}
