//! The fan that depend on every part of the hand, such as a flush or All Simples.

use std::ops::BitAnd;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::hand::Set;
use super::list::FanSet;
use crate::model::Fan::{self, *};
use crate::model::Kind;

/// What some parts of a hand have in common. `&` joins two such.
#[derive(Clone, Copy, Debug)]
pub struct Common {
    /// The fan that none of the parts rules out.
    possible: FanSet,
    /// A bit for each of the three suits, the winds and the dragons, if no part has it.
    absent: u8,
}

const SUITS: u8 = 0b00111;
const HONOURS: u8 = 0b11000;

/// What each kind has in common with itself, in each of its roles.
struct Roles {
    tile: Common,
    pair: Common,
    pung: Common,
    chow: Common,
}

static ROLES: LazyLock<ArrayVec<Roles, { Kind::COUNT }>> =
    LazyLock::new(|| Kind::all().map(Roles::of).collect());

impl Roles {
    fn of(kind: Kind) -> Self {
        let has_rank = |ranks: &[u8]| !kind.is_honour() && ranks.contains(&kind.rank());
        let tile = Common::from_faces(kind);
        let alike = [
            (OutsideHand, kind.is_orphan()),
            (AllFives, has_rank(&[5])),
            (AllEvenPungs, has_rank(&[2, 4, 6, 8])),
        ];
        let run = Set::Chow(kind).kinds().map(Common::from_faces).fold(tile, Common::bitand);
        Self {
            tile,
            pair: tile.with(&alike).with(&[(AllPungs, true), (AllChows, !kind.is_honour())]),
            pung: tile.with(&alike).with(&[(AllPungs, true)]),
            chow: run.with(&[
                (AllChows, true),
                (OutsideHand, has_rank(&[1, 7])),
                (AllFives, has_rank(&[3, 4, 5])),
            ]),
        }
    }
}

impl Common {
    /// Of no parts at all.
    pub const ANYTHING: Self = Self { possible: FanSet::ALL, absent: SUITS | HONOURS };

    /// Of a knitted straight, which passes for three chows.
    pub const KNITTED: Self = Self { possible: FanSet::of(&[AllChows, NoHonours]), absent: HONOURS };

    /// Of a tile in a hand that has no sets.
    pub fn of_tile(kind: Kind) -> Self {
        ROLES[kind.index()].tile
    }

    pub fn of_pair(kind: Kind) -> Self {
        ROLES[kind.index()].pair
    }

    pub fn of_set(set: Set) -> Self {
        let roles = &ROLES[set.lowest().index()];
        if set.is_chow() { roles.chow } else { roles.pung }
    }

    /// The fan of a hand whose parts have all been joined.
    pub fn fan(self) -> FanSet {
        let has_honours = self.absent & HONOURS != HONOURS;
        let by_suits = match self.absent & SUITS {
            0b011 | 0b101 | 0b110 if has_honours => FanSet::from(HalfFlush),
            0b011 | 0b101 | 0b110 => FullFlush.into(),
            0b001 | 0b010 | 0b100 => OneVoidedSuit.into(),
            _ if self.absent == 0 => AllTypes.into(),
            _ => FanSet::EMPTY,
        };
        self.possible | by_suits
    }

    /// Whether one more part could make All Types.
    pub fn lacks_one_type(self) -> bool {
        self.absent.is_power_of_two()
    }

    fn from_faces(kind: Kind) -> Self {
        let has_rank = |ranks: &[u8]| !kind.is_honour() && ranks.contains(&kind.rank());
        let (is_pin, is_sou) = (kind.suit() == 1, kind.suit() == 2);
        let is_green_dragon = kind.index() == Kind::WHITE.index() + 1;
        let is_reversible = kind == Kind::WHITE
            || (is_pin && has_rank(&[1, 2, 3, 4, 5, 8, 9]))
            || (is_sou && has_rank(&[2, 4, 5, 6, 8, 9]));
        let group = kind.suit() + u8::from(kind >= Kind::WHITE);
        Self { possible: FanSet::EMPTY, absent: (SUITS | HONOURS) & !(1 << group) }.with(&[
            (AllGreen, is_green_dragon || (is_sou && has_rank(&[2, 3, 4, 6, 8]))),
            (AllTerminals, has_rank(&[1, 9])),
            (AllHonours, kind.is_honour()),
            (AllTerminalsAndHonours, kind.is_orphan()),
            (UpperTiles, has_rank(&[7, 8, 9])),
            (MiddleTiles, has_rank(&[4, 5, 6])),
            (LowerTiles, has_rank(&[1, 2, 3])),
            (UpperFour, has_rank(&[6, 7, 8, 9])),
            (LowerFour, has_rank(&[1, 2, 3, 4])),
            (ReversibleTiles, is_reversible),
            (AllSimples, !kind.is_orphan()),
            (NoHonours, !kind.is_honour()),
        ])
    }

    fn with(self, conditions: &[(Fan, bool)]) -> Self {
        let met = conditions.iter().filter(|(_, is_met)| *is_met).map(|&(fan, _)| fan);
        Self { possible: self.possible | met.collect(), ..self }
    }
}

impl BitAnd for Common {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { possible: self.possible & other.possible, absent: self.absent & other.absent }
    }
}
