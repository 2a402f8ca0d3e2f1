//! Review copies: each hand as far as Mortal can follow it.

use std::borrow::Cow;

use super::{Faults, call_order, dora, riichi, stand_in, tile_count};
use crate::model::{Action, BySeat, Hand, Header, MeldKind, Outcome, Played, Rule, RuleSet};
use crate::violation::Code;

/// Mortal plays for placement, which the gaps invented for Chinese Official scores would bend.
const EVEN_SCORE: i32 = 25000;

pub struct ReviewCopy<'a> {
    /// `None` when nothing is left.
    pub hand: Option<Cow<'a, Hand>>,
    /// What ended it early.
    pub cut: Option<Code>,
}

/// The header of a container's review copy, or why it can have none.
pub fn header(header: &Header) -> Result<Cow<'_, Header>, Code> {
    match header.rule.set() {
        RuleSet::Mcr => Ok(Cow::Owned(Header { rule: Rule::mcr(false), ..header.clone() })),
        RuleSet::Riichi if header.rule.says_three_players() => Err(Code::DispThree),
        RuleSet::Riichi if header.rule.is_east_only() => Err(Code::EastOnly),
        RuleSet::Riichi => Ok(Cow::Borrowed(header)),
    }
}

pub fn copy<'a>(played: &'a Played, header: &Header) -> ReviewCopy<'a> {
    let is_mcr = header.rule.set() == RuleSet::Mcr;
    if played.needs_no_cut && !is_mcr {
        return ReviewCopy { hand: Some(Cow::Borrowed(&played.hand)), cut: None };
    }
    let mut hand = played.hand.clone();
    if is_mcr {
        hand.scores = BySeat([EVEN_SCORE; 4]);
        hand.indicators.clear();
    }
    let cut = first_stop(&hand, header, is_mcr);
    if let Some((keeps, _)) = cut {
        end_after(&mut hand, keeps);
    }
    if is_mcr {
        hand.indicators = stand_in::indicators(&hand);
    }
    ReviewCopy { hand: (!hand.events.is_empty()).then_some(Cow::Owned(hand)), cut: cut.map(|(_, code)| code) }
}

fn first_stop(hand: &Hand, header: &Header, is_mcr: bool) -> Option<(usize, Code)> {
    let mut faults = Faults::new(hand, header);
    riichi::check(&mut faults);
    tile_count::check(&mut faults, RuleSet::Riichi);
    call_order::check(&mut faults);
    if !is_mcr {
        dora::check(&mut faults);
    }
    faults.found.iter().filter_map(|fault| Some((fault.keeps?, fault.code))).min_by_key(|&(keeps, _)| keeps)
}

fn end_after(hand: &mut Hand, keeps: usize) {
    let is_robbed = keeps == hand.events.len()
        && matches!(hand.events.last().map(|event| event.action), Some(Action::Meld(meld)) if meld.kind() == MeldKind::AddedKan);
    hand.events.truncate(keeps);
    // A meld needs the discard or the replacement that follows it.
    while !is_robbed && hand.events.pop_if(|event| matches!(event.action, Action::Meld(_))).is_some() {}
    hand.outcome = Outcome::exhaustive_draw(hand.outcome.deltas());
    hand.indicators.truncate(1 + dora::turning_kans(&hand.events).count());
    hand.ura.clear();
}
