//! Turns the weights of a hand's targets into its prospects, by looking one turn ahead.
//!
//! A plain sum would count on keeping every target open. So for each tile that may be drawn or called, only
//! the targets count that survive the best discard after it.

use super::discards::{Cases, Discards, numbers};
use super::plan::{Plan, Reach};
use super::target::{Role, Target};
use super::weights::Weights;
use crate::model::Kind;

/// The summed weights of some targets: now, and once a tile of each kind has come.
#[derive(Clone)]
struct Sums {
    now: f32,
    next_win: f32,
    drawn: [f32; Kind::COUNT],
    chowed: [f32; Kind::COUNT],
    punged: [f32; Kind::COUNT],
}

impl Sums {
    const ZERO: Self = Self { now: 0.0, next_win: 0.0, drawn: [0.0; _], chowed: [0.0; _], punged: [0.0; _] };

    fn of(targets: &[(Reach, Target)], weights: &Weights) -> Self {
        let mut sums = Self::ZERO;
        for (_, target) in targets {
            let weight = weights.weigh(target);
            sums.now += weight.now;
            sums.next_win += weight.next_win;
            for (place, need) in target.needs.iter().enumerate() {
                let called = if need.role == Role::Chow { &mut sums.chowed } else { &mut sums.punged };
                called[need.kind.index()] += weight.called[place];
                sums.drawn[need.kind.index()] += weight.drawn[place];
            }
        }
        sums
    }

    fn add(&mut self, other: &Self, share: f32) {
        self.now += share * other.now;
        self.next_win += share * other.next_win;
        for kind in 0..Kind::COUNT {
            self.drawn[kind] += share * other.drawn[kind];
            self.chowed[kind] += share * other.chowed[kind];
            self.punged[kind] += share * other.punged[kind];
        }
    }
}

pub struct Lookahead<'a> {
    plan: &'a Plan,
    weights: &'a Weights<'a>,
    /// What each discard leaves, and each two, by their number.
    left: Vec<Sums>,
}

impl<'a> Lookahead<'a> {
    /// Looks only at the `wanted` discards.
    pub fn of(plan: &'a Plan, weights: &'a Weights, wanted: Cases) -> Self {
        let mut left = vec![Sums::ZERO; Discards::both(plan.discards.count(), 0)];
        for alike in plan.targets.chunk_by(|a, b| a.0 == b.0) {
            let Reach { spared, alone } = alike[0].0;
            let sums = Sums::of(alike, weights);
            numbers(wanted & alone).for_each(|case| left[case].add(&sums, 1.0));
            let overlapped = numbers(wanted & spared & !alone);
            overlapped.for_each(|case| left[case].add(&sums, weights.constants.overlapped));
        }
        Self { plan, weights, left }
    }

    /// Roughly the chance of winning after the discard with that number.
    pub fn prospects(&self, discard: usize) -> f32 {
        let (weights, constants) = (self.weights, self.weights.constants);
        let Sums { now, next_win, .. } = self.left[discard];
        let best = self.after_best_next_discard(discard);

        let as_it_is = now.powf(constants.saturation);
        let gain = |sum: f32| if sum > now { sum.powf(constants.saturation) - as_it_is } else { 0.0 };
        let gains = Kind::all().map(|kind| {
            let (rates, kind) = (weights.rates(kind), kind.index());
            let by_calls = rates.chow * gain(best.chowed[kind]) + rates.pung * gain(best.punged[kind]);
            rates.drawn[0] * (gain(best.drawn[kind]) + by_calls)
        });
        let sum = as_it_is + constants.next_turn * gains.sum::<f32>() + constants.next_win * next_win;
        constants.level * sum.powf(constants.contrast)
    }

    /// For each tile that may come after `discard`, the most that a further discard leaves.
    fn after_best_next_discard(&self, discard: usize) -> Sums {
        let mut best = Sums::ZERO;
        let choices = (0..self.plan.discards.count()).map(|next| &self.left[Discards::both(discard, next)]);
        for sums in choices.filter(|sums| sums.now > 0.0) {
            // A draw keeps the targets that have no use for it. A call gives them up.
            let kept = self.weights.constants.kept * sums.now;
            for kind in 0..Kind::COUNT {
                best.drawn[kind] = best.drawn[kind].max(sums.drawn[kind] + kept);
                best.chowed[kind] = best.chowed[kind].max(sums.chowed[kind]);
                best.punged[kind] = best.punged[kind].max(sums.punged[kind]);
            }
        }
        best
    }
}
