//! What holds for all hands of a game: its players and its rules.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{BySeat, Date, Kind, Seat};

/// Who played, when, and by which rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// Names may be empty or equal.
    pub names: BySeat<String>,
    /// The rules.
    pub rules: Rules,
    /// Empty if the game has none.
    pub title: String,
    /// `None` if the source does not say.
    pub date: Option<Date>,
}

impl Header {
    /// A player as messages name them.
    pub fn player(&self, seat: Seat) -> Cow<'_, str> {
        let name = &self.names[seat];
        if name.is_empty() {
            return ["player 0", "player 1", "player 2", "player 3"][seat.index()].into();
        }
        match self.names.0.iter().filter(|other| *other == name).count() {
            1 => name.into(),
            _ => format!("{name} (player {})", seat.index()).into(),
        }
    }
}

/// The rules that a game was played by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Chinese Official, also known as Mahjong Competition Rules.
    Mcr(McrRules),
    /// Japanese riichi.
    Riichi(RiichiRules),
}

impl Default for Rules {
    fn default() -> Self {
        Self::Riichi(RiichiRules::default())
    }
}

impl Rules {
    /// The seats that are taken, in turn order.
    pub const fn seats(&self) -> &'static [Seat] {
        if self.has_three_seats() { Seat::ALL.split_at(3).0 } else { &Seat::ALL }
    }

    /// Whether the last seat is empty.
    pub const fn has_three_seats(&self) -> bool {
        matches!(self, Self::Riichi(RiichiRules { has_three_seats: true, .. }))
    }

    /// Whether a player sits there.
    pub const fn has_seat(&self, seat: Seat) -> bool {
        seat.index() < self.seats().len()
    }

    /// Who plays after that seat.
    #[inline]
    pub const fn next(&self, seat: Seat) -> Seat {
        let next = seat.plus(1);
        if next.index() < self.seats().len() { next } else { Seat::ALL[0] }
    }

    /// Who plays before that seat.
    #[inline]
    pub const fn previous(&self, seat: Seat) -> Seat {
        if seat.index() == 0 { self.seats()[self.seats().len() - 1] } else { seat.plus(3) }
    }

    /// Whether the wall has tiles of that kind: a table of three plays without 2m to 8m.
    pub const fn has_kind(&self, kind: Kind) -> bool {
        !self.has_three_seats() || kind.suit() != 0 || kind.is_orphan()
    }

    /// The seat's own wind while `dealer` is East.
    pub const fn seat_wind(&self, seat: Seat, dealer: Seat) -> Kind {
        let seats = self.seats().len();
        Kind::wind(((seats + seat.index() - dealer.index()) % seats) as u8)
    }

    /// How many tiles can be taken from the wall after each seat has its 13, replacements included.
    pub const fn wall_tiles(&self) -> usize {
        match self {
            Self::Mcr(McrRules { has_flowers: true, .. }) => 92,
            Self::Mcr(_) => 84,
            Self::Riichi(RiichiRules { has_three_seats: true, .. }) => 55,
            Self::Riichi(_) => 70,
        }
    }

    /// Whether the game has the East round only.
    pub const fn is_east_only(&self) -> bool {
        match self {
            Self::Mcr(rules) => rules.hands <= 4,
            Self::Riichi(rules) => rules.is_east_only,
        }
    }

    /// How many red fives the man, pin and sou suits have.
    pub const fn red_fives(&self) -> [u8; 3] {
        match self {
            Self::Mcr(_) => [0; 3],
            Self::Riichi(rules) => rules.red_fives,
        }
    }
}

/// The settings of a Chinese Official table. The default is the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct McrRules {
    /// The fewest fan that win. Flowers do not count toward them.
    pub minimum_fan: u16,
    /// What each other player pays a winner, apart from the fan.
    pub base_points: u16,
    /// How many hands the game is to have.
    pub hands: u16,
    /// False where the game was played without flowers, or comes from a format that has none.
    pub has_flowers: bool,
}

impl Default for McrRules {
    fn default() -> Self {
        Self { minimum_fan: 8, base_points: 8, hands: 16, has_flowers: true }
    }
}

/// The options of a riichi table, as far as logs state them. The default is a hanchan of four, with open
/// tanyao and without red fives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RiichiRules {
    /// Three players: no 2m to 8m and no chi, and North can be set aside.
    pub has_three_seats: bool,
    /// Whether the game has the East round only.
    pub is_east_only: bool,
    /// How many red fives the man, pin and sou suits have.
    pub red_fives: [u8; 3],
    /// Whether tanyao counts in an open hand.
    pub has_open_tanyao: bool,
}

impl Default for RiichiRules {
    fn default() -> Self {
        Self { has_three_seats: false, is_east_only: false, red_fives: [0; 3], has_open_tanyao: true }
    }
}
