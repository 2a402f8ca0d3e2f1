//! Numbers a hand's discards, and each two of them, so that all that a target can spare is one set of bits.

use arrayvec::ArrayVec;

use super::target::Pile;
use super::view::View;
use crate::model::Kind;

const FULL_HAND: usize = 14;

/// A bit for each discard at its number, and for each two at [`Discards::both`].
pub type Cases = u128;

pub struct Discards {
    /// `None` is a place that no target has a use for: that of a flower, of a fifth copy, which stands in
    /// for one, or of the tile that is yet to be drawn. To pass is to discard it.
    kinds: ArrayVec<Option<Kind>, FULL_HAND>,
    free_places: u8,
}

impl Discards {
    pub fn of(view: &View) -> Self {
        let usable: usize = view.hand.0.iter().map(|&copies| usize::from(copies.min(4))).sum();
        let free_places = (FULL_HAND - 3 * view.melds.len()).saturating_sub(usable) as u8;
        let kinds = view.hand.kinds().map(Some).chain((free_places > 0).then_some(None)).collect();
        Self { kinds, free_places }
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    pub fn number(&self, discard: Option<Kind>) -> Option<usize> {
        self.kinds.iter().position(|&kind| kind == discard)
    }

    /// The number of two discards in either order.
    pub fn both(first: usize, second: usize) -> usize {
        let (low, high) = (first.min(second), first.max(second));
        FULL_HAND + high * (high + 1) / 2 + low
    }

    /// That discard, alone and with each other one.
    pub fn starting_with(&self, first: usize) -> Cases {
        (0..self.count()).fold(1 << first, |cases, second| cases | 1 << Self::both(first, second))
    }

    /// The discards, and each two, that can be made from `spare`.
    pub fn within(&self, spare: &Pile) -> Cases {
        let (mut cases, mut so_far) = (0, 0);
        for (number, kind) in self.kinds.iter().enumerate() {
            let copies = kind.map_or(self.free_places, |kind| spare.copies(kind));
            if copies > 0 {
                let partners = so_far | Cases::from(copies > 1) << number;
                cases |= partners << Self::both(number, 0);
                so_far |= 1 << number;
            }
        }
        cases | so_far
    }
}

pub fn numbers(mut cases: Cases) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (cases != 0).then(|| cases.trailing_zeros() as usize)?;
        cases &= cases - 1;
        Some(number)
    })
}
