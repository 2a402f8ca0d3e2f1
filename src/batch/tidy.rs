//! What becomes of earlier outputs that this run does not make.

use std::fs;

use super::ConvertOptions;
use super::error::{IoContext, Result, unless_missing};
use super::ledger::{Entry, Written};
use super::out_dir::OutDir;
use super::presence::Presence;

/// The earlier files of one game that this run does not make.
#[derive(Default)]
pub struct Leftovers {
    pub kept: Vec<Written>,
    pub removed: Vec<String>,
}

impl Leftovers {
    /// `is_made` tells the files that this run makes after all; `game_lives` whether it has a game of that name.
    pub fn clear(
        old: &Entry,
        is_made: impl Fn(&str) -> bool,
        game_lives: bool,
        out: &OutDir,
        presence: &Presence,
        options: &ConvertOptions,
    ) -> Result<Self> {
        let mut leftovers = Self::default();
        let is_whole = old.files.iter().flat_map(|file| &file.hands).all(|hand| presence.has_source(hand));
        for file in old.files.iter().filter(|file| !is_made(&file.path)) {
            let is_emitted = options.emit.has(file.kind);
            let goes = if options.prune {
                is_emitted || !game_lives || !file.hands.iter().all(|hand| presence.has_source(hand))
            } else {
                // Its hands are all written under another name now, so nothing is lost.
                is_emitted && is_whole && file.hands.iter().all(|hand| presence.is_written(hand))
            };
            if !goes {
                leftovers.kept.push(Written { is_current: false, ..file.clone() });
                continue;
            }
            // A file that someone has changed is theirs now, and drops out of the ledger.
            let path = out.path(&file.path);
            let metadata = unless_missing(path.symlink_metadata()).reading(&path)?;
            if metadata.is_some_and(|metadata| {
                file.stamp.map_or(metadata.is_file(), |stamp| stamp.matches(&path, &metadata))
            }) {
                fs::remove_file(&path).writing(&path)?;
                leftovers.removed.push(file.path.clone());
            }
        }
        Ok(leftovers)
    }
}

/// Removes the folders that removing `path` has left empty, short of the output's own four.
pub fn remove_empty_folders(out: &OutDir, mut path: &str) {
    while let Some((folder, _)) = path.rsplit_once('/')
        && folder.contains('/')
        && fs::remove_dir(out.path(folder)).is_ok()
    {
        path = folder;
    }
}
