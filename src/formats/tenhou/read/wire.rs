//! A Tenhou log's JSON, as it stands.

use serde::de::{IgnoredAny, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use crate::formats::field::{Field, Found, List, Object, Scalar, Shape, Text, skip_rest};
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
    fn take<A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "log" => {
                (self.log, self.wrapped) = match map.next_value()? {
                    Field::Is(Log::Hands(hands)) => (Field::Is(hands), None),
                    Field::Is(Log::Wrapped(log)) => (Field::Wrong(Found::Object), Some(log)),
                    Field::Wrong(found) => (Field::Wrong(found), None),
                    Field::Absent => (Field::Absent, None),
                }
            }
            "name" => self.names = map.next_value()?,
            "majo" => self.is_majojson = map.next_value::<IgnoredAny>().map(|_| true)?,
            _ if key == "rule" || self.others.len() < MOST_EXTRAS => {
                self.others.retain(|(earlier, _)| earlier != key);
                self.others.push((key.to_owned(), map.next_value()?));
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

    fn from_seq<A: SeqAccess<'de>>(seq: A) -> Result<Option<Self>, A::Error> {
        Ok(Hands::from_seq(seq)?.map(Self::Hands))
    }

    fn from_map<A: MapAccess<'de>>(map: A) -> Result<Option<Self>, A::Error> {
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

    fn from_seq<A: SeqAccess<'de>>(mut seq: A) -> Result<Option<Self>, A::Error> {
        let mut rows = Vec::with_capacity(Self::RESULT);
        while rows.len() < Self::RESULT {
            let Some(row) = seq.next_element()? else {
                return Ok(Some(Self { len: rows.len(), rows, result: Field::Absent }));
            };
            rows.push(row);
        }
        let Some(result) = seq.next_element()? else {
            return Ok(Some(Self { len: rows.len(), rows, result: Field::Absent }));
        };
        Ok(Some(Self { rows, result, len: Self::RESULT + 1 + skip_rest(&mut seq)? }))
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

    fn from_seq<A: SeqAccess<'de>>(seq: A) -> Result<Option<Self>, A::Error> {
        Ok(List::from_seq(seq)?.map(Self::Row))
    }
}
