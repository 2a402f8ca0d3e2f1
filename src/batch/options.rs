//! What a conversion can be told.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::export::game::Emit;
use crate::group::Selection;

/// The options of [`convert`](super::convert).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The kinds of output to make.
    pub emit: Emit,
    /// The games to convert. An output folder keeps the selection of its first run, also if a later one has none.
    pub selection: Selection,
    /// Threads; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// Read and write everything again.
    pub force: bool,
    /// Remove the outputs whose inputs are gone.
    pub prune: bool,
    /// Inputs of earlier runs that the output folder is to remember no longer.
    pub forget: Vec<PathBuf>,
}
