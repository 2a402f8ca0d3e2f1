//! The moves that one seat may choose among, and what each is worth.

use super::Advice;
use super::constants::{Settling, Weighing};
use super::lookahead::Lookahead;
use super::plan::Plan;
use super::reading::{Reading, is_plain_wind};
use super::reasons::Reasons;
use super::view::View;
use super::weights::Weights;
use crate::model::{Action, Kind, KindSet, Rules, Seat};
use crate::rules::Position;

/// What it costs to deal in, beside a win. This is chosen, not fitted, and is less than the points say: the
/// engine plays to win, and gives way only when its prospects are poor.
const DEALING_IN: f32 = 0.02;
/// What any hand is worth. It keeps the gaps between hopeless moves small.
const LEAST_PROSPECTS: f32 = 0.005;
/// What a flower's replacement multiplies the prospects by: enough to put it before any discard.
const FLOWER: f32 = 1.5;
/// The prospects of an average hand.
const AVERAGE_PROSPECTS: f32 = 0.2;
/// How much of a move's value comes from its worth rather than its merit.
const ORDERING: f32 = 0.05;

/// One seat's moves, other than a win, with all that the search found for them.
pub struct Decision {
    moves: Vec<Move>,
    /// The hand as it is, and then after each meld.
    plans: Vec<Plan>,
    reading: Reading,
    own_discards: KindSet,
    /// The table's last round of discards.
    just_passed: KindSet,
    last_discard: Option<Kind>,
    draws_next: bool,
    is_ready: bool,
    is_wall_empty: bool,
}

struct Move {
    action: Option<Action>,
    plan: usize,
    /// The tiles that it may discard, or just `None`. Only a chow or pung has a choice.
    discards: Vec<Option<Kind>>,
}

/// For each move, roughly the chance of winning after each discard that it may make.
pub struct Prospects(Vec<Vec<f32>>);

/// What a move is worth.
#[derive(Clone, Copy)]
pub struct Valued {
    /// The move. `None` is a pass.
    pub action: Option<Action>,
    /// The tile that it discards, at once or after the call.
    pub discard: Option<Kind>,
    /// Roughly the chance of winning after it.
    pub prospects: f32,
    /// That, with what the discard risks.
    pub merit: f32,
    /// That, with the habits that settle which discard comes first.
    pub worth: f32,
}

impl Decision {
    /// `None` if the seat has nothing to choose, or in a game of riichi.
    pub fn of(position: &Position, seat: Seat) -> Option<Self> {
        let legal = position.legal_moves(seat);
        let (Rules::Mcr(rules), false) = (position.rules(), legal.is_empty()) else { return None };
        let position = &position.clone().seen_by(seat);
        let view = View::of(position, seat, rules);
        let (reading, plan) = (Reading::of(position, seat, &view), Plan::of(view));
        let last_round = position.discards().iter().rev().take(Seat::ALL.len());
        let mut decision = Self {
            moves: Vec::new(),
            reading,
            is_ready: plan.is_ready(),
            is_wall_empty: position.tiles_left() == 0,
            plans: vec![plan],
            just_passed: last_round.filter_map(|discard| discard.tile.kind()).collect(),
            own_discards: position.player(seat).discarded(),
            last_discard: position.river(seat).last().and_then(|discard| discard.tile.kind()),
            draws_next: position.drawer() == Some(seat),
        };
        if position.phase().offer().is_some() {
            decision.add(None);
        }
        legal
            .into_iter()
            .filter(|&action| action != Action::Win)
            .for_each(|action| decision.add(Some(action)));
        Some(decision)
    }

    fn add(&mut self, action: Option<Action>) {
        let (plan, mut discards) = match action {
            Some(Action::Discard { tile, .. }) => (0, vec![tile.kind()]),
            Some(Action::Meld(meld)) => {
                let after = self.view().after(meld);
                let discards = after.hand.kinds().filter(|_| !meld.kind().is_kan()).map(Some).collect();
                self.plans.push(Plan::of(after));
                (self.plans.len() - 1, discards)
            }
            _ => (0, Vec::new()),
        };
        if discards.is_empty() {
            discards.push(None);
        }
        self.moves.push(Move { action, plan, discards });
    }

    fn view(&self) -> &View {
        &self.plans[0].view
    }

    /// How far the hand has gone: 0 with 60 draws left, and 1 with 30.
    pub fn lateness(&self) -> f32 {
        (60.0 - self.view().draws_left as f32) / 30.0
    }

    /// How near the other players seem to a win.
    pub fn threat(&self) -> f32 {
        self.reading.threat()
    }

    /// The moves, in the order in which they are valued.
    pub fn actions(&self) -> impl Iterator<Item = Option<Action>> {
        self.moves.iter().map(|each| each.action)
    }

    /// Forgets all but the discard or pass at that place, to be valued again quickly.
    pub fn keep_only(&mut self, place: usize) {
        self.moves = vec![self.moves.swap_remove(place)];
        self.plans.truncate(1);
        let plan = &mut self.plans[0];
        if let Some(number) = plan.number(self.moves[0].discards[0]) {
            plan.targets.retain(|(reach, _)| reach.spared >> number & 1 == 1);
            plan.targets.shrink_to_fit();
        }
    }

    /// The settled moves, each with its reasons.
    pub(super) fn explain(&self, valued: &[Valued], constants: &Weighing) -> Vec<Advice> {
        let weighed = self.plans.iter().map(|plan| (plan, Weights::of(&plan.view, &self.reading, constants)));
        let reasons: Vec<Reasons> = weighed.map(|(plan, weights)| Reasons::of(plan, &weights)).collect();
        let moves = self.moves.iter().zip(valued);
        moves.map(|(each, own)| reasons[each.plan].advice(own, value(own, valued))).collect()
    }

    /// The slow half of valuing the moves.
    pub fn weigh(&self, constants: &Weighing) -> Prospects {
        let mut prospects = vec![Vec::new(); self.moves.len()];
        for (index, plan) in self.plans.iter().enumerate() {
            let moves = || self.moves.iter().enumerate().filter(|(_, each)| each.plan == index);
            let discards = moves().flat_map(|(_, each)| &each.discards);
            let numbers = discards.filter_map(|&discard| plan.number(discard));
            let wanted = numbers.fold(0, |wanted, number| wanted | plan.discards.starting_with(number));
            let weights = Weights::of(&plan.view, &self.reading, constants);
            let lookahead = Lookahead::of(plan, &weights, wanted);
            let after = |&discard| plan.number(discard).map_or(0.0, |number| lookahead.prospects(number));
            moves().for_each(|(place, each)| prospects[place] = each.discards.iter().map(after).collect());
        }
        Prospects(prospects)
    }

    /// The quick half.
    pub fn settle(&self, prospects: &Prospects, constants: &Settling) -> Vec<Valued> {
        let worst_danger = self.reading.danger.into_iter().fold(0.0, f32::max);
        let valued = |action: Option<Action>, discard: Option<Kind>, prospects: f32| {
            let prospects = if action.is_none() { self.pass(prospects, constants) } else { prospects };
            // After the hand's last discard the seat cannot win, however near it is.
            let prospects = if self.is_wall_empty { 0.0 } else { prospects };
            let danger = discard.map_or(0.0, |kind| self.reading.danger[kind.index()]);
            let safety = LEAST_PROSPECTS + DEALING_IN * (worst_danger - danger);
            let merit = match (action, discard) {
                // The wall may well be empty, where a record hides its flowers.
                (Some(Action::Meld(_)), _) if self.view().draws_left == 0 => LEAST_PROSPECTS / 2.0,
                (Some(Action::Meld(meld)), _) if meld.kind().is_kan() => prospects * constants.kong + safety,
                (Some(Action::Flower { .. }), _) => (prospects + safety) * FLOWER,
                _ => prospects + safety,
            };
            let worth = match (action, discard) {
                (Some(Action::Discard { tsumogiri, .. }), Some(kind)) => {
                    prospects * self.habit(kind, tsumogiri, constants) + safety
                }
                _ => merit,
            };
            Valued { action, discard, prospects, merit, worth }
        };
        let best_of = |(each, prospects): (&Move, &Vec<f32>)| {
            let choices = each.discards.iter().zip(prospects);
            let choices = choices.map(|(&discard, &prospects)| valued(each.action, discard, prospects));
            choices.max_by(|a, b| a.worth.total_cmp(&b.worth))
        };
        self.moves.iter().zip(&prospects.0).filter_map(best_of).collect()
    }

    /// A seat that passes is nearer to its next draw than one that has just discarded. So a call that leaves
    /// the hand as it was is always worse.
    fn pass(&self, prospects: f32, constants: &Settling) -> f32 {
        let doublings = ((prospects + LEAST_PROSPECTS) / AVERAGE_PROSPECTS).log2();
        let gain = constants.pass
            * only_if(!self.draws_next, constants.pass_from_afar)
            * constants.pass_later.powf(self.lateness())
            * constants.pass_when_strong.powf(doublings);
        prospects * (1.0 + gain)
    }

    fn habit(&self, kind: Kind, is_drawn: bool, constants: &Settling) -> f32 {
        if self.is_ready {
            // The waits and their fan are counted exactly, and no habit should outweigh them.
            return 1.0;
        }
        let (view, discarded) = (self.view(), self.own_discards);
        // With its first discards a seat has no plan to stay with.
        let staying = only_if(is_drawn && discarded.iter().count() >= 2, constants.drawn_tile);
        let mut neighbours = [-1, 1].into_iter().filter_map(|by| kind.shifted(by));
        let winds = [view.circumstances.prevalent_wind, view.circumstances.seat_wind];
        staying
            * only_if(discarded.contains(kind), constants.discarded_before)
            * only_if(neighbours.any(|near| discarded.contains(near)), constants.neighbour_discarded)
            * only_if(self.last_discard.map(Kind::suit) == Some(kind.suit()), constants.same_suit_as_last)
            * only_if(self.just_passed.contains(kind), constants.just_passed)
            * only_if(is_plain_wind(kind, winds), constants.plain_wind)
            * only_if(view.hand[kind] > 1, constants.one_of_several)
    }
}

/// Habits put the moves in order, but are no reason to call one worse. So a move gets the best merit among
/// itself and those after it, and only so much of its worth as keeps the order.
fn value(own: &Valued, all: &[Valued]) -> f32 {
    let no_better = all.iter().filter(|other| other.worth <= own.worth);
    let merit = no_better.fold(own.merit, |best, other| best.max(other.merit));
    merit.ln() + ORDERING * (own.worth / merit).ln()
}

fn only_if(holds: bool, factor: f32) -> f32 {
    if holds { factor } else { 1.0 }
}
