//! Where a review's report belongs, and whether the one that is there will do.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::select::Job;
use super::setup::{Setup, as_bytes};
use crate::batch::error::{IoContext, Result};
use crate::batch::out_dir::OutDir;
use crate::batch::store::{Stamp, Store, StoredReview};
use crate::formats::tenhou::omissions;
use crate::group::digest;
use crate::model::Seat;

/// A longer list of hands is replaced by a hash, as a file's name has only so much room.
const LONGEST_HAND_LIST: usize = 14;

pub struct Reports<'a> {
    pub out: &'a OutDir,
    pub store: &'a Store,
    pub setup: &'a Setup,
    /// The user's own.
    pub arguments: &'a [OsString],
    /// The reports that the table lists for this setup. If the store was lost, they are made again.
    pub listed: HashSet<String>,
}

/// The path of a report, below the output folder.
pub struct Place {
    pub path: String,
    /// Whether the report there is up to date.
    pub is_finished: bool,
}

impl Reports<'_> {
    /// The place that this review had before, or else the first free one. `None` if other files have them all.
    /// `log` is what the reviewer would get, if anything.
    pub fn place(&self, job: &Job, seat: Seat, log: Option<&[u8]>) -> Result<Option<Place>> {
        let plain = format!("reports/{}-seat{}", job.stem(), seat.index());
        let wanted = self.paths(&plain);
        let mut free = None;
        // Release 0.1.0 gave the plain name to a review of some hands too.
        for path in [format!("{plain}.{}", self.setup.extension)].iter().chain(&wanted) {
            let length = self.out.path(path).symlink_metadata().ok().map(|metadata| metadata.len());
            let is_finished = match (self.store.review(path)?, length) {
                (Some(StoredReview::Current { owner, made_from }), _) if owner == self.setup.owner => {
                    let expected = log.zip(length).map(|(log, length)| self.made_from(log, length));
                    Some(made_from.is_some() && made_from == expected)
                }
                (Some(StoredReview::Migrated { made_from, inputs }), Some(length)) => {
                    self.judge_migrated(job, made_from, &inputs, length)
                }
                (None, Some(_)) if self.listed.contains(path) => Some(false),
                _ => None,
            };
            if let Some(is_finished) = is_finished {
                return Ok(Some(Place { path: path.clone(), is_finished }));
            }
            if length.is_none() && wanted.contains(path) {
                free.get_or_insert_with(|| Place { path: path.clone(), is_finished: false });
            }
        }
        Ok(free)
    }

    /// The paths that the report may take, the best first.
    fn paths(&self, plain: &str) -> [String; 3] {
        let Setup { engine, extension, owner, .. } = self.setup;
        let hands = match self.setup.hand_list().replace(',', "+") {
            list if list.is_empty() => list,
            list if list.len() <= LONGEST_HAND_LIST => format!("-{list}"),
            list => format!("-{:08x}", xxh3_64(list.as_bytes()) as u32),
        };
        let engine = format!("-{}", engine.name());
        [String::new(), engine.clone(), format!("{engine}-{:08x}", *owner as u32)]
            .map(|suffix| format!("{plain}{hands}{suffix}.{extension}"))
    }

    /// It is stored, so it must stay the same in every release.
    fn made_from(&self, log: &[u8], report_length: u64) -> u64 {
        digest(&(xxh3_64(log), self.setup.version, report_length))
    }

    /// Whether a report of release 0.1.0 is of the game as it is now; `None` if other arguments made it. The
    /// container counts too, as review copies have been cut differently since.
    fn judge_migrated(&self, job: &Job, made_from: u64, inputs: &[u64], length: u64) -> Option<bool> {
        let was_reviewed = |input: &u64| digest(&(input, as_bytes(self.arguments), length)) | 1 == made_from;
        let files = [Some(&job.file), job.review_file.as_ref()].into_iter().flatten();
        // That release wrote no omissions, and no riichi engine gets them.
        let checksum = |bytes: Vec<u8>| Stamp::of(&omissions::strip(&bytes)).checksum;
        let now: Vec<_> = files.flat_map(|file| fs::read(self.out.path(file))).map(checksum).collect();
        if now.iter().any(was_reviewed) {
            return Some(true);
        }
        inputs.iter().any(was_reviewed).then(|| now.iter().any(|checksum| inputs.contains(checksum)))
    }

    /// Moves a new report into its place. Returns where an edited one was put.
    pub fn publish(&self, draft: &Path, path: &str, log: &[u8]) -> Result<Option<PathBuf>> {
        let save = |made_from| {
            let review = StoredReview::Current { owner: self.setup.owner, made_from };
            self.store.change(|change| change.save_review(path, &review))
        };
        let length = fs::metadata(draft).reading(draft)?.len();
        // The report is claimed before it is there, and counts as done only after.
        save(None)?;
        let put_aside = self.store.replace_other_file(self.out, draft, path)?;
        save(Some(self.made_from(log, length)))?;
        Ok(put_aside)
    }
}
