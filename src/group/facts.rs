//! What grouping loads of a record, to name its game or to describe a finding.

use serde::{Deserialize, Serialize};

use super::Labels;
use crate::model::{BySeat, Date, Rules, Scores};
use crate::record::{Origin, Record};
use crate::rules::riichi::chain;
use crate::violation::{Location, Violation};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordFacts {
    pub id: String,
    pub location: Location,
    pub origin: Origin,
    pub names: BySeat<String>,
    pub rules: Rules,
    pub title: String,
    pub date: Option<Date>,
    /// Before its first sound hand, and after its last.
    pub scores: Option<[Scores; 2]>,
    /// Its sound hands, if they are riichi.
    pub links: Vec<chain::Link>,
    /// For a log, a digest of each of them.
    pub hand_digests: Vec<u64>,
    /// What its log gives as the scores at the end of the game.
    pub final_scores: Option<Scores>,
    pub violations: Vec<Violation>,
}

impl RecordFacts {
    /// `game` is the name of its game.
    pub fn labels<'a>(&'a self, game: &'a str) -> Labels<'a> {
        Labels { game, record: &self.id, names: &self.names, title: &self.title, date: self.date }
    }

    pub fn of(record: Record, hand_digests: Vec<u64>, final_scores: Option<Scores>) -> Self {
        let Record { id, location, origin, header, hands, violations, .. } = record;
        let ends = hands.first().zip(hands.last());
        let scores = ends.map(|(first, last)| [first.hand.scores, last.hand.scores_after()]);
        let links = hands.iter().filter_map(|recorded| recorded.link).collect();
        Self {
            id,
            location,
            origin,
            names: header.names,
            rules: header.rules,
            final_scores,
            title: header.title,
            date: header.date,
            scores,
            links,
            hand_digests,
            violations,
        }
    }
}
