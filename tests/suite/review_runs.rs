//! `paipu review`, with a script in mjai-reviewer's place.

use serde_json::json;

use crate::support::{Run, Sandbox, fixture, fixture_json};

/// A converted archive of these games, each with those names.
fn converted(games: &[(&str, [&str; 4])]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, players) in games {
        let mut log =
            fixture_json(if name.starts_with("east") { "broken/east-only.json" } else { "tenhou/ron.json" });
        (log["name"], log["title"]) = (json!(players), json!([name, ""]));
        sandbox.write(format!("in/{name}.json"), log.to_string());
    }
    sandbox.convert("").exits(0);
    sandbox
}

fn review(sandbox: &Sandbox, player: &str, arguments: &[&str]) -> Run {
    let mut command = sandbox.command(["review", "out", "--player", player, "--reviewer"]);
    command.arg(fixture("../tests/suite/mock-reviewer")).args(arguments).output().unwrap().into()
}

fn outcomes(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .csv("reviews")
        .iter()
        .map(|row| format!("{} {} {}", row["file"], row["seat"], row["outcome"]))
        .collect()
}

#[test]
fn each_file_is_reviewed_from_the_players_seat_once() {
    let sandbox = converted(&[
        ("a/x", ["=x", "B", "C", "D"]),
        ("east", ["A", "B", "=x", "D"]),
        ("y", ["A", "B", "C", "D"]),
    ]);
    let arguments = ["--", "-e", "$(touch pwned); *"];
    review(&sandbox, "=x", &arguments).exits(0);
    assert_eq!(outcomes(&sandbox), ["games/east.json 2 reviewed", "review/a/x.json 0 reviewed"]);
    let report = String::from_utf8(sandbox.read("out/reports/east-seat2.html")).unwrap();
    assert_eq!(
        report.lines().skip(4).collect::<Vec<_>>(),
        ["-a", "2", "--no-open", "-e", "$(touch pwned); *"]
    );

    let calls = || sandbox.read("calls").iter().filter(|&&byte| byte == b'\n').count();
    review(&sandbox, "=x", &arguments).exits(0);
    assert_eq!(
        (calls(), outcomes(&sandbox)),
        (2, vec!["games/east.json 2 unchanged".into(), "review/a/x.json 0 unchanged".into()])
    );
    sandbox.write("out/review/a/x.json", "changed");
    review(&sandbox, "=x", &arguments).exits(0);
    sandbox.write("out/reports/east-seat2.html", "cut");
    review(&sandbox, "=x", &arguments).exits(0).says("aside: out/.paipu/edited/reports/east-seat2.html");
    assert_eq!(
        crate::support::tree(&sandbox.path("out/.paipu/edited")).into_values().collect::<Vec<_>>(),
        [b"cut"]
    );
    assert_eq!(calls(), 4);
    review(&sandbox, "=x", &["--", "-e", "akochan"]).exits(0);
    review(&sandbox, "A", &["-j", "2", "--", "--json"]).exits(0);
    assert_eq!((calls(), outcomes(&sandbox).len()), (8, 4));
    assert!(sandbox.path("out/reports/y-seat0.json").is_file());
}

#[test]
fn a_failure_or_a_timeout_stops_no_other_review() {
    let players = ["A", "B", "C", "D"];
    let sandbox = converted(&[
        ("fails", players),
        ("hangs", players),
        ("twins", ["A", "A", "C", "D"]),
        ("works", players),
    ]);
    review(&sandbox, "A", &["--timeout", "2"]).exits(1).says("2 players of this game are named \"A\"");
    assert_eq!(
        outcomes(&sandbox),
        [
            "review/fails.json 0 failed",
            "review/hangs.json 0 timeout",
            "review/twins.json  failed",
            "review/works.json 0 reviewed"
        ]
    );
    assert_eq!(sandbox.csv("reviews")[0]["error"], "Error: failed to review");
    assert_eq!(std::fs::read_dir(sandbox.path("out/reports")).unwrap().count(), 1);
    #[cfg(target_os = "linux")]
    {
        let engine = String::from_utf8(sandbox.read("engine")).unwrap();
        let state = std::fs::read_to_string(format!("/proc/{}/stat", engine.trim())).unwrap_or_default();
        assert!(!state.contains("(sleep) S"), "the engine lives on: {state}");
    }
}

#[test]
fn a_review_that_cannot_start_says_why() {
    let sandbox = converted(&[("x", ["Alice", "B", "C", "D"])]);
    review(&sandbox, "alice", &[])
        .exits(2)
        .says("no game has a player named \"alice\"; names there include [\"Alice\"]");
    review(&sandbox, "B", &["--", "-a", "3"]).exits(2).says("leave out `-a`");
    sandbox.run("review out --player B --reviewer ./nowhere").exits(2).says("install mjai-reviewer");
    sandbox.run("review in --player B").exits(2).says("has no index.csv");
    sandbox.write("out/reviews.csv", "my,own,table");
    review(&sandbox, "B", &[]).exits(2).says("not a table that paipu wrote");
    sandbox.convert("--emit games").exits(0);
    review(&sandbox, "B", &[]).exits(2).says("no review copies");
}

#[test]
fn a_three_player_game_is_left_out_with_the_reason() {
    let sandbox = converted(&[("x", ["A", "B", "C", "D"])]);
    sandbox.write("in/three.json", fixture_json("tenhou/three-players.json").to_string());
    sandbox.convert("").exits(0);
    review(&sandbox, "B", &[]).exits(0).says("Left out 1 game: mjai-reviewer refuses three-player games.");
    assert_eq!(outcomes(&sandbox), ["games/three.json 1 left-out", "review/x.json 1 reviewed"]);
    review(&sandbox, "", &[]).exits(2).says("no game has a player named");
}
