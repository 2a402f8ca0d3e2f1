//! The engine's ranking at each of a player's decisions, beside what was played.

use std::cmp::Reverse;

use serde::Serialize;

use super::outcome::Pattern;
use super::{spell, spell_all, table};
use crate::advice::{self, Advice, advise};
use crate::model::{Action, Counts, Event, Fan, FanScore, MeldKind, Seat, Tile};
use crate::rules::Position;

/// A move that keeps less than this share of the best one's prospects, in percent, is a large disagreement.
const LARGE_BELOW: u8 = 80;
/// So many of the best moves keep their reasons, which make up most of a page with advice.
const WITH_REASONS: usize = 3;

#[derive(Serialize)]
pub struct Decision {
    step: usize,
    pub seat: Seat,
    /// The best first.
    choices: Vec<Choice>,
    /// The place of what was played; `None` if another player's claim came first.
    played: Option<usize>,
    verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Agreed,
    Small,
    Large,
    Unknown,
}

#[derive(Serialize)]
struct Choice {
    verb: &'static str,
    tiles: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    then: Option<String>,
    /// Its prospects, in percent of the best move's.
    worth: u8,
    distance: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Reasons>,
}

#[derive(Serialize)]
struct Reasons {
    aims: Vec<Aim>,
    /// Each tile, and how many of it are unseen.
    useful: Vec<(String, u8)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Aim {
    /// Without flowers, which do not count toward the minimum.
    patterns: Vec<Pattern>,
    total: u16,
    held: String,
    missing: String,
    needs_self_draw: bool,
    share: u8,
}

/// How one player's decisions in a game compare with the engine's.
#[derive(Default, Serialize)]
pub struct Tally {
    decisions: usize,
    agreed: usize,
    large: usize,
}

impl Tally {
    pub fn add(&mut self, decision: &Decision) {
        self.decisions += usize::from(decision.verdict != Verdict::Unknown);
        self.agreed += usize::from(decision.verdict == Verdict::Agreed);
        self.large += usize::from(decision.verdict == Verdict::Large);
    }
}

/// What a seat did with its chance to move.
enum Played {
    /// `None` lets the tile on offer pass.
    Move(Option<Action>),
    /// Records have only the claim that counted.
    Overruled,
}

impl Decision {
    /// `next` is what happens after `position`, if anything. `None` if the seat has nothing to decide.
    pub fn new(position: &Position, step: usize, seat: Seat, next: Option<Event>) -> Option<Self> {
        let played = played(position, seat, next)?;
        let ranked = advise(position, seat);
        let best = ranked.first().map_or(0.0, |best| best.value);
        let mut place = match played {
            Played::Move(action) => ranked.iter().position(|advice| is_same(advice.action, action)),
            Played::Overruled => None,
        };
        let choice = |(rank, advice)| Choice::new(advice, best, rank < WITH_REASONS || Some(rank) == place);
        let mut choices: Vec<_> = ranked.iter().enumerate().map(choice).collect();
        if choices.is_empty() {
            // With nothing to claim there is no decision, unless the seat claims a win all the same.
            if !matches!(played, Played::Move(Some(Action::FalseWin))) {
                return None;
            }
            choices.push(Choice { worth: 100, ..Choice::worthless(None) });
        }
        // The engine ranks no false win, nor any other move that the rules forbid.
        if let (Played::Move(action), None) = (played, place) {
            place = Some(choices.len());
            choices.push(Choice::worthless(action));
        }
        let verdict = match place.map(|place| choices[place].worth) {
            None => Verdict::Unknown,
            Some(100) => Verdict::Agreed,
            Some(LARGE_BELOW..) => Verdict::Small,
            Some(_) => Verdict::Large,
        };
        (choices.len() > 1).then_some(Self { step, seat, choices, played: place, verdict })
    }
}

/// `None` if it is not that seat's moment.
fn played(position: &Position, seat: Seat, next: Option<Event>) -> Option<Played> {
    let giver = position.phase().offer().map(|(giver, _)| giver).filter(|&giver| giver != seat);
    let may_claim = giver.is_some();
    if !may_claim && position.phase().discarder() != Some(seat) {
        return None;
    }
    match next.map(|event| (event.seat == seat, event.action)) {
        None | Some((_, Action::Draw(_))) => may_claim.then_some(Played::Move(None)),
        Some((true, action)) => Some(Played::Move(Some(action))),
        Some((false, Action::Meld(_) | Action::Win)) if may_claim => {
            let (claim, giver) = (next?, giver?);
            let comes_first = |action| precedence(Event { seat, action }, giver) > precedence(claim, giver);
            // A claim that would have come first was not made.
            let has_passed = position.legal_moves(seat).into_iter().any(comes_first);
            Some(if has_passed { Played::Move(None) } else { Played::Overruled })
        }
        // Another seat's false win or opening flower leaves the same choice for the next step.
        Some((false, _)) => None,
    }
}

/// Of two claims on one tile the greater counts: a win, then a pung or kong, then a chow, and else the seat
/// that follows the giver sooner.
fn precedence(claim: Event, giver: Seat) -> (u8, Reverse<u8>) {
    let kind = match claim.action {
        Action::Win => 2,
        Action::Meld(meld) if meld.kind() != MeldKind::Chi => 1,
        _ => 0,
    };
    (kind, Reverse(claim.seat.turns_after(giver)))
}

fn is_same(advised: Option<Action>, played: Option<Action>) -> bool {
    match (advised, played) {
        (Some(Action::Discard { tile, .. }), Some(Action::Discard { tile: other, .. })) => tile == other,
        (Some(Action::Flower { flower, .. }), Some(Action::Flower { flower: other, .. })) => flower == other,
        (Some(Action::Meld(meld)), Some(Action::Meld(other))) => {
            (meld.kind(), meld.lowest()) == (other.kind(), other.lowest())
        }
        _ => advised == played,
    }
}

impl Choice {
    fn worthless(action: Option<Action>) -> Self {
        let (verb, tiles) = action.map_or(("pass", String::new()), table::describe);
        Self { verb, tiles, then: None, worth: 0, distance: None, reasons: None }
    }

    fn new(advice: &Advice, best: f32, has_reasons: bool) -> Self {
        let reasons = || Reasons {
            aims: advice.aims.iter().map(Aim::new).collect(),
            useful: advice
                .useful
                .iter()
                .map(|useful| (spell(Tile::plain(useful.kind)), useful.unseen))
                .collect(),
        };
        Self {
            then: advice.then_discard.map(|kind| spell(Tile::plain(kind))),
            worth: percent((advice.value - best).exp()),
            distance: advice.distance,
            reasons: has_reasons.then(reasons),
            ..Self::worthless(advice.action)
        }
    }
}

impl Aim {
    fn new(aim: &advice::Aim) -> Self {
        let held = aim.missing.kinds().fold(aim.tiles, |tiles, kind| tiles.without(kind, aim.missing[kind]));
        Self {
            patterns: Pattern::of_fan(&FanScore::of(
                aim.fan.iter().filter(|&(fan, _)| fan != Fan::FlowerTiles),
            )),
            total: aim.fan.total_without_flowers(),
            held: spell_counts(&held),
            missing: spell_counts(&aim.missing),
            needs_self_draw: aim.needs_self_draw,
            share: percent(aim.share),
        }
    }
}

fn spell_counts(counts: &Counts) -> String {
    spell_all(counts.kinds().flat_map(|kind| std::iter::repeat_n(Tile::plain(kind), counts[kind].into())))
}

fn percent(share: f32) -> u8 {
    (100.0 * share).round() as u8
}
