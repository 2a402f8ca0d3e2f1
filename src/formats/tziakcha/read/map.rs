//! The way from a hand back to its step.

use crate::model::Seat;
use crate::record::SourceMap;
use crate::violation::{At, Location, Spot};

#[derive(Debug)]
pub struct StepMap {
    /// The step itself.
    pub root: At<'static>,
    /// For each event but the dealer's 14th tile, the action that it came from.
    pub actions: Vec<u16>,
    pub last_action: usize,
    pub winner: Seat,
    pub false_winners: Vec<Seat>,
}

impl SourceMap for StepMap {
    fn locate(&self, spot: Spot) -> Location {
        let (root, actions, results) = (&self.root, self.root.key("a"), self.root.key("y"));
        let result = |seat: Seat, key| results.index(seat.index()).key(key).into();
        match spot {
            Spot::Deal | Spot::Event(0) => root.key("w").into(),
            Spot::Event(index) if let Some(&action) = self.actions.get(index - 1) => {
                actions.index(action.into()).into()
            }
            Spot::End => actions.index(self.last_action).into(),
            Spot::Round => root.key("i").into(),
            Spot::Scores => root.key("p").into(),
            Spot::Ending | Spot::Win(_) => root.key("b").into(),
            Spot::Total(_) => result(self.winner, "f"),
            Spot::List(_) => result(self.winner, "t"),
            Spot::FalseWin(index) if let Some(&seat) = self.false_winners.get(index) => result(seat, "t"),
            Spot::Deltas => root.key("s").into(),
            _ => Location::WHOLE,
        }
    }
}
