//! Parses a JSON document once, and hands it to the reader whose keys it has.

use serde::de::{IgnoredAny, MapAccess, SeqAccess};

use super::blocks::not_unicode;
use crate::formats::field::{Field, List, Object, Shape, Skip};
use crate::formats::tenhou::read as tenhou;
use crate::formats::tziakcha::read as tziakcha;
use crate::limits;
use crate::record::Record;
use crate::violation::{At, Code};

#[derive(Default)]
struct Keys<'a> {
    tziakcha: tziakcha::Document<'a>,
    tenhou: tenhou::Document<'a>,
}

impl<'de> Object<'de> for Keys<'de> {
    fn take<A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        Ok(self.tziakcha.take(key, map)? || self.tenhou.take(key, map)?)
    }
}

impl Keys<'_> {
    fn read(&self, id: &str) -> Option<Vec<Record>> {
        self.tziakcha.read(id).or_else(|| Some(vec![self.tenhou.read()?]))
    }
}

#[expect(clippy::large_enum_variant, reason = "there is one at a time, on the stack")]
enum Document<'a> {
    One(Keys<'a>),
    Many(List<Keys<'a>, { limits::RECORDS }>),
}

impl<'de> Shape<'de> for Document<'de> {
    const EXPECTED: &'static str = "an object or an array";

    fn from_map<A: MapAccess<'de>>(map: A) -> Result<Option<Self>, A::Error> {
        Ok(Keys::from_map(map)?.map(Self::One))
    }

    fn from_seq<A: SeqAccess<'de>>(seq: A) -> Result<Option<Self>, A::Error> {
        Ok(List::from_seq(seq)?.map(Self::Many))
    }
}

/// Reads the value that `text` starts with, and returns its length too. `id` names a bare step.
pub fn read(text: &[u8], id: &str) -> serde_json::Result<(Vec<Record>, usize)> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<Field<Document>>();
    let records = match values.next().transpose()? {
        Some(Field::Is(Document::One(keys))) => keys.read(id),
        Some(Field::Is(Document::Many(list))) => read_array(&list, id),
        _ => None,
    };
    let length = values.byte_offset();
    let Some(records) = records else {
        // Unknown keys were only skimmed.
        serde_json::from_slice::<Skip>(&text[..length])?;
        return Ok((vec![not_a_record()], length));
    };
    Ok((records, length))
}

fn read_array(list: &List<Keys, { limits::RECORDS }>, id: &str) -> Option<Vec<Record>> {
    let read = |(index, item): (usize, &Field<Keys>)| item.get()?.read(&format!("{id}-{}", index + 1));
    let found: Vec<_> = list.items.iter().enumerate().map(read).collect();
    found.iter().find(|records| records.is_some())?;
    if list.overflows() {
        let message = format!("the array has {} elements, but the limit is {}", list.len, limits::RECORDS);
        return Some(vec![Record::unusable(Code::TooLarge, message)]);
    }
    let placed = found.into_iter().enumerate().flat_map(|(index, records)| {
        let mut records = records.unwrap_or_else(|| vec![not_a_record()]);
        records.iter_mut().for_each(|record| record.place_within(&At::Root.index(index).into()));
        records
    });
    Some(placed.collect())
}

fn not_a_record() -> Record {
    Record::unusable(Code::NotARecord, "the JSON has neither a tziakcha record's keys nor a Tenhou log's")
}

/// Whether the text is one JSON value, such as the `null` that a server answers.
pub fn is_scalar(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

/// The code and message for a syntax error in `text`, which starts in `line`.
pub fn explain(text: &[u8], error: &serde_json::Error, line: usize) -> (Code, String) {
    let said = error.to_string();
    let reason = said.split(" at line ").next().unwrap_or_default();
    let place = format!("line {}, column {}", line + error.line().saturating_sub(1), error.column());
    // A file that is cut off within a character is cut off first of all.
    if error.is_eof() {
        (Code::Truncated, format!("the JSON is cut off at {place}"))
    } else if let Some(message) = not_unicode(text, line) {
        (Code::NotUnicode, message)
    } else if reason.contains("recursion limit") {
        (Code::TooDeep, format!("the JSON is nested deeper than the limit of {} levels", limits::NESTING))
    } else if ["surrogate", "hex escape", "unicode"].iter().any(|word| reason.contains(word)) {
        (Code::NotUnicode, format!("the text is not valid Unicode at {place}: half of a surrogate pair"))
    } else {
        (Code::BadJson, format!("the JSON is malformed at {place}: {reason}"))
    }
}

pub fn parse_only(text: &[u8]) {
    let values = serde_json::Deserializer::from_slice(text).into_iter::<Field<Document>>();
    values.map_while(Result::ok).for_each(|document| drop(std::hint::black_box(document)));
}
