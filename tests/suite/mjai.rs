//! mjai logs as input.

use std::fs;

use paipu::{Conversion, Output, convert_bytes};
use serde_json::{Value, json};

use crate::riichi_game::whole_game;
use crate::support::{
    Sandbox, codes, convert, everything, fixture, fixture_json, game, gzip, lines, mjai_events, output, paths,
};

/// Seven hands in Mortal's dialect.
fn events() -> Vec<Value> {
    mjai_events(&convert(whole_game()))
}

/// One hand in gimite's dialect: A wins off B in line 7.
fn gimite() -> Vec<Value> {
    let text = fs::read_to_string(fixture("mjai/gimite.mjson")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn rows(text: &str) -> Vec<String> {
    let report = convert(text).report;
    report.iter().map(|row| format!("{} at {}", row.violation.code, row.violation.location)).collect()
}

/// The rows that [`gimite`] gives with these values in the event of that line.
fn rows_with(line: usize, values: Value) -> Vec<String> {
    let mut events = gimite();
    events[line - 1].as_object_mut().unwrap().extend(values.as_object().unwrap().clone());
    rows(&lines(&events))
}

#[track_caller]
fn sound_hands(text: &str) -> Value {
    let conversion = convert(text);
    assert_eq!(conversion.report, []);
    output(&conversion, Output::Games)["log"].take()
}

fn without(mut events: Vec<Value>, keys: &[&str]) -> Vec<Value> {
    events
        .iter_mut()
        .for_each(|event| event.as_object_mut().unwrap().retain(|key, _| !keys.contains(&&key[..])));
    events
}

fn places_of(events: &[Value], kind: &str) -> Vec<usize> {
    (0..events.len()).filter(|&place| events[place]["type"] == kind).collect()
}

fn mjai_text(conversion: &Conversion) -> String {
    String::from_utf8(conversion.files.iter().find(|file| file.kind == Output::Mjai).unwrap().bytes.clone())
        .unwrap()
}

#[test]
fn a_game_comes_back_with_its_yaku_score_texts_and_kinds_of_draw() {
    let xml = fs::read_to_string(fixture("tenhou/game.xml")).unwrap();
    for source in [whole_game().to_string(), fixture_json("tenhou/three-players.json").to_string(), xml] {
        let conversion = convert(source);
        let (expected, found) = (output(&conversion, Output::Games), convert(mjai_text(&conversion)));
        assert_eq!(found.report, []);
        let found = output(&found, Output::Games);
        assert_eq!([&found["log"], &found["name"]], [&expected["log"], &expected["name"]]);
    }
}

#[test]
fn what_a_dialect_leaves_out_is_counted() {
    for keys in [&["deltas"][..], &["scores"], &["deltas", "scores", "kyotaku", "aka_flag", "kyoku_first"]] {
        let mut events = without(events(), keys);
        events.retain(|event| event["type"] != "reach_accepted" && event["type"] != "end_kyoku");
        let conversion = convert(lines(&events));
        assert_eq!(output(&conversion, Output::Games)["log"], whole_game()["log"], "{keys:?}");
        // One winner in riichi has an empty list of ura indicators. Only the deltas show that none are missing.
        assert_eq!(codes(&conversion), Vec::from_iter(keys.contains(&"deltas").then_some("field-defaulted")));
    }
}

#[test]
fn gimites_results_give_the_start_scores() {
    let mut events = gimite();
    assert_eq!(sound_hands(&lines(&events)), fixture_json("tenhou/ron.json")["log"]);
    (events[6]["scores"], events[8]["scores"]) = (json!([35800, 24200, 30000, 30000]), Value::Null);
    assert_eq!(sound_hands(&lines(&events))[0][1], json!([30000, 30000, 30000, 30000]));
}

#[test]
fn gimites_names_for_winds_and_dragons_go_by_the_hand() {
    let mut events = gimite();
    events[1]["tehais"][0] = json!(["E", "E", "E", "C", "C", "C", "1m", "2m", "3m", "2p", "3p", "1s", "1s"]);
    events[1]["tehais"][1] = json!(["1p", "4p", "7p", "1s", "4s", "7s", "4m", "5m", "S", "W", "N", "P", "F"]);
    for seat in [2, 3] {
        events[1]["tehais"][seat] =
            json!(["2s", "3s", "5s", "6s", "8s", "9s", "7m", "8m", "S", "W", "N", "P", "F"]);
    }
    let mut events = without(events, &["scores", "deltas", "fu", "fan", "hora_points", "hora_tehais"]);
    events[6]["yakus"] =
        json!([["uradora", 0], ["sangenpai", 1], ["jikaze", 1], ["bakaze", 1], ["honchantaiyao", 2]]);
    assert_eq!(
        sound_hands(&lines(&events))[0][16][2],
        json!([0, 1, 0, "満貫12000点", "役牌 中(1飜)", "自風 東(1飜)", "場風 東(1飜)", "混全帯幺九(2飜)"])
    );
}

#[test]
fn what_a_result_states_is_checked_at_its_line() {
    assert_eq!(
        rows_with(7, json!({"yakus": [["pinfu", 1], ["sanshokudojun", 2]]})),
        ["wrong-yaku at line 7"]
    );
    assert_eq!(rows_with(7, json!({"yakus": [["shiiaru", 3]]})), ["yaku-name at line 7"]);
    assert_eq!(rows_with(7, json!({"fu": 40})), ["wrong-yaku at line 7"]);
    let wrong_payer = rows_with(7, json!({"deltas": [5800, 0, -5800, 0]}));
    assert_eq!(wrong_payer[..2], ["score-chain at line 7", "wrong-payment at line 7"]);
    assert_eq!(rows_with(7, json!({"target": 2})), ["result-claim at line 7"]);
    assert_eq!(rows_with(9, json!({"scores": [30900, 19200, 25000, 25000]})), ["final-scores at line 9"]);
    for reason in [json!("fanpai"), json!("kyushukyuhai"), Value::Null] {
        let draw = json!({"type": "ryukyoku", "reason": reason, "deltas": [0, 0, 0, 0]});
        // Its `scores` are still those of the win.
        assert_eq!(rows_with(7, draw), ["score-chain at line 7", "result-claim at line 7"]);
    }

    let mut events = events();
    let first = places_of(&events, "hora")[0];
    events[first]["scores"] = json!([25000, 25000, 25000, 25000]);
    assert_eq!(rows(&lines(&events)), [format!("score-chain at line {}", first + 1)]);
}

#[test]
fn the_details_of_a_result_are_checked() {
    for (values, code) in [
        (json!({"pai": "4p"}), "hand-mismatch"),
        (json!({"hora_tehais": ["1m"]}), "hand-mismatch"),
        (json!({"fan": 4}), "wrong-yaku"),
        (json!({"yakus": null, "fu": 40}), "wrong-yaku"),
        (json!({"hora_points": 3900}), "wrong-payment"),
    ] {
        assert_eq!(rows_with(7, values), [format!("{code} at line 7")]);
    }
    let mut events = events();
    let draw = places_of(&events, "ryukyoku")[0];
    events[draw]["tenpais"] = json!([true, false, false, false]);
    assert_eq!(rows(&lines(&events)), [""; 0]);
    events[draw]["tenpais"][2] = json!(true);
    assert_eq!(rows(&lines(&events)), [format!("hand-mismatch at line {}", draw + 1)]);
}

#[test]
fn the_tiles_that_a_draw_shows_are_checked() {
    let mut events = events();
    let draw = places_of(&events, "ryukyoku")[0];
    let start = places_of(&events[..draw], "start_kyoku").pop().unwrap();
    let mut held = events[start]["tehais"][0].as_array().unwrap().clone();
    for event in events[start..draw].iter().filter(|event| event["actor"] == 0) {
        match event["type"].as_str().unwrap() {
            "tsumo" => held.push(event["pai"].clone()),
            "dahai" => drop(held.remove(held.iter().position(|tile| *tile == event["pai"]).unwrap())),
            _ => {}
        }
    }
    let hidden = ["?"; 13];
    events[draw]["tehais"] = json!([held, hidden, hidden, []]);
    assert_eq!(rows(&lines(&events)), [""; 0]);
    events[draw]["tehais"] = json!([hidden, held, hidden, hidden]);
    assert_eq!(rows(&lines(&events)), [format!("hand-mismatch at line {}", draw + 1)]);
}

#[test]
fn an_accepted_riichi_is_checked() {
    let events = events();
    let place = places_of(&events, "reach_accepted")[0];
    let start = &events[places_of(&events[..place], "start_kyoku").pop().unwrap()];
    let actor = events[place]["actor"].as_u64().unwrap() as usize;
    let deltas: Vec<_> = (0..4).map(|seat| if seat == actor { -1000 } else { 0 }).collect();
    let scores: Vec<_> = (0..4).map(|seat| start["scores"][seat].as_i64().unwrap() + deltas[seat]).collect();
    for (key, value, code) in [
        ("deltas", json!(deltas), None),
        ("scores", json!(scores), None),
        ("actor", json!((actor + 1) % 4), Some("field-defaulted")),
        ("deltas", json!([0, 0, 0, 0]), Some("wrong-payment")),
        ("scores", start["scores"].clone(), Some("score-chain")),
        ("scores", json!("none"), Some("field-defaulted")),
    ] {
        let mut events = events.clone();
        events[place][key] = value;
        let expected = Vec::from_iter(code.map(|code| format!("{code} at line {}", place + 1)));
        assert_eq!(rows(&lines(&events)), expected, "{key}");
    }
}

#[test]
fn an_indicator_without_a_kan_is_left_out() {
    let mut events = gimite();
    events.insert(4, json!({"type": "dora", "dora_marker": "1p"}));
    assert_eq!(rows(&lines(&events)), ["field-defaulted at line 5"]);
    assert_eq!(output(&convert(lines(&events)), Output::Games)["log"], sound_hands(&lines(&gimite())));
}

#[test]
fn each_broken_event_gets_its_code_and_line() {
    let chi = json!({"type": "chi", "actor": 2, "target": 0, "pai": "9p", "consumed": ["7p", "8p"]});
    for (line, values, code) in [
        (2, json!({"oya": 1}), "wrong-dealer"),
        (2, json!({"kyoku": 5}), "bad-round"),
        (2, json!({"tehais": [[], [], [], []]}), "starting-tiles"),
        (2, json!({"tehais": []}), "player-count"),
        (2, json!({"scores": [1, 2, 3]}), "wrong-type"),
        (2, json!({"dora_marker": "8z"}), "unknown-tile"),
        (3, json!({"pai": "0m"}), "unknown-tile"),
        (3, json!({"actor": 4}), "wrong-type"),
        (3, json!({"type": "dahai"}), "missing-field"),
        (3, json!({"type": "dance"}), "unknown-action"),
        (5, json!({"actor": 2}), "out-of-turn"),
        (5, chi, "wrong-giver"),
        (5, json!({"type": "pon", "target": 0, "consumed": ["1m", "2m"]}), "bad-meld"),
        (6, json!({"pai": "9s"}), "not-held"),
        (6, json!({"tsumogiri": true}), "field-defaulted"),
        (7, json!({"target": 9}), "result-seat"),
        (7, json!({"type": "end_kyoku"}), "stops-early"),
        (8, json!({"type": "tsumo", "actor": 2, "pai": "1m"}), "after-end"),
    ] {
        assert_eq!(rows_with(line, values), [format!("{code} at line {line}")]);
    }
    assert_eq!(rows_with(4, json!({"type": "reach"})), ["out-of-turn at line 5"]);
}

#[test]
fn a_broken_line_costs_only_its_hand() {
    let events = events();
    let start = places_of(&events, "start_kyoku")[1];
    for (place, broken) in
        [(start + 1, r#"{"type":"tsumo","pai":"#), (start, r#"{"type":"start_ky"#), (start + 3, "?")]
    {
        let text = format!("{}{broken}\n{}", lines(&events[..place]), lines(&events[place + 1..]));
        let conversion = convert(&text);
        assert_eq!(
            (conversion.index.len(), rows(&text)),
            (6, vec![format!("bad-json at line {}", place + 1)])
        );
    }
}

#[test]
fn a_log_that_is_cut_off_anywhere_keeps_its_finished_hands() {
    let text = mjai_text(&convert(whole_game()));
    let whole = sound_hands(&text);
    for length in (text.find('\n').unwrap()..text.len() - 1).step_by(53) {
        let (cut, conversion) =
            (&text[..length], convert_bytes("x.json", &text.as_bytes()[..length], everything()));
        assert_eq!(codes(&conversion), ["game-cut-off"], "{length}");
        let (kept, ended) = (conversion.index.len(), cut.matches("end_kyoku\"}").count());
        assert!(kept == ended || (kept == ended + 1 && cut[length - 80..].contains("ryukyoku")), "{cut}");
        if kept > 0 {
            assert_eq!(output(&conversion, Output::Games)["log"], json!(whole.as_array().unwrap()[..kept]));
        }
    }
}

#[test]
fn the_layout_of_the_text_does_not_matter() {
    let events = events();
    let indented: Vec<_> = events.iter().map(|event| format!("{event:#}")).collect();
    for text in [
        format!("\u{FEFF}{}", lines(&events).replace('\n', "\r\n\r\n")),
        lines(&events).replace('\n', ""),
        indented.join("\n"),
        json!(events).to_string(),
        format!("{:#}", json!(events)),
    ] {
        assert_eq!(sound_hands(&text), whole_game()["log"]);
    }
}

#[test]
fn a_file_holds_any_number_of_games() {
    const GAMES: usize = 40;
    let mut text = String::new();
    for number in 0..GAMES {
        let mut events = events();
        // `names` stands before `type`.
        events[0]["names"][0] = json!(format!("{{{number}"));
        events[1]["dora_marker"] = json!(if number == GAMES - 1 { "none" } else { "9m" });
        text += &lines(&events);
    }
    let conversion = convert_bytes("x.mjson.gz", &gzip(text.as_bytes()), everything());
    assert_eq!((paths(&conversion, Output::Games).len(), conversion.index.len()), (GAMES, 7 * GAMES - 1));
    assert_eq!((&conversion.index[7].game[..], &conversion.index[7].names.0[0][..]), ("x-2", "{1"));
    assert_eq!(rows(&text), [format!("unknown-tile at line {}", (GAMES - 1) * events().len() + 2)]);

    let sandbox = Sandbox::new();
    sandbox.write("in/x.MJSON", &text);
    sandbox.convert("").exits(1);
    assert_eq!(sandbox.csv("index").len(), 7 * GAMES - 1);
}

#[test]
fn three_players_come_in_each_spelling() {
    let log = fixture_json("tenhou/three-players.json");
    let mut events = mjai_events(&convert(&log));
    assert_eq!(sound_hands(&lines(&events).replace("nukidora", "kita")), log["log"]);
    events[1]["scores"] = json!([35000, 35000, 35000, 0]);
    events[1]["tehais"].as_array_mut().unwrap().push(json!(vec!["?"; 13]));
    assert_eq!(sound_hands(&lines(&events)), log["log"]);
    assert_eq!(output(&convert(lines(&events)), Output::Games)["rule"], log["rule"]);
    events[1]["scores"][3] = json!(5000);
    assert_eq!(rows(&lines(&events))[0], "wrong-type at line 2");
}

#[test]
fn a_seats_view_is_one_row() {
    let mut events = events();
    for start in places_of(&events, "start_kyoku") {
        (1..4).for_each(|seat| events[start]["tehais"][seat] = json!(vec!["?"; 13]));
    }
    events.last_mut().unwrap()["scores"] = json!(vec![25000; 4]);
    assert_eq!(rows(&lines(&events)), ["hidden-tiles at line 2"]);
    events.pop();
    assert_eq!(rows(&lines(&events)), ["hidden-tiles at line 2"]);
}

#[test]
fn the_games_length_is_stated_or_shows_in_its_end() {
    let disp = |events: &[Value]| output(&convert(lines(events)), Output::Games)["rule"]["disp"].take();
    // The game ends in East 4, but with a player below zero.
    let mut events = without(events(), &["kyoku_first"]);
    assert_eq!(disp(&events), "般南喰赤");
    let last = places_of(&events, "start_kyoku")[6];
    events[last]["scores"][1] = json!(30000);
    assert_eq!(disp(&events), "般東喰赤");
    assert_eq!(disp(&events[..events.len() - 1]), "般南喰赤");

    for (key, value) in [("kyoku_first", json!(4)), ("gametype", json!("tonpu"))] {
        let mut events = gimite();
        events[0][key] = value;
        assert_eq!(disp(&events), "般東喰");
    }
}

#[test]
fn our_own_chinese_official_events_never_pass_for_riichi() {
    for number in 0..4 {
        let records = game(number);
        let whole = convert(lines(&records)).files.into_iter().map(|file| (file, true));
        let single = records.iter().flat_map(|record| convert(record).files).map(|file| (file, false));
        for (file, is_round) in whole.chain(single).filter(|(file, _)| file.kind == Output::Mjai) {
            let again = convert_bytes(&file.path, &file.bytes, everything());
            assert!(!again.report.is_empty(), "{}", file.path);
            assert!(
                !is_round || (codes(&again), again.index.len()) == (vec!["not-riichi"], 0),
                "{}",
                file.path
            );
        }
    }
}

#[test]
fn a_game_has_limits() {
    let events = gimite();
    let turns = vec![json!({"type": "dora", "dora_marker": "1m"}); paipu::limits::MJAI_MOVES];
    assert_eq!(codes(&convert(lines(&[&events[..2], &turns, &events[2..]].concat()))), ["too-many-actions"]);
    let hands = lines(&events[1..8]).repeat(paipu::limits::HANDS + 1);
    assert_eq!(codes(&convert(lines(&events[..1]) + &hands + &lines(&events[8..]))), ["too-large"]);
}

#[test]
fn a_whole_hanchan_is_training_data_and_a_cut_one_is_not() {
    let files = |events: &[Value]| {
        let training = [Output::Training].into_iter().collect();
        convert_bytes("x.json", lines(events).as_bytes(), training).files.len()
    };
    let events = events();
    assert_eq!([files(&events), files(&events[..places_of(&events, "start_kyoku")[6]])], [1, 0]);
}

/// As in gimite's dialect, only the results have scores.
fn with_scores_in_results() -> Vec<Value> {
    let mut events = events();
    let starts = places_of(&events, "start_kyoku");
    for pair in starts.windows(2) {
        events[pair[1] - 2]["scores"] = events[pair[1]]["scores"].take();
    }
    events[starts[0]]["scores"].take();
    events
}

#[test]
fn the_hand_after_a_lost_one_starts_with_the_scores_of_its_own_result() {
    let whole = with_scores_in_results();
    let starts = places_of(&whole, "start_kyoku");
    let mut expected = whole_game()["log"].take();
    assert_eq!(sound_hands(&lines(&whole)), expected);
    let unannounced = Vec::from_iter(whole.iter().filter(|event| event["type"] != "reach_accepted").cloned());
    assert_eq!(sound_hands(&lines(&unannounced)), expected);

    expected.as_array_mut().unwrap().remove(1);
    let conversion = convert(lines(&[&whole[..starts[1]], &whole[starts[1] + 1..]].concat()));
    assert_eq!(codes(&conversion), ["missing-field"]);
    assert_eq!(output(&conversion, Output::Games)["log"], expected);
}

#[test]
fn the_scores_of_a_first_and_a_last_result_are_checked() {
    let mut events = gimite();
    (events[6]["scores"], events[8]["scores"]) = (json!([31800, 18200, 25000, 25000]), Value::Null);
    assert_eq!(rows(&lines(&events)), ["score-chain at line 7"]);
    let mut events = gimite();
    (events[1]["scores"], events[6]["scores"]) = (json!(vec![25000; 4]), json!([1, 2, 3, 4]));
    assert_eq!(rows(&lines(&events)), ["score-chain at line 7"]);
}

#[test]
fn a_wrong_start_does_not_cost_the_game() {
    let mut events = events();
    assert_eq!(convert(format!("{{\"type\":\"hello\"}}\n{}", lines(&events))).index.len(), 7);
    events[1]["tehais"].as_array_mut().unwrap().pop();
    assert_eq!(
        (rows(&lines(&events)), convert(lines(&events)).index.len()),
        (vec!["player-count at line 2".into()], 6)
    );
}

#[test]
fn names_that_are_no_unicode_are_an_error_as_in_other_formats() {
    let mut events = gimite();
    events[0]["names"][0] = "NAME".into();
    let log = lines(&events);
    let (before, after) = log.split_once("NAME").unwrap();
    for name in [&b"\x93\x8c"[..], br"\ud83d"] {
        let bytes = [before.as_bytes(), name, after.as_bytes()].concat();
        assert_eq!(codes(&convert_bytes("x.jsonl", &bytes, everything())), ["not-unicode"]);
    }
}
