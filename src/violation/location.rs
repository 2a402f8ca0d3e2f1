//! Places in an input.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in an input. It prints as `step.a[37]`, `line 4: log[3][8][5]` or `byte 1203`, and as nothing
/// for the whole input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The line in which the document starts, from 1, if its file has several.
    pub line: Option<usize>,
    /// The way to a value of a JSON document.
    pub path: Vec<PathStep>,
    /// The offset of an XML element in the unpacked text.
    pub byte: Option<u64>,
}

/// One step into a JSON value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathStep {
    /// To an object's member.
    Key(String),
    /// To an array's element, from 0.
    Index(usize),
}

impl Location {
    /// The whole input.
    pub const WHOLE: Self = Self { line: None, path: Vec::new(), byte: None };

    /// The document that starts in that line.
    pub const fn line(line: usize) -> Self {
        Self { line: Some(line), path: Vec::new(), byte: None }
    }

    /// The XML element at that offset.
    pub const fn byte(offset: u64) -> Self {
        Self { line: None, path: Vec::new(), byte: Some(offset) }
    }

    /// Whether it names no part of the input.
    pub fn is_whole(&self) -> bool {
        *self == Self::WHOLE
    }

    /// Turns a place in a document into a place in its file, where the document stands at `outer`.
    pub(crate) fn place_within(&mut self, outer: &Self) {
        self.line = self.line.or(outer.line);
        self.path.splice(..0, outer.path.iter().cloned());
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            let is_all = self.path.is_empty() && self.byte.is_none();
            write!(f, "line {line}{}", if is_all { "" } else { ": " })?;
        }
        for (depth, step) in self.path.iter().enumerate() {
            match step {
                PathStep::Key(key) => write!(f, "{}{key}", if depth == 0 { "" } else { "." })?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        self.byte.map_or(Ok(()), |offset| write!(f, "byte {offset}"))
    }
}

/// A reader's way to the value that it is reading. It lives on the stack, and so costs nothing until a
/// violation makes a [`Location`] of it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum At<'a> {
    Root,
    Key(&'a Self, &'a str),
    Index(&'a Self, usize),
}

impl<'a> At<'a> {
    /// A member of the document itself.
    pub const fn top(key: &'a str) -> Self {
        Self::Key(&Self::Root, key)
    }

    pub const fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }

    pub const fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }
}

impl From<At<'_>> for Location {
    fn from(at: At) -> Self {
        let (outer, step) = match at {
            At::Root => return Self::WHOLE,
            At::Key(outer, key) => (outer, PathStep::Key(key.into())),
            At::Index(outer, index) => (outer, PathStep::Index(index)),
        };
        let mut location = Self::from(*outer);
        location.path.push(step);
        location
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_prints_from_the_outside_in() {
        let mut location = Location::from(At::top("step").key("a").index(37));
        assert_eq!(location.to_string(), "step.a[37]");
        location.place_within(&At::Root.index(2).into());
        location.place_within(&Location::line(4));
        assert_eq!(location.to_string(), "line 4: [2].step.a[37]");
        assert_eq!(
            [Location::WHOLE, Location::line(4), Location::byte(9)].map(|at| at.to_string()),
            ["", "line 4", "byte 9"]
        );
    }
}
