//! When a kan's dora indicator is turned.

use super::{Action, Event, MeldKind};

/// A closed kan turns its indicator at once. An open or added kan turns it before the next discard or
/// closed kan, or, if an added kan or a North follows, before the replacement for that.
#[derive(Clone, Copy, Debug, Default)]
pub struct DoraClock {
    before_discard: Option<usize>,
    before_draw: Option<usize>,
}

impl DoraClock {
    /// If an indicator is turned just before this event, the index of the kan that it belongs to.
    #[inline]
    pub fn turned_before(&mut self, index: usize, event: &Event) -> Option<usize> {
        let meld = match event.action {
            Action::Meld(meld) => meld,
            Action::Draw(_) => return self.before_draw.take(),
            Action::North => {
                self.before_draw = self.before_discard.take();
                return None;
            }
            _ => return self.before_discard.take(),
        };
        match meld.kind() {
            MeldKind::Chi | MeldKind::Pon => None,
            MeldKind::ClosedKan => {
                self.before_draw = Some(index);
                self.before_discard.take()
            }
            MeldKind::OpenKan | MeldKind::AddedKan => {
                self.before_draw = self.before_discard.replace(index);
                None
            }
        }
    }

    /// The kans that turn an indicator, in the order of the indicators after the first.
    pub fn turning_kans(events: &[Event]) -> impl Iterator<Item = usize> {
        let mut clock = Self::default();
        events.iter().enumerate().filter_map(move |(index, event)| clock.turned_before(index, event))
    }
}
