//! Typed JSON that survives a wrong type, so that every faulty field gets its own row.

mod parser;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

pub use parser::{Elements, Malformed, Members, Parsed, Parser, first_by_serde, first_value, only_value};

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
#[repr(u64)] // With a single byte, each field is copied in odd pieces that stall the processor.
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

    fn from_seq(_: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        Ok(None)
    }

    fn from_map(_: &mut Members<'_, 'de>) -> Parsed<Option<Self>> {
        Ok(None)
    }
}

/// Passes over any value. Unlike serde's `IgnoredAny`, it counts against the nesting limit.
impl Shape<'_> for () {
    const EXPECTED: &'static str = "anything";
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

    fn from_seq(seq: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        // Room for an ordinary list at once.
        let room = (MOST / 8).max(MOST.min(16)).min(6144 / size_of::<Field<T>>() + 1);
        let mut items = Vec::with_capacity(if seq.is_at_end() { 0 } else { room });
        while items.len() < MOST
            && let Some(item) = seq.next()?
        {
            items.push(item);
        }
        Ok(Some(Self { len: items.len() + seq.skip_rest()?, items }))
    }
}

/// An object with known keys.
pub trait Object<'de>: Default {
    /// Reads the value if the key is one of its own.
    fn take(&mut self, key: &[u8], json: &mut Parser<'de>) -> Parsed<bool>;
}

impl<'de, T: Object<'de>> Shape<'de> for T {
    const EXPECTED: &'static str = "an object";

    fn from_map(map: &mut Members<'_, 'de>) -> Parsed<Option<Self>> {
        let mut object = Self::default();
        while let Some(key) = map.next_key()? {
            if key.len() > limits::TEXT_BYTES || !object.take(&key, map.parser)? {
                map.parser.value::<()>()?;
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
            fn take(
                &mut self,
                key: &[u8],
                json: &mut $crate::formats::field::Parser<'de>,
            ) -> $crate::formats::field::Parsed<bool> {
                match key {
                    $(_ if key == $key.as_bytes() => self.$field = json.value()?,)*
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }
    };
}
pub(crate) use object;
