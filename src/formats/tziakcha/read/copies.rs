//! What a record knows and the table does not: which physical tile is where, and the flowers.

use crate::formats::tziakcha::{Claim, Move, TileId, Wall};
use crate::model::{BySeat, Kind, Seat, Tile};
use crate::rules::stand_in;

pub struct Copies {
    /// Whose concealed tiles each one is among.
    holders: [Option<Seat>; TileId::COUNT],
    /// A flower leads to the tile that in the end replaced it, any other tile to itself.
    successors: [TileId; TileId::COUNT],
    /// For the flowers among `unreplaced`, in that order.
    stand_ins: Vec<Tile>,
    /// Flowers that came and were never replaced, each with the action that brought it.
    pub unreplaced: Vec<(TileId, Seat, Option<usize>)>,
}

impl Copies {
    /// Looks ahead through `moves`, as a flower is written as its replacement from the moment it comes.
    pub fn new(deal: &BySeat<[TileId; 13]>, fourteenth: TileId, moves: &[(Seat, Move)]) -> Self {
        let mut copies = Self {
            holders: [None; TileId::COUNT],
            successors: TileId::ALL,
            stand_ins: Vec::new(),
            unreplaced: Vec::new(),
        };

        // Backwards, so that a replacement that is a flower again is resolved already.
        for (_, action) in moves.iter().rev() {
            if let Move::Flower { flower, replacement } = *action {
                copies.successors[flower.index()] = copies.successor(replacement);
            }
        }
        let mut in_play = Vec::with_capacity(TileId::COUNT);
        let mut note = |copies: &mut Self, tile: TileId, seat: Seat, action: Option<usize>| match tile.kind()
        {
            Some(kind) => in_play.push(kind),
            None if copies.successor(tile) == tile => copies.unreplaced.push((tile, seat, action)),
            None => {}
        };
        for seat in Seat::ALL {
            for &tile in &deal[seat] {
                copies.give(tile, seat);
                note(&mut copies, tile, seat, None);
            }
        }
        note(&mut copies, fourteenth, Seat::default(), None);
        for (index, &(seat, action)) in moves.iter().enumerate() {
            if let Move::Draw { tile, .. } | Move::Flower { replacement: tile, .. } = action {
                note(&mut copies, tile, seat, Some(index));
            }
        }
        if !copies.unreplaced.is_empty() {
            copies.stand_ins = stand_in::for_flowers(&in_play).take(copies.unreplaced.len()).collect();
        }
        copies
    }

    pub fn successor(&self, tile: TileId) -> TileId {
        self.successors[tile.index()]
    }

    /// How the tile is written.
    #[inline]
    pub fn face(&self, tile: TileId) -> Tile {
        let tile = self.successor(tile);
        tile.kind().map_or_else(|| self.stand_in(tile), Tile::plain)
    }

    /// A flower that never came has none; the replay stops at it as a tile that is not held.
    #[cold]
    fn stand_in(&self, flower: TileId) -> Tile {
        let mut pairs = self.unreplaced.iter().zip(&self.stand_ins);
        pairs.find(|((other, ..), _)| *other == flower).map_or(Tile::plain(Kind::EAST), |(_, &tile)| tile)
    }

    pub fn give(&mut self, tile: TileId, seat: Seat) {
        self.holders[tile.index()] = Some(seat);
    }

    /// Takes the tile out of that seat's concealed tiles; false if it is not among them.
    pub fn release(&mut self, tile: TileId, seat: Seat) -> bool {
        self.holders[tile.index()].take_if(|holder| *holder == seat).is_some()
    }

    pub fn held_by(&self, seat: Seat) -> impl Iterator<Item = TileId> {
        TileId::ALL.into_iter().filter(move |tile| self.holders[tile.index()] == Some(seat))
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
