//! The fan of a hand's four sets, and what its pair adds to them. The links are counted apart.

use super::hand::{Circumstances, Set};
use super::list::FanList;
use super::tiles::Common;
use crate::model::Fan::{self, *};
use crate::model::{Counts, Kind};

/// A winning hand without its pair.
pub struct Body {
    /// The fan that hold whatever the pair.
    pub list: FanList,
    common: Common,
    /// A kong counts as three here, as it makes no Tile Hog.
    tiles: Counts,
    wind_pungs: u8,
    dragon_pungs: u8,
    /// The fan that a pair of fives adds, with that five.
    terminal_chows: Option<(Fan, Kind)>,
}

impl Body {
    /// `sets` are four, or one beside the nine tiles of `knitted`. `concealed_pungs` leaves out kongs.
    pub fn new(sets: &[Set], knitted: &[Kind], concealed_pungs: u8, circumstances: &Circumstances) -> Self {
        let mut body = Self {
            list: FanList::default(),
            common: if knitted.is_empty() { Common::ANYTHING } else { Common::KNITTED },
            tiles: knitted.iter().copied().collect(),
            wind_pungs: 0,
            dragon_pungs: 0,
            terminal_chows: terminal_chows(sets),
        };
        for &set in sets {
            body.common = body.common & Common::of_set(set);
            for kind in set.kinds().take(3) {
                body.tiles[kind] += 1;
                body.list.add_if(body.tiles[kind] == 4, TileHog);
            }
        }
        body.list.add_if(!knitted.is_empty(), KnittedStraight);
        body.count_pungs(sets, circumstances);
        body.count_kongs(sets, concealed_pungs);
        body
    }

    fn count_pungs(&mut self, sets: &[Set], circumstances: &Circumstances) {
        let mut plain_winds = 0;
        for kind in sets.iter().filter(|set| !set.is_chow()).map(|set| set.lowest()) {
            if kind >= Kind::WHITE {
                self.dragon_pungs += 1;
            } else if kind.is_honour() {
                let (prevalent, own) =
                    (kind == circumstances.prevalent_wind, kind == circumstances.seat_wind);
                self.list.add_if(prevalent, PrevalentWind);
                self.list.add_if(own, SeatWind);
                self.wind_pungs += 1;
                plain_winds += u8::from(!prevalent && !own);
            } else {
                self.list.add_if(kind.is_orphan(), PungOfTerminalsOrHonours);
            }
        }
        // An honour pung that makes a fan of its own does not count again as a plain one.
        if self.wind_pungs < 3 {
            self.list.add_times(PungOfTerminalsOrHonours, plain_winds);
        }
    }

    fn count_kongs(&mut self, sets: &[Set], concealed_pungs: u8) {
        let melded = sets.iter().filter(|set| matches!(set, Set::Kong(_))).count();
        let concealed = sets.iter().filter(|set| matches!(set, Set::ConcealedKong(_))).count();
        self.list.extend(match (melded, concealed) {
            (0, 0) => None,
            (1, 0) => Some(MeldedKong),
            (0, 1) => Some(ConcealedKong),
            (2, 0) => Some(TwoMeldedKongs),
            (1, 1) => Some(MeldedAndConcealedKongs),
            (0, 2) => Some(TwoConcealedKongs),
            _ if melded + concealed == 3 => Some(ThreeKongs),
            _ => Some(FourKongs),
        });
        self.list.extend(match usize::from(concealed_pungs) + concealed {
            0 | 1 => None,
            2 => Some(TwoConcealedPungs),
            3 => Some(ThreeConcealedPungs),
            _ => Some(FourConcealedPungs),
        });
    }

    /// The fan with this pair, before any is excluded.
    pub fn with_pair(&self, pair: Kind) -> FanList {
        let mut list = self.list;
        list.add_all((self.common & Common::of_pair(pair)).fan());
        list.add_if(self.tiles[pair] == 2, TileHog);
        list.extend(match self.wind_pungs {
            0..=2 => None,
            3 if pair.is_honour() && pair < Kind::WHITE => Some(LittleFourWinds),
            3 => Some(BigThreeWinds),
            _ => Some(BigFourWinds),
        });
        list.extend(match self.dragon_pungs {
            0 => None,
            1 => Some(DragonPung),
            2 if pair >= Kind::WHITE => Some(LittleThreeDragons),
            2 => Some(TwoDragonPungs),
            _ => Some(BigThreeDragons),
        });
        list.extend(self.terminal_chows.filter(|&(_, five)| five == pair).map(|(fan, _)| fan));
        list
    }
}

/// If the sets are 123 and 789 twice, the fan that they make with the right five for a pair.
fn terminal_chows(sets: &[Set]) -> Option<(Fan, Kind)> {
    if sets.len() != 4 || !sets.iter().all(|set| set.is_chow() && matches!(set.lowest().rank(), 1 | 7)) {
        return None;
    }
    let mut lowest: [Kind; 4] = std::array::from_fn(|place| sets[place].lowest());
    lowest.sort_unstable_by_key(|kind| (kind.rank(), kind.suit()));
    let [first, second, first_high, second_high] = lowest;
    if first.shifted(6) != Some(first_high) || second.shifted(6) != Some(second_high) {
        None
    } else if first == second {
        Some((PureTerminalChows, first.shifted(4)?))
    } else {
        let third_suit = 3 - first.suit() - second.suit();
        Some((ThreeSuitedTerminalChows, Kind::new(9 * third_suit + 4)?))
    }
}
