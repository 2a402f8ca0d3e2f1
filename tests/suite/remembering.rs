//! An output folder remembers its inputs.

use std::fs;

use crate::support::{Run, Sandbox, assert_same, converted_files, game, gzip, lines};

/// With `jan` and then `feb` converted into `out`.
fn two_months() -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, month) in (0..).zip(["jan", "feb"]) {
        sandbox.write(format!("{month}/first.jsonl"), lines(&game(number)[..8]));
        sandbox.write(format!("{month}/second.jsonl"), lines(&game(number)[8..]));
        sandbox.run(&format!("convert {month} -o out")).exits(0);
    }
    sandbox
}

#[test]
fn a_run_covers_the_inputs_of_earlier_runs() {
    let sandbox = two_months();
    let both = sandbox.out();
    assert_eq!(sandbox.csv("index").iter().filter(|row| row["file"].starts_with("jan/")).count(), 16);
    sandbox.run("convert feb -o out --prune").exits(0).says("32 hands").says("until --forget: jan");
    sandbox.run("convert -o out").exits(0).says("32 hands");
    assert_same(&sandbox.out(), &both);
    let from_elsewhere =
        sandbox.command("convert . -o ../out --prune".split(' ')).current_dir(sandbox.path("feb")).output();
    Run::from(from_elsewhere.unwrap()).exits(0).says("32 hands");
    assert_same(&converted_files(sandbox.out()), &converted_files(both));
    sandbox.run("convert -o new").exits(2).says("give an INPUT");
    assert!(!sandbox.path("new").exists());
}

#[test]
fn a_forgotten_input_counts_as_gone() {
    let sandbox = two_months();
    sandbox.run("convert feb -o out --forget march").exits(2).says("cannot forget march").says("jan");
    sandbox.run("convert feb -o out --forget feb").exits(2).says("both an INPUT and to be forgotten");
    sandbox
        .run("convert feb -o out --forget ./jan/")
        .exits(0)
        .says("Converted 16 hands")
        .says("Kept 24 outputs");
    sandbox.run("convert feb -o out --forget jan --prune").exits(0).says("Removed 24 outputs");
    sandbox.run("convert jan -o out").exits(0);
    sandbox.run("convert feb -o out").exits(0).says("32 hands");
}

#[test]
fn a_missing_or_empty_input_stops_a_prune_even_if_part_of_it_has_turned_up() {
    let sandbox = two_months();
    let before = converted_files(sandbox.out());
    fs::copy(sandbox.path("jan/first.jsonl"), sandbox.path("feb/copy.jsonl")).unwrap();
    fs::remove_dir_all(sandbox.path("jan")).unwrap();
    for _ in 0..2 {
        sandbox.run("convert feb -o out").exits(0).says("Earlier inputs are missing");
        sandbox.run("convert feb -o out --prune").exits(2).says("jan is missing or empty");
        assert_same(&converted_files(sandbox.out()), &before);
        fs::create_dir_all(sandbox.path("jan")).unwrap();
    }
    fs::remove_dir(sandbox.path("jan")).unwrap();
    sandbox.run("convert feb -o out --prune --forget jan").exits(0).says("Removed 12 outputs");
}

#[test]
fn an_input_that_was_packed_and_moved_into_another_has_turned_up() {
    let sandbox = two_months();
    let before = converted_files(sandbox.out());
    sandbox.write("feb/older/jan.jsonl.gz", gzip(lines(&game(0)).as_bytes()));
    fs::remove_dir_all(sandbox.path("jan")).unwrap();
    assert!(!sandbox.run("convert feb -o out --prune").exits(0).stderr.contains("missing"));
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_moved_archive_keeps_the_kinds_that_are_not_asked_for() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.convert("--emit games,hands,review,mjai").exits(0);
    let before = converted_files(sandbox.out());
    fs::rename(sandbox.path("in"), sandbox.path("moved")).unwrap();
    for flags in ["", "--prune"] {
        sandbox.run(&format!("convert moved -o out {flags}")).exits(0);
        assert_same(&converted_files(sandbox.out()), &before);
    }
}
