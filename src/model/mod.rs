//! The game as it was played, whatever format recorded it. Nothing here knows a format or judges a move.

mod date;
mod dora;
mod event;
mod fan;
mod hand;
mod header;
mod outcome;
mod remark;
mod seat;
mod tile;
mod yaku;

pub use date::Date;
pub use dora::DoraClock;
pub use event::{Action, Event, Meld, MeldKind};
pub use fan::Fan;
pub use hand::{DEPOSIT, Hand, HandId, Scores, Unstated};
pub use header::{Header, McrRules, RiichiRules, Rules};
pub use outcome::{Ending, FanItem, FanName, FanScore, Outcome, Win, Worth};
pub(crate) use remark::Remark;
pub use seat::{BySeat, Seat};
pub use tile::{Counts, Kind, KindSet, Tile};
pub use yaku::{Han, Yaku, YakuScore};
