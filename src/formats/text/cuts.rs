//! Finds where a file's text can be cut without splitting a document.

use std::io::Read;
use std::sync::Arc;

use memchr::memmem;
use serde::de::IgnoredAny;

use super::json;
use super::position::{BYTE_ORDER_MARK, Position, skip_blanks};
use crate::formats::{mjai, mjlog};

/// How a file sets its documents apart. Its first bytes decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// JSON values, links and other lines.
    Documents,
    /// XML, with a root element for each game.
    Xml,
    /// mjai's events, of which many make a game.
    Mjai,
}

impl Layout {
    pub fn of(text: &[u8]) -> Self {
        if text.get(skip_blanks(text, 0)) == Some(&b'<') {
            Self::Xml
        } else if mjai::read::is_log(text) {
            Self::Mjai
        } else {
            Self::Documents
        }
    }

    /// The start of the last document that can be told without reading those before it. Never 0.
    pub fn last_start(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Documents => line_starts(text).next(),
            // What stands before the first root belongs to it.
            Self::Xml => memmem::find_iter(text, mjlog::ROOT_TAG).skip(1).last(),
            Self::Mjai => mjai::read::game_starts(text).skip(1).last(),
        }
    }

    /// The start of the first such document, in text that starts within another.
    pub fn next_start(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Documents => line_starts(text).last(),
            Self::Xml => memmem::find_iter(text, mjlog::ROOT_TAG).find(|&at| at > 0),
            Self::Mjai => mjai::read::game_starts(text).find(|&at| at > 0),
        }
    }
}

/// A JSON array whose elements are read one by one, so that it may span blocks.
#[derive(Clone, Debug)]
pub struct OpenList {
    /// Where its document starts.
    pub line: usize,
    /// Whether that is its file's first document.
    pub is_first: bool,
    /// Whether its first element stands on a line of its own.
    pub is_indented: bool,
    /// The index of the element that comes next.
    pub next: usize,
    /// If it is the `records` of a bundle: the game's id, or an empty one.
    pub bundle: Option<Arc<str>>,
}

impl OpenList {
    /// `elements` is the text after the `[`.
    pub fn new(elements: &[u8], line: usize, is_first: bool) -> Self {
        let is_indented = matches!(elements.first(), Some(b'\r' | b'\n'));
        Self { line, is_first, is_indented, next: 0, bundle: None }
    }

    /// The length of what ends its document, if `text` starts with all of that.
    pub fn end(&self, text: &[u8]) -> Option<usize> {
        let rest = text.strip_prefix(b"]")?;
        if self.bundle.is_none() {
            return Some(1);
        }
        // The bundle's last keys, as those of another object.
        let head = br#"{"":0"#;
        let mut values = serde_json::Deserializer::from_reader(head.chain(rest)).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        Some(1 + values.byte_offset() - head.len())
    }
}

/// A place where one block may end and the next begin.
pub struct Cut {
    pub at: usize,
    /// The array that is open there.
    pub list: Option<OpenList>,
}

/// Starts of lines that no valid JSON document spans, from the last to the first. Within a document,
/// each line break follows one of `,:[{` or comes before one of `,:]}`.
fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut end = text.len();
    std::iter::from_fn(move || {
        loop {
            let start = memchr::memrchr(b'\n', &text[..end])? + 1;
            let (before, line) = (text[..start].trim_ascii_end(), text[start..end].trim_ascii_start());
            end = before.len();
            let follows_value = before.last().is_some_and(|last| !b",:[{".contains(last));
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
            if follows_value && line.first().is_some_and(|first| !b",:]}".contains(first)) {
                return Some(start);
            }
        }
    })
}

/// The last cut between JSON values on one line, or between the elements of an array. `text` starts at
/// `start`, with a document or else with an element of `list`.
pub fn between_values(text: &[u8], start: Position, mut list: Option<OpenList>) -> Option<Cut> {
    let (mut at, mut cut) = (skip_blanks(text, 0), None);
    let (mut counted, mut position) = (0, start);
    loop {
        if list.is_none() && text.get(at) == Some(&b'[') {
            (position, counted) = (position.after(&text[counted..at]), at);
            at += 1;
            list = Some(OpenList::new(&text[at..], position.line, start.offset == 0 && cut.is_none()));
        }
        let Ok(length) = json::skim(&text[at..]) else { return cut };
        at = skip_blanks(text, at + length);
        match (&mut list, text.get(at)) {
            (_, None) => return cut,
            (None, _) => {}
            (Some(open), Some(b',')) => (open.next, at) = (open.next + 1, at + 1),
            (Some(open), _) => {
                let Some(length) = open.end(&text[at..]) else { return cut };
                (list, at) = (None, skip_blanks(text, at + length));
            }
        }
        cut = Some(Cut { at, list: list.clone() });
    }
}

/// If `text` starts with a bundle, the cut before its first record. What stands before it holds no hand.
pub fn within_bundle(text: &[u8], start: Position) -> Option<Cut> {
    let first = skip_blanks(text, 0);
    let key = br#""records""#;
    // Other objects that come first may have such a key too, but not many.
    memmem::find_iter(text, key).take(4).find_map(|found| {
        let value = text[found + key.len()..].trim_ascii_start().strip_prefix(b":")?;
        let elements = value.trim_ascii_start().strip_prefix(b"[")?;
        let at = text.len() - elements.len();
        let game = json::bundle_game(&[&text[first..at], b"]}"].concat())?;
        let list = OpenList::new(elements, start.after(&text[..first]).line, start.offset == 0);
        Some(Cut { at, list: Some(OpenList { bundle: Some(game.into()), ..list }) })
    })
}
