//! What the tests share.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use paipu::batch::{ConvertOptions, Error, Observer, Summary};
use paipu::{Conversion, Emit, Output, convert_bytes};
use serde_json::Value;
use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

pub fn fixture_json(path: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(path)).unwrap()).unwrap()
}

/// Every kind of output that is plain text.
pub fn everything() -> Emit {
    [Output::Games, Output::Hands, Output::Review, Output::Mjai].into_iter().collect()
}

/// Converts it as `x.json`, into every kind of output.
pub fn convert(document: impl ToString) -> Conversion {
    convert_bytes("x.json", document.to_string().as_bytes(), everything())
}

pub fn lines(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document}\n")).collect()
}

pub fn codes(conversion: &Conversion) -> Vec<&'static str> {
    conversion.report.iter().map(|row| row.violation.code.name()).collect()
}

pub fn paths(conversion: &Conversion, kind: Output) -> Vec<&str> {
    conversion.files.iter().filter(|file| file.kind == kind).map(|file| &file.path[..]).collect()
}

/// The first file of that kind.
pub fn output(conversion: &Conversion, kind: Output) -> Value {
    let file = conversion.files.iter().find(|file| file.kind == kind);
    serde_json::from_slice(&file.unwrap_or_else(|| panic!("no {kind:?}: {:#?}", conversion.report)).bytes)
        .unwrap()
}

pub fn mjai_events(conversion: &Conversion) -> Vec<Value> {
    let file = conversion.files.iter().find(|file| file.kind == Output::Mjai).unwrap();
    serde_json::Deserializer::from_slice(&file.bytes).into_iter().map(Result::unwrap).collect()
}

/// The 16 records of a synthetic game.
pub fn game(number: u64) -> Vec<Value> {
    paipu::synth::game(1, number).iter().map(|record| serde_json::from_str(&record.json).unwrap()).collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// Every file below `root` by its relative path, less paipu's state.
pub fn tree(root: &Path) -> Tree {
    let entries = walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".paipu");
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (file.relative_path().to_string_lossy().replace('\\', "/"), fs::read(file.path()).unwrap())
        })
        .collect()
}

#[track_caller]
pub fn assert_same(found: &Tree, expected: &Tree) {
    let differing: Vec<_> =
        found.keys().chain(expected.keys()).filter(|path| found.get(*path) != expected.get(*path)).collect();
    assert!(differing.is_empty(), "these differ: {differing:#?}");
}

pub fn read_csv(bytes: &[u8]) -> Vec<Row> {
    assert!(bytes.starts_with("\u{FEFF}".as_bytes()));
    csv::Reader::from_reader(bytes).deserialize().map(Result::unwrap).collect()
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{}", self.stderr);
        self
    }
}

/// A folder to run the binary in, by custom with inputs in `in` and outputs in `out`.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With these records in `in`, each named by its id.
    pub fn with(records: &[Value]) -> Self {
        let sandbox = Self::new();
        records.iter().for_each(|record| sandbox.add(record));
        sandbox
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap()
    }

    pub fn add(&self, record: &Value) {
        self.write(format!("in/{}.json", text(&record["id"])), record.to_string());
    }

    pub fn remove(&self, record: &Value) {
        fs::remove_file(self.path(format!("in/{}.json", text(&record["id"])))).unwrap();
    }

    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_paipu"));
        command.current_dir(self.path("")).args(arguments);
        command
    }

    /// The arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments.split_whitespace()).output().unwrap().into()
    }

    pub fn convert(&self, flags: &str) -> Run {
        self.run(&format!("convert in -o out {flags}"))
    }

    pub fn out(&self) -> Tree {
        tree(&self.path("out"))
    }

    /// What converting `in` into a new folder gives.
    pub fn fresh(&self, flags: &str) -> Tree {
        let folder = tempfile::tempdir().unwrap();
        self.command(["convert", "in", "-o"])
            .arg(folder.path())
            .args(flags.split_whitespace())
            .output()
            .unwrap();
        tree(folder.path())
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        read_csv(&self.read(&format!("out/{name}.csv")))
    }

    /// The report's rows with that code.
    pub fn rows(&self, code: &str) -> Vec<Row> {
        self.csv("report").into_iter().filter(|row| row["code"] == code).collect()
    }
}

/// Less the tables.
pub fn converted_files(tree: Tree) -> Tree {
    tree.into_iter().filter(|(path, _)| path.contains('/')).collect()
}

/// Runs the conversion, and lists the converted files that it wrote.
#[cfg(unix)]
pub fn rewritten(sandbox: &Sandbox, flags: &str, status: i32) -> Vec<String> {
    use std::os::unix::fs::MetadataExt;
    let stamps = || -> BTreeMap<_, _> {
        let stamp = |path: &str| {
            fs::metadata(sandbox.path("out").join(path))
                .map(|file| (file.ino(), file.ctime(), file.ctime_nsec()))
                .unwrap()
        };
        converted_files(sandbox.out()).into_keys().map(|path| (path.clone(), stamp(&path))).collect()
    };
    let before = stamps();
    sandbox.convert(flags).exits(status);
    stamps()
        .into_iter()
        .filter(|(path, stamp)| before.get(path) != Some(stamp))
        .map(|(path, _)| path)
        .collect()
}

/// The records as bare steps, which have no ids.
pub fn bare(records: &[Value]) -> Vec<Value> {
    records.iter().map(|record| record["step"].clone()).collect()
}

/// Stops a run when it asks for the so-manieth time. A run asks between any two changes to the output
/// folder, and one that is stopped tidies nothing up, so this stands for a kill at each of those points.
struct StopAt(AtomicUsize);

impl Observer for StopAt {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

/// Converts on one thread, stops at that step, and returns how many steps it has taken too.
pub fn convert_until(
    step: usize,
    inputs: &[PathBuf],
    out: &Path,
    options: &ConvertOptions,
) -> (Result<Summary, Error>, usize) {
    let (stop, mut options) = (StopAt(step.into()), options.clone());
    options.jobs = Some(NonZeroUsize::MIN);
    (paipu::batch::convert(inputs, out, &options, &stop), step - stop.0.into_inner())
}

/// Makes `to` a copy of `from`, hidden files and empty folders included.
pub fn copy_folder(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    for entry in walkdir::WalkDir::new(from).into_iter().flatten() {
        let target = to.join(entry.relative_path());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// The folders below `root`, less paipu's state.
pub fn folders(root: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let folders = entries.filter_entry(|entry| entry.file_type().is_dir() && entry.file_name() != ".paipu");
    folders.flatten().filter(|entry| entry.depth() > 1).map(|entry| entry.relative_path().into()).collect()
}
