//! Whether a complete hand has a yaku in its tiles. Rare yaku that imply a common one need no test.

use arrayvec::ArrayVec;

use super::shape;
use crate::model::{Counts, Kind, Meld, MeldKind};

pub struct WinningHand<'a> {
    /// With the winning tile.
    pub concealed: Counts,
    pub melds: &'a [Meld],
    pub is_closed: bool,
    pub tile: Kind,
    pub is_self_drawn: bool,
    pub seat_wind: Kind,
    pub round_wind: Kind,
    pub open_tanyao: bool,
}

/// One way to read the concealed tiles; each set by its lowest tile.
#[derive(Clone)]
struct Reading {
    pair: Kind,
    runs: ArrayVec<Kind, 4>,
    triplets: ArrayVec<Kind, 4>,
}

impl WinningHand<'_> {
    pub fn has_yaku(&self) -> bool {
        let kinds = self.concealed.kinds().chain(self.melds.iter().flat_map(Meld::kinds));
        let mut suits = kinds.clone().filter(|kind| !kind.is_honour()).map(Kind::suit);
        let is_flush = suits.next().is_none_or(|first| suits.all(|suit| suit == first));
        is_flush
            || ((self.is_closed || self.open_tanyao) && !{ kinds }.any(Kind::is_orphan))
            || self.melds.iter().filter(|meld| meld.kind().is_kan()).count() >= 3
            || shape::is_irregular_riichi(&self.concealed)
            || shape::pairs(&self.concealed).any(|pair| {
                let reading = Reading { pair, runs: ArrayVec::new(), triplets: ArrayVec::new() };
                self.any_reading_scores(self.concealed.without(pair, 2), reading)
            })
    }

    fn any_reading_scores(&self, rest: Counts, reading: Reading) -> bool {
        let Some(low) = rest.kinds().next() else { return self.scores(&reading) };
        let as_triplet = || {
            let mut reading = reading.clone();
            rest[low] >= 3
                && reading.triplets.try_push(low).is_ok()
                && self.any_reading_scores(rest.without(low, 3), reading)
        };
        let as_run = || {
            let (Some(middle), Some(high)) = (low.shifted(1), low.shifted(2)) else { return false };
            let mut reading = reading.clone();
            rest[middle] > 0
                && rest[high] > 0
                && reading.runs.try_push(low).is_ok()
                && self.any_reading_scores(rest.without(low, 1).without(middle, 1).without(high, 1), reading)
        };
        as_triplet() || as_run()
    }

    fn is_valued(&self, kind: Kind) -> bool {
        kind >= Kind::WHITE || kind == self.seat_wind || kind == self.round_wind
    }

    fn scores(&self, reading: &Reading) -> bool {
        let melded = |is_run: bool| {
            self.melds.iter().filter(move |meld| (meld.kind() == MeldKind::Chi) == is_run).map(Meld::lowest)
        };
        let runs: Counts = reading.runs.iter().copied().chain(melded(true)).collect();
        let triplets: Counts = reading.triplets.iter().copied().chain(melded(false)).collect();
        let in_three_suits =
            |sets: &Counts| (0..9).any(|rank| (0..3).all(|suit| sets.0[9 * suit + rank] > 0));
        let is_straight = (0..3).any(|suit| (0..3).all(|third| runs.0[9 * suit + 3 * third] > 0));
        let is_outside = reading.pair.is_orphan()
            && triplets.kinds().all(Kind::is_orphan)
            && runs.kinds().all(|low| matches!(low.rank(), 1 | 7));
        let has_twin_runs = self.is_closed && runs.0.iter().any(|&count| count >= 2);
        triplets.kinds().any(|kind| self.is_valued(kind))
            || runs.total() == 0
            || in_three_suits(&runs)
            || in_three_suits(&triplets)
            || is_straight
            || is_outside
            || has_twin_runs
            || self.is_pinfu(reading)
            || self.concealed_triplets(reading) >= 3
    }

    fn is_pinfu(&self, reading: &Reading) -> bool {
        let waited_on_both_sides = |&low: &Kind| {
            (low == self.tile && low.rank() != 7) || (low.shifted(2) == Some(self.tile) && low.rank() != 1)
        };
        reading.runs.len() == 4
            && !self.is_valued(reading.pair)
            && reading.runs.iter().any(waited_on_both_sides)
    }

    /// A triplet that a discard completed is open, unless that tile can be read into a run.
    fn concealed_triplets(&self, reading: &Reading) -> usize {
        let is_in_run =
            reading.runs.iter().any(|low| (0..3).any(|step| low.shifted(step) == Some(self.tile)));
        let opened = !self.is_self_drawn && !is_in_run && reading.triplets.contains(&self.tile);
        let closed_kans = self.melds.iter().filter(|meld| meld.kind() == MeldKind::ClosedKan).count();
        reading.triplets.len() + closed_kans - usize::from(opened)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Seat, Tile};

    /// A win on a discard by South in the East round.
    fn has_yaku(concealed: &str, called: &[&str], tile: &str) -> bool {
        let meld = |text: &&str| {
            let counts = Counts::parse(text);
            let tiles: Vec<_> =
                counts.kinds().flat_map(|kind| vec![Tile::plain(kind); counts[kind].into()]).collect();
            let kinds = [MeldKind::Chi, MeldKind::Pon, MeldKind::OpenKan];
            kinds.iter().find_map(|&kind| Meld::new(kind, Seat::ALL[0], tiles[0], &tiles[1..])).unwrap()
        };
        let tile = Counts::parse(tile).kinds().next().unwrap();
        WinningHand {
            concealed: Counts::parse(concealed).with(tile),
            melds: &called.iter().map(meld).collect::<Vec<_>>(),
            is_closed: called.is_empty(),
            tile,
            is_self_drawn: false,
            seat_wind: Kind::wind(1),
            round_wind: Kind::EAST,
            open_tanyao: true,
        }
        .has_yaku()
    }

    #[test]
    fn each_yaku_counts_and_its_near_miss_does_not() {
        for (name, concealed, called, tile, expected) in [
            ("pinfu", "123567m23p789s33z", &[][..], "4p", true),
            ("pinfu with an edge wait", "123567m12p789s33z", &[], "3p", false),
            ("pinfu with the seat wind", "123567m23p789s22z", &[], "4p", false),
            ("open pinfu", "567m23p789s33z", &["123m"], "4p", false),
            ("tanyao", "567m23p678s88s", &["234m"], "4p", true),
            ("twin runs", "112233m24p789s33z", &[], "3p", true),
            ("open twin runs", "112233m24p33z", &["789s"], "3p", false),
            ("round wind", "567m23p789s33z", &["111z"], "4p", true),
            ("guest wind", "567m23p789s33z", &["444z"], "4p", false),
            ("half flush", "567m23m789m33z", &["444z"], "4m", true),
            ("straight", "456789m23p33z", &["123m"], "4p", true),
            ("three suits of runs", "123p12s567s33z", &["123m"], "3s", true),
            ("three suits of triplets", "222p22s567s33z", &["222m"], "2s", true),
            ("outside hand", "789p12s999s33z", &["123m"], "3s", true),
            ("all triplets", "99s33z", &["222m", "444p", "555s"], "9s", true),
            ("three kans", "78s33z", &["2222m", "4444p", "5555s"], "9s", true),
            ("three concealed triplets", "222m444p999s3z", &["678m"], "3z", true),
            ("the third triplet from a discard", "222m444p99s33z", &["678m"], "9s", false),
            ("the discard read into a run", "222m444p78999s33z", &[], "9s", true),
            ("seven pairs", "1133m5577p99s114z", &[], "4z", true),
        ] {
            assert_eq!(has_yaku(concealed, called, tile), expected, "{name}");
        }
    }
}
