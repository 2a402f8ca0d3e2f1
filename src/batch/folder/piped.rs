//! What came through pipes. It cannot be read a second time, so the output folder keeps a copy, which
//! later runs cover as they do any other input.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::batch::error::{IoContext, Result, unless_missing};
use crate::batch::out_dir::{OutDir, state_folder};
use crate::batch::pipeline::Archive;
use crate::batch::store::{path_bytes, path_from};
use crate::batch::walk::{Input, Listing, PipeCopy};

/// It has a folder for each copy, which is called `NUMBER-CHECKSUM` and holds these two files.
const FOLDER: &str = "piped";
const BYTES: &str = "bytes";
const SPELLING: &str = "spelling";

/// The folders of the copies, each with its number and its checksum, the latest first.
fn copies(out: &Path) -> Result<Vec<(u64, u64, PathBuf)>> {
    let (folder, mut copies) = (state_folder(out).join(FOLDER), Vec::new());
    for entry in unless_missing(fs::read_dir(&folder)).reading(&folder)?.into_iter().flatten() {
        let path = entry.reading(&folder)?.path();
        let numbers = path.file_name().and_then(|name| name.to_str()?.split_once('-'));
        if let Some((Ok(number), Ok(checksum))) =
            numbers.map(|(number, checksum)| (number.parse(), u64::from_str_radix(checksum, 16)))
        {
            copies.push((number, checksum, path));
        }
    }
    copies.sort_by(|a, b| b.cmp(a));
    Ok(copies)
}

/// The latest comes first, so that of two versions of a record the newer is converted.
pub fn earlier_pipes(out: &Path) -> Result<Vec<Input>> {
    let as_input = |(_, checksum, folder): (u64, u64, PathBuf)| {
        let spelling = fs::read(folder.join(SPELLING)).ok().and_then(|bytes| path_from(&bytes));
        Input::piped_earlier(
            spelling.unwrap_or_else(|| "-".into()),
            PipeCopy::kept(folder.join(BYTES), checksum),
        )
    };
    Ok(copies(out)?.into_iter().map(as_input).collect())
}

/// Keeps this run's pipes, unless they gave no hand, and removes each earlier copy whose records have all
/// come again, as when a growing file is piped in every night. Returns the numbers of those inputs.
pub fn keep_new_pipes(listing: &Listing, archive: &Archive, out: &OutDir) -> Result<Vec<usize>> {
    let records = listing.records_by_input(archive);
    let pipes = (0..listing.inputs.len()).filter(|&number| listing.inputs[number].is_pipe());
    let (new, mut earlier): (Vec<_>, Vec<_>) = pipes.partition(|&number| listing.inputs[number].is_named);
    for &number in new.iter().filter(|&&number| !records[number].is_empty()) {
        keep(&listing.inputs[number], out)?;
    }
    let piped_now: HashSet<_> = new.iter().flat_map(|&number| &records[number]).collect();
    let checksum = |number: usize| listing.inputs[number].pipe_copy().map(|copy| copy.checksum);
    earlier.retain(|&number| match &records[number][..] {
        // The listing has left it out as a second copy, or else it cannot be read now.
        [] => new.iter().any(|&other| checksum(other) == checksum(number) && !records[other].is_empty()),
        keys => keys.iter().all(|key| piped_now.contains(key)),
    });
    earlier.iter().try_for_each(|&number| remove(&listing.inputs[number], out))?;
    Ok(earlier)
}

/// Its folder comes into place whole, and is on the disk before any copy that it replaces is removed.
fn keep(input: &Input, out: &OutDir) -> Result<()> {
    let Some(copy) = input.pipe_copy() else { return Ok(()) };
    let number = copies(out.root())?.first().map_or(1, |(latest, ..)| latest + 1);
    let name = format!("{number}-{:016x}", copy.checksum);
    let (draft, target) = (out.scratch(&name), out.state(FOLDER).join(name));
    let write = || {
        fs::create_dir(&draft)?;
        let mut bytes = fs::File::create(draft.join(BYTES))?;
        std::io::copy(&mut fs::File::open(&copy.path)?, &mut bytes)?;
        bytes.sync_all()?;
        drop(bytes);
        fs::write(draft.join(SPELLING), path_bytes(&input.spelling))?;
        fs::create_dir_all(out.state(FOLDER))?;
        fs::rename(&draft, &target)
    };
    write().writing(&target)
}

/// Takes an input of [`earlier_pipes`]. Its folder leaves whole, for the scratch space that each run clears.
pub fn remove(input: &Input, out: &OutDir) -> Result<()> {
    let Some(folder) = input.pipe_copy().and_then(|copy| copy.path.parent()) else { return Ok(()) };
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    unless_missing(fs::rename(folder, out.scratch(&format!("removed-{name}")))).map(|_| ()).writing(folder)
}
