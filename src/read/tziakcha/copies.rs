//! What a record knows and the table does not: which physical tile is where, and the flowers.

use crate::format::tziakcha::{Claim, Move, TileId, Wall};
use crate::model::{BySeat, Kind, Seat, Tile};
use crate::rules::stand_in;

pub struct Copies {
    /// Whose concealed tiles each one is among.
    holders: [Option<Seat>; TileId::COUNT],
    /// A flower leads to the tile that in the end replaced it, any other tile to itself.
    successors: [TileId; TileId::COUNT],
    faces: [Tile; TileId::COUNT],
    /// Flowers that came and were never replaced, each with the action that brought it.
    pub unreplaced: Vec<(TileId, Seat, Option<usize>)>,
}

impl Copies {
    /// Looks ahead through `moves`, as a flower is written as its replacement from the moment it comes.
    pub fn new(deal: &BySeat<[TileId; 13]>, fourteenth: TileId, moves: &[(Seat, Move)]) -> Self {
        let mut copies = Self {
            holders: [None; TileId::COUNT],
            successors: [TileId::default(); TileId::COUNT],
            faces: [Tile::plain(Kind::EAST); TileId::COUNT],
            unreplaced: Vec::new(),
        };
        for tile in TileId::all() {
            copies.successors[tile.index()] = tile;
            copies.faces[tile.index()] = Tile::plain(tile.kind().unwrap_or(Kind::EAST));
        }
        // Backwards, so that a replacement that is a flower again is resolved already.
        for (_, action) in moves.iter().rev() {
            if let Move::Flower { flower, replacement } = *action {
                copies.successors[flower.index()] = copies.successor(replacement);
            }
        }
        let dealt = Seat::ALL.into_iter().flat_map(|seat| deal[seat].map(|tile| (tile, seat, None)));
        let dealt = dealt.chain([(fourteenth, Seat::default(), None)]);
        dealt.clone().for_each(|(tile, seat, _)| copies.give(tile, seat));
        let drawn = moves.iter().enumerate().filter_map(|(index, &(seat, action))| match action {
            Move::Draw { tile, .. } | Move::Flower { replacement: tile, .. } => {
                Some((tile, seat, Some(index)))
            }
            _ => None,
        });
        let came = dealt.chain(drawn);
        copies.unreplaced =
            came.clone().filter(|&(tile, ..)| tile.is_flower() && copies.successor(tile) == tile).collect();
        if !copies.unreplaced.is_empty() {
            let in_play: Vec<_> = came.filter_map(|(tile, ..)| tile.kind()).collect();
            for (&(flower, ..), face) in copies.unreplaced.iter().zip(stand_in::for_flowers(&in_play)) {
                copies.faces[flower.index()] = face;
            }
        }
        copies
    }

    pub fn successor(&self, tile: TileId) -> TileId {
        self.successors[tile.index()]
    }

    /// How the tile is written.
    pub fn face(&self, tile: TileId) -> Tile {
        self.faces[self.successor(tile).index()]
    }

    pub fn give(&mut self, tile: TileId, seat: Seat) {
        self.holders[tile.index()] = Some(seat);
    }

    /// Takes the tile out of that seat's concealed tiles; false if it is not among them.
    pub fn release(&mut self, tile: TileId, seat: Seat) -> bool {
        self.holders[tile.index()].take_if(|holder| *holder == seat).is_some()
    }

    pub fn held_by(&self, seat: Seat) -> impl Iterator<Item = TileId> {
        TileId::all().filter(move |tile| self.holders[tile.index()] == Some(seat))
    }
}

/// Follows the wall through the actions, apart from the table, so that it can go on past a fault.
pub struct Draws {
    pub wall: Wall,
    after_kong: bool,
}

impl Draws {
    pub fn new(wall: Wall) -> Self {
        Self { wall, after_kong: false }
    }

    /// For an action that takes a tile: that tile, and the one that the wall has next.
    #[inline]
    pub fn follow(&mut self, action: Move) -> Option<(TileId, Option<TileId>)> {
        match action {
            Move::Claim(Claim::Kong { .. }) => {
                self.after_kong = true;
                None
            }
            Move::Draw { tile, .. } if !std::mem::take(&mut self.after_kong) => {
                Some((tile, self.wall.draw()))
            }
            Move::Draw { tile, .. } | Move::Flower { replacement: tile, .. } => {
                Some((tile, self.wall.replace()))
            }
            _ => None,
        }
    }
}
