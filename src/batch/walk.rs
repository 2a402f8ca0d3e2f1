//! Files on disk as a source: all that lie below the inputs, in path order.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::error::{Error, IoContext, Result, unless_missing};
use super::observer::{Observer, Stage, keep_going};
use super::out_dir::{is_output_folder, last_change};
use super::pipeline::{FileNo, Source};
use super::summary::Summary;
use crate::formats::text;
use crate::group::digest;

/// A file or a folder to read.
#[derive(Clone)]
pub struct Input {
    /// As the CSVs and messages spell it.
    pub spelling: PathBuf,
    /// The same for every spelling: absolute, with the links among its folders resolved.
    pub location: PathBuf,
    /// Whether this run was given it, rather than an earlier one.
    pub is_named: bool,
    is_folder: bool,
}

impl Input {
    pub fn named(path: &Path) -> Result<Self> {
        let Some(target) = unless_missing(path.canonicalize()).reading(path)? else {
            return Err(if path.exists() { Error::NothingToRead } else { Error::NoSuchInput }(path.into()));
        };
        let is_folder = target.is_dir();
        let location = match (path.parent(), path.file_name()) {
            // A link to a file keeps its own name, which names its games.
            (Some(folder), Some(name)) if !is_folder => {
                folder.join(".").canonicalize().reading(folder)?.join(name)
            }
            _ => target,
        };
        Ok(Self { spelling: path.into(), location, is_named: true, is_folder })
    }

    /// The path of a file of this input, where `root` is one of the input's two paths.
    fn join(&self, root: &Path, below: &Path) -> PathBuf {
        if self.is_folder { root.join(below) } else { root.into() }
    }
}

struct ListedFile {
    input: u32,
    below: Box<Path>,
    /// Equal for one file in every run, however its input is spelled.
    key: u64,
    /// Changes when the file does.
    stamp: u64,
    size: u64,
    problem: Option<Box<Problem>>,
}

/// Why a file cannot be read.
struct Problem {
    message: String,
    /// False for a link loop or a pipe, with which no record is lost.
    may_hide_records: bool,
}

#[derive(Default)]
pub struct Listing {
    /// The inputs that have files, in path order.
    pub inputs: Vec<Input>,
    /// Inputs of earlier runs that have none, as the folder of a drive that is not mounted.
    pub empty_inputs: Vec<Input>,
    files: Vec<ListedFile>,
    ignored: u64,
    passed_over: Vec<PathBuf>,
}

impl Listing {
    /// No input may lie in `out`.
    pub fn walk(mut inputs: Vec<Input>, out: Option<&Path>, observer: &dyn Observer) -> Result<Self> {
        observer.start(Stage::Listing, 0);
        let out = out.and_then(|out| out.canonicalize().ok());
        inputs.sort_by(|a, b| a.spelling.cmp(&b.spelling));
        let mut listing = Self::default();
        for input in inputs {
            if out
                .as_ref()
                .is_some_and(|out| input.location.canonicalize().is_ok_and(|path| path.starts_with(out)))
            {
                return Err(Error::InputInOutput(input.spelling));
            }
            let start = listing.files.len();
            if input.is_folder {
                listing.add_folder(&input, observer)?;
                listing.files[start..].par_sort_unstable_by(|a, b| path_order(&a.below, &b.below));
            } else {
                listing.add(input.spelling.file_name().unwrap_or_default().as_ref(), None);
            }
            match (listing.files.len() > start, input.is_named) {
                (true, _) => listing.inputs.push(input),
                (false, true) => return Err(Error::NothingToRead(input.spelling)),
                (false, false) => listing.empty_inputs.push(input),
            }
        }
        let Self { inputs, files, passed_over, .. } = &mut listing;
        files.par_iter_mut().with_min_len(64).try_for_each(|file| {
            file.examine(&inputs[file.input as usize]);
            keep_going(observer)
        })?;
        if inputs.len() > 1 {
            let mut seen = HashSet::new();
            files.retain(|file| seen.insert(file.key));
        }
        files.shrink_to_fit();
        passed_over.sort();
        passed_over.dedup();
        Ok(listing)
    }

    fn add_folder(&mut self, input: &Input, observer: &dyn Observer) -> Result<()> {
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
                        (false, false) => self.add_found(entry.relative_path()),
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
                        self.add(
                            below,
                            Some(Problem { message, may_hide_records: error.loop_ancestor().is_none() }),
                        );
                    }
                }
            }
        }
        Ok(())
    }

    fn add_found(&mut self, below: &Path) {
        if text::without_extension(&below.to_string_lossy()).is_some() {
            self.add(below, None)
        } else {
            self.ignored += 1
        }
    }

    /// Adds a file of the input that is being walked.
    fn add(&mut self, below: &Path, problem: Option<Problem>) {
        let (input, problem) = (self.inputs.len() as u32, problem.map(Box::new));
        self.files.push(ListedFile { input, below: below.into(), key: 0, stamp: 0, size: 0, problem });
    }

    /// The place in [`Listing::inputs`] of the input that the file was found in.
    pub fn input_of(&self, file: FileNo) -> usize {
        self.files[file].input as usize
    }

    pub fn path(&self, file: FileNo) -> PathBuf {
        let input = &self.inputs[self.input_of(file)];
        input.join(&input.spelling, &self.files[file].below)
    }

    /// Whether records may be missed if that file cannot be read.
    pub fn may_hide_records(&self, file: FileNo) -> bool {
        self.files[file].problem.as_ref().is_none_or(|problem| problem.may_hide_records)
    }

    /// Whether that path leads to one of the files.
    pub fn contains(&self, path: &Path) -> bool {
        let (Ok(target), Ok(metadata)) = (path.canonicalize(), fs::metadata(path)) else { return false };
        let mut alike = (0..self.count()).filter(|&file| self.size(file) == metadata.len());
        alike.any(|file| self.path(file).canonicalize().is_ok_and(|path| path == target))
    }

    /// The summary, with what the walk has left out.
    pub fn add_to(&self, summary: Summary) -> Summary {
        Summary { ignored: self.ignored, passed_over: self.passed_over.clone(), ..summary }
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

impl ListedFile {
    fn examine(&mut self, input: &Input) {
        self.key = xxh3_64(input.join(&input.location, &self.below).as_os_str().as_encoded_bytes());
        if self.problem.is_some() {
            return;
        }
        let problem = |message, may_hide_records| Some(Box::new(Problem { message, may_hide_records }));
        match fs::metadata(input.join(&input.spelling, &self.below)) {
            Ok(metadata) if metadata.is_file() => {
                self.size = metadata.len();
                let times = [metadata.modified().ok(), last_change(&metadata)];
                self.stamp =
                    digest(&(self.size, times.map(|time| time?.duration_since(SystemTime::UNIX_EPOCH).ok())));
            }
            // Reading a pipe could block for ever.
            Ok(_) => self.problem = problem("it is a pipe, a socket or a device, not a file".into(), false),
            Err(error) => self.problem = problem(format!("cannot read the file: {error}"), true),
        }
    }
}

impl Source for Listing {
    fn count(&self) -> usize {
        self.files.len()
    }

    fn name(&self, file: FileNo) -> Cow<'_, str> {
        let path = self.path(file).into_os_string();
        path.into_string().unwrap_or_else(|path| path.to_string_lossy().into_owned()).into()
    }

    fn path_below_input(&self, file: FileNo) -> Cow<'_, str> {
        let text = self.files[file].below.to_string_lossy();
        if MAIN_SEPARATOR == '/' { text } else { text.replace(MAIN_SEPARATOR, "/").into() }
    }

    fn size(&self, file: FileNo) -> u64 {
        self.files[file].size
    }

    fn version(&self, file: FileNo) -> Option<u64> {
        let ListedFile { key, stamp, problem, .. } = &self.files[file];
        problem.is_none().then_some(key ^ stamp)
    }

    fn open(&self, file: FileNo) -> std::result::Result<Box<dyn BufRead + '_>, String> {
        let ListedFile { size, problem, .. } = &self.files[file];
        if let Some(problem) = problem {
            return Err(problem.message.clone());
        }
        let bytes = File::open(self.path(file)).map_err(|error| format!("cannot read the file: {error}"))?;
        // Its known size spares the read that would find the end.
        Ok(Box::new(BufReader::with_capacity((*size).clamp(2, 1 << 18) as usize, bytes.take(*size))))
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
