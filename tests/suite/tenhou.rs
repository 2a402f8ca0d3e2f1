//! Tenhou JSON as an input, and links.

use std::fs;

use paipu::{Output, Page, convert_bytes, read_records};
use serde_json::{Value, json};

use crate::support::{codes, convert, everything, fixture, fixture_json, lines, output, paths};

fn ron() -> Value {
    fixture_json("tenhou/ron.json")
}

fn at(round: u8, honba: u8) -> Value {
    let mut log = ron();
    log["log"][0][0] = json!([round, honba, 0]);
    let paid = 5800 + 300 * i32::from(honba);
    log["log"][0][16][1] = json!([paid, -paid, 0, 0]);
    log
}

fn rows(log: &Value) -> Vec<(&'static str, String)> {
    convert(log)
        .report
        .into_iter()
        .map(|row| (row.violation.code.name(), row.violation.location.to_string()))
        .collect()
}

#[test]
fn a_log_comes_out_with_the_values_that_went_in() {
    let mut logs = vec![];
    for entry in fs::read_dir(fixture("broken")).unwrap() {
        let log =
            serde_json::from_slice::<Value>(&fs::read(entry.unwrap().path()).unwrap()).unwrap_or_default();
        logs.extend(
            Some(log).filter(|log| {
                log.get("name").and(log.get("rule")).is_some() && !convert(log).index.is_empty()
            }),
        );
    }
    assert!(logs.len() > 25);
    logs.iter().for_each(|log| assert_eq!(&output(&convert(log), Output::Games), log));
}

#[test]
fn the_container_keeps_what_a_hand_file_must_not_have() {
    let mut log = ron();
    for (key, value) in [
        ("sc", json!([30800, 40.8, 19200, -31])),
        ("rate", json!([1500, 2104.61])),
        ("connection", json!([])),
        ("own", json!(1)),
    ] {
        log[key] = value;
    }
    let conversion = convert(&log);
    assert_eq!(output(&conversion, Output::Games), log);
    log.as_object_mut().unwrap().retain(|key, _| key != "sc" && key != "connection");
    assert_eq!(output(&conversion, Output::Hands), log);
}

#[test]
fn documents_join_a_game_while_it_goes_on() {
    let (mut finished, mut strangers) = (at(4, 0), at(8, 1));
    (finished["sc"], strangers["name"][0]) = (json!([1]), "E".into());
    let conversion = convert(lines(&[at(0, 0), at(0, 1), finished, at(4, 1), at(4, 1), at(8, 0), strangers]));
    assert_eq!(
        paths(&conversion, Output::Hands),
        ["x/01-E1", "x/02-E1.1", "x/03-S1", "x-2/01-S1.1", "x-3/01-S1.1", "x-3/02-W1", "x-4/01-W1.1"]
            .map(|path| format!("hands/{path}.json"))
    );
    assert_eq!(output(&conversion, Output::Games)["sc"], json!([1]));
}

#[test]
fn a_broken_hand_keeps_its_number_and_spares_the_others() {
    let mut log = ron();
    log["log"] = [at(0, 0), at(0, 1), at(0, 2)].map(|log| log["log"][0].clone()).into();
    log["log"][1][6][0] = 39.into();
    assert_eq!(rows(&log), [("not-held", "log[1][6][0]".into())]);
    assert_eq!(paths(&convert(&log), Output::Hands), ["hands/x/01-E1.json", "hands/x/03-E1.2.json"]);
}

#[test]
fn independent_faults_each_get_a_row() {
    let mut log = ron();
    let hand = &mut log["log"][0];
    (hand[1], hand[10][0], hand[8][0], hand[16][2][4]) =
        (json!([250, 250, 250, 250]), 48.into(), 60.into(), "平和".into());
    let expected = [
        ("unknown-tile", "log[0][10][0]"),
        ("wrong-array", "log[0][8][0]"),
        ("yaku-text", "log[0][16][2][4]"),
        ("scores-scaled", "log[0][1]"),
    ];
    assert_eq!(rows(&log), expected.map(|(code, location)| (code, location.to_owned())));
}

#[test]
fn a_call_is_tied_to_the_discard_that_lets_the_hand_finish() {
    let bytes = fs::read(fixture("broken/ambiguous-call.json")).unwrap();
    let record = read_records("x.json", &bytes[..]).next().unwrap();
    let moves: Vec<_> = record.hands[0]
        .hand
        .events
        .iter()
        .map(|event| format!("{} {}", event.seat.index(), event.action))
        .collect();
    let expected = [
        "0 draws Red",
        "0 discards Red",
        "1 draws 9p",
        "1 discards 9p",
        "0 calls pon on 9p",
        "0 discards Red",
        "2 calls pon on Red",
        "2 discards East",
    ];
    assert_eq!(moves, expected);
}

#[test]
fn calls_that_all_fit_the_same_discards_cost_one_row() {
    let mut log = ron();
    for (row, element) in
        [(5, json!(11)), (8, json!("p111111")), (11, json!("11p1111")), (14, json!("1111p11"))]
    {
        (log["log"][0][row], log["log"][0][row + 1]) = (vec![element; 150].into(), vec![11; 150].into());
    }
    let conversion = convert(&log);
    assert_eq!((conversion.report.len(), conversion.index.len()), (1, 0));
}

#[test]
fn links_decode_to_the_same_hand_whatever_is_in_the_names() {
    let mut log = ron();
    log["name"] = json!(["100% &#json=", "\"quoted\" \\ '+", "%41\n", "雀 😀"]);
    let text = log.to_string();
    let record = read_records("x.json", text.as_bytes()).next().unwrap();
    for (page, start) in
        [(Page::Viewer, "https://tenhou.net/5/#json="), (Page::Editor, "https://tenhou.net/6/#json=")]
    {
        let url = paipu::url(page, &record, &record.hands[0]);
        let payload = url.strip_prefix(start).unwrap();
        assert!(payload.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"%-._~".contains(&byte)));
        assert_eq!(
            serde_json::from_slice::<Value>(
                &percent_encoding::percent_decode_str(payload).collect::<Vec<_>>()
            )
            .unwrap(),
            log
        );
        let again = convert_bytes("x.txt", format!("{url}&ts=0\r\n").as_bytes(), everything());
        assert_eq!((codes(&again), output(&again, Output::Hands)), (vec![], log.clone()));
    }
}

#[test]
fn a_count_of_red_fives_is_written_as_the_reviewer_needs_it() {
    for (given, expected_codes) in
        [(json!(1.0), vec![]), (json!("1"), vec!["field-defaulted"]), (json!(null), vec!["field-defaulted"])]
    {
        let mut log = fixture_json("broken/red-fives.json");
        log["rule"]["aka"] = given;
        let conversion = convert(&log);
        assert_eq!(
            (codes(&conversion), &output(&conversion, Output::Games)["rule"]["aka"]),
            (expected_codes, &json!(1))
        );
    }
}

#[test]
fn the_wording_of_a_win_loses_no_hand() {
    let mut log = ron();
    (log["log"][0][16][0], log["log"][0][16][2][3]) = ("Agari".into(), Value::Null);
    let conversion = convert(&log);
    assert_eq!(
        (codes(&conversion), &output(&conversion, Output::Games)["log"][0][16][0]),
        (vec!["result-name", "score-text"], &json!("和了"))
    );
}

#[test]
fn a_win_that_names_only_two_seats_and_an_empty_result_are_written() {
    for (result, code, written) in [
        (
            json!(["和了", [5800, -5800, 0, 0], [0, 1]]),
            "score-text",
            json!(["和了", [5800, -5800, 0, 0], [0, 1, 0]]),
        ),
        (json!([]), "result-name", json!(["不明"])),
    ] {
        let mut log = ron();
        log["log"][0][16] = result;
        let conversion = convert(&log);
        assert_eq!(
            (codes(&conversion), &output(&conversion, Output::Games)["log"][0][16]),
            (vec![code], &written)
        );
    }
}

#[test]
fn a_marker_that_names_the_wrong_giver_is_found_though_play_runs_out_before_it() {
    let mut log = ron();
    let hand = &mut log["log"][0];
    (hand[8], hand[9], hand[11], hand[12]) = (json!([]), json!([]), json!(["p292929"]), json!([41]));
    (hand[10][0], hand[10][1]) = (29.into(), 29.into());
    assert_eq!(rows(&log), [("wrong-giver", "log[0][11][0]".into())]);
}

#[test]
fn a_rule_may_have_two_red_fives_of_a_suit() {
    let mut log = ron();
    (log["log"][0][2], log["log"][0][8]) = (json!([52]), json!([52]));
    for (count, expected) in [(2, vec![]), (1, vec!["fifth-copy"])] {
        log["rule"]["aka52"] = count.into();
        assert_eq!(codes(&convert(&log)), expected);
    }
}

#[test]
fn scores_in_hundreds_are_told_from_small_ones() {
    for (score, expected) in [(300, vec!["scores-scaled"]), (1000, vec![])] {
        let mut log = ron();
        log["log"][0][1] = vec![score; 4].into();
        assert_eq!(codes(&convert(&log)), expected);
    }
}

#[test]
fn a_majojson_file_gives_only_its_tenhou_keys() {
    let mut log = ron();
    (log["majo"], log["format"]) = (json!({"replay": {"wall": [1, 2, 3]}}), 1.into());
    assert_eq!(output(&convert(&log), Output::Games), ron());
}
