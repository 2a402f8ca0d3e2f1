//! Places at the table.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A place in turn order, 0 to 3. Which of them deals is up to each [`Hand`](super::Hand).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u8")]
pub struct Seat(u8);

impl Seat {
    /// The seats of a table of four.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// `None` unless it is from 0 to 3.
    pub fn new(index: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(index).ok()?).copied()
    }

    /// From 0 to 3.
    pub const fn index(self) -> usize {
        (self.0 & 3) as usize
    }

    /// The seat that plays so many turns later at a table of four.
    pub const fn plus(self, turns: u8) -> Self {
        Self(self.0.wrapping_add(turns) & 3)
    }

    /// How many turns after `other` this seat plays: 1 when `other` sits on its left.
    pub const fn turns_after(self, other: Self) -> u8 {
        self.0.wrapping_sub(other.0) & 3
    }
}

/// Counts round the table.
impl From<u8> for Seat {
    fn from(turns: u8) -> Self {
        Self(turns & 3)
    }
}

/// One value for each seat. At a table of three the last is not used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BySeat<T>(pub [T; 4]);

impl<T> BySeat<T> {
    /// Asks for each seat's value in turn.
    pub fn from_fn(value: impl FnMut(Seat) -> T) -> Self {
        Self(Seat::ALL.map(value))
    }

    /// Moves each value so many seats on.
    pub fn rotated(mut self, turns: u8) -> Self {
        self.0.rotate_right(usize::from(turns & 3));
        self
    }
}

impl<T> BySeat<Option<T>> {
    /// All four values, if none is missing.
    pub fn complete(self) -> Option<BySeat<T>> {
        let [a, b, c, d] = self.0;
        Some(BySeat([a?, b?, c?, d?]))
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
