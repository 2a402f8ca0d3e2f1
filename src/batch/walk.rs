//! Lists the files below the inputs, in path order.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::error::{Error, IoContext, Result, unless_missing};
use super::{Observer, Stage, keep_going};
use crate::formats::text;
use crate::group::digest;

/// An input folder, or the folder of an input file.
struct Root {
    given: PathBuf,
    canonical: PathBuf,
}

pub struct Source {
    root: u32,
    below: Box<Path>,
    /// Equal for one file in every run, however its input is spelled.
    pub key: u64,
    /// Changes when the file does.
    pub stamp: u64,
    pub size: u64,
    /// Why it cannot be read.
    #[expect(clippy::box_collection, reason = "one word, in each of a million sources")]
    pub problem: Option<Box<String>>,
    /// A link loop or a pipe: no record is lost with it.
    pub holds_nothing: bool,
}

#[derive(Default)]
pub struct Listing {
    roots: Vec<Root>,
    pub sources: Vec<Source>,
    pub ignored: u64,
}

pub fn source_key(canonical: &Path) -> u64 {
    xxh3_64(canonical.as_os_str().as_encoded_bytes())
}

/// When the file was last written, or had its mode or its times set.
pub fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since_epoch =
            std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(since_epoch)
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}

impl Listing {
    /// `out` is passed over.
    pub fn walk(inputs: &[&Path], out: Option<&Path>, observer: &dyn Observer) -> Result<Self> {
        observer.start(Stage::Listing, 0);
        let out = out.and_then(|out| out.canonicalize().ok());
        let mut inputs = inputs.to_vec();
        inputs.sort_unstable();
        let mut listing = Self::default();
        for &input in &inputs {
            let canonical = unless_missing(input.canonicalize()).reading(input)?.ok_or_else(|| {
                if input.exists() {
                    Error::NothingToRead(input.into())
                } else {
                    Error::NoSuchInput(input.into())
                }
            })?;
            if out.as_ref().is_some_and(|out| canonical.starts_with(out)) {
                return Err(Error::InputInOutput(input.into()));
            }
            let start = listing.sources.len();
            if canonical.is_dir() {
                listing.roots.push(Root { given: input.into(), canonical });
                listing.add_folder(out.as_deref(), observer)?;
                listing.sources[start..].par_sort_unstable_by(|a, b| path_order(&a.below, &b.below));
            } else {
                listing.add_lone_file(input)?;
            }
            if listing.sources.len() == start {
                return Err(Error::NothingToRead(input.into()));
            }
        }
        let Self { roots, sources, .. } = &mut listing;
        sources.par_iter_mut().with_min_len(64).try_for_each(|source| {
            source.examine(&roots[source.root as usize]);
            keep_going(observer)
        })?;
        if inputs.len() > 1 {
            let mut seen = HashSet::new();
            sources.retain(|source| seen.insert(source.key));
        }
        sources.shrink_to_fit();
        Ok(listing)
    }

    fn add_lone_file(&mut self, file: &Path) -> Result<()> {
        let folder = file.parent().unwrap_or(Path::new(""));
        let canonical = folder.join(".").canonicalize().reading(folder)?;
        self.roots.push(Root { given: folder.into(), canonical });
        self.add_file(file.file_name().unwrap_or_default().as_ref());
        Ok(())
    }

    fn add_folder(&mut self, out: Option<&Path>, observer: &dyn Observer) -> Result<()> {
        let Some(root) = self.roots.last().map(|root| root.given.clone()) else { return Ok(()) };
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        // Only a link, or a folder of the same name, can lead into it.
        let is_in_out = |entry: &walkdir::DirEntry, out: &Path| {
            (entry.path_is_symlink() || out.file_name() == Some(entry.file_name()))
                && entry.path().canonicalize().is_ok_and(|path| path.starts_with(out))
        };
        let entries = WalkDir::new(&root).min_depth(1).follow_links(true).into_iter();
        for entry in entries.filter_entry(move |entry| {
            !is_hidden(entry.path()) && !out.is_some_and(|out| is_in_out(entry, out))
        }) {
            keep_going(observer)?;
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.add_file(entry.relative_path()),
                Err(error) => {
                    let path = error.path().unwrap_or(&root);
                    let below = path.strip_prefix(&root).unwrap_or(path);
                    let problem = match error.io_error() {
                        None => "the link leads back to a folder above it".to_owned(),
                        Some(cause) if path.is_symlink() => format!("cannot follow the link: {cause}"),
                        Some(cause) => format!("cannot read the folder: {cause}"),
                    };
                    if !is_hidden(below) {
                        self.add(below, Some(problem), error.loop_ancestor().is_some());
                    }
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, below: &Path) {
        if text::without_extension(&below.to_string_lossy()).is_some() {
            self.add(below, None, false)
        } else {
            self.ignored += 1
        }
    }

    fn add(&mut self, below: &Path, problem: Option<String>, holds_nothing: bool) {
        let root = self.roots.len() as u32 - 1;
        self.sources.push(Source {
            root,
            below: below.into(),
            key: 0,
            stamp: 0,
            size: 0,
            problem: problem.map(Box::new),
            holds_nothing,
        });
    }

    pub fn path(&self, source: &Source) -> PathBuf {
        self.roots[source.root as usize].given.join(&source.below)
    }

    pub fn bytes(&self) -> u64 {
        self.sources.iter().map(|source| source.size).sum()
    }

    /// Whether that path leads to one of the files.
    pub fn contains(&self, path: &Path) -> bool {
        let Ok((target, size)) =
            path.canonicalize().and_then(|target| Ok((target, fs::metadata(path)?.len())))
        else {
            return false;
        };
        self.sources.iter().any(|source| {
            source.size == size && self.path(source).canonicalize().is_ok_and(|path| path == target)
        })
    }
}

impl Source {
    pub fn path_below_input(&self) -> Cow<'_, str> {
        let text = self.below.to_string_lossy();
        if MAIN_SEPARATOR == '/' { text } else { text.replace(MAIN_SEPARATOR, "/").into() }
    }

    fn examine(&mut self, root: &Root) {
        self.key = source_key(&root.canonical.join(&self.below));
        if self.problem.is_some() {
            return;
        }
        match fs::metadata(root.given.join(&self.below)) {
            Ok(metadata) if metadata.is_file() => {
                self.size = metadata.len();
                let times = [metadata.modified().ok(), last_change(&metadata)];
                self.stamp =
                    digest(&(self.size, times.map(|time| time?.duration_since(SystemTime::UNIX_EPOCH).ok())));
            }
            // Reading a pipe could block for ever.
            Ok(_) => {
                self.problem = Some(Box::new("it is a pipe, a socket or a device, not a file".into()));
                self.holds_nothing = true;
            }
            Err(error) => self.problem = Some(Box::new(format!("cannot read the file: {error}"))),
        }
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
