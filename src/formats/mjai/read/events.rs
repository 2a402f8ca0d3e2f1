//! Finds the events in a log's text. One a line is usual, but they may be indented, or in an array.

use std::io::Read;

use memchr::memmem;
use serde::de::IgnoredAny;

use super::wire::Details;
use crate::formats::field::{Field, Malformed, only_value};
use crate::formats::mjai::event::{BadLine, Line};
use crate::formats::text::{BYTE_ORDER_MARK, Position, json};
use crate::violation::{Code, Location, Violation};

/// The text from the next event on.
pub fn skip_separators(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b' ' | b'\t' | b'\r' | b'\n' | b',' | b'[' | b']', rest @ ..] => rest,
            [0xEF, ..] if let Some(rest) = text.strip_prefix(BYTE_ORDER_MARK) => rest,
            _ => return text,
        };
    }
}

/// The offsets of the events whose type is `name`, which is given with its quotes.
pub fn starts<'a>(text: &'a [u8], name: &'static [u8]) -> impl Iterator<Item = usize> + 'a {
    /// Names and inner objects that stand before `type` may have braces too, but not many.
    const BRACES: usize = 16;
    let mut searched = 0;
    memmem::find_iter(text, name).filter_map(move |found| {
        let from = std::mem::replace(&mut searched, found);
        let before = &text[from..found];
        let keys = before.trim_ascii_end().strip_suffix(b":")?.trim_ascii_end().strip_suffix(br#""type""#)?;
        let opens_event = |&brace: &usize| {
            keys[brace..].trim_ascii_end() == b"{"
                || serde_json::from_reader::<_, IgnoredAny>(before[brace..].chain(&b"0}"[..])).is_ok()
        };
        Some(from + memchr::memrchr_iter(b'{', keys).take(BRACES).find(opens_event)?)
    })
}

/// One event of a log.
pub struct Event<'a> {
    pub says: Line,
    /// The line in which it starts.
    pub line: usize,
    json: &'a [u8],
}

impl<'a> Event<'a> {
    /// The fields that only a log's reader needs.
    pub fn details(&self) -> Details<'a> {
        match only_value(self.json) {
            Ok(Field::Is(details)) => details,
            _ => Details::default(),
        }
    }

    pub fn violation(&self, code: Code, message: impl ToString) -> Violation {
        Violation::new(code, Location::line(self.line), message.to_string())
    }
}

/// A stretch of a log. After an event that cannot be read, it gives no more.
#[derive(Clone)]
pub struct Events<'a> {
    text: &'a [u8],
    /// Where `text` starts.
    position: Position,
}

impl<'a> Events<'a> {
    pub const fn new(text: &'a [u8], position: Position) -> Self {
        Self { text, position }
    }

    pub const fn text(&self) -> &'a [u8] {
        self.text
    }

    pub fn is_empty(&self) -> bool {
        skip_separators(self.text).is_empty()
    }

    /// The line of the next event.
    pub fn line(&self) -> usize {
        self.position.after(&self.text[..self.text.len() - skip_separators(self.text).len()]).line
    }

    /// The last line that has any text.
    pub fn last_line(&self) -> usize {
        self.position.after(self.text.trim_ascii_end()).line
    }

    /// Takes out the first `length` bytes.
    pub fn split_off(&mut self, length: usize) -> Self {
        let (first, rest) = self.text.split_at(length);
        let position = self.position;
        *self = Self::new(rest, position.after(first));
        Self::new(first, position)
    }

    fn skip_to_event(&mut self) {
        match self.text {
            [b'\n', rest @ ..] if rest.starts_with(b"{") => {
                let Position { line, offset, .. } = self.position;
                *self = Self::new(rest, Position { line: line + 1, column: 0, offset: offset + 1 });
            }
            text => _ = self.split_off(text.len() - skip_separators(text).len()),
        }
    }

    fn read_event(&mut self) -> Result<Event<'a>, Violation> {
        let (text, start) = (self.text, self.position);
        // Nearly always it fills its line, which spares a search for its end. The limit keeps a log
        // without line breaks from being searched again for each event.
        let line = memchr::memchr(b'\n', &text[..text.len().min(1024)]).map(|end| &text[..end]);
        let whole_line = line.and_then(|line| Some((Line::parse(line).ok()?, line.len())));
        let up_to_its_end = || {
            let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
            let length = values.next().transpose().map(|_| values.byte_offset())?;
            Ok((Line::parse(&text[..length])?, length))
        };
        match whole_line.map_or_else(up_to_its_end, Ok) {
            Ok((says, length)) => Ok(Event { says, line: start.line, json: self.split_off(length).text }),
            Err(error) => {
                self.split_off(text.len());
                let (code, message) = explain(text, &error, start);
                Err(Violation::new(code, Location::line(start.line), message))
            }
        }
    }
}

impl<'a> Iterator for Events<'a> {
    type Item = Result<Event<'a>, Violation>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.skip_to_event();
        (!self.text.is_empty()).then(|| self.read_event())
    }
}

fn explain(text: &[u8], error: &BadLine, start: Position) -> (Code, String) {
    let code = match error {
        BadLine::NoMeld => Code::BadMeld,
        BadLine::NoRound => Code::BadRound,
        BadLine::Hands(_) => Code::PlayerCount,
        BadLine::StartingTiles(_) => Code::StartingTiles,
        // The parser calls a number that is cut off after its sign malformed.
        BadLine::Json(error) if text.ends_with(b"-") && Malformed::of(text, error).offset == text.len() => {
            return (Code::Truncated, "the JSON is cut off within a number".into());
        }
        BadLine::Json(error) if !error.is_data() => {
            let error = Malformed::of(text, error);
            let end = error.offset;
            let line_end = memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |length| end + length);
            return json::explain(&text[..line_end], &error, start);
        }
        BadLine::Json(error) => {
            let said = error.to_string();
            let reason = said.split(" at line ").next().unwrap_or_default();
            let code = match reason {
                _ if reason.starts_with("missing field") => Code::MissingField,
                _ if reason.starts_with("unknown type") => Code::UnknownAction,
                _ if reason.ends_with("is no tile") => Code::UnknownTile,
                _ => Code::WrongType,
            };
            return (code, format!("the event cannot be read: {reason:.120}"));
        }
    };
    (code, error.to_string())
}
