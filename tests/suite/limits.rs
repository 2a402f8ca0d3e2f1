//! Huge and odd input costs one row.

use std::io::Write;

use base64::prelude::*;
use paipu::limits::DOCUMENT_BYTES;
use paipu::{Emit, convert_bytes};
use serde_json::json;

use crate::support::{Sandbox, codes, convert, game, gzip, lines};

#[test]
fn an_oversized_line_is_refused_and_the_lines_around_it_convert() {
    let records = game(0);
    let huge = format!("{{\"step\":\"{}\"}}\n", " ".repeat(DOCUMENT_BYTES + (1 << 20)));
    let bytes = gzip([lines(&records[..8]), huge, lines(&records[8..])].concat().as_bytes());
    let conversion = convert_bytes("x.jsonl.gz", &bytes, Emit::default());
    let refused: Vec<_> = conversion
        .report
        .iter()
        .filter(|row| row.record.is_empty())
        .map(|row| (row.violation.code.name(), row.violation.location.to_string()))
        .collect();
    assert_eq!((refused, conversion.index.len()), (vec![("too-large", "line 9".into())], 16));
}

#[test]
fn a_script_that_inflates_past_the_limit_is_refused() {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&vec![b' '; DOCUMENT_BYTES + 1]).unwrap();
    assert_eq!(
        codes(&convert(json!({"id": "x", "script": BASE64_STANDARD.encode(zlib.finish().unwrap())}))),
        ["too-large"]
    );
}

#[test]
fn deep_nesting_is_refused_anywhere() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let record = game(0)[0].to_string();
    for document in [
        format!("{{\"x\":{deep}}}"),
        record.replace("\"v\":0", &format!("\"v\":{deep}")),
        "<mjloggm>".to_owned() + &"<a>".repeat(100_000),
        deep,
    ] {
        assert_eq!(codes(&convert(document)), ["too-deep"]);
    }
}

#[test]
fn a_file_of_broken_lines_does_not_flood_the_report() {
    let conversion = convert("{broken\n".repeat(10_000));
    assert_eq!(conversion.report.len(), 100);
    assert!(conversion.report[99].violation.message.ends_with("the next 9900 documents, up to line 10000"));
}

#[test]
fn a_gzip_that_is_cut_off_keeps_its_whole_lines_but_a_damaged_one_nothing() {
    let mut bytes = gzip(lines(&game(0)).as_bytes());
    let cut = convert_bytes("x.jsonl.gz", &bytes[..bytes.len() / 2], Emit::default());
    assert!(
        codes(&cut).contains(&"bad-gzip")
            && !codes(&cut).contains(&"truncated")
            && (4..12).contains(&cut.index.len())
    );
    let checksum = bytes.len() - 6;
    bytes[checksum] ^= 1;
    let damaged = convert_bytes("x.jsonl.gz", &bytes, Emit::default());
    assert_eq!((codes(&damaged), damaged.index.len()), (vec!["bad-gzip"], 0));
}

#[test]
fn a_large_json_lines_file_converts_whole_with_true_line_numbers() {
    let sandbox = Sandbox::new();
    let text: String = (0..100).map(|number| lines(&game(number))).collect();
    sandbox.write("in/all.jsonl", format!("{text}{{cut"));
    for _ in 0..2 {
        sandbox.convert("--emit games").exits(1).says("1,600 hands in 100 games");
        assert_eq!(sandbox.rows("bad-json")[0]["location"], "line 1601");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn odd_entries_each_cost_a_row() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::with(&game(0));
    symlink(".", sandbox.path("in/loop")).unwrap();
    symlink("self.json", sandbox.path("in/self.json")).unwrap();
    symlink("nowhere", sandbox.path("in/dangling.json")).unwrap();
    symlink("../out", sandbox.path("in/.out")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, sandbox.path("in/pipe.json"), rustix::fs::Mode::RWXU).unwrap();
    for name in [&b"in/\xFF.json"[..], b"in/\xFE.json"] {
        sandbox.write(
            std::ffi::OsStr::from_bytes(name),
            crate::support::fixture_json("tenhou/ron.json").to_string(),
        );
    }
    sandbox.convert("").exits(1).says("18 hands in 3 games");
    let files: Vec<_> = sandbox.rows("unreadable").into_iter().map(|row| row["file"].clone()).collect();
    assert_eq!(files, ["in/dangling.json", "in/loop", "in/pipe.json", "in/self.json"]);
}

#[test]
#[cfg(unix)]
fn an_unreadable_folder_or_file_costs_a_row_until_it_is_readable() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    let (sandbox, records) = (Sandbox::new(), game(0));
    ["in/a.json", "in/b.json", "in/shut/c.json"]
        .iter()
        .zip(&records)
        .for_each(|(path, record)| sandbox.write(path, record.to_string()));
    let set_mode =
        |path: &str, mode| set_permissions(sandbox.path(path), Permissions::from_mode(mode)).unwrap();
    // Root reads everything, so it runs a copy of the binary as nobody.
    std::fs::copy(env!("CARGO_BIN_EXE_paipu"), sandbox.path("paipu")).unwrap();
    set_mode("", 0o777);
    for (mode, status, hands) in [(0o000, 1, 1), (0o755, 0, 3)] {
        ["in/b.json", "in/shut"].iter().for_each(|path| set_mode(path, mode));
        let mut command = std::process::Command::new("sh");
        if rustix::process::geteuid().is_root() {
            command.uid(65534);
        }
        // Another test's fork may hold the fresh copy open for a moment, which fails with 126.
        let script = "for try in 1 2 3 4 5; do ./paipu convert in -o out; status=$?; [ $status = 126 ] || break; sleep 1; done; exit $status";
        crate::support::Run::from(
            command.current_dir(sandbox.path("")).args(["-c", script]).output().unwrap(),
        )
        .exits(status);
        assert_eq!((sandbox.csv("index").len(), sandbox.rows("unreadable").len()), (hands, 3 - hands));
    }
}
