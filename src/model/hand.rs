//! One hand, from the deal to its result.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Action, BySeat, Ending, Event, FanScore, Kind, Outcome, Seat, Tile};

/// Points for each seat, as the game itself counts them.
pub type Scores = BySeat<i32>;

/// What declaring riichi costs.
pub const DEPOSIT: i32 = 1000;

/// Where a hand stands in its game: `E1`, or `S4.2` with two honba.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HandId {
    /// 0 for East 1.
    pub round: u8,
    /// How many repeats are on the table. Chinese Official has none.
    pub honba: u8,
}

impl HandId {
    const WINDS: [char; 4] = ['E', 'S', 'W', 'N'];

    /// Who deals where players keep their seats, and seat 0 dealt first.
    pub fn dealer_by_round(self) -> Seat {
        self.round.into()
    }

    /// The round in which the deal has passed on from `round`. Three players skip the fourth of each wind.
    pub(crate) const fn round_after(round: u8, has_three_seats: bool) -> u8 {
        round.saturating_add(if has_three_seats && round % 4 == 2 { 2 } else { 1 })
    }

    /// The prevalent wind.
    pub const fn wind(self) -> Kind {
        Kind::wind(self.round / 4)
    }

    /// `E`, `S`, `W` or `N`.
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

/// A hand as it was played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hand {
    /// Its round and honba.
    pub id: HandId,
    /// Who is East.
    pub dealer: Seat,
    /// The riichi deposits that earlier hands left on the table.
    pub deposits: u8,
    /// The scores before the hand.
    pub scores: Scores,
    /// The dora indicators, in the order in which they were turned.
    pub indicators: Vec<Tile>,
    /// The ura dora indicators that a winner saw.
    pub ura: Vec<Tile>,
    /// The dealer's 14th tile is not here: it is the first event. An empty seat has hidden tiles.
    pub deal: BySeat<[Tile; 13]>,
    /// The moves, in the order in which they were made.
    pub events: Vec<Event>,
    /// How it ended.
    pub outcome: Outcome,
    /// The fan that the source lists for each false win.
    pub false_wins: Vec<(Seat, FanScore)>,
    /// What each seat gains or loses by false wins, apart from the outcome.
    pub penalties: Scores,
    /// What the source leaves to be counted from the play. Checking a record fills it in.
    pub unstated: Unstated,
}

/// The parts of a riichi hand that its source leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unstated {
    /// The scores before the hand.
    pub scores: bool,
    /// The deposits that earlier hands left.
    pub deposits: bool,
    /// Any of the kind of draw, its deltas, a win's fu and the liable seat. A win's deltas and its worth
    /// need no mark, as their types can say so.
    pub result: bool,
}

impl Hand {
    /// A hand just after the deal: no scores, no moves and no known end.
    pub fn new(id: HandId, deal: BySeat<[Tile; 13]>) -> Self {
        Self {
            id,
            dealer: id.dealer_by_round(),
            deposits: 0,
            scores: Scores::default(),
            indicators: Vec::new(),
            ura: Vec::new(),
            deal,
            events: Vec::new(),
            outcome: Outcome::Draw { ending: Ending::Unknown, deltas: None },
            false_wins: Vec::new(),
            penalties: Scores::default(),
            unstated: Unstated::default(),
        }
    }

    /// A deal of which nothing is known.
    pub const HIDDEN_DEAL: BySeat<[Tile; 13]> = BySeat([[Tile::HIDDEN; 13]; 4]);

    /// What each seat gains in all, by the outcome and by penalties. Paying a riichi deposit is not in it.
    pub fn deltas(&self) -> Scores {
        self.outcome.deltas().plus(self.penalties)
    }

    /// The start plus the deltas.
    pub fn scores_after(&self) -> Scores {
        self.scores.plus(self.deltas())
    }

    /// Whether the scores of a riichi hand look divided by 100.
    pub fn has_scaled_scores(&self) -> bool {
        let scores = self.scores.0;
        // Some of Tenhou's own lobbies start at 1000 points.
        let most = if scores.iter().all(|score| score % 100 == 0) { 1000 } else { 2000 };
        scores.iter().all(|score| score.unsigned_abs() < most) && scores != [0; 4]
    }

    /// Whether that seat declares riichi at some point, rightly or not.
    pub fn declares_riichi(&self, seat: Seat) -> bool {
        self.events
            .iter()
            .any(|event| event.seat == seat && matches!(event.action, Action::Discard { riichi: true, .. }))
    }

    /// Who pays a riichi deposit. A riichi discard that is won on pays none.
    pub(crate) fn deposit_payers(&self) -> BySeat<bool> {
        let is_won_on =
            matches!(self.outcome, Outcome::Wins(_) | Outcome::Draw { ending: Ending::ThreeWinners, .. });
        let mut pays = BySeat::default();
        for event in self.events.iter().rev().skip(usize::from(is_won_on)) {
            if matches!(event.action, Action::Discard { riichi: true, .. }) {
                pays[event.seat] = true;
            }
        }
        pays
    }

    /// How many kans are declared.
    pub fn kans(&self) -> usize {
        self.events.iter().filter(|event| event.action.kan().is_some()).count()
    }
}

impl Scores {
    /// The sum for each seat. Sums that no game has stop at the type's limit.
    pub fn plus(self, other: Self) -> Self {
        Self::from_fn(|seat| self[seat].saturating_add(other[seat]))
    }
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
