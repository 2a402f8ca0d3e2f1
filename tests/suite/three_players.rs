//! Games of three players, in each format that has them.

use paipu::{Code, Output};
use serde_json::{Value, json};

use crate::mjlog_builder::Mjlog;
use crate::support::{codes, convert, fixture_json, mjai_events, output, paths};

/// C deals and sets a North aside, B calls pon, and C wins on the North that A sets aside.
fn log() -> Value {
    fixture_json("tenhou/three-players.json")
}

/// The same hand so far as `script` goes, in a hanchan without red fives.
fn mjlog(round: u32, script: &str) -> Mjlog {
    let hands = ["19m147p147s12356z", "9m258p258s123577z", "123456789p123s4z", ""];
    Mjlog::new(0x1B).deal([round, 0, 0], [350, 350, 350, 0], "1m", hands).play(script)
}

fn rows(document: impl ToString) -> Vec<String> {
    let report = convert(document).report;
    report.iter().map(|row| format!("{} at {}", row.violation.code, row.violation.location)).collect()
}

#[test]
fn a_log_comes_out_as_it_went_in_but_gets_no_review_copy() {
    let conversion = convert(log());
    assert_eq!((codes(&conversion), output(&conversion, Output::Games)), (vec![], log()));
    assert_eq!(paths(&conversion, Output::Hands), ["hands/x/01-E3.json"]);
    assert_eq!(paths(&conversion, Output::Review), [""; 0]);
    let row = &conversion.index[0];
    assert_eq!((&row.review_file, row.review_cut), (&None, Some(Code::ThreePlayers)));
}

#[test]
fn mjlog_gives_the_same_hand_with_a_robbed_north() {
    let game = mjlog(2, "2+4z 2n4z 2=7z 1p77z 1-9m 2=9s 0+4z 0n4z");
    let conversion = convert(game.win(2, 0, r#"ten="40,7700,0" yaku="24,2,52,1""#, [-77, 0, 77, 0]).finish());
    let found = output(&conversion, Output::Games);
    assert_eq!(found["log"], log()["log"]);
    assert_eq!([&found["rule"]["disp"], &found["ratingc"], &found["name"][3]], ["三般南喰", "PF3", ""]);
}

#[test]
fn mjai_has_three_of_everything_and_nukidora() {
    let events = mjai_events(&convert(log()));
    assert_eq!(events[0]["names"], json!(["A", "B", "C"]));
    assert_eq!(events[1]["scores"], json!([35000, 35000, 35000]));
    assert_eq!(events[1]["tehais"].as_array().unwrap().len(), 3);
    assert_eq!(events[3], json!({"type": "nukidora", "actor": 2, "pai": "N"}));
    assert_eq!(events[events.len() - 3]["deltas"], json!([-7700, 0, 7700]));
}

#[test]
fn an_open_kans_indicator_is_turned_after_the_north_that_follows_it() {
    let mut log = log();
    let hand = &mut log["log"][0];
    (hand[2], hand[7][10]) = (json!([11, 36]), json!(47));
    (hand[8], hand[9]) = (json!(["474747m47", 44, 36]), json!([0, "f44", 60]));
    let events = mjai_events(&convert(&log));
    let types: Vec<_> = events[6..12].iter().map(|event| &event["type"]).collect();
    assert_eq!(types, ["daiminkan", "tsumo", "nukidora", "dora", "tsumo", "dahai"]);
}

#[test]
fn the_hands_say_how_many_play_and_not_the_names() {
    let mut log = log();
    (log["rule"]["disp"], log["name"][3]) = (json!("Friendly East"), json!("AI"));
    let conversion = convert(&log);
    assert_eq!(codes(&conversion), [""; 0]);
    assert_eq!(conversion.index[0].names.0, ["A", "B", "C", ""]);
    assert_eq!(mjai_events(&conversion)[0]["names"], json!(["A", "B", "C"]));
    log["name"] = json!(["A", "B", "C"]);
    assert_eq!(rows(&log), [""; 0]);

    let mut four = fixture_json("tenhou/ron.json");
    four["rule"]["disp"] = json!("三鳳南喰");
    assert_eq!(rows(&four), ["disp-three at rule.disp"]);
}

#[test]
fn what_a_table_of_three_forbids_gets_a_row() {
    let changed = |changes: &[(&str, Value)]| {
        let mut log = log();
        for (path, value) in changes {
            *log["log"][0].pointer_mut(path).unwrap() = value.clone();
        }
        rows(log)
    };
    assert_eq!(changed(&[("/11/2", json!(12))]), ["not-in-wall at log[0][11][2]"]);
    assert_eq!(changed(&[("/0/0", json!(3))]), ["wrong-dealer at log[0][0]"]);
    assert_eq!(changed(&[("/16/2/1", json!(3))]), ["result-seat at log[0][16][2][1]"]);
    assert_eq!(changed(&[("/5/0", json!(39))]), ["not-held at log[0][6][0]"]);
    // To B, the empty seat is across.
    assert_eq!(changed(&[("/8/0", json!("47p4747"))]), ["wrong-giver at log[0][8][0]"]);
    let north_after_pon = [("/7/0", json!(44)), ("/8", json!(["4747p47", 39])), ("/9", json!(["f44", 60]))];
    assert_eq!(changed(&north_after_pon), ["kan-after-call at log[0][9][0]"]);
}

#[test]
fn there_is_no_chi() {
    let game = mjlog(0, "0=9s 1=9s 2+9s 2-2p 0=9s 1+4p 1-9m 2=4z 0=3p 1c24p 1-1z");
    let conversion = convert(game.draw("", [0; 4]).finish());
    assert_eq!(codes(&conversion), ["out-of-turn"]);
    assert!(conversion.report[0].violation.message.ends_with("but the game has no such move"));
}

#[test]
fn a_player_in_riichi_sets_aside_only_a_north_that_they_draw() {
    let breaks_riichi = |draw: &str| {
        let game = mjlog(2, &format!("2+9s 2r 2-9s 2R 0=9s 1=9s 2+{draw} 2n4z 2=6s"));
        codes(&convert(game.draw("", [0; 4]).finish())).contains(&"riichi-broken")
    };
    assert_eq!(["4z", "6z"].map(breaks_riichi), [false, true]);
}

#[test]
fn four_players_set_no_north_aside() {
    let mut log = fixture_json("tenhou/ron.json");
    (log["log"][0][8], log["log"][0][9]) = (json!([28, 38]), json!(["f44", 21]));
    assert_eq!(rows(&log), ["out-of-turn at log[0][9][0]"]);
}
