//! How a Tenhou log of a Chinese Official game counts points: a hundred for each, from 25000.

use crate::model::{Hand, Scores};

const START: i32 = 25000;
const SCALE: i32 = 100;

/// From the game's own points to a log's.
pub fn scale_up(hand: &mut Hand) {
    let scaled = |points: Scores| Scores::from_fn(|seat| points[seat].saturating_mul(SCALE));
    hand.scores = scaled(hand.scores).plus(Scores::from_fn(|_| START));
    hand.outcome.payments_mut().for_each(|deltas| *deltas = scaled(*deltas));
}

/// The reverse. It returns false, and changes nothing, if the log does not count in that way.
pub fn scale_down(hand: &mut Hand) -> bool {
    let is_scaled =
        |points: &Scores| points.0.iter().all(|points| points % SCALE == 0 && *points > i32::MIN + START);
    if !is_scaled(&hand.scores) || !hand.outcome.payments_mut().all(|deltas| is_scaled(deltas)) {
        return false;
    }
    hand.scores = Scores::from_fn(|seat| (hand.scores[seat] - START) / SCALE);
    hand.outcome.payments_mut().for_each(|deltas| *deltas = Scores::from_fn(|seat| deltas[seat] / SCALE));
    true
}
