//! The rules that differ from table to table, and that a log does not state.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

/// One way in which a table departs from Tenhou's ranked rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HouseRule {
    /// 4 han 30 fu and 3 han 60 fu are a mangan.
    RoundsUp,
    /// Four big winds, and the best waits of thirteen orphans, nine gates and four concealed triplets,
    /// count twice.
    DoubleYakuman,
    /// No hand is paid more than one yakuman.
    OneYakumanAtMost,
    /// 13 han are a sanbaiman.
    NoCountedYakuman,
    /// Ippatsu is no yaku.
    NoIppatsu,
    /// Ura indicators count for nothing.
    NoUra,
    /// Only the first indicator counts, and the first ura indicator.
    NoKanDora,
    /// All simples needs a closed hand.
    NoOpenTanyao,
    /// A pair of the wind that is both the seat's and the round's has 2 fu, not 4.
    DoubleWindTwoFu,
    /// Each winner of a double ron gets the honba, not only the first.
    HonbaForEveryWinner,
    /// A honba is worth 500 from each player, as in some of Tenhou's parlour rooms.
    BigHonba,
    /// Nobody is ever liable.
    NoLiability,
    /// Who feeds the fourth kan is liable too.
    LiableForFourKans,
    /// A liable player answers for that one yakuman, not for the others in the hand.
    LiableInPart,
    /// With three players, the two payers of a self-draw split the missing seat's share.
    NoSelfDrawLoss,
    /// A river of terminals and honours is an ordinary draw.
    NoNagashi,
}

impl HouseRule {
    /// Every house rule.
    pub const ALL: [Self; 16] = [
        Self::RoundsUp,
        Self::DoubleYakuman,
        Self::OneYakumanAtMost,
        Self::NoCountedYakuman,
        Self::NoIppatsu,
        Self::NoUra,
        Self::NoKanDora,
        Self::NoOpenTanyao,
        Self::DoubleWindTwoFu,
        Self::HonbaForEveryWinner,
        Self::BigHonba,
        Self::NoLiability,
        Self::LiableForFourKans,
        Self::LiableInPart,
        Self::NoSelfDrawLoss,
        Self::NoNagashi,
    ];
}

/// Completes "a table where ...".
impl fmt::Display for HouseRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RoundsUp => "4 han 30 fu and 3 han 60 fu are rounded up to mangan",
            Self::DoubleYakuman => "some yakuman count double",
            Self::OneYakumanAtMost => "yakuman do not add up",
            Self::NoCountedYakuman => "13 han are no yakuman",
            Self::NoIppatsu => "ippatsu does not count",
            Self::NoUra => "ura dora do not count",
            Self::NoKanDora => "kan dora do not count",
            Self::NoOpenTanyao => "open tanyao does not count",
            Self::DoubleWindTwoFu => "a pair of a double wind has 2 fu",
            Self::HonbaForEveryWinner => "every winner of a double ron gets the honba",
            Self::BigHonba => "a honba is worth 500 from each player",
            Self::NoLiability => "nobody is liable for a yakuman",
            Self::LiableForFourKans => "feeding the fourth kan makes a player liable",
            Self::LiableInPart => "liability covers only the yakuman that was fed",
            Self::NoSelfDrawLoss => "the missing seat's share of a self-draw is split",
            Self::NoNagashi => "there is no nagashi mangan",
        })
    }
}

/// A set of house rules. The empty one, which is the default, means Tenhou's ranked rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseRules(u32);

impl HouseRules {
    /// Tenhou's ranked rules.
    pub const NONE: Self = Self(0);

    /// Whether that rule is in the set.
    pub const fn has(self, rule: HouseRule) -> bool {
        self.0 >> rule as u32 & 1 == 1
    }

    /// The set with that rule too.
    pub const fn with(self, rule: HouseRule) -> Self {
        Self(self.0 | 1 << rule as u32)
    }

    /// The set with that rule too, if `condition` holds.
    pub const fn with_if(self, condition: bool, rule: HouseRule) -> Self {
        if condition { self.with(rule) } else { self }
    }

    /// The rules in the set.
    pub fn iter(self) -> impl Iterator<Item = HouseRule> {
        HouseRule::ALL.into_iter().filter(move |&rule| self.has(rule))
    }

    /// Every choice among these rules, the empty one first.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        // Subtracting the whole set counts upwards in its bits alone.
        let next =
            move |subset: &Self| (*subset != self).then(|| Self(subset.0.wrapping_sub(self.0) & self.0));
        std::iter::successors(Some(Self::NONE), next)
    }
}

impl BitOr for HouseRules {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for HouseRules {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for HouseRules {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
