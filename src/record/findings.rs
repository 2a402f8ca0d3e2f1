//! How hands join a record, and how their faults become its violations.

use super::{Record, RecordedHand};
use crate::limits;
use crate::violation::{Code, Fault, Spot, Violation};

/// A malformed hand, with its broken parts filled in so that the others can still be checked.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub recorded: RecordedHand,
    pub missing: Missing,
    /// Why the events stop early. It is reported only if they are legal so far, as it may follow from
    /// an earlier wrong move.
    pub breaks_off: Option<Violation>,
}

/// The parts of a [`Fragment`] that were filled in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Missing {
    pub indicators: bool,
    pub last_events: bool,
    pub outcome: bool,
}

impl Missing {
    /// Whether a fault at that spot would be about the filling.
    const fn covers(self, spot: Spot) -> bool {
        match spot {
            Spot::Indicators | Spot::Indicator(_) => self.indicators,
            Spot::End | Spot::Ending | Spot::Win(_) | Spot::List(_) => self.last_events || self.outcome,
            Spot::Ura | Spot::Total(_) | Spot::Deltas | Spot::FinalScores => self.outcome,
            Spot::Whole | Spot::Round | Spot::Scores | Spot::Deal | Spot::Event(_) | Spot::FalseWin(_) => {
                false
            }
        }
    }
}

impl Record {
    /// Call it after adding what the reader found in the hand.
    pub(crate) fn add_hand(&mut self, hand: RecordedHand) {
        self.hands.push(RecordedHand { rows_before: self.violations.len(), ..hand });
    }

    /// Call it after adding what the reader found in the hand.
    pub(crate) fn add_fragment(&mut self, mut fragment: Fragment) {
        fragment.recorded.rows_before = self.violations.len();
        self.fragments.push(fragment);
    }

    /// Adds the faults that `find` gives for each hand, and moves the hands that have an error to `broken`.
    /// `find` is also told whether the hand is well formed.
    pub(crate) fn add_faults(&mut self, mut find: impl FnMut(&Self, &mut RecordedHand, bool) -> Vec<Fault>) {
        let mut found = Vec::new();
        let mut note = |recorded: &mut RecordedHand, faults: Vec<Fault>, last: Option<Violation>| {
            recorded.spots.extend(faults.iter().map(|fault| (fault.code, fault.spot)));
            let hand = Some(recorded.hand.id);
            let place = |Fault { code, spot, message }| Violation {
                code,
                hand,
                location: recorded.locate(spot),
                message,
            };
            let rows = faults.into_iter().map(place).chain(last.map(|last| Violation { hand, ..last }));
            found.extend(rows.map(|row| ((recorded.rows_before, recorded.place), row)));
            found.len() <= limits::FAULTS
        };
        let mut goes_on = true;
        let mut hands = std::mem::take(&mut self.hands);
        let mut broken = std::mem::take(&mut self.broken);
        hands.retain_mut(|recorded| {
            if !goes_on {
                return false;
            }
            let faults = find(self, recorded, true);
            let is_sound = !faults.iter().any(Fault::is_error);
            goes_on = note(recorded, faults, None);
            broken.extend((!is_sound).then(|| recorded.clone()));
            is_sound
        });
        for Fragment { mut recorded, missing, breaks_off } in std::mem::take(&mut self.fragments) {
            if !goes_on {
                break;
            }
            let mut faults = find(self, &mut recorded, false);
            // The wrong tile at which the events break off would be counted as a fifth copy too.
            faults.retain(|fault| !(missing.last_events && fault.code == Code::FifthCopy));
            faults.retain(|fault| !missing.covers(fault.spot));
            let breaks_off = breaks_off.filter(|_| !faults.iter().any(Fault::is_error));
            goes_on = note(&mut recorded, faults, breaks_off);
            broken.push(recorded);
        }
        (self.hands, self.broken) = (hands, broken);
        if !found.is_empty() {
            self.merge(found);
        }
        if !goes_on {
            let message = format!("found more than {} faults; the later hands are dropped", limits::FAULTS);
            self.violations.push(Violation::new(Code::TooLarge, self.location.clone(), message));
        }
    }

    /// Adds a fault that only the hands together show, behind the other rows of the hand of that index.
    pub(crate) fn add_game_fault(&mut self, index: usize, Fault { code, spot, message }: Fault) {
        let recorded = &mut self.hands[index];
        recorded.spots.push((code, spot));
        let (hand, mut location) = (Some(recorded.hand.id), recorded.locate(spot));
        location.place_within(&self.location);
        let place = self.violations.iter().position(|row| row.hand > hand).unwrap_or(self.violations.len());
        self.violations.insert(place, Violation { code, hand, location, message });
    }

    /// Adds violations that concern no one hand, ahead of all others.
    pub(crate) fn add_first(&mut self, mut rows: Vec<Violation>) {
        rows.iter_mut().for_each(|row| row.location.place_within(&self.location));
        self.violations.splice(..0, rows);
    }

    /// Puts each new row behind those that the reader found up to its hand.
    fn merge(&mut self, mut rows: Vec<((usize, u16), Violation)>) {
        rows.iter_mut().for_each(|(_, row)| row.location.place_within(&self.location));
        rows.extend(self.violations.drain(..).enumerate().map(|(index, row)| ((index, u16::MAX), row)));
        rows.sort_by_key(|&(order, _)| order);
        self.violations.extend(rows.into_iter().map(|(_, row)| row));
    }
}
