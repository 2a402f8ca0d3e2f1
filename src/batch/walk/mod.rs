//! The inputs as a source: all files below them, and all members of the archives among those, in path order.

mod files;
mod input;
mod pipe;
mod source;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use files::{Found, FoundFile};
pub use input::Input;
use input::Shape;
pub use pipe::PipeCopy;
use rayon::prelude::*;

use super::archives::{self, Candidate, KnownContents, Member, OpenedArchive};
use super::error::{Error, Result};
use super::observer::{Observer, Stage, keep_going};
use super::out_dir::OutDir;
use super::pipeline::{Archive, FileNo};
use super::summary::Summary;

/// A file of the source: a file on disk, or a member of one.
#[derive(Clone, Copy)]
struct Place {
    file: u32,
    /// 0 unless the file is an archive.
    member: u32,
}

#[derive(Default)]
pub struct Listing {
    /// The inputs that have files, in path order.
    pub inputs: Vec<Input>,
    /// Inputs of earlier runs that have none, as the folder of a drive that is not mounted.
    pub empty_inputs: Vec<Input>,
    found: Found,
    /// By their places among the found files.
    archives: BTreeMap<u32, OpenedArchive>,
    places: Vec<Place>,
    /// The archives of the wave that is being read.
    in_use: Mutex<Vec<u32>>,
    known: KnownContents,
}

impl Listing {
    /// No input may lie in `out`. An archive that has not changed since the last run into `out` is not opened.
    pub fn walk(inputs: Vec<Input>, out: Option<&Path>, observer: &dyn Observer) -> Result<Self> {
        observer.start(Stage::Listing, 0);
        let out = out.and_then(|out| out.canonicalize().ok());
        let mut listing = Self { inputs: Input::read_pipes(inputs, observer)?, ..Self::default() };
        let Self { inputs, found, .. } = &mut listing;
        inputs.sort_by(|a, b| a.spelling.cmp(&b.spelling));
        for (number, input) in (0..).zip(&*inputs) {
            let lies_in = |out| input.location.canonicalize().is_ok_and(|path| path.starts_with(out));
            if !input.is_pipe() && out.as_ref().is_some_and(lies_in) {
                return Err(Error::InputInOutput(input.spelling.clone()));
            }
            found.add_input(number, input, observer)?;
        }
        found.files.par_iter_mut().with_min_len(64).try_for_each(|file| {
            file.examine(&inputs[file.input as usize]);
            keep_going(observer)
        })?;
        found.files.shrink_to_fit();
        listing.known = out.map(|out| KnownContents::load(&out)).unwrap_or_default();
        listing.list_archives(observer)?;
        listing.set_empty_inputs_aside()?;
        listing.number_files();
        listing.found.passed_over.sort();
        listing.found.passed_over.dedup();
        Ok(listing)
    }

    fn list_archives(&mut self, observer: &dyn Observer) -> Result<()> {
        let list = |(number, file): (usize, &FoundFile)| {
            let input = &self.inputs[file.input as usize];
            let (name, is_named) = (file.below.to_string_lossy(), !matches!(input.shape, Shape::Folder));
            if file.obstacle.is_some() || !(is_named || archives::has_archive_ending(&name)) {
                return None;
            }
            let path = input.path_on_disk(&file.below);
            let candidate = Candidate { path, name: &name, version: file.version(), is_named };
            Some((number as u32, candidate.open(&self.known, observer)?))
        };
        self.archives = self.found.files.par_iter().enumerate().filter_map(list).collect();
        self.known.forget_others();
        keep_going(observer)
    }

    fn set_empty_inputs_aside(&mut self) -> Result<()> {
        let mut has_files = vec![false; self.inputs.len()];
        for (number, file) in (0..).zip(&self.found.files) {
            has_files[file.input as usize] |=
                self.archives.get(&number).is_none_or(|archive| !archive.contents.is_empty());
        }
        self.empty_inputs = self.take_inputs(|number| !has_files[number]);
        let named = self.empty_inputs.iter().find(|input| input.is_named);
        named.map_or(Ok(()), |input| Err(Error::NothingToRead(input.spelling.clone())))
    }

    /// Gives a place to each file and member. One that several inputs lead to gets only the first.
    fn number_files(&mut self) {
        let mut seen = HashSet::new();
        for (number, file) in (0..).zip(&self.found.files) {
            if self.inputs.len() > 1 && !seen.insert(file.key) {
                self.archives.remove(&number);
                continue;
            }
            let count = self.archives.get(&number).map_or(1, |archive| archive.contents.members.len());
            self.places.extend((0..count as u32).map(|member| Place { file: number, member }));
        }
        self.places.shrink_to_fit();
    }

    /// Drops the inputs at these places of [`Listing::inputs`].
    pub fn leave_out(&mut self, inputs: &[usize]) {
        let stays = |file: u32| !inputs.contains(&(self.found.files[file as usize].input as usize));
        self.places.retain(|place| stays(place.file));
        self.archives.retain(|&file, _| stays(file));
        self.take_inputs(|number| inputs.contains(&number));
    }

    /// Takes those inputs out, and numbers the others anew. The files of one that is taken must have no place.
    fn take_inputs(&mut self, is_taken: impl Fn(usize) -> bool) -> Vec<Input> {
        let (mut new_numbers, mut taken) = (Vec::new(), Vec::new());
        for (number, input) in std::mem::take(&mut self.inputs).into_iter().enumerate() {
            new_numbers.push(if is_taken(number) { u32::MAX } else { self.inputs.len() as u32 });
            if is_taken(number) { taken.push(input) } else { self.inputs.push(input) }
        }
        for file in &mut self.found.files {
            file.input = new_numbers.get(file.input as usize).copied().unwrap_or(u32::MAX);
        }
        taken
    }

    /// Saves the next run into `out` from listing the archives again.
    pub fn save_contents(&self, out: &OutDir) -> Result<()> {
        self.known.save(out)
    }

    /// The file on disk that is, or holds, that file of the source.
    fn found_file(&self, file: FileNo) -> &FoundFile {
        &self.found.files[self.places[file].file as usize]
    }

    fn member(&self, file: FileNo) -> Option<(&OpenedArchive, &Member)> {
        let Place { file, member } = self.places[file];
        self.archives.get(&file).map(|archive| (archive, &archive.contents.members[member as usize]))
    }

    /// The place in [`Listing::inputs`] of the input that the file was found in.
    pub fn input_of(&self, file: FileNo) -> usize {
        self.found_file(file).input as usize
    }

    /// For each of [`Listing::inputs`], the [keys](Archive::record_keys) of its records.
    pub fn records_by_input(&self, archive: &Archive) -> Vec<Vec<u64>> {
        let mut records = vec![Vec::new(); self.inputs.len()];
        archive.record_keys().for_each(|(file, key)| records[self.input_of(file)].push(key));
        records
    }

    /// As the user would name it. A member's path leads through its archive.
    pub fn path(&self, file: FileNo) -> PathBuf {
        let input = &self.inputs[self.input_of(file)];
        let mut path = input.join(&input.spelling, &self.found_file(file).below).into_os_string();
        if let Some((_, member)) = self.member(file).filter(|(_, member)| !member.name.is_empty()) {
            path.push("/");
            path.push(&*member.name);
        }
        path.into()
    }

    /// Whether records may be missed if that file cannot be read.
    pub fn may_hide_records(&self, file: FileNo) -> bool {
        self.found_file(file).obstacle.as_ref().is_none_or(|obstacle| obstacle.may_hide_records)
    }

    /// The files on disk that are read: where each lies, its path below its input, and its size.
    pub fn files_on_disk(&self) -> impl Iterator<Item = (PathBuf, &Path, u64)> {
        let files = self.places.iter().filter(|place| place.member == 0);
        let files = files.map(|place| &self.found.files[place.file as usize]);
        files
            .filter(|file| file.obstacle.is_none())
            .map(|file| (self.inputs[file.input as usize].path_on_disk(&file.below), &*file.below, file.size))
    }

    /// Whether that path leads to one of the files on disk.
    pub fn contains(&self, path: &Path) -> bool {
        let (Ok(target), Ok(metadata)) = (path.canonicalize(), path.metadata()) else { return false };
        let mut alike = self.files_on_disk().filter(|(_, _, size)| *size == metadata.len());
        alike.any(|(path, ..)| path.canonicalize().is_ok_and(|path| path == target))
    }

    /// The summary, with what the walk has left out.
    pub fn add_to(&self, mut summary: Summary) -> Summary {
        (summary.ignored, summary.passed_over) = (self.found.ignored, self.found.passed_over.clone());
        for OpenedArchive { contents, path, .. } in self.archives.values() {
            summary.ignored += contents.ignored;
            summary.not_downloaded += contents.not_downloaded;
            summary.passed_over.extend(contents.is_output.then(|| path.clone()));
        }
        summary
    }
}
