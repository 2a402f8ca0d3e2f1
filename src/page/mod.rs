//! The offline page of `paipu view`.
//!
//! A record is [kept](KeptRecord) while it is read. Once its game is known, each hand is replayed into a list
//! of changes to the table, and the game is packed into the page. The script in `script/` only applies those
//! changes and draws them; `script/data.d.ts` describes what it gets.

mod decisions;
mod game;
mod hand;
mod html;
mod kept;
mod notes;
mod outcome;
mod packing;
mod table;

pub use game::{Game, Member};
pub use html::{START, Writer, pack};
pub use kept::KeptRecord;

use crate::model::Tile;

/// Two characters: `1m` to `9s`, `0p` for a red five, `1z` to `7z`, the flowers `1f` to `8f`, and `0x` for a back.
fn letters(tile: Tile) -> [char; 2] {
    let (number, suit) = match (tile.kind(), tile.flower_number()) {
        (Some(kind), _) => {
            (if tile.is_red() { 0 } else { kind.rank() }, ['m', 'p', 's', 'z'][usize::from(kind.suit())])
        }
        (None, Some(number)) => (number + 1, 'f'),
        (None, None) => (0, 'x'),
    };
    [char::from(b'0' + number), suit]
}

fn spell(tile: Tile) -> String {
    letters(tile).into_iter().collect()
}

fn spell_all(tiles: impl IntoIterator<Item = Tile>) -> String {
    tiles.into_iter().flat_map(letters).collect()
}
