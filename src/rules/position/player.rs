//! One seat's tiles.

use arrayvec::ArrayVec;

use super::Illegal;
use crate::model::{Counts, Kind, KindSet, Meld, MeldKind, Tile};

/// What one seat holds and has laid down.
#[derive(Clone, Debug)]
pub struct Player {
    /// The concealed tiles by [`Tile::index`].
    held: [u8; Tile::INDEXES],
    concealed: Counts,
    melds: ArrayVec<Meld, 4>,
    set_aside: ArrayVec<Tile, { Tile::FLOWERS as usize }>,
    pub(super) riichi: Option<Riichi>,
    pub(super) has_won_falsely: bool,
    pub(super) discarded: KindSet,
    pub(super) passed: KindSet,
}

/// A declared riichi.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Riichi {
    /// Whether it came with the player's first discard, before any meld.
    pub is_double: bool,
    /// Whether a win now would be ippatsu.
    pub is_ippatsu: bool,
    /// Whether play has gone on after the declaring discard, so that the deposit is paid.
    pub is_accepted: bool,
}

impl Player {
    pub(super) fn new(deal: &[Tile]) -> Self {
        let mut player = Self {
            held: [0; Tile::INDEXES],
            concealed: Counts::default(),
            melds: ArrayVec::new(),
            set_aside: ArrayVec::new(),
            riichi: None,
            has_won_falsely: false,
            discarded: KindSet::default(),
            passed: KindSet::default(),
        };
        deal.iter().for_each(|&tile| player.add(tile));
        player
    }

    /// The concealed tiles in order, with flowers and hidden tiles last.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        // Without a branch for each of the many tiles that are not held.
        let mut left =
            (0..Tile::INDEXES).fold(0_u128, |bits, index| bits | u128::from(self.held[index] > 0) << index);
        let different = std::iter::from_fn(move || {
            let tile = Tile::at(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(tile)
        });
        different.flat_map(|tile| std::iter::repeat_n(tile, self.count(tile).into()))
    }

    /// How many of the concealed tiles are that one. A red five is not a plain one here.
    pub const fn count(&self, tile: Tile) -> u8 {
        self.held[tile.index()]
    }

    /// The concealed tiles by kind: without flowers and hidden tiles, and with red fives as fives.
    pub const fn concealed(&self) -> &Counts {
        &self.concealed
    }

    /// Whether a flower is among the concealed tiles.
    pub fn holds_flower(&self) -> bool {
        (0..Tile::FLOWERS).filter_map(Tile::flower).any(|flower| self.count(flower) > 0)
    }

    /// Whether any concealed tile is hidden from this view.
    pub const fn is_hidden(&self) -> bool {
        self.count(Tile::HIDDEN) > 0
    }

    /// The melds, oldest first. An added kan stands in its pon's place.
    pub fn melds(&self) -> &[Meld] {
        &self.melds
    }

    /// The flowers, or at a table of three the Norths, that were set aside.
    pub fn set_aside(&self) -> &[Tile] {
        &self.set_aside
    }

    /// `None` until the player declares riichi.
    pub const fn riichi(&self) -> Option<Riichi> {
        self.riichi
    }

    /// Whether the player has declared a false win, and so only draws and discards.
    pub const fn has_won_falsely(&self) -> bool {
        self.has_won_falsely
    }

    /// The kinds that the player has discarded.
    pub const fn discarded(&self) -> KindSet {
        self.discarded
    }

    /// The kinds that others have offered since the player's last discard, or since their riichi.
    pub const fn passed(&self) -> KindSet {
        self.passed
    }

    /// Whether no meld took a discard.
    pub fn is_closed(&self) -> bool {
        self.melds.iter().all(|meld| meld.kind() == MeldKind::ClosedKan)
    }

    /// The pon that a tile of that kind could be added to.
    pub fn pon_of(&self, kind: Kind) -> Option<&Meld> {
        self.melds.iter().find(|meld| meld.kind() == MeldKind::Pon && meld.lowest() == kind)
    }

    #[inline]
    pub(super) fn add(&mut self, tile: Tile) {
        self.held[tile.index()] += 1;
        if let Some(kind) = tile.kind() {
            self.concealed[kind] += 1;
        }
    }

    /// A hidden tile can turn out to be any.
    #[inline]
    pub(super) fn remove(&mut self, tile: Tile) -> Result<(), Illegal> {
        let held = if self.count(tile) > 0 { tile } else { Tile::HIDDEN };
        self.held[held.index()] = self.count(held).checked_sub(1).ok_or(Illegal::NotHeld(tile))?;
        if let Some(kind) = held.kind() {
            self.concealed[kind] -= 1;
        }
        Ok(())
    }

    pub(super) fn put_aside(&mut self, tile: Tile) -> Result<(), Illegal> {
        if self.set_aside.is_full() {
            return Err(Illegal::NotHeld(tile));
        }
        self.remove(tile)?;
        self.set_aside.push(tile);
        Ok(())
    }

    /// The player after laying down the meld.
    pub(super) fn with_meld(&self, meld: Meld) -> Result<Self, Illegal> {
        let mut player = self.clone();
        if meld.kind() == MeldKind::AddedKan {
            let reds = |tiles: &mut dyn Iterator<Item = Tile>| tiles.filter(|tile| tile.is_red()).count();
            let pon = self.pon_of(meld.lowest()).ok_or(Illegal::NoPon)?;
            if reds(&mut pon.tiles()) != reds(&mut meld.rest().iter().copied()) {
                return Err(Illegal::NoPon);
            }
            player.remove(meld.tile())?;
            player.melds.iter_mut().filter(|old| *old == pon).take(1).for_each(|old| *old = meld);
            return Ok(player);
        }
        meld.rest().iter().try_for_each(|&tile| player.remove(tile))?;
        if meld.kind() == MeldKind::ClosedKan {
            player.remove(meld.tile())?;
        }
        player.melds.try_push(meld).map_err(|_| Illegal::NotHeld(meld.tile()))?;
        Ok(player)
    }

    pub(super) fn hide(&mut self) {
        let count = self.held.iter().sum();
        (self.held, self.concealed) = ([0; Tile::INDEXES], Counts::default());
        self.held[Tile::HIDDEN.index()] = count;
    }
}
