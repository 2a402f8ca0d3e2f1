//! What the counter is told about a win.

use crate::model::{Counts, Kind, Meld, MeldKind};

/// A run, or three or four of a kind, with no word of who gave a tile to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// The run that starts with this kind.
    Chow(Kind),
    /// Three of a kind.
    Pung(Kind),
    /// Four of a kind, called or added to a pung.
    Kong(Kind),
    /// Four of a kind, declared from the hand.
    ConcealedKong(Kind),
}

impl Set {
    /// The kind of its lowest tile.
    pub const fn lowest(self) -> Kind {
        match self {
            Self::Chow(kind) | Self::Pung(kind) | Self::Kong(kind) | Self::ConcealedKong(kind) => kind,
        }
    }

    /// Whether it is a run.
    pub const fn is_chow(self) -> bool {
        matches!(self, Self::Chow(_))
    }

    /// Whether it has four tiles.
    pub const fn is_kong(self) -> bool {
        matches!(self, Self::Kong(_) | Self::ConcealedKong(_))
    }

    /// Whether it is a kong that was declared from the hand.
    pub const fn is_concealed(self) -> bool {
        matches!(self, Self::ConcealedKong(_))
    }

    /// The kind of each of its tiles.
    pub fn kinds(self) -> impl Iterator<Item = Kind> + Clone {
        let (size, lowest) = (if self.is_kong() { 4 } else { 3 }, self.lowest());
        (0..size).filter_map(move |place| if self.is_chow() { lowest.shifted(place) } else { Some(lowest) })
    }
}

impl From<Meld> for Set {
    fn from(meld: Meld) -> Self {
        match meld.kind() {
            MeldKind::Chi => Self::Chow(meld.lowest()),
            MeldKind::Pon => Self::Pung(meld.lowest()),
            MeldKind::OpenKan | MeldKind::AddedKan => Self::Kong(meld.lowest()),
            MeldKind::ClosedKan => Self::ConcealedKong(meld.lowest()),
        }
    }
}

/// The tiles of a win.
#[derive(Clone, Copy, Debug)]
pub struct WinningHand<'a> {
    /// The tiles outside the melds, **with** the winning tile.
    pub concealed: Counts,
    /// The melds, concealed kongs too.
    pub melds: &'a [Set],
    /// The tile that completed the hand.
    pub winning_tile: Kind,
}

impl WinningHand<'_> {
    /// The concealed tiles before the winning one came.
    pub(super) fn waiting(&self) -> Counts {
        self.concealed.without(self.winning_tile, 1)
    }

    /// How many melds took another player's tile.
    pub(super) fn calls(&self) -> usize {
        self.melds.iter().filter(|set| !set.is_concealed()).count()
    }
}

/// What counts beside the tiles. The default is East's win on a plain discard, in the East round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Circumstances {
    /// The winner drew the winning tile.
    pub self_drawn: bool,
    /// The round's wind.
    pub prevalent_wind: Kind,
    /// The winner's wind.
    pub seat_wind: Kind,
    /// The other three copies of the winning tile lie in the rivers and the open melds.
    pub last_copy: bool,
    /// No tile is left to draw.
    pub last_of_wall: bool,
    /// The winning tile is a kong's replacement or, if not self-drawn, robbed from an added kong.
    pub kong: bool,
    /// A kong's replacement was a flower, and the winning tile replaced that. Leave `kong` false then.
    pub flower_after_kong: bool,
    /// The winner has not discarded yet, so that a blessing may be listed.
    pub first_turn: bool,
    /// How many flowers the winner has set aside.
    pub flowers: u8,
}

impl Circumstances {
    /// Corrects what the hand itself settles: a tile that it holds twice is neither the last copy nor robbed.
    pub(super) fn as_the_tiles_allow(mut self, hand: &WinningHand) -> Self {
        let melded =
            hand.melds.iter().flat_map(|set| set.kinds()).filter(|&kind| kind == hand.winning_tile).count();
        let is_alone = hand.concealed[hand.winning_tile] == 1;
        self.last_copy = is_alone && (self.last_copy || melded == 3);
        self.kong &= if self.self_drawn {
            hand.melds.iter().any(|set| set.is_kong())
        } else {
            is_alone && melded == 0
        };
        self
    }
}

impl Default for Circumstances {
    fn default() -> Self {
        Self {
            self_drawn: false,
            prevalent_wind: Kind::EAST,
            seat_wind: Kind::EAST,
            last_copy: false,
            last_of_wall: false,
            kong: false,
            flower_after_kong: false,
            first_turn: false,
            flowers: 0,
        }
    }
}
