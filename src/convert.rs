//! The whole pipeline on one file's bytes, in memory.

use std::borrow::Cow;
use std::convert::Infallible;
use std::io::BufRead;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::export::csv::{IndexRow, ReportRow};
use crate::export::game::{Emit, OutputFile, Rendered};
use crate::export::prepared::PreparedRecord;
use crate::formats::text::{self, Block, Blocks, Tally};
use crate::group::{self, Card, Catalog, Plan, RecordFacts, RecordNo};
use crate::record::Record;
use crate::violation::{Code, Location, Violation};

/// What `paipu convert` would write for one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    pub files: Vec<OutputFile>,
    pub index: Vec<IndexRow>,
    pub report: Vec<ReportRow>,
}

/// Converts one file's content, of any format, compressed or not.
///
/// `name` is the file's name or relative path, with `/`. It names a riichi game, and gives a bare
/// tziakcha step its id. Bad input is no failure: it shows in [`Conversion::report`].
///
/// ```
/// use paipu::{Emit, Output, convert_bytes};
///
/// let record = paipu::synth::game(7, 0).remove(0);
/// let conversion = convert_bytes("record.json", record.json.as_bytes(), Emit::default());
///
/// let hand = conversion.files.iter().find(|file| file.kind == Output::Hands).unwrap();
/// assert_eq!(hand.path, format!("hands/{}/01-E1.json", record.game));
/// let log: serde_json::Value = serde_json::from_slice(&hand.bytes).unwrap();
/// assert_eq!(log["rule"]["disp"], "国標南");
///
/// let broken = convert_bytes("cut.json", &record.json.as_bytes()[..100], Emit::default());
/// assert_eq!(broken.report[0].violation.code, paipu::Code::Truncated);
/// ```
pub fn convert_bytes(name: &str, bytes: &[u8], emit: Emit) -> Conversion {
    let prepare = |record| (Card::of(&record), PreparedRecord::new(record, emit));
    let (cards, records) = read_records(name, bytes).map(prepare).unzip();
    let catalog = OneFile { name, cards, records };
    let mut plan = Plan::new(&catalog.cards);
    let Ok(()) = plan.name_games(&catalog, |_, _, _| Ok(false));
    plan.sort_findings();
    let mut conversion = Conversion::default();
    for game in &plan.games {
        let numbers = plan.members(game);
        let member = |&number: &RecordNo| (Cow::Borrowed(&catalog.records[number as usize]), name.into());
        let members: Vec<_> = numbers.iter().map(member).collect();
        let rendered =
            Rendered::new(&game.name, &group::parts(&catalog.cards, game, numbers), &members, emit);
        let first_row = conversion.index.len();
        let shift = |file: OutputFile| OutputFile {
            rows: first_row + file.rows.start..first_row + file.rows.end,
            ..file
        };
        conversion.files.extend(rendered.files.into_iter().map(shift));
        conversion.index.extend(rendered.index);
    }
    for number in 0..catalog.cards.len() as RecordNo {
        let Ok(rows) = plan.rows(&catalog, number);
        conversion.report.extend(rows);
    }
    conversion
}

/// Reads and checks each document of one file, as a stream, without grouping them into games.
///
/// The records of a compressed file come only once all are read, as its checksum may prove them wrong.
pub fn read_records<'a>(name: &'a str, input: impl BufRead + 'a) -> impl Iterator<Item = Record> + 'a {
    stream(name, input, crate::check)
}

/// As [`read_records`], but without [checking](crate::check): a record has only what is malformed.
pub fn parse_records<'a>(name: &'a str, input: impl BufRead + 'a) -> impl Iterator<Item = Record> + 'a {
    stream(name, input, |_| ())
}

fn stream<'a>(
    name: &'a str,
    input: impl BufRead + 'a,
    finish: fn(&mut Record),
) -> impl Iterator<Item = Record> + 'a {
    let mut blocks = Blocks::new(input);
    let (mut tally, mut held) = (Some(Tally::default()), Vec::new());
    let next_records = move || {
        let file = tally.as_mut()?;
        let block = blocks.next()?;
        let (records, block_tally) = parse_block(name, &block, finish);
        let keep = file.add(&block_tally);
        held.extend(records.into_iter().filter(|record| keep.takes(record.hands.len())));
        if file.spoils_all() {
            held.clear();
        }
        if block.is_last || file.is_over() {
            held.extend(tally.take()?.closing_record());
        } else if blocks.is_compressed() {
            return Some(Vec::new());
        }
        Some(std::mem::take(&mut held))
    };
    std::iter::from_fn(next_records).flatten()
}

pub(crate) fn read_block(path: &str, block: &Block) -> (Vec<Record>, Tally) {
    parse_block(path, block, crate::check)
}

fn parse_block(path: &str, block: &Block, mut finish: fn(&mut Record)) -> (Vec<Record>, Tally) {
    let name = path.rsplit('/').next().unwrap_or(path);
    guard(|| text::records(name, block, &mut finish)).unwrap_or_else(|violation| {
        (vec![Record { violations: vec![violation], ..Record::default() }], Tally::default())
    })
}

/// Turns a panic into a violation, so that one input cannot end a run.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Violation> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let said =
            panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Violation::new(
            Code::InternalError,
            Location::WHOLE,
            format!("paipu panicked: {}", said.unwrap_or("no message")),
        )
    })
}

struct OneFile<'a> {
    name: &'a str,
    records: Vec<PreparedRecord>,
    cards: Vec<Card>,
}

impl Catalog for OneFile<'_> {
    type Error = Infallible;

    fn cards(&self) -> &[Card] {
        &self.cards
    }

    fn facts(&self, number: RecordNo) -> Result<Cow<'_, RecordFacts>, Infallible> {
        Ok(Cow::Borrowed(&self.records[number as usize].facts))
    }

    fn file(&self, _: RecordNo) -> Cow<'_, str> {
        self.name.into()
    }

    fn path_below_input(&self, _: RecordNo) -> Cow<'_, str> {
        self.name.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let violation = guard(|| -> u8 { panic!("tile {}", 1 + 1) }).unwrap_err();
        assert_eq!(
            (violation.code, violation.message.as_str()),
            (Code::InternalError, "paipu panicked: tile 2")
        );
    }
}
