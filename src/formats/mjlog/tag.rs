//! One element, and the numbers in its attributes.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use quick_xml::events::BytesStart;

use crate::limits;
use crate::model::{Kind, Seat, Tile};
use crate::violation::{Code, Location, Violation, excerpt};

/// One of the 136 physical tiles: four ids to a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileId(u8);

impl TileId {
    pub const COUNT: usize = 136;

    pub fn new(id: u32) -> Option<Self> {
        u8::try_from(id).ok().filter(|&id| usize::from(id) < Self::COUNT).map(Self)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The first copy of each five is the red one.
    pub fn face(self, has_red_fives: bool) -> Tile {
        let kind = Kind::new(self.0 / 4).unwrap_or(Kind::EAST);
        let red = if has_red_fives && matches!(self.0, 16 | 52 | 88) { Tile::red(kind) } else { None };
        red.unwrap_or(Tile::plain(kind))
    }
}

pub struct Tag<'a> {
    element: &'a BytesStart<'a>,
    name: &'a str,
    pub offset: u64,
}

/// An element's attributes, parsed once.
pub struct Attributes<'a> {
    tag: &'a Tag<'a>,
    values: arrayvec::ArrayVec<(&'a str, Cow<'a, str>), 24>,
}

impl<'a> Tag<'a> {
    pub fn new(element: &'a BytesStart<'a>, offset: u64) -> Self {
        Self { element, name: element.name().into_inner(), offset }
    }

    #[inline]
    pub fn name(&self) -> &'a str {
        self.name
    }

    #[cold]
    pub fn violation(&self, code: Code, message: impl Display) -> Violation {
        Violation::new(code, Location::byte(self.offset), message.to_string())
    }

    pub fn tile(&self, id: u32) -> Result<TileId, Violation> {
        TileId::new(id).ok_or_else(|| {
            self.violation(Code::UnknownTile, format_args!("found the tile id {id}, but expected 0 to 135"))
        })
    }

    pub fn attributes(&self) -> Result<Attributes<'_>, Violation> {
        let mut values = arrayvec::ArrayVec::new();
        // Logs of 2010 repeat `owari`.
        for attribute in self.element.attributes().with_checks(false).take(values.capacity()) {
            let attribute = attribute.map_err(|error| {
                self.violation(Code::BadXml, format_args!("the XML is malformed: {error}"))
            })?;
            // Names are percent-encoded, which takes three bytes for one.
            if attribute.value.len() > 3 * limits::TEXT_BYTES {
                let (key, length) = (excerpt(attribute.key.into_inner()), attribute.value.len());
                let message =
                    format_args!("{key} has {length} bytes, but the limit is {}", 3 * limits::TEXT_BYTES);
                return Err(self.violation(Code::TooLarge, message));
            }
            values.push((attribute.key.into_inner(), attribute.value));
        }
        Ok(Attributes { tag: self, values })
    }
}

impl Attributes<'_> {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(name, _)| *name == key).map(|(_, value)| &**value)
    }

    #[cold]
    pub fn wrong(&self, key: &str, expected: impl Display) -> Violation {
        let name = self.tag.name();
        match self.get(key) {
            Some(found) => self.tag.violation(
                Code::WrongType,
                format_args!("{name} has {key}={}, but expected {expected}", excerpt(found)),
            ),
            None => self
                .tag
                .violation(Code::MissingField, format_args!("{name} has no {key}, but expected {expected}")),
        }
    }

    /// The comma-separated parts; none if the attribute is absent or empty.
    pub fn parts(&self, key: &str) -> impl Iterator<Item = &str> {
        // For parts this short, an array is a faster pattern than a character.
        self.get(key).unwrap_or_default().split_terminator([','])
    }

    pub fn list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, Violation> {
        let mut numbers = Vec::with_capacity(16);
        for part in self.parts(key) {
            numbers.push(part.parse().map_err(|_| self.wrong(key, "numbers"))?);
        }
        Ok(numbers)
    }

    /// The first `N` numbers.
    pub fn numbers<T: FromStr, const N: usize>(&self, key: &str) -> Result<[T; N], Violation> {
        let numbers: arrayvec::ArrayVec<T, N> =
            self.parts(key).take(N).map_while(|part| part.parse().ok()).collect();
        numbers.into_inner().map_err(|_| self.wrong(key, format_args!("{N} whole numbers within range")))
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T, Violation> {
        self.get(key)
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| self.wrong(key, "a whole number within range"))
    }

    pub fn seat(&self, key: &str) -> Result<Seat, Violation> {
        Seat::new(self.number(key)?).ok_or_else(|| self.wrong(key, "a seat from 0 to 3"))
    }

    pub fn tile(&self, id: u32) -> Result<TileId, Violation> {
        self.tag.tile(id)
    }
}
