//! The rules of Chinese Official: what is legal, what a win is worth, and who pays it.

pub mod fan;
mod play;
mod recount;
mod result;

pub(super) use play::add_fouls;
pub use play::{circumstances, count};
pub(super) use recount::check_false_win;
pub use result::payments;
pub(super) use result::{check_result, complete};
