//! Riichi games that are saved twice, or as a file for each hand.

use serde_json::{Value, json};

use crate::riichi_game::whole_game;
use crate::support::{Sandbox, assert_same, convert, converted_files, fixture, fixture_json, gzip, lines};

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
fn the_sound_copy_wins_over_a_damaged_one_and_another_play_is_no_copy() {
    let damaged = |change: &dyn Fn(&mut Value)| {
        let (sandbox, mut copy) = (Sandbox::new(), whole_game());
        change(&mut copy["log"][0]);
        sandbox.write("in/a.json", copy.to_string());
        sandbox.write("in/b.json", whole_game().to_string());
        sandbox.convert("");
        games(&sandbox).into_iter().map(|(name, _)| name).collect::<Vec<_>>()
    };
    assert_eq!(damaged(&|hand| hand[16][2].as_array_mut().unwrap().push("混一色(3飜)".into())), ["b"]);
    assert_eq!(damaged(&|hand| hand[2][0] = 47.into()), ["a", "b"]);

    let (sandbox, xml) = (Sandbox::new(), std::fs::read_to_string(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/a.xml", &xml[..xml.rfind("<INIT").unwrap()]);
    sandbox.write("in/b.xml", &xml);
    sandbox.convert("").exits(0).says("in 1 game");
    assert_eq!((games(&sandbox)[0].0.as_str(), sandbox.rows("duplicate").len()), ("b", 1));
}

#[test]
fn a_file_that_repeats_one_log_gets_few_rows() {
    let conversion = convert(format!("{}\n", fixture_json("broken/furiten.json")).repeat(500));
    assert_eq!((conversion.index.len(), conversion.report.len()), (1, 1 + 2 * 100 + 1));
    assert!(conversion.report.last().unwrap().violation.message.starts_with("399 further records"));
}

#[test]
fn a_game_is_selected_by_its_copys_name_and_date_and_by_a_name_with_a_hash() {
    let (sandbox, xml) = (Sandbox::new(), std::fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/0.xml", &xml);
    sandbox.write("in/2020010100gm-00a9-0000-00000000.xml", &xml);
    sandbox.write("in/0.json", whole_game().to_string());
    sandbox.convert("").exits(0);
    let (hashed, hands) = games(&sandbox).remove(1);
    assert!(hashed.starts_with("0-"));
    for flags in ["--since 2020", "--game 2020010100gm-00a9-0000-00000000", &format!("--game {hashed}")] {
        assert_eq!(sandbox.run(&format!("url in {flags}")).exits(0).stdout.lines().count(), hands, "{flags}");
    }
}

#[test]
fn hands_that_all_start_even_join_by_their_rounds_alone() {
    let (sandbox, mut log) = (Sandbox::new(), fixture_json("tenhou/ron.json"));
    (log["log"][0][16], log["log"][0][8], log["log"][0][9]) = (json!(["不明"]), json!([]), json!([]));
    for round in 0..4 {
        sandbox.write(format!("in/{round}.json"), log.to_string());
        log["log"][0][0][0] = (round + 1).into();
        log["log"][0].as_array_mut().unwrap()[4..16].rotate_right(3);
    }
    sandbox.convert("").exits(0);
    assert_eq!(games(&sandbox), [("0".into(), 4)]);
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
    sandbox.write("in/0/best.json", hands[4].to_string());
    sandbox.convert("").exits(0).says("0 warnings, 1 skipped");
    assert_eq!(games(&sandbox), [("0/best".into(), 1), ("10".into(), hands.len())]);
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

#[test]
fn a_copy_of_a_copy_names_the_file_that_is_converted() {
    let (sandbox, whole) = (Sandbox::new(), std::fs::read_to_string(fixture("tenhou/game.xml")).unwrap());
    let cut = &whole[..whole.rfind("<AGARI").unwrap()];
    [("a", cut), ("b", cut), ("c", &whole)]
        .iter()
        .for_each(|(name, log)| sandbox.write(format!("in/{name}.xml"), log));
    sandbox.convert("").exits(0);
    let messages: Vec<_> = sandbox.rows("duplicate").iter().map(|row| row["message"].clone()).collect();
    assert_eq!(messages, ["the same game is taken from in/c.xml"; 2]);
}
