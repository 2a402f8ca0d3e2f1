//! Huge and odd input costs one row.

use std::io::Write;

use base64::prelude::*;
use paipu::limits::{DOCUMENT_BYTES, EXTRA_BYTES, ROWS, ROWS_PER_HAND, SCRIPT_BYTES};
use paipu::{Code, Conversion, Emit, convert_bytes};
use serde_json::json;

use crate::support::{Sandbox, codes, convert, fixture_json, game, gzip, lines};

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

fn script(text: &[u8]) -> String {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(text).unwrap();
    BASE64_STANDARD.encode(zlib.finish().unwrap())
}

fn is_given_up(conversion: &Conversion) -> bool {
    let last = &conversion.report.last().unwrap().violation;
    last.code == Code::TooLarge && last.message.contains("not read past here")
}

#[test]
fn a_script_that_inflates_past_the_limit_is_refused() {
    let record = json!({"id": "x", "script": script(&vec![b' '; SCRIPT_BYTES + 1])});
    assert_eq!(codes(&convert(&record)), ["too-large"]);
    for many in [lines(&vec![record.clone(); 100]), json!({"records": vec![record; 100]}).to_string()] {
        assert!(is_given_up(&convert(many)));
    }
}

#[test]
fn masses_of_bad_records_give_a_few_rows_and_end_the_file() {
    let bundle = format!(r#"{{"records":[{{"step":{{}}}}{}]}}"#, ",{}".repeat(9999));
    for text in [
        format!("[{}]", vec![&bundle[..]; 100].join(",")),
        "{bad}\n".repeat(500_000),
        "{\"id\":1,\"step\":{}}\n".repeat(100_000),
        "{\"zz\":[\n".repeat(100_000),
        "<mjloggm>".repeat(200_000),
    ] {
        let conversion = convert(&text);
        assert!(conversion.report.len() <= ROWS + 10 && is_given_up(&conversion), "{}", &text[..20]);
    }
}

#[test]
fn a_file_that_is_given_up_keeps_its_hands_unless_its_checksum_is_out_of_reach() {
    let text = lines(&game(0)) + &"{bad}\n".repeat(500_000);
    let sandbox = Sandbox::new();
    sandbox.write("in/plain.jsonl", &text);
    sandbox.write(
        "in/packed.jsonl.gz",
        gzip(text.replace(crate::support::text(&game(0)[0]["belongs"]), "other").as_bytes()),
    );
    let mut reports = ["--jobs 1", "", "--jobs 4 --force"]
        .map(|flags| {
            sandbox.convert(flags).exits(1).says("16 hands in 1 game");
            sandbox.csv("report")
        })
        .to_vec();
    reports.dedup();
    assert_eq!((reports.len(), sandbox.rows("too-large").len()), (1, 2));
}

#[test]
fn hands_after_many_lines_that_never_close_are_found() {
    let conversion = convert("{\"zz\":[\n".repeat(10_000) + &lines(&game(0)));
    let cut_off = conversion.report.iter().filter(|row| row.violation.code == Code::Truncated);
    assert_eq!((conversion.index.len(), cut_off.count()), (16, ROWS + 1));
}

#[test]
fn rows_are_limited_across_blocks_and_the_rest_is_counted() {
    let broken = format!("{{\"{}\"}}\n", "x".repeat(1000)).repeat(3000);
    let sandbox = Sandbox::new();
    sandbox.write("in/x.jsonl", broken + &lines(&game(0)));
    for _ in 0..2 {
        sandbox.convert("").exits(1).says("16 hands in 1 game");
        let rows = sandbox.rows("bad-json");
        assert!(rows.len() < 3 * ROWS);
        let counted = format!("; {} more records", 3000 - rows.len());
        assert!(rows.last().unwrap()["message"].contains(&counted), "{:?}", rows.last());
    }
}

#[test]
fn one_hand_with_thousands_of_faults_gives_a_few_rows() {
    let mut record = game(0).remove(0);
    record["step"]["a"] = vec![0; 2000].into();
    let report = convert(record).report;
    let rows: Vec<_> = report.iter().filter(|row| row.violation.code == Code::WrongType).collect();
    assert_eq!(rows.len(), ROWS_PER_HAND);
    assert!(rows[9].violation.message.contains("; 1990 more of this code"));

    let mut log = fixture_json("tenhou/ron.json");
    log["log"][0][5] = vec![0; 200].into();
    log["log"] = vec![log["log"][0].clone(); 1000].into();
    let conversion = convert(log);
    assert!(conversion.report.len() < ROWS && codes(&conversion).contains(&"too-large"));
}

#[test]
fn a_log_with_masses_of_fouls_is_not_checked_to_its_end() {
    let mut log = fixture_json("tenhou/ron.json");
    for seat in 0..4 {
        log["log"][0][5 + 3 * seat] = vec![11; 200].into();
        log["log"][0][6 + 3 * seat] = vec!["r60"; 200].into();
    }
    log["log"] = vec![log["log"][0].clone(); 100].into();
    let conversion = convert(log);
    assert!(conversion.report.len() < ROWS && codes(&conversion).contains(&"too-large"));
}

#[test]
fn faults_are_not_excused_by_the_hands_around_them() {
    let text = format!("{}\n{}", fixture_json("tenhou/ron.json"), "{bad}\n".repeat(14)).repeat(20_000);
    let records: Vec<_> = paipu::read_records("x.jsonl.gz", &gzip(text.as_bytes())[..]).collect();
    assert_eq!((records.len(), records[0].violations[0].code), (1, Code::TooLarge));
}

#[test]
fn no_long_text_is_copied_into_files_or_rows() {
    let long = "x".repeat(EXTRA_BYTES + 1);
    let (log, record) = (fixture_json("tenhou/ron.json"), game(0).remove(0));
    let with = |document: &serde_json::Value, path: &str| {
        let mut document = document.clone();
        *document.pointer_mut(path).unwrap() = long[..].into();
        document.to_string()
    };
    let many_keys: String = (0..60).map(|key| format!(r#""{key}":"{}","#, &long[..8000])).collect();
    let xml = std::fs::read_to_string(crate::support::fixture("tenhou/game.xml")).unwrap();
    let mut documents = vec![
        log.to_string().replacen('{', &format!("{{{many_keys}"), 1),
        xml.replacen("n0=\"", &format!("n0=\"{long}"), 1),
    ];
    documents.extend(["/name/0", "/title/0", "/rule/disp"].map(|path| with(&log, path)));
    documents.extend(["/id", "/belongs", "/step/p/0/n", "/step/g/t"].map(|path| with(&record, path)));
    for document in documents {
        let conversion = convert(&document);
        assert!(!conversion.report.is_empty() && !format!("{:?}", conversion.report).contains(&long[..2000]));
        let copied = |file: &paipu::OutputFile| file.bytes.iter().filter(|&&byte| byte == b'x').count();
        assert!(conversion.files.iter().all(|file| copied(file) <= EXTRA_BYTES));
    }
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
    assert_eq!(conversion.report.len(), ROWS + 1);
    let last = &conversion.report[ROWS].violation;
    assert!(last.location.line == Some(ROWS + 1) && last.message.contains("; 9899 more records"));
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
    for (name, player) in [(&b"in/\xFF.json"[..], "X"), (b"in/\xFE.json", "Y")] {
        let mut log = crate::support::fixture_json("tenhou/ron.json");
        log["name"][0] = player.into();
        sandbox.write(std::ffi::OsStr::from_bytes(name), log.to_string());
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
