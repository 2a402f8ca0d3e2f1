//! What a run did, in numbers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::export::Unfit;
use crate::group::Selection;
use crate::violation::{Code, Severity};

/// What a run did. It covers the whole archive, also what an earlier run converted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The files that hold the archive. A member of a zip or a tar counts as one, and so does a row of a database.
    pub files: u64,
    /// Their size; a member's as if its archive were unpacked.
    pub bytes: u64,
    /// Files with an ending that is not read.
    pub ignored: u64,
    /// Rows of log databases whose logs have not been downloaded.
    pub not_downloaded: u64,
    /// Output folders and zips that lie in an input, and were not searched.
    pub passed_over: Vec<PathBuf>,
    /// The selection that the run applied.
    pub selection: Selection,
    /// Sound hands.
    pub hands: u64,
    /// The games that they make up.
    pub games: u64,
    /// Games that an earlier run left as they should be.
    pub unchanged_games: u64,
    /// The rows of the report.
    pub violations: BTreeMap<Code, u64>,
    /// The hands whose review copy ends early or is left out.
    pub review_cuts: BTreeMap<Code, u64>,
    /// The games that are no training data, if that was asked for.
    pub unfit_for_training: BTreeMap<Unfit, u64>,
    /// Earlier outputs that no input makes any more, and that stay until they are pruned.
    pub left_over: u64,
    /// Earlier outputs that were removed.
    pub removed: u64,
    /// Where edited outputs were put before they were made again.
    pub put_aside: Vec<PathBuf>,
    /// Inputs of earlier runs that this one covers without having been given them.
    pub remembered_inputs: Vec<PathBuf>,
    /// Inputs of earlier runs that are not there now.
    pub missing_inputs: Vec<PathBuf>,
    /// Whether the output folder's state was lost or damaged, and had to be made anew from its files.
    pub is_state_rebuilt: bool,
}

impl Summary {
    /// The report's rows of that severity.
    pub fn count(&self, severity: Severity) -> u64 {
        self.violations.iter().filter(|(code, _)| code.severity() == severity).map(|(_, count)| count).sum()
    }
}
