//! Where akochan stops in a hand. It holds no move against the rules, but it does count tiles.

use super::mortal::{self, Stop};
use crate::model::{Action, Hand, Seat};
use crate::rules::Position;
use crate::violation::Code;

/// `hand` is in Tenhou's form.
pub fn stops(hand: &Hand, reviewed: Seat) -> Vec<Stop> {
    let mut stops = mortal::stops(hand);
    stops.retain(|stop| {
        stop.ends_review_of(reviewed)
            && matches!(stop.code, Code::PastLastDraw | Code::FifthKan | Code::FifthCopy)
    });
    if hand.outcome.wins().is_empty() && could_call_last_discard(hand, reviewed) {
        stops.push(Stop { keeps: hand.events.len(), code: Code::ResultClaim, seat: Some(reviewed) });
    }
    stops.iter_mut().for_each(|stop| stop.keeps = safe_end(hand, stop.keeps, reviewed));
    stops
}

fn could_call_last_discard(hand: &Hand, seat: Seat) -> bool {
    let mut position = Position::new(hand, mortal::RULES);
    hand.events.iter().all(|&event| position.play(event).is_ok())
        && position.legal_moves(seat).iter().any(|action| action.call().is_some())
}

/// mjai-reviewer fails if a draw follows a discard that akochan would call, so a cut hand ends on a tile that
/// was drawn, or on the reviewed seat's own discard.
fn safe_end(hand: &Hand, keeps: usize, reviewed: Seat) -> usize {
    let last = hand.events[..keeps].iter().rposition(|event| match event.action {
        Action::Draw(_) => true,
        Action::Discard { .. } => event.seat == reviewed,
        _ => false,
    });
    last.map_or(0, |index| index + 1)
}
