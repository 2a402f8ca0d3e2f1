//! A simple player: aims for three chows that are worth 6 fan or more, or for pungs, and keeps what belongs together.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::model::{Counts, Kind, Meld, MeldKind};
use crate::rules::Player;

/// Three chows by their lowest tiles: straights, and triple or shifted chows, in one suit or in three.
static CHOW_PATTERNS: LazyLock<Vec<[Kind; 3]>> = LazyLock::new(|| {
    const MIXED: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    const PURE: [[u8; 3]; 3] = [[0; 3], [1; 3], [2; 3]];
    let mut patterns = Vec::new();
    for (suits, steps) in [(&MIXED[..1], &[0][..]), (&MIXED, &[1, 3]), (&PURE, &[1, 2, 3])] {
        for (suits, step) in suits.iter().flat_map(|suits| steps.iter().map(move |step| (suits, step))) {
            let chow = |low: u8, n: u8| Kind::new(9 * suits[usize::from(n)] + low + n * step);
            patterns.extend(
                (0..7 - 2 * step).filter_map(|low| Some([chow(low, 0)?, chow(low, 1)?, chow(low, 2)?])),
            );
        }
    }
    patterns
});

/// What a player is building.
pub struct Plan {
    /// The tiles that the pattern lacks, each with the lowest tile of its chow.
    missing: Vec<(Kind, Kind)>,
    /// The concealed tiles that the pattern does not use.
    rest: Counts,
    wants_pungs: bool,
    /// Whether the one set beside the pattern is still to be melded.
    has_room: bool,
}

fn chow(low: Kind) -> impl Iterator<Item = Kind> {
    (0..3).filter_map(move |step| low.shifted(step))
}

impl Plan {
    pub fn of(player: &Player) -> Self {
        let (held, melds) = (*player.concealed(), player.melds());
        let is_melded =
            |low: Kind| melds.iter().any(|meld| meld.kind() == MeldKind::Chi && meld.lowest() == low);
        let pairs = held.kinds().filter(|&kind| held[kind] >= 2).count();
        if melds.iter().all(|meld| meld.kind() != MeldKind::Chi) && pairs + melds.len() >= 5 {
            return Self { missing: Vec::new(), rest: held, wants_pungs: true, has_room: true };
        }
        let other_melds =
            |pattern: &[Kind; 3]| melds.len() - pattern.iter().filter(|&&low| is_melded(low)).count();
        let tiles_held =
            |low: Kind| if is_melded(low) { 3 } else { chow(low).filter(|&kind| held[kind] > 0).count() };
        let by_chow: [usize; Kind::COUNT] =
            std::array::from_fn(|index| Kind::new(index as u8).map_or(0, tiles_held));
        let nearest = CHOW_PATTERNS.iter().max_by_key(|pattern| {
            (
                melds.is_empty() || other_melds(pattern) <= 1,
                pattern.iter().map(|low| by_chow[low.index()]).sum::<usize>(),
            )
        });
        let mut plan = Self { missing: Vec::new(), rest: held, wants_pungs: false, has_room: false };
        for &low in nearest.into_iter().flatten().filter(|&&low| !is_melded(low)) {
            plan.missing.extend(chow(low).filter(|&kind| plan.rest[kind] == 0).map(|kind| (kind, low)));
            plan.rest = chow(low).fold(plan.rest, |rest, kind| rest.without(kind, 1));
        }
        plan.has_room = nearest.is_some_and(|pattern| other_melds(pattern) == 0);
        plan
    }

    /// Whether the meld brings the hand nearer.
    pub fn gains_by(&self, meld: &Meld) -> bool {
        let loose = loose_tiles(self.rest);
        let uses_loose_tiles = meld.rest().iter().filter_map(|tile| tile.kind()).all(|kind| loose[kind] > 0);
        let has_no_set = loose == self.rest;
        match meld.kind() {
            MeldKind::Chi if self.wants_pungs => false,
            MeldKind::Chi
                if meld.tile().kind().is_some_and(|kind| self.missing.contains(&(kind, meld.lowest()))) =>
            {
                true
            }
            MeldKind::Chi => self.has_room && has_no_set && uses_loose_tiles,
            MeldKind::Pon if self.wants_pungs => self.rest[meld.lowest()] == 2,
            MeldKind::Pon => {
                self.has_room && has_no_set && loose[meld.lowest()] == 2 && meld.lowest().is_honour()
            }
            MeldKind::OpenKan | MeldKind::ClosedKan => self.has_room && self.rest[meld.lowest()] >= 3,
            MeldKind::AddedKan => true,
        }
    }

    /// The kind with the least company, of those that the player holds.
    pub fn least_useful(&self, held: &Counts, rng: &mut Rng) -> Option<Kind> {
        let loose = loose_tiles(self.rest);
        let worth = |kind: Kind| {
            let near = |by: i8| kind.shifted(by).map_or(0, |other| u32::from(loose[other].min(1)));
            let company = 5 * u32::from(loose[kind].saturating_sub(1))
                + 4 * (near(-1) + near(1))
                + 2 * (near(-2) + near(2));
            match self.rest[kind] {
                0 => 200,
                copies if self.wants_pungs => 10 * u32::from(copies) + u32::from(kind.is_honour()),
                _ if loose[kind] == 0 => 100,
                _ => company + u32::from(!kind.is_orphan()),
            }
        };
        held.kinds().min_by_key(|&kind| (worth(kind), rng.u8(..)))
    }
}

/// What is left when triplets, and then runs, are taken out greedily.
fn loose_tiles(mut tiles: Counts) -> Counts {
    for kind in Kind::all() {
        tiles[kind] %= 3;
    }
    for low in Kind::all() {
        if let (Some(middle), Some(high)) = (low.shifted(1), low.shifted(2)) {
            let runs = tiles[low].min(tiles[middle]).min(tiles[high]);
            tiles = tiles.without(low, runs).without(middle, runs).without(high, runs);
        }
    }
    tiles
}
