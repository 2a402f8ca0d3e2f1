//! Winning shapes. Each function takes the concealed tiles; what is missing from 14 lies in melds.

use crate::model::{Counts, Kind, KindSet};

/// Whether one suit's tiles fall into runs and triplets.
fn suit_is_sets(suit: &[u8]) -> bool {
    // Three equal runs are three triplets too, so only the remainder must start runs.
    let (mut from_last, mut from_one_before) = (0, 0);
    for &count in suit {
        let Some(free) = count.checked_sub(from_last + from_one_before) else { return false };
        (from_one_before, from_last) = (from_last, free % 3);
    }
    from_last + from_one_before == 0
}

fn is_sets(tiles: &Counts) -> bool {
    let (suits, honours) = tiles.0.split_at(Kind::EAST.index());
    honours.iter().all(|count| count % 3 == 0) && suits.chunks(9).all(suit_is_sets)
}

/// Each pair that leaves only runs and triplets.
pub fn pairs(tiles: &Counts) -> impl Iterator<Item = Kind> {
    let has_pair = |suit: &[u8]| suit.iter().map(|&count| usize::from(count)).sum::<usize>() % 3 == 2;
    let mut suits = tiles.0.chunks(9).enumerate().filter(|(_, suit)| has_pair(suit));
    let only_suit = suits.next().filter(|_| suits.next().is_none());
    let kinds = only_suit.map_or(0..0, |(suit, counts)| 9 * suit..9 * suit + counts.len());
    kinds
        .filter_map(|index| Kind::new(index as u8))
        .filter(|&kind| tiles[kind] >= 2 && is_sets(&tiles.without(kind, 2)))
}

fn is_regular(tiles: &Counts) -> bool {
    pairs(tiles).next().is_some()
}

/// Seven pairs that all differ, or thirteen orphans: riichi's shapes that are their own yaku.
pub fn is_irregular_riichi(tiles: &Counts) -> bool {
    tiles.0.iter().filter(|&&count| count == 2).count() == 7 || is_thirteen_orphans(tiles)
}

pub fn is_thirteen_orphans(tiles: &Counts) -> bool {
    tiles.0.iter().filter(|&&count| count > 0).count() == 13
        && tiles.kinds().all(Kind::is_orphan)
        && tiles.total() == 14
}

pub fn is_riichi_win(tiles: &Counts) -> bool {
    is_regular(tiles) || is_irregular_riichi(tiles)
}

/// Whether `kind` would complete the hand. A hand cannot wait on a fifth copy of its own four.
pub fn waits_on(tiles: &Counts, kind: Kind) -> bool {
    let has_neighbour =
        || [-1, 0, 1].into_iter().any(|by| kind.shifted(by).is_some_and(|near| tiles[near] > 0));
    tiles[kind] < 4 && (kind.is_orphan() || has_neighbour()) && is_riichi_win(&tiles.with(kind))
}

fn each_wait(tiles: &Counts) -> impl Iterator<Item = Kind> {
    waits_among(tiles, Kind::all())
}

/// Those of the `kinds` that would complete the hand. Most are ruled out by counting each suit's tiles.
pub fn waits_among(tiles: &Counts, kinds: impl Iterator<Item = Kind>) -> impl Iterator<Item = Kind> {
    let mut is_unfinished = [false; 4];
    for (flag, suit) in is_unfinished.iter_mut().zip(tiles.0.chunks(9)) {
        *flag = suit.iter().map(|&count| usize::from(count)).sum::<usize>() % 3 != 0;
    }
    // Sets and a pair lack one tile in a suit that is not all sets, and one other suit may hold the pair.
    let may_be_regular = is_unfinished.iter().filter(|&&flag| flag).count() <= 2;
    let may_be_irregular =
        tiles.0.iter().filter(|&&count| count == 2).count() >= 6 || tiles.kinds().all(Kind::is_orphan);
    kinds
        .filter(move |kind| may_be_irregular || (may_be_regular && is_unfinished[usize::from(kind.suit())]))
        .filter(|&kind| waits_on(tiles, kind))
}

pub fn waits(tiles: &Counts) -> KindSet {
    each_wait(tiles).collect()
}

pub fn is_tenpai(tiles: &Counts) -> bool {
    each_wait(tiles).next().is_some()
}

pub fn is_mcr_win(tiles: &Counts) -> bool {
    // Four alike count as two pairs.
    let is_seven_pairs = || tiles.total() == 14 && tiles.0.iter().all(|count| count % 2 == 0);
    is_riichi_win(tiles) || is_seven_pairs() || is_knitted(tiles)
}

/// As [`waits`], with the shapes that only Chinese Official has.
pub fn mcr_waits(tiles: &Counts) -> KindSet {
    let held = kind_bits(tiles);
    let is_near = |knit: u64| (held & knit).count_ones() >= 8 || (held & (knit | HONOURS)).count_ones() == 13;
    if knits().any(is_near) || tiles.0.iter().filter(|&count| count % 2 == 1).count() == 1 {
        Kind::all().filter(|&kind| tiles[kind] < 4 && is_mcr_win(&tiles.with(kind))).collect()
    } else {
        waits(tiles)
    }
}

/// A bit for each kind that is there.
fn kind_bits(tiles: &Counts) -> u64 {
    Kind::all().fold(0, |bits, kind| bits | u64::from(tiles[kind] > 0) << kind.index())
}

const HONOURS: u64 = 0b1111111 << Kind::EAST.index();

/// The bits of 147, 258 and 369, each in a suit of its own.
fn knits() -> impl Iterator<Item = u64> {
    const ONE_FOUR_SEVEN: u64 = 0b1001001;
    let starts = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].into_iter();
    starts.map(|[man, pin, sou]| {
        ONE_FOUR_SEVEN << man | ONE_FOUR_SEVEN << (9 + pin) | ONE_FOUR_SEVEN << (18 + sou)
    })
}

/// Knitted tiles with single honours, or a whole knitted straight with a set and a pair.
fn is_knitted(tiles: &Counts) -> bool {
    let held = kind_bits(tiles);
    knits().any(|knit| {
        let rest = || Counts(std::array::from_fn(|index| tiles.0[index] - (knit >> index & 1) as u8));
        (held & (knit | HONOURS)).count_ones() == 14 || (held & knit == knit && is_regular(&rest()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_win_under_the_right_rules() {
        for (hand, riichi, mcr) in [
            ("123456789m234p11z", true, true),
            ("11122233344455m", true, true),
            ("55z", true, true),
            ("1133m5577p99s1122z", true, true),
            ("119m19p19s1234567z", true, true),
            ("1111m5577p99s1122z", false, true),
            ("147m258p369s12345z", false, true),
            ("17m369p25s1234567z", false, true),
            ("147m258p369s234s77z", false, true),
            ("369m147p258s77z", false, true),
            ("147m147p369s12345z", false, false),
            ("147m258p36s112345z", false, false),
            ("89m1p234567s11122z", false, false),
            ("123456789m123z55p", false, false),
            ("1133m5577p", false, false),
        ] {
            let tiles = Counts::parse(hand);
            assert_eq!((is_riichi_win(&tiles), is_mcr_win(&tiles)), (riichi, mcr), "{hand}");
        }
    }

    #[test]
    fn chinese_official_has_more_waits() {
        for (hand, expected) in [
            ("1112345678999m", "123456789m"),
            ("1111m5577p99s112z", "2z"),
            ("111m5577p99s1122z", "1m"),
            ("147m258p36s234s77z", "9s"),
            ("17m369p25s123456z", "4m8s7z"),
            ("147m258p369s2z", "2z"),
            ("12m45p78s5z", ""),
        ] {
            let found: Counts = mcr_waits(&Counts::parse(hand)).iter().collect();
            assert_eq!(found, Counts::parse(expected), "{hand}");
        }
    }

    #[test]
    fn waits_are_complete() {
        for (hand, expected) in [
            ("1112345678999m", "123456789m"),
            ("19m19p19s1234567z", "19m19p19s1234567z"),
            ("19m19p19s1123456z", "7z"),
            ("1133m5577p599s11z", "5s"),
            ("13m55z", "2m"),
            ("55m234p11z", "5m1z"),
            ("113399m557p1122z", "7p"),
            ("113m5577p99s1122z", "3m"),
            ("12m45p78s5z", ""),
            ("1111m234p567s789s", ""),
        ] {
            assert_eq!(
                waits(&Counts::parse(hand)).iter().collect::<Counts>(),
                Counts::parse(expected),
                "{hand}"
            );
        }
    }
}
