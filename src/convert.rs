//! The pipeline with its source and its sink in memory.

use std::borrow::Cow;
use std::io::BufRead;

use crate::batch::Error;
use crate::batch::pipeline::{self, Cache, FileNo, Games, Problem, Sink, Source, Workers};
use crate::export::csv::{IndexRow, ReportRow};
use crate::export::game::{Emit, OutputFile};
use crate::group::Finding;

/// What `paipu convert` would write into a new folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The converted files, game by game.
    pub files: Vec<OutputFile>,
    /// The rows of `index.csv`: one for each converted hand.
    pub index: Vec<IndexRow>,
    /// The rows of `report.csv`: one for each violation.
    pub report: Vec<ReportRow>,
}

/// Converts one file's content, of any format, compressed or not.
///
/// `name` is the file's name or relative path, with `/`. It names a riichi game, and gives a bare
/// tziakcha step its id. Bad input is no failure: it shows in [`report`](field@Conversion::report).
///
/// ```
/// use paipu::{Emit, Output, convert_bytes};
///
/// let record = paipu::synth::game(7, 0).remove(0);
/// let conversion = convert_bytes("record.json", record.json.as_bytes(), Emit::default());
///
/// let hand = conversion.files.iter().find(|file| file.kind == Output::Hands).unwrap();
/// assert_eq!(hand.path, format!("hands/{}/01-E1.json", record.game));
/// let log: serde_json::Value = serde_json::from_slice(&hand.bytes).unwrap();
/// assert_eq!(log["rule"]["disp"], "国標南");
///
/// let broken = convert_bytes("cut.json", &record.json.as_bytes()[..100], Emit::default());
/// assert_eq!(broken.report[0].violation.code, paipu::Code::Truncated);
/// ```
pub fn convert_bytes(name: &str, bytes: &[u8], emit: Emit) -> Conversion {
    convert_files(&[(name, bytes)], emit)
}

/// Converts several files together, as if they lay in one folder, on the calling thread.
///
/// Each is a name and its content, as for [`convert_bytes`]. Their order does not matter. Hands of one
/// game are gathered from all of them, and a hand that is there twice is written once.
///
/// ```
/// use paipu::{Emit, Output, convert_files};
///
/// let records = paipu::synth::game(7, 0);
/// let files: Vec<_> = records.iter().map(|record| (format!("{}.json", record.id), &record.json)).collect();
/// let conversion = convert_files(&files, Emit::from_iter([Output::Games]));
///
/// assert_eq!((conversion.index.len(), conversion.files.len()), (16, 4));
/// assert_eq!(conversion.files[0].path, format!("games/{}-E.json", records[0].game));
/// ```
pub fn convert_files(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], emit: Emit) -> Conversion {
    let mut files: Vec<_> = files.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_ref())).collect();
    files.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
    let mut conversion = Conversion::default();
    pipeline::run(&InMemory(files), Cache::in_memory(emit), &mut conversion, Workers::this_thread())
        .expect("nothing in memory can fail or be interrupted");
    conversion
}

/// Names and contents, in path order.
struct InMemory<'a>(Vec<(&'a str, &'a [u8])>);

impl Source for InMemory<'_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn name(&self, file: FileNo) -> Cow<'_, str> {
        self.0[file].0.into()
    }

    fn path_below_input(&self, file: FileNo) -> Cow<'_, str> {
        self.name(file)
    }

    fn size(&self, file: FileNo) -> u64 {
        self.0[file].1.len() as u64
    }

    fn open(&self, file: FileNo) -> Result<Box<dyn BufRead + '_>, Problem> {
        Ok(Box::new(self.0[file].1))
    }
}

impl Sink for Conversion {
    fn write(&mut self, games: &Games) -> Result<Vec<Finding>, Error> {
        let mut findings = Vec::new();
        for game in games.waves().flatten() {
            let made = game.make()?;
            let first_row = self.index.len();
            self.files.extend(made.files.into_iter().map(|file| OutputFile {
                rows: first_row + file.rows.start..first_row + file.rows.end,
                ..file
            }));
            self.index.extend(made.index);
            findings.extend(made.findings);
        }
        Ok(findings)
    }

    fn report(&mut self, rows: Vec<ReportRow>) -> Result<(), Error> {
        self.report.extend(rows);
        Ok(())
    }
}
