//! Makes archives, databases and pipes as other programs do.

use std::io::{Cursor, Write};
use std::path::Path;

use rusqlite::{Connection, params};
use zip::write::{FullFileOptions, SimpleFileOptions};

use crate::support::{Sandbox, Tree, bzip2, fixture, game, gzip, lines, text};

/// Names and contents.
pub type Files = Vec<(String, Vec<u8>)>;
pub type Pack = fn(&Files) -> Vec<u8>;

/// Each kind of archive, by its ending.
pub const KINDS: [(&str, Pack); 5] = [
    ("zip", |files| zip(files)),
    ("tar", |files| tar(files)),
    ("tar.gz", |files| gzip(&tar(files))),
    ("tar.zst", |files| zstd(&tar(files))),
    ("tar.bz2", |files| bzip2(&tar(files))),
];

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default().into_full_options())
}

pub fn zip_with(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: FullFileOptions) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name.as_ref(), options.clone()).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A zip whose names are these very bytes, with nothing to say what encoding they have.
pub fn zip_with_raw_names(
    files: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
    extra_field: Option<(u16, &[u8])>,
) -> Vec<u8> {
    let mut writer = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let mut file = writer.new_file(rawzip::path::EntryPath::verbatim(name.as_ref()));
        if let Some((id, field)) = extra_field {
            file = file
                .extra_field(rawzip::extra_fields::ExtraFieldId::new(id), field, rawzip::Header::CENTRAL)
                .unwrap();
        }
        let (mut entry, config) = file.start().unwrap();
        let mut content = config.wrap(&mut entry);
        content.write_all(bytes.as_ref()).unwrap();
        let (_, descriptor) = content.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap()
}

pub fn unzip(bytes: &[u8]) -> Tree {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |number| {
        let (mut member, mut bytes) = (archive.by_index(number).unwrap(), Vec::new());
        std::io::copy(&mut member, &mut bytes).unwrap();
        (String::from_utf8(member.name_raw().into()).unwrap(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

/// The header of a member, whatever its name.
pub fn tar_header(name: &[u8], kind: tar::EntryType, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name);
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header
}

pub fn tar(files: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let header = tar_header(name.as_ref(), tar::EntryType::Regular, bytes.as_ref().len() as u64);
        builder.append(&header, bytes.as_ref()).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

pub fn mjlog() -> Vec<u8> {
    std::fs::read(fixture("tenhou/game.xml")).unwrap()
}

/// The 16 records of a game, each named by its id.
pub fn records(number: u64) -> Files {
    game(number)
        .iter()
        .map(|record| (format!("{}.json", text(&record["id"])), record.to_string().into()))
        .collect()
}

/// Files of many kinds, sound and not, and not in path order.
pub fn mixed_files() -> Files {
    let log = std::fs::read(fixture("tenhou/ron.json")).unwrap();
    let mut conflicting = game(0)[3].clone();
    conflicting["step"] = game(2)[3]["step"].clone();
    let others = [
        ("z/決勝.mjlog", gzip(&mjlog())),
        ("z-last.json", conflicting.to_string().into()),
        ("a/b/log.JSON", log.clone()),
        ("a/cut.json", log[..200].into()),
        ("a/empty.json", Vec::new()),
        ("all.jsonl.zst", zstd(lines(&game(1)).as_bytes())),
        ("README.md", "ignored".into()),
        ("a/Thumbs.db", "ignored".into()),
        (".git/hidden.json", "{".into()),
        ("__MACOSX/a/._cut.json", "\0\x05".into()),
        ("out/.paipu/records", "passed over".into()),
        ("out/games/x.json", "{".into()),
    ];
    others.map(|(name, bytes)| (name.to_owned(), bytes)).into_iter().chain(records(0)).collect()
}

/// The file and the code of each error in the report.
pub fn errors(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.csv("report").into_iter().filter(|row| row["severity"] == "error");
    rows.map(|row| format!("{} {}", row["file"], row["code"])).collect()
}

/// A collector's database, with the table that it makes.
pub struct Database {
    pub connection: Connection,
    id: &'static str,
}

impl Database {
    /// That of houou-logs, or else of phoenix-logs.
    pub fn open(path: &Path, is_houou: bool) -> Self {
        let (id, columns) = match is_houou {
            true => (
                "id",
                "(id TEXT PRIMARY KEY, date TEXT, num_players INTEGER, is_tonpu INTEGER, is_processed INTEGER, was_error INTEGER, log BLOB) WITHOUT ROWID",
            ),
            false => (
                "log_id",
                "(log_id text primary key, date text, is_tonpusen int, is_sanma int, is_processed int, was_error int, log_content text)",
            ),
        };
        let connection = Connection::open(path).unwrap();
        connection
            .execute_batch(&format!("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS logs {columns}"))
            .unwrap();
        Self { connection, id }
    }

    pub fn put(&self, id: &str, log: Option<&[u8]>) {
        let sql = "REPLACE INTO logs VALUES (?, '2020-01-01', 4, 0, ?, 0, ?)";
        self.connection.execute(sql, params![id, log.is_some(), log]).unwrap();
    }

    pub fn remove(&self, id: &str) {
        self.connection.execute(&format!("DELETE FROM logs WHERE {} = ?", self.id), [id]).unwrap();
    }
}

/// Makes a named pipe, through which these bytes come once it is opened.
#[cfg(unix)]
pub fn pipe(path: &Path, bytes: &[u8]) -> std::path::PathBuf {
    let _ = std::fs::remove_file(path);
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    let (own_path, bytes) = (path.to_owned(), bytes.to_owned());
    std::thread::spawn(move || std::fs::write(own_path, bytes));
    path.into()
}
