//! Advice for Chinese Official: what each legal move is worth, and which hands it aims for.
//!
//! It finds the winning hands that lie near a seat's tiles, and weighs each by its fan and by the chance of
//! drawing or calling what it lacks. A move is worth the hands that it keeps within reach, now and after the
//! next turn. `docs/engine.md` has the method and the measurements.
//!
//! ```
//! use paipu::advice::advise;
//! use paipu::rules::Position;
//!
//! let json = paipu::synth::game(7, 0).remove(0).json;
//! let record = paipu::parse_records("hand.json", json.as_bytes()).next().unwrap();
//! let hand = &record.hands[0].hand;
//!
//! let mut position = Position::new(hand, record.header.rules);
//! for &event in &hand.events {
//!     if let Some(best) = advise(&position, hand.dealer).first() {
//!         let aim = best.aims.first().map(|aim| format!("{}, lacking {}", aim.fan, aim.missing));
//!         println!("{:?}: {}", best.action, aim.unwrap_or_default());
//!     }
//!     position.play(event)?;
//! }
//! # Ok::<(), paipu::rules::Illegal>(())
//! ```

mod constants;
mod decision;
mod discards;
mod fitted;
mod irregular;
mod lookahead;
mod plan;
mod reading;
mod reasons;
mod search;
mod target;
mod trained;
mod view;
mod weights;

/// The inner workings that `scripts/tune` needs. They may change in any release.
#[doc(hidden)]
pub mod tuning {
    pub use super::constants::{Settling, Weighing};
    pub use super::decision::{Decision, Prospects, Valued};
    pub use super::reading::{CLUES, Opponent};
}

use decision::Decision;
use fitted::{SETTLING, WEIGHING};

use crate::model::{Action, Counts, Kind, Seat};
use crate::rules::mcr::fan::FanList;
use crate::rules::{Position, mcr};

/// One legal move, with its value and the reasons for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move, as [`Position::legal_moves`] lists it. `None` lets the tile on offer pass.
    pub action: Option<Action>,
    /// Higher is better, and only the gaps within one decision have a meaning. It is a logarithm: a move
    /// that lies 0.1 below another leaves prospects that are about a tenth worse.
    pub value: f32,
    /// For a chow or pung, the discard that is to follow.
    pub then_discard: Option<Kind>,
    /// How many tiles the nearest winning hand then lacks: 1 for a ready hand, and 0 for a win. `None` if
    /// no hand that reaches the minimum is in sight.
    pub distance: Option<u8>,
    /// Up to three hands to aim for, each with another main fan, the most promising first. For a win, that win.
    pub aims: Vec<Aim>,
    /// The tiles that would help most, the best first.
    pub useful: Vec<Useful>,
}

/// A winning hand that reaches the minimum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// Its fan when it is won on its best last tile, with the flowers that are set aside now.
    pub fan: FanList,
    /// Its tiles outside the melds that lie on the table after the move.
    pub tiles: Counts,
    /// Those of them that are still to come.
    pub missing: Counts,
    /// Whether it reaches the minimum only if it is self-drawn.
    pub needs_self_draw: bool,
    /// How much of the move's prospects, from 0 to 1, lies in all hands with this main fan.
    pub share: f32,
}

/// A tile that brings the hands aimed for nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Useful {
    /// The tile.
    pub kind: Kind,
    /// How many copies the seat has not seen.
    pub unseen: u8,
}

/// How far a win lies above the next move. It is never worth declining.
const WIN: f32 = 1.0;

/// Every move that `seat` may make now, the best first.
///
/// It is empty if the seat has nothing to choose, if its own tiles are hidden, or in a game of riichi. The
/// advice depends only on what the seat can see, whatever else `position` shows.
pub fn advise(position: &Position, seat: Seat) -> Vec<Advice> {
    let Some(decision) = Decision::of(position, seat) else { return Vec::new() };
    let valued = decision.settle(&decision.weigh(&WEIGHING), &SETTLING);
    let mut ranked = decision.explain(&valued, &WEIGHING);
    ranked.sort_by(|a, b| b.value.total_cmp(&a.value));
    if position.legal_moves(seat).contains(&Action::Win) {
        let value = ranked.first().map_or(0.0, |best| best.value) + WIN;
        ranked.insert(0, win_advice(position, seat, value));
    }
    ranked
}

fn win_advice(position: &Position, seat: Seat, value: f32) -> Advice {
    let won = mcr::count(position, seat).zip(position.claim(seat)).map(|(fan, claim)| Aim {
        fan,
        tiles: claim.concealed,
        missing: Counts::default(),
        needs_self_draw: false,
        share: 1.0,
    });
    let aims = won.into_iter().collect();
    Advice {
        action: Some(Action::Win),
        value,
        then_discard: None,
        distance: Some(0),
        aims,
        useful: Vec::new(),
    }
}
