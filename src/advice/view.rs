//! What one seat knows, as plain counts.

use arrayvec::ArrayVec;

use crate::model::{Counts, Kind, McrRules, Meld, MeldKind, Seat, Tile};
use crate::rules::mcr::fan::{self, Circumstances, FanList, Set, WinningHand};
use crate::rules::{Position, mcr};

#[derive(Clone)]
pub struct View {
    /// The concealed tiles, without flowers.
    pub hand: Counts,
    pub melds: ArrayVec<Set, 4>,
    /// The tiles that may still come.
    pub unseen: Counts,
    /// The tiles that all players can see.
    pub open: Counts,
    /// The winds and the flowers, for a win on a plain discard.
    pub circumstances: Circumstances,
    pub minimum_fan: u16,
    /// How many draws the whole table has left, apart from the replacements for flowers.
    pub draws_left: usize,
    pub may_win: bool,
}

impl View {
    pub fn of(position: &Position, seat: Seat, rules: &McrRules) -> Self {
        let (player, seen) = (position.player(seat), position.seen_tiles(seat));
        let Circumstances { prevalent_wind, seat_wind, flowers, .. } = mcr::circumstances(position, seat);
        Self {
            hand: *player.concealed(),
            melds: player.melds().iter().map(|&meld| meld.into()).collect(),
            unseen: Counts(seen.0.map(|copies| 4_u8.saturating_sub(copies))),
            open: position.open_tiles(),
            circumstances: Circumstances { prevalent_wind, seat_wind, flowers, ..Circumstances::default() },
            minimum_fan: rules.minimum_fan,
            draws_left: position.tiles_left().saturating_sub(flowers_to_come(position, rules)),
            may_win: !player.has_won_falsely(),
        }
    }

    /// The view once the seat has laid down the meld.
    pub fn after(&self, meld: Meld) -> Self {
        let mut view = self.clone();
        let from_hand = match meld.kind() {
            MeldKind::AddedKan => {
                view.melds.retain(|set| *set != Set::Pung(meld.lowest()));
                &[meld.tile()][..]
            }
            MeldKind::ClosedKan => &[meld.tile(); 4],
            _ => meld.rest(),
        };
        for kind in from_hand.iter().filter_map(|tile| tile.kind()) {
            view.hand = view.hand.without(kind, 1);
            view.open[kind] += u8::from(meld.kind() != MeldKind::ClosedKan);
        }
        view.melds.push(meld.into());
        view
    }

    pub fn is_concealed(&self) -> bool {
        self.melds.iter().all(|set| set.is_concealed())
    }

    /// Whether a win on this kind would be on its last copy.
    pub fn is_last_copy(&self, kind: Kind) -> bool {
        self.open[kind] == 3
    }

    /// The fan of these concealed tiles with the seat's melds.
    pub fn count(&self, concealed: Counts, winning_tile: Kind, self_drawn: bool) -> Option<FanList> {
        let last_copy = self.is_last_copy(winning_tile);
        let hand = WinningHand { concealed, melds: &self.melds, winning_tile };
        fan::count(&hand, &Circumstances { self_drawn, last_copy, ..self.circumstances })
    }
}

/// How many flowers are still to be replaced, each by a tile of the wall.
fn flowers_to_come(position: &Position, rules: &McrRules) -> usize {
    let set_aside: usize = Seat::ALL.iter().map(|&seat| position.player(seat).set_aside().len()).sum();
    let discarded = position.discards().iter().filter(|discard| discard.tile.is_flower()).count();
    if rules.has_flowers { usize::from(Tile::FLOWERS).saturating_sub(set_aside + discarded) } else { 0 }
}
