//! No hand leaves the output folder unless it was corrected or pruned, and no two games are taken for one.

use std::fs;

use paipu::batch::{ConvertOptions, Error};
use serde_json::{Value, json};

use crate::support::{
    Sandbox, Tree, assert_same, bare, convert_until, converted_files, copy_folder, fixture, fixture_json,
    folders, game, lines, rewritten, text,
};

#[track_caller]
fn assert_kept(sandbox: &Sandbox, before: &Tree) {
    let mut now = sandbox.out();
    now.retain(|path, _| before.contains_key(path));
    assert_same(&now, before);
}

fn bare_games(numbers: impl IntoIterator<Item = u64>) -> String {
    numbers.into_iter().map(|number| lines(&bare(&game(number)))).collect()
}

#[test]
fn a_second_archive_with_the_same_file_name_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("jan/all.jsonl", bare_games(0..2));
    sandbox.write("feb/all.jsonl", bare_games(2..4));
    sandbox.run("convert jan -o out").exits(0);
    let january = converted_files(sandbox.out());
    for flags in ["", "--prune", "--forget jan"] {
        sandbox.run(&format!("convert feb -o out {flags}")).exits(0);
        assert_kept(&sandbox, &january);
        assert_eq!(converted_files(sandbox.out()).len(), 2 * january.len());
    }
}

#[test]
fn the_games_of_a_rolling_file_keep_their_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in/all.jsonl", bare_games(0..3));
    sandbox.convert("").exits(0);
    for night in 1..4 {
        let before = converted_files(sandbox.out());
        sandbox.write("in/all.jsonl", bare_games(night..night + 3));
        assert_eq!(rewritten(&sandbox, "", 0).len(), 24);
        assert_kept(&sandbox, &before);
    }
    sandbox.convert("--prune").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn bare_steps_in_files_of_one_name_do_not_conflict() {
    let sandbox = Sandbox::new();
    for number in 0..3 {
        for (round, step) in bare(&game(number)).iter().enumerate() {
            sandbox.write(format!("in/game{number}/{round:02}.json"), step.to_string());
        }
    }
    sandbox.convert("").exits(0).says("48 hands in 3 games");
}

#[test]
fn a_file_that_now_holds_another_game_leaves_the_first_ones_outputs() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.json", fs::read(fixture("tenhou/game.xml")).unwrap());
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    sandbox.write("in/x.json", fixture_json("tenhou/ron.json").to_string());
    sandbox.convert("").exits(0).says("Kept");
    assert_kept(&sandbox, &before);
}

#[test]
fn a_truncated_log_does_not_shrink_its_container() {
    let (sandbox, xml) = (Sandbox::new(), fs::read_to_string(fixture("tenhou/game.xml")).unwrap());
    sandbox.write("in/a.xml", &xml);
    sandbox.convert("--emit games").exits(0);
    let before = converted_files(sandbox.out());
    for (length, warnings) in [(xml.rfind("<INIT").unwrap() + 30, 1), (0, 0)] {
        sandbox.write("in/a.xml", &xml[..length]);
        sandbox.convert("--emit games");
        assert_same(&converted_files(sandbox.out()), &before);
        assert_eq!(sandbox.rows("inputs-gone").len(), warnings);
    }
}

#[test]
fn a_truncated_record_does_not_shrink_its_container() {
    let records = game(0);
    let sandbox = Sandbox::with(&records);
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    sandbox.write(format!("in/{}.json", text(&records[1]["id"])), &records[1].to_string().as_bytes()[..500]);
    sandbox.convert("").exits(1);
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_log_named_like_an_earlier_container_is_not_blocked_by_it() {
    let records = game(0);
    let sandbox = Sandbox::with(&records);
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    records.iter().for_each(|record| sandbox.remove(record));
    sandbox.write(
        format!("in/{}-E.xml", text(&records[0]["belongs"])),
        fs::read(fixture("tenhou/game.xml")).unwrap(),
    );
    sandbox.convert("").exits(0);
    assert_kept(&sandbox, &before);
    sandbox.convert("--prune").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn equal_play_under_other_ids_is_another_game() {
    let original = game(0).remove(0);
    let mut twin = original.clone();
    (twin["id"], twin["belongs"]) = (json!("twin"), json!("twins"));
    let sandbox = Sandbox::with(&[original.clone(), twin]);
    sandbox.convert("").exits(0).says("2 hands in 2 games");
    let before = converted_files(sandbox.out());
    sandbox.remove(&original);
    sandbox.convert("").exits(0).says("Kept 3 outputs");
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_record_that_is_corrected_under_its_id_replaces_its_hand() {
    let mut records = game(0)[..1].to_vec();
    let sandbox = Sandbox::with(&records);
    sandbox.convert("").exits(0);
    records[0]["step"] = game(1)[0]["step"].clone();
    sandbox.add(&records[0]);
    assert_eq!(rewritten(&sandbox, "", 0).len(), 3);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn hands_that_move_to_another_game_leave_no_copy_and_hold_no_container() {
    let (sandbox, records) = (Sandbox::new(), game(0));
    let write = |records: &[Value]| {
        for (round, record) in records.iter().enumerate() {
            sandbox.write(format!("in/{round}.json"), record.to_string());
        }
    };
    write(&bare(&records[..4]));
    sandbox.convert("").exits(0);
    // The last two now name their game, which the first two do not.
    write(&[&bare(&records[..2]), &records[2..4]].concat());
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn a_prune_that_is_stopped_at_any_step_ends_as_an_undisturbed_one() {
    let (gone, staying) = (&game(0)[..5], &game(1)[..1]);
    let sandbox = Sandbox::with(&[gone, staying].concat());
    sandbox.convert("").exits(0);
    let edited = format!("games/{}-E.json", text(&gone[0]["belongs"]));
    sandbox.write(format!("out/{edited}"), [sandbox.out()[&edited].clone(), b" my notes".into()].concat());
    gone.iter().for_each(|record| sandbox.remove(record));
    sandbox.add(&game(2)[0]);
    let (inputs, out, start) = ([sandbox.path("in")], sandbox.path("out"), sandbox.path("start"));
    copy_folder(&out, &start);
    let mut options = ConvertOptions::default();
    options.prune = true;
    let (_, steps) = convert_until(usize::MAX, &inputs, &out, &options);
    let expected = (sandbox.out(), folders(&out));
    assert!(expected.0[&edited].ends_with(b"my notes") && expected.0.len() == 2 + 6 + 1);
    for step in 0..steps {
        copy_folder(&start, &out);
        assert!(matches!(convert_until(step, &inputs, &out, &options).0, Err(Error::Interrupted)));
        convert_until(usize::MAX, &inputs, &out, &options).0.unwrap();
        assert_same(&sandbox.out(), &expected.0);
        assert_eq!(folders(&out), expected.1, "step {step}");
    }
}
