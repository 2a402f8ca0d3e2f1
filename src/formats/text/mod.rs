//! Finds the documents in a file, and hands each to its reader. The content decides the format.

mod blocks;
mod collector;
mod cuts;
mod documents;
mod inflater;
pub mod json;
mod links;
mod position;
mod tally;
mod unpack;

use std::sync::Mutex;

pub use blocks::{Block, Blocks};
pub use collector::Collector;
use cuts::Layout;
pub use inflater::Inflater;
pub use position::{BYTE_ORDER_MARK, Position, not_unicode};
pub use tally::Tally;
pub use unpack::{Damage, Unpacked};

use super::{mjai, mjlog};
use crate::record::Record;
use crate::sync::lock;
use crate::violation::Code;

/// The endings of the files that are read, in any letter case.
pub const EXTENSIONS: [&str; 9] = ["json", "jsonl", "mjson", "xml", "mjlog", "txt", "gz", "bz2", "zst"];
const COMPRESSED_EXTENSIONS: [&str; 3] = [".gz", ".bz2", ".zst"];

/// A parsed document may take twelve times the room of its text, so larger blocks are read one at a time.
const LARGE_BLOCK_BYTES: usize = 2 << 20;
static LARGE_BLOCK: Mutex<()> = Mutex::new(());

/// Reads one block of the file called `name`. Each record passes through `check` before its rows count.
///
/// Unless the block is a whole file, the caller adds its tally to the file's, which says what to keep.
pub fn records(name: &str, block: &Block, check: &mut dyn FnMut(&mut Record)) -> (Vec<Record>, Tally) {
    let is_large = block.text.len() > LARGE_BLOCK_BYTES;
    let _turn = is_large.then(|| lock(&LARGE_BLOCK));
    let mut out = Collector::new(block, check);
    let is_blank = position::skip_blanks(&block.text, 0) == block.text.len();
    if let Some(refusal) = &block.refusal {
        out.charge(crate::limits::DOCUMENT_BYTES);
        out.push(Record { violations: vec![refusal.clone()], ..Record::default() });
    } else if is_blank && block.is_whole_file() && block.ending.is_none() {
        out.push(Record::unusable(Code::EmptyFile, "the file is empty"));
    }
    let end = match block.layout {
        Layout::Documents => documents::read(name, block, &mut out),
        Layout::Mjai => mjai::read::read(&block.text, block.start, &mut out),
        Layout::Xml if is_blank => 0,
        Layout::Xml => mjlog::read(stem(name), &block.text, block.start, &mut out),
    };
    out.finish(end)
}

/// Parses a block and drops the result, so that a benchmark can tell parsing from checking.
pub fn parse_only(block: &Block) {
    match block.layout {
        Layout::Documents => json::parse_only(&block.text),
        Layout::Mjai => mjai::read::parse_only(&block.text),
        Layout::Xml => mjlog::parse_only(&block.text),
    }
}

/// `name` less an ending that is read, if it has one.
pub fn without_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
}

/// `x` for both `x.json` and `x.json.gz`.
pub fn stem(name: &str) -> &str {
    let is_compressed =
        |ending: &str| COMPRESSED_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    match without_extension(name) {
        Some(stem) if is_compressed(&name[stem.len()..]) => without_extension(stem).unwrap_or(stem),
        stem => stem.unwrap_or(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_lose_only_known_endings() {
        let stems =
            ["a.JSON", "a.mjlog.gz", "a.xml.BZ2", "a.b.gz", "a.xml_.xml", "a.json.json", "a"].map(stem);
        assert_eq!(stems, ["a", "a", "a", "a.b", "a.xml_", "a.json", "a"]);
    }
}
