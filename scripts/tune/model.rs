//! All that is fitted: the engine's constants, and what turns its values into predictions.

use paipu::advice::tuning::{Prospects, Settling, Valued, Weighing};

use crate::records::Choice;
use crate::self_play::Moment;

/// A hand with no target in sight still wins now and then.
const LEAST_CHANCE: f32 = 0.003;

#[derive(Clone)]
pub struct Model {
    pub weighing: Weighing,
    pub settling: Settling,
    // The rest change no move's rank, so the engine does without them.
    /// For each folder, how surely its players find the best discard, and the best answer to a tile on offer.
    sureness: Vec<[f32; 2]>,
    /// Players care less about small prospects, and more so as the hand goes on.
    indifference: f32,
    indifference_later: f32,
    /// What the chance of winning is multiplied by for lateness, for its square, and for threat.
    chance_by: [f32; 3],
}

impl Model {
    pub fn guessed(folders: usize) -> Self {
        Self {
            weighing: Weighing::GUESSED,
            settling: Settling::GUESSED,
            sureness: vec![[22.0, 13.0]; folders],
            indifference: 0.05,
            indifference_later: 3.0,
            chance_by: [0.8, 1.1, 0.8],
        }
    }

    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        let constants = self.weighing.each().into_iter().chain(self.settling.each()).map(|(_, value)| value);
        let indifference = [&mut self.indifference, &mut self.indifference_later];
        constants.chain(self.sureness.as_flattened_mut()).chain(indifference).chain(&mut self.chance_by)
    }

    /// How far the logarithm of each number is from that of its guess.
    pub fn offsets(&self) -> Vec<f32> {
        let (mut own, mut guessed) = (self.clone(), Self::guessed(self.sureness.len()));
        own.each().zip(guessed.each()).map(|(own, guessed)| (*own / *guessed).ln()).collect()
    }

    /// With `steps` added to the logarithms.
    pub fn moved(&self, steps: impl IntoIterator<Item = f32>) -> Self {
        let mut model = self.clone();
        model.each().zip(steps).for_each(|(value, step)| *value *= step.exp());
        model
    }

    /// For each move, the logarithm of the odds that the recorded player makes it.
    pub fn log_odds(&self, choice: &Choice, prospects: &Prospects) -> Vec<f32> {
        let sureness = self.sureness[choice.folder][usize::from(choice.is_offer)];
        let indifference = self.indifference * self.indifference_later.powf(choice.decision.lateness());
        let log_odds = |valued: &Valued| sureness * (valued.worth + indifference).ln();
        choice.decision.settle(prospects, &self.settling).iter().map(log_odds).collect()
    }

    pub fn chance_of_winning(&self, moment: &Moment, prospects: &Prospects) -> f32 {
        let (decision, lateness) = (&moment.decision, moment.decision.lateness());
        let powers = [lateness, lateness * lateness, decision.threat()];
        let factor: f32 =
            self.chance_by.iter().zip(powers).map(|(factor, power)| factor.powf(power)).product();
        factor * (decision.settle(prospects, &self.settling)[0].prospects + LEAST_CHANCE)
    }

    pub fn print_constants(mut self) {
        println!("use super::constants::{{Settling, Weighing}};");
        for (group, constants) in [("Weighing", self.weighing.each()), ("Settling", self.settling.each())] {
            println!("\npub const {}: {group} = {group} {{", group.to_uppercase());
            constants.iter().for_each(|(name, value)| println!("    {name}: {value:.3},"));
            println!("}};");
        }
    }
}
