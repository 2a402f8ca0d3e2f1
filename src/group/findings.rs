//! Violations that no one record shows, such as duplicates and gaps.

use super::{Catalog, Plan, RecordFacts, RecordNo, RecordSummary};
use crate::limits;
use crate::model::{HandId, Seat};
use crate::record::Origin;
use crate::violation::{Code, Violation};

/// A problem, and the record under which the report lists it.
pub struct Finding {
    pub record: RecordNo,
    pub problem: Problem,
}

/// It becomes a [`Violation`] only when the report is written, as an archive may have a million of them.
/// A number names the other record that is involved.
pub enum Problem {
    Duplicate(RecordNo),
    /// So many further duplicates of the file have no rows.
    MoreDuplicates(usize),
    IdConflict(RecordNo),
    HandConflict(RecordNo),
    /// A bit for each round, and the last known round if the game goes on after it.
    HandsMissing {
        rounds: u16,
        after: Option<u8>,
    },
    PlayersChanged(RecordNo),
    ScoreChain(RecordNo),
    Prebuilt(Box<Violation>),
}

impl Plan {
    /// Puts the findings in the report's order, which [`Plan::violations`] needs.
    pub fn sort_findings(&mut self) {
        self.findings.sort_by_key(|finding| finding.record);
    }

    /// A small file can repeat one record without end, so past a limit its duplicates share one row.
    pub(super) fn limit_duplicate_rows(&mut self, summaries: &[RecordSummary]) {
        let is_duplicate = |finding: &Finding| matches!(finding.problem, Problem::Duplicate(_));
        let mut duplicates: Vec<_> = self
            .findings
            .iter()
            .filter(|finding| is_duplicate(finding))
            .map(|finding| finding.record)
            .collect();
        duplicates.sort_unstable();
        for of_one_file in
            duplicates.chunk_by(|&a, &b| summaries[a as usize].file == summaries[b as usize].file)
        {
            if let Some([last_listed, unlisted @ ..]) =
                of_one_file.get(limits::ROWS - 1..).filter(|rest| rest.len() > 1)
            {
                self.unlisted.extend(unlisted);
                self.find(*last_listed, Problem::MoreDuplicates(unlisted.len()));
            }
        }
    }

    /// The record's facts, with the findings about it added to its violations. `None` if it has none.
    pub fn violations<C: Catalog>(
        &self,
        catalog: &C,
        number: RecordNo,
    ) -> Result<Option<RecordFacts>, C::Error> {
        let later = &self.findings[self.findings.partition_point(|finding| finding.record < number)..];
        let mut findings = later.iter().take_while(|finding| finding.record == number).peekable();
        let has_none = !catalog.summary(number).has_violations && findings.peek().is_none();
        if has_none || self.unlisted.binary_search(&number).is_ok() {
            return Ok(None);
        }
        let mut record = catalog.facts(number)?;
        let found = findings
            .map(|finding| violation(catalog, &record, &finding.problem))
            .collect::<Result<Vec<_>, _>>()?;
        record.violations.extend(found);
        Ok(Some(record))
    }
}

fn hand_id(round: u8) -> HandId {
    HandId { round, honba: 0 }
}

fn violation<C: Catalog>(
    catalog: &C,
    record: &RecordFacts,
    problem: &Problem,
) -> Result<Violation, C::Error> {
    let source_of = |number| {
        let (file, other) = (catalog.file_name(number), catalog.facts(number)?);
        Ok(if other.location.is_whole() { file.into_owned() } else { format!("{file}, {}", other.location) })
    };
    let mut hand =
        if let Origin::Tziakcha(sitting) = &record.origin { Some(hand_id(sitting.round)) } else { None };
    let (code, message) = match *problem {
        Problem::Prebuilt(ref violation) => return Ok(Violation::clone(violation)),
        Problem::Duplicate(kept) => {
            let what = if hand.is_some() { "hand" } else { "game" };
            (Code::Duplicate, format!("the same {what} is taken from {}", source_of(kept)?))
        }
        Problem::MoreDuplicates(count) => {
            (Code::Duplicate, format!("{count} further records of this file are duplicates too"))
        }
        Problem::IdConflict(kept) => {
            (Code::IdConflict, format!("a different record with this id is taken from {}", source_of(kept)?))
        }
        Problem::HandConflict(kept) => (
            Code::HandConflict,
            format!("a different record of this hand of the game is taken from {}", source_of(kept)?),
        ),
        Problem::HandsMissing { rounds, after } => {
            hand = None;
            let missing =
                (0..16).filter(|round| rounds >> round & 1 == 1).map(|round| hand_id(round).to_string());
            let missing: Vec<_> =
                missing.chain(after.map(|last| format!("what follows {}", hand_id(last)))).collect();
            (Code::HandsMissing, format!("missing from the game: {}", missing.join(", ")))
        }
        Problem::PlayersChanged(before) => {
            let [found, expected] = [record, &catalog.facts(before)?].map(|record| record.names.0.join(", "));
            (
                Code::PlayersChanged,
                format!("found the players {found} after {expected}; a further container starts here"),
            )
        }
        Problem::ScoreChain(before) => {
            (Code::ScoreChain, broken_chain(record, &catalog.facts(before)?).unwrap_or_default())
        }
    };
    Ok(Violation { code, hand, location: record.location.clone(), message })
}

fn broken_chain(record: &RecordFacts, before: &RecordFacts) -> Option<String> {
    let (Origin::Tziakcha(now), Origin::Tziakcha(then)) = (&record.origin, &before.origin) else {
        return None;
    };
    let (start, earlier) = (record.scores?[0], before.scores?[1]);
    let difference = |seat: Seat| {
        let left = earlier[Seat::ALL
            .into_iter()
            .find(|&old| then.players[old.plus(then.round)] == now.players[seat.plus(now.round)])?];
        let name = &record.names[seat];
        (left != start[seat])
            .then(|| format!("{name} starts at {}, but ended {} at {left}", start[seat], hand_id(then.round)))
    };
    Some(Seat::ALL.into_iter().filter_map(difference).collect::<Vec<_>>().join("; "))
}
