//! The rules of riichi: what is legal, how a hand may end, and what a win is worth.

mod fouls;
mod result;
pub mod score;

pub(super) use fouls::add_fouls;
pub use fouls::winning_hand;
pub(super) use result::check_result;
