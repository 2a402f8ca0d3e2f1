//! Violations as the page shows them: each at its moment in its hand.

use serde::{Deserialize, Serialize};

use crate::record::{Record, RecordedHand};
use crate::violation::{Code, Location, Severity, Spot, Violation};

/// Where a violation belongs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    /// Which of the record's hands, the broken ones included.
    pub hand: usize,
    pub moment: Moment,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    Deal,
    /// The event of that index.
    Event(usize),
    End,
}

impl Moment {
    const fn of(spot: Spot) -> Self {
        match spot {
            Spot::Event(index) => Self::Event(index),
            Spot::Whole | Spot::Round | Spot::Scores | Spot::Deal | Spot::Indicators | Spot::Indicator(_) => {
                Self::Deal
            }
            _ => Self::End,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Note {
    #[serde(serialize_with = "by_name")]
    pub code: Code,
    message: String,
    /// The file and the place in it, as in the report.
    source: String,
    /// The step of its hand at which it shows.
    pub step: usize,
    #[serde(skip)]
    pub moment: Moment,
}

fn by_name<S: serde::Serializer>(code: &Code, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(code.name())
}

impl Note {
    pub fn new(Violation { code, hand, location, message }: &Violation, file: &str, moment: Moment) -> Self {
        let parts =
            [file.to_owned(), hand.map(|hand| hand.to_string()).unwrap_or_default(), location.to_string()];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        Self { code: *code, message: message.clone(), source: parts.join(", "), step: 0, moment }
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

/// The place of each of the record's violations among `hands`.
pub fn places(record: &Record, hands: &[&RecordedHand]) -> Vec<Option<Place>> {
    let place = |violation: &Violation| {
        // A log may have one round twice.
        let mut named = (0..hands.len()).filter(|&hand| Some(hands[hand].hand.id) == violation.hand);
        let is_broken = |&hand: &usize| record.broken.iter().any(|broken| std::ptr::eq(broken, hands[hand]));
        let found = |hand| Some(Place { hand, moment: moment(record, hands[hand], violation)? });
        named.clone().find_map(found).or_else(|| match named.clone().find(is_broken) {
            // The reader gave up there, so that is where the moves stop.
            Some(hand) => Some(Place { hand, moment: Moment::End }),
            None if violation.code.severity() == Severity::Error => None,
            // A reader's other warnings are about the settings, or else about the result.
            None if violation.code == Code::FieldDefaulted => {
                named.next().map(|hand| Place { hand, moment: Moment::Deal })
            }
            None => named.next().map(|hand| Place { hand, moment: Moment::End }),
        })
    };
    record.violations.iter().map(place).collect()
}

/// Checking says which part of a hand a fault is about. A reader gives only a location, which is looked for
/// among those of the parts.
fn moment(record: &Record, recorded: &RecordedHand, violation: &Violation) -> Option<Moment> {
    let checked = recorded.spots.iter().filter(|(code, _)| *code == violation.code).map(|&(_, spot)| spot);
    let events = (0..recorded.hand.events.len()).map(Spot::Event);
    let result = [Spot::Ending, Spot::Deltas, Spot::Total(0), Spot::List(0)];
    let holds_it = |&spot: &Spot| {
        let mut location = recorded.locate(spot);
        location.place_within(&record.location);
        is_within(&violation.location, &location, &record.location)
    };
    checked.chain(events).chain(result).find(holds_it).map(Moment::of)
}

/// The whole `document` stands for a part that has no place of its own, and so holds no other place.
fn is_within(inner: &Location, outer: &Location, document: &Location) -> bool {
    let is_below =
        (inner.line, inner.byte) == (outer.line, outer.byte) && inner.path.starts_with(&outer.path);
    inner == outer || (is_below && outer != document)
}
