//! Where a run's bytes come from.

use std::borrow::Cow;
use std::io::BufRead;

/// A file's place among those of its source.
pub type FileNo = usize;

/// Named streams of bytes, in path order. They are opened in that order, a wave at a time, from any thread.
pub trait Source: Sync {
    fn count(&self) -> usize;

    /// The file as the user would name it.
    fn name(&self, file: FileNo) -> Cow<'_, str>;

    /// Its path below its input, with `/`. Games and bare steps are named after it.
    fn path_below_input(&self, file: FileNo) -> Cow<'_, str>;

    /// Its size as it is stored. It only divides the work, and measures progress.
    fn size(&self, file: FileNo) -> u64;

    /// Tells it from every other file, and from itself once it has changed. `None` has it read in every run.
    fn version(&self, _file: FileNo) -> Option<u64> {
        None
    }

    /// Its bytes, or else why there are none, for the report. A file may be opened more than once.
    fn open(&self, file: FileNo) -> Result<Box<dyn BufRead + '_>, String>;

    fn total_size(&self) -> u64 {
        (0..self.count()).map(|file| self.size(file)).sum()
    }
}
