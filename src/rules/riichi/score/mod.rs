//! What a riichi win is worth, and who pays it, for four or three players.
//!
//! Everything here is a pure function of a finished hand: [`count`] gives the yaku, han and fu, and
//! [`Stakes`] turns them into payments. [`HouseRules`] are the rules that a log does not state.

mod house_rules;
mod patterns;
mod payments;
mod reading;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use house_rules::{HouseRule, HouseRules};
use patterns::YakuSet;
pub use payments::{Claim, Liability, Stakes, base_points};

use crate::model::{Counts, Han, Kind, Meld, MeldKind, Yaku, YakuScore};
use crate::rules::shape;

/// Where the winning tile came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// An ordinary draw.
    Wall,
    /// The draw after a kan, or after setting North aside.
    Replacement,
    /// Another player's discard.
    Discard,
    /// The tile that another player added to a pon.
    AddedKan,
    /// Another player's closed kan, or a North that was set aside. Robbing these is no yaku.
    SetAside,
}

impl Source {
    /// Whether the winner drew the tile.
    pub const fn is_self_drawn(self) -> bool {
        matches!(self, Self::Wall | Self::Replacement)
    }
}

/// When riichi was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Riichi {
    /// After the first turn.
    Plain,
    /// With the player's first discard, before any meld.
    Double,
}

/// A complete hand, and how it was won.
#[derive(Clone, Copy, Debug)]
pub struct WinningHand<'a> {
    /// The concealed tiles, with the winning one.
    pub concealed: Counts,
    /// In the order in which they were laid down.
    pub melds: &'a [Meld],
    /// The winning tile.
    pub tile: Kind,
    /// Where it came from.
    pub source: Source,
    /// East for the dealer.
    pub seat_wind: Kind,
    /// The prevalent wind.
    pub round_wind: Kind,
    /// The winner's riichi, if any.
    pub riichi: Option<Riichi>,
    /// Since the riichi, the winner has not discarded and nobody has melded.
    pub is_ippatsu: bool,
    /// The winner has not discarded yet, and nobody has melded.
    pub is_first_turn: bool,
    /// The last tile of the wall has been drawn.
    pub is_wall_empty: bool,
}

impl WinningHand<'_> {
    /// Whether no tile of a meld was called.
    pub fn is_closed(&self) -> bool {
        self.melds.iter().all(|meld| meld.kind() == MeldKind::ClosedKan)
    }

    /// How many han three of this kind would give.
    pub fn value_of(&self, kind: Kind) -> u8 {
        u8::from(kind >= Kind::WHITE) + u8::from(kind == self.seat_wind) + u8::from(kind == self.round_wind)
    }
}

/// What adds han to a hand that has a yaku. The default is none, at a table of four.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bonus<'a> {
    /// The dora indicators that count for this win.
    pub indicators: &'a [Kind],
    /// The ura indicators. They count only with riichi.
    pub ura: &'a [Kind],
    /// The winner's red fives, those in melds and the winning tile included.
    pub red_fives: u8,
    /// The Norths that the winner has set aside.
    pub norths: u8,
    /// Without 2m to 8m, the 1m shows the 9m.
    pub has_three_players: bool,
}

impl Bonus<'_> {
    /// The han of each kind of dora, as Tenhou lists them: Norths are plain dora.
    fn count(&self, hand: &WinningHand, rules: HouseRules) -> [(Yaku, u8); 3] {
        let mut held = hand.concealed;
        hand.melds.iter().flat_map(Meld::kinds).for_each(|kind| held.add(kind));
        (0..self.norths).for_each(|_| held.add(Kind::wind(3)));
        let shown = |indicator: Kind| match indicator.shifted(8) {
            Some(nine) if self.has_three_players && indicator.suit() == 0 => nine,
            _ => indicator.dora(),
        };
        let most = if rules.has(HouseRule::NoKanDora) { 1 } else { usize::MAX };
        let hits = |indicators: &[Kind]| {
            indicators.iter().take(most).map(|&indicator| held[shown(indicator)]).fold(0, u8::saturating_add)
        };
        let has_ura = hand.riichi.is_some() && !rules.has(HouseRule::NoUra);
        [
            (Yaku::Dora, hits(self.indicators).saturating_add(self.norths)),
            (Yaku::RedFive, self.red_fives),
            (Yaku::UraDora, if has_ura { hits(self.ura) } else { 0 }),
        ]
    }
}

/// Whether the hand is complete and has a yaku. It stops at the first that it finds.
pub fn has_yaku(hand: &WinningHand, rules: HouseRules) -> bool {
    let stop_at_yaku = |found: YakuSet, _| match found.is_empty() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    each_reading(hand, rules, stop_at_yaku).is_break()
}

/// The yaku, dora and fu of the reading that pays most; then of the one with most han, then most fu.
/// `None` unless the hand is complete and has a yaku.
pub fn count(hand: &WinningHand, bonus: &Bonus, rules: HouseRules) -> Option<YakuScore> {
    let dora = bonus.count(hand, rules);
    let mut best: Option<(Rank, YakuSet, u8)> = None;
    let _ = each_reading(hand, rules, |found, fu| {
        let rank = rank(found, fu, &dora, hand, rules);
        if !found.is_empty() && best.is_none_or(|(best_rank, ..)| rank > best_rank) {
            best = Some((rank, found, fu));
        }
        ControlFlow::Continue(())
    });
    best.map(|(_, found, fu)| written_out(found, fu, &dora, hand, rules))
}

/// The score of every reading that has a yaku. Sites differ in which they list when several pay the same.
pub fn count_every_reading(hand: &WinningHand, bonus: &Bonus, rules: HouseRules) -> Vec<YakuScore> {
    let dora = bonus.count(hand, rules);
    let mut scores = Vec::new();
    let _ = each_reading(hand, rules, |found, fu| {
        scores.extend((!found.is_empty()).then(|| written_out(found, fu, &dora, hand, rules)));
        ControlFlow::Continue(())
    });
    scores
}

/// Shows `visit` the yaku and the fu of each way to read the hand, until it breaks.
fn each_reading(
    hand: &WinningHand,
    rules: HouseRules,
    mut visit: impl FnMut(YakuSet, u8) -> ControlFlow<()>,
) -> ControlFlow<()> {
    const SEVEN_PAIRS_FU: u8 = 25;
    let common = patterns::of_circumstances(hand, rules) | patterns::of_tiles(hand, rules);
    reading::each(hand, |reading| {
        visit((common | patterns::of_reading(reading, hand)).paid(), reading.fu(hand, rules))
    })?;
    if hand.melds.is_empty() && shape::is_irregular_riichi(&hand.concealed) {
        visit((common | patterns::of_irregular_shape(hand)).paid(), SEVEN_PAIRS_FU)?;
    }
    ControlFlow::Continue(())
}

/// How good a reading is. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    yakuman: u8,
    base_points: u32,
    han: u32,
    fu: u8,
}

fn rank(found: YakuSet, fu: u8, dora: &[(Yaku, u8)], hand: &WinningHand, rules: HouseRules) -> Rank {
    let is_closed = hand.is_closed();
    let (mut yakuman, mut han) = (0, dora.iter().map(|&(_, count)| u32::from(count)).sum());
    for yaku in found.iter() {
        match patterns::worth(yaku, is_closed, rules) {
            Han::Count(count) => han += u32::from(count),
            Han::Yakuman(count) => yakuman += count,
        }
    }
    let base_points = YakuScore::base_points_of(han, Some(fu), rules.has(HouseRule::RoundsUp));
    Rank { yakuman, base_points, han, fu }
}

fn written_out(
    found: YakuSet,
    fu: u8,
    dora: &[(Yaku, u8)],
    hand: &WinningHand,
    rules: HouseRules,
) -> YakuScore {
    let is_closed = hand.is_closed();
    let mut list = Vec::with_capacity(8);
    patterns::in_order(found, hand)
        .for_each(|yaku| list.push((yaku, patterns::worth(yaku, is_closed, rules))));
    if !found.iter().any(Yaku::is_yakuman) {
        list.extend(
            dora.iter().filter(|(_, count)| *count > 0).map(|&(yaku, count)| (yaku, Han::Count(count))),
        );
    }
    YakuScore { fu: Some(fu), list, rounds_up: rules.has(HouseRule::RoundsUp) }
}
