//! Tells whether the user has edited the tables of release 0.1.0.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use super::types::Stamp;
use crate::batch::error::{IoContext, Result};
use crate::batch::out_dir::{INDEX, OutDir, REPORT};

const INDEX_HEADER: &str =
    "\u{FEFF}file,record,game,hand,name0,name1,name2,name3,hand_file,game_file,review_file,review_cut\n";
const REPORT_COPY: &str = "report-0.1.0.csv";

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// The stamp of `index.csv`, if it holds the ledger's rows of each game once, and nothing else.
pub fn unedited_index<'a>(out: &OutDir, games: impl Iterator<Item = &'a String>) -> Option<Stamp> {
    let mut unseen: HashMap<_, _> =
        games.filter(|rows| !rows.is_empty()).map(|rows| (first_line(rows), rows.as_str())).collect();
    let text = fs::read_to_string(out.path(INDEX)).ok()?;
    let mut rest = text.strip_prefix(INDEX_HEADER)?;
    while !rest.is_empty() {
        rest = rest.strip_prefix(unseen.remove(first_line(rest))?)?;
    }
    unseen.is_empty().then(|| Stamp::of(text.as_bytes()))
}

/// The stamp of `report.csv`, if it is no newer than the marker that 0.1.0 wrote at the end of a run.
pub fn unedited_report(out: &OutDir) -> Result<Option<Stamp>> {
    let modified = |path: &PathBuf| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let (report, copy) = (out.path(REPORT), out.state_file(REPORT_COPY)?);
    match (modified(&report), modified(&out.state("settled"))) {
        (Some(written), Some(run_ended)) if written <= run_ended && report.is_file() => {
            // Times prove nothing in a folder that was copied without them.
            fs::copy(&report, &copy).writing(&copy)?;
            Stamp::of_file(&report).map(Some).reading(&report)
        }
        _ => Ok(None),
    }
}
