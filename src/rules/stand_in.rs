//! Tiles that stand in for what Chinese Official has and riichi lacks, or the other way round.

use std::cmp::Reverse;

use crate::model::{Counts, Hand, Kind, Tile};

/// Stands in for flowers that were never replaced, given the hand's other tiles in the order in which
/// they came. Honours come first, as they change a hand least. With all 136 tiles in use, it repeats the
/// tiles that came last, which a review copy ends before.
pub fn for_flowers(in_play: &[Kind]) -> impl Iterator<Item = Tile> {
    let mut used: Counts = in_play.iter().copied().collect();
    let unused = std::iter::from_fn(move || {
        let kind = Kind::all()
            .filter(|&kind| used[kind] < 4)
            .min_by_key(|&kind| (!kind.is_orphan(), used[kind], Reverse(kind)))?;
        used.add(kind);
        Some(kind)
    });
    unused.chain(in_play.iter().rev().copied()).map(Tile::plain)
}

/// One indicator, and one for each kan: unused tiles whose dora the players held least.
pub fn indicators(hand: &Hand) -> Vec<Tile> {
    let held: Counts = hand.tiles_in_play().map(|(_, tile)| tile.kind()).collect();
    let mut used = held;
    let mut pick = || {
        let kind = Kind::all().min_by_key(|&kind| (used[kind].max(3), held[kind.dora()], used[kind]))?;
        used.add(kind);
        Some(Tile::plain(kind))
    };
    (0..=hand.kans()).filter_map(|_| pick()).collect()
}
