//! The one replay, with Chinese Official and riichi as two rule sets on it.
//!
//! [`Position`] plays a hand's events, and [`check`] says what the game's own rules forbid in them. What only
//! some program cannot take is not a rule, and belongs to [`export`](crate::export).

mod check;
mod foul;
mod legal;
pub mod mcr;
mod position;
pub mod riichi;
pub(crate) mod shape;
mod tile_count;

pub use check::{check, complete};
pub(crate) use check::{check_in_game, check_play, describe};
pub use foul::{BadRiichi, Foul, Fouls};
pub use position::{Claim, Discard, DrawReason, Illegal, Phase, Player, Position, Riichi};
