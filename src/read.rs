//! From bytes to checked records.

use std::io::BufRead;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::formats::text::{self, Block, Blocks, Tally};
use crate::record::Record;
use crate::violation::{Code, Location, Violation};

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
