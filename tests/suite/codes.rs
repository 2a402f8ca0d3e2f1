//! Each code has an input that raises it and only it, and a row in the docs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use paipu::{Code, Output, Severity, convert_bytes};

use crate::packing;
use crate::support::{Sandbox, codes, everything, fixture, fixture_json, game, paths, read_csv, text};

/// The codes that no file's content can raise, or only a huge one, each with a run that does.
const RUNS: [(Code, fn() -> Sandbox); 7] = [
    (Code::Unreadable, || {
        let sandbox = Sandbox::new();
        sandbox.write("in/README", "");
        #[cfg(unix)]
        std::os::unix::fs::symlink("nowhere", sandbox.path("in/x.json")).unwrap();
        sandbox
    }),
    (Code::BadArchive, || holding("in/x.zip", &packing::zip(&[("x.json", "{}")])[..40])),
    (Code::UnsupportedArchive, || holding("in/x.7z", b"7z\xBC\xAF\x27\x1C")),
    (Code::ReplacedMember, || {
        let log = fixture_json("tenhou/ron.json").to_string();
        holding("in/x.tar", &packing::tar(&[("x.json", "{}"), ("x.json", &log)]))
    }),
    (Code::TooLarge, || {
        let (sandbox, mut log) = (Sandbox::new(), fixture_json("tenhou/ron.json"));
        log["log"] = vec![log["log"][0].clone(); paipu::limits::HANDS + 1].into();
        sandbox.write("in/x.json", log.to_string());
        sandbox
    }),
    (Code::InputsGone, || {
        let mut records = game(1)[..2].to_vec();
        records.iter_mut().for_each(|record| record["next"] = ().into());
        let sandbox = Sandbox::with(&records);
        sandbox.convert("").exits(0);
        sandbox.remove(&records[1]);
        sandbox
    }),
    (Code::OutputBlocked, || {
        let sandbox = Sandbox::new();
        sandbox.write("in/x.json", fixture_json("tenhou/ron.json").to_string());
        sandbox.write("out/.paipu/marker", "");
        sandbox.write("out/games/x.json", "mine");
        sandbox
    }),
];

fn holding(path: &str, bytes: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(path, bytes);
    sandbox
}

/// Each file's name, and the code that it is named after.
fn broken_files() -> Vec<(String, Code)> {
    let names = fs::read_dir(fixture("broken"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), name.split('.').next().unwrap().parse().unwrap())).collect()
}

#[test]
fn every_code_has_an_input() {
    let covered: BTreeSet<_> =
        broken_files().into_iter().map(|(_, code)| code).chain(RUNS.map(|(code, _)| code)).collect();
    let uncovered: Vec<_> = Code::ALL.iter().filter(|code| !covered.contains(code)).collect();
    // Only a bug raises the first; a unit test makes it from a panic. The second stands only in the index.
    assert_eq!(uncovered, [&Code::InternalError, &Code::ThreePlayers]);
}

#[test]
fn each_broken_file_raises_its_code_and_no_other() {
    for (name, code) in broken_files() {
        let conversion =
            convert_bytes(&name, &fs::read(fixture("broken").join(&name)).unwrap(), everything());
        assert_eq!(codes(&conversion), [code.name()], "{:#?}", conversion.report);
        let written = paths(&conversion, Output::Hands).len();
        let expected = match (code.severity(), name.ends_with(".jsonl")) {
            _ if code == Code::GameCutOff => 0,
            _ if [Code::MixedRules, Code::DepositChain, Code::RoundChain, Code::HandOrder]
                .contains(&code) =>
            {
                2
            }
            (Severity::Warning, is_pair) => 1 + usize::from(is_pair),
            (_, is_pair) => usize::from(is_pair),
        };
        assert_eq!(written, expected, "{name}");
    }
}

#[test]
#[cfg(unix)]
fn each_run_raises_its_code_and_no_other() {
    for (code, prepare) in RUNS {
        let sandbox = prepare();
        sandbox.convert("").exits((code.severity() == Severity::Error).into());
        let found: BTreeSet<_> = sandbox.csv("report").into_iter().map(|row| row["code"].clone()).collect();
        assert_eq!(found, [code.to_string()].into());
    }
}

#[test]
fn check_and_convert_give_the_same_rows() {
    let sandbox = Sandbox::new();
    let inputs = fixture("");
    sandbox.command(["convert", "-o", "out"]).arg(&inputs).output().unwrap();
    let checked = sandbox.command(["check", "--report", "-"]).arg(&inputs).output().unwrap();
    assert_eq!(checked.status.code(), Some(1));
    assert!(read_csv(&checked.stdout).len() >= broken_files().len());
    assert_eq!(String::from_utf8(checked.stdout), String::from_utf8(sandbox.read("out/report.csv")));
}

#[test]
fn independent_faults_each_get_a_row() {
    let mut record = game(0).remove(0);
    let step = &mut record["step"];
    (step["d"], step["p"][2]["n"], step["a"][9][0], step["a"][14][2]) =
        (7.into(), 5.into(), 14.into(), 0.into());
    let conversion = crate::support::convert(&record);
    let rows: Vec<_> = conversion
        .report
        .iter()
        .map(|row| (row.violation.code.name(), row.violation.location.to_string()))
        .collect();
    assert_eq!(
        rows,
        [
            ("bad-dice", "step.d"),
            ("wrong-type", "step.p[2].n"),
            ("unknown-action", "step.a[9]"),
            ("time-backwards", "step.a[14]")
        ]
        .map(|(code, location)| (code, location.to_owned()))
    );
    assert!(
        conversion
            .report
            .iter()
            .all(|row| row.record == text(&record["id"]) && row.game == text(&record["belongs"]))
    );
}

/// `UPDATE_DOCS=1 cargo test` rewrites the table.
#[test]
fn the_docs_list_the_codes() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/codes.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut expected = page[..page.find("| code |").unwrap()].to_owned();
    expected += "| code | severity | meaning | consequence | remedy |\n| --- | --- | --- | --- | --- |\n";
    for code in Code::ALL {
        expected += &format!(
            "| `{code}` | {} | {} | {} | {} |\n",
            code.severity(),
            code.meaning(),
            code.consequence(),
            code.remedy()
        );
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap() == expected,
        "docs/codes.md is out of date; run UPDATE_DOCS=1 cargo test"
    );
}
