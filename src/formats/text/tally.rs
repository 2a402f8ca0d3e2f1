//! Adds up what the blocks of a file gave and cost, and so decides what is kept of the file.
//!
//! Blocks are read in parallel, each to a [`Tally`] of its own. The caller adds these up in the file's
//! order, which makes the result the same for any number of threads.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::record::Record;
use crate::sync::lock;
use crate::violation::{Code, Location, Severity, Violation};

/// Why a file stops early.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub violation: Violation,
    /// Whether nothing that was read from it can be trusted.
    pub spoils_all: bool,
}

/// Records without a sound hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Unusable {
    count: u64,
    /// The first error among them, or else the first violation.
    example: Option<Violation>,
}

impl Unusable {
    pub fn add<'a>(&mut self, count: u64, violations: impl IntoIterator<Item = &'a Violation>) {
        let is_error = |violation: &Violation| violation.code.severity() == Severity::Error;
        self.count += count;
        for violation in violations {
            if self.example.as_ref().is_none_or(|example| is_error(violation) && !is_error(example)) {
                self.example = Some(violation.clone());
            }
        }
    }
}

/// What one block, or a file so far, gave and cost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub(super) hands: u64,
    /// The rows of `listed`.
    pub(super) rows: u64,
    pub(super) listed: Unusable,
    pub(super) unlisted: Unusable,
    /// Work that gave no hand, in bytes of text that would take as long.
    pub(super) waste: u64,
    /// The most that the file may have wasted by here.
    pub(super) most_waste: u64,
    /// Whether the file has a checksum that stands after the block.
    pub(super) is_unverified: bool,
    /// The last line that was read, if anything was wasted.
    pub(super) line: usize,
    pub(super) ending: Option<Ending>,
}

/// Which of a block's records count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    All,
    /// The file has had its rows about records that give nothing.
    ThoseWithHands,
    Nothing,
}

impl Keep {
    /// Whether a record with so many sound hands is kept.
    pub fn takes(self, hands: usize) -> bool {
        self == Self::All || (self == Self::ThoseWithHands && hands > 0)
    }
}

impl Tally {
    /// Adds the file's next block.
    pub fn add(&mut self, block: &Self) -> Keep {
        if self.is_over() {
            return Keep::Nothing;
        }
        self.hands += block.hands;
        let keep = if self.has_rows_left() { Keep::All } else { Keep::ThoseWithHands };
        if keep == Keep::All {
            self.rows += block.rows;
        } else {
            self.unlisted.add(block.listed.count, &block.listed.example);
        }
        self.unlisted.add(block.unlisted.count, &block.unlisted.example);
        self.waste += block.waste;
        self.ending.clone_from(&block.ending);
        if self.waste > block.most_waste && !self.spoils_all() {
            let message = "the file holds far more faults, or text without hands, than its size allows; \
                           it is not read past here";
            let violation = Violation::new(Code::TooLarge, Location::line(block.line), message);
            self.ending = Some(Ending { violation, spoils_all: block.is_unverified });
        }
        keep
    }

    pub(super) fn has_rows_left(&self) -> bool {
        self.rows < limits::ROWS as u64 + self.hands
    }

    /// Whether the file's further blocks need not be read.
    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether all records of the file must be dropped, those of earlier blocks too.
    pub fn spoils_all(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.spoils_all)
    }

    /// The file's last record, if there is anything to say about the file as a whole.
    pub fn closing_record(self) -> Option<Record> {
        let mut violations = Vec::new();
        if !self.spoils_all()
            && let Unusable { count, example: Some(mut example) } = self.unlisted
        {
            if count > 1 {
                example.message +=
                    &format!("; {} more records without a sound hand are not listed", count - 1);
            }
            violations.push(example);
        }
        if let Some(Ending { mut violation, spoils_all }) = self.ending {
            if spoils_all {
                violation.message += "; nothing of the file is used";
            }
            violations.push(violation);
        }
        (!violations.is_empty()).then(|| Record { violations, ..Record::default() })
    }
}

/// What a block may waste. The blocks of a file tell each other what they have wasted, so that no time
/// goes into blocks that the file's [`Tally`] is bound to drop.
#[derive(Clone)]
pub(super) struct Allowance {
    /// What the file may waste up to the block's end.
    pub most_waste: u64,
    pub is_compressed: bool,
    /// The number of its block, from 1.
    pub block: usize,
    /// A file of one block needs none.
    wasted: Option<Arc<Mutex<WasteByBlock>>>,
}

/// The numbers of the blocks that have been read, each with its waste.
type WasteByBlock = Vec<(usize, u64)>;

impl Allowance {
    /// Less than this is not worth telling, which keeps the list short.
    const LARGE_WASTE: u64 = 1 << 20;

    /// The one before a file's first block.
    pub fn new(is_compressed: bool) -> Self {
        Self { most_waste: 0, is_compressed, block: 0, wasted: None }
    }

    /// That of the next block, at whose end `stored` bytes of the file have been read.
    pub fn next(&mut self, stored: u64, is_last: bool) -> Self {
        (self.block, self.most_waste) = (self.block + 1, limits::wasted_bytes(stored));
        if !is_last {
            self.wasted.get_or_insert_default();
        }
        self.clone()
    }

    /// What the block may waste: nothing if earlier ones are known to have ended the file, or else all.
    /// Anything in between would depend on which thread is faster.
    pub fn left(&self) -> u64 {
        let Some(wasted) = &self.wasted else { return self.most_waste };
        let wasted = lock(wasted);
        let earlier = wasted.iter().filter(|(block, _)| *block < self.block).map(|(_, waste)| waste);
        if earlier.sum::<u64>() > self.most_waste { 0 } else { self.most_waste }
    }

    pub fn spend(&self, waste: u64) {
        if let Some(wasted) = self.wasted.as_ref().filter(|_| waste >= Self::LARGE_WASTE) {
            lock(wasted).push((self.block, waste));
        }
    }
}
