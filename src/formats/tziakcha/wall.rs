//! The 144 tiles, and the order in which they leave the wall.

use std::fmt;

use super::{Claim, Move};
use crate::model::{BySeat, Kind, Tile};

/// One physical tile: four ids to a kind, then the eight flowers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileId(u8);

impl TileId {
    pub const COUNT: usize = 144;
    pub const ALL: [Self; Self::COUNT] = {
        let (mut all, mut id) = ([Self(0); Self::COUNT], 0);
        while id < Self::COUNT {
            all[id] = Self(id as u8);
            id += 1;
        }
        all
    };
    const FIRST_FLOWER: u8 = 136;

    pub const fn new(id: u8) -> Option<Self> {
        if (id as usize) < Self::COUNT { Some(Self(id)) } else { None }
    }

    pub(super) const fn flower(number: u8) -> Option<Self> {
        Self::new(Self::FIRST_FLOWER + number)
    }

    pub(super) const fn flower_number(self) -> u8 {
        self.0.saturating_sub(Self::FIRST_FLOWER)
    }

    pub const fn get(self) -> u8 {
        self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Which of its kind's four copies this is.
    pub const fn copy(self) -> u8 {
        self.0 & 3
    }

    /// The tile of the same kind with that copy number.
    pub const fn with_copy(self, copy: u8) -> Self {
        Self(self.0 & !3 | copy & 3)
    }

    pub const fn is_flower(self) -> bool {
        self.0 >= Self::FIRST_FLOWER
    }

    #[inline]
    pub const fn tile(self) -> Tile {
        match (self.kind(), Tile::flower(self.flower_number())) {
            (Some(kind), _) => Tile::plain(kind),
            (None, Some(flower)) => flower,
            (None, None) => Tile::HIDDEN,
        }
    }

    /// `None` for a flower. The site's order is man, sou, pin, winds, red, green, white.
    pub const fn kind(self) -> Option<Kind> {
        #[rustfmt::skip]
        const KINDS: [u8; 36] = [
            0, 1, 2, 3, 4, 5, 6, 7, 8, 18, 19, 20, 21, 22, 23, 24, 25, 26, 9, 10, 11, 12, 13, 14, 15, 16, 17,
            27, 28, 29, 30, 33, 32, 31, u8::MAX, u8::MAX,
        ];
        Kind::new(KINDS[self.index() / 4])
    }
}

impl fmt::Display for TileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Some(kind) => write!(f, "{kind} (id {})", self.0),
            None => write!(f, "a flower (id {})", self.0),
        }
    }
}

/// Two throws of two dice.
#[derive(Clone, Copy, Debug)]
pub struct Dice([u8; 4]);

impl Dice {
    pub fn new(faces: [u8; 4]) -> Option<Self> {
        faces.iter().all(|face| (1..=6).contains(face)).then_some(Self(faces))
    }

    /// One die a nibble, the first lowest.
    pub fn decode(packed: i64) -> Option<Self> {
        let packed = u16::try_from(packed).ok()?;
        Self::new([0, 4, 8, 12].map(|shift| (packed >> shift & 15) as u8))
    }

    pub fn encode(self) -> u16 {
        self.0.iter().rev().fold(0, |packed, &face| packed << 4 | u16::from(face))
    }

    fn break_position(self) -> usize {
        let [a, b, c, d] = self.0.map(usize::from);
        ((13 - a - b) % 4 * 36 + 2 * (a + b + c + d)) % TileId::COUNT
    }
}

/// The tiles that are left after the deal. There is no dead wall.
#[derive(Clone)]
pub struct Wall {
    tiles: [TileId; TileId::COUNT],
    taken: [bool; TileId::COUNT],
    front: usize,
    replacements: usize,
    left: usize,
    after_kong: bool,
}

impl Wall {
    /// The dealer's 14th tile is the first draw from here.
    const DEALT: usize = 52;

    /// Returns the wall and 13 tiles for each seat, the dealer's first.
    pub fn deal(mut tiles: [TileId; TileId::COUNT], dice: Dice) -> (Self, BySeat<[TileId; 13]>) {
        tiles.rotate_left(dice.break_position());
        let hands = BySeat::from_fn(|seat| {
            let seat = seat.index();
            std::array::from_fn(|n| tiles[if n < 12 { n / 4 * 16 + seat * 4 + n % 4 } else { 48 + seat }])
        });
        let left = TileId::COUNT - Self::DEALT;
        (
            Self {
                tiles,
                taken: [false; TileId::COUNT],
                front: Self::DEALT,
                replacements: 0,
                left,
                after_kong: false,
            },
            hands,
        )
    }

    pub const fn is_empty(&self) -> bool {
        self.left == 0
    }

    /// For an action that takes a tile: that tile, and the one that the wall has next.
    #[inline]
    pub fn follow(&mut self, action: Move) -> Option<(TileId, Option<TileId>)> {
        match action {
            Move::Claim(Claim::Kong { .. }) => {
                self.after_kong = true;
                None
            }
            Move::Draw { tile, .. } if !std::mem::take(&mut self.after_kong) => Some((tile, self.draw())),
            Move::Draw { tile, .. } | Move::Flower { replacement: tile, .. } => Some((tile, self.replace())),
            _ => None,
        }
    }

    pub fn draw(&mut self) -> Option<TileId> {
        let position = (self.front..TileId::COUNT).find(|&position| !self.taken[position])?;
        self.front = position + 1;
        Some(self.take(position))
    }

    /// For a flower or a kong: from the far end, the upper tile of each stack first.
    pub fn replace(&mut self) -> Option<TileId> {
        let positions = (self.replacements..TileId::COUNT - Self::DEALT).map(|n| (TileId::COUNT - 1 - n) ^ 1);
        let position = { positions }.find(|&position| !self.taken[position])?;
        self.replacements += 1;
        Some(self.take(position))
    }

    fn take(&mut self, position: usize) -> TileId {
        self.taken[position] = true;
        self.left -= 1;
        self.tiles[position]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wall_breaks_at_the_dice_and_gives_each_tile_once() {
        // (1 - 3 - 1) mod 4 × 36 + 2 × 15 = 66
        let dice = Dice::decode(0x5613).unwrap();
        let (mut wall, hands) = Wall::deal(TileId::ALL, dice);
        assert_eq!(hands.0[1].map(TileId::get), [70, 71, 72, 73, 86, 87, 88, 89, 102, 103, 104, 105, 115]);
        assert_eq!([(); 3].map(|()| wall.replace().unwrap().get()), [64, 65, 62]);
        let rest: Vec<_> = std::iter::from_fn(|| wall.draw()).map(TileId::get).collect();
        assert_eq!((rest.len(), rest[0], &rest[87..]), (89, 118, &[61, 63][..]));
        assert!(wall.is_empty() && wall.replace().is_none());
    }

    #[test]
    fn suits_and_dragons_are_in_the_sites_order() {
        let names = [0, 36, 72, 108, 124, 128, 132].map(|id| TileId(id).kind().unwrap().to_string());
        assert_eq!(names, ["1m", "1s", "1p", "East", "Red", "Green", "White"]);
    }
}
