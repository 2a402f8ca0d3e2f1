//! What mjai-reviewer gets for one seat and one engine.

use serde_json::{Value, json};

use crate::review_runs::{columns, review};
use crate::support::{Sandbox, convert, fixture, fixture_json, game, mjai_events};

fn converted(log: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.json", log.to_string());
    sandbox.convert("").exits(0);
    sandbox
}

fn log_for(sandbox: &Sandbox, player: &str, arguments: &str) -> Value {
    review(sandbox, player, &format!("--force -- {arguments}")).exits(0).says("Reviewed 1 file;");
    serde_json::from_slice(&sandbox.read("last-log")).unwrap()
}

/// How many moves the log's one hand has, and its last.
fn end_of(log: &Value) -> (usize, String) {
    let events = mjai_events(&convert(log));
    let moves: Vec<_> = events.iter().filter(|event| event.get("actor").is_some()).collect();
    let last = moves.last().unwrap();
    (moves.len(), format!("{} {}", last["type"].as_str().unwrap(), last["actor"]))
}

/// The first round of a synthetic game of four hands in which some review copy is cut, and its first player.
fn four_hand_game(emit: &str) -> (Sandbox, String) {
    let is_cut =
        |records: &Vec<Value>| convert(json!(records)).index.iter().any(|row| row.review_cut.is_some());
    let mut records = (0..).map(|number| game(number)[..4].to_vec()).find(is_cut).unwrap();
    records.iter_mut().for_each(|record| record["step"]["g"]["n"] = 4.into());
    let sandbox = Sandbox::with(&records);
    sandbox.convert(&format!("--emit {emit}")).exits(0);
    let player = sandbox.csv("index")[0]["name0"].clone();
    (sandbox, player)
}

#[test]
fn our_engine_gets_every_hand_whole_and_only_akochan_the_games_true_length() {
    let (sandbox, player) = four_hand_game("games");
    let mut container: Value =
        serde_json::from_slice(&sandbox.read(&format!("out/{}", sandbox.csv("index")[0]["game_file"])))
            .unwrap();
    assert_eq!(log_for(&sandbox, &player, "-e akochan")["rule"]["disp"], "国標東");
    assert_eq!(log_for(&sandbox, &player, "-e mortal")["rule"]["disp"], "国標南");
    container["rule"]["disp"] = "国標南".into();
    assert_eq!(log_for(&sandbox, &player, ""), container);
    assert_eq!(log_for(&sandbox, &player, "-k E2")["log"], json!([container["log"][1]]));

    let (sandbox, _) = four_hand_game("hands,review");
    assert_eq!(log_for(&sandbox, &player, ""), container);
    let (sandbox, _) = four_hand_game("hands");
    review(&sandbox, &player, "").exits(0).says("Reviewed 4 files");
    let (sandbox, _) = four_hand_game("review");
    review(&sandbox, &player, "")
        .exits(0)
        .says("Skipped 1 file: there is only the copy that was cut for Mortal");
    assert_eq!(log_for(&sandbox, &player, "-e mortal")["log"].as_array().unwrap().len(), 4);
}

#[test]
fn a_swap_call_ends_only_the_callers_review_by_mortal() {
    let log = fixture_json("broken/swap-call.json");
    let sandbox = converted(&log);
    assert_eq!(log_for(&sandbox, "A", "-e mortal"), log);
    assert_eq!(log_for(&sandbox, "B", "-e akochan"), log);
    // The call was all that B did.
    review(&sandbox, "B", "-- -e mortal").exits(0).says("makes no decision");
}

#[test]
fn a_win_without_a_yaku_ends_only_the_winners_review_by_mortal() {
    let mut log = fixture_json("broken/no-yaku.json");
    // The tile comes from the winner's left, where it could be called for a chi.
    let hand = &mut log["log"][0];
    (hand[14], hand[15], hand[16][2][1]) = (json!([22]), json!([60]), 3.into());
    (hand[8], hand[9], hand[11], hand[12]) = (json!([28]), json!([60]), json!([38]), json!([60]));
    let sandbox = converted(&log);
    assert_eq!(log_for(&sandbox, "A", "-e mortal")["log"][0][16][0], "流局");
    assert_eq!(log_for(&sandbox, "B", "-e mortal"), log);
    assert_eq!(log_for(&sandbox, "A", "-e akochan"), log);
}

#[test]
fn for_akochan_no_cut_hand_ends_on_another_players_discard() {
    let sandbox = converted(&fixture_json("broken/past-last-draw.json"));
    assert_eq!(end_of(&log_for(&sandbox, "A", "-e mortal")), (140, "dahai 1".into()));
    assert_eq!(end_of(&log_for(&sandbox, "A", "-e akochan")), (139, "tsumo 1".into()));
    assert_eq!(end_of(&log_for(&sandbox, "B", "-e akochan")), (140, "dahai 1".into()));

    // The log itself breaks off after a 1p, which C could call with 2p and 3p, and A cannot.
    let mut log = fixture_json("tenhou/ron.json");
    let hand = &mut log["log"][0];
    (hand[5], hand[6], hand[8], hand[9]) =
        (json!([29, 39]), json!([60, 60]), json!([28, 38]), json!([60, 21]));
    (hand[11], hand[12], hand[14], hand[15]) = (json!([23]), json!([47]), json!([37]), json!([60]));
    hand[16] = json!(["不明"]);
    let sandbox = converted(&log);
    assert_eq!(end_of(&log_for(&sandbox, "C", "-e akochan")), (11, "tsumo 1".into()));
    assert_eq!(log_for(&sandbox, "A", "-e akochan"), log);
}

#[test]
#[ignore = "needs MJAI_REVIEWER"]
fn the_real_reviewer_shows_every_hand_and_every_win_with_our_engine() {
    let sandbox = Sandbox::new();
    sandbox.command(["convert", "-o", "out"]).arg(fixture("record")).output().unwrap();
    let mut command = sandbox.command(["review", "out", "-j", "2", "--reviewer"]);
    command.arg(std::env::var_os("MJAI_REVIEWER").expect("MJAI_REVIEWER is not set"));
    for row in sandbox.csv("index") {
        command.args((0..4).map(|seat| format!("--player={}", row[&format!("name{seat}")])));
    }
    assert!(command.args(["--", "--json"]).status().unwrap().success());
    assert_eq!(columns(&sandbox, "outcome"), ["reviewed"; 32]);
    for row in sandbox.csv("reviews") {
        let [container, report] = ["file", "report"].map(|column| {
            serde_json::from_slice::<Value>(&sandbox.read(&format!("out/{}", row[column]))).unwrap()
        });
        let won = container["log"].as_array().unwrap().iter().map(|hand| hand[16][0] == "和了");
        let shown = report["review"]["kyokus"].as_array().unwrap().iter();
        assert!(won.eq(shown.map(|hand| hand["end_status"][0]["type"] == "hora")), "{row:?}");
    }
}
