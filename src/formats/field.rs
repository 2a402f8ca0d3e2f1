//! Typed JSON that survives a wrong type, so that every faulty field gets its own row.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::limits;
use crate::violation::{At, Code, Violations};

pub type Text<'a> = Cow<'a, str>;

/// `null` counts as absent.
#[derive(Clone, Copy, Debug, Default)]
pub enum Field<T> {
    #[default]
    Absent,
    Wrong(Found),
    Is(T),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Boolean,
    Number,
    Fraction,
    String,
    LongString,
    Array,
    Object,
}

impl Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LongString => return write!(f, "a string past the limit of {} bytes", limits::TEXT_BYTES),
            Self::Boolean => "true or false",
            Self::Number => "a number",
            Self::Fraction => "a fraction or a huge number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        })
    }
}

/// A type that takes some kinds of JSON value, and passes over the others.
pub trait Shape<'de>: Sized {
    const EXPECTED: &'static str;
    /// The longest string that it takes. Names and ids are copied into many files and rows.
    const TEXT_BYTES: usize = limits::TEXT_BYTES;

    fn from_bool(_: bool) -> Option<Self> {
        None
    }

    fn from_int(_: i64) -> Option<Self> {
        None
    }

    fn from_text(_: Text<'de>) -> Option<Self> {
        None
    }

    #[cold]
    fn from_seq<A: SeqAccess<'de>>(mut seq: A) -> Result<Option<Self>, A::Error> {
        skip_rest(&mut seq).map(|_| None)
    }

    #[cold]
    fn from_map<A: MapAccess<'de>>(mut map: A) -> Result<Option<Self>, A::Error> {
        while map.next_entry::<Skip, Skip>()?.is_some() {}
        Ok(None)
    }
}

/// Any value. Unlike serde's `IgnoredAny`, it counts against the nesting limit.
pub type Skip = Field<()>;

impl Shape<'_> for () {
    const EXPECTED: &'static str = "anything";
}

/// Returns how many elements were left.
pub fn skip_rest<'de, A: SeqAccess<'de>>(seq: &mut A) -> Result<usize, A::Error> {
    let mut count = 0;
    while seq.next_element::<Skip>()?.is_some() {
        count += 1;
    }
    Ok(count)
}

impl<'de, T: Shape<'de>> Field<T> {
    pub fn get(&self) -> Option<&T> {
        match self {
            Self::Is(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    /// "found a string, but expected a whole number".
    pub fn mismatch(&self) -> String {
        match self {
            Self::Wrong(found) => format!("found {found}, but expected {}", T::EXPECTED),
            _ => format!("found nothing, but expected {}", T::EXPECTED),
        }
    }

    /// The value, or a violation.
    #[inline]
    pub fn required(&self, at: At, out: &mut Violations) -> Option<&T> {
        match self {
            Self::Is(value) => Some(value),
            Self::Absent => out.refuse(Code::MissingField, at, self.mismatch()),
            Self::Wrong(_) => out.refuse(Code::WrongType, at, self.mismatch()),
        }
    }

    /// Like `required`, but it may be absent.
    pub fn optional(&self, at: At, out: &mut Violations) -> Option<&T> {
        if self.is_present() { self.required(at, out) } else { None }
    }
}

impl Field<i64> {
    /// A number that may be absent.
    pub fn within(&self, range: RangeInclusive<i32>, at: At, out: &mut Violations) -> Option<i32> {
        let &found = self.optional(at, out)?;
        i32::try_from(found).ok().filter(|number| range.contains(number)).or_else(|| {
            let message = format_args!("found {found}, but expected {} to {}", range.start(), range.end());
            out.refuse(Code::WrongType, at, message)
        })
    }
}

impl<'de, T: Shape<'de>> Deserialize<'de> for Field<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldVisitor(PhantomData))
    }
}

struct FieldVisitor<T>(PhantomData<T>);

#[inline]
fn or_wrong<T>(value: Option<T>, found: Found) -> Field<T> {
    value.map_or(Field::Wrong(found), Field::Is)
}

#[inline]
fn string<'de, T: Shape<'de>>(text: Text<'de>) -> Field<T> {
    if text.len() > T::TEXT_BYTES {
        return Field::Wrong(Found::LongString);
    }
    or_wrong(T::from_text(text), Found::String)
}

impl<'de, T: Shape<'de>> Visitor<'de> for FieldVisitor<T> {
    type Value = Field<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Field::Absent)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(or_wrong(T::from_bool(value), Found::Boolean))
    }

    #[inline]
    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(or_wrong(T::from_int(value), Found::Number))
    }

    #[inline]
    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(i64::try_from(value)
            .map_or(Field::Wrong(Found::Fraction), |int| or_wrong(T::from_int(int), Found::Number)))
    }

    /// Spreadsheets and data frames write 8 as 8.0.
    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        let is_whole = value.fract() == 0.0 && value.abs() < 1e15;
        Ok(if is_whole {
            or_wrong(T::from_int(value as i64), Found::Number)
        } else {
            Field::Wrong(Found::Fraction)
        })
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(string(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(string(text.to_owned().into()))
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        T::from_seq(seq).map(|value| or_wrong(value, Found::Array))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::from_map(map).map(|value| or_wrong(value, Found::Object))
    }
}

impl Shape<'_> for i64 {
    const EXPECTED: &'static str = "a whole number";

    #[inline]
    fn from_int(value: i64) -> Option<Self> {
        Some(value)
    }
}

impl Shape<'_> for bool {
    const EXPECTED: &'static str = "0, 1, true or false";

    fn from_bool(value: bool) -> Option<Self> {
        Some(value)
    }

    fn from_int(value: i64) -> Option<Self> {
        Some(value != 0)
    }
}

impl<'de> Shape<'de> for Text<'de> {
    const EXPECTED: &'static str = "a string";

    fn from_text(text: Text<'de>) -> Option<Self> {
        Some(text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar<'a> {
    Int(i64),
    Text(Text<'a>),
}

impl<'de> Shape<'de> for Scalar<'de> {
    const EXPECTED: &'static str = "a whole number or a string";

    #[inline]
    fn from_int(value: i64) -> Option<Self> {
        Some(Self::Int(value))
    }

    fn from_text(text: Text<'de>) -> Option<Self> {
        Some(Self::Text(text))
    }
}

impl Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// An array of which at most `MOST` elements are kept, so that a huge one costs no memory.
#[derive(Debug)]
pub struct List<T, const MOST: usize> {
    pub items: Vec<Field<T>>,
    /// With the elements that were not kept.
    pub len: usize,
}

impl<T, const MOST: usize> List<T, MOST> {
    pub fn overflows(&self) -> bool {
        self.len > MOST
    }
}

impl<'de, T: Shape<'de>, const MOST: usize> Shape<'de> for List<T, MOST> {
    const EXPECTED: &'static str = "an array";

    fn from_seq<A: SeqAccess<'de>>(mut seq: A) -> Result<Option<Self>, A::Error> {
        let mut items = Vec::new();
        while items.len() < MOST {
            let Some(item) = seq.next_element()? else { return Ok(Some(Self { len: items.len(), items })) };
            if items.is_empty() {
                // Room for an ordinary list at once.
                items.reserve_exact((MOST / 8).max(MOST.min(16)).min(6144 / size_of::<Field<T>>() + 1));
            }
            items.push(item);
        }
        Ok(Some(Self { items, len: MOST + skip_rest(&mut seq)? }))
    }
}

/// An object with known keys.
pub trait Object<'de>: Default {
    /// Reads the value if the key is one of its own.
    fn take<A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>;
}

impl<'de, T: Object<'de>> Shape<'de> for T {
    const EXPECTED: &'static str = "an object";

    fn from_map<A: MapAccess<'de>>(mut map: A) -> Result<Option<Self>, A::Error> {
        let mut object = Self::default();
        while let Some(key) = map.next_key::<Field<Text>>()? {
            let is_taken = key.get().map_or(Ok(false), |key| object.take(key, &mut map))?;
            if !is_taken {
                map.next_value::<Skip>()?;
            }
        }
        Ok(Some(object))
    }
}

/// Declares a struct of [`Field`]s, each under its JSON key.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident $(<$life:lifetime>)? { $($field:ident $key:literal: $shape:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Default)]
        pub struct $name$(<$life>)? {
            $(pub $field: $crate::formats::field::Field<$shape>,)*
        }

        impl<'de> $crate::formats::field::Object<'de> for $name$(<$life>)? {
            fn take<A: serde::de::MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
                match key {
                    $($key => self.$field = map.next_value()?,)*
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }
    };
}
pub(crate) use object;
