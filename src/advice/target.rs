//! A winning hand within reach, as what it takes from the seat's tiles and what it lacks.

use arrayvec::ArrayVec;

use super::view::View;
use crate::model::{Counts, Fan, Kind};

/// A hand that lacks more is too far away to matter.
pub const MOST_NEEDS: usize = 9;

#[derive(Clone)]
pub struct Target {
    pub needs: ArrayVec<Need, MOST_NEEDS>,
    /// The held tiles that it has no use for.
    pub spare: Pile,
    pub shape: Shape,
    /// The points of its tiles alone: none for being concealed, for a wait or for how it is won.
    pub points: u16,
    /// Its largest fan.
    pub main_fan: Fan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Sets and a pair. If no set is whole in the hand, then calls could make a Melded Hand of it.
    Sets {
        holds_a_set: bool,
    },
    SevenPairs,
    /// Honours and knitted tiles, or thirteen orphans.
    Singles,
    /// Any of these that lacks one tile, counted exactly: its fan by how it is won, or 0 if they are too few.
    Ready {
        on_discard: u16,
        self_drawn: u16,
    },
}

/// A tile that a target lacks.
#[derive(Clone, Copy)]
pub struct Need {
    pub kind: Kind,
    /// How many earlier needs are of the same kind.
    pub copy: u8,
    /// The needs of one set or pair have the same number, and follow one another.
    pub part: u8,
    pub role: Role,
    /// Whether it would make an edge, closed or single wait if it came last.
    pub is_narrow_wait: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Chow,
    Pung,
    Pair,
    Single,
}

impl Target {
    pub fn missing(&self) -> Counts {
        self.needs.iter().map(|need| need.kind).collect()
    }

    /// Its points with those for the wait, if `last` comes last.
    #[inline]
    pub fn points_ending_on(&self, last: &Need, view: &View) -> u16 {
        let is_last_copy = matches!(last.role, Role::Chow | Role::Pung) && view.is_last_copy(last.kind);
        self.points
            + u16::from(last.is_narrow_wait)
            + u16::from(is_last_copy) * u16::from(Fan::LastTile.points())
    }

    /// Whether every set could be called, with `last` won on for the pair.
    #[inline]
    pub fn may_be_melded_hand(&self, last: &Need, view: &View) -> bool {
        last.role == Role::Pair
            && self.shape == Shape::Sets { holds_a_set: false }
            && !view.melds.iter().any(|set| set.is_concealed())
    }

    /// Whether some way of winning gives it enough fan.
    pub fn reaches_minimum(&self, view: &View) -> bool {
        let Shape::Sets { .. } = self.shape else {
            return matches!(self.shape, Shape::Ready { .. }) || self.points + 1 >= view.minimum_fan;
        };
        let self_drawn = if view.is_concealed() { Fan::FullyConcealedHand } else { Fan::SelfDrawn };
        let reaches = |points: u16, fan: Fan| points + u16::from(fan.points()) >= view.minimum_fan;
        self.needs.iter().any(|last| {
            let points = self.points_ending_on(last, view);
            reaches(points, self_drawn)
                || (points == 0 && reaches(0, Fan::ChickenHand))
                || (self.may_be_melded_hand(last, view) && reaches(self.points, Fan::MeldedHand))
        })
    }

    /// Its concealed tiles, given those that the seat holds.
    pub fn tiles(&self, hand: &Counts) -> Counts {
        let mut tiles = self.missing();
        Kind::all().for_each(|kind| tiles[kind] += hand[kind].min(4) - self.spare.copies(kind));
        tiles
    }
}

/// Up to four tiles of each kind, as a bit for each kind in four layers. Taking a chow is then one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pile([u64; 4]);

impl Pile {
    pub fn of(tiles: &Counts) -> Self {
        Self([0, 1, 2, 3].map(|layer| Kind::all().filter(|&kind| tiles[kind] > layer).map(bit).sum()))
    }

    /// Takes one tile of each of the kinds, and gives the bits of those that were not there.
    #[inline]
    pub fn take(&mut self, kinds: u64) -> u64 {
        let [first, second, third, fourth] = self.0;
        let lowered = |layer: u64, above: u64| layer & !kinds | above & kinds;
        self.0 = [lowered(first, second), lowered(second, third), lowered(third, fourth), lowered(fourth, 0)];
        kinds & !first
    }

    /// Takes so many tiles of one kind, and says how many of them were not there.
    #[inline]
    pub fn take_copies(&mut self, kind: Kind, copies: usize) -> usize {
        (0..copies).filter(|_| self.take(bit(kind)) != 0).count()
    }

    pub fn copies(&self, kind: Kind) -> u8 {
        self.0.iter().filter(|&&layer| layer & bit(kind) != 0).count() as u8
    }
}

pub const fn bit(kind: Kind) -> u64 {
    1 << kind.index()
}

pub fn kinds_of(mut bits: u64) -> impl Iterator<Item = Kind> {
    std::iter::from_fn(move || {
        let kind = Kind::new(bits.trailing_zeros() as u8)?;
        bits &= bits - 1;
        Some(kind)
    })
}
