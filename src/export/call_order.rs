//! Calls that Tenhou JSON cannot tie to their discard: its arrays do not say which one was called.

use super::mapping::is_written;
use crate::model::{Action, Event, MeldKind, Tile};

/// The indexes of such calls. `face` says how a discarded tile is written.
pub fn ambiguous_calls(events: &[Event], face: impl Fn(Tile) -> Tile) -> impl Iterator<Item = usize> {
    (0..events.len()).filter(move |&index| fits_earlier_discard(events, index, &face))
}

/// Whether a reader that takes each call as soon as it fits would take this one too soon.
#[inline]
fn fits_earlier_discard(events: &[Event], index: usize, face: impl Fn(Tile) -> Tile) -> bool {
    let caller = events[index].seat;
    let Some(call) = events[index].action.call() else { return false };
    let mut earlier = events[..index].iter().rev().filter(|event| is_written(event));
    let Some(mut following) = earlier.next() else { return false };
    earlier.take_while(|event| event.seat != caller).any(|event| {
        // A reader gives a pon the right of way, as the table does.
        let next_call = std::mem::replace(&mut following, event).action.call();
        let was_ponned = next_call.is_some_and(|meld| meld.kind() == MeldKind::Pon);
        matches!(event.action, Action::Discard { tile, .. } if event.seat == call.from() && face(tile) == call.tile())
            && !(was_ponned && call.kind() == MeldKind::Chi)
    })
}
