//! Where a run's bytes come from.

use std::borrow::Cow;
use std::io::{self, BufRead};

use serde::{Deserialize, Serialize};

use crate::formats::text::Blocks;
use crate::violation::Code;

/// Files are read in waves of at most this much, each cached before the next begins. A larger file has
/// a wave to itself.
pub const WAVE_BYTES: u64 = 32 << 20;
const WAVE_FILES: usize = 2048;

/// A file's place among those of its source.
pub type FileNo = usize;

/// Why a file has no bytes to read. It becomes a row of the report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub code: Code,
    pub message: String,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::new(Code::Unreadable, format!("cannot read the file: {error}"))
    }
}

/// Named streams of bytes, numbered in path order. They are opened [a wave](waves) at a time, from any thread.
pub trait Source: Sync {
    fn count(&self) -> usize;

    /// The file as the user would name it.
    fn name(&self, file: FileNo) -> Cow<'_, str>;

    /// Its path below its input, with `/`. Games and bare steps are named after it.
    fn path_below_input(&self, file: FileNo) -> Cow<'_, str>;

    /// Its size as it is stored. It only divides the work, and measures progress.
    fn size(&self, file: FileNo) -> u64;

    /// What it takes in an archive that has compressed it. The limits of a compressed file follow from that.
    fn packed_size(&self, _file: FileNo) -> Option<u64> {
        None
    }

    /// Tells it from every other file, and from itself once it has changed. `None` has it read in every run.
    fn version(&self, _file: FileNo) -> Option<u64> {
        None
    }

    /// All files, in the order in which they are best read.
    fn reading_order(&self) -> Vec<u32> {
        (0..self.count() as u32).collect()
    }

    /// Only these files are opened until it is called again. It may take fewer, and says how many.
    fn begin_wave(&self, files: &[FileNo]) -> usize {
        files.len()
    }

    /// A file may be opened more than once.
    fn open(&self, file: FileNo) -> Result<Box<dyn BufRead + '_>, Problem>;

    fn blocks(&self, file: FileNo) -> Result<Blocks<'_>, Problem> {
        Ok(Blocks::of_member(self.open(file)?, self.packed_size(file)))
    }

    fn total_size(&self) -> u64 {
        (0..self.count()).map(|file| self.size(file)).sum()
    }
}

/// All files of the source. A wave must be read before the next is taken.
pub fn waves(source: &dyn Source) -> impl Iterator<Item = Vec<FileNo>> {
    let (order, mut done) = (source.reading_order(), 0);
    std::iter::from_fn(move || {
        let (mut wave, mut bytes) = (Vec::new(), 0);
        for file in order[done..].iter().take(WAVE_FILES).map(|&file| file as FileNo) {
            bytes = source.size(file).saturating_add(bytes);
            if bytes > WAVE_BYTES && !wave.is_empty() {
                break;
            }
            wave.push(file);
        }
        wave.truncate(source.begin_wave(&wave));
        done += wave.len();
        (!wave.is_empty()).then_some(wave)
    })
}
