//! The bit layout of `<N m="...">`.

use arrayvec::ArrayVec;

use super::tag::TileId;
use crate::model::{Kind, Meld, MeldKind, Seat, Tile};

/// Whether the bits set a North aside: bit 5 alone, below the id of one of the four Norths.
pub fn is_north(bits: u16) -> bool {
    bits & 0xFF == 0x20 && usize::from(bits >> 10) == Kind::NORTH.index()
}

/// `None` if the bits make no meld.
pub fn decode(bits: u16, owner: Seat, has_red_fives: bool) -> Option<Meld> {
    let field = |shift: u32, width: u32| u32::from(bits) >> shift & ((1 << width) - 1);
    let face = |id: u32| TileId::new(id).map(|tile| tile.face(has_red_fives));
    let from = owner.plus(field(0, 2) as u8);
    // A kind's copies but for these, the red one last.
    let others = |kind: u32, except: &[u32]| -> Option<ArrayVec<Tile, 4>> {
        (0..4).rev().filter(|copy| !except.contains(copy)).map(|copy| face(4 * kind + copy)).collect()
    };

    if field(2, 1) == 1 {
        let (run, called) = (field(10, 6) / 3, field(10, 6) % 3);
        let low = run / 7 * 9 + run % 7;
        let mut tiles =
            (0..3).map(|n| face(4 * (low + n) + field(3 + 2 * n, 2))).collect::<Option<ArrayVec<_, 3>>>()?;
        let called = tiles.remove(called as usize);
        return Meld::new(MeldKind::Chi, from, called, &tiles);
    }
    if field(3, 2) != 0 {
        let (kind, spare) = (field(9, 7) / 3, field(5, 2));
        let called = (0..4).filter(|&copy| copy != spare).nth(field(9, 7) as usize % 3)?;
        let pon = Meld::new(MeldKind::Pon, from, face(4 * kind + called)?, &others(kind, &[spare, called])?)?;
        return if field(3, 1) == 1 { Some(pon) } else { pon.with_added(face(4 * kind + spare)?, owner) };
    }
    // Bit 5 is a three-player game's North.
    if field(5, 1) == 1 {
        return None;
    }
    let (kind, marked) =
        if from == owner { (MeldKind::ClosedKan, 0) } else { (MeldKind::OpenKan, field(8, 2)) };
    Meld::new(kind, from, face(4 * field(10, 6) + marked)?, &others(field(10, 6), &[marked])?)
}
