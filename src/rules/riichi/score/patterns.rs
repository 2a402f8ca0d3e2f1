//! Which yaku a hand has, and the han of each.

use std::ops::BitOr;

use super::reading::{Reading, Wait};
use super::{HouseRule, HouseRules, Riichi, Source, WinningHand};
use crate::model::Yaku::{self, *};
use crate::model::{Han, Kind, Meld};

/// One bit for each kind.
type Kinds = u64;

const SUIT: Kinds = 0x1ff;
/// The 1 of each suit.
const ONES: Kinds = 1 | 1 << 9 | 1 << 18;
const TERMINALS: Kinds = ONES | ONES << 8;
const WINDS: Kinds = 0b1111 << Kind::EAST.index();
const DRAGONS: Kinds = 0b111 << Kind::WHITE.index();
const HONOURS: Kinds = WINDS | DRAGONS;
/// The 2, 3, 4, 6 and 8 of sou, and the green dragon.
const GREENS: Kinds = 0b1010_1110 << 18 | 2 << Kind::WHITE.index();

fn bit(kind: Kind) -> Kinds {
    1 << kind.index()
}

/// A set of yaku, of the 55 that Tenhou has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct YakuSet(u64);

impl YakuSet {
    fn add_if(&mut self, condition: bool, yaku: Yaku) {
        self.0 |= u64::from(condition) << yaku.index();
    }

    pub fn contains(self, yaku: Yaku) -> bool {
        self.0 >> yaku.index() & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = Yaku> {
        std::iter::from_fn(move || {
            let yaku = *Yaku::ALL[..Yaku::TENHOU_COUNT].get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(yaku)
        })
    }

    /// What is paid for: a yakuman leaves nothing else beside it.
    pub fn paid(self) -> Self {
        const YAKUMAN: u64 = (2 << FourKans.index()) - (1 << BlessingOfMan.index());
        if self.0 & YAKUMAN == 0 { self } else { Self(self.0 & YAKUMAN) }
    }
}

impl BitOr for YakuSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What one yaku is worth.
pub fn worth(yaku: Yaku, is_closed: bool, rules: HouseRules) -> Han {
    let closed = u8::from(is_closed);
    match yaku {
        FourConcealedTripletsPairWait | TrueNineGates | ThirteenOrphansThirteenWaits | BigFourWinds => {
            Han::Yakuman(1 + u8::from(rules.has(HouseRule::DoubleYakuman)))
        }
        _ if yaku.is_yakuman() => Han::Yakuman(1),
        HalfOutside | Straight | ThreeSuitRuns => Han::Count(1 + closed),
        FullyOutside | HalfFlush => Han::Count(2 + closed),
        FullFlush => Han::Count(5 + closed),
        DoubleTwinRuns => Han::Count(3),
        DoubleRiichi | SevenPairs | ThreeSuitTriplets | ThreeKans | AllTriplets => Han::Count(2),
        ThreeConcealedTriplets | LittleThreeDragons | TerminalsAndHonours => Han::Count(2),
        _ => Han::Count(1),
    }
}

/// The yaku that come from how the hand was won.
pub fn of_circumstances(hand: &WinningHand, rules: HouseRules) -> YakuSet {
    let mut found = YakuSet::default();
    let is_blessed = hand.is_first_turn && hand.source == Source::Wall;
    found.add_if(hand.riichi == Some(Riichi::Plain), Yaku::Riichi);
    found.add_if(hand.riichi == Some(Riichi::Double), DoubleRiichi);
    found.add_if(hand.is_ippatsu && !rules.has(HouseRule::NoIppatsu), Ippatsu);
    found.add_if(hand.source.is_self_drawn() && hand.is_closed(), SelfDraw);
    found.add_if(hand.source == Source::AddedKan, RobbingAKan);
    found.add_if(hand.source == Source::Replacement, AfterAKan);
    found.add_if(hand.is_wall_empty && hand.source == Source::Wall, LastDraw);
    found.add_if(hand.is_wall_empty && hand.source == Source::Discard, LastDiscard);
    found.add_if(is_blessed && hand.seat_wind == Kind::EAST, BlessingOfHeaven);
    found.add_if(is_blessed && hand.seat_wind != Kind::EAST, BlessingOfEarth);
    found
}

/// The yaku that need only certain tiles, however they are grouped.
pub fn of_tiles(hand: &WinningHand, rules: HouseRules) -> YakuSet {
    let all = hand.concealed.kinds().chain(hand.melds.iter().flat_map(Meld::kinds));
    let kinds = all.fold(0, |kinds, kind| kinds | bit(kind));
    let only = |allowed: Kinds| kinds & !allowed == 0;
    let suit = (0..3).map(|suit| SUIT << (9 * suit)).find(|suit| only(suit | HONOURS));
    let is_full_flush = suit.is_some_and(only);
    let allows_tanyao = !rules.has(HouseRule::NoOpenTanyao) || hand.is_closed();

    let mut found = YakuSet::default();
    found.add_if(allows_tanyao && only(!(TERMINALS | HONOURS)), AllSimples);
    found.add_if(only(TERMINALS | HONOURS), TerminalsAndHonours);
    found.add_if(suit.is_some() && !is_full_flush, HalfFlush);
    found.add_if(is_full_flush, FullFlush);
    found.add_if(only(HONOURS), AllHonours);
    found.add_if(only(TERMINALS), AllTerminals);
    found.add_if(only(GREENS), AllGreen);
    if is_full_flush && hand.melds.is_empty() {
        let needed = |kind: Kind| if kind.is_orphan() { 3 } else { 1 };
        let has_gates = kinds.count_ones() == 9
            && hand.concealed.kinds().all(|kind| hand.concealed[kind] >= needed(kind));
        let is_true = hand.concealed[hand.tile] > needed(hand.tile);
        found.add_if(has_gates, if is_true { TrueNineGates } else { NineGates });
    }
    found
}

/// The yaku of a hand that is seven pairs or thirteen orphans.
pub fn of_irregular_shape(hand: &WinningHand) -> YakuSet {
    let mut found = YakuSet::default();
    let yaku = match (hand.concealed.kinds().count(), hand.concealed[hand.tile]) {
        (7, _) => SevenPairs,
        (_, 2) => ThirteenOrphansThirteenWaits,
        _ => ThirteenOrphans,
    };
    found.add_if(true, yaku);
    found
}

/// The yaku that come from the sets.
pub fn of_reading(reading: &Reading, hand: &WinningHand) -> YakuSet {
    let (mut runs, mut triplets, mut unpaired_runs) = (0, 0, 0);
    let (mut twins, mut concealed, mut kans) = (0, 0, 0);
    for set in reading.sets {
        let low = bit(set.lowest);
        if set.is_run {
            twins += u8::from(unpaired_runs & low != 0);
            unpaired_runs ^= low;
            runs |= low;
        } else {
            triplets |= low;
            concealed += u8::from(set.is_concealed);
            kans += u8::from(set.is_kan);
        }
    }
    let pair = bit(reading.pair);
    let in_three_suits = |kinds: Kinds| kinds & kinds >> 9 & kinds >> 18 & SUIT != 0;
    let is_outside = runs != 0 && reading.pair.is_orphan() && reading.sets.iter().all(|set| set.has_orphan());
    let (dragons, winds) = ((triplets & DRAGONS).count_ones(), (triplets & WINDS).count_ones());

    let mut found = YakuSet::default();
    found.add_if(reading.is_pinfu(hand), Pinfu);
    found.add_if(twins > 0 && hand.is_closed(), if twins == 1 { TwinRuns } else { DoubleTwinRuns });
    found.add_if(runs & runs >> 3 & runs >> 6 & ONES != 0, Straight);
    found.add_if(in_three_suits(runs), ThreeSuitRuns);
    found.add_if(in_three_suits(triplets), ThreeSuitTriplets);
    found.add_if(is_outside, if (triplets | pair) & HONOURS == 0 { FullyOutside } else { HalfOutside });
    found.add_if(runs == 0, AllTriplets);
    found.add_if(concealed == 3, ThreeConcealedTriplets);
    found.add_if(concealed == 4 && reading.wait != Wait::Pair, FourConcealedTriplets);
    found.add_if(concealed == 4 && reading.wait == Wait::Pair, FourConcealedTripletsPairWait);
    found.add_if(kans == 3, ThreeKans);
    found.add_if(kans == 4, FourKans);
    found.add_if(dragons == 2 && pair & DRAGONS != 0, LittleThreeDragons);
    found.add_if(dragons == 3, BigThreeDragons);
    found.add_if(winds == 3 && pair & WINDS != 0, LittleFourWinds);
    found.add_if(winds == 4, BigFourWinds);
    for set in reading.sets.iter().filter(|set| set.lowest.is_honour()) {
        of_honour_triplet(set.lowest, hand).for_each(|yaku| found.add_if(true, yaku));
    }
    found
}

/// The yaku that three of this kind give.
pub fn of_honour_triplet(kind: Kind, hand: &WinningHand) -> impl Iterator<Item = Yaku> + use<> {
    let round = Yaku::round_wind(kind).filter(|_| kind == hand.round_wind);
    let seat = Yaku::seat_wind(kind).filter(|_| kind == hand.seat_wind);
    [round, seat, Yaku::dragon(kind)].into_iter().flatten()
}

/// The yaku in the order in which Tenhou lists them.
pub fn in_order(found: YakuSet, hand: &WinningHand) -> impl Iterator<Item = Yaku> {
    #[rustfmt::skip]
    const BEFORE_HONOURS: [Yaku; 20] = [
        Yaku::Riichi, DoubleRiichi, Ippatsu, RobbingAKan, AfterAKan, LastDraw, LastDiscard, SelfDraw,
        SevenPairs, Pinfu, TwinRuns, DoubleTwinRuns, Straight, ThreeSuitRuns, LittleThreeDragons, ThreeKans,
        ThreeConcealedTriplets, AllTriplets, ThreeSuitTriplets, AllSimples,
    ];
    let concealed = hand.concealed.kinds().filter(|&kind| hand.concealed[kind] == 3);
    let triplets = concealed.chain(hand.melds.iter().map(Meld::lowest)).filter(|kind| kind.is_honour());
    let honours = triplets.flat_map(|kind| of_honour_triplet(kind, hand));
    let mut unlisted = found;
    BEFORE_HONOURS.into_iter().chain(honours).chain(found.iter()).filter(move |&yaku| {
        let is_new = unlisted.contains(yaku);
        unlisted.0 &= !(1 << yaku.index());
        is_new
    })
}
