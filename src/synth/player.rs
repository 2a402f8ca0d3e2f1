//! A simple player: keeps the tiles that belong together, and calls what it can.

use fastrand::Rng;

use crate::formats::tziakcha::{Claim, KongKind, TileId};
use crate::model::{Counts, Kind};
use crate::rules::shape;

#[derive(Default)]
pub struct Player {
    pub tiles: Vec<TileId>,
    pub melds: Vec<Claim>,
    pub flowers: u16,
    /// Replaces a flower only turns later, or never.
    pub keeps_flowers: bool,
    /// After a false win, a player only draws and discards.
    pub is_out: bool,
}

impl Player {
    fn counts(&self) -> Counts {
        self.tiles.iter().filter_map(|tile| tile.kind()).collect()
    }

    pub fn flower(&self) -> Option<TileId> {
        self.tiles.iter().copied().find(|tile| tile.is_flower())
    }

    pub fn give_up(&mut self, tiles: &[TileId]) {
        self.tiles.retain(|tile| !tiles.contains(tile));
    }

    /// With the tile on offer, or else as the hand stands.
    pub fn can_win(&self, offer: Option<TileId>) -> bool {
        let tiles = self.tiles.iter().copied().chain(offer);
        !self.is_out
            && !tiles.clone().any(TileId::is_flower)
            && shape::is_mcr_win(&tiles.filter_map(TileId::kind).collect())
    }

    fn copies_of(&self, kind: Kind) -> impl Iterator<Item = TileId> {
        self.tiles.iter().copied().filter(move |tile| tile.kind() == Some(kind))
    }

    /// A concealed or an added kong.
    pub fn own_kong(&self) -> Option<Claim> {
        let counts = self.counts();
        let added = self.melds.iter().find_map(|meld| match *meld {
            Claim::Pung { spare, turns } if self.tiles.contains(&spare) => {
                Some(Claim::Kong { tile: spare, turns, kind: KongKind::Added })
            }
            _ => None,
        });
        let four = self.tiles.iter().find(|tile| tile.kind().is_some_and(|kind| counts[kind] == 4));
        added.or(four.map(|tile| Claim::Kong {
            tile: tile.with_copy(0),
            turns: 0,
            kind: KongKind::Concealed,
        }))
    }

    /// The strongest call on a discard that was made so many turns before this player's.
    pub fn call(&self, discard: TileId, turns: u8, rng: &mut Rng) -> Option<Claim> {
        let kind = discard.kind().filter(|_| !self.is_out)?;
        let spare = (0..4)
            .map(|copy| discard.with_copy(copy))
            .find(|tile| *tile != discard && !self.tiles.contains(tile));
        match (self.copies_of(kind).count(), spare) {
            (3, _) => return Some(Claim::Kong { tile: discard, turns, kind: KongKind::Open }),
            (2, Some(spare)) => return Some(Claim::Pung { spare, turns }),
            _ => {}
        }
        let first_try = rng.u8(..3);
        (0..3).map(|n| (first_try + n) % 3).filter(|_| turns == 1).find_map(|claimed| {
            let tile = |place: u8| {
                if place == claimed {
                    Some(discard)
                } else {
                    self.copies_of(kind.shifted(place as i8 - claimed as i8)?).next()
                }
            };
            Some(Claim::Chow { tiles: [tile(0)?, tile(1)?, tile(2)?], claimed })
        })
    }

    /// Whether the call uses tiles that are in no set yet.
    pub fn gains_by(&self, claim: Claim) -> bool {
        let loose = loose_tiles(self.counts());
        claim
            .tiles()
            .iter()
            .filter(|tile| self.tiles.contains(tile))
            .filter_map(|tile| tile.kind())
            .all(|kind| loose[kind] > 0)
    }

    /// The tile with the least company.
    pub fn least_useful(&self, rng: &mut Rng) -> Option<TileId> {
        let loose = loose_tiles(self.counts());
        let worth = |kind: Kind| {
            let near = |by: i8| kind.shifted(by).map_or(0, |other| u32::from(loose[other].min(1)));
            let company = 5 * u32::from(loose[kind].saturating_sub(1))
                + 4 * (near(-1) + near(1))
                + 2 * (near(-2) + near(2));
            if loose[kind] == 0 { 100 } else { company + u32::from(!kind.is_orphan()) }
        };
        self.tiles.iter().copied().min_by_key(|tile| (tile.kind().map_or(200, worth), rng.u8(..)))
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
