//! Parses a JSON document once, and hands it to the reader whose keys it has.

use serde::de::IgnoredAny;

use super::collector::Collector;
use super::position::{Position, not_unicode};
use crate::formats::field::{Malformed, Object, Parsed, Parser, first_by_serde, first_value, only_value};
use crate::formats::tenhou::read as tenhou;
use crate::formats::tziakcha::read as tziakcha;
use crate::limits;
use crate::record::Record;
use crate::violation::{At, Code, Location};

#[derive(Default)]
struct Keys<'a> {
    tziakcha: tziakcha::Document<'a>,
    tenhou: tenhou::Document<'a>,
}

impl<'de> Object<'de> for Keys<'de> {
    fn take(&mut self, key: &[u8], json: &mut Parser<'de>) -> Parsed<bool> {
        Ok(self.tziakcha.take(key, json)? || self.tenhou.take(key, json)?)
    }
}

impl Keys<'_> {
    /// Returns false if no reader knows these keys.
    fn read(&self, id: &str, out: &mut Collector) -> bool {
        if self.tziakcha.read(id, out) {
            return true;
        }
        // A download service puts the log under `log`, beside keys of its own.
        let wrapped = self.tenhou.wrapped.as_ref().and_then(|log| log.read());
        let place = if wrapped.is_some() { At::top("log").into() } else { Location::WHOLE };
        wrapped.or_else(|| self.tenhou.read()).map(|record| out.push_within(record, &place)).is_some()
    }
}

/// The length of the value that `text` starts with.
pub fn skim(text: &[u8]) -> Parsed<usize> {
    first_by_serde::<IgnoredAny>(text).map(|(_, length)| length)
}

/// Reads the value that `text` starts with, and returns its length. `id` names a bare step.
pub fn read(text: &[u8], id: &str, out: &mut Collector) -> Parsed<usize> {
    let (keys, length) = first_value::<Keys>(text)?;
    if !keys.get().is_some_and(|keys| keys.read(id, out)) {
        // Unknown keys were only skimmed.
        only_value::<()>(&text[..length])?;
        out.charge(length);
        out.push(not_a_record());
    }
    Ok(length)
}

/// Like [`read`], for one of the records of a bundle whose `game` is known or empty.
pub fn read_bundled(text: &[u8], id: &str, game: &str, out: &mut Collector) -> Parsed<usize> {
    let (record, length) = first_value(text)?;
    tziakcha::read_bundled(&record, id, Some(game).filter(|game| !game.is_empty()), &Location::WHOLE, out);
    Ok(length)
}

/// If `text` is one object: the game that it names as a bundle, or an empty one.
pub fn bundle_game(text: &[u8]) -> Option<String> {
    let bundle = only_value::<tziakcha::Bundle>(text).ok()?;
    Some(bundle.get()?.game().unwrap_or_default())
}

pub fn not_a_record() -> Record {
    Record::unusable(Code::NotARecord, "the JSON has neither a tziakcha record's keys nor a Tenhou log's")
}

/// Whether the text is one JSON value, such as the `null` that a server answers.
pub fn is_scalar(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

/// The code and message for a comment at `place`.
pub fn comment(place: &str) -> (Code, String) {
    (Code::JsonComment, format!("found a comment at {place}, but JSON has no `//` comments, nor `/* */`"))
}

/// The code and message for a syntax error in `text`.
pub fn explain(text: &[u8], error: &Malformed, start: Position) -> (Code, String) {
    let (reason, offset) = (&error.reason, error.offset.min(text.len()));
    let Position { line, column, .. } = start.after(&text[..offset]);
    let place = format!("line {line}, column {column}");
    // A file that is cut off within a character is cut off first of all.
    if error.is_cut_off() {
        (Code::Truncated, format!("the JSON is cut off at {place}"))
    } else if let Some(message) = not_unicode(text, start.line) {
        (Code::NotUnicode, message)
    } else if starts_comment(&text[offset.saturating_sub(1)..]) {
        comment(&place)
    } else if reason.contains("recursion limit") {
        (Code::TooDeep, format!("the JSON is nested deeper than the limit of {} levels", limits::NESTING))
    } else if ["surrogate", "hex escape", "unicode"].iter().any(|word| reason.contains(word)) {
        (Code::NotUnicode, format!("the text is not valid Unicode at {place}: half of a surrogate pair"))
    } else {
        (Code::BadJson, format!("the JSON is malformed at {place}: {reason}"))
    }
}

pub fn starts_comment(text: &[u8]) -> bool {
    matches!(text, [b'/', b'/' | b'*', ..])
}

/// Parses the documents or elements in `text`, and drops them.
pub fn parse_only(mut text: &[u8]) {
    let is_between = |byte: &u8| byte.is_ascii_whitespace() || b"[,]".contains(byte);
    while let Some(start) = text.iter().position(|byte| !is_between(byte))
        && let Ok((_, length)) = std::hint::black_box(first_value::<Keys>(&text[start..]))
    {
        text = &text[start + length..];
    }
}
