//! Sound files of any size are read in blocks, however their documents are set.

use paipu::limits::DOCUMENT_BYTES;
use paipu::read_records;
use serde_json::{Value, json};

use crate::support::{codes, convert, fixture, fixture_json, game};

/// Larger than one document may be. The padding keeps the test quick.
fn many_records() -> Vec<Value> {
    let mut records: Vec<_> = (0..20).flat_map(game).collect();
    let padding = "],[{\"\n".repeat(DOCUMENT_BYTES / 6 / records.len());
    records.iter_mut().for_each(|record| record["padding"] = padding[..].into());
    records
}

/// Each record's id, place and number of hands.
fn read(text: &str) -> Vec<(String, String, usize)> {
    let records = read_records("x.json", text.as_bytes());
    records.map(|record| (record.id, record.location.to_string(), record.hands.len())).collect()
}

#[test]
fn every_way_to_set_many_records_gives_each_once_with_its_place() {
    let records = many_records();
    let each = |set: &dyn Fn(&Value) -> String| records.iter().map(set).collect::<String>();
    let check = |text: String, place: &dyn Fn(usize) -> String| {
        assert!(text.len() > DOCUMENT_BYTES);
        let expected = |(n, record): (usize, &Value)| (record["id"].as_str().unwrap().into(), place(n), 1);
        assert_eq!(read(&text), records.iter().enumerate().map(expected).collect::<Vec<_>>());
    };
    check(each(&|record| format!(" \t{record}\r\n")), &|n| format!("line {}", n + 1));
    check(each(&|record| record.to_string()), &|_| "line 1".into());
    let arrays = |size| records.chunks(size).map(|chunk| format!("{}\n", json!(chunk))).collect();
    for size in [4, 100] {
        check(arrays(size), &|n| format!("line {}: [{}]", n / size + 1, n % size));
    }
    for array in [json!(records).to_string(), format!("{:#}\n", json!(records))] {
        check(array, &|n| format!("line 1: [{n}]"));
    }
    let bundle = json!({"session": {"id": "s"}, "records": records, "count": [320]});
    for bundle in [bundle.to_string(), format!("{bundle:#}")] {
        check(bundle, &|n| format!("line 1: records[{n}]"));
    }
    let indented: Vec<_> = records.iter().map(|record| format!("{record:#}\n")).collect();
    let lines: Vec<_> = indented.iter().map(|text| text.lines().count()).collect();
    check(indented.concat(), &|n| format!("line {}", 1 + lines[..n].iter().sum::<usize>()));
}

#[test]
fn a_huge_bundle_gives_its_id_to_its_records_or_says_why_not() {
    let mut records = many_records();
    records.iter_mut().for_each(|record| record["belongs"] = ().into());
    let named = convert(json!({"sessionId": "final", "records": records}));
    assert!(named.index.len() == 16 && named.index.iter().all(|row| row.game == "final"));
    let late = convert(json!({"records": records, "sessionId": "final"}));
    assert!(late.index.len() == 320 && codes(&late).contains(&"field-defaulted"));
}

#[test]
fn bare_steps_of_an_array_are_numbered_across_blocks() {
    let steps: Vec<_> = (0..20).flat_map(game).map(|record| record["step"].clone()).collect();
    let ids: Vec<_> = read(&json!(steps).to_string()).into_iter().map(|(id, ..)| id).collect();
    assert_eq!(ids, (1..=320).map(|n| format!("x-{n}")).collect::<Vec<_>>());
}

#[test]
fn a_broken_array_keeps_its_whole_elements_and_the_next_line() {
    let log = fixture_json("tenhou/ron.json");
    for (broken, code) in [
        (format!("[{log}"), "truncated"),
        (format!("[{log},"), "truncated"),
        (format!("[{log},{{\"cut"), "truncated"),
        (format!("[{log},{{bad}}]"), "bad-json"),
        (format!("[{log} 5]"), "bad-json"),
        (format!("[{log},]"), "bad-json"),
        (format!("[{{\"name\":\"\\ud800\"}},{log}]"), "not-unicode"),
    ] {
        for (text, hands) in [(broken.clone(), 1), (format!("{broken}\n[{log},{log}]\n"), 3)] {
            let records: Vec<_> = read_records("x.json", text.as_bytes()).collect();
            let found: Vec<_> =
                records.iter().flat_map(|record| &record.violations).map(|v| v.code.name()).collect();
            let sound: usize = records.iter().map(|record| record.hands.len()).sum();
            assert_eq!((found, sound), (vec![code], hands), "{text}");
        }
    }
}

#[test]
fn joined_xml_is_read_game_by_game_with_true_offsets() {
    let xml = std::fs::read_to_string(fixture("tenhou/game.xml")).unwrap();
    let hands = read(&xml)[0].2;
    let padded = format!("<?xml version=\"1.0\"?>{xml}<!--{}-->\n", " ".repeat(DOCUMENT_BYTES / 100));
    let text = padded.repeat(120) + "<mjloggm>";
    let records: Vec<_> = read_records("x.xml", text.as_bytes()).collect();
    assert!(hands > 0 && records[..120].iter().all(|record| record.hands.len() == hands));
    assert_eq!(records[120].violations[0].location.byte, Some(text.len() as u64));
}
