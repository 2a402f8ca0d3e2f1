//! Calls that Tenhou JSON cannot tie to their discard: its arrays do not say which one was called.

use crate::model::{Action, Event, MeldKind};

/// The indexes of such calls.
pub fn ambiguous_calls(events: &[Event]) -> impl Iterator<Item = usize> {
    (0..events.len()).filter(|&index| fits_earlier_discard(events, index))
}

/// Whether a reader that takes each call as soon as it fits would take this one too soon.
#[inline]
fn fits_earlier_discard(events: &[Event], index: usize) -> bool {
    let caller = events[index].seat;
    let Some(call) = events[index].action.call() else { return false };
    let since_last_take =
        (0..index.saturating_sub(1)).rev().take_while(|&earlier| events[earlier].seat != caller);
    since_last_take.into_iter().any(|earlier| {
        let Event { seat, action: Action::Discard { tile, .. } } = events[earlier] else { return false };
        // A reader gives a pon the right of way, as the table does.
        let was_ponned = events[earlier + 1].action.call().is_some_and(|meld| meld.kind() == MeldKind::Pon);
        seat == call.from() && tile == call.tile() && !(was_ponned && call.kind() == MeldKind::Chi)
    })
}
