//! Runs that are killed, interrupted, doubled or out of room.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Run, Sandbox, assert_same, game, text, tree};

const GAMES: usize = 150;

fn archive() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("synth -o in --games {GAMES}")).exits(0);
    sandbox
}

/// Starts a conversion, and freezes it once `is_there`. `None` if it has ended before that.
fn frozen(sandbox: &Sandbox, flags: &str, is_there: impl Fn() -> bool) -> Option<Child> {
    let mut child = sandbox
        .command(format!("convert in -o out {flags}").split_whitespace())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It runs only in short slices, so that a busy machine cannot let it slip past.
    while child.try_wait().unwrap().is_none() {
        signal(&child, Signal::STOP);
        if is_there() {
            return Some(child);
        }
        signal(&child, Signal::CONT);
        std::thread::sleep(Duration::from_micros(300));
    }
    None
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn games_written(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("out/hands")).map_or(0, Iterator::count)
}

fn kill(child: Option<Child>) -> bool {
    child.is_some_and(|mut child| child.kill().and_then(|()| child.wait()).unwrap().code().is_none())
}

#[test]
fn a_killed_run_leaves_only_whole_files_and_carries_on() {
    let sandbox = archive();
    let expected = sandbox.fresh("");
    let mut points = fastrand::Rng::with_seed(1);
    let mut kills = usize::from(kill(frozen(&sandbox, "", || sandbox.path("out/.paipu/records").exists())));
    let mut written = 0;
    for _ in 0..6 {
        written += points.usize(1..GAMES / 7);
        kills += usize::from(kill(frozen(&sandbox, "", || games_written(&sandbox) >= written)));
        assert!(sandbox.out().iter().all(|(path, bytes)| expected.get(path) == Some(bytes)));
    }
    assert!(kills >= 3);
    let modified = |path: &String| fs::metadata(sandbox.path("out").join(path)).unwrap().modified().unwrap();
    let done: Vec<_> = sandbox
        .out()
        .into_keys()
        .filter(|path| path.contains('/'))
        .map(|path| (modified(&path), path))
        .collect();
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &expected);
    assert!(done.iter().all(|(time, path)| modified(path) == *time));
    assert_eq!(
        tree(&sandbox.path("out/.paipu")).into_keys().collect::<Vec<_>>(),
        ["convert.lock", "records", "store.sqlite"]
    );
}

#[test]
fn a_killed_rerun_leaves_the_last_tables_whole() {
    let sandbox = archive();
    sandbox.convert("--emit games").exits(0);
    let index = sandbox.read("out/index.csv");
    assert!(kill(frozen(&sandbox, "-j 1", || games_written(&sandbox) > 0)));
    assert_eq!(sandbox.read("out/index.csv"), index);
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn a_second_run_is_refused_and_ctrl_c_says_how_to_go_on() {
    let sandbox = archive();
    let first = frozen(&sandbox, "-j 1", || sandbox.path("out/.paipu/records").exists()).unwrap();
    sandbox.convert("").exits(2).says("another paipu is at work");
    signal(&first, Signal::INT);
    signal(&first, Signal::CONT);
    Run::from(first.wait_with_output().unwrap()).exits(130).says("same command again");
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn a_failed_write_names_its_path_and_the_next_run_recovers() {
    let records = game(0);
    let sandbox = Sandbox::with(&records);
    let mut limited = Command::new("sh");
    limited.current_dir(sandbox.path("")).args([
        "-c",
        "ulimit -f 2; exec \"$0\" convert in -o out",
        env!("CARGO_BIN_EXE_paipu"),
    ]);
    Run::from(limited.output().unwrap()).exits(2).says("cannot write out/");

    let obstacle = format!("out/review/{}-S.json", text(&records[0]["belongs"]));
    fs::create_dir_all(sandbox.path(&obstacle)).unwrap();
    sandbox.convert("").exits(2).says(&format!("cannot write {obstacle}"));
    assert!(!sandbox.path("out/index.csv").exists());
    fs::remove_dir(sandbox.path(&obstacle)).unwrap();
    sandbox.convert("").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}
