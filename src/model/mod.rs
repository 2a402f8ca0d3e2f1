//! The one model that every reader fills and every writer reads.

mod event;
mod fan;
mod hand;
mod packed;
mod record;
mod seat;
mod tile;
mod yaku;

pub use event::{Action, Event, Meld, MeldKind};
pub use fan::Fan;
pub use hand::{Hand, HandId, Note, Outcome, Scores, Win};
pub use record::{Extra, Header, Origin, Played, Record, Rule, RuleSet, Sitting, Span};
pub use seat::{BySeat, Seat};
pub use tile::{Counts, Kind, KindSet, Tile};
pub use yaku::{Han, Yaku, YakuScore};
