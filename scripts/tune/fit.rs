//! Fits the constants so that the prospects foretell who wins in self-play, and the values foretell the moves
//! of recorded games. It takes Newton's steps, with slopes that are measured by nudging each constant.

use paipu::advice::tuning::{Decision, Prospects};

use crate::model::Model;
use crate::newton::Newton;
use crate::records::{Agreement, Choice};
use crate::self_play::{self, Moment};

/// What a moment of self-play counts for beside a recorded move. Its result is far steadier than one win or loss.
const SELF_PLAY: f32 = 4.0;
/// What a recorded call counts for. Calls are far fewer than passes, and are to be foretold as well.
const CALL: f32 = 2.0;
/// The share of recorded moves that are taken for slips, so that an odd one bends nothing.
const SLIPS: f32 = 0.015;
/// How far the logarithm of a constant is expected to lie from that of its guess.
const SPREAD: f64 = 0.6;
const NUDGE: f32 = 0.01;
/// Measuring the slopes takes most of the time, so each round uses them for several short steps.
const ROUNDS: usize = 2;
const STEPS: usize = 5;
const STEP_LENGTH: f32 = 0.6;
const LONGEST_STEP: f32 = 0.3;
const FOLDS: usize = 8;

struct Data<'a> {
    choices: &'a [Choice],
    /// What a choice of each folder counts for. A small folder counts as much as a large one.
    folder_weights: Vec<f32>,
    moments: Vec<Moment>,
}

/// What a model foretells: the odds of each move of each choice, and the chance of winning at each moment.
/// All are logarithms.
struct Forecast {
    choices: Vec<Vec<f32>>,
    moments: Vec<f32>,
}

pub fn fit(choices: &[Choice], moments: Vec<Moment>, folders: &[&str]) -> Model {
    let size = |folder| choices.iter().filter(|choice| choice.folder == folder).count();
    let weight = |folder| choices.len() as f32 / (folders.len() * size(folder)) as f32;
    let data = Data { choices, folder_weights: (0..folders.len()).map(weight).collect(), moments };
    let (mut model, mut slopes) = (Model::guessed(folders.len()), Vec::new());
    for round in 1..=ROUNDS {
        slopes = data.slopes(&model);
        for _ in 0..STEPS {
            let step = data.step(&model, &data.forecast(&model, &data.weigh(&model)), &slopes, |_| true);
            let longest = step.iter().fold(0.0_f32, |longest, step| longest.max(step.abs()));
            let length = STEP_LENGTH.min(LONGEST_STEP / longest);
            model = model.moved(step.iter().map(|step| step * length));
            eprintln!("round {round} of {ROUNDS}: the longest step was {:.3}", longest * length);
        }
    }

    // From the best fit, one more step comes close to the best fit without some of the hands.
    let forecast = data.forecast(&model, &data.weigh(&model));
    let with_all = data.step(&model, &forecast, &slopes, |_| true);
    let without = |is_left_out: &dyn Fn(&Choice) -> bool| {
        let step = data.step(&model, &forecast, &slopes, |choice| !is_left_out(choice));
        model.moved(step.iter().zip(&with_all).map(|(step, with_all)| step - with_all))
    };
    let folds: Vec<Model> = (0..FOLDS).map(|fold| without(&|choice| choice.hand % FOLDS == fold)).collect();
    for (number, folder) in folders.iter().enumerate() {
        let others = without(&|choice| choice.folder == number);
        let [mut fitted, mut by_folds, mut by_others]: [Agreement; 3] = Default::default();
        for choice in choices.iter().filter(|choice| choice.folder == number) {
            let moves = |model: &Model| {
                choice.decision.settle(&choice.decision.weigh(&model.weighing), &model.settling)
            };
            fitted.add(choice, &moves(&model));
            by_folds.add(choice, &moves(&folds[choice.hand % FOLDS]));
            by_others.add(choice, &moves(&others));
        }
        eprintln!("{folder}\n  as fitted: {fitted}");
        eprintln!("  each hand left out, in {FOLDS} folds: {by_folds}\n  the folder left out: {by_others}");
    }
    model
}

impl Data<'_> {
    /// The prospects of the choices, and then of the moments.
    fn weigh(&self, model: &Model) -> Vec<Prospects> {
        let choices = self.choices.iter().map(|choice| &choice.decision);
        let decisions = choices.chain(self.moments.iter().map(|moment| &moment.decision));
        decisions.map(|decision: &Decision| decision.weigh(&model.weighing)).collect()
    }

    fn forecast(&self, model: &Model, prospects: &[Prospects]) -> Forecast {
        let choices = self.choices.iter().zip(prospects);
        let moments = self.moments.iter().zip(&prospects[self.choices.len()..]);
        Forecast {
            choices: choices.map(|(choice, prospects)| model.log_odds(choice, prospects)).collect(),
            moments: moments
                .map(|(moment, prospects)| model.chance_of_winning(moment, prospects).ln())
                .collect(),
        }
    }

    /// For each of the model's numbers, how the forecast grows with its logarithm.
    fn slopes(&self, model: &Model) -> Vec<Forecast> {
        let (prospects, count) = (self.weigh(model), model.offsets().len());
        let before = self.forecast(model, &prospects);
        let slope = |after: &[f32], before: &[f32]| -> Vec<f32> {
            after.iter().zip(before).map(|(after, before)| (after - before) / NUDGE).collect()
        };
        let slopes_of = |number: usize| {
            let nudged = model.moved((0..count).map(|other| if other == number { NUDGE } else { 0.0 }));
            let reweighed = (nudged.weighing != model.weighing).then(|| self.weigh(&nudged));
            let after = self.forecast(&nudged, reweighed.as_ref().unwrap_or(&prospects));
            let choices =
                after.choices.iter().zip(&before.choices).map(|(after, before)| slope(after, before));
            Forecast { choices: choices.collect(), moments: slope(&after.moments, &before.moments) }
        };
        (0..count).map(slopes_of).collect()
    }

    fn step(
        &self,
        model: &Model,
        forecast: &Forecast,
        slopes: &[Forecast],
        counts: impl Fn(&Choice) -> bool,
    ) -> Vec<f32> {
        let mut newton = Newton::new(&model.offsets(), SPREAD);
        for (place, choice) in self.choices.iter().enumerate().filter(|(_, choice)| counts(choice)) {
            let slopes: Vec<&[f32]> = slopes.iter().map(|slopes| &slopes.choices[place][..]).collect();
            let is_call = choice.is_offer && choice.made > 0;
            let weight = self.folder_weights[choice.folder] * if is_call { CALL } else { 1.0 };
            add_choice(&mut newton, choice, weight, &forecast.choices[place], &slopes);
        }
        let expected: Vec<f32> = forecast.moments.iter().map(|chance| chance.exp()).collect();
        for (place, result) in self_play::results(&self.moments, &expected).into_iter().enumerate() {
            let slopes: Vec<f32> = slopes.iter().map(|slopes| slopes.moments[place]).collect();
            newton.add(&slopes, SELF_PLAY * result, SELF_PLAY * expected[place]);
        }
        newton.step()
    }
}

/// `slopes` has those of each move for each of the model's numbers.
fn add_choice(newton: &mut Newton, choice: &Choice, weight: f32, log_odds: &[f32], slopes: &[&[f32]]) {
    let best = log_odds.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = log_odds.iter().map(|log_odds| (log_odds - best).exp()).sum();
    let chances: Vec<f32> = log_odds.iter().map(|log_odds| (log_odds - best).exp() / total).collect();

    let (meant, slipped) = ((1.0 - SLIPS) * chances[choice.made], SLIPS / chances.len() as f32);
    let weight = weight * meant / (meant + slipped);
    let mean = |slopes: &&[f32]| slopes.iter().zip(&chances).map(|(slope, chance)| slope * chance).sum();
    let means: Vec<f32> = slopes.iter().map(mean).collect();
    for (place, chance) in chances.iter().enumerate() {
        let slopes: Vec<f32> = slopes.iter().zip(&means).map(|(slopes, mean)| slopes[place] - mean).collect();
        newton.add(&slopes, weight * f32::from(place == choice.made), weight * chance);
    }
}
