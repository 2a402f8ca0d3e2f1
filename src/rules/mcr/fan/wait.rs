//! The fan for a hand that could win on one kind only.

use arrayvec::ArrayVec;

use super::hand::Set;
use crate::model::{Counts, Fan, Kind};
use crate::rules::shape;

/// The wait fan that `winning_tile` could make in these concealed sets and this pair. One at most counts.
pub fn candidates(sets: &[Set], pair: Kind, winning_tile: Kind) -> ArrayVec<Fan, 3> {
    let mut found = ArrayVec::new();
    for fan in [Fan::EdgeWait, Fan::ClosedWait] {
        if sets.iter().any(|&set| in_set(set, winning_tile) == Some(fan)) {
            found.push(fan);
        }
    }
    found.extend((pair == winning_tile).then_some(Fan::SingleWait));
    found
}

/// The fan for completing `set` with `tile`, if the hand has no other wait.
pub fn in_set(set: Set, tile: Kind) -> Option<Fan> {
    let Set::Chow(lowest) = set else { return None };
    match (lowest.rank(), tile.index().checked_sub(lowest.index())?) {
        (_, 1) => Some(Fan::ClosedWait),
        (1, 2) | (7, 0) => Some(Fan::EdgeWait),
        _ => None,
    }
}

/// Whether only `winning_tile` completes the hand. A wait whose four copies are used counts.
pub fn is_only(waiting: &Counts, winning_tile: Kind) -> bool {
    let mut odd_kinds = waiting.kinds().filter(|&kind| waiting[kind] % 2 == 1);
    if waiting.total() == 13 && odd_kinds.next() != Some(winning_tile) && odd_kinds.next().is_none() {
        return false; // It waits for a seventh pair too.
    }
    let is_open = |suit: &[u8]| suit.iter().sum::<u8>() % 3 != 0;
    let open_suits: ArrayVec<bool, 4> = waiting.0.chunks(9).map(is_open).collect();
    let has_neighbour = |kind: Kind| {
        waiting[kind] > 0
            || [-1, 1].into_iter().any(|by| kind.shifted(by).is_some_and(|near| waiting[near] > 0))
    };
    !Kind::all()
        .filter(|&kind| open_suits[usize::from(kind.suit())] && kind != winning_tile && has_neighbour(kind))
        .any(|kind| shape::pairs(&waiting.with(kind)).next().is_some())
}
