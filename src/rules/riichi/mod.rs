//! The rules of riichi: what is legal, how a hand may end, and what a win is worth.

pub(crate) mod chain;
mod complete;
mod explain;
mod fouls;
mod recount;
mod remarks;
mod result;
pub mod score;
mod settle;

pub(super) use complete::complete_result;
pub(crate) use complete::complete_start;
pub(super) use fouls::add_fouls;
pub use fouls::winning_hand;
pub(super) use recount::recount;
pub(crate) use remarks::check_remarks;
pub(super) use result::check_result;
