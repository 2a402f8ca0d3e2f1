//! The bit layout of an action `[seat << 4 | type, data, time]`.

use super::TileId;
use crate::model::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The opening flowers are replaced, and play starts.
    Start,
    Flower {
        flower: TileId,
        replacement: TileId,
    },
    Discard {
        tile: TileId,
        from_hand: bool,
    },
    Claim(Claim),
    Win {
        fan: u32,
    },
    Draw {
        tile: TileId,
        is_replacement: bool,
    },
    Pass,
    /// A claim of that action type, made while a stronger one is still open. No tile moves.
    Announce(u8),
}

/// `turns` says how many turns before the claimer the giver plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `claimed` indexes `tiles`, which rise.
    Chow {
        tiles: [TileId; 3],
        claimed: u8,
    },
    /// `spare` is the one copy that is not in the meld.
    Pung {
        spare: TileId,
        turns: u8,
    },
    Kong {
        tile: TileId,
        turns: u8,
        kind: KongKind,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KongKind {
    Open,
    Added,
    Concealed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecodable {
    Type(u32),
    Tile(u32),
    Chow,
}

impl Move {
    pub const CHOW: u8 = 3;
    pub const WIN: u8 = 6;

    #[inline(always)]
    pub fn decode(head: u32, data: u32) -> Result<(Seat, Self), Undecodable> {
        let bits = |shift: u32, width: u32| (data >> shift & ((1 << width) - 1)) as u8;
        let tile = |id: u8| TileId::new(id).ok_or(Undecodable::Tile(id.into()));
        // Melds name a kind, which no flower has.
        let copy_of = |kind: u8, copy: u8| {
            tile(kind << 2 | copy)
                .ok()
                .filter(|id| !id.is_flower())
                .ok_or(Undecodable::Tile(u32::from(kind) << 2))
        };
        let decoded = match head & 15 {
            _ if head > 63 => return Err(Undecodable::Type(head)),
            0 => Self::Start,
            1 => Self::Flower {
                flower: TileId::flower(bits(8, 4)).ok_or(Undecodable::Tile(136 + u32::from(bits(8, 4))))?,
                replacement: tile(bits(0, 8))?,
            },
            2 => Self::Discard { tile: tile(bits(0, 8))?, from_hand: bits(8, 1) == 1 },
            claim @ 3..=6 if data == 0 => Self::Announce(claim as u8),
            3 => {
                let middle = bits(0, 6);
                copy_of(middle, 0)?;
                if middle >= 27 || matches!(middle % 9, 0 | 8) || bits(6, 2) == 0 {
                    return Err(Undecodable::Chow);
                }
                let tiles = [
                    copy_of(middle - 1, bits(10, 2))?,
                    copy_of(middle, bits(12, 2))?,
                    copy_of(middle + 1, bits(14, 2))?,
                ];
                Self::Claim(Claim::Chow { tiles, claimed: bits(6, 2) - 1 })
            }
            4 => Self::Claim(Claim::Pung { spare: copy_of(bits(0, 6), bits(10, 2))?, turns: bits(6, 2) }),
            5 => {
                let kind = match (bits(8, 2), bits(6, 2)) {
                    (3, _) => KongKind::Added,
                    (_, 0) => KongKind::Concealed,
                    _ => KongKind::Open,
                };
                Self::Claim(Claim::Kong { tile: copy_of(bits(0, 6), bits(10, 2))?, turns: bits(6, 2), kind })
            }
            6 => Self::Win { fan: data >> 1 },
            7 => Self::Draw { tile: tile(bits(0, 8))?, is_replacement: bits(8, 1) == 1 },
            8 | 9 => Self::Pass,
            other => return Err(Undecodable::Type(other)),
        };
        Ok(((head as u8 >> 4).into(), decoded))
    }

    /// The action's first two numbers.
    pub fn encode(self, seat: Seat) -> (u32, u32) {
        let id = |tile: TileId| u32::from(tile.get());
        let (kind, data) = match self {
            Self::Start => (0, 0),
            Self::Flower { flower, replacement } => {
                (1, u32::from(flower.flower_number()) << 8 | id(replacement))
            }
            Self::Discard { tile, from_hand } => (2, u32::from(from_hand) << 8 | id(tile)),
            Self::Claim(claim @ Claim::Chow { .. }) => (3, claim.data()),
            Self::Claim(claim @ Claim::Pung { .. }) => (4, claim.data()),
            Self::Claim(claim @ Claim::Kong { .. }) => (5, claim.data()),
            Self::Win { fan } => (6, fan << 1),
            Self::Draw { tile, is_replacement } => (7, u32::from(is_replacement) << 8 | id(tile)),
            Self::Pass => (8, 0),
            Self::Announce(kind) => (kind.into(), 0),
        };
        ((seat.index() as u32) << 4 | kind, data)
    }
}

impl Claim {
    /// As the action and `y.h.p` hold it.
    pub fn data(self) -> u32 {
        let pack = |tile: TileId, offer: u8, size: u32| {
            u32::from(tile.get() >> 2) | u32::from(offer) << 6 | size << 8
        };
        let copy = |tile: TileId, shift: u32| u32::from(tile.copy()) << shift;
        match self {
            Self::Chow { tiles: [low, middle, high], claimed } => {
                pack(middle, claimed + 1, 0) | copy(low, 10) | copy(middle, 12) | copy(high, 14)
            }
            Self::Pung { spare, turns } => pack(spare, turns, 1) | copy(spare, 10),
            Self::Kong { tile, turns, kind } => {
                pack(tile, turns, if kind == KongKind::Added { 3 } else { 2 }) | copy(tile, 10)
            }
        }
    }

    /// Reads an entry of `y.h.p`.
    pub fn from_data(data: u32) -> Option<Self> {
        match Move::decode(3 + (data >> 8 & 3).min(2), data) {
            Ok((_, Move::Claim(claim))) => Some(claim),
            _ => None,
        }
    }

    /// All tiles of the meld.
    pub fn tiles(self) -> arrayvec::ArrayVec<TileId, 4> {
        let copies = |tile: TileId| (0..4).map(move |copy| tile.with_copy(copy));
        match self {
            Self::Chow { tiles, .. } => tiles.into_iter().collect(),
            Self::Pung { spare, .. } => copies(spare).filter(|&tile| tile != spare).collect(),
            Self::Kong { tile, .. } => copies(tile).collect(),
        }
    }
}
