//! Links in text: those that hold a log, and those that only point to one.

use std::borrow::Cow;

use memchr::memmem;
use percent_encoding::percent_decode;

use super::collector::Collector;
use super::json;
use super::position::Position;
use crate::formats::tenhou::URL_FRAGMENT;
use crate::record::Record;
use crate::violation::{Code, Location, Violation};

/// How Tenhou and its like, Mahjong Soul and tziakcha name a log on their servers.
const LOG_PARAMETERS: [&str; 5] = ["?log=", "&log=", "?paipu=", "/record/?id=", "/game/?id="];

/// What follows `#json=` in a line.
pub fn payload(line: &[u8]) -> Option<&[u8]> {
    memmem::find(line, URL_FRAGMENT.as_bytes()).map(|at| line[at + URL_FRAGMENT.len()..].trim_ascii())
}

/// Whether the text has a link to a log that it does not hold.
pub fn points_to_log(text: &[u8]) -> bool {
    let has = |part: &str| memmem::find(text, part.as_bytes()).is_some();
    has("://") && LOG_PARAMETERS.into_iter().any(has)
}

/// Whether text that starts with `[` is a link with a label, as Markdown's `[E1](https://…)`, and no JSON.
pub fn has_label(text: &[u8]) -> bool {
    let start = &text[..text.len().min(512)];
    let line = &start[..memchr::memchr(b'\n', start).unwrap_or(start.len())];
    let could_be_json = matches!(line[1..].trim_ascii_start(), [] | [b'{' | b'[' | b'"', ..]);
    !could_be_json && memmem::find(line, b"://").is_some()
}

/// The viewer decodes whatever follows the fragment's name, whether it was encoded or not.
pub fn read(payload: &[u8], id: &str, line: usize, out: &mut Collector) {
    let is_escape =
        |at: usize| payload.get(at + 1..at + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
    let stray = memchr::memchr_iter(b'%', payload).find(|&at| !is_escape(at));
    out.note = stray.map(|at| {
        let message =
            format!("the `%` at byte {at} of the JSON starts no escape, so Tenhou's editor refuses the link");
        Violation::new(Code::StrayPercent, Location::WHOLE, message)
    });
    // Bare quotes show that nothing was encoded, so that every `%` is meant as it stands.
    let is_plain = stray.is_some() && payload.contains(&b'"');
    let text = if is_plain { payload.into() } else { Cow::from(percent_decode(payload)) };
    let mut rest = Some(&text[..]);
    // Further links may follow on the same line.
    while let Some(text) = rest.filter(|_| !out.is_spent()) {
        match json::read(text, id, out) {
            Ok(length) => rest = self::payload(&text[length..]),
            Err(error) => {
                let (code, message) = json::explain(text, &error, Position { line, ..Position::START });
                return out.push(Record::unusable(code, message));
            }
        }
    }
}
