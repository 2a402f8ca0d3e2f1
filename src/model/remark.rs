//! What some sources say about a result, though the hand holds it already.

use super::{BySeat, Counts, Seat, Tile};

/// A detail that follows from a riichi hand. It is only checked, and never written. `win` is an index
/// into the hand's wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// The tile that completes the hand.
    WinningTile { win: usize, tile: Tile },
    /// The winner's concealed tiles, with or without the winning one.
    Concealed { win: usize, tiles: Counts },
    /// The han in all, dora included.
    Han { win: usize, han: u32 },
    /// The fu, where no list of yaku carries them.
    Fu { win: usize, fu: u8 },
    /// What the winner gets, without honba and deposits.
    Points { win: usize, points: i32 },
    /// The concealed tiles that a player shows at a draw.
    Shown { seat: Seat, tiles: Counts },
    /// Who is tenpai when the wall is used up.
    Tenpai(BySeat<bool>),
}
