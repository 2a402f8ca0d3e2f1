//! Says what a move aims for, and which tiles would help.

use super::decision::Valued;
use super::discards::Cases;
use super::plan::Plan;
use super::target::Target;
use super::weights::Weights;
use super::{Advice, Aim, Useful};
use crate::model::{Action, Fan, Kind};

const MOST_AIMS: usize = 3;
/// An aim is named if it has this share of the prospects.
const LEAST_SHARE: f32 = 0.05;
/// A tile is named if it helps this much beside the most useful one.
const LEAST_USE: f32 = 0.15;

pub struct Reasons<'a> {
    plan: &'a Plan,
    /// The targets that reach the minimum, each with its weight and the discards that it can spare.
    targets: Vec<(&'a Target, f32, Cases)>,
}

impl<'a> Reasons<'a> {
    pub fn of(plan: &'a Plan, weights: &Weights) -> Self {
        let winning = plan.targets.iter().filter(|(_, target)| target.reaches_minimum(&plan.view));
        let weighed = winning.map(|(reach, target)| (target, weights.weigh(target).now, reach.spared));
        Self { plan, targets: weighed.collect() }
    }

    pub fn advice(&self, valued: &Valued, value: f32) -> Advice {
        let discard: Cases = self.plan.number(valued.discard).map_or(0, |number| 1 << number);
        let spare_it = self.targets.iter().filter(|(.., spared)| spared & discard != 0);
        let left: Vec<(&Target, f32)> = spare_it.map(|&(target, weight, _)| (target, weight)).collect();
        let distance = left.iter().map(|(target, _)| target.needs.len() as u8).min();
        // The useful tiles of a ready hand are those that win.
        let nearest = left.iter().filter(|(target, _)| distance != Some(1) || target.needs.len() == 1);
        Advice {
            action: valued.action,
            value,
            then_discard: valued.discard.filter(|_| matches!(valued.action, Some(Action::Meld(_)))),
            distance,
            aims: self.aims(left.iter().copied()),
            useful: self.useful(nearest.copied(), distance == Some(1)),
        }
    }

    fn aims<'t>(&self, targets: impl Iterator<Item = (&'t Target, f32)>) -> Vec<Aim> {
        /// The targets with one main fan.
        #[derive(Clone, Copy)]
        struct Group<'t> {
            sum: f32,
            best: &'t Target,
            best_value: f32,
        }
        let mut groups: [Option<Group>; Fan::ALL.len()] = [None; _];
        for (target, weight) in targets {
            let group = groups[target.main_fan.index()].get_or_insert(Group {
                sum: 0.0,
                best: target,
                best_value: 0.0,
            });
            group.sum += weight;
            if weight > group.best_value {
                (group.best, group.best_value) = (target, weight);
            }
        }
        let mut groups: Vec<Group> = groups.into_iter().flatten().collect();
        groups.sort_by(|a, b| b.sum.total_cmp(&a.sum));
        let total: f32 = groups.iter().map(|group| group.sum).sum();
        let named = groups.iter().take_while(|group| group.sum >= LEAST_SHARE * total);
        named.filter_map(|group| self.aim(group.best, group.sum / total)).take(MOST_AIMS).collect()
    }

    /// Counts the target exactly. `None` if it would take further calls to reach the minimum.
    fn aim(&self, target: &Target, share: f32) -> Option<Aim> {
        let (tiles, missing) = (target.tiles(&self.plan.view.hand), target.missing());
        [false, true].into_iter().find_map(|needs_self_draw| {
            let counts =
                missing.kinds().filter_map(|last| self.plan.view.count(tiles, last, needs_self_draw));
            let fan = counts.max_by_key(|fan| fan.total())?;
            let aim = Aim { fan, tiles, missing, needs_self_draw, share };
            (fan.total_without_flowers() >= self.plan.view.minimum_fan).then_some(aim)
        })
    }

    fn useful<'t>(&self, targets: impl Iterator<Item = (&'t Target, f32)>, names_all: bool) -> Vec<Useful> {
        let mut uses = [0.0; Kind::COUNT];
        for (target, weight) in targets {
            let first_copies = target.needs.iter().filter(|need| need.copy == 0);
            first_copies.for_each(|need| uses[need.kind.index()] += weight);
        }
        let least = if names_all { 0.0 } else { LEAST_USE * uses.into_iter().fold(0.0, f32::max) };
        let mut kinds: Vec<Kind> = Kind::all().filter(|kind| uses[kind.index()] > least).collect();
        kinds.sort_by(|a, b| uses[b.index()].total_cmp(&uses[a.index()]));
        kinds.into_iter().map(|kind| Useful { kind, unseen: self.plan.view.unseen[kind] }).collect()
    }
}
