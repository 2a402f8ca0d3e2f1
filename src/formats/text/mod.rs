//! Finds the documents in a file, and hands each to its reader. The content decides the format.

mod blocks;
mod documents;
pub mod json;

pub use blocks::{Block, Blocks, not_unicode};
pub use documents::read as records;

use super::mjlog;

/// The endings of the files that are read, in any letter case.
pub const EXTENSIONS: [&str; 6] = ["json", "jsonl", "xml", "mjlog", "txt", "gz"];

/// Parses a block and drops the result, so that a benchmark can tell parsing from checking.
pub fn parse_only(block: &Block) {
    if block.text.trim_ascii_start().starts_with(b"<") {
        mjlog::parse_only(&block.text)
    } else {
        json::parse_only(&block.text)
    }
}

/// `name` less an ending that is read, if it has one.
pub fn without_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
}

/// `x` for both `x.json` and `x.json.gz`.
pub fn stem(name: &str) -> &str {
    match without_extension(name) {
        Some(stem) if name[stem.len()..].eq_ignore_ascii_case(".gz") => {
            without_extension(stem).unwrap_or(stem)
        }
        stem => stem.unwrap_or(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_lose_only_known_endings() {
        let stems = ["a.JSON", "a.mjlog.gz", "a.b.gz", "a.xml_.xml", "a.json.json", "a"].map(stem);
        assert_eq!(stems, ["a", "a", "a.b", "a.xml_", "a.json", "a"]);
    }
}
