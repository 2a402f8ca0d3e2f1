//! Advice for Chinese Official: what each legal move is worth, and which hands it aims for.
//!
//! It finds the winning hands that lie near a seat's tiles, and weighs each by its fan and by the chance of
//! drawing or calling what it lacks. A move is worth the hands that it keeps within reach. `docs/engine.md`
//! has the method and the measurements.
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

mod irregular;
mod prospects;
mod risk;
mod search;
mod target;
mod view;
mod weights;

use prospects::Prospects;
use risk::Risk;
use view::View;

use crate::model::{Action, Counts, Kind, Meld, Rules, Seat};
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

/// What a call costs: a draw, and the freedom to change plans.
const CALL: f32 = -0.35;
/// What the replacement tile for a kong or a flower gains.
const EXTRA_DRAW: f32 = 0.2;
/// How far a win lies above the next move. It is never worth declining.
const WIN: f32 = 1.0;

/// Every move that `seat` may make now, the best first.
///
/// It is empty if the seat has nothing to choose, if its own tiles are hidden, or in a game of riichi. The
/// advice depends only on what the seat can see, whatever else `position` shows.
pub fn advise(position: &Position, seat: Seat) -> Vec<Advice> {
    let moves = position.legal_moves(seat);
    let (Rules::Mcr(rules), false) = (position.rules(), moves.is_empty()) else { return Vec::new() };
    let position = &position.clone().seen_by(seat);
    let view = View::of(position, seat, rules);
    let prospects = Prospects::of(&view);
    let risk = Risk::of(position, seat, &view, prospects.distance(None) == Some(1));

    let may_pass = position.phase().offer().is_some();
    let mut ranked: Vec<Advice> = may_pass.then(|| prospects.advice(None, risk.none())).into_iter().collect();
    for &action in &moves {
        let (mut advice, bonus) = match action {
            Action::Discard { tile, tsumogiri, .. } => {
                (prospects.advice(tile.kind(), risk.avoided(tile)), risk.quietness(tile, tsumogiri))
            }
            Action::Flower { .. } => (prospects.advice(None, risk.none()), 2.0 * EXTRA_DRAW),
            Action::Meld(meld) => meld_advice(&view, meld, &risk),
            _ => continue,
        };
        advice.action = Some(action);
        advice.value += bonus;
        ranked.push(advice);
    }
    ranked.sort_by(|a, b| b.value.total_cmp(&a.value));
    if moves.contains(&Action::Win) {
        let value = ranked.first().map_or(0.0, |best| best.value) + WIN;
        ranked.insert(0, win_advice(position, seat, value));
    }
    ranked
}

/// The prospects after the meld, and what the move itself adds to their value.
fn meld_advice(view: &View, meld: Meld, risk: &Risk) -> (Advice, f32) {
    let after = view.after(meld);
    let prospects = Prospects::of(&after);
    let discard = prospects.best_discard().filter(|_| !meld.kind().is_kan());
    let advice = Advice { then_discard: discard, ..prospects.advice(discard, risk.none()) };
    let bonus = match (meld.kind().is_call(), meld.kind().is_kan()) {
        // The wall may well be empty, where a record hides its flowers.
        _ if view.draws_left == 0 => -10.0,
        (true, true) => CALL + EXTRA_DRAW,
        (true, false) => CALL,
        (false, _) => EXTRA_DRAW,
    };
    (advice, bonus)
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
