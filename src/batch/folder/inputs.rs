//! The inputs that an output folder remembers.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use super::piped;
use crate::batch::error::{Error, Result};
use crate::batch::observer::Observer;
use crate::batch::options::ConvertOptions;
use crate::batch::out_dir::OutDir;
use crate::batch::pipeline::Archive;
use crate::batch::store::{Store, StoredInput};
use crate::batch::walk::{Input, Listing};

/// What a run covers: the inputs that it is given, and those of earlier runs.
pub struct Coverage {
    pub listing: Listing,
    /// Earlier inputs that are not there, or have no files.
    absent: Vec<StoredInput>,
    to_forget: Vec<StoredInput>,
    /// The copies of the pipes among those.
    pipes_to_forget: Vec<Input>,
}

impl Coverage {
    /// Lists the files, and changes nothing.
    pub fn new(
        named: &[Input],
        stored: &[StoredInput],
        options: &ConvertOptions,
        out: &Path,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let pipes = piped::earlier_pipes(out)?;
        // After a kill, or once the store is lost, there may be a copy that the store does not know of.
        let stored = &[stored, &pipes.iter().map(as_stored).collect::<Vec<_>>()].concat();
        // A pipe may be given and forgotten at once, which replaces what came through it earlier.
        let mut covered: HashSet<_> =
            named.iter().filter(|input| !input.is_pipe()).map(|input| &input.location).collect();
        let to_forget = options.forget.iter().map(|path| find(stored, path)).collect::<Result<Vec<_>>>()?;
        if let Some(input) = to_forget.iter().find(|input| covered.contains(&input.location)) {
            return Err(Error::GivenAndForgotten(input.spelling.clone()));
        }
        covered.extend(to_forget.iter().map(|input| &input.location));
        let (mut inputs, mut absent) = (named.to_vec(), Vec::new());
        for input in stored.iter().filter(|input| !input.is_forgotten && !covered.contains(&input.location)) {
            match look_for(input) {
                Some(found) => inputs.push(found),
                None => absent.push(input.clone()),
            }
        }
        let is_forgotten = |pipe: &Input| to_forget.iter().any(|input| input.location == pipe.location);
        let (pipes_to_forget, pipes): (_, Vec<_>) = pipes.into_iter().partition(is_forgotten);
        inputs.extend(pipes);
        if covered.is_empty() && inputs.is_empty() && absent.is_empty() {
            return Err(Error::NoInputs(out.into()));
        }
        let listing = Listing::walk(inputs, Some(out), observer)?;
        absent.extend(listing.empty_inputs.iter().map(as_stored));
        Ok(Self { listing, absent, to_forget: to_forget.into_iter().cloned().collect(), pipes_to_forget })
    }

    /// Notes the inputs in the store, and returns the earlier ones that are missing. It refuses to go on
    /// with `prune` while any records may be out of reach.
    pub fn remember(
        &self,
        archive: &Archive,
        out: &OutDir,
        store: &Store,
        prune: bool,
    ) -> Result<Vec<PathBuf>> {
        let records = self.listing.records_by_input(archive);

        // An input whose records have all turned up in the others was moved there.
        let (mut moved, mut missing) = (Vec::new(), Vec::new());
        let mut present = if self.absent.is_empty() { Vec::new() } else { records.concat() };
        present.sort_unstable();
        for input in &self.absent {
            if store.records_of(&input.location)?.iter().all(|key| present.binary_search(key).is_ok()) {
                moved.push(input);
            } else {
                missing.push(input.location.clone());
            }
        }
        if prune {
            if let Some(file) = archive.unreadable_files().find(|&file| self.listing.may_hide_records(file)) {
                return Err(Error::UnsafePrune(self.listing.path(file)));
            }
            if let Some(input) = missing.first() {
                return Err(Error::MissingInput(input.clone()));
            }
        }
        if !self.pipes_to_forget.is_empty() {
            let cut: Vec<_> = archive.unreadable_files().map(|file| self.listing.input_of(file)).collect();
            let has_failed = |&(number, input): &(usize, &Input)| {
                input.is_named && input.is_pipe() && (records[number].is_empty() || cut.contains(&number))
            };
            if let Some((_, pipe)) = self.listing.inputs.iter().enumerate().find(has_failed) {
                return Err(Error::FailedPipe(pipe.spelling.clone()));
            }
        }
        store.change(|change| {
            for input in self.to_forget.iter().chain(moved) {
                change.save_input(&StoredInput { is_forgotten: true, ..input.clone() }, &[])?;
            }
            // Of two spellings of one input, the first has its files, and is saved last.
            let mut inputs = self.listing.inputs.iter().zip(&records).rev();
            inputs.try_for_each(|(input, records)| change.save_input(&as_stored(input), records))
        })?;
        self.pipes_to_forget.iter().try_for_each(|pipe| piped::remove(pipe, out))?;
        Ok(missing)
    }

    /// The inputs that only earlier runs were given.
    pub fn remembered(&self) -> Vec<PathBuf> {
        let earlier = self.listing.inputs.iter().filter(|input| !input.is_named);
        let mut spellings: Vec<_> = earlier.map(|input| input.spelling.clone()).collect();
        spellings.dedup();
        spellings
    }
}

/// A pipe is found again by its copy. The store only has it so that `--forget` knows its name.
fn as_stored(input: &Input) -> StoredInput {
    let Input { location, spelling, .. } = input;
    StoredInput { location: location.clone(), spelling: spelling.clone(), is_forgotten: input.is_pipe() }
}

/// It keeps its spelling if that leads to it from the working folder of this run too.
fn look_for(input: &StoredInput) -> Option<Input> {
    let as_spelled = Input::named(&input.spelling).ok().filter(|found| found.location == input.location);
    let mut found =
        as_spelled.or_else(|| Input::named(&input.location).ok()).filter(|found| !found.is_pipe())?;
    (found.location, found.is_named) = (input.location.clone(), false);
    Some(found)
}

/// The earlier input that `path` means, which need not exist any more.
fn find<'a>(stored: &'a [StoredInput], path: &Path) -> Result<&'a StoredInput> {
    const SHOWN: usize = 10;
    let absolute = path::absolute(path).unwrap_or_default();
    let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(absolute.strip_prefix(folder).ok()?));
    let locations: Vec<_> = absolute.ancestors().filter_map(resolve).take(2).collect();
    let by_location = stored.iter().find(|input| locations.contains(&input.location));
    by_location.or_else(|| stored.iter().find(|input| input.spelling == path)).ok_or_else(|| {
        let remembered = stored.iter().filter(|input| !input.is_forgotten).take(SHOWN);
        Error::NotRemembered {
            path: path.into(),
            remembered: remembered.map(|input| input.location.clone()).collect(),
        }
    })
}
