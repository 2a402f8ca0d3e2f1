//! Sets and lists of fan.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use super::exclusions;
use crate::model::Fan;

/// A set of fan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct FanSet(u128);

impl FanSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self::of(&Fan::ALL);

    pub const fn of(mut members: &[Fan]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = members {
            bits |= 1 << first.index();
            members = rest;
        }
        Self(bits)
    }

    pub const fn contains(self, fan: Fan) -> bool {
        self.0 >> fan.index() & 1 == 1
    }

    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Fan> {
        static ALL: [Fan; Fan::ALL.len()] = Fan::ALL;
        std::iter::from_fn(move || {
            let first = *ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl From<Fan> for FanSet {
    fn from(fan: Fan) -> Self {
        Self(1 << fan.index())
    }
}

impl FromIterator<Fan> for FanSet {
    fn from_iter<I: IntoIterator<Item = Fan>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, fan| set | fan.into())
    }
}

impl BitOr for FanSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for FanSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The fan of a hand, each with how often it counts.
#[derive(Clone, Copy)]
pub struct FanList {
    present: FanSet,
    /// How often each present fan counts beyond the first time.
    repeats: [u8; Fan::ALL.len()],
}

impl FanList {
    /// Each fan with how often it counts, in the order of [`Fan::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = (Fan, u8)> {
        self.present.iter().map(|fan| (fan, self.repeats[fan.index()].saturating_add(1)))
    }

    /// How often `fan` counts.
    pub fn times(&self, fan: Fan) -> u8 {
        if self.present.contains(fan) { self.repeats[fan.index()].saturating_add(1) } else { 0 }
    }

    /// The points of all fan, flowers included.
    pub fn total(&self) -> u16 {
        self.iter().map(|(fan, times)| u16::from(fan.points()) * u16::from(times)).sum()
    }

    /// The points that count toward the minimum.
    pub fn total_without_flowers(&self) -> u16 {
        self.total() - u16::from(self.times(Fan::FlowerTiles))
    }

    /// `None` if a fan is listed more often than any hand has it.
    pub(super) fn from_listed(listed: impl IntoIterator<Item = (Fan, u16)>) -> Option<Self> {
        const MOST: u8 = 8;
        let mut list = Self::default();
        for (fan, times) in listed {
            let times = u8::try_from(times).ok().filter(|&times| times <= MOST - list.times(fan))?;
            list.add_times(fan, times);
        }
        Some(list)
    }

    pub(super) fn add(&mut self, fan: Fan) {
        self.add_times(fan, 1);
    }

    pub(super) fn add_if(&mut self, applies: bool, fan: Fan) {
        self.add_times(fan, applies.into());
    }

    pub(super) fn add_times(&mut self, fan: Fan, times: u8) {
        if times > 0 {
            self.repeats[fan.index()] = self.times(fan).saturating_add(times - 1);
            self.present = self.present | fan.into();
        }
    }

    /// Adds fan that count only once.
    pub(super) fn add_all(&mut self, members: FanSet) {
        self.present = self.present | members;
    }

    pub(super) fn remove_one(&mut self, fan: Fan) {
        match self.times(fan) {
            0 | 1 => self.present = self.present.without(fan.into()),
            _ => self.repeats[fan.index()] -= 1,
        }
    }

    /// Drops each fan that another one excludes.
    pub(super) fn apply_exclusions(&mut self) {
        self.present = self.present.iter().map(exclusions::of).fold(self.present, FanSet::without);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.present == FanSet::EMPTY
    }
}

impl Default for FanList {
    fn default() -> Self {
        Self { present: FanSet::EMPTY, repeats: [0; Fan::ALL.len()] }
    }
}

impl PartialEq for FanList {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for FanList {}

impl Extend<Fan> for FanList {
    fn extend<I: IntoIterator<Item = Fan>>(&mut self, more: I) {
        more.into_iter().for_each(|fan| self.add(fan));
    }
}

/// The Chinese names: `平和 喜相逢×2 老少副`.
impl fmt::Display for FanList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, (fan, times)) in self.iter().enumerate() {
            write!(f, "{}{fan}", if place == 0 { "" } else { " " })?;
            if times > 1 {
                write!(f, "×{times}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for FanList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
