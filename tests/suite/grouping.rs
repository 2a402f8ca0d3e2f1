//! Riichi games that are saved twice, or as a file for each hand.

use serde_json::{Value, json};

use crate::riichi_game::whole_game;
use crate::support::{Sandbox, assert_same, converted_files, fixture, gzip, lines};

/// The game as one document for each hand.
fn single_hands(game: &Value) -> Vec<Value> {
    let alone = |hand: &Value| json!({"name": game["name"], "rule": game["rule"], "log": [hand]});
    game["log"].as_array().unwrap().iter().map(alone).collect()
}

fn games(sandbox: &Sandbox) -> Vec<(String, usize)> {
    let index = sandbox.csv("index");
    index.chunk_by(|a, b| a["game"] == b["game"]).map(|rows| (rows[0]["game"].clone(), rows.len())).collect()
}

#[test]
fn a_game_that_is_saved_twice_in_any_form_is_written_once() {
    let (sandbox, xml) = (Sandbox::new(), std::fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/b/x&tw=0.mjlog", gzip(&xml));
    sandbox.write("in/b/x&tw=2.mjlog", &xml);
    sandbox.convert("").exits(0);
    let once = converted_files(sandbox.out());
    // This copy comes first, but has no final standings.
    let json = serde_json::from_slice(&once["games/b/x&tw=0.json"]).unwrap();
    sandbox.write("in/a.jsonl", lines(&single_hands(&json)));
    #[cfg(unix)]
    std::os::unix::fs::symlink("b", sandbox.path("in/latest")).unwrap();
    sandbox.convert("").exits(0);
    assert_same(&converted_files(sandbox.out()), &once);
    let rows = sandbox.rows("duplicate");
    assert_eq!(rows.len(), if cfg!(unix) { 4 } else { 2 });
    assert!(rows.iter().all(|row| row["game"] == "b/x&tw=0" && row["message"].ends_with("x&tw=0.mjlog")));
}

#[test]
fn the_same_hands_at_another_table_are_another_game() {
    let (sandbox, mut game) = (Sandbox::new(), whole_game());
    sandbox.write("in/a.json", game.to_string());
    game["name"][2] = "someone else".into();
    sandbox.write("in/b.json", game.to_string());
    sandbox.convert("").exits(0).says("in 2 games").says("0 skipped");
}

#[test]
fn one_hand_files_that_follow_one_another_become_one_game_whatever_their_names() {
    let (sandbox, game) = (Sandbox::new(), whole_game());
    let hands = single_hands(&game);
    (7..).zip(&hands).for_each(|(number, hand)| sandbox.write(format!("in/{number}.json"), hand.to_string()));
    sandbox.write("in/copy.json", hands[2].to_string());
    sandbox.convert("").exits(0).says("0 warnings, 1 skipped");
    assert_eq!(games(&sandbox), [("10".into(), hands.len())]);
    let container: Value = serde_json::from_slice(&sandbox.read("out/games/10.json")).unwrap();
    assert_eq!(container["log"], game["log"]);
}

#[test]
fn a_gap_another_folder_or_a_second_candidate_keeps_one_hand_files_apart() {
    let hands = single_hands(&whole_game());
    let mut rival = hands[1].clone();
    rival["title"] = json!(["played again", ""]);
    for (files, expected) in [
        (vec![("1", &hands[0]), ("2", &hands[1]), ("4", &hands[3])], vec![2, 1]),
        (vec![("1", &hands[0]), ("more/2", &hands[1])], vec![1, 1]),
        (vec![("1", &hands[0]), ("2", &hands[1]), ("3", &rival)], vec![1, 1, 1]),
    ] {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, hand)| sandbox.write(format!("in/{name}.json"), hand.to_string()));
        sandbox.convert("").exits(0);
        assert_eq!(games(&sandbox).into_iter().map(|(_, hands)| hands).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn hands_that_were_games_of_their_own_move_into_the_joined_game() {
    let (sandbox, hands) = (Sandbox::new(), single_hands(&whole_game()));
    for night in [&[0, 2][..], &[1]] {
        night.iter().for_each(|&place| sandbox.write(format!("in/{place}.json"), hands[place].to_string()));
        sandbox.convert("").exits(0);
    }
    assert_eq!(games(&sandbox), [("0".into(), 3)]);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}
