//! Finds the files on disk that lie below an input.

use std::cmp::Ordering;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::input::{Input, Shape};
use crate::batch::archives;
use crate::batch::error::Result;
use crate::batch::file_system::stamp_of;
use crate::batch::observer::{Observer, keep_going};
use crate::batch::out_dir::is_output_folder;
use crate::formats::text;
use crate::group::digest;

pub struct FoundFile {
    pub input: u32,
    pub below: Box<Path>,
    /// Equal for one file in every run, however its input is spelled.
    pub key: u64,
    /// Changes when the file does.
    pub stamp: u64,
    pub size: u64,
    pub obstacle: Option<Box<Obstacle>>,
}

/// Why a file cannot be read.
pub struct Obstacle {
    pub message: String,
    /// False for a link loop or a pipe, with which no record is lost.
    pub may_hide_records: bool,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    /// Files with an ending that is not read.
    pub ignored: u64,
    /// Output folders.
    pub passed_over: Vec<PathBuf>,
}

impl Found {
    /// Adds the files of the input with that number, in path order. They are not [examined](FoundFile::examine).
    pub fn add_input(&mut self, number: u32, input: &Input, observer: &dyn Observer) -> Result<()> {
        let start = self.files.len();
        if matches!(input.shape, Shape::Folder) {
            self.add_folder(number, input, observer)?;
            self.files[start..].par_sort_unstable_by(|a, b| path_order(&a.below, &b.below));
        } else {
            self.add(number, input.file_name(), None);
        }
        Ok(())
    }

    fn add_folder(&mut self, number: u32, input: &Input, observer: &dyn Observer) -> Result<()> {
        let root = &input.spelling;
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let mut entries = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            keep_going(observer)?;
            match entry {
                Ok(entry) => {
                    let is_output = !is_hidden(entry.path()) && is_in_output_folder(&entry, input);
                    self.passed_over.extend(is_output.then(|| entry.path().into()));
                    match (is_output || is_hidden(entry.path()), entry.file_type().is_dir()) {
                        (true, true) => entries.skip_current_dir(),
                        (false, false) => self.add_by_ending(number, entry.relative_path()),
                        _ => {}
                    }
                }
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let below = path.strip_prefix(root).unwrap_or(path);
                    let message = match error.io_error() {
                        None => "the link leads back to a folder above it".to_owned(),
                        Some(cause) if path.is_symlink() => format!("cannot follow the link: {cause}"),
                        Some(cause) => format!("cannot read the folder: {cause}"),
                    };
                    if !is_hidden(below) {
                        let may_hide_records = error.loop_ancestor().is_none();
                        self.add(number, below, Some(Obstacle { message, may_hide_records }));
                    }
                }
            }
        }
        Ok(())
    }

    fn add_by_ending(&mut self, input: u32, below: &Path) {
        let name = below.to_string_lossy();
        if text::without_extension(&name).is_some() || archives::has_archive_ending(&name) {
            self.add(input, below, None)
        } else {
            self.ignored += 1
        }
    }

    fn add(&mut self, input: u32, below: &Path, obstacle: Option<Obstacle>) {
        let obstacle = obstacle.map(Box::new);
        self.files.push(FoundFile { input, below: below.into(), key: 0, stamp: 0, size: 0, obstacle });
    }
}

/// Whether the entry is an output folder, or a link into one other than those that hold the input itself.
fn is_in_output_folder(entry: &DirEntry, input: &Input) -> bool {
    if entry.path_is_symlink() {
        let target = entry.path().canonicalize().unwrap_or_default();
        target.ancestors().take_while(|folder| !input.location.starts_with(folder)).any(is_output_folder)
    } else {
        entry.file_type().is_dir() && is_output_folder(entry.path())
    }
}

impl FoundFile {
    /// Fills in its key, its stamp and its size.
    pub fn examine(&mut self, input: &Input) {
        self.key = match input.pipe_copy() {
            Some(copy) => digest(&(copy.checksum, self.below.to_string_lossy())),
            None => xxh3_64(input.join(&input.location, &self.below).as_os_str().as_encoded_bytes()),
        };
        if self.obstacle.is_some() {
            return;
        }
        let obstacle = |message, may_hide_records| Some(Box::new(Obstacle { message, may_hide_records }));
        match input.path_on_disk(&self.below).metadata() {
            Ok(metadata) if metadata.is_file() => {
                self.size = metadata.len();
                self.stamp = if input.is_pipe() { self.size } else { stamp_of(&metadata) };
            }
            // Reading a pipe that no one has asked for could block for ever.
            Ok(_) => self.obstacle = obstacle("it is a pipe, a socket or a device, not a file".into(), false),
            Err(error) => self.obstacle = obstacle(format!("cannot read the file: {error}"), true),
        }
    }

    /// Tells it from every other file, and from itself once it has changed.
    pub const fn version(&self) -> u64 {
        self.key ^ self.stamp
    }
}

/// As `Path` compares, part by part, but without taking the paths apart.
fn path_order(a: &Path, b: &Path) -> Ordering {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next = |path: &[u8]| path.get(shared).map(|&byte| (char::from(byte) != MAIN_SEPARATOR, byte));
    next(a).cmp(&next(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_sort_as_the_standard_library_sorts_them() {
        let paths = ["a/x", "a-copy/x", "a.json", "a", "a/b/c", "B", "a/x y"].map(Path::new);
        for (a, b) in paths.iter().flat_map(|a| paths.iter().map(move |b| (a, b))) {
            assert_eq!(path_order(a, b), a.cmp(b), "{a:?} {b:?}");
        }
    }
}
