//! Counts hands that a player is planning, whose sets are given: far faster than reading their tiles.

use std::sync::LazyLock;

use super::body::Body;
use super::hand::{Circumstances, Set};
use super::links::Links;
use super::list::FanSet;
use super::tiles::Common;
use crate::model::Fan::{self, *};
use crate::model::Kind;

/// The sets of a planned hand, ready to be counted with one pair after another.
pub struct PlannedSets(Body);

impl PlannedSets {
    /// `sets` are four, or one beside the nine tiles of `knitted`. `concealed_pungs` leaves out kongs.
    pub fn new(sets: &[Set], knitted: &[Kind], concealed_pungs: u8, winds: &Circumstances) -> Self {
        let mut body = Body::new(sets, knitted, concealed_pungs, winds);
        body.list.extend(Links::among(sets).best_choice());
        Self(body)
    }

    /// The points of the tiles alone, and the largest of their fan. There are none for being concealed, for a
    /// wait or for how the hand is won, and so a Chicken Hand has 0.
    pub fn worth_with(&self, pair: Kind) -> (u16, Fan) {
        let mut list = self.0.with_pair(pair);
        list.apply_exclusions();
        (list.total(), list.iter().next().map_or(ChickenHand, |(fan, _)| fan))
    }
}

/// Up to four sets in brief: enough to see whether they can be part of a fan of six points or more.
#[derive(Clone, Copy)]
pub struct Outline {
    common: Common,
    /// A bit for each set that is there, and for each that would link with two of them.
    members: u64,
    linking: u64,
    is_linked: bool,
    honour_pungs: u8,
}

/// For two sets, a bit for each third set that makes a link of three with them.
static THIRD_SETS: LazyLock<Vec<[u64; 64]>> = LazyLock::new(|| {
    let mut table = vec![[0; 64]; 64];
    let suited = || Kind::all().filter(|kind| !kind.is_honour());
    let chows: Vec<Set> = suited().filter(|kind| kind.rank() <= 7).map(Set::Chow).collect();
    for sets in [chows, suited().map(Set::Pung).collect()] {
        for (&a, &b) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
            let thirds = sets.iter().filter(|&&c| Links::is_link_of_three([a, b, c]));
            table[number(a)][number(b)] = thirds.map(|&c| 1 << number(c)).sum();
        }
    }
    table
});

/// A number below 64 for each chow, and for each kind's pung or kong.
fn number(set: Set) -> usize {
    set.lowest().index() + if set.is_chow() { Kind::COUNT } else { 0 }
}

impl Outline {
    pub const EMPTY: Self =
        Self { common: Common::ANYTHING, members: 0, linking: 0, is_linked: false, honour_pungs: 0 };

    #[inline]
    pub fn with(self, set: Set) -> Self {
        let (thirds, mut others, mut linking) = (&THIRD_SETS[number(set)], self.members, self.linking);
        while others != 0 {
            linking |= thirds[others.trailing_zeros() as usize];
            others &= others - 1;
        }
        Self {
            common: self.common & Common::of_set(set),
            members: self.members | 1 << number(set),
            linking,
            is_linked: self.is_linked || self.linking >> number(set) & 1 == 1,
            honour_pungs: self.honour_pungs + u8::from(set.lowest().is_honour()),
        }
    }

    /// Whether three sets and this last one promise a large fan, given the right pair.
    #[inline]
    pub fn is_promising_with(&self, last: Set) -> bool {
        const SMALL: &[Fan] = &[AllChows, AllSimples, NoHonours, OneVoidedSuit];
        let common = self.common & Common::of_set(last);
        self.is_linked
            || self.linking >> number(last) & 1 == 1
            || self.honour_pungs + u8::from(last.lowest().is_honour()) >= 2
            || common.lacks_one_type()
            || common.fan().without(const { FanSet::of(SMALL) }) != FanSet::EMPTY
    }
}
