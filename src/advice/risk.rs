//! What a discard gives to the other players.

use super::view::View;
use crate::model::{Counts, KindSet, Seat, Tile};
use crate::rules::Position;

/// What the most dangerous discard costs after 50 draws, in the units of a target's weight. It grows with
/// the cube of the draws, and so tells only late, or for a hand with poor prospects.
const DANGER: f32 = 0.003;
/// Keeps the value of a hopeless hand finite.
const LEAST_DANGER: f32 = 1e-7;
/// What is left of the danger for a tile that has just passed, for an honour, and for each open copy.
const JUST_PASSED: f32 = 0.15;
const HONOUR: f32 = 0.45;
const OPEN_COPY: f32 = 0.4;
const RECENT_DISCARDS: usize = 12;

/// What it gains to show nothing new of one's hand: by discarding the drawn tile, or one like an earlier
/// discard. It settles close choices, so that the advice does not waver between plans. A ready hand is
/// valued exactly enough to do without.
const DRAWN_TILE: f32 = 0.11;
const DISCARDED_BEFORE: f32 = 0.16;

pub struct Risk {
    worst: f32,
    open: Counts,
    just_passed: KindSet,
    own_discards: KindSet,
    is_ready: bool,
}

impl Risk {
    pub fn of(position: &Position, seat: Seat, view: &View, is_ready: bool) -> Self {
        let progress = 84_usize.saturating_sub(view.draws_left) as f32 / 50.0;
        let recent = position.discards().iter().rev().take(RECENT_DISCARDS);
        Self {
            worst: LEAST_DANGER.max(DANGER * progress.powi(3)),
            open: view.open,
            just_passed: recent.filter_map(|discard| discard.tile.kind()).collect(),
            own_discards: position.player(seat).discarded(),
            is_ready,
        }
    }

    /// What it is worth to discard nothing dangerous.
    pub fn none(&self) -> f32 {
        1.5 * self.worst
    }

    /// What is left of that when `tile` is discarded. It is never 0.
    pub fn avoided(&self, tile: Tile) -> f32 {
        let Some(kind) = tile.kind() else { return self.none() };
        let passed = if self.just_passed.contains(kind) { JUST_PASSED } else { 1.0 };
        let honour = if kind.is_honour() { HONOUR } else { 1.0 };
        self.none() - self.worst * passed * honour * OPEN_COPY.powi(self.open[kind].into())
    }

    /// What a discard's value gains for showing little.
    pub fn quietness(&self, tile: Tile, is_drawn: bool) -> f32 {
        if self.is_ready {
            return 0.0;
        }
        let is_repeat = tile.kind().is_some_and(|kind| self.own_discards.contains(kind));
        DRAWN_TILE * f32::from(u8::from(is_drawn)) + DISCARDED_BEFORE * f32::from(u8::from(is_repeat))
    }
}
