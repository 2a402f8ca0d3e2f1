//! The rules of Chinese Official: what is legal, what a win is worth, and who pays it.

pub mod fan;
mod play;
mod result;

pub(super) use play::add_fouls;
pub use result::payments;
pub(super) use result::{check_result, complete};
