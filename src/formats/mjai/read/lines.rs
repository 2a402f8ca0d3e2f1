//! The way back from a hand to the lines of its log.

use crate::record::SourceMap;
use crate::violation::{Location, Spot};

/// The lines in which the parts of a hand stand.
#[derive(Debug, Default)]
pub struct Lines {
    pub start: usize,
    pub indicators: Vec<usize>,
    pub events: Vec<usize>,
    /// One for each win, or that of the draw.
    pub results: Vec<usize>,
    /// Where the scores before the hand are stated, if not at its start.
    pub scores: Option<usize>,
    /// Of `end_game`, in a game's last hand.
    pub final_scores: Option<usize>,
}

impl Lines {
    /// That of the last result.
    pub fn end(&self) -> usize {
        self.results.last().copied().unwrap_or(self.start)
    }
}

impl SourceMap for Lines {
    fn locate(&self, spot: Spot) -> Location {
        let line = match spot {
            Spot::Whole | Spot::Round | Spot::Deal | Spot::Indicators => Some(self.start),
            Spot::Scores => self.scores.or(Some(self.start)),
            Spot::Indicator(index) => self.indicators.get(index).copied(),
            Spot::Event(index) => self.events.get(index).copied(),
            Spot::Win(index) | Spot::Total(index) | Spot::List(index) => self.results.get(index).copied(),
            Spot::FinalScores => self.final_scores,
            _ => self.results.first().copied(),
        };
        Location::line(line.unwrap_or_else(|| self.end()))
    }
}
