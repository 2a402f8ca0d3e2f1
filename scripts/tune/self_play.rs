//! Plays the guessed constants against themselves, and notes what came of each discard and pass.

use paipu::advice::tuning::{Decision, Settling, Weighing};
use paipu::model::{Action, BySeat, Seat};

use crate::table;

/// How much of a moment's result is what came later, and not the prospects at the seat's next discard. The
/// end of the hand alone would be true, but mostly luck.
const LATER_SHARE: f32 = 0.65;

/// A hand just after its seat has discarded or passed.
pub struct Moment {
    /// With that one move.
    pub decision: Decision,
    is_pass: bool,
    /// For a seat's last moment of a hand, whether it won.
    end: Option<bool>,
}

/// The moments of each seat and hand follow one another, the last first.
pub fn moments(hands: usize, seed: u64) -> Vec<Moment> {
    let mut all = Vec::new();
    for wall in table::walls(seed).take(hands) {
        let mut by_seat = BySeat::from_fn(|_| Vec::new());
        let played = table::play(&wall, |position, seat| {
            if position.legal_moves(seat).contains(&Action::Win) {
                return Some(Action::Win);
            }
            let mut decision = Decision::of(position, seat)?;
            let moves = decision.settle(&decision.weigh(&Weighing::GUESSED), &Settling::GUESSED);
            let (place, best) = moves.iter().enumerate().min_by(|a, b| b.1.worth.total_cmp(&a.1.worth))?;
            if !matches!(best.action, Some(Action::Meld(_))) {
                decision.keep_only(place);
                by_seat[seat].push(Moment { decision, is_pass: best.action.is_none(), end: None });
            }
            best.action
        });
        for (seat, mut moments) in Seat::ALL.into_iter().zip(by_seat.0) {
            if let Some(last) = moments.last_mut() {
                last.end = Some(played.deltas[seat] > 0);
            }
            all.extend(moments.into_iter().rev());
        }
    }
    all
}

/// What came of each moment, given the chance of winning that is `expected` at each.
pub fn results(moments: &[Moment], expected: &[f32]) -> Vec<f32> {
    let mut later = 0.0;
    let result_of = |(moment, expected): (&Moment, &f32)| {
        let result = moment.end.map_or(later, f32::from);
        later = if moment.is_pass { result } else { LATER_SHARE * result + (1.0 - LATER_SHARE) * expected };
        result
    };
    moments.iter().zip(expected).map(result_of).collect()
}
