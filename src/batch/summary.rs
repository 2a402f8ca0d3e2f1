//! What a run did, in numbers.

use std::collections::BTreeMap;

use super::archive::Archive;
use crate::group::{Catalog, Plan};
use crate::violation::{Code, Severity};

/// It covers the whole archive, also what an earlier run converted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    pub files: u64,
    /// Their size on disk.
    pub bytes: u64,
    /// Files with an ending that is not read.
    pub ignored: u64,
    /// Sound hands, and the games that they make up.
    pub hands: u64,
    pub games: u64,
    /// Games that an earlier run left as they should be.
    pub unchanged_games: u64,
    /// The rows of the report.
    pub violations: BTreeMap<Code, u64>,
    /// The hands whose review copy ends early or is left out.
    pub review_cuts: BTreeMap<Code, u64>,
    /// Earlier outputs that no input makes any more: those that stay, and those that were removed.
    pub left_over: u64,
    pub removed: u64,
}

impl Summary {
    pub(super) fn of(archive: &Archive, plan: &Plan) -> Self {
        let hands = plan.games.iter().map(|game| plan.hands(game, archive.cards()));
        Self {
            files: archive.listing.sources.len() as u64,
            bytes: archive.listing.bytes(),
            ignored: archive.listing.ignored,
            games: hands.clone().filter(|&hands| hands > 0).count() as u64,
            hands: hands.sum(),
            ..Self::default()
        }
    }

    pub fn count(&self, severity: Severity) -> u64 {
        self.violations.iter().filter(|(code, _)| code.severity() == severity).map(|(_, count)| count).sum()
    }
}
