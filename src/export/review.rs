//! Review copies: each hand as far as Mortal can follow it.

use std::borrow::Cow;

use super::mapping::LogHand;
use super::{call_order, limits, stand_in};
use crate::formats::tenhou;
use crate::model::{Action, BySeat, Ending, Hand, Header, McrRules, MeldKind, Outcome, RiichiRules, Rules};
use crate::record::{LogKeys, Record, Wording};
use crate::rules;
use crate::violation::{Code, Fault, Spot};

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

/// The copy of one checked hand of the record, and the code of what ended it early.
pub fn copy<'a>(record: &Record, whole: &LogHand<'a>) -> (ReviewCopy<'a>, Option<Code>) {
    let is_mcr = matches!(record.header.rules, Rules::Mcr(_));
    if !is_mcr && record.violations.iter().all(|violation| violation.hand != Some(whole.hand.id)) {
        return (ReviewCopy::Unchanged, None);
    }
    let mut copy = whole.clone();
    let hand = copy.hand.to_mut();
    if is_mcr {
        hand.scores = BySeat([EVEN_SCORE; 4]);
        hand.indicators.clear();
    }
    let cut = first_stop(hand, record.header.rules.red_fives(), !is_mcr);
    if let Some((keeps, _)) = cut {
        end_after(hand, keeps);
        // Cut after the wall's last tile, it would pass for a real draw, with the wrong tenpai payments.
        if !is_mcr && rules::check(hand, &record.header).iter().any(|fault| fault.code == Code::WrongPayment)
        {
            hand.outcome = Outcome::Draw { ending: Ending::Unknown, deltas: Some(hand.deltas()) };
        }
        copy.wording =
            Cow::Owned(Wording { has_last_kan_gap: copy.wording.has_last_kan_gap, ..Wording::default() });
    }
    if is_mcr {
        hand.indicators = stand_in::indicators(hand);
    }
    let copy = if hand.events.is_empty() { ReviewCopy::LeftOut } else { ReviewCopy::Changed(Box::new(copy)) };
    (copy, cut.map(|(_, code)| code))
}

/// How many events Mortal can follow, and what stops it there.
fn first_stop(hand: &Hand, red_fives: [u8; 3], has_indicators: bool) -> Option<(usize, Code)> {
    let mortals_rules = Rules::Riichi(RiichiRules { red_fives, ..RiichiRules::default() });
    let faults = rules::check_play(hand, &Header { rules: mortals_rules, ..Header::default() });
    let by_rules = faults.iter().filter_map(|fault| Some((events_before(fault, hand)?, fault.code)));
    let by_calls = call_order::ambiguous_calls(&hand.events).map(|index| (index, Code::AmbiguousCall));
    let first_without = limits::indicators_due(hand).nth(hand.indicators.len()).filter(|_| has_indicators);
    let by_indicators = first_without.map(|kan| (kan, Code::TooFewIndicators));
    by_rules.chain(by_calls).chain(by_indicators).min_by_key(|&(keeps, _)| keeps)
}

/// `None` for a fault that Mortal never meets, or does not mind.
fn events_before(fault: &Fault, hand: &Hand) -> Option<usize> {
    match fault.spot {
        Spot::Deal => Some(0),
        Spot::Indicator(index) => limits::indicators_due(hand).nth(index),
        Spot::Event(index) => Some(index),
        Spot::End | Spot::Win(_) => Some(hand.events.len()),
        _ => None,
    }
}

fn end_after(hand: &mut Hand, keeps: usize) {
    let is_robbed = keeps == hand.events.len()
        && matches!(hand.events.last().map(|event| event.action), Some(Action::Meld(meld)) if meld.kind() == MeldKind::AddedKan);
    hand.events.truncate(keeps);
    // A meld needs the discard or the replacement that follows it.
    while !is_robbed && hand.events.pop_if(|event| matches!(event.action, Action::Meld(_))).is_some() {}
    hand.outcome = Outcome::Draw { ending: Ending::Exhaustive, deltas: Some(hand.deltas()) };
    hand.indicators.truncate(limits::indicators_due(hand).count());
    hand.ura.clear();
}
