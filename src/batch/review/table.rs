//! `reviews.csv`.

use std::fs;
use std::path::{Path, PathBuf};

use super::Review;
use super::setup::Setup;
use crate::batch::error::{Error, IoContext, Result, unless_missing};
use crate::batch::out_dir::{OutDir, REVIEWS};
use crate::batch::store::Store;
use crate::export::csv::{self as table, Row};

/// Release 0.1.0 wrote only so many of the columns.
const FIRST_COLUMNS: usize = 6;

/// A row as text, so that those of earlier runs can be carried over.
pub struct TextRow {
    pub file: String,
    pub player: String,
    seat: String,
    outcome: String,
    pub report: String,
    error: String,
    engine: String,
    hands: String,
}

impl Row for TextRow {
    const COLUMNS: &[&str] = &["file", "player", "seat", "outcome", "report", "error", "engine", "hands"];

    fn cells(&self, cell: &mut dyn FnMut(&str)) {
        let Self { file, player, seat, outcome, report, error, engine, hands } = self;
        [file, player, seat, outcome, report, error, engine, hands].into_iter().for_each(|text| cell(text));
    }
}

impl TextRow {
    pub fn new(review: &Review, setup: &Setup) -> Self {
        Self {
            file: review.file.clone(),
            player: review.player.clone(),
            seat: review.seat.map(|seat| seat.index().to_string()).unwrap_or_default(),
            outcome: review.outcome.name().into(),
            report: review.report.clone().unwrap_or_default(),
            error: review.error.clone(),
            engine: review.engine.name().into(),
            hands: setup.hand_list(),
        }
    }

    /// Whether a run with this setup wrote it, or may have: release 0.1.0 did not say.
    pub fn is_from(&self, setup: &Setup) -> bool {
        self.engine.is_empty() || (self.engine == setup.engine.name() && self.hands == setup.hand_list())
    }
}

pub fn read(path: &Path) -> Result<Vec<TextRow>> {
    let Some(bytes) = unless_missing(fs::read(path)).reading(path)?.filter(|bytes| !bytes.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    let is_ours = |header: &csv::StringRecord| {
        header == TextRow::COLUMNS || *header == TextRow::COLUMNS[..FIRST_COLUMNS]
    };
    if !reader.headers().is_ok_and(is_ours) {
        return Err(Error::ForeignTable(path.into()));
    }
    let row = |record: csv::StringRecord| {
        let [file, player, seat, outcome, report, error, engine, hands] =
            std::array::from_fn(|column| table::unescape(record.get(column).unwrap_or_default()).to_owned());
        TextRow { file, player, seat, outcome, report, error, engine, hands }
    };
    Ok(reader.into_records().flatten().map(row).collect())
}

/// Returns where the earlier table was put, unless paipu knows that it left it so.
pub fn write(out: &OutDir, store: &Store, mut rows: Vec<TextRow>) -> Result<Option<PathBuf>> {
    rows.sort_by_cached_key(|row| [&row.file, &row.player, &row.engine, &row.hands].map(String::clone));
    let mut draft = out.draft(REVIEWS)?;
    draft.write(|file| table::start::<TextRow>(&mut *file).and_then(|()| table::rows(file, &rows)))?;
    store.replace_other_file(out, &draft.finish()?, REVIEWS)
}
