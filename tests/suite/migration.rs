//! An output folder of release 0.1.0 opens whole.
//!
//! That release made `release-0.1.0/outputs` from `inputs` and one more log, `gone.json`, with every kind of
//! output. It ran again without that log, and then reviewed player B. `state` is its `.paipu`, less the cache.
//! The tziakcha hands are ones whose review copies are not cut, as a later release may cut differently.

use std::fs;
use std::time::{Duration, SystemTime};

use paipu::batch::{ConvertOptions, Error};

use crate::support::{
    Sandbox, assert_same, convert_until, converted_files, copy_folder, everything, fixture, rewritten, tree,
};

const EVERYTHING: &str = "--emit games,hands,review,mjai";

fn old_folder() -> Sandbox {
    let (sandbox, stored) = (Sandbox::new(), fixture("../tests/suite/release-0.1.0"));
    copy_folder(&stored.join("inputs"), &sandbox.path("in"));
    copy_folder(&stored.join("outputs"), &sandbox.path("out"));
    fs::rename(sandbox.path("out/state"), sandbox.path("out/.paipu")).unwrap();
    // Git keeps no times.
    let run_ended = SystemTime::now() - Duration::from_secs(3600);
    ["out/report.csv", "out/.paipu/settled"].iter().for_each(|path| set_time(&sandbox, path, run_ended));
    sandbox
}

fn set_time(sandbox: &Sandbox, path: &str, time: SystemTime) {
    fs::File::options().write(true).open(sandbox.path(path)).unwrap().set_modified(time).unwrap();
}

fn has_only_gained_a_key(old: &[u8], new: &[u8]) -> bool {
    new.starts_with(&[&old[..old.len() - 1], br#","paipu":["#].concat())
}

/// The reviewer cannot be started, so this passes only if no review is due.
fn assert_reviews_are_finished(sandbox: &Sandbox) {
    sandbox.run("review out --player B --reviewer ./nowhere").exits(0).says("Reviewed 0 files");
    assert!(sandbox.csv("reviews").iter().all(|row| row["outcome"] == "unchanged"));
}

#[test]
fn only_files_that_gain_their_flowers_are_rewritten_and_finished_reviews_stay_finished() {
    for is_review_first in [false, true] {
        let sandbox = old_folder();
        if is_review_first {
            assert_reviews_are_finished(&sandbox);
        }
        let before = sandbox.out();
        let paths = rewritten(&sandbox, EVERYTHING, 0);
        assert_eq!(paths.len(), 5);
        for path in paths {
            assert!(
                path.contains("FmFLOUeq") && has_only_gained_a_key(&before[&path], &sandbox.out()[&path])
            );
        }
        sandbox.convert(EVERYTHING).exits(0).says("3 games up to date already").says("Kept 4 outputs");
        assert_reviews_are_finished(&sandbox);
        assert!(!sandbox.path("out/.paipu/ledger").exists());
        assert_eq!(tree(&sandbox.path("out/.paipu/edited")).into_keys().collect::<Vec<_>>(), ["reviews.csv"]);
    }
}

#[test]
fn the_first_review_says_where_the_old_table_went() {
    let sandbox = old_folder();
    let review = || sandbox.run("review out --player B --reviewer ./nowhere").exits(0);
    review().says("out/.paipu/edited/reviews.csv");
    assert!(!review().stderr.contains("aside"));
}

#[test]
fn edited_tables_are_put_aside() {
    let edits: [fn(&str) -> String; 3] = [
        |text| text.replace(".json,", ".JSON,"),
        |text| format!("{text}{}\n", text.lines().last().unwrap()),
        |text| text.lines().take(2).flat_map(|line| [line, "\n"]).collect(),
    ];
    for edit in edits {
        let sandbox = old_folder();
        let edited = ["index.csv", "report.csv", "reviews.csv"].map(|name| {
            let text = edit(str::from_utf8(&sandbox.read(&format!("out/{name}"))).unwrap());
            sandbox.write(format!("out/{name}"), &text);
            (name.to_owned(), text.into_bytes())
        });
        sandbox.convert(EVERYTHING).exits(0).says("edited/index.csv").says("edited/report.csv");
        assert_reviews_are_finished(&sandbox);
        assert_same(&tree(&sandbox.path("out/.paipu/edited")), &edited.into());
    }
}

#[test]
fn an_edited_report_is_not_lost_where_its_time_misleads() {
    let sandbox = old_folder();
    sandbox.write("out/report.csv", "my notes");
    set_time(&sandbox, "out/.paipu/settled", SystemTime::now() + Duration::from_secs(60));
    sandbox.convert(EVERYTHING).exits(0);
    assert_eq!(sandbox.read("out/.paipu/report-0.1.0.csv"), b"my notes");
}

#[test]
fn prune_still_knows_what_is_ours_and_what_was_edited() {
    let sandbox = old_folder();
    sandbox.write("out/games/gone.json", [sandbox.read("out/games/gone.json"), b" my notes".into()].concat());
    sandbox.convert("--prune").exits(0).says("Removed 3 outputs");
    assert!(sandbox.read("out/games/gone.json").ends_with(b"my notes"));
}

#[test]
fn hands_whose_inputs_went_before_the_migration_are_not_lost() {
    let sandbox = old_folder();
    let before = converted_files(sandbox.out());
    fs::remove_file(sandbox.path("in/0.json")).unwrap();
    fs::remove_file(sandbox.path("in/x.xml")).unwrap();
    sandbox.write("in/gone.json", fs::read(fixture("broken/furiten.json")).unwrap());
    sandbox.convert(EVERYTHING).exits(0);
    let after = sandbox.out();
    assert!(before.iter().all(|(path, old)| after[path] == *old || has_only_gained_a_key(old, &after[path])));
    assert_eq!(sandbox.rows("inputs-gone").len(), 3);
}

#[test]
fn a_migration_that_is_stopped_at_any_step_ends_as_an_undisturbed_one() {
    let mut options = ConvertOptions::default();
    (options.emit, options.prune) = (everything(), true);
    let run =
        |sandbox: &Sandbox, step| convert_until(step, &[sandbox.path("in")], &sandbox.path("out"), &options);
    let undisturbed = old_folder();
    for step in 0..run(&undisturbed, usize::MAX).1 {
        let sandbox = old_folder();
        assert!(matches!(run(&sandbox, step).0, Err(Error::Interrupted)));
        // As a kill leaves it between the store's last write and the removal of the old state.
        if step % 2 == 1 {
            copy_folder(&old_folder().path("out/.paipu"), &sandbox.path("old"));
            fs::rename(sandbox.path("old/ledger"), sandbox.path("out/.paipu/ledger")).unwrap();
        }
        assert!(run(&sandbox, usize::MAX).0.unwrap().put_aside.is_empty());
        assert_same(&converted_files(sandbox.out()), &converted_files(undisturbed.out()));
        assert_reviews_are_finished(&sandbox);
    }
}

#[test]
#[cfg(unix)]
fn an_old_report_is_kept_from_other_engines_and_outlasts_a_new_review_copy() {
    use crate::review_runs::{columns, review};
    let sandbox = old_folder();
    let old_report = sandbox.read("out/reports/x-seat1.html");
    review(&sandbox, "B", "-- -e akochan").exits(0);
    assert!(columns(&sandbox, "report").contains(&"reports/x-seat1-akochan.html".into()));
    assert_eq!(sandbox.read("out/reports/x-seat1.html"), old_report);

    sandbox.write("out/review/x.json", "as a later release cuts it");
    sandbox.run("review out --player B --reviewer ./nowhere").exits(0).says("2 reviewed already");
}

#[test]
fn an_mjai_file_with_no_log_beside_it_is_held_too() {
    for is_state_lost in [false, true] {
        let sandbox = old_folder();
        ["games", "hands", "review"]
            .iter()
            .for_each(|kind| fs::remove_dir_all(sandbox.path("out").join(kind)).unwrap());
        if is_state_lost {
            fs::remove_file(sandbox.path("out/.paipu/ledger")).unwrap();
        }
        let before = sandbox.read("out/mjai/FmFLOUeq-E.jsonl");
        fs::remove_file(sandbox.path("in/1.json")).unwrap();
        for _ in 0..2 {
            sandbox.convert("--emit mjai").exits(0);
            assert_eq!(sandbox.read("out/mjai/FmFLOUeq-E.jsonl"), before);
            assert_eq!(sandbox.rows("inputs-gone").len(), 1);
        }
        assert!(!sandbox.path("out/.paipu/edited/mjai").exists());
        sandbox.convert("--emit mjai --prune").exits(0);
        assert_eq!(
            sandbox.out()["mjai/FmFLOUeq-E.jsonl"],
            sandbox.fresh("--emit mjai")["mjai/FmFLOUeq-E.jsonl"]
        );
        assert_eq!(sandbox.path("out/.paipu/edited/mjai").exists(), is_state_lost);
    }
}

#[test]
fn the_folder_holds_all_games_and_takes_no_selection() {
    old_folder().convert("--player B").exits(2).says("holds all games");
}

#[test]
fn prune_refuses_while_an_input_of_the_old_release_is_there_but_not_named() {
    for way_out in ["in", "--forget in"] {
        let sandbox = old_folder();
        sandbox.write("feb/y.json", fs::read(fixture("tenhou/three-players.json")).unwrap());
        let before = converted_files(sandbox.out());
        sandbox.run("convert feb -o out --prune").exits(2).says("converted in/0.json");
        let from_elsewhere = sandbox
            .command("convert . -o ../out --prune".split(' '))
            .current_dir(sandbox.path("feb"))
            .output();
        crate::support::Run::from(from_elsewhere.unwrap()).exits(2).says("converted in/0.json");
        assert_same(&converted_files(sandbox.out()), &before);
        sandbox.run("convert feb -o out").exits(0);
        sandbox.run("convert feb -o out --prune").exits(2);

        sandbox.run(&format!("convert feb {way_out} -o out")).exits(0);
        sandbox.run("convert feb -o out --prune").exits(0);
        assert_eq!(sandbox.path("out/games/x.json").exists(), way_out == "in");
    }
}

#[test]
fn an_archive_that_moved_before_the_migration_can_be_pruned() {
    let sandbox = old_folder();
    fs::rename(sandbox.path("in"), sandbox.path("moved")).unwrap();
    sandbox.run("convert moved -o out --prune").exits(0).says("Removed 4 outputs");
}
