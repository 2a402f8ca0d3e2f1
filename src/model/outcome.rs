//! How a hand ends, and what a win is worth.

use std::fmt;

use super::{Fan, Scores, Seat, YakuScore};

/// The end of a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Riichi lets several players win on one tile.
    Wins(Vec<Win>),
    /// Any end without a winner.
    Draw {
        /// Why the hand ended.
        ending: Ending,
        /// What each seat gains; `None` if the source gives no payments.
        deltas: Option<Scores>,
    },
}

impl Outcome {
    /// None for a draw.
    pub fn wins(&self) -> &[Win] {
        match self {
            Self::Wins(wins) => wins,
            Self::Draw { .. } => &[],
        }
    }

    /// What each seat gains by it in all.
    pub fn deltas(&self) -> Scores {
        match self {
            Self::Wins(wins) => {
                wins.iter().filter_map(|win| win.deltas).fold(Scores::default(), Scores::plus)
            }
            Self::Draw { deltas, .. } => deltas.unwrap_or_default(),
        }
    }

    /// Each list of payments that it has.
    pub fn payments_mut(&mut self) -> impl Iterator<Item = &mut Scores> {
        let (wins, deltas) = match self {
            Self::Wins(wins) => (&mut wins[..], None),
            Self::Draw { deltas, .. } => (&mut [][..], deltas.as_mut()),
        };
        wins.iter_mut().filter_map(|win| win.deltas.as_mut()).chain(deltas)
    }
}

/// Why a hand ended without a winner. Chinese Official has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The wall is used up.
    Exhaustive,
    /// The wall is used up, and everyone is tenpai.
    AllTenpai,
    /// The wall is used up, and nobody is tenpai.
    NoneTenpai,
    /// The wall is used up, and a player has discarded only terminals and honours, none of them called.
    NagashiMangan,
    /// A player shows nine different terminals and honours at their first draw.
    NineOrphans,
    /// The first four discards are the same wind.
    FourWinds,
    /// All four players are in riichi.
    FourRiichi,
    /// Three players claim one tile to win.
    ThreeWinners,
    /// Several players have made four kans between them.
    FourKans,
    /// The source does not say, or says it in words that are not known.
    Unknown,
}

impl Ending {
    /// Whether the hand was played to the end of the wall.
    pub const fn uses_up_wall(self) -> bool {
        matches!(self, Self::Exhaustive | Self::AllTenpai | Self::NoneTenpai | Self::NagashiMangan)
    }
}

/// One player's win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Win {
    /// Who wins.
    pub winner: Seat,
    /// Whose tile completes the hand: the winner again on a self-draw.
    pub from: Seat,
    /// Who is liable (pao); the winner again if nobody is.
    pub liable: Seat,
    /// What each seat gains, honba and deposits included; `None` if the source leaves it to be counted.
    pub deltas: Option<Scores>,
    /// What the source says that it is worth.
    pub worth: Worth,
}

/// What a win is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Worth {
    /// The source does not say, or says it in words that are not known.
    Unstated,
    /// In Chinese Official.
    Fan(FanScore),
    /// In riichi.
    Yaku(YakuScore),
}

/// What a Chinese Official win is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FanScore {
    /// The fan in all, flowers included.
    pub total: u16,
    /// The highest first, and flowers last. It is empty if the source gives only the total.
    pub list: Vec<FanItem>,
}

impl FanScore {
    /// From each fan and how often it counts.
    pub fn of(list: impl IntoIterator<Item = (Fan, u8)>) -> Self {
        let item = |(fan, count): (Fan, u8)| FanItem {
            name: FanName::Known(fan),
            points: fan.points(),
            count: count.into(),
        };
        let list: Vec<_> = list.into_iter().map(item).collect();
        Self { total: list.iter().map(FanItem::total).sum::<i32>().try_into().unwrap_or(u16::MAX), list }
    }

    /// The fan that count toward the minimum.
    pub fn without_flowers(&self) -> i32 {
        let flowers = self.list.iter().filter(|item| item.name == FanName::Known(Fan::FlowerTiles));
        i32::from(self.total) - flowers.map(FanItem::total).sum::<i32>()
    }
}

/// `11 fan (花龙 8, 花牌×3 3)`.
impl fmt::Display for FanScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} fan", self.total)?;
        for (index, item) in self.list.iter().enumerate() {
            write!(f, "{}{item} {}", if index == 0 { " (" } else { ", " }, item.total())?;
        }
        f.write_str(if self.list.is_empty() { "" } else { ")" })
    }
}

/// One entry in a list of fan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FanItem {
    /// Which fan it is.
    pub name: FanName,
    /// What the source gives for it each time.
    pub points: u8,
    /// How often it counts.
    pub count: u16,
}

impl FanItem {
    /// What it adds to the win.
    pub fn total(&self) -> i32 {
        i32::from(self.points) * i32::from(self.count)
    }
}

/// `花龙`, `花牌×3`, or `番種99` for a fan without a known name.
impl fmt::Display for FanItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            FanName::Known(fan) => f.write_str(fan.name())?,
            FanName::Unknown(id) => write!(f, "{}{id}", FanName::UNKNOWN)?,
        }
        if self.count == 1 { Ok(()) } else { write!(f, "×{}", self.count) }
    }
}

/// A fan as a source names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FanName {
    /// One that paipu knows.
    Known(Fan),
    /// The source's number for one that paipu does not know.
    Unknown(u32),
}

impl FanName {
    /// Stands before the number of a fan without a known name.
    pub const UNKNOWN: &str = "番種";

    /// The fan, if paipu knows it.
    pub const fn known(self) -> Option<Fan> {
        if let Self::Known(fan) = self { Some(fan) } else { None }
    }
}
