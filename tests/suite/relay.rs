//! Mortal on whole Chinese Official hands, behind `paipu-engine`.

use std::process::Command;

use serde_json::{Value, json};

use crate::engine::{ENGINE, run_command};
use crate::omissions::record;
use crate::review_runs::{columns, review};
use crate::support::{Sandbox, fixture, game, text};

fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

fn draws(events: &[Value]) -> usize {
    events.iter().filter(|event| event["type"] == "tsumo").count()
}

/// A folder with one hand that is won after the 70th draw, and its winner.
fn long_hand() -> (Sandbox, String) {
    let is_long = |source: &Value| {
        let source = record(source);
        draws(&json_lines(&paipu::export::mjai(&source))) > 72
            && !source.hands[0].hand.outcome.wins().is_empty()
    };
    let sandbox = Sandbox::with(&[(0..).flat_map(game).find(is_long).unwrap()]);
    sandbox.convert("").exits(0);
    std::os::unix::fs::symlink(fixture("../tests/suite/mock-mortal"), sandbox.path("mortal")).unwrap();
    let winner = sandbox.csv("index")[0]["winner"].clone();
    (sandbox, winner)
}

#[test]
fn mortal_gets_the_whole_hand_less_fourteen_draws_of_the_others() {
    let (sandbox, player) = long_hand();
    review(&sandbox, &player, "-- -e mortal --mortal-exe mortal --json").exits(0);
    let arguments =
        String::from_utf8(sandbox.read(&format!("out/{}", columns(&sandbox, "report")[0]))).unwrap();
    let engine = std::fs::canonicalize(ENGINE).unwrap().display().to_string();
    assert!(
        arguments.ends_with(&format!("--no-open\n-e\nmortal\n--json\n--mortal-exe\n{engine}\n")),
        "{arguments}"
    );
    let log: Value = serde_json::from_slice(&sandbox.read("last-log")).unwrap();
    assert_eq!(
        (&log["log"][0][1], text(&log["log"][0][16][0])),
        (&json!([25000, 25000, 25000, 25000]), "和了")
    );

    let seat: usize = columns(&sandbox, "seat")[0].parse().unwrap();
    let sent = paipu::export::mjai(&record(&log));
    let mut relay = Command::new(ENGINE);
    relay.arg(seat.to_string()).current_dir(sandbox.path("")).env("PAIPU_LOG", "engines-log");
    relay.env("PAIPU_MORTAL", str::from_utf8(&sandbox.read("relayed-to")).unwrap().trim_end());
    let (status, replies) = run_command(&mut relay, &sent);
    let (sent, told) = (json_lines(&sent), json_lines(&sandbox.read("told")));
    assert_eq!((status, replies.len()), (Some(0), sent.len() + 1));
    assert_eq!(replies[sent.len()]["model_tag"], format!("seat {seat}"));
    assert_eq!((draws(&sent) - draws(&told), sent.len() - told.len()), (14, 14));
    let own = |events: &[Value]| events.iter().filter(|event| event["actor"] == seat).count();
    assert_eq!(own(&told), own(&sent));

    // The reviewer would stop at a move that has no value.
    for (next, reply) in sent[1..].iter().zip(&replies).filter(|(next, _)| next["actor"] == seat) {
        if next["type"] != "tsumo" {
            let has_value = next["type"] == "dahai" && next["pai"] == "1m";
            assert_eq!(reply["meta"]["mask_bits"] != 0, has_value, "{next}");
        }
    }
}

#[test]
fn without_the_relay_the_engine_is_started_directly_on_a_cut_copy() {
    let (sandbox, player) = long_hand();
    review(&sandbox, &player, "--no-relay -- -e mortal --mortal-exe mortal").exits(0);
    let log: Value = serde_json::from_slice(&sandbox.read("last-log")).unwrap();
    assert_eq!((&sandbox.read("relayed-to")[..], text(&log["log"][0][16][0])), (&b"\n"[..], "流局"));
}

#[test]
fn an_engine_of_another_release_is_no_relay() {
    let (sandbox, player) = long_hand();
    let mut options = paipu::batch::review::ReviewOptions::new(player);
    options.arguments =
        ["-e".into(), "mortal".into(), "--mortal-exe".into(), sandbox.path("mortal").into()].into();
    // Each review fails, and only a relayed one names the flag.
    (options.own_engine, options.reviewer) = ("echo".into(), "false".into());
    let reviews = paipu::batch::review::review(sandbox.path("out"), &options, &paipu::batch::Silent).unwrap();
    assert!(!reviews[0].error.contains("--no-relay"));
    options.own_engine = ENGINE.into();
    let reviews = paipu::batch::review::review(sandbox.path("out"), &options, &paipu::batch::Silent).unwrap();
    assert!(reviews[0].error.contains("--no-relay"));
}

#[test]
fn mortal_is_told_of_no_players_25th_discard_but_of_the_hands_end() {
    let longest_river = |events: &[Value]| {
        let river =
            |seat| events.iter().filter(|event| event["type"] == "dahai" && event["actor"] == seat).count();
        (0..4).map(river).max()
    };
    let mut sources = (0..).flat_map(game).map(|source| record(&source));
    let source =
        sources.find(|source| longest_river(&json_lines(&paipu::export::mjai(source))) > Some(24)).unwrap();
    let sandbox = Sandbox::new();
    let mut log: Value = serde_json::from_slice(&paipu::export::tenhou_json(&source)).unwrap();
    log.as_object_mut().unwrap().remove("paipu");
    sandbox.write("log.json", log.to_string());
    let mut relay = Command::new(ENGINE);
    relay.arg("0").current_dir(sandbox.path("")).env("PAIPU_LOG", "log.json");
    relay.env("PAIPU_MORTAL", fixture("../tests/suite/mock-mortal"));
    assert_eq!(run_command(&mut relay, paipu::export::mjai(&source)).0, Some(0));
    let told = json_lines(&sandbox.read("told"));
    assert_eq!((longest_river(&told), text(&told[told.len() - 2]["type"])), (Some(24), "end_kyoku"));
}

/// `MORTAL` is any program that plays as Mortal does with its own rule library.
#[test]
#[ignore = "needs MJAI_REVIEWER and MORTAL"]
fn the_real_reviewer_and_mortal_judge_nearly_all_moves() {
    let sandbox = Sandbox::with(&(0..2).flat_map(game).collect::<Vec<_>>());
    sandbox.convert("").exits(0);
    let [reviewer, mortal] = ["MJAI_REVIEWER", "MORTAL"].map(|name| std::env::var_os(name).expect(name));
    let mut command = sandbox.command(["review", "out", "--reviewer"]);
    command.arg(reviewer);
    for row in sandbox.csv("index") {
        command.args((0..4).map(|seat| format!("--player={}", row[&format!("name{seat}")])));
    }
    command
        .args(["--", "--json", "-e", "mortal", "--mortal-exe"])
        .arg(&mortal)
        .arg("--mortal-cfg")
        .arg(&mortal);
    assert!(command.status().unwrap().success());
    let (mut made, mut judged) = (0, 0);
    for row in sandbox.csv("reviews") {
        let report: Value = serde_json::from_slice(&sandbox.read(&format!("out/{}", row["report"]))).unwrap();
        let events = report["mjai_log"].as_array().unwrap().iter();
        made +=
            events.filter(|event| event["actor"] == report["player_id"] && event["type"] != "tsumo").count();
        let hands = report["review"]["kyokus"].as_array().unwrap().iter();
        let entries = hands.flat_map(|hand| hand["entries"].as_array().unwrap());
        judged += entries.filter(|entry| entry["actual"]["type"] != "none").count();
    }
    assert!(made > 2000 && 100 * judged >= 98 * made, "{judged} of {made}");
}
