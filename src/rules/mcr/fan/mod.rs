//! Counts the fan of a Chinese Official win from its tiles, as tziakcha does.
//!
//! A hand can often be read in several ways. [`count`] gives the fan of the best reading, and [`allows`]
//! says whether a list is that of any reading as good. Neither allocates.
//!
//! ```
//! use paipu::model::{Counts, Fan, Kind};
//! use paipu::rules::mcr::fan::{self, Circumstances, Set, WinningHand};
//!
//! let man = |rank: u8| Kind::new(rank - 1).unwrap();
//! let concealed: Counts = [4, 5, 6, 7, 8, 9].map(man).into_iter().chain([Kind::EAST; 2]).collect();
//! let melds = [Set::Chow(man(1)), Set::Pung(Kind::WHITE)];
//! let hand = WinningHand { concealed, melds: &melds, winning_tile: man(9) };
//!
//! let list = fan::count(&hand, &Circumstances::default()).unwrap();
//! assert_eq!(list.to_string(), "清龙 混一色 箭刻");
//! assert_eq!((list.total(), list.times(Fan::PureStraight)), (24, 1));
//! ```

mod body;
mod exclusions;
mod hand;
mod links;
mod list;
mod planned;
mod readings;
mod tiles;
mod wait;

pub use hand::{Circumstances, Set, WinningHand};
pub use list::FanList;
pub(crate) use planned::{Outline, PlannedSets};
pub(crate) use readings::KNITTED_STRAIGHTS;
pub(crate) use wait::in_set as wait_in_set;

use crate::model::{Fan, Kind};

/// The fan of the hand's best reading, or `None` if the tiles are no winning shape.
///
/// It gives none of the four blessings, as a table may not play them.
pub fn count(hand: &WinningHand, circumstances: &Circumstances) -> Option<FanList> {
    let mut best: Option<(u16, FanList)> = None;
    readings::each(hand, circumstances, &mut |list| {
        let total = list.total();
        if best.is_none_or(|(best_total, _)| total > best_total) {
            best = Some((total, list));
        }
    });
    best.map(|(_, list)| list)
}

/// Whether `listed`, each fan with how often it counts, is a best reading of the hand.
///
/// Where the site's practice is unknown, either list passes: with or without a blessing on the first turn,
/// and with or without [`Fan::OutWithReplacementTile`] after a flower.
pub fn allows(
    hand: &WinningHand,
    circumstances: &Circumstances,
    listed: impl IntoIterator<Item = (Fan, u16)>,
) -> bool {
    let Some(listed) = FanList::from_listed(listed) else { return false };
    let as_kong = Circumstances { kong: true, ..*circumstances };
    is_best_reading(hand, circumstances, listed)
        || (circumstances.flower_after_kong && is_best_reading(hand, &as_kong, listed))
        || is_blessed_reading(hand, circumstances, listed)
}

fn is_best_reading(hand: &WinningHand, circumstances: &Circumstances, listed: FanList) -> bool {
    let (mut found, mut best) = (false, 0);
    readings::each(hand, circumstances, &mut |list| {
        found |= list == listed;
        best = best.max(list.total());
    });
    found && listed.total() == best
}

/// Whether `listed` is one blessing that fits the win, and a best reading besides. The blessing may stand
/// in for the fan that say how the hand was won.
fn is_blessed_reading(hand: &WinningHand, circumstances: &Circumstances, mut listed: FanList) -> bool {
    use Fan::*;
    let blessings: &[Fan] = match (circumstances.seat_wind == Kind::EAST, circumstances.self_drawn) {
        _ if !circumstances.first_turn => &[],
        (true, true) => &[BlessingOfHeaven],
        (true, false) => &[],
        (false, true) => &[BlessingOfManTwo],
        (false, false) => &[BlessingOfEarth, BlessingOfManOne],
    };
    let Some(&blessing) = blessings.iter().find(|&&fan| listed.times(fan) > 0) else { return false };
    listed.remove_one(blessing);

    let best = count(hand, circumstances).map(|list| list.total());
    let mut found = false;
    readings::each(hand, circumstances, &mut |mut list| {
        let is_best = Some(list.total()) == best;
        for optional in [FullyConcealedHand, ConcealedHand, SelfDrawn, EdgeWait, ClosedWait, SingleWait] {
            if listed.times(optional) == 0 {
                list.remove_one(optional);
            }
        }
        found |= is_best && list == listed;
    });
    found
}
