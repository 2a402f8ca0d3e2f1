//! `paipu review`, with a script in mjai-reviewer's place.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Run, Sandbox, fixture, fixture_json, game};

const PLAYERS: [&str; 4] = ["A", "B", "C", "D"];

/// A converted archive of these riichi games, each with those names. Only seats 0 and 1 get a turn.
fn converted(games: &[(&str, [&str; 4])]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (day, (name, players)) in (1..).zip(games) {
        let mut log =
            fixture_json(if name.starts_with("east") { "broken/east-only.json" } else { "tenhou/ron.json" });
        (log["name"], log["title"]) = (json!(players), json!([name, format!("2026-03-0{day}")]));
        sandbox.write(format!("in/{name}.json"), log.to_string());
    }
    sandbox.convert("").exits(0);
    sandbox
}

/// The arguments are separated by spaces.
fn command(sandbox: &Sandbox, player: &str, arguments: &str) -> Command {
    let mut command = sandbox.command(["review", "out", "--player", player, "--reviewer"]);
    command.arg(fixture("../tests/suite/mock-reviewer")).args(arguments.split_whitespace());
    command
}

pub fn review(sandbox: &Sandbox, player: &str, arguments: &str) -> Run {
    command(sandbox, player, arguments).output().unwrap().into()
}

pub fn columns(sandbox: &Sandbox, names: &str) -> Vec<String> {
    let cells =
        |row: crate::support::Row| names.split(' ').map(|name| &row[name][..]).collect::<Vec<_>>().join(" ");
    sandbox.csv("reviews").into_iter().map(cells).collect()
}

fn outcomes(sandbox: &Sandbox) -> Vec<String> {
    columns(sandbox, "file seat outcome")
}

fn calls(sandbox: &Sandbox) -> usize {
    fs::read_to_string(sandbox.path("calls")).unwrap_or_default().lines().count()
}

/// What the reviewer got for that report, less the file and the report.
fn arguments_of(sandbox: &Sandbox, report: &str) -> Vec<String> {
    String::from_utf8(sandbox.read(&format!("out/{report}")))
        .unwrap()
        .lines()
        .skip(4)
        .map(Into::into)
        .collect()
}

#[test]
fn each_file_is_reviewed_from_the_players_seat_once() {
    let sandbox = converted(&[("a/x", ["=x", "B", "C", "D"]), ("b", ["A", "=x", "C", "D"]), ("y", PLAYERS)]);
    let arguments = "-- -e $(:>pwned);*";
    review(&sandbox, "=x", arguments).exits(0);
    assert_eq!(outcomes(&sandbox), ["games/a/x.json 0 reviewed", "games/b.json 1 reviewed"]);
    assert_eq!(
        arguments_of(&sandbox, "reports/b-seat1.html"),
        ["-a", "1", "--no-open", "-e", "$(:>pwned);*"]
    );

    review(&sandbox, "=x", arguments).exits(0);
    assert_eq!(outcomes(&sandbox), ["games/a/x.json 0 unchanged", "games/b.json 1 unchanged"]);
    assert_eq!(calls(&sandbox), 2);
    let changed = String::from_utf8(sandbox.read("out/games/a/x.json")).unwrap().replace("[29]", "[39]");
    sandbox.write("out/games/a/x.json", changed);
    review(&sandbox, "=x", arguments).exits(0);
    sandbox.write("out/reports/b-seat1.html", "cut");
    review(&sandbox, "=x", arguments).exits(0).says("aside: out/.paipu/edited/reports/b-seat1.html");
    assert_eq!(sandbox.read("out/.paipu/edited/reports/b-seat1.html"), b"cut");
    assert_eq!(calls(&sandbox), 4);
    review(&sandbox, "A", "-j 2 -- -e mortal --json").exits(0);
    assert_eq!((calls(&sandbox), outcomes(&sandbox).len()), (6, 4));
    assert!(sandbox.path("out/reports/y-seat0.json").is_file());

    sandbox.write("out/games/y.json", "changed");
    review(&sandbox, "A", "-- -e mortal").exits(1).says("cannot read games/y.json");
}

#[test]
fn each_engine_and_each_choice_of_hands_keeps_its_own_report() {
    let sandbox = converted(&[("x", PLAYERS)]);
    let runs = [
        ("-- -kE1 -e mortal", "reports/x-seat0-E1.html"),
        ("-- -e mortal", "reports/x-seat0.html"),
        ("-- --engine=akochan", "reports/x-seat0-akochan.html"),
        ("-- -e mortal --mortal-cfg other.toml", "reports/x-seat0-mortal.html"),
        ("-- -veakochan -k s4.1,E1", "reports/x-seat0-E1+S4.1.html"),
    ];
    for (arguments, report) in runs.iter().chain(&runs) {
        review(&sandbox, "A", arguments).exits(0);
        assert_eq!(arguments_of(&sandbox, report)[3..].join(" "), arguments[3..]);
        assert!(columns(&sandbox, "report").contains(&report.to_string()));
    }
    assert_eq!(calls(&sandbox), runs.len());
    assert_eq!(columns(&sandbox, "engine hands"), ["akochan ", "akochan E1,S4.1", "mortal ", "mortal E1"]);
}

#[test]
fn a_file_of_someone_else_keeps_its_name() {
    let sandbox = converted(&[("x", PLAYERS)]);
    sandbox.write("out/reports/x-seat0.html", "mine");
    review(&sandbox, "A", "-- -e mortal").exits(0);
    assert_eq!(columns(&sandbox, "report"), ["reports/x-seat0-mortal.html"]);
    assert_eq!(sandbox.read("out/reports/x-seat0.html"), b"mine");
}

#[test]
fn another_reviewer_engine_configuration_or_model_reviews_again_and_so_does_force() {
    let sandbox = converted(&[("x", PLAYERS)]);
    std::os::unix::fs::symlink(fixture("../tests/suite/mock-reviewer"), sandbox.path("reviewer")).unwrap();
    sandbox.write("mortal/config.toml", "[control]\nstate_file = 'model.pth'\n");
    let run = |flags: &str| {
        sandbox.run(&format!("review out --player A --reviewer ./reviewer {flags}")).exits(0);
        calls(&sandbox)
    };
    let (mortal, akochan) = ("-- -e mortal", "-- -e akochan");
    let mut expected = 2;
    assert_eq!((run(mortal), run(akochan), run(mortal)), (1, 2, 2));
    for (engine, file) in [
        (mortal, "mortal/mortal"),
        (mortal, "mortal/model.pth"),
        (mortal, "mortal/config.toml"),
        (akochan, "akochan/system.exe"),
        (akochan, "akochan/tactics.json"),
    ] {
        sandbox.write(file, "# new");
        expected += 1;
        assert_eq!((run(engine), run(engine)), (expected, expected), "{file}");
    }
    assert_eq!(run("--force -- -e mortal"), expected + 1);

    // A copy by a child process, as a file that this process has open for writing cannot be run.
    let script = "cp reviewer new && echo '# new' >> new && mv new reviewer";
    assert!(
        Command::new("sh").args(["-c", script]).current_dir(sandbox.path("")).status().unwrap().success()
    );
    assert_eq!((run(mortal), run(mortal)), (expected + 2, expected + 2));
    assert_eq!(fs::read_dir(sandbox.path("out/reports")).unwrap().count(), 2);
}

#[test]
fn chinese_official_games_go_to_our_own_engine_unless_another_is_named() {
    let sandbox = Sandbox::with(&game(0)[..1]);
    let mut riichi = fixture_json("tenhou/ron.json");
    sandbox.convert("").exits(0);
    let player = &sandbox.csv("index")[0]["name0"];
    riichi["name"][0] = json!(player);
    sandbox.write("in/riichi.json", riichi.to_string());
    sandbox.convert("").exits(0);

    review(&sandbox, player, "-- --json")
        .exits(0)
        .says("Skipped 1 file: paipu's engine plays only Chinese Official");
    let engine = fs::canonicalize(env!("CARGO_BIN_EXE_paipu-engine")).unwrap().display().to_string();
    assert_eq!(
        arguments_of(&sandbox, &columns(&sandbox, "report").concat())[3..],
        ["--engine", "mortal", "--mortal-exe", &engine, "--mortal-cfg", &engine, "--json"]
    );
    // It is the same engine when it is named, so its report is replaced.
    command(&sandbox, player, "-- --json -e mortal --mortal-exe").arg(&engine).output().unwrap();
    assert_eq!(columns(&sandbox, "engine"), ["paipu", "paipu"]);
    assert_eq!((calls(&sandbox), fs::read_dir(sandbox.path("out/reports")).unwrap().count()), (2, 1));

    let mut options = paipu::batch::review::ReviewOptions::new(player);
    options.own_engine = "no-such-engine".into();
    let error =
        paipu::batch::review::review(sandbox.path("out"), &options, &paipu::batch::Silent).unwrap_err();
    assert!(error.to_string().starts_with("cannot find no-such-engine beside paipu"), "{error}");
}

#[test]
fn what_cannot_be_reviewed_is_skipped_with_the_reason() {
    let sandbox = converted(&[("east", PLAYERS), ("x", PLAYERS)]);
    sandbox.write("in/three.json", fixture_json("tenhou/three-players.json").to_string());
    sandbox.convert("").exits(0);
    let reasons = |player, arguments| {
        review(&sandbox, player, arguments)
            .exits(0)
            .says("Skipped 1 file: mjai-reviewer refuses three-player");
        let rows = columns(&sandbox, "outcome error");
        fs::remove_file(sandbox.path("out/reviews.csv")).unwrap();
        [rows[0].clone(), rows[2].clone()]
    };
    let east_only = "skipped Mortal refuses East-only games; akochan takes them";
    assert_eq!(reasons("B", "-- -e mortal"), [east_only, "reviewed "]);
    assert_eq!(reasons("B", "-- -e akochan"), ["reviewed "; 2]);
    assert_eq!(reasons("B", "-- -e mortal -k E2"), [east_only, "skipped no hand of the file matches -k"]);
    assert_eq!(
        reasons("C", "-- -e mortal")[1],
        "skipped the player makes no decision that the engine can judge"
    );
    assert_eq!(calls(&sandbox), 3);
    review(&sandbox, "", "").exits(2).says("no game matches");
}

#[test]
fn the_selection_picks_games_and_each_named_player_is_reviewed() {
    let sandbox = converted(&[("x", PLAYERS), ("y", ["B", "Erin", "C", "D"]), ("z", PLAYERS)]);
    review(&sandbox, "A", "--player Erin --player B --until 2026/3/2 -- -e mortal").exits(0);
    assert_eq!(
        columns(&sandbox, "file player"),
        ["games/x.json A", "games/x.json B", "games/y.json B", "games/y.json Erin"]
    );
    // The rows of the games that are not selected stay.
    review(&sandbox, "A", "--game z -- -e mortal").exits(0).says("Reviewed 1 file; 0 reviewed already");
    review(&sandbox, "B", "--title Y -- -e mortal").exits(0).says("Reviewed 0 files; 1 reviewed already");
    assert_eq!(outcomes(&sandbox).len(), 5);

    review(&sandbox, "A", "--player erin").exits(2).says(r#"nearest players to "erin" are ["Erin""#);
    review(&sandbox, "A", "--since 2027").exits(2).says("the games are from 2026-03-01 to 2026-03-03");
    sandbox.run("review out --game x").exits(2).says("--player");
}

#[test]
fn a_failure_or_a_timeout_stops_no_other_review() {
    let sandbox = converted(&[
        ("fails", PLAYERS),
        ("hangs", PLAYERS),
        ("twins", ["A", "A", "C", "D"]),
        ("works", PLAYERS),
    ]);
    review(&sandbox, "A", "--timeout 3 -- -e mortal").exits(1).says("2 players of this game are named \"A\"");
    assert_eq!(columns(&sandbox, "seat outcome"), ["0 failed", "0 timeout", " failed", "0 reviewed"]);
    assert_eq!(
        columns(&sandbox, "error")[..2],
        ["Error: failed to review | Caused by: | unexpected event", "timed out after 3 s: loading the model"]
    );
    assert_eq!(fs::read_dir(sandbox.path("out/reports")).unwrap().count(), 1);
    #[cfg(target_os = "linux")]
    wait_for_the_end_of_the_reviewer(&sandbox);
}

/// Gives up before the reviewer that hangs ends by itself.
#[cfg(target_os = "linux")]
fn wait_until(is_done: impl Fn() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
    assert!((0..1500).any(|_| (pause(), is_done()).1));
}

#[cfg(target_os = "linux")]
fn wait_for_the_end_of_the_reviewer(sandbox: &Sandbox) {
    for process in String::from_utf8(sandbox.read("running")).unwrap().split_whitespace() {
        let state = || fs::read_to_string(format!("/proc/{process}/stat")).ok();
        wait_until(|| state().is_none_or(|state| state.contains(") Z ")));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_reviewer_outlives_a_paipu_that_is_ended_or_suspended() {
    for (signal, timeout) in [("TERM", 600), ("HUP", 600), ("KILL", 600), ("STOP", 3)] {
        let sandbox = converted(&[("hangs", PLAYERS)]);
        let mut paipu = command(&sandbox, "A", &format!("-q --timeout {timeout} -- -e mortal"));
        let mut paipu = paipu.stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_until(|| sandbox.path("running").exists());
        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", paipu.id())]).status().unwrap();
        wait_for_the_end_of_the_reviewer(&sandbox);
        paipu.kill().and_then(|()| paipu.wait()).unwrap();
    }
}

#[test]
fn wrong_arguments_stop_the_run_once() {
    let sandbox = converted(&[("x", PLAYERS), ("y", PLAYERS)]);
    review(&sandbox, "A", "-- -e mortal --bogus").exits(2).says("unexpected argument '--bogus' found\n");
    review(&sandbox, "A", "-- --mortal-exe /no/mortal").exits(2).says("does it exist?");
    review(&sandbox, "A", "-- -k E5").exits(2).says("-k has \"E5\"");
    for (arguments, flag) in [
        ("-a 3", "-a"),
        ("-a1", "-a"),
        ("-vox", "-o"),
        ("--out-file=x", "--out-file"),
        ("--tenhou-out in/x.json", "--tenhou-out"),
        ("--mjai-out=x", "--mjai-out"),
        ("--help", "--help"),
    ] {
        review(&sandbox, "A", &format!("-- {arguments}")).exits(2).says(&format!("leave out `{flag}`"));
    }
    assert_eq!(calls(&sandbox), 2);
}

#[test]
fn a_review_that_cannot_start_says_why() {
    let sandbox = converted(&[("x", PLAYERS)]);
    sandbox
        .run("review out --player B --reviewer ./nowhere -- -e mortal")
        .exits(2)
        .says("install mjai-reviewer");
    sandbox.run("review in --player B").exits(2).says("has no index.csv");
    sandbox.write("out/reviews.csv", "my,own,table");
    review(&sandbox, "B", "").exits(2).says("not a table that paipu wrote");
    sandbox.convert("--emit mjai").exits(0);
    review(&sandbox, "B", "").exits(2).says("no files to review");
}
