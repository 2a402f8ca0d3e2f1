//! What a target is worth: the chance of completing it, times what it pays.
//!
//! Each missing tile must be drawn, but the last of a set may be called, and the last of all may be won on.
//! The weight sums over which tile comes last, as the fan depend on that.

use super::target::{MOST_NEEDS, Need, Role, Shape, Target};
use super::view::View;
use crate::model::{Fan, Kind};

/// How many draws a missing tile has to come in, with 60 tiles left. It is far fewer than the wall allows,
/// as other players win first and a hand cannot keep every plan open.
const DRAWS: f32 = 2.1;
/// A tile with fewer copies left is less scarce than their number says: others do not want it either.
const SCARCITY: f32 = 0.6;
/// The targets of a far hand overlap, so their sum overrates it. This restores hands that lack one or two tiles.
const NEARNESS: [f32; 2] = [2.2, 1.3];

/// How often a tile can be called, or won on, for each time that it is drawn.
const CHOW_CALLS: f32 = 0.65;
const PUNG_CALLS: f32 = 1.9;
const WINNING_DISCARDS: f32 = 4.5;
/// How much more readily honours and terminals are discarded. Fives are as much less so as terminals are more.
const HONOUR_DISCARDS: f32 = 1.4;
const TERMINAL_DISCARDS: f32 = 1.15;

/// What a win gains by each fan above the minimum, up to so many.
const GAIN_OF_FAN: f32 = 0.06;
const MOST_EXTRA_FAN: u16 = 36;
/// What a self-drawn win counts for beside one on a discard.
const SELF_DRAW: f32 = 0.2;
/// What a hand counts for that falls one or two fan short, as it may yet find them.
const JUST_SHORT: f32 = 0.12;
/// How often it comes true when the minimum hangs on the wait or on staying concealed, and when it hangs on
/// a Melded Hand.
const PLAN_HOLDS: f32 = 0.65;
const MELDED_HAND_HOLDS: f32 = 0.25;

/// Corrections for hands that do better or worse than the sum of their targets says.
const SEVEN_PAIRS: f32 = 0.45;
const SINGLES: f32 = 2.0;
const FLUSH: f32 = 1.8;
/// The same for each missing honour or tile of the pair, and for each set that has no tile yet, of which the
/// search finds few.
const HONOUR: f32 = 0.9;
const PAIR: f32 = 0.9;
const FRESH_SET: f32 = 1.8;

pub struct Weights<'a> {
    view: &'a View,
    /// For each kind, the chance that one draw brings a first copy, a second, and so on.
    chances: [[f32; 4]; Kind::COUNT],
    /// By how many tiles are missing, what the draws that are left multiply those chances by.
    time: [f32; MOST_NEEDS + 1],
    discards: [f32; Kind::COUNT],
    is_concealed: bool,
}

/// A target's weight.
#[derive(Clone, Copy)]
pub struct Weight {
    pub value: f32,
    /// False if it counts only for falling just short.
    pub reaches_minimum: bool,
}

impl<'a> Weights<'a> {
    pub fn of(view: &'a View) -> Self {
        let unseen = view.unseen.total().max(1) as f32;
        let by_copies =
            [0.0_f32, 1.0, 2.0, 3.0, 4.0].map(|copies| (copies / 4.0).powf(SCARCITY) * 4.0 / unseen);
        let mut chances = view
            .unseen
            .0
            .map(|copies| [0, 1, 2, 3].map(|gone| by_copies[usize::from(copies.saturating_sub(gone))]));
        chances[Kind::EAST.index()..].as_flattened_mut().iter_mut().for_each(|chance| *chance *= HONOUR);

        let (draws, turns) =
            (DRAWS * (view.draws_left + 4) as f32 / 64.0, view.draws_left as f32 / 4.0 + 1.0);
        let mut time = [1.0; MOST_NEEDS + 1];
        for missing in 1..time.len() {
            // Each tile takes a turn of its own, which tells near the end of the wall.
            let room = ((turns - (missing - 1) as f32) / 4.0).clamp(0.05, 1.0);
            time[missing] = time[missing - 1] * draws * room;
        }
        time[1..].iter_mut().zip(NEARNESS).for_each(|(time, nearness)| *time *= nearness);

        let mut discards = [HONOUR_DISCARDS; Kind::COUNT];
        for kind in Kind::all().filter(|kind| !kind.is_honour()) {
            let outwards = f32::from(kind.rank().abs_diff(5)) / 4.0;
            discards[kind.index()] = TERMINAL_DISCARDS.powf(2.0 * outwards * outwards - 1.0);
        }
        Self { view, chances, time, discards, is_concealed: view.is_concealed() }
    }

    pub fn weigh(&self, target: &Target) -> Weight {
        let chance = |need: &Need| self.chances[need.kind.index()][usize::from(need.copy)];
        let drawn = self.time[target.needs.len()] * target.needs.iter().map(chance).product::<f32>();
        let (endings, most_fan) = match (&target.needs[..], target.shape) {
            (&[last], _) => self.ending_of_ready_hand(target, last.kind),
            (_, Shape::Sets { holds_a_set }) => self.endings_with_sets(target, holds_a_set),
            (needs, shape) => {
                let ending = |need: &Need| self.ending(need.kind, target.points, target.points + 1);
                let correction = if shape == Shape::SevenPairs { SEVEN_PAIRS } else { SINGLES };
                (correction * needs.iter().map(ending).sum::<f32>() / needs.len() as f32, target.points + 1)
            }
        };
        Weight { value: drawn * endings, reaches_minimum: most_fan >= self.view.minimum_fan }
    }

    /// What the ways to win are worth, and the most fan that any gives.
    fn ending_of_ready_hand(&self, target: &Target, last: Kind) -> (f32, u16) {
        let tiles = target.tiles(&self.view.hand);
        let [on_discard, self_drawn] = [false, true].map(|self_drawn| {
            self.view.count(tiles, last, self_drawn).map_or(0, |fan| fan.total_without_flowers())
        });
        // A ready hand has no more fan to find.
        let if_enough = |fan: u16| if fan >= self.view.minimum_fan { fan } else { 0 };
        (self.ending(last, if_enough(on_discard), if_enough(self_drawn)), on_discard.max(self_drawn))
    }

    /// The same, averaged over which tile comes last, and multiplied by the ways to call the other sets.
    fn endings_with_sets(&self, target: &Target, holds_a_set: bool) -> (f32, u16) {
        let (mut calls, mut any_way, mut all_called) = ([0.0; MOST_NEEDS], 1.0, 1.0);
        let mut correction =
            if matches!(target.main_fan, Fan::HalfFlush | Fan::FullFlush) { FLUSH } else { 1.0 };
        for part in target.needs.chunk_by(|a, b| a.part == b.part) {
            let rate = match part[0].role {
                Role::Chow => CHOW_CALLS,
                Role::Pung => PUNG_CALLS,
                Role::Pair => {
                    correction *= PAIR.powi(part.len() as i32);
                    continue;
                }
                Role::Single => continue,
            };
            let call = rate * part.iter().map(|need| self.discards[need.kind.index()]).sum::<f32>()
                / part.len() as f32;
            calls[usize::from(part[0].part)] = call;
            any_way *= 1.0 + call;
            all_called *= call;
            correction *= if part.len() == 3 { FRESH_SET } else { 1.0 };
        }
        let may_meld_all = !holds_a_set && !self.view.melds.iter().any(|set| set.is_concealed());
        let falls_short = target.points < self.view.minimum_fan;

        let (mut sum, mut most_fan) = (0.0, 0);
        for last in &target.needs {
            let is_last_copy = last.role != Role::Pair && self.view.is_last_copy(last.kind);
            let fan = target.points
                + u16::from(last.is_narrow_wait)
                + u16::from(is_last_copy) * points(Fan::LastTile);
            let on_discard = if fan == 0 { points(Fan::ChickenHand) } else { fan };
            let hangs_on_wait = falls_short && fan > target.points;
            let open =
                self.ending(last.kind, on_discard, fan + 1) * if hangs_on_wait { PLAN_HOLDS } else { 1.0 };
            sum += open * any_way / (1.0 + calls[usize::from(last.part)]);
            most_fan = most_fan.max(on_discard).max(fan + 1);

            // Of those ways, the one without any call scores more.
            if self.is_concealed {
                let self_drawn = fan + points(Fan::FullyConcealedHand);
                let concealed = self.ending(last.kind, fan + points(Fan::ConcealedHand), self_drawn);
                sum += concealed * if falls_short { PLAN_HOLDS } else { 1.0 } - open;
                most_fan = most_fan.max(self_drawn);
            }
            // So does the one with nothing but calls.
            if may_meld_all && last.role == Role::Pair {
                let melded = target.points + points(Fan::MeldedHand);
                let gain = self.ending(last.kind, melded, 0) - self.ending(last.kind, fan, 0);
                sum += MELDED_HAND_HOLDS * all_called * gain;
                most_fan = most_fan.max(melded);
            }
        }
        (correction * sum / target.needs.len() as f32, most_fan)
    }

    /// What a wait on `last` is worth, with so many fan on a discard and so many if it is self-drawn.
    #[inline]
    fn ending(&self, last: Kind, on_discard: u16, self_drawn: u16) -> f32 {
        WINNING_DISCARDS * self.discards[last.index()] * self.pay(on_discard)
            + SELF_DRAW * self.pay(self_drawn)
    }

    #[inline]
    fn pay(&self, fan: u16) -> f32 {
        match fan.checked_sub(self.view.minimum_fan) {
            Some(extra) => 1.0 + GAIN_OF_FAN * f32::from(extra.min(MOST_EXTRA_FAN)),
            None if fan + 2 >= self.view.minimum_fan => JUST_SHORT,
            None => 0.0,
        }
    }
}

fn points(fan: Fan) -> u16 {
    fan.points().into()
}
