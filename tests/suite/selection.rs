//! `--player`, `--game`, `--title`, `--since` and `--until`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Sandbox, assert_same, game, text};

const DAY: i64 = 24 * 3600 * 1000;

/// Three games of two hands, on 31 January, 1 February and 1 March 2026. Ann is in the first two, and Bo in
/// the last two.
fn archive() -> (Sandbox, Vec<String>) {
    let tables =
        [(30, "Spring Cup 1", &["Ann"][..]), (31, "Spring Cup 2", &["Ann", "Bo"]), (59, "League", &["Bo"])];
    let (mut records, mut ids) = (Vec::<Value>::new(), Vec::new());
    for (number, (day, title, players)) in (0..).zip(tables) {
        let mut hands = game(number)[..2].to_vec();
        ids.push(text(&hands[0]["belongs"]).to_owned());
        for (round, record) in hands.iter_mut().enumerate() {
            let step = &mut record["step"];
            // The second hand of each game starts after midnight.
            (step["t"], step["g"]["t"]) =
                ((1_767_225_600_000 + (day + round as i64) * DAY).into(), title.into());
            (0..)
                .zip(players)
                .for_each(|(seat, name)| step["p"][(seat + 4 - round) % 4]["n"] = (*name).into());
        }
        records.extend(hands);
    }
    (Sandbox::with(&records), ids)
}

#[test]
fn repeats_are_alternatives_and_different_flags_must_all_hold() {
    let (sandbox, ids) = archive();
    let by_id = format!("--game {} --game {}", ids[0], text(&game(2)[1]["id"]));
    for (number, (flags, expected)) in [
        ("--player Ann", &[0, 1][..]),
        ("--player Ann --player Bo", &[0, 1, 2]),
        ("--player Bo --title cup", &[1]),
        ("--since 2026/2/1", &[1, 2]),
        ("--until 2026-01", &[0]),
        ("--since 2026-02 --until 2026-02", &[1]),
        (&by_id, &[0, 2]),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox
            .run(&format!("convert in -o out/{number} {flags}"))
            .exits(0)
            .says("Took only the games of --");
        let index = sandbox.csv(&format!("{number}/index"));
        let games = |rows: &[crate::support::Row]| {
            rows.iter().map(|row| row["game"].clone()).collect::<BTreeSet<_>>()
        };
        assert_eq!(games(&index), expected.iter().map(|&game| ids[game].clone()).collect(), "{flags}");
        assert_eq!(
            (index.len(), games(&sandbox.csv(&format!("{number}/report")))),
            (2 * expected.len(), games(&index))
        );
        assert_eq!(sandbox.run(&format!("url in {flags}")).exits(0).stdout.lines().count(), index.len());
    }
}

#[test]
fn a_selection_that_matches_nothing_says_what_comes_near() {
    let (sandbox, _) = archive();
    sandbox
        .convert("--player ann")
        .exits(2)
        .says(r#"no game matches --player "ann"; the nearest players to "ann" are ["Ann""#);
    sandbox.run("url in --title Leage").exits(2).says(r#"are ["League""#);
    sandbox.convert("--since 2027").exits(2).says("the games are from 2026-01-31 to 2026-03-02");
    sandbox.convert("--since 01/02/2026").exits(2).says("could be read in several ways");
    // None of these has tied the folder to a selection.
    sandbox.convert("--player Bo").exits(0).says("4 hands in 2 games");
}

#[test]
fn an_output_folder_keeps_its_selection_and_refuses_another() {
    let (sandbox, _) = archive();
    sandbox.convert("--player Ann --title cup --title x").exits(0);
    let first = sandbox.out();
    sandbox.convert("--player Bo --prune").exits(2).says(r#"holds --player "Ann" --title "cup" --title "x""#);
    for flags in ["--prune", "--title x --title cup --player Ann --prune"] {
        sandbox.convert(flags).exits(0).says("4 hands in 2 games");
    }
    assert_same(&sandbox.out(), &first);

    sandbox.run("convert in -o all").exits(0);
    sandbox.run("convert in -o all --player Ann").exits(2).says("holds all games");
}

#[test]
fn a_record_too_broken_to_have_a_game_is_reported_under_any_selection() {
    let (sandbox, _) = archive();
    sandbox.write("in/cut.json", "{\"id\":");
    sandbox.convert("--player Ann").exits(1);
    assert_eq!(sandbox.rows("truncated").len(), 1);
}
