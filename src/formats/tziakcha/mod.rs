//! tziakcha.net's record format: tile ids, the wall, actions and scoring.

mod action;
pub mod read;
mod scoring;
mod wall;
pub mod write;

pub use action::{Claim, KongKind, Move, Undecodable};
pub use scoring::{Flags, decode_fan, encode_fan, penalties};
pub use wall::{Dice, TileId, Wall};

use crate::model::{BySeat, Seat};

pub const ROUNDS: u8 = 16;
/// Stands in `script` once a tool has put the step beside it.
pub const DECODED: &str = "<Decoded>";

/// Where the player in each seat of hand `round` began the game.
pub fn first_seats(round: u8) -> BySeat<Seat> {
    const FIRST_HAND_OF_WIND: [[u8; 4]; 4] = [[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 1, 0], [3, 2, 0, 1]];
    let order = FIRST_HAND_OF_WIND[usize::from(round / 4 % 4)];
    BySeat::from_fn(|seat| order[seat.plus(round).index()].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seating_follows_the_sites_table() {
        let row = |round| first_seats(round).0.map(|seat| seat.index().to_string()).concat();
        assert_eq!(
            (0..ROUNDS).map(row).collect::<Vec<_>>().join(" "),
            "0123 1230 2301 3012 1032 0321 3210 2103 2310 3102 1023 0231 3201 2013 0132 1320"
        );
    }
}
