//! The inputs of release 0.1.0. It noted only the files that it read, as they were spelled then, and a
//! file does not say which folder was the INPUT. So they cannot be covered until the user names them.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::batch::error::{Error, Result};
use crate::batch::options::ConvertOptions;
use crate::batch::store::{Store, StoredInput};
use crate::batch::walk::Input;

/// The store's inputs, and those of 0.1.0 that are to be forgotten. It refuses to go on with `prune` while a
/// file that 0.1.0 converted is still there, and lies in none of these or of the `named` ones.
pub fn earlier_inputs(
    store: &Store,
    named: &[Input],
    options: &ConvertOptions,
    out: &Path,
) -> Result<Vec<StoredInput>> {
    let mut inputs = store.inputs()?;
    if !options.prune && options.forget.is_empty() {
        return Ok(inputs);
    }
    let sources = Sources::new(store.old_sources()?, out);
    for Input { location, spelling, .. } in options.forget.iter().flat_map(|path| Input::named(path)) {
        if inputs.iter().all(|input| input.location != location) && sources.any_lies_in(&location) {
            inputs.push(StoredInput { location, spelling, is_forgotten: true });
        }
    }
    if options.prune {
        let known =
            inputs.iter().map(|input| &*input.location).chain(named.iter().map(|input| &*input.location));
        if let Some(file) = sources.first_outside(&known.collect()) {
            return Err(Error::UnnamedInput(file));
        }
    }
    Ok(inputs)
}

struct Sources {
    /// Sorted.
    files: Vec<PathBuf>,
    /// The folders in which 0.1.0 is likely to have run.
    working_folders: Vec<PathBuf>,
}

impl Sources {
    fn new(files: Vec<PathBuf>, out: &Path) -> Self {
        let out = out.canonicalize().unwrap_or_default();
        let above_out = out.ancestors().skip(1).map(PathBuf::from);
        Self { files, working_folders: env::current_dir().into_iter().chain(above_out).collect() }
    }

    /// Files of one folder, so that the folder is looked up only once for all of them.
    fn by_folder(&self) -> impl Iterator<Item = (&Path, &[PathBuf])> {
        let runs = self.files.chunk_by(|a, b| a.parent() == b.parent());
        runs.map(|files| (files[0].parent().unwrap_or(Path::new("")), files))
    }

    /// Where the inputs may be that hold a file or a folder with that spelling.
    fn holders(&self, spelling: &Path) -> Vec<PathBuf> {
        let mut holders = Vec::new();
        for start in self.working_folders.iter().filter(|start| start.join(spelling).exists()) {
            // A link on the way may lead out of its input, so each folder of the spelling counts.
            for part in spelling.ancestors().take_while(|part| !part.ends_with("..")) {
                if let Ok(found) = Input::named(&start.join(part)) {
                    holders.extend(found.location.ancestors().map(PathBuf::from));
                }
            }
        }
        holders
    }

    fn any_lies_in(&self, input: &Path) -> bool {
        let is_held = |spelling: &Path| self.holders(spelling).iter().any(|holder| holder == input);
        let mut namesakes = self.files.iter().filter(|file| file.file_name() == input.file_name());
        self.by_folder().any(|(folder, _)| is_held(folder)) || namesakes.any(|file| is_held(file))
    }

    /// A file that is still there, but in none of the inputs.
    fn first_outside(&self, inputs: &HashSet<&Path>) -> Option<PathBuf> {
        let is_outside = |spelling: &Path| {
            let holders = self.holders(spelling);
            !holders.is_empty() && !holders.iter().any(|holder| inputs.contains(&**holder))
        };
        let doubtful = self.by_folder().filter(|(folder, _)| folder.ends_with("..") || is_outside(folder));
        doubtful.flat_map(|(_, files)| files).find(|file| is_outside(file)).cloned()
    }
}
