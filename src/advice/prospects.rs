//! The weighed targets of one hand, and what each discard leaves of them.

use super::target::Target;
use super::view::View;
use super::weights::{Weight, Weights};
use super::{Advice, Aim, Useful, irregular, search};
use crate::model::{Fan, Kind};

const MOST_AIMS: usize = 3;
/// An aim is named if it has this share of the prospects.
const LEAST_SHARE: f32 = 0.05;
/// A tile is named if it helps this much beside the most useful one.
const LEAST_USE: f32 = 0.15;

pub struct Prospects<'a> {
    view: &'a View,
    targets: Vec<(Target, Weight)>,
}

impl<'a> Prospects<'a> {
    pub fn of(view: &'a View) -> Self {
        let mut targets = Vec::with_capacity(1024);
        if view.may_win {
            search::add_targets(view, &mut targets);
            irregular::add_targets(view, &mut targets);
        }
        let weights = Weights::of(view);
        let weighed = targets.into_iter().map(|target| {
            let weight = weights.weigh(&target);
            (target, weight)
        });
        Self { view, targets: weighed.filter(|(_, weight)| weight.value > 0.0).collect() }
    }

    /// The targets that have no use for `discard`. None has a use for a fifth copy, which stands in for a flower.
    fn left_by(&self, discard: Option<Kind>) -> impl Iterator<Item = &(Target, Weight)> {
        let discard = discard.filter(|&kind| self.view.hand[kind] <= 4);
        self.targets.iter().filter(move |(target, _)| discard.is_none_or(|kind| target.spare.has(kind)))
    }

    fn sum(&self, discard: Option<Kind>) -> f32 {
        self.left_by(discard).map(|(_, weight)| weight.value).sum()
    }

    /// How many tiles the nearest hand that reaches the minimum lacks after `discard`.
    pub fn distance(&self, discard: Option<Kind>) -> Option<u8> {
        let winning = self.left_by(discard).filter(|(_, weight)| weight.reaches_minimum);
        winning.map(|(target, _)| target.needs.len() as u8).min()
    }

    pub fn best_discard(&self) -> Option<Kind> {
        let sums = self.view.hand.kinds().map(|kind| (kind, self.sum(Some(kind))));
        sums.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(kind, _)| kind)
    }

    /// What the hand is worth after `discard`, with `safety` added to its prospects. The action is left open.
    pub fn advice(&self, discard: Option<Kind>, safety: f32) -> Advice {
        let winning = || self.left_by(discard).filter(|(_, weight)| weight.reaches_minimum);
        let distance = self.distance(discard);
        // The useful tiles of a ready hand are those that win.
        let nearest = winning().filter(|(target, _)| distance != Some(1) || target.needs.len() == 1);
        Advice {
            action: None,
            value: (self.sum(discard) + safety).ln(),
            then_discard: None,
            distance,
            aims: self.aims(winning()),
            useful: self.useful(nearest, distance == Some(1)),
        }
    }

    fn aims<'t>(&self, targets: impl Iterator<Item = &'t (Target, Weight)>) -> Vec<Aim> {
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
            group.sum += weight.value;
            if weight.value > group.best_value {
                (group.best, group.best_value) = (target, weight.value);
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
        let (tiles, missing) = (target.tiles(&self.view.hand), target.missing());
        [false, true].into_iter().find_map(|needs_self_draw| {
            let counts = missing.kinds().filter_map(|last| self.view.count(tiles, last, needs_self_draw));
            let fan = counts.max_by_key(|fan| fan.total())?;
            let aim = Aim { fan, tiles, missing, needs_self_draw, share };
            (fan.total_without_flowers() >= self.view.minimum_fan).then_some(aim)
        })
    }

    fn useful<'t>(
        &self,
        targets: impl Iterator<Item = &'t (Target, Weight)>,
        names_all: bool,
    ) -> Vec<Useful> {
        let mut uses = [0.0; Kind::COUNT];
        for (target, weight) in targets {
            let first_copies = target.needs.iter().filter(|need| need.copy == 0);
            first_copies.for_each(|need| uses[need.kind.index()] += weight.value);
        }
        let least = if names_all { 0.0 } else { LEAST_USE * uses.into_iter().fold(0.0, f32::max) };
        let mut kinds: Vec<Kind> = Kind::all().filter(|kind| uses[kind.index()] > least).collect();
        kinds.sort_by(|a, b| uses[b.index()].total_cmp(&uses[a.index()]));
        kinds.into_iter().map(|kind| Useful { kind, unseen: self.view.unseen[kind] }).collect()
    }
}
