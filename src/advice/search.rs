//! Finds the targets of four sets and a pair that are easiest to complete.
//!
//! There are millions of such hands, so the search goes by a rough ease, which falls with each missing tile.
//! It takes the hands in one band of ease after another, until it has counted enough of them.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::target::{MOST_NEEDS, Need, Pile, Role, Shape, Target, bit, kinds_of};
use super::view::View;
use crate::model::{Fan, Kind};
use crate::rules::mcr::fan::{KNITTED_STRAIGHTS, Outline, PlannedSets, Set, wait_in_set};

/// No further band is begun once so many hands are counted. More hardly change the advice.
const ENOUGH_HANDS: usize = 700;
const FIRST_BAND: Range<f32> = 0.02..f32::INFINITY;
/// Hands this much harder than those that are found add nothing.
const NEGLIGIBLE: f32 = 1e-4;
const HARDEST: f32 = 1e-8;

/// The ease of drawing a tile, for each copy that is unseen.
const EASE_OF_COPY: f32 = 0.04;
/// How much easier a set is when its last tile can be called.
const CHOW_CALL: f32 = 1.9;
const PUNG_CALL: f32 = 2.6;
const HONOUR_PUNG_CALL: f32 = 3.9;

pub fn add_targets(view: &View, targets: &mut Vec<Target>) {
    let start = Partial { spare: Pile::of(&view.hand), ease: 1.0, ease_without_calls: 1.0 };
    let mut search = Search::new(view, start, targets);
    let outline = view.melds.iter().fold(Outline::EMPTY, |outline, &set| outline.with(set));
    while search.counted < ENOUGH_HANDS && search.band.start > HARDEST.max(search.ease_found * NEGLIGIBLE) {
        search.add_sets(start, outline, 0, 4 - view.melds.len());
        if view.melds.len() <= 1 {
            KNITTED_STRAIGHTS.iter().for_each(|straight| search.add_knitted(start, straight));
        }
        search.band = search.band.start / 2.0..search.band.start;
    }
}

/// Some parts of a hand.
#[derive(Clone, Copy)]
struct Partial {
    spare: Pile,
    ease: f32,
    ease_without_calls: f32,
}

struct Search<'a> {
    view: &'a View,
    /// Every set and every pair, each with its ease if it had all held tiles to itself, the easiest first.
    all_sets: Vec<(Set, f32)>,
    all_pairs: Vec<(Kind, f32)>,
    /// The ease of drawing none to three tiles of each kind.
    ease_of_copies: [[f32; 4]; Kind::COUNT],
    is_concealed: bool,
    band: Range<f32>,

    // The hand that is being built.
    sets: ArrayVec<Set, 4>,
    knitted: &'a [Kind],
    needs: ArrayVec<Need, 14>,
    held_sets: ArrayVec<Set, 4>,

    targets: &'a mut Vec<Target>,
    counted: usize,
    ease_found: f32,
}

impl<'a> Search<'a> {
    fn new(view: &'a View, start: Partial, targets: &'a mut Vec<Target>) -> Self {
        let ease_of_copies = view.unseen.0.map(|unseen| {
            let [first, second, third] =
                [0, 1, 2].map(|gone| f32::from(unseen.saturating_sub(gone)) * EASE_OF_COPY);
            [1.0, first, first * second / 2.0, first * second * third / 6.0]
        });
        let mut search = Self {
            view,
            all_sets: Vec::new(),
            all_pairs: Vec::new(),
            ease_of_copies,
            is_concealed: view.is_concealed(),
            band: FIRST_BAND,
            sets: view.melds.clone(),
            knitted: &[],
            needs: ArrayVec::new(),
            held_sets: ArrayVec::new(),
            targets,
            counted: 0,
            ease_found: 0.0,
        };
        let chows = Kind::all().filter(|kind| kind.shifted(2).is_some()).map(Set::Chow);
        let sets = chows.chain(Kind::all().map(Set::Pung));
        search.all_sets = sets.map(|set| (set, search.with_set(start, set).ease)).collect();
        search.all_pairs = Kind::all().map(|kind| (kind, search.with_pair(start, kind).ease)).collect();
        search.all_sets.sort_by(|a, b| b.1.total_cmp(&a.1));
        search.all_pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        search
    }

    #[inline]
    fn with_set(&self, mut partial: Partial, set: Set) -> Partial {
        let lowest = set.lowest();
        let (drawn, call) = if set.is_chow() {
            let missing = partial.spare.take(0b111 * bit(lowest));
            (self.ease_of_kinds(missing), if missing == 0 { 1.0 } else { CHOW_CALL })
        } else {
            let missing = partial.spare.take_copies(lowest, 3);
            let call = if lowest.is_honour() { HONOUR_PUNG_CALL } else { PUNG_CALL };
            (self.ease_of_copies[lowest.index()][missing], if missing == 0 { 1.0 } else { call })
        };
        partial.ease *= drawn * call;
        partial.ease_without_calls *= drawn;
        partial
    }

    #[inline]
    fn with_pair(&self, mut partial: Partial, kind: Kind) -> Partial {
        partial.ease *= self.ease_of_copies[kind.index()][partial.spare.take_copies(kind, 2)];
        partial
    }

    fn ease_of_kinds(&self, kinds: u64) -> f32 {
        kinds_of(kinds).map(|kind| self.ease_of_copies[kind.index()][1]).product()
    }

    /// Whether sets of that ease, with the easiest pair, fall below the band.
    fn is_too_hard(&self, ease: f32) -> bool {
        ease * self.all_pairs[0].1 < self.band.start
    }

    /// Adds so many sets in each way, taking them in the order of `all_sets` from `first` on.
    fn add_sets(&mut self, partial: Partial, outline: Outline, first: usize, count: usize) {
        if count == 0 {
            return self.add_pairs(partial);
        }
        for place in first..self.all_sets.len() {
            let (set, at_best) = self.all_sets[place];
            let later_sets = (1..count).fold(1.0, |ease, _| ease * at_best);
            if self.is_too_hard(partial.ease * at_best * later_sets) {
                break;
            }
            let mut next = self.with_set(partial, set);
            if count == 1 && self.knitted.is_empty() && !outline.is_promising_with(set) {
                next.ease = self.ease_with_small_fan(next);
            }
            if self.is_too_hard(next.ease * later_sets) {
                continue;
            }
            let (needs, held_sets) = (self.needs.len(), self.held_sets.len());
            let role = if set.is_chow() { Role::Chow } else { Role::Pung };
            if self.add_needs(partial.spare, set.kinds(), role, |kind| wait_in_set(set, kind).is_some()) {
                self.held_sets.extend((self.needs.len() == needs).then_some(set));
                self.sets.push(set);
                self.add_sets(next, if count > 1 { outline.with(set) } else { outline }, place, count - 1);
                self.sets.pop();
            }
            self.needs.truncate(needs);
            self.held_sets.truncate(held_sets);
        }
    }

    /// Sets that promise no large fan seldom reach the minimum, so only the easiest of them are counted:
    /// more if they stay concealed, or if few other hands are left.
    fn ease_with_small_fan(&self, partial: Partial) -> f32 {
        let share = match self.view.melds.len() {
            _ if self.view.minimum_fan < 6 => 1.0,
            0 | 1 => 0.03,
            _ => 0.3,
        };
        (partial.ease * share).max(if self.is_concealed { partial.ease_without_calls / 2.0 } else { 0.0 })
    }

    fn add_knitted(&mut self, start: Partial, straight: &'a [Kind]) {
        let mut partial = start;
        partial.ease *= self.ease_of_kinds(partial.spare.take(straight.iter().copied().map(bit).sum()));
        if !self.is_too_hard(partial.ease)
            && straight.iter().all(|&kind| self.add_needs(start.spare, [kind], Role::Single, |_| false))
        {
            self.knitted = straight;
            self.add_sets(partial, Outline::EMPTY, 0, 1 - self.view.melds.len());
            self.knitted = &[];
        }
        self.needs.clear();
    }

    fn add_pairs(&mut self, partial: Partial) {
        let mut planned = None;
        for place in 0..self.all_pairs.len() {
            let (pair, at_best) = self.all_pairs[place];
            if partial.ease * at_best < self.band.start {
                break;
            }
            let (whole, needs) = (self.with_pair(partial, pair), self.needs.len());
            if self.band.contains(&whole.ease)
                && self.add_needs(partial.spare, [pair; 2], Role::Pair, |_| true)
                && (1..=MOST_NEEDS).contains(&self.needs.len())
            {
                let planned = planned.get_or_insert_with(|| {
                    let pungs = self.held_sets.iter().filter(|set| !set.is_chow()).count();
                    PlannedSets::new(&self.sets, self.knitted, pungs as u8, &self.view.circumstances)
                });
                self.add_target(whole, planned.worth_with(pair));
            }
            self.needs.truncate(needs);
        }
    }

    /// Notes which of one part's tiles `spare` lacks. False if one of them cannot come any more.
    fn add_needs(
        &mut self,
        mut spare: Pile,
        tiles: impl IntoIterator<Item = Kind>,
        role: Role,
        is_narrow_wait: impl Fn(Kind) -> bool,
    ) -> bool {
        let part = self.needs.last().map_or(0, |need| need.part + 1);
        tiles.into_iter().filter(|&kind| spare.take(bit(kind)) != 0).all(|kind| {
            let copy = self.needs.iter().filter(|need| need.kind == kind).count() as u8;
            self.needs.push(Need { kind, copy, part, role, is_narrow_wait: is_narrow_wait(kind) });
            copy < self.view.unseen[kind]
        })
    }

    fn add_target(&mut self, whole: Partial, (points, main_fan): (u16, Fan)) {
        self.counted += 1;
        let holds_a_set = !self.held_sets.is_empty() || !self.knitted.is_empty();
        let is_worth_keeping = match self.needs[..] {
            // A ready hand is counted exactly later. Its tiles may make sets in several ways, but count once.
            [only] => !self.targets.iter().any(|known| {
                known.spare == whole.spare && matches!(known.needs[..], [need] if need.kind == only.kind)
            }),
            _ => points == 0 || points + self.most_extra_points(holds_a_set) >= self.view.minimum_fan,
        };
        if is_worth_keeping {
            self.ease_found += if points >= self.view.minimum_fan { whole.ease } else { 0.0 };
            let (needs, shape) = (self.needs.iter().copied().collect(), Shape::Sets { holds_a_set });
            self.targets.push(Target { needs, spare: whole.spare, shape, points, main_fan });
        }
    }

    /// The most that the way of winning is likely to add.
    fn most_extra_points(&self, holds_a_set: bool) -> u16 {
        let wait = Fan::SingleWait.points();
        u16::from(if !holds_a_set && self.needs.last().is_some_and(|need| need.role == Role::Pair) {
            Fan::MeldedHand.points()
        } else if self.is_concealed || self.needs.iter().any(|need| self.view.is_last_copy(need.kind)) {
            Fan::FullyConcealedHand.points() + wait
        } else {
            Fan::SelfDrawn.points() + wait
        })
    }
}
