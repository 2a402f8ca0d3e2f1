//! A Tenhou log's JSON, as it stands.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::formats::field::{
    Elements, Field, Found, List, Members, Object, Parsed, Parser, Scalar, Shape, Text,
};
use crate::limits;

/// Tenhou's own logs have a dozen keys of a few hundred bytes.
const MOST_EXTRAS: usize = 64;

#[derive(Default)]
pub struct Document<'a> {
    pub log: Field<Hands<'a>>,
    /// What `log` holds if it is an object.
    pub wrapped: Option<Box<Self>>,
    pub names: Field<List<Text<'a>, 4>>,
    pub is_majojson: bool,
    /// Every other key, `rule` among them.
    pub others: Vec<(String, &'a RawValue)>,
}

impl<'de> Object<'de> for Document<'de> {
    fn take(&mut self, key: &[u8], json: &mut Parser<'de>) -> Parsed<bool> {
        match key {
            b"log" => {
                (self.log, self.wrapped) = match json.value()? {
                    Field::Is(Log::Hands(hands)) => (Field::Is(hands), None),
                    Field::Is(Log::Wrapped(log)) => (Field::Wrong(Found::Object), Some(log)),
                    Field::Wrong(found) => (Field::Wrong(found), None),
                    Field::Absent => (Field::Absent, None),
                }
            }
            b"name" => self.names = json.value()?,
            b"majo" => self.is_majojson = json.value_by_serde::<IgnoredAny>().map(|_| true)?,
            _ if key == b"rule" || self.others.len() < MOST_EXTRAS => {
                let key = String::from_utf8_lossy(key).into_owned();
                self.others.retain(|(earlier, _)| *earlier != key);
                self.others.push((key, json.value_by_serde()?));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

type Hands<'a> = List<WireHand<'a>, { limits::HANDS }>;

/// The value of `log`.
enum Log<'a> {
    Hands(Hands<'a>),
    Wrapped(Box<Document<'a>>),
}

impl<'de> Shape<'de> for Log<'de> {
    const EXPECTED: &'static str = Hands::EXPECTED;

    fn from_seq(seq: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        Ok(Hands::from_seq(seq)?.map(Self::Hands))
    }

    fn from_map(map: &mut Members<'_, 'de>) -> Parsed<Option<Self>> {
        Ok(Document::from_map(map)?.map(|log| Self::Wrapped(Box::new(log))))
    }
}

pub type Row<'a> = List<Scalar<'a>, { limits::MOVES_PER_PLAYER }>;

pub struct WireHand<'a> {
    /// All elements before the result.
    pub rows: Vec<Field<Row<'a>>>,
    pub result: Field<List<ResultPart<'a>, 9>>,
    pub len: usize,
}

impl WireHand<'_> {
    pub const ROUND: usize = 0;
    pub const SCORES: usize = 1;
    pub const INDICATORS: usize = 2;
    pub const URA: usize = 3;
    pub const RESULT: usize = 16;

    /// A seat's starting tiles; its takes and its discards follow them.
    pub const fn deal(seat: crate::model::Seat) -> usize {
        4 + 3 * seat.index()
    }
}

impl<'de> Shape<'de> for WireHand<'de> {
    const EXPECTED: &'static str = "an array of 17 elements";

    fn from_seq(seq: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        let mut rows = Vec::with_capacity(Self::RESULT);
        while rows.len() < Self::RESULT {
            let Some(row) = seq.next()? else {
                return Ok(Some(Self { len: rows.len(), rows, result: Field::Absent }));
            };
            rows.push(row);
        }
        let Some(result) = seq.next()? else {
            return Ok(Some(Self { len: rows.len(), rows, result: Field::Absent }));
        };
        Ok(Some(Self { rows, result, len: Self::RESULT + 1 + seq.skip_rest()? }))
    }
}

pub enum ResultPart<'a> {
    Name(Text<'a>),
    Row(List<Scalar<'a>, 64>),
}

impl<'de> Shape<'de> for ResultPart<'de> {
    const EXPECTED: &'static str = "a string or an array";

    fn from_text(text: Text<'de>) -> Option<Self> {
        Some(Self::Name(text))
    }

    fn from_seq(seq: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        Ok(List::from_seq(seq)?.map(Self::Row))
    }
}
