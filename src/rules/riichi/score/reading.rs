//! The ways to read a winning hand as four sets and a pair, and the fu of each.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::{HouseRule, HouseRules, WinningHand};
use crate::model::{Counts, Kind, Meld, MeldKind};
use crate::rules::shape;

/// A run, a triplet or a kan.
#[derive(Clone, Copy)]
pub struct Set {
    pub lowest: Kind,
    pub is_run: bool,
    pub is_kan: bool,
    pub is_concealed: bool,
}

impl Set {
    fn concealed(lowest: Kind, is_run: bool) -> Self {
        Self { lowest, is_run, is_kan: false, is_concealed: true }
    }

    fn melded(meld: &Meld) -> Self {
        Self {
            lowest: meld.lowest(),
            is_run: meld.kind() == MeldKind::Chi,
            is_kan: meld.kind().is_kan(),
            is_concealed: meld.kind() == MeldKind::ClosedKan,
        }
    }

    pub fn has_orphan(self) -> bool {
        self.lowest.is_orphan() || (self.is_run && self.lowest.rank() == 7)
    }

    fn fu(self) -> u8 {
        let doublings =
            u8::from(self.lowest.is_orphan()) + u8::from(self.is_concealed) + 2 * u8::from(self.is_kan);
        if self.is_run { 0 } else { 2 << doublings }
    }

    /// What the hand waited for, if `tile` can have completed this set.
    fn wait_for(self, tile: Kind) -> Option<Wait> {
        match (self.is_run, tile.index().checked_sub(self.lowest.index())?, self.lowest.rank()) {
            (false, 0, _) => Some(Wait::Triplet),
            (true, 1, _) | (true, 0, 7) | (true, 2, 1) => Some(Wait::OneSide),
            (true, 0 | 2, _) => Some(Wait::BothSides),
            _ => None,
        }
    }
}

/// What the winning tile completed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    BothSides,
    /// The middle of a run, or the 3 or 7 beside the edge.
    OneSide,
    Triplet,
    Pair,
}

/// One way to read the hand, with the place of the winning tile.
pub struct Reading {
    /// The concealed sets, then the melds.
    pub sets: [Set; 4],
    pub pair: Kind,
    pub wait: Wait,
}

impl Reading {
    pub fn is_pinfu(&self, hand: &WinningHand) -> bool {
        self.wait == Wait::BothSides
            && hand.melds.is_empty()
            && self.sets.iter().all(|set| set.is_run)
            && hand.value_of(self.pair) == 0
    }

    pub fn fu(&self, hand: &WinningHand, rules: HouseRules) -> u8 {
        let most_values = if rules.has(HouseRule::DoubleWindTwoFu) { 1 } else { 2 };
        let pair = 2 * hand.value_of(self.pair).min(most_values);
        let wait = if matches!(self.wait, Wait::OneSide | Wait::Pair) { 2 } else { 0 };
        let sets: u8 = self.sets.iter().map(|set| set.fu()).sum();
        let win = match (hand.source.is_self_drawn(), hand.is_closed()) {
            (true, _) if self.is_pinfu(hand) => return 20,
            (true, _) => 2,
            (false, true) => 10,
            (false, false) => 0,
        };
        // An open hand without any fu is raised to 30.
        (20 + pair + wait + sets + win).next_multiple_of(10).max(30)
    }
}

/// Shows `visit` each reading, until it breaks.
pub fn each(hand: &WinningHand, mut visit: impl FnMut(&Reading) -> ControlFlow<()>) -> ControlFlow<()> {
    shape::pairs(&hand.concealed).try_for_each(|pair| {
        let rest = hand.concealed.without(pair, 2);
        split(rest, ArrayVec::new(), &mut |sets| place_winning_tile(hand, pair, sets, &mut visit))
    })
}

/// Shows `visit` each way to split `rest` into sets, after those already `found`.
fn split(
    rest: Counts,
    found: ArrayVec<Set, 4>,
    visit: &mut impl FnMut(ArrayVec<Set, 4>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Some(low) = rest.kinds().next() else { return visit(found) };
    let mut go_on = |rest: Counts, is_run: bool| {
        let mut found = found.clone();
        match found.try_push(Set::concealed(low, is_run)) {
            Ok(()) => split(rest, found, visit),
            Err(_) => ControlFlow::Continue(()),
        }
    };
    if rest[low] >= 3 {
        go_on(rest.without(low, 3), false)?;
    }
    match (low.shifted(1), low.shifted(2)) {
        (Some(middle), Some(high)) if rest[middle] > 0 && rest[high] > 0 => {
            go_on(rest.without(low, 1).without(middle, 1).without(high, 1), true)
        }
        _ => ControlFlow::Continue(()),
    }
}

fn place_winning_tile(
    hand: &WinningHand,
    pair: Kind,
    mut sets: ArrayVec<Set, 4>,
    visit: &mut impl FnMut(&Reading) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let concealed = sets.len();
    let all_fit = hand.melds.iter().all(|meld| sets.try_push(Set::melded(meld)).is_ok());
    let (true, Ok(sets)) = (all_fit, sets.into_inner()) else { return ControlFlow::Continue(()) };
    if pair == hand.tile {
        visit(&Reading { sets, pair, wait: Wait::Pair })?;
    }
    for place in 0..concealed {
        if let Some(wait) = sets[place].wait_for(hand.tile) {
            let mut sets = sets;
            sets[place].is_concealed = hand.source.is_self_drawn();
            visit(&Reading { sets, pair, wait })?;
        }
    }
    ControlFlow::Continue(())
}
