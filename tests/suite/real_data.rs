//! Games that people played, in the folder that `PAIPU_REAL_DATA` names. `docs/development.md` has its layout.

use std::io::Read;
use std::path::PathBuf;

use paipu::{Conversion, Output, Severity, convert_bytes};
use serde_json::Value;

use crate::mjlog_builder::oracle;
use crate::support::{Tree, codes, everything, output, text, tree};

/// What was paid, the oracle's score text, and the right one.
const ROUNDED_UP: [(u32, &str, &str); 2] =
    [(12000, "30符4飜3900点∀", "満貫4000点∀"), (8000, "30符4飜2000-3900点", "満貫2000-4000点")];

pub fn folder(below: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PAIPU_REAL_DATA").expect("PAIPU_REAL_DATA is not set")).join(below)
}

pub fn files(below: &str, endings: &[&str]) -> Tree {
    let mut files = tree(&folder(below));
    files.retain(|path, _| endings.iter().any(|ending| path.ends_with(ending)));
    assert!(!files.is_empty());
    files
}

fn hands(bytes: &[u8]) -> Vec<Value> {
    let documents = serde_json::Deserializer::from_slice(bytes).into_iter::<Value>();
    documents.flat_map(|document| document.unwrap()["log"].as_array().unwrap().clone()).collect()
}

fn container_hands(conversion: &Conversion) -> Vec<Value> {
    conversion
        .files
        .iter()
        .filter(|file| file.kind == Output::Games)
        .flat_map(|file| hands(&file.bytes))
        .collect()
}

#[track_caller]
fn assert_no_errors(conversion: &Conversion) {
    let is_warning = |row: &paipu::ReportRow| row.violation.code.severity() == Severity::Warning;
    assert!(
        !conversion.index.is_empty() && conversion.report.iter().all(is_warning),
        "{:#?}",
        conversion.report
    );
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn every_tziakcha_hand_converts_and_its_outputs_pass_the_check() {
    for (path, bytes) in files("tziakcha", &[".json"]) {
        let conversion = convert_bytes(&path, &bytes, everything());
        assert_no_errors(&conversion);
        assert!(
            codes(&conversion)
                .iter()
                .all(|code| ["hands-missing", "false-win", "flower-stand-in"].contains(code)),
            "{path}"
        );
        let false_wins: Vec<_> = codes(&conversion).into_iter().filter(|&code| code == "false-win").collect();
        for file in conversion.files.iter().filter(|file| file.kind != Output::Mjai) {
            // Containers and hand files keep the record's false wins, in the key `paipu`.
            let keeps_them = matches!(file.kind, Output::Games | Output::Hands);
            assert_eq!(
                codes(&convert_bytes(&file.path, &file.bytes, everything())),
                if keeps_them { &false_wins[..] } else { &[] },
                "{}",
                file.path
            );
        }
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn tenhou_json_passes_and_comes_out_as_it_went_in() {
    for (path, bytes) in files("tenhou", &[".json", ".jsonl", ".txt"]) {
        let conversion = convert_bytes(&path, &bytes, everything());
        assert_no_errors(&conversion);
        if !path.ends_with(".txt") {
            assert_eq!(container_hands(&conversion), hands(&bytes), "{path}");
        }
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn mjlog_gives_tenhous_own_json() {
    let pairs =
        files("tenhou", &[".json", ".jsonl"]).into_iter().filter(|(path, _)| path.starts_with("pairs"));
    for (path, official) in pairs {
        let xml = folder("tenhou").join(&path).with_extension("xml");
        let conversion =
            convert_bytes(&path.replace(".jsonl", ".json"), &std::fs::read(xml).unwrap(), everything());
        assert_eq!(container_hands(&conversion), hands(&official), "{path}");
        if path.ends_with(".json") {
            assert_eq!(
                output(&conversion, Output::Games),
                serde_json::from_slice::<Value>(&official).unwrap()
            );
        }
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn mjlog_raises_no_false_alarm_and_agrees_with_mjlog2json() {
    let (mut compared, mut converted) = (0, 0);
    for (path, bytes) in files("tenhou", &[".xml", ".mjlog"]) {
        let mut xml = String::new();
        if flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut xml).is_err() {
            xml = String::from_utf8(bytes.clone()).unwrap();
        }
        let conversion = convert_bytes(&path, &bytes, everything());
        assert_eq!(
            codes(&conversion),
            Vec::from_iter((!xml.contains("owari")).then_some("game-cut-off")),
            "{path}"
        );
        let finished =
            xml.split("<INIT").filter(|hand| hand.contains("<AGARI") || hand.contains("<RYUUKYOKU")).count();
        assert_eq!(conversion.index.len(), finished, "{path}");
        converted += finished;
        if let Some(mut expected) = oracle(&xml) {
            let mut found = output(&conversion, Output::Games);
            found.as_object_mut().unwrap().remove("ref");
            // The oracle takes chips for the points of four more players, which mjai-reviewer cannot read.
            if xml.contains(" chip=") {
                let results = expected["log"]
                    .as_array_mut()
                    .unwrap()
                    .iter_mut()
                    .flat_map(|hand| hand[16].as_array_mut().unwrap().iter_mut().skip(1).step_by(2));
                results.for_each(|deltas| deltas.as_array_mut().unwrap().truncate(4));
                let chips = expected["sc"].as_array_mut().unwrap().iter_mut().skip(8).step_by(2);
                chips.for_each(|count| *count = (count.as_i64().unwrap() / 100).into());
            }
            // The oracle words a score by its han and fu, even where the lobby paid it as a mangan.
            for (paid, by_fu, mangan) in ROUNDED_UP {
                if xml.contains(&format!(r#"ten="30,{paid},0""#)) {
                    expected = serde_json::from_str(&expected.to_string().replace(by_fu, mangan)).unwrap();
                }
            }
            // The oracle knows only the four ordinary rooms.
            if text(&found["rule"]["disp"]).contains(['祝', '技']) {
                expected["rule"]["disp"] = found["rule"]["disp"].clone();
            }
            assert_eq!(found, expected, "{path}");
            compared += 1;
        }
    }
    println!("{converted} hands converted, {compared} games compared");
    assert!(compared > 0);
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn every_move_that_was_made_is_listed_as_legal() {
    for (path, bytes) in files("tziakcha", &[".json"]).into_iter().chain(files("tenhou", &[".xml"])) {
        paipu::read_records(&path, &bytes[..])
            .for_each(|record| crate::position::assert_views_agree(&record));
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn each_dialect_of_mjai_converts_without_a_row_unless_it_hides_tiles() {
    for (path, bytes) in files("mjai", &[""]) {
        let (conversion, text) =
            (convert_bytes(&path, &bytes, everything()), String::from_utf8_lossy(&bytes));
        if text.lines().any(|line| line.contains("start_kyoku") && line.contains('?')) {
            assert!(
                conversion.index.is_empty() && codes(&conversion).iter().all(|&code| code == "hidden-tiles")
            );
        } else {
            assert_eq!(conversion.report, [], "{path}");
            assert_eq!(conversion.index.len(), text.matches("start_kyoku").count(), "{path}");
        }
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn mjlog_comes_back_from_mjai() {
    let (mut same, mut all) = (0, 0);
    for (path, bytes) in files("tenhou", &[".xml", ".mjlog"]) {
        let conversion = convert_bytes(&path, &bytes, everything());
        let Some(events) = conversion.files.iter().find(|file| file.kind == Output::Mjai) else { continue };
        let again = convert_bytes(&events.path, &events.bytes, everything());
        let (expected, found) = (container_hands(&conversion), container_hands(&again));
        assert_eq!((codes(&again), found.len()), (vec![], expected.len()), "{path}");
        for (found, expected) in found.iter().zip(&expected) {
            (same, all) = (same + usize::from(found == expected), all + 1);
            if found != expected {
                println!("{path}: found\n{found}, but expected\n{expected}");
            }
        }
    }
    println!("{same} of {all} hands are the same");
    assert!(1000 * same >= 998 * all);
}
