//! A file as users really save it gives the same result as a clean one, or says why not.

use std::io::Write;

use base64::prelude::*;
use paipu::{Conversion, Output, convert_bytes};
use serde_json::{Value, json};

use crate::support::{codes, convert, everything, fixture_json, game, gzip, lines, output, paths, text};

fn contents(conversion: &Conversion) -> Vec<&[u8]> {
    conversion.files.iter().map(|file| &file.bytes[..]).collect()
}

fn encoded(record: &Value, trailer: &str) -> Value {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(zlib, "{}{trailer}", record["step"]).unwrap();
    json!({"id": record["id"], "belongs": record["belongs"], "script": BASE64_STANDARD_NO_PAD.encode(zlib.finish().unwrap())})
}

#[test]
fn every_shape_of_a_game_gives_the_same_files() {
    let records = game(2);
    let (id, clean) = (&records[0]["belongs"], convert(lines(&records)));
    assert_eq!(paths(&clean, Output::Hands).len(), 16);
    let each = |shape: &dyn Fn(&Value) -> Value| records.iter().map(shape).collect::<Vec<_>>();
    let reversed: Vec<_> = records.iter().rev().cloned().collect();
    for (name, document) in [
        ("reversed", lines(&reversed)),
        ("encoded", lines(&each(&|record| encoded(record, "")))),
        ("encoded with NULs", lines(&each(&|record| encoded(record, "\0\0")))),
        ("bare steps", lines(&each(&|record| record["step"].clone()))),
        ("fetcher", json!({"sessionId": id, "records": each(&|r| json!({"id": r["id"], "index": 0, "step": r["step"]}))}).to_string()),
        ("unity", json!({"session": {"id": id}, "records": each(&|record| encoded(record, ""))}).to_string()),
        ("array", json!(records).to_string()),
        ("indented, joined", records.iter().map(|record| format!("\u{FEFF}{record:#}\n")).collect()),
        ("on one line", records.iter().map(Value::to_string).collect()),
    ] {
        assert!(contents(&convert(document)) == contents(&clean), "{name}");
    }
}

#[test]
fn every_way_to_save_a_file_gives_the_same_files() {
    for mut document in [game(2).remove(0), fixture_json("tenhou/ron.json")] {
        let clean = convert(&document);
        if document.get("step").is_some() {
            document["step"]["new"] = json!({"a": [1.5, null]});
            document["step"]["d"] = document["step"]["d"].as_f64().into();
        }
        let indented = format!("{document:#}\n").replace('\n', "\r\n");
        let marked = format!("\u{FEFF}{indented}");
        let escaped: String = indented
            .encode_utf16()
            .map(|unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
            .collect();
        let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in
            [gzip(&little), gzip(&gzip(marked.as_bytes())), little, big, marked.into(), escaped.into()]
        {
            assert!(contents(&convert_bytes("x.JSON.gz", &bytes, everything())) == contents(&clean));
        }
    }
}

#[test]
fn text_that_is_not_unicode_is_an_error() {
    let record = game(2).remove(0).to_string();
    let unmarked: Vec<_> = record.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lone_surrogate = |unit| if unit == '雀' as u16 { 0xD800 } else { unit };
    let broken_utf16 =
        format!("\u{FEFF}{record}").encode_utf16().map(lone_surrogate).flat_map(u16::to_le_bytes).collect();
    let latin1 =
        record.replace("雀士", "Jos~").bytes().map(|byte| if byte == b'~' { 0xE9 } else { byte }).collect();
    for bytes in [unmarked, broken_utf16, latin1, record.replace('雀', "\\ud800").into()] {
        let conversion = convert_bytes("x.json", &bytes, everything());
        assert_eq!((codes(&conversion), conversion.files.len()), (vec!["not-unicode"], 0));
    }
}

#[test]
fn a_record_with_only_the_documented_fields_converts() {
    let mut record = game(2).remove(0);
    record["step"]["g"]["z"] = 0.into();
    let full = output(&convert(&record), Output::Hands);
    let step = record["step"].as_object_mut().unwrap();
    step.retain(|key, _| "gpwdiaby".contains(key));
    step["g"] = json!({"t": "T"});
    step["p"].as_array_mut().unwrap().iter_mut().for_each(|player| *player = json!({"n": player["n"]}));
    let plain = output(&convert(&record), Output::Hands);
    assert_eq!((&plain["log"], &plain["title"]), (&full["log"], &json!(["T", ""])));
}

#[test]
fn a_broken_line_costs_only_its_own_hand() {
    let records = game(2);
    let whole = records[5].to_string();
    let after_comma = whole.find(',').unwrap() + 1;
    for (broken, code) in [
        (&whole.as_bytes()[..after_comma], "truncated"),
        (&whole.as_bytes()[..whole.find('雀').unwrap() + 1], "truncated"),
        (&b"Bad Gateway"[..], "unknown-format"),
        (&b"{\"n\":\"\xC0\"}"[..], "not-unicode"),
    ] {
        let bytes =
            [lines(&records[..5]).as_bytes(), broken, b"\n", lines(&records[6..]).as_bytes()].concat();
        let conversion = convert_bytes("x.jsonl", &bytes, everything());
        let errors: Vec<_> = conversion
            .report
            .iter()
            .filter(|row| row.violation.code.severity() == paipu::Severity::Error)
            .collect();
        assert_eq!(
            errors
                .iter()
                .map(|row| (row.violation.code.name(), row.violation.location.to_string()))
                .collect::<Vec<_>>(),
            [(code, "line 6".to_owned())]
        );
        assert_eq!(conversion.index.len(), 15);
    }
}

#[test]
fn documents_are_found_after_text_and_broken_lines_however_they_are_set() {
    let log = fixture_json("tenhou/ron.json");
    let url = format!("https://tenhou.net/5/#json={log}");
    for (text, hands) in [
        (format!("my hands:\n  {url}\n# more\n- {url} and {url}\n"), 3),
        (format!("{{\"cut\":\"\n {log}\n"), 1),
        (format!("{{\"cut\":\"\n\u{FEFF}{log}\n"), 1),
        (format!("{{\"cut\":\"\n[{log},{log}]\n"), 2),
    ] {
        let conversion = convert_bytes("x.txt", text.as_bytes(), everything());
        let copies = codes(&conversion).iter().filter(|&&code| code == "duplicate").count();
        assert_eq!((conversion.index.len(), copies), (1, hands - 1), "{text}");
    }
}

#[test]
fn a_bare_step_takes_its_id_from_its_file() {
    let step = game(2).remove(0)["step"].to_string();
    let conversion = convert_bytes("2025/aB3.json.gz", &gzip(step.as_bytes()), everything());
    assert_eq!(
        (&conversion.index[0].record[..], paths(&conversion, Output::Games)),
        ("aB3", vec!["games/aB3-E.json"])
    );
}

#[test]
fn what_lies_beside_records_is_skipped() {
    let id = text(&game(2)[0]["id"]).to_owned();
    for document in [
        json!({"code": 404}),
        json!([{"i": id, "n": "x"}]),
        json!({"i": 5, "p": 2, "a": [1, 2], "w": 3}),
        json!(null),
        json!([]),
    ] {
        assert_eq!(codes(&convert(&document)), ["not-a-record"], "{document}");
    }
    assert_eq!(codes(&convert("{\"type\":\"note\"}\n".repeat(500))), ["not-a-record"]);
    assert_eq!(codes(&convert_bytes("notes.txt", b"Downloaded on Monday.", everything())), ["not-a-record"]);
}

#[test]
fn a_wrapped_log_is_the_log() {
    let mut log = fixture_json("tenhou/ron.json");
    assert!(contents(&convert(json!({"is_error": false, "log": log}))) == contents(&convert(&log)));
    log["log"][0][2][0] = 99.into();
    let broken = convert(json!({"log": log, "name": "x"}));
    assert_eq!(broken.report[0].violation.location.to_string(), "log.log[0][2][0]");
    assert_eq!(codes(&convert(json!({"log": {"level": "info"}}))), ["not-a-record"]);
}

#[test]
fn links_are_read_whatever_their_labels() {
    let log = fixture_json("tenhou/ron.json").to_string();
    let encoded: String = log.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let clean = convert(&log);
    for form in ["[E1](URL)", "[1](URL)", "[](URL)", "- [x] URL", "[東1局] URL", "| [E1](URL \"title\") |"]
    {
        for payload in [&log, &encoded] {
            let found = convert(form.replace("URL", &format!("https://tenhou.net/6/#json={payload}")));
            assert!(contents(&found) == contents(&clean) && found.report.is_empty(), "{form}");
        }
    }
    let links = "[a](https://tenhou.net/0/?log=2025gm-0)\n[b](https://game.maj-soul.com/1/?paipu=25-0)\n";
    assert_eq!(codes(&convert(links)), ["log-link"]);
}

#[test]
fn comments_are_one_error_that_names_them() {
    let log = fixture_json("tenhou/ron.json");
    for (text, hands) in [
        (format!("// mine\n{log}"), 1),
        (format!("// mine\n{log:#}").replace("\"log\": [", "\"log\": [ // E1"), 0),
        (format!("[ /* one */\n  {log:#}\n]").replace("\n{", "\n {"), 0),
        (format!("[{log} // one\n]"), 1),
    ] {
        let conversion = convert(&text);
        assert_eq!((conversion.report.len(), conversion.index.len()), (1, hands), "{text}");
        assert!(conversion.report[0].violation.message.contains("JSON has no `//` comments"));
    }
}
