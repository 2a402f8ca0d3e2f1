//! Fills [`Field`]s from JSON text, as jiter reads it piece by piece.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, NumberInt, Peek};
use serde::Deserialize;

use super::{Field, Found, Shape, Text};
use crate::limits;

/// Why text is no JSON.
#[derive(Debug)]
pub struct Malformed {
    /// In the words that jiter and serde_json share.
    pub reason: String,
    /// How many bytes had been read.
    pub offset: usize,
}

pub type Parsed<T> = Result<T, Box<Malformed>>;

impl Malformed {
    /// `error` is what serde_json has said of `text`.
    pub fn of(text: &[u8], error: &serde_json::Error) -> Box<Self> {
        let mut lines = memchr::memchr_iter(b'\n', text).map(|newline| newline + 1);
        let line = error.line().checked_sub(2).and_then(|earlier| lines.nth(earlier)).unwrap_or(0);
        let said = error.to_string();
        let reason = said.split(" at line ").next().unwrap_or_default().to_owned();
        Box::new(Self { reason, offset: (line + error.column()).min(text.len()) })
    }

    pub fn is_cut_off(&self) -> bool {
        self.reason.starts_with("EOF")
    }
}

/// The value that `text` starts with, and its length.
pub fn first_value<'a, T: Shape<'a>>(text: &'a [u8]) -> Parsed<(Field<T>, usize)> {
    let mut parser = Parser::new(text);
    Ok((parser.value()?, parser.offset()))
}

/// The value that is all of `text`.
pub fn only_value<'a, T: Shape<'a>>(text: &'a [u8]) -> Parsed<Field<T>> {
    let mut parser = Parser::new(text);
    let value = parser.value()?;
    parser.jiter.finish().map_err(|error| parser.failure(error))?;
    Ok(value)
}

/// As [`first_value`], for a type that serde reads.
pub fn first_by_serde<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Parsed<(T, usize)> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    // Where there is only white space, this gives the error that says so.
    let value = values.next().unwrap_or_else(|| serde_json::from_slice(text));
    Ok((value.map_err(|error| Malformed::of(text, &error))?, values.byte_offset()))
}

pub struct Parser<'a> {
    text: &'a [u8],
    /// Reads `text` from `start` on.
    jiter: Jiter<'a>,
    start: usize,
    /// How many arrays and objects are open.
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, jiter: Jiter::new(text), start: 0, depth: 0 }
    }

    fn offset(&self) -> usize {
        self.start + self.jiter.current_index()
    }

    #[cold]
    fn failure(&self, JiterError { error_type, index }: JiterError) -> Box<Malformed> {
        let offset = (self.start + index + 1).min(self.text.len());
        Box::new(Malformed { reason: error_type.to_string(), offset })
    }

    /// Reads the next value.
    #[inline]
    pub fn value<T: Shape<'a>>(&mut self) -> Parsed<Field<T>> {
        let first = self.jiter.peek().map_err(|error| self.failure(error))?;
        self.value_from(first)
    }

    /// Reads the next value as a type that serde reads.
    pub fn value_by_serde<T: Deserialize<'a>>(&mut self) -> Parsed<T> {
        let offset = self.offset();
        let (value, length) = first_by_serde(&self.text[offset..]).map_err(|mut error| {
            error.offset += offset;
            error
        })?;
        self.start = offset + length;
        self.jiter = Jiter::new(&self.text[self.start..]);
        Ok(value)
    }

    /// Most values of a record are whole numbers, so only those are read in place.
    #[inline(always)]
    fn value_from<T: Shape<'a>>(&mut self, first: Peek) -> Parsed<Field<T>> {
        if !matches!(first.into_inner(), b'-' | b'0'..=b'9') {
            return self.other_value(first);
        }
        let start = self.offset();
        match self.jiter.known_int(first) {
            Ok(NumberInt::Int(number)) => Ok(or_wrong(T::from_int(number), Found::Number)),
            _ => self.other_number(first, start),
        }
    }

    #[inline]
    fn other_value<T: Shape<'a>>(&mut self, first: Peek) -> Parsed<Field<T>> {
        match first {
            Peek::Array => {
                self.open()?;
                let next = self.jiter.known_array().map_err(|error| self.failure(error))?;
                let mut elements = Elements { parser: self, next };
                let value = T::from_seq(&mut elements)?;
                elements.skip_rest()?;
                self.depth -= 1;
                Ok(or_wrong(value, Found::Array))
            }
            Peek::Object => self.object(),
            _ => self.scalar(first),
        }
    }

    #[inline]
    fn open(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth < limits::NESTING {
            return Ok(());
        }
        let error_type = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);
        Err(self.failure(JiterError { error_type, index: self.jiter.current_index() }))
    }

    #[inline(never)]
    fn object<T: Shape<'a>>(&mut self) -> Parsed<Field<T>> {
        self.open()?;
        let mut members = Members { parser: self, place: Place::Start };
        let value = T::from_map(&mut members)?;
        while members.next_key()?.is_some() {
            members.parser.value::<()>()?;
        }
        self.depth -= 1;
        Ok(or_wrong(value, Found::Object))
    }

    #[inline(never)]
    fn scalar<T: Shape<'a>>(&mut self, first: Peek) -> Parsed<Field<T>> {
        let text = self.text;
        let value = match first {
            Peek::Null => self.jiter.known_null().map(|()| Field::Absent),
            Peek::True | Peek::False => {
                self.jiter.known_bool(first).map(|value| or_wrong(T::from_bool(value), Found::Boolean))
            }
            Peek::String => self.jiter.known_str().map(|string| match string.len() {
                length if length > T::TEXT_BYTES => Field::Wrong(Found::LongString),
                _ => or_wrong(T::from_text(lasting_text(string, text)), Found::String),
            }),
            _ => return self.other_number(first, self.offset()),
        };
        value.map_err(|error| self.failure(error))
    }

    /// A fraction or a very long number, which starts at `start`.
    #[cold]
    fn other_number<T: Shape<'a>>(&mut self, first: Peek, start: usize) -> Parsed<Field<T>> {
        if self.offset() == start
            && let Err(error) = self.jiter.known_number_bytes(first)
        {
            return Err(self.failure(error));
        }
        let digits = String::from_utf8_lossy(&self.text[start..self.offset()]);
        // Spreadsheets and data frames write 8 as 8.0.
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
        let whole = digits.parse().ok().or_else(|| digits.parse().ok().filter(is_whole).map(|n| n as i64));
        Ok(whole.map_or(Field::Wrong(Found::Fraction), |number| or_wrong(T::from_int(number), Found::Number)))
    }
}

#[inline]
fn or_wrong<T>(value: Option<T>, found: Found) -> Field<T> {
    value.map_or(Field::Wrong(found), Field::Is)
}

/// jiter lends a string only until its next step. One without escapes lies in `text`, and so can stay there.
#[inline]
fn lying_in<'a>(text: &'a [u8], string: &str) -> Option<&'a [u8]> {
    let start = string.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    text.get(start..start + string.len())
}

#[inline]
fn lasting_text<'a>(string: &str, text: &'a [u8]) -> Text<'a> {
    let borrowed = lying_in(text, string).and_then(|bytes| simdutf8::basic::from_utf8(bytes).ok());
    borrowed.map_or_else(|| string.to_owned().into(), Text::Borrowed)
}

/// The elements of an array. Those that its shape leaves are passed over.
pub struct Elements<'p, 'a> {
    parser: &'p mut Parser<'a>,
    next: Option<Peek>,
}

impl<'a> Elements<'_, 'a> {
    #[inline(always)]
    pub fn next<T: Shape<'a>>(&mut self) -> Parsed<Option<Field<T>>> {
        let Some(first) = self.next else { return Ok(None) };
        let value = self.parser.value_from(first)?;
        self.next = self.parser.jiter.array_step().map_err(|error| self.parser.failure(error))?;
        Ok(Some(value))
    }

    pub const fn is_at_end(&self) -> bool {
        self.next.is_none()
    }

    /// Returns how many elements were left.
    #[inline]
    pub fn skip_rest(&mut self) -> Parsed<usize> {
        if self.is_at_end() { Ok(0) } else { self.skip_some() }
    }

    #[inline(never)]
    fn skip_some(&mut self) -> Parsed<usize> {
        let mut count = 0;
        while self.next::<()>()?.is_some() {
            count += 1;
        }
        Ok(count)
    }
}

/// The members of an object. Those that its shape leaves are passed over.
pub struct Members<'p, 'a> {
    /// After each key, it must read that key's value.
    pub parser: &'p mut Parser<'a>,
    place: Place,
}

enum Place {
    Start,
    Within,
    End,
}

impl<'a> Members<'_, 'a> {
    /// The key is UTF-8.
    #[inline(always)]
    pub fn next_key(&mut self) -> Parsed<Option<Cow<'a, [u8]>>> {
        let text = self.parser.text;
        let key = match self.place {
            Place::Start => self.parser.jiter.known_object(),
            Place::Within => self.parser.jiter.next_key(),
            Place::End => return Ok(None),
        };
        let lasting =
            |key: &str| lying_in(text, key).map_or_else(|| key.as_bytes().to_vec().into(), Cow::from);
        let key = key.map(|key| key.map(lasting)).map_err(|error| self.parser.failure(error))?;
        self.place = if key.is_some() { Place::Within } else { Place::End };
        Ok(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::field::{List, Scalar};

    #[test]
    fn numbers_and_strings_are_read_however_they_are_spelled() {
        let json =
            r#"[7, -7, 8.0, 1e2, 9223372036854775807, "é", "\u00e9", 0.5, 99999999999999999999, null]"#;
        let list = only_value::<List<Scalar, 16>>(json.as_bytes()).unwrap();
        let texts = list.get().unwrap().items.iter().map(|item| match item {
            Field::Is(value) => value.to_string(),
            Field::Wrong(found) => format!("{found:?}"),
            Field::Absent => "Absent".into(),
        });
        let expected = "7 -7 8 100 9223372036854775807 é é Fraction Fraction Absent";
        assert_eq!(texts.collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn any_changed_byte_or_cut_is_judged_as_serde_json_judges_it() {
        let json = r#"{"a":[1,-2.5e3,true,null,{"b":"é\n\u00e9"}],"c":{},"d":[[]]}"#.as_bytes();
        let cuts = (0..json.len()).map(|length| json[..length].to_vec());
        let changed = |place: usize, byte| [&json[..place], &[byte], &json[place + 1..]].concat();
        let changes = (0..json.len()).flat_map(|place| (0..=255).map(move |byte| changed(place, byte)));
        for text in cuts.chain(changes) {
            let theirs = serde_json::from_slice::<serde_json::Value>(&text);
            let ours = only_value::<()>(&text);
            // A number that is too large for serde_json is still JSON.
            if !theirs.as_ref().is_err_and(|error| error.to_string().starts_with("number out of range")) {
                let (ours, theirs) = (ours.err().map(|e| e.is_cut_off()), theirs.err().map(|e| e.is_eof()));
                assert_eq!(ours, theirs, "{}", text.escape_ascii());
            }
        }
    }
}
