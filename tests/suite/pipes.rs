//! Standard input and other pipes as inputs.

use std::fs;
use std::io::Write;
use std::process::{Child, Stdio};

use crate::packing::{self, Database, KINDS, mjlog, records};
use crate::support::{Run, Sandbox, assert_same, converted_files, game, gzip, lines};

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    fs::create_dir_all(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command(arguments.split_whitespace());
    command
        .env("TMPDIR", sandbox.path("tmp"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(sandbox: &Sandbox, child: Child) -> Run {
    let run = child.wait_with_output().unwrap().into();
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
    run
}

fn piped(sandbox: &Sandbox, arguments: &str, bytes: impl AsRef<[u8]>) -> Run {
    let mut child = start(sandbox, arguments);
    child.stdin.take().unwrap().write_all(bytes.as_ref()).unwrap();
    finish(sandbox, child)
}

#[test]
fn bench_measures_each_kind_of_input_from_a_file_or_a_pipe() {
    let sandbox = Sandbox::new();
    Database::open(&sandbox.path("x.db"), true).put("x", Some(lines(&game(0)).as_bytes()));
    let mjai = fs::read(crate::support::fixture("mjai/three-players.jsonl")).unwrap();
    let archives = KINDS.map(|(_, pack)| (pack(&records(0)), 16));
    for (bytes, hands) in archives.into_iter().chain([(sandbox.read("x.db"), 16), (mjai, 1)]) {
        sandbox.write("input", &bytes);
        let flags = "-j 1 --runs 1 --json";
        for run in [
            sandbox.run(&format!("bench input {flags}")),
            piped(&sandbox, &format!("bench - {flags}"), bytes),
        ] {
            let bench: serde_json::Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
            assert_eq!(bench["hands"], hands);
        }
    }
}

#[test]
fn whatever_a_file_may_hold_may_come_through_a_pipe() {
    let sandbox = Sandbox::with(&game(0));
    let expected = converted_files(sandbox.fresh(""));
    Database::open(&sandbox.path("x.db"), true).put("x", Some(lines(&game(0)).as_bytes()));
    let others = [lines(&game(0)).into(), gzip(lines(&game(0)).as_bytes()), sandbox.read("x.db")];
    for bytes in KINDS.map(|(_, pack)| pack(&records(0))).into_iter().chain(others) {
        let _ = fs::remove_dir_all(sandbox.path("out"));
        piped(&sandbox, "convert - -o out", &bytes).exits(0);
        assert_same(&converted_files(sandbox.out()), &expected);
        piped(&sandbox, "check /dev/stdin", &bytes).exits(0).says("16 hands");
        assert_eq!(piped(&sandbox, "url - -", &bytes).exits(0).stdout.lines().count(), 16);
    }
    assert!(piped(&sandbox, "check -", "").exits(1).stdout.contains("error[empty-file] -"));
}

#[test]
fn a_log_is_named_after_its_pipe() {
    let sandbox = Sandbox::new();
    packing::pipe(&sandbox.path("final.xml"), &mjlog());
    let log = crate::support::fixture_json("tenhou/ron.json").to_string();
    piped(&sandbox, "convert final.xml - -o out", log).exits(0);
    assert!(["games/final.json", "games/stdin.json"].iter().all(|path| sandbox.out().contains_key(*path)));
    // Nothing writes to the named pipe now, so opening it again would hang.
    sandbox.run("convert -o out --prune").exits(0).says("2 games up to date");
}

#[test]
fn what_came_through_a_pipe_stays_until_it_is_forgotten() {
    let (sandbox, first) = (Sandbox::with(&game(1)), game(0));
    piped(&sandbox, "convert - -o out", lines(&first[..9])).exits(0);
    piped(&sandbox, "convert - -o out --prune", lines(&first[9..])).exits(0).says("16 hands in 1 game");
    piped(&sandbox, "convert - -o out --prune", "a failed download").exits(1).says("16 hands");
    fs::rename(sandbox.path("out"), sandbox.path("moved")).unwrap();
    sandbox.run("convert in -o moved --prune --force").exits(0).says("32 hands in 2 games");
    fs::rename(sandbox.path("moved"), sandbox.path("out")).unwrap();
    for _ in 0..2 {
        sandbox.convert("--forget - --prune").exits(0);
        assert_same(&sandbox.out(), &sandbox.fresh(""));
    }
}

#[test]
fn a_copy_outlasts_the_store_and_can_still_be_forgotten() {
    for (flags, hands) in [("", "32 hands"), ("--forget -", "16 hands")] {
        let sandbox = Sandbox::with(&game(1));
        piped(&sandbox, "convert - -o out", lines(&game(0))).exits(0);
        fs::remove_file(sandbox.path("out/.paipu/store.sqlite")).unwrap();
        sandbox.convert(flags).exits(0).says(hands);
    }
}

#[test]
fn a_growing_file_that_is_piped_each_night_is_kept_once() {
    let sandbox = Sandbox::new();
    for hands in [5, 5, 16] {
        piped(&sandbox, "convert - -o out", lines(&game(0)[..hands]))
            .exits(0)
            .says("from 1 file")
            .says("0 skipped");
        assert_eq!(fs::read_dir(sandbox.path("out/.paipu/piped")).unwrap().count(), 1);
    }
    piped(&sandbox, "convert - -o out --forget - --prune", lines(&game(1)))
        .exits(0)
        .says("16 hands in 1 game");
    sandbox.run("convert -o out").exits(0).says("16 hands in 1 game");
}

#[test]
fn ctrl_c_ends_the_wait_for_a_pipe() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, "convert - -o out");
    let _open = child.stdin.take();
    while fs::read_dir(sandbox.path("tmp")).unwrap().count() == 0 {
        std::thread::yield_now();
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT)
        .unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(130);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_failed_download_replaces_nothing() {
    let (sandbox, tar) = (Sandbox::new(), packing::tar(&records(0)));
    piped(&sandbox, "convert - -o out", &tar).exits(0);
    let before = sandbox.out();
    for bytes in [&[][..], b"404 Not Found", &tar[..tar.len() / 2]] {
        piped(&sandbox, "convert - --forget - --prune -o out", bytes).exits(2);
        piped(&sandbox, "convert - --forget - -o out", bytes).exits(2).says("keeps what came");
    }
    sandbox.run("convert -o out").says("16 hands in 1 game");
    assert_same(&converted_files(sandbox.out()), &converted_files(before));
}
