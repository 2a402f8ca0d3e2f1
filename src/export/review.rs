//! Review copies: each hand as far as Mortal can follow it.

use std::borrow::Cow;

use super::mapping::LogHand;
use super::mortal::{self, Stop};
use super::{limits, stand_in};
use crate::formats::tenhou;
use crate::model::{Action, BySeat, Ending, Hand, McrRules, MeldKind, Outcome, Rules};
use crate::record::{LogKeys, Record, Wording};
use crate::rules;
use crate::violation::Code;

/// Mortal plays for placement, which the gaps invented for Chinese Official scores would bend.
const EVEN_SCORE: i32 = 25000;

pub enum ReviewCopy<'a> {
    Unchanged,
    Changed(Box<LogHand<'a>>),
    LeftOut,
}

/// Why a game with these rules and keys can have no review copy.
pub fn refusal(rules: &Rules, keys: &LogKeys) -> Option<Code> {
    match rules {
        Rules::Mcr(_) => None,
        Rules::Riichi(rules) if rules.has_three_seats => Some(Code::ThreePlayers),
        Rules::Riichi(_) if tenhou::says_three_players(keys) => Some(Code::DispThree),
        Rules::Riichi(rules) => rules.is_east_only.then_some(Code::EastOnly),
    }
}

/// The keys of a container's review copy. Mortal refuses East-only games, so no Chinese Official copy is one.
pub fn keys(keys: &LogKeys) -> Cow<'_, LogKeys> {
    match tenhou::rules_of(keys, false) {
        Rules::Mcr(_) => Cow::Owned(LogKeys {
            others: keys.others.clone(),
            ..tenhou::keys_of(&Rules::Mcr(McrRules::default()))
        }),
        Rules::Riichi(_) => Cow::Borrowed(keys),
    }
}

/// The copy of one checked hand of the record that Mortal can follow from all four seats, and the code of what
/// ended it early.
pub fn copy<'a>(record: &Record, whole: &LogHand<'a>) -> (ReviewCopy<'a>, Option<Code>) {
    let is_mcr = matches!(record.header.rules, Rules::Mcr(_));
    let has_rows = record.violations.iter().any(|violation| violation.hand == Some(whole.hand.id));
    if !is_mcr && !has_rows && record.header.rules.red_fives().iter().all(|&count| count <= 1) {
        return (ReviewCopy::Unchanged, None);
    }
    let (copy, cut) = for_riichi_engine(record, whole, mortal::stops);
    (copy.map_or(ReviewCopy::LeftOut, |copy| ReviewCopy::Changed(Box::new(copy))), cut)
}

/// The hand up to the first of its `stops`, unless nothing is left of it, and the code of that stop.
pub fn for_riichi_engine<'a>(
    record: &Record,
    whole: &LogHand<'a>,
    stops: impl FnOnce(&Hand) -> Vec<Stop>,
) -> (Option<LogHand<'a>>, Option<Code>) {
    let is_mcr = matches!(record.header.rules, Rules::Mcr(_));
    let mut copy = whole.clone();
    let hand = copy.hand.to_mut();
    if is_mcr {
        hand.scores = BySeat([EVEN_SCORE; 4]);
        hand.indicators.clear();
    }
    let cut = stops(hand).into_iter().min_by_key(|stop| stop.keeps);
    if let Some(stop) = cut {
        end_after(hand, stop.keeps);
        // Cut after the wall's last tile, it would pass for a real draw, with the wrong tenpai payments.
        if !is_mcr && rules::check(hand, &record.header).iter().any(|fault| fault.code == Code::WrongPayment)
        {
            hand.outcome = Outcome::Draw { ending: Ending::Unknown, deltas: Some(hand.deltas()) };
        }
        copy.wording =
            Cow::Owned(Wording { has_last_kan_gap: copy.wording.has_last_kan_gap, ..Wording::default() });
    }
    stand_in::add_indicators(hand, if is_mcr { 1 + hand.kans() } else { limits::indicators_needed(hand) });
    ((!hand.events.is_empty()).then_some(copy), cut.map(|stop| stop.code))
}

fn end_after(hand: &mut Hand, keeps: usize) {
    let is_robbed = keeps == hand.events.len()
        && matches!(hand.events.last().map(|event| event.action), Some(Action::Meld(meld)) if meld.kind() == MeldKind::AddedKan);
    hand.events.truncate(keeps);
    // A meld needs the discard or the replacement that follows it.
    while !is_robbed && hand.events.pop_if(|event| matches!(event.action, Action::Meld(_))).is_some() {}
    hand.outcome = Outcome::Draw { ending: Ending::Exhaustive, deltas: Some(hand.deltas()) };
    hand.indicators.truncate(limits::indicators_needed(hand));
    hand.ura.clear();
}
