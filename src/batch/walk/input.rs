//! What a user names to be read: a file, a folder or a pipe.

use std::path::{Path, PathBuf};

use super::pipe::{self, PipeCopy};
use crate::batch::error::{Error, IoContext, Result, unless_missing};
use crate::batch::observer::Observer;

/// A file, a folder or a pipe to read.
#[derive(Clone)]
pub struct Input {
    /// As the CSVs and messages spell it.
    pub spelling: PathBuf,
    /// The same for every spelling: absolute, with the links among its folders resolved. A pipe has
    /// no place, so this is its spelling.
    pub location: PathBuf,
    /// Whether this run was given it, rather than an earlier one.
    pub is_named: bool,
    pub(super) shape: Shape,
}

#[derive(Clone)]
pub(super) enum Shape {
    File,
    Folder,
    /// With its bytes, once it has been read.
    Pipe(Option<PipeCopy>),
}

impl Input {
    pub fn all_named(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        paths.iter().map(|path| Self::named(path.as_ref())).collect()
    }

    pub fn named(path: &Path) -> Result<Self> {
        let input = |location, shape| Self { spelling: path.into(), location, is_named: true, shape };
        if pipe::is_pipe(path) {
            return Ok(input(path.into(), Shape::Pipe(None)));
        }
        let Some(target) = unless_missing(path.canonicalize()).reading(path)? else {
            return Err(if path.exists() { Error::NothingToRead } else { Error::NoSuchInput }(path.into()));
        };
        Ok(match (path.parent(), path.file_name()) {
            // A link to a file keeps its own name, which names its games.
            (Some(folder), Some(name)) if !target.is_dir() => {
                input(folder.join(".").canonicalize().reading(folder)?.join(name), Shape::File)
            }
            _ => input(target, Shape::Folder),
        })
    }

    /// A pipe that an earlier run has read.
    pub fn piped_earlier(spelling: PathBuf, copy: PipeCopy) -> Self {
        Self { location: spelling.clone(), spelling, is_named: false, shape: Shape::Pipe(Some(copy)) }
    }

    /// Reads each pipe among the inputs to its end. One that is named twice can be read only once.
    pub fn read_pipes(inputs: Vec<Self>, observer: &dyn Observer) -> Result<Vec<Self>> {
        let mut ready: Vec<Self> = Vec::with_capacity(inputs.len());
        for mut input in inputs {
            if let Shape::Pipe(copy @ None) = &mut input.shape {
                if ready.iter().any(|other| other.is_named && other.location == input.location) {
                    continue;
                }
                *copy = Some(PipeCopy::read(&input.spelling, observer)?);
            }
            ready.push(input);
        }
        Ok(ready)
    }

    pub const fn is_pipe(&self) -> bool {
        matches!(self.shape, Shape::Pipe(_))
    }

    /// What came through it, if it is a pipe that has been read.
    pub const fn pipe_copy(&self) -> Option<&PipeCopy> {
        if let Shape::Pipe(copy) = &self.shape { copy.as_ref() } else { None }
    }

    /// What the games of an input that is no folder are named after.
    pub(super) fn file_name(&self) -> &Path {
        let own_name = self.spelling.file_name().unwrap_or_default();
        pipe::stand_in_name(&self.spelling).map_or(own_name.as_ref(), Path::new)
    }

    /// The path of a file of this input, where `root` is one of the input's two paths.
    pub(super) fn join(&self, root: &Path, below: &Path) -> PathBuf {
        // With room for both at once: each file's path is made several times in a run.
        let mut path = PathBuf::with_capacity(root.as_os_str().len() + 1 + below.as_os_str().len());
        path.push(root);
        if matches!(self.shape, Shape::Folder) {
            path.push(below);
        }
        path
    }

    /// Where the bytes of a file of this input are.
    pub(super) fn path_on_disk(&self, below: &Path) -> PathBuf {
        self.pipe_copy().map_or_else(|| self.join(&self.spelling, below), |copy| copy.path.clone())
    }
}
