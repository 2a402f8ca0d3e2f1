//! All the targets of one hand, grouped by the discards that keep them within reach.

use std::cmp::Reverse;

use super::discards::{Cases, Discards};
use super::target::{Shape, Target};
use super::view::View;
use super::{irregular, search};
use crate::model::Kind;

pub struct Plan {
    pub view: View,
    pub discards: Discards,
    /// Those with the same reach follow one another.
    pub targets: Vec<(Reach, Target)>,
}

/// After which discards a target counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    pub spared: Cases,
    /// Those of them that leave no other target as good that lacks only some of the same tiles.
    pub alone: Cases,
}

impl Plan {
    pub fn of(view: View) -> Self {
        let mut targets = Vec::with_capacity(1024);
        if view.may_win {
            search::add_targets(&view, &mut targets);
            irregular::add_targets(&view, &mut targets);
        }
        targets.iter_mut().for_each(|target| count_if_ready(target, &view));
        targets.retain(|target| target.shape != Shape::Ready { on_discard: 0, self_drawn: 0 });
        let discards = Discards::of(&view);
        let targets = with_reach(&targets, &discards, view.minimum_fan);
        Self { view, discards, targets }
    }

    /// Whether some discard leaves the hand ready.
    pub fn is_ready(&self) -> bool {
        self.targets.iter().any(|(_, target)| matches!(target.shape, Shape::Ready { .. }))
    }

    /// The number of a discard, or of making none.
    pub fn number(&self, discard: Option<Kind>) -> Option<usize> {
        self.discards.number(discard.filter(|&kind| self.view.hand[kind] <= 4))
    }
}

fn count_if_ready(target: &mut Target, view: &View) {
    let [last] = target.needs[..] else { return };
    let tiles = target.tiles(&view.hand);
    let [on_discard, self_drawn] = [false, true].map(|self_drawn| {
        let fan = view.count(tiles, last.kind, self_drawn).map_or(0, |fan| fan.total_without_flowers());
        if fan >= view.minimum_fan { fan } else { 0 }
    });
    target.shape = Shape::Ready { on_discard, self_drawn };
}

/// What decides whether one target makes another needless.
struct Rival {
    /// A bit for each copy of each kind that it lacks.
    needs: u128,
    spared: Cases,
    /// Its points, as far as they count towards the minimum.
    points: u16,
    takes_calls: bool,
}

fn with_reach(targets: &[Target], discards: &Discards, minimum_fan: u16) -> Vec<(Reach, Target)> {
    let mut nearest_first: Vec<&Target> = targets.iter().collect();
    nearest_first.sort_by_cached_key(|target| (target.needs.len(), Reverse(target.points)));

    // Each is filed under one of its needs, so that a target need look only under its own.
    let mut rivals: [Vec<Rival>; Kind::COUNT] = std::array::from_fn(|_| Vec::new());
    let mut reaches = Vec::with_capacity(targets.len());
    for target in nearest_first {
        let bits =
            target.needs.iter().map(|need| need.kind.index() + Kind::COUNT * usize::from(need.copy.min(2)));
        let own = Rival {
            needs: bits.fold(0, |needs, bit| needs | 1 << bit),
            spared: discards.within(&target.spare),
            points: match target.shape {
                Shape::Ready { on_discard: 0, .. } => 0,
                Shape::Ready { .. } => minimum_fan,
                _ => target.points.min(minimum_fan),
            },
            takes_calls: !matches!(target.shape, Shape::SevenPairs | Shape::Singles),
        };
        // No points at all make a Chicken Hand.
        let points_to_match = if target.points == 0 { minimum_fan } else { own.points };
        let kinds = || target.needs.iter().filter(|need| need.copy == 0).map(|need| need.kind.index());
        let as_good = kinds().flat_map(|kind| &rivals[kind]).filter(|rival| {
            rival.needs & !own.needs == 0
                && rival.points >= points_to_match
                && (rival.takes_calls || !own.takes_calls)
        });
        let alone = as_good.fold(own.spared, |alone, rival| alone & !rival.spared);
        reaches.push((Reach { spared: own.spared, alone }, target));
        if let Some(kind) = kinds().min_by_key(|&kind| rivals[kind].len()).filter(|_| alone != 0) {
            rivals[kind].push(own);
        }
    }
    reaches.sort_by_key(|&(reach, _)| reach);
    reaches.into_iter().map(|(reach, target)| (reach, target.clone())).collect()
}
