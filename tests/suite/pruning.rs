//! Hands and names outlast their inputs, until they are pruned.

use std::fs;

use serde_json::Value;

use crate::rerun::{converted, lose_state};
use crate::support::{Sandbox, assert_same, converted_files, fixture, fixture_json, game, lines, text, tree};

#[test]
fn outputs_outlive_their_inputs_until_pruned_and_nothing_else_goes() {
    let (gone, staying) = (game(0), game(1));
    let (sandbox, id) = converted(&[&gone[..], &staying].concat());
    let mine = ["out/games/mine.json".to_owned(), format!("out/hands/{id}/notes.txt")];
    mine.iter().for_each(|path| sandbox.write(path, "mine"));
    let before = converted_files(sandbox.out());
    gone.iter().for_each(|record| sandbox.remove(record));
    sandbox.convert("").exits(0).says("Kept 24 outputs");
    assert_same(&converted_files(sandbox.out()), &before);
    assert_eq!(sandbox.csv("index").len(), 16);

    sandbox.convert("--prune").exits(0).says("Removed 24 outputs");
    mine.iter().for_each(|path| fs::remove_file(sandbox.path(path)).unwrap());
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn with_the_state_lost_nothing_is_proven_ours_and_so_nothing_is_removed() {
    let (gone, staying) = (game(0), game(1));
    let (sandbox, _) = converted(&[&gone[..], &staying].concat());
    let before = converted_files(sandbox.out());
    gone.iter().for_each(|record| sandbox.remove(record));
    lose_state(&sandbox);
    sandbox.convert("--prune").exits(0).says("state was lost");
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_container_that_would_lose_hands_stays_until_pruned() {
    let records = game(0);
    let (sandbox, id) = converted(&records[..3]);
    let container = sandbox.read(&format!("out/games/{id}-E.json"));
    sandbox.remove(&records[0]);
    records[3..5].iter().for_each(|record| sandbox.add(record));
    for run in 0..3 {
        if run == 2 {
            lose_state(&sandbox);
        }
        sandbox.convert(if run == 1 { "--force" } else { "" }).exits(0);
        assert_eq!(
            (sandbox.read(&format!("out/games/{id}-E.json")), sandbox.rows("inputs-gone").len()),
            (container.clone(), 2)
        );
        let index = sandbox.csv("index");
        assert_eq!(
            index.iter().map(|row| (&row["hand"][..], row["game_file"].is_empty())).collect::<Vec<_>>(),
            [("E2", false), ("E3", false), ("E4", true), ("S1", false)]
        );
        assert!(index.iter().all(|row| sandbox.path("out").join(&row["hand_file"]).is_file()));
    }
    sandbox.add(&records[0]);
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
    sandbox.remove(&records[0]);
    sandbox.convert("--prune").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn hands_dropped_from_a_json_lines_file_stay_in_their_container() {
    let (sandbox, records) = (Sandbox::new(), game(0));
    for tonight in [&records[..2], &records[2..4]] {
        sandbox.write("in/today.jsonl", lines(tonight));
        sandbox.convert("--emit games").exits(0);
    }
    assert_eq!(sandbox.rows("inputs-gone").len(), 1);
}

#[test]
fn a_bad_line_does_not_excuse_the_loss_of_others() {
    let (sandbox, records) = (Sandbox::new(), game(0));
    for tonight in [&records[..3], &records[..2]] {
        sandbox.write("in/all.jsonl", lines(tonight) + "{bad");
        sandbox.convert("--emit games").exits(1);
    }
    assert_eq!(sandbox.rows("inputs-gone").len(), 1);
}

/// Hands that differ in their deal, at the same table.
fn log(honba: u8, tile: u8) -> Value {
    let mut log = fixture_json("tenhou/ron.json");
    (log["log"][0][0][1], log["log"][0][13][0]) = (honba.into(), tile.into());
    log
}

#[test]
fn games_and_hands_dropped_from_a_tenhou_file_stay_until_pruned() {
    for (documents, held) in
        [([log(0, 11), log(0, 12), log(0, 13)], 0), ([log(0, 11), log(1, 12), log(2, 13)], 1)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("in/all.jsonl", lines(&documents));
        sandbox.convert("--emit games").exits(0);
        let first = sandbox.read("out/games/all.json");
        sandbox.write("in/all.jsonl", lines(&documents[1..]));
        for _ in 0..2 {
            sandbox.convert("--emit games").exits(0);
            assert_eq!(
                (sandbox.read("out/games/all.json"), sandbox.rows("inputs-gone").len()),
                (first.clone(), held)
            );
        }
        sandbox.convert("--emit games --prune").exits(0);
        assert_same(&sandbox.out(), &sandbox.fresh("--emit games"));
    }
}

#[test]
fn a_hand_with_the_same_play_and_other_scores_is_no_copy() {
    let logs = [25_000, 26_000].map(|score| {
        let mut log = log(0, 11);
        log["log"][0][1] = [score, 50_000 - score, 25_000, 25_000].into();
        log
    });
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", logs[0].to_string());
    sandbox.write("in/b.json", logs[1].to_string());
    sandbox.convert("").exits(0).says("2 games");
    let before = converted_files(sandbox.out());
    fs::remove_file(sandbox.path("in/b.json")).unwrap();
    sandbox.convert("").exits(0).says("Kept 3 outputs");
    assert_same(&converted_files(sandbox.out()), &before);

    // The second game now wants the first one's name.
    let sandbox = Sandbox::new();
    sandbox.write("in/all.jsonl", lines(&logs));
    sandbox.convert("").exits(0).says("2 games");
    let before = converted_files(sandbox.out());
    sandbox.write("in/all.jsonl", lines(&logs[1..]));
    sandbox.convert("").exits(0);
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_tenhou_log_with_a_corrected_tile_replaces_its_outputs() {
    let sandbox = Sandbox::new();
    for tile in [11, 12] {
        sandbox.write("in/x.json", log(0, tile).to_string());
        sandbox.convert("").exits(0);
    }
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn inputs_out_of_reach_cost_no_output_and_stop_a_prune() {
    let (sandbox, records) = (Sandbox::with(&game(0)[..1]), game(0));
    sandbox.write("disk/b.json", records[1].to_string());
    std::os::unix::fs::symlink("../disk", sandbox.path("in/disk")).unwrap();
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    fs::rename(sandbox.path("disk"), sandbox.path("unmounted")).unwrap();
    sandbox.convert("").exits(1);
    sandbox.convert("--prune").exits(2).says("cannot read in/disk");
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_container_that_a_failed_run_did_not_replace_is_still_held() {
    let (sandbox, records) = (Sandbox::with(&game(0)[..3]), game(0));
    sandbox.convert("--emit games").exits(0);
    let before = converted_files(sandbox.out());
    sandbox.add(&records[3]);
    sandbox.write("out/hands", "in the way");
    sandbox.convert("--emit games,hands").exits(2);
    fs::remove_file(sandbox.path("out/hands")).unwrap();
    sandbox.remove(&records[0]);
    sandbox.convert("--emit games").exits(0);
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn with_the_state_lost_games_keep_their_names_and_their_mjai_files() {
    let (sandbox, records) = (Sandbox::with(&game(0)[..3]), game(0));
    sandbox.write("in/x.xml", fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.convert("--emit games,mjai").exits(0);
    lose_state(&sandbox);
    sandbox.add(&records[3]);
    let from_elsewhere = sandbox
        .command("convert . -o ../out --emit games,mjai".split(' '))
        .current_dir(sandbox.path("in"))
        .output();
    crate::support::Run::from(from_elsewhere.unwrap()).exits(0);
    assert_same(&converted_files(sandbox.out()), &converted_files(sandbox.fresh("--emit games,mjai")));
}

#[test]
fn a_moved_archive_keeps_its_outputs() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.write("in/x.xml", fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    fs::rename(sandbox.path("in"), sandbox.path("moved")).unwrap();
    assert!(!sandbox.run("convert moved -o out").exits(0).stderr.contains("Kept"));
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn another_game_does_not_take_the_name_of_one_whose_input_is_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("first/x.xml", fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/x.json", fixture_json("tenhou/ron.json").to_string());
    sandbox.run("convert first -o out").exits(0);
    let before = converted_files(sandbox.out());
    sandbox.convert("").exits(0);
    let after = sandbox.out();
    assert!(
        before.iter().all(|(path, bytes)| &after[path] == bytes)
            && sandbox.csv("index")[2]["game"].starts_with("x-")
    );
    sandbox.convert("--prune --forget first").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn a_game_renamed_by_a_late_first_hand_is_not_there_twice() {
    let (sandbox, records) = (Sandbox::new(), game(0));
    for night in [&records[1..], &records[..1]] {
        night.iter().for_each(|record| {
            sandbox.write(format!("in/{}.json", text(&record["id"])), record["step"].to_string())
        });
        sandbox.convert("").exits(0);
    }
    assert_same(&sandbox.out(), &sandbox.fresh(""));
    assert_eq!(fs::read_dir(sandbox.path("out/hands")).unwrap().count(), 1);
}

#[test]
fn a_file_that_is_not_ours_is_never_replaced_or_removed() {
    let records = game(0);
    let (sandbox, id) = converted(&records[..4]);
    let path = format!("out/games/{id}-S.json");
    sandbox.write(&path, "mine");
    sandbox.write("outside.json", "mine");
    let index = String::from_utf8(sandbox.read("out/index.csv")).unwrap();
    sandbox.write("out/index.csv", index + "x,x,x,E1,a,b,c,d,../outside.json,games/../../outside.json,,\n");
    lose_state(&sandbox);
    sandbox.add(&records[4]);
    sandbox.convert("--force --prune").exits(1);
    assert_eq!((sandbox.read(&path), sandbox.read("outside.json")), (b"mine".into(), b"mine".into()));
    assert_eq!((sandbox.rows("output-blocked").len(), &sandbox.csv("index")[4]["game_file"][..]), (1, ""));
}

#[test]
fn pruning_spares_the_other_kinds_of_a_game_that_only_moved() {
    for first_flags in ["", "--prune"] {
        let sandbox = Sandbox::new();
        sandbox.write("in/x.xml", fs::read(fixture("tenhou/game.xml")).unwrap());
        sandbox.write("in/gone.json", log(0, 11).to_string());
        sandbox.convert("--emit games,mjai").exits(0);
        let events = sandbox.read("out/mjai/x.jsonl");
        sandbox.write("in/2010/x.xml", sandbox.read("in/x.xml"));
        ["in/x.xml", "in/gone.json"].iter().for_each(|path| fs::remove_file(sandbox.path(path)).unwrap());
        sandbox.convert(first_flags).exits(0);
        // Another game wants the name that the spared file still has.
        sandbox.write("in/x.json", log(0, 12).to_string());
        sandbox.convert("--prune").exits(0);
        assert_same(&tree(&sandbox.path("out/mjai")), &[("x.jsonl".to_owned(), events)].into());
        assert!(sandbox.path("out/games/2010/x.json").exists() && !sandbox.path("out/games/x.json").exists());

        let all = "--emit games,hands,review,mjai";
        sandbox.convert(&format!("{all} --prune")).exits(0);
        assert_same(&sandbox.out(), &sandbox.fresh(all));
    }
}

/// With two games, of which the flags that it returns have selected one.
fn selected() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[&game(0)[..2], &game(1)[..2]].concat());
    let flags = format!("--game {}", text(&game(0)[0]["belongs"]));
    sandbox.convert(&flags).exits(0).says("2 hands in 1 game");
    (sandbox, flags)
}

#[test]
fn a_selection_that_was_lost_with_the_state_can_be_given_again() {
    let (sandbox, flags) = selected();
    lose_state(&sandbox);
    for _ in 0..2 {
        sandbox.convert("").exits(0);
    }
    sandbox.convert(&flags).exits(0).says("2 hands in 1 game");
    sandbox.convert("").exits(0).says("2 hands in 1 game");
}

#[test]
fn a_remembered_selection_may_meet_no_game() {
    let (sandbox, flags) = selected();
    game(0)[..2].iter().for_each(|record| sandbox.remove(record));
    sandbox.convert(&flags).exits(0).says("Kept 4 outputs");
    sandbox.run("convert -o out --forget in --prune").exits(0).says("Removed 4 outputs");
    assert!(converted_files(sandbox.out()).is_empty());
}

#[test]
fn a_game_keeps_its_name_while_its_file_is_among_its_copies() {
    let sandbox = Sandbox::new();
    sandbox.write("in/m.xml", fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/two.jsonl", lines(&[log(0, 11), log(0, 12)]));
    sandbox.convert("").exits(0).says("3 games");
    let before = converted_files(sandbox.out());
    sandbox.write("in/m (1).xml", sandbox.read("in/m.xml"));
    sandbox.write("in/two (1).jsonl", sandbox.read("in/two.jsonl"));
    for flags in ["", "", "--prune", "--prune --force"] {
        sandbox.convert(flags).exits(0).says("3 games");
        // An mjlog's `ref` is the name of the file that was converted.
        let with_first_ref =
            |bytes| String::from_utf8(bytes).unwrap().replace(r#""ref":"m (1)""#, r#""ref":"m""#);
        let after = converted_files(sandbox.out()).into_iter();
        assert_same(&after.map(|(path, bytes)| (path, with_first_ref(bytes).into())).collect(), &before);
    }
    ["in/m.xml", "in/two.jsonl"].iter().for_each(|path| fs::remove_file(sandbox.path(path)).unwrap());
    sandbox.convert("--prune").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}
