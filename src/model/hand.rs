//! One hand, from the deal to its result.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Action, BySeat, Event, Kind, Seat, Tile};

pub type Scores = BySeat<i32>;

/// Where a hand stands in its game: `E1`, or `S4.2` with two honba.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HandId {
    /// 0 for East 1.
    pub round: u8,
    pub honba: u8,
}

impl HandId {
    const WINDS: [char; 4] = ['E', 'S', 'W', 'N'];

    pub fn dealer(self) -> Seat {
        self.round.into()
    }

    pub const fn wind(self) -> Kind {
        Kind::wind(self.round / 4)
    }

    pub const fn wind_letter(self) -> char {
        Self::WINDS[(self.round / 4 % 4) as usize]
    }
}

impl fmt::Display for HandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.wind_letter(), self.round % 4 + 1)?;
        if self.honba > 0 { write!(f, ".{}", self.honba) } else { Ok(()) }
    }
}

impl FromStr for HandId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (round, honba) = text.split_once('.').unwrap_or((text, "0"));
            let &[wind, number @ b'1'..=b'4'] = round.as_bytes() else { return None };
            let wind =
                Self::WINDS.iter().position(|&letter| letter == char::from(wind.to_ascii_uppercase()))?;
            Some(Self { round: wind as u8 * 4 + (number - b'1'), honba: honba.parse().ok()? })
        };
        parse().ok_or("expected a hand such as E2, or S4.1 with one honba")
    }
}

/// A hand with its moves in the order in which they were made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hand {
    pub id: HandId,
    pub deposits: u8,
    pub scores: Scores,
    pub indicators: Vec<Tile>,
    pub ura: Vec<Tile>,
    /// The dealer's 14th tile is not here: it is the first event.
    pub deal: BySeat<[Tile; 13]>,
    #[serde(with = "super::packed")]
    pub events: Vec<Event>,
    pub outcome: Outcome,
    /// Tenhou leaves out an open kan's empty discard when nothing follows it; other sources keep it.
    pub keeps_last_kan_gap: bool,
}

impl Hand {
    /// Every tile that was dealt or drawn, with who got it.
    pub fn tiles_in_play(&self) -> impl DoubleEndedIterator<Item = (Seat, Tile)> {
        let dealt = Seat::ALL.into_iter().flat_map(|seat| self.deal[seat].map(|tile| (seat, tile)));
        dealt.chain(self.events.iter().filter_map(|event| match event.action {
            Action::Draw(tile) => Some((event.seat, tile)),
            _ => None,
        }))
    }

    /// The start plus the deltas. Riichi deposits are not in either.
    pub fn scores_after(&self) -> Scores {
        let deltas = self.outcome.deltas();
        BySeat::from_fn(|seat| self.scores[seat].saturating_add(deltas[seat]))
    }

    /// Whether that seat declares riichi at some point, rightly or not.
    pub fn declares_riichi(&self, seat: Seat) -> bool {
        self.events
            .iter()
            .any(|event| event.seat == seat && matches!(event.action, Action::Discard { riichi: true, .. }))
    }

    pub fn kans(&self) -> usize {
        self.events.iter().filter(|event| event.action.kan().is_some()).count()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Wins(Vec<Win>),
    /// Any end without a winner, under Tenhou's name for it.
    Draw {
        name: String,
        deltas: Option<Scores>,
    },
}

impl Outcome {
    pub const EXHAUSTIVE_DRAW: &str = "流局";

    pub fn exhaustive_draw(deltas: Scores) -> Self {
        Self::Draw { name: Self::EXHAUSTIVE_DRAW.into(), deltas: Some(deltas) }
    }

    pub fn wins(&self) -> &[Win] {
        match self {
            Self::Wins(wins) => wins,
            Self::Draw { .. } => &[],
        }
    }

    /// What each seat gains in all.
    pub fn deltas(&self) -> Scores {
        match self {
            Self::Wins(wins) => BySeat::from_fn(|seat| {
                wins.iter().fold(0, |sum: i32, win| sum.saturating_add(win.deltas[seat]))
            }),
            Self::Draw { deltas, .. } => deltas.unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Win {
    pub deltas: Scores,
    pub winner: Seat,
    /// The winner again on a self-draw.
    pub from: Seat,
    /// Who is liable (pao); the winner again if nobody is.
    pub liable: Seat,
    /// The score text, then one text for each yaku or fan.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Text(String),
    /// Some tools write numbers here. They are kept, with a warning.
    Number(i64),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hand_ids_read_and_print() {
        assert_eq!("s4.2".parse(), Ok(HandId { round: 7, honba: 2 }));
        assert_eq!(HandId { round: 13, honba: 0 }.to_string(), "N2");
        assert!(["", "E5", "X1", "E1.", "東1"].iter().all(|text| text.parse::<HandId>().is_err()));
    }
}
