//! What a target weighs: the chance of completing it, times what it pays.
//!
//! Each missing tile must be drawn, but the last of a set may be called, and the last of all may be won on.
//! The weight sums over which tile comes last, as the fan depend on that.

use super::constants::Weighing;
use super::reading::Reading;
use super::target::{MOST_NEEDS, Need, Role, Shape, Target};
use super::view::View;
use crate::model::{Fan, Kind};

/// What a win gains by each fan above the minimum, up to so many. This is chosen, not fitted: people play for
/// bigger hands, but in simulated play that loses more wins than it gains in points.
const GAIN_OF_FAN: f32 = 0.015;
const MOST_EXTRA_FAN: u16 = 36;

pub struct Weights<'a> {
    view: &'a View,
    pub constants: &'a Weighing,
    rates: [Rates; Kind::COUNT],
    /// By how many tiles are missing, what the draws that are left multiply their chances by.
    time: [f32; MOST_NEEDS + 1],
    is_concealed: bool,
}

/// How readily one kind comes.
pub struct Rates {
    /// The chance that one draw brings a first copy, a second, and so on.
    pub drawn: [f32; 4],
    /// How often it can be called, or won on, for each time that it is drawn.
    pub chow: f32,
    pub pung: f32,
    win: f32,
}

/// A target's weight.
#[derive(Default)]
pub struct Weight {
    pub now: f32,
    /// What it becomes when each of its needs is drawn next, and when that is called.
    pub drawn: [f32; MOST_NEEDS],
    pub called: [f32; MOST_NEEDS],
    /// For a ready hand, what it wins in one turn.
    pub next_win: f32,
}

/// What the ways to finish a target are worth.
#[derive(Clone, Copy, Default)]
struct Endings {
    /// With any calls or none.
    open: f32,
    /// What making no call adds to that, and what calling every set does.
    concealed: f32,
    melded: f32,
}

/// How a need's set can be finished.
#[derive(Clone, Copy, Default)]
struct Finish {
    /// How often it is by a call, for each time that it is by a draw.
    calls: f32,
    /// Whether this need alone would do it.
    is_only_need: bool,
}

impl<'a> Weights<'a> {
    pub fn of(view: &'a View, reading: &Reading, constants: &'a Weighing) -> Self {
        let unseen = view.unseen.total().max(1) as f32;
        let rates = std::array::from_fn(|kind| {
            let drawn = [0, 1, 2, 3].map(|gone| {
                let repeat = if gone > 0 { constants.repeat } else { 1.0 };
                repeat * reading.drawn[kind] * f32::from(view.unseen.0[kind].saturating_sub(gone)) / unseen
            });
            // The reading is of the next few discards. The root evens it out for those that come later.
            let [from_left, from_any] = [reading.from_left[kind], reading.from_any[kind]]
                .map(|rate| rate.sqrt() / reading.drawn[kind]);
            Rates {
                drawn,
                chow: constants.chow_calls * from_left,
                pung: constants.pung_calls * from_any,
                win: constants.winning_discards * from_any,
            }
        });

        let wall = (view.draws_left + 4) as f32 / 64.0;
        let draws = constants.draws * wall * constants.threat.powf(reading.threat());
        let turns = view.draws_left as f32 / 4.0 + 1.0;
        let mut time = [1.0; MOST_NEEDS + 1];
        for missing in 1..time.len() {
            // Each tile takes a turn of its own, which tells near the end of the wall.
            let room = ((turns - (missing - 1) as f32) / 4.0).clamp(0.05, 1.0);
            time[missing] = time[missing - 1] * draws * room;
        }
        let nearness = [constants.near, constants.near, constants.near.sqrt()];
        time[1..].iter_mut().zip(nearness).for_each(|(time, nearness)| *time *= nearness);
        Self { view, constants, rates, time, is_concealed: view.is_concealed() }
    }

    pub fn rates(&self, kind: Kind) -> &Rates {
        &self.rates[kind.index()]
    }

    pub fn weigh(&self, target: &Target) -> Weight {
        let (needs, count) = (&target.needs[..], target.needs.len());
        let chance: f32 =
            needs.iter().map(|need| self.rates(need.kind).drawn[usize::from(need.copy)]).product();
        if let Shape::Ready { on_discard, self_drawn } = target.shape {
            let next_win = chance * self.ending(needs[0].kind, on_discard, self_drawn);
            return Weight { now: self.time[1] * next_win, next_win, ..Weight::default() };
        }

        let mut common = chance * self.correction(target);
        let (mut finishes, mut place) = ([Finish::default(); MOST_NEEDS], 0);
        let (mut any_way, mut all_called) = (1.0, 1.0);
        for part in needs.chunk_by(|a, b| a.part == b.part) {
            let calls = self.calls(part);
            any_way *= 1.0 + calls;
            all_called *= if calls > 0.0 { calls } else { 1.0 };
            common *= if part.len() == 3 { self.constants.fresh_set } else { 1.0 };
            for need in part {
                common *= if need.role == Role::Pair { self.constants.pair } else { 1.0 };
                finishes[place] = Finish { calls, is_only_need: part.len() == 1 };
                place += 1;
            }
        }

        let (mut if_last, mut all) = ([Endings::default(); MOST_NEEDS], Endings::default());
        for (place, last) in needs.iter().enumerate() {
            let mut endings = self.endings(target, last);
            endings.open *= any_way / (1.0 + finishes[place].calls);
            endings.melded *= all_called;
            if_last[place] = endings;
            all.open += endings.open;
            all.concealed += endings.concealed;
            all.melded += endings.melded;
        }

        let mean_over = |missing: usize| common * self.time[missing] / missing as f32;
        let now = mean_over(count) * (all.open + all.concealed + all.melded);
        let (mut weight, one_nearer) = (Weight { now, ..Weight::default() }, mean_over(count - 1));
        for (place, need) in needs.iter().enumerate() {
            // A tile that has come is certain, and is not the last.
            let rest = one_nearer / self.rates(need.kind).drawn[0];
            let open = all.open - if_last[place].open;
            let concealed = all.concealed - if_last[place].concealed;
            let melded = all.melded - if_last[place].melded;
            let Finish { calls, is_only_need } = finishes[place];
            if is_only_need && calls > 0.0 {
                weight.drawn[place] = rest * (open / (1.0 + calls) + concealed);
                weight.called[place] = rest * (open / (1.0 + calls) + melded / calls);
            } else {
                weight.drawn[place] = rest * (open + concealed + melded);
            }
        }
        weight
    }

    fn correction(&self, target: &Target) -> f32 {
        match (target.shape, target.main_fan) {
            (Shape::SevenPairs, _) => self.constants.seven_pairs,
            (Shape::Singles, _) => self.constants.singles,
            (_, Fan::HalfFlush | Fan::FullFlush) => self.constants.flush,
            (_, Fan::AllPungs) => self.constants.all_pungs,
            _ => 1.0,
        }
    }

    /// How often the part with these needs is finished by a call, for each time that it is by a draw.
    fn calls(&self, part: &[Need]) -> f32 {
        match part[0].role {
            Role::Chow => part.iter().map(|need| self.rates(need.kind).chow).sum::<f32>() / part.len() as f32,
            Role::Pung => self.rates(part[0].kind).pung,
            Role::Pair | Role::Single => 0.0,
        }
    }

    /// What the target pays if `last` comes last.
    #[inline]
    fn endings(&self, target: &Target, last: &Need) -> Endings {
        let fan = target.points_ending_on(last, self.view);
        let on_discard = if fan == 0 { points(Fan::ChickenHand) } else { fan };
        let mut endings = Endings { open: self.ending(last.kind, on_discard, fan + 1), ..Endings::default() };
        let Shape::Sets { .. } = target.shape else { return endings };

        let holds = if target.points < self.view.minimum_fan { self.constants.plan_holds } else { 1.0 };
        if fan > target.points {
            endings.open *= holds;
        }
        if self.is_concealed {
            let [on_discard, self_drawn] = [Fan::ConcealedHand, Fan::FullyConcealedHand].map(points);
            endings.concealed =
                holds * self.ending(last.kind, fan + on_discard, fan + self_drawn) - endings.open;
        }
        if target.may_be_melded_hand(last, self.view) {
            let melded = self.ending(last.kind, target.points + points(Fan::MeldedHand), 0);
            endings.melded = self.constants.melded_hand_holds * (melded - self.ending(last.kind, fan, 0));
        }
        endings
    }

    /// What a wait on `last` is worth, with so many fan on a discard and so many if it is self-drawn.
    #[inline]
    fn ending(&self, last: Kind, on_discard: u16, self_drawn: u16) -> f32 {
        self.rates(last).win * self.pay(on_discard) + self.pay(self_drawn)
    }

    #[inline]
    fn pay(&self, fan: u16) -> f32 {
        match fan.checked_sub(self.view.minimum_fan) {
            Some(extra) => 1.0 + GAIN_OF_FAN * f32::from(extra.min(MOST_EXTRA_FAN)),
            None if fan > 0 && fan + 2 >= self.view.minimum_fan => self.constants.just_short,
            None => 0.0,
        }
    }
}

fn points(fan: Fan) -> u16 {
    fan.points().into()
}
