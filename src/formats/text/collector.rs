//! Takes the records of a block from the readers: has each checked, limits its rows and counts its cost.

use std::collections::HashMap;

use super::blocks::Block;
use super::tally::Tally;
use crate::limits;
use crate::record::{Origin, Record};
use crate::violation::{Code, Location, Severity, Violation};

// Costs are in bytes of text that take as long to read.
const FAULT_COST: u64 = 1024;
/// Of a document that is only passed over.
const SKIP_COST: u64 = 128;
/// Of each byte of a header, which every hand file repeats.
const COPY_COST: u64 = 8;
/// What a sound hand may cost without any of it being waste.
const HAND_WORTH: u64 = 16 << 10;

/// Documents in a row with one of these codes share a row: they have one cause.
const SHARED_CODES: [Code; 3] = [Code::NotARecord, Code::LogLink, Code::JsonComment];

/// Where readers put their records, one at a time.
pub struct Collector<'a> {
    block: &'a Block,
    check: &'a mut dyn FnMut(&mut Record),
    /// Where the document that is being read stands in its file.
    pub(super) place: Location,
    /// A violation of the text around the next record.
    pub(super) note: Option<Violation>,
    records: Vec<Record>,
    tally: Tally,
    waste_left: u64,
    /// How many documents share the last record's row besides its own, and the last one's line.
    sharing: (u64, Option<usize>),
    /// Records that get no rows: how many, and the first one with an error, or else the first.
    unlisted: (u64, Option<Record>),
    /// What records have cost beyond the worth of their own hands.
    waste: u64,
    /// The text that was parsed or unpacked, and how much of it the hands make up for.
    text: u64,
    worth: u64,
}

impl<'a> Collector<'a> {
    pub(super) fn new(block: &'a Block, check: &'a mut dyn FnMut(&mut Record)) -> Self {
        let allowance = &block.allowance;
        Self {
            block,
            check,
            place: Location::WHOLE,
            note: None,
            records: Vec::new(),
            tally: Tally {
                most_waste: allowance.most_waste,
                is_unverified: allowance.is_compressed && !block.is_last,
                ending: block.ending.clone(),
                ..Tally::default()
            },
            waste_left: allowance.left(),
            sharing: (0, None),
            unlisted: (0, None),
            waste: 0,
            text: 0,
            worth: 0,
        }
    }

    /// Counts text that was parsed or unpacked.
    pub fn charge(&mut self, bytes: usize) {
        self.text += bytes as u64;
    }

    /// Whether the file has wasted so much that reading must stop.
    pub fn is_spent(&self) -> bool {
        self.wasted() > self.waste_left
    }

    fn wasted(&self) -> u64 {
        self.waste + self.text.saturating_sub(self.worth)
    }

    /// Takes the record that a whole document gave.
    pub fn push(&mut self, record: Record) {
        self.push_within(record, &Location::WHOLE);
    }

    /// Takes a record that stands at `place` in its document.
    pub fn push_within(&mut self, mut record: Record, place: &Location) {
        (self.check)(&mut record);
        record.violations.extend(self.note.take());
        let hands = record.hands.len() as u64;
        let faults = record.violations.iter().map(cost_of).sum::<u64>();
        let cost = faults + COPY_COST * hands.max(1) * header_bytes(&record);
        let worth = HAND_WORTH * hands;
        // Hands make up for any text around them, but for no faults of other records.
        self.waste += cost.saturating_sub(worth);
        self.worth += worth.saturating_sub(cost);
        self.tally.hands += hands;

        if self.shares_last_row(&record) {
            self.sharing = (self.sharing.0 + 1, self.place.line);
            return;
        }
        self.close_shared_row();
        if hands > 0 || self.tally.has_rows_left() {
            limit_rows(&mut record);
            self.tally.rows += if hands == 0 { record.violations.len() as u64 } else { 0 };
            self.records.push(placed(record, [place, &self.place]));
            return;
        }
        let (count, example) = &mut self.unlisted;
        *count += 1;
        if example.as_ref().is_none_or(|example| has_error(&record) && !has_error(example)) {
            *example = Some(placed(record, [place, &self.place]));
        }
    }

    /// Gives the records so far a line, now that their document has turned out not to be the only one.
    pub(super) fn place_all(&mut self, line: usize) {
        for record in self.records.iter_mut().chain(&mut self.unlisted.1) {
            record.place_within(&Location::line(line));
        }
    }

    fn shares_last_row(&self, record: &Record) -> bool {
        let shared_code = |record: &Record| match (&record.origin, &record.violations[..]) {
            (Origin::Unknown, [only]) if SHARED_CODES.contains(&only.code) => Some(only.code),
            _ => None,
        };
        shared_code(record).is_some_and(|code| self.records.last().and_then(shared_code) == Some(code))
    }

    fn close_shared_row(&mut self) {
        let (count, line) = std::mem::take(&mut self.sharing);
        if count > 0
            && let Some(row) = self.records.last_mut().and_then(|record| record.violations.last_mut())
        {
            let up_to = line.map(|line| format!(", up to line {line}")).unwrap_or_default();
            row.message += &format!("; the same goes for {count} more{up_to}");
            self.tally.listed.add(count, []);
        }
    }

    /// `length` is how much of the block was read.
    pub(super) fn finish(mut self, length: usize) -> (Vec<Record>, Tally) {
        self.close_shared_row();
        self.tally.waste = self.wasted();
        let Self { block, mut records, mut tally, .. } = self;
        // The file's early end is the cause of these.
        if let Some(last) = records.last_mut().filter(|_| block.ending.is_some()) {
            last.violations.retain(|violation| !matches!(violation.code, Code::Truncated | Code::GameCutOff));
        }
        if let (count, Some(example)) = &self.unlisted {
            tally.unlisted.add(*count, &example.violations);
        }
        if tally.waste > 0 {
            tally.line = block.start.after(&block.text[..length]).line;
        }
        if !block.is_whole_file() {
            block.allowance.spend(tally.waste);
            let unusable = records.iter().filter(|record| record.hands.is_empty());
            unusable.for_each(|record| tally.listed.add(1, &record.violations));
            return (records, tally);
        }
        let mut file = Tally::default();
        file.add(&tally);
        if file.spoils_all() {
            records.clear();
        }
        records.extend(file.closing_record());
        (records, Tally::default())
    }
}

/// `places` go from the inside out.
fn placed(mut record: Record, places: [&Location; 2]) -> Record {
    places.into_iter().filter(|place| !place.is_whole()).for_each(|place| record.place_within(place));
    record
}

fn has_error(record: &Record) -> bool {
    record.violations.iter().any(|violation| violation.code.severity() == Severity::Error)
}

fn cost_of(violation: &Violation) -> u64 {
    if violation.code.severity() == Severity::Skipped { SKIP_COST } else { FAULT_COST }
}

fn header_bytes(record: &Record) -> u64 {
    let extras = record.keys.iter().flat_map(|keys| keys.others.iter().chain(&keys.rule));
    let extras = extras.map(|extra| extra.key().len() + extra.json().len());
    let disp = record.keys.iter().flat_map(|keys| &keys.disp);
    let texts = record.header.names.0.iter().chain([&record.header.title]).chain(disp);
    (extras.sum::<usize>() + texts.map(String::len).sum::<usize>()) as u64
}

/// Keeps the first rows of each code, of which the last counts the others.
fn limit_rows(record: &mut Record) {
    #[derive(Default)]
    struct Rows {
        kept: usize,
        last: usize,
        dropped: usize,
    }

    if record.violations.len() <= limits::ROWS_PER_HAND {
        return;
    }
    let most = limits::ROWS + limits::ROWS_PER_HAND * record.hands.len();
    let (mut by_code, mut by_hand) = (HashMap::<Code, Rows>::new(), HashMap::<_, usize>::new());
    for violation in std::mem::take(&mut record.violations) {
        let rows = by_code.entry(violation.code).or_default();
        let of_hand = by_hand.entry((violation.code, violation.hand)).or_default();
        if rows.kept < most && *of_hand < limits::ROWS_PER_HAND {
            *of_hand += 1;
            (rows.kept, rows.last) = (rows.kept + 1, record.violations.len());
            record.violations.push(violation);
        } else {
            rows.dropped += 1;
        }
    }
    for rows in by_code.values().filter(|rows| rows.dropped > 0) {
        let more = format!("; {} more of this code in the record are not listed", rows.dropped);
        record.violations[rows.last].message += &more;
    }
}
