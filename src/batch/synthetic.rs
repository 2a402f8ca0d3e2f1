//! Writes a synthetic archive.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::error::{IoContext, Result, unless_missing};
use super::observer::{Observer, Stage, keep_going};
use crate::synth;

/// Writes `games` seeded games of 16 hands into `folder`, a file for each hand, and returns the number of
/// files. It replaces no file that holds anything else.
pub fn synthesize(folder: &Path, games: u64, seed: u64, observer: &dyn Observer) -> Result<u64> {
    let is_new = unless_missing(folder.symlink_metadata()).reading(folder)?.is_none();
    fs::create_dir_all(folder).writing(folder)?;
    observer.start(Stage::Writing, games.saturating_mul(synth::HANDS_PER_GAME.into()));
    let write_game = |number| {
        keep_going(observer)?;
        let records = synth::game(seed, number);
        for record in &records {
            let path = folder.join(format!("{}.json", record.id));
            let earlier = if is_new { None } else { unless_missing(fs::read(&path)).reading(&path)? };
            match earlier {
                Some(earlier) if !record.json.as_bytes().starts_with(&earlier) => {
                    Err(std::io::ErrorKind::AlreadyExists.into())
                }
                _ => fs::write(&path, &record.json),
            }
            .writing(&path)?;
        }
        observer.advance(records.len() as u64);
        Ok(records.len() as u64)
    };
    (0..games).into_par_iter().map(write_game).sum()
}
