//! How Tenhou JSON spells tiles, melds and numbers.

use crate::model::{Meld, MeldKind, Seat, Tile};

/// A discard of the tile that was just drawn.
pub const TSUMOGIRI: u8 = 60;
/// Stands among the discards opposite an open kan, which has none.
pub const KAN_GAP: u8 = 0;
/// Stands among the discards for a North that is set aside.
pub const NORTH_ASIDE: &str = "f44";

/// By [`Tile::index`]. Tables spare the divisions and branches that each move would cost.
const CODES: [u8; Tile::INDEXES] = {
    let (mut codes, mut index) = ([0; Tile::INDEXES], 0);
    while index < Tile::INDEXES {
        if let Some(tile) = Tile::at(index)
            && let Some(kind) = tile.kind()
        {
            codes[index] =
                if tile.is_red() { 51 + kind.suit() } else { 10 * (kind.suit() + 1) + kind.rank() };
        }
        index += 1;
    }
    codes
};

/// The format has no flowers and no hidden tiles; 0 is no tile.
#[inline]
pub const fn code(tile: Tile) -> u8 {
    CODES[tile.index()]
}

#[inline]
pub fn tile(code: i64) -> Option<Tile> {
    const BY_CODE: [Option<Tile>; 64] = {
        let (mut tiles, mut index) = ([None; 64], 0);
        while index < Tile::INDEXES {
            if let Some(tile) = Tile::at(index)
                && tile.kind().is_some()
            {
                tiles[CODES[index] as usize] = Some(tile);
            }
            index += 1;
        }
        tiles
    };
    *BY_CODE.get(usize::try_from(code).ok()?)?
}

pub const fn marker(kind: MeldKind) -> u8 {
    match kind {
        MeldKind::Chi => b'c',
        MeldKind::Pon => b'p',
        MeldKind::OpenKan => b'm',
        MeldKind::AddedKan => b'k',
        MeldKind::ClosedKan => b'a',
    }
}

/// How many tiles stand before the marker when the giver plays so many turns before the owner:
/// 1 from the left, 2 across, 3 from the right; an empty seat counts too. `None` if no such meld comes from there.
pub const fn marker_place(kind: MeldKind, turns: u8) -> Option<usize> {
    match (kind, turns) {
        (MeldKind::ClosedKan, 0) | (MeldKind::OpenKan, 3) => Some(3),
        (MeldKind::ClosedKan, _) | (_, 0) | (MeldKind::Chi, 2..) => None,
        _ => Some(turns as usize - 1),
    }
}

/// The tiles of `owner`'s meld before and after the marked one.
pub fn around_marker(meld: &Meld, owner: Seat) -> (&[Tile], &[Tile]) {
    meld.rest().split_at(marker_place(meld.kind(), owner.turns_after(meld.from())).unwrap_or(0))
}

/// A number as Tenhou's JavaScript writes it: -46, not -46.0. `None` for one that no log could hold.
pub fn number(number: f64) -> Option<serde_json::Value> {
    (number.abs() < 1e9).then(|| if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
}

/// Precedes the JSON in a viewer or editor URL.
pub const URL_FRAGMENT: &str = "#json=";
/// The longest URL that common servers take.
pub const URL_LIMIT: usize = 8177;
