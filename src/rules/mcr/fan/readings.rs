//! Every way to read a winning hand, each with its fan.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::body::Body;
use super::hand::{Circumstances, Set, WinningHand};
use super::links::Links;
use super::list::FanList;
use super::tiles::Common;
use super::wait;
use crate::model::Fan::*;
use crate::model::{Counts, Kind};
use crate::rules::shape;

/// The six knitted straights: 147, 258 and 369, each in a suit of its own.
pub static KNITTED_STRAIGHTS: LazyLock<[ArrayVec<Kind, 9>; 6]> = LazyLock::new(|| {
    [[1, 2, 0], [1, 0, 2], [2, 1, 0], [2, 0, 1], [0, 1, 2], [0, 2, 1]].map(|remainders| {
        let is_knitted = |kind: &Kind| remainders.get(usize::from(kind.suit())) == Some(&(kind.rank() % 3));
        Kind::all().filter(is_knitted).collect()
    })
});

/// Shows `visit` the fan of each reading. Some may come twice, and some leave out links that would count.
pub fn each(hand: &WinningHand, circumstances: &Circumstances, visit: &mut impl FnMut(FanList)) {
    let is_whole = |set: &Set| set.kinds().count() >= 3;
    if hand.concealed.total() + 3 * hand.melds.len() != 14
        || hand.concealed[hand.winning_tile] == 0
        || !hand.melds.iter().all(is_whole)
    {
        return;
    }
    let mut reader = Reader { hand, circumstances: &circumstances.as_the_tiles_allow(hand), visit };
    reader.read_sets(&hand.concealed, &[]);
    if hand.melds.len() <= 1 {
        for knitted in
            KNITTED_STRAIGHTS.iter().filter(|kinds| kinds.iter().all(|&kind| hand.concealed[kind] > 0))
        {
            let rest = knitted.iter().fold(hand.concealed, |rest, &kind| rest.without(kind, 1));
            reader.read_sets(&rest, knitted);
        }
    }
    if hand.melds.is_empty()
        && let Some(list) = without_sets(&hand.concealed)
    {
        reader.finish(list);
    }
}

struct Reader<'a, V> {
    hand: &'a WinningHand<'a>,
    circumstances: &'a Circumstances,
    visit: &'a mut V,
}

/// One way to part the concealed tiles.
struct Split<'a> {
    /// The tiles of the sets and the pair.
    tiles: &'a Counts,
    sets: &'a [Set],
    pair: Kind,
    knitted: &'a [Kind],
}

impl<V: FnMut(FanList)> Reader<'_, V> {
    /// Reads `tiles`, the concealed ones outside `knitted`, as sets and a pair.
    fn read_sets(&mut self, tiles: &Counts, knitted: &[Kind]) {
        for pair in shape::pairs(tiles) {
            each_split(tiles.without(pair, 2), &mut ArrayVec::new(), &mut |sets| {
                self.read_split(&Split { tiles, sets, pair, knitted });
            });
        }
    }

    fn read_split(&mut self, split: &Split) {
        let (hand, self_drawn) = (self.hand, self.circumstances.self_drawn);
        // A discard opens the pung that it completes, unless it can be read into another set.
        let opened =
            (!self_drawn && hand.concealed[hand.winning_tile] == 3).then_some(Set::Pung(hand.winning_tile));
        let concealed_pungs = split.sets.iter().filter(|&&set| !set.is_chow() && Some(set) != opened).count();
        let sets: ArrayVec<Set, 4> = split.sets.iter().chain(hand.melds).copied().collect();
        let body = Body::new(&sets, split.knitted, concealed_pungs as u8, self.circumstances);

        let mut list = body.with_pair(split.pair);
        match (hand.calls(), self_drawn) {
            (0, true) => list.add(FullyConcealedHand),
            (0, false) => list.add(ConcealedHand),
            (4, false) => list.add(MeldedHand),
            _ => {}
        }
        if hand.melds.is_empty() && is_nine_gates(&hand.waiting(), hand.winning_tile) {
            list.add(NineGates);
            list.remove_one(PungOfTerminalsOrHonours);
        }

        let mut waits = wait::candidates(split.sets, split.pair, hand.winning_tile);
        if !waits.is_empty() && !wait::is_only(&split.tiles.without(hand.winning_tile, 1), hand.winning_tile)
        {
            waits.clear();
        }
        Links::among(&sets).each_choice(&mut |links| {
            for choice in 0..waits.len().max(1) {
                let mut list = list;
                list.extend(links.iter().chain(waits.get(choice)).copied());
                self.finish(list);
            }
        });
    }

    /// Adds the fan of the circumstances, and shows what counts of it all.
    fn finish(&mut self, mut list: FanList) {
        let Circumstances { self_drawn, last_copy, last_of_wall, kong, flowers, .. } = *self.circumstances;
        list.add_if(last_copy, LastTile);
        list.add_if(last_of_wall, if self_drawn { LastTileDraw } else { LastTileClaim });
        list.add_if(kong, if self_drawn { OutWithReplacementTile } else { RobbingTheKong });
        list.add_if(self_drawn, SelfDrawn);
        list.apply_exclusions();
        // Not in the table, as Self-Drawn does count where Fully Concealed Hand is itself excluded.
        if list.times(FullyConcealedHand) > 0 {
            list.remove_one(SelfDrawn);
        }
        list.add_if(list.is_empty(), ChickenHand);
        list.add_times(FlowerTiles, flowers);
        (self.visit)(list);
    }
}

/// Shows `visit` each way to part `tiles` into sets, after those in `sets`.
fn each_split(tiles: Counts, sets: &mut ArrayVec<Set, 4>, visit: &mut impl FnMut(&[Set])) {
    let start = sets.last().map_or(0, |set| set.lowest().index());
    let Some(lowest) = Kind::all().skip(start).find(|&kind| tiles[kind] > 0) else { return visit(sets) };
    // A kind's pung comes before its chows, so that no split is found twice.
    if tiles[lowest] >= 3 && sets.last() != Some(&Set::Chow(lowest)) {
        sets.push(Set::Pung(lowest));
        each_split(tiles.without(lowest, 3), sets, visit);
        sets.pop();
    }
    if let (Some(middle), Some(highest)) = (lowest.shifted(1), lowest.shifted(2))
        && tiles[middle] > 0
        && tiles[highest] > 0
    {
        sets.push(Set::Chow(lowest));
        each_split(tiles.without(lowest, 1).without(middle, 1).without(highest, 1), sets, visit);
        sets.pop();
    }
}

fn is_nine_gates(waiting: &Counts, winning_tile: Kind) -> bool {
    waiting.0.chunks(9).nth(winning_tile.suit().into()) == Some(&[3, 1, 1, 1, 1, 1, 1, 1, 3])
}

/// The fan of 14 tiles as seven pairs, thirteen orphans, or honours and knitted tiles.
fn without_sets(tiles: &Counts) -> Option<FanList> {
    let mut list = FanList::default();
    let kinds = tiles.0.iter().filter(|&&count| count > 0).count();
    if tiles.0.iter().all(|count| count % 2 == 0) {
        list.add(SevenPairs);
        list.add_all(tiles.kinds().map(Common::of_tile).fold(Common::ANYTHING, |all, one| all & one).fan());
        list.add_times(TileHog, tiles.0.iter().filter(|&&count| count == 4).count() as u8);
        list.add_if(
            kinds == 7 && tiles.kinds().next()?.shifted(6) == tiles.kinds().last(),
            SevenShiftedPairs,
        );
    } else if kinds == 13 && tiles.kinds().all(Kind::is_orphan) {
        list.add(ThirteenOrphans);
    } else if kinds == 14 {
        let suited = || tiles.kinds().filter(|kind| !kind.is_honour());
        KNITTED_STRAIGHTS.iter().find(|knitted| suited().all(|kind| knitted.contains(&kind)))?;
        list.add(LesserHonoursAndKnittedTiles);
        list.add_if(suited().count() == 7, GreaterHonoursAndKnittedTiles);
        list.add_if(suited().count() == 9, KnittedStraight);
    }
    (!list.is_empty()).then_some(list)
}
