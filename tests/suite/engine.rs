//! The real `paipu-engine`.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::Sandbox;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_paipu-engine");
const KONG: u64 = 42;
const WIN: u64 = 43;
const PASS: u64 = 45;

/// The exit status and every line of the answer.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (Option<i32>, Vec<Value>) {
    run_command(Command::new(ENGINE).args(arguments), input)
}

pub fn run_command(engine: &mut Command, input: impl AsRef<[u8]>) -> (Option<i32>, Vec<Value>) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
    let output = engine.stdin(file).output().unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    (output.status.code(), lines.collect())
}

fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

/// Seat 1's answer to the last event.
fn last_reply(flags: &[&str], events: &[Value]) -> Value {
    let (status, replies) = run(&[&["1"], flags].concat(), lines(events));
    assert_eq!((status, replies.len()), (Some(0), events.len() + 1), "{replies:?}");
    replies[events.len() - 1].clone()
}

fn labels(meta: &Value) -> Vec<u64> {
    (0..46).filter(|label| meta["mask_bits"].as_u64().unwrap() >> label & 1 == 1).collect()
}

/// A hand in which only seat 1's tiles are known.
fn start(tiles: &str) -> Value {
    let (own, hidden): (Vec<&str>, _) = (tiles.split(' ').collect(), ["?"; 13]);
    json!({"type": "start_kyoku", "bakaze": "E", "kyoku": 1, "oya": 0, "tehais": [hidden, own, hidden, hidden]})
}

fn draw(actor: usize, tile: &str) -> Value {
    json!({"type": "tsumo", "actor": actor, "pai": tile})
}

fn discard(actor: usize, tile: &str) -> Value {
    json!({"type": "dahai", "actor": actor, "pai": tile, "tsumogiri": true})
}

const TWO_FAN: &str = "2m 3m 4m 6p 6p 6p 3s 4s 5s W W 7s 8s";

#[test]
fn a_win_under_the_minimum_has_a_value_but_is_not_advised() {
    let events = [start(TWO_FAN), draw(0, "?"), discard(0, "9s")];
    let reply = last_reply(&[], &events);
    assert_eq!(labels(&reply["meta"]), [40, WIN, PASS]);
    assert_ne!(reply["type"], "hora");
    assert_eq!(last_reply(&["--minimum-fan", "2"], &events)["type"], "hora");
}

#[test]
fn the_last_tile_counts_only_where_it_is_known() {
    let mut events = vec![start(TWO_FAN)];
    events.extend((0..83).flat_map(|turn| [draw(turn % 4, "N"), discard(turn % 4, "N")]));
    events.extend([draw(3, "?"), discard(3, "9s")]);
    assert_eq!(last_reply(&["--no-flowers"], &events)["type"], "hora");
    let reply = last_reply(&[], &events);
    assert_eq!((&reply["type"], labels(&reply["meta"])), (&json!("none"), vec![WIN, PASS]));

    // Flowers that were never replaced let the hand go on.
    events.extend([draw(0, "?"), discard(0, "W")]);
    let reply = last_reply(&[], &events);
    assert_eq!((&reply["type"], labels(&reply["meta"])), (&json!("none"), vec![41, PASS]));
}

#[test]
fn a_win_or_kong_after_a_call_has_a_value() {
    let chow = json!({"type": "chi", "actor": 1, "target": 0, "pai": "9s", "consumed": ["7s", "8s"]});
    for (tiles, label) in [(TWO_FAN, WIN), ("2m 3m 6p 6p 6p 6p 3s 4s 5s W W 7s 8s", KONG)] {
        let reply = last_reply(&[], &[start(tiles), draw(0, "?"), discard(0, "9s"), chow.clone()]);
        assert_eq!((&reply["type"], labels(&reply["meta"]).last()), (&json!("dahai"), Some(&label)));
    }
}

#[test]
fn a_closed_kong_is_named() {
    let events = [start("N N N 1m 2m 3m 4p 5p 6p 7s 8s 5s 5s"), draw(0, "?"), discard(0, "E"), draw(1, "N")];
    let reply = last_reply(&[], &events);
    assert_eq!((&reply["type"], &reply["consumed"]), (&json!("ankan"), &json!(["N", "N", "N", "N"])));
    assert_eq!((labels(&reply["meta"]["kan_select"]), &reply["meta"]["shanten"]), (vec![30], &json!(0)));
}

#[test]
fn hidden_tiles_change_no_reply() {
    let game = |others: &str, kong: &str| {
        let mut deal = start("1m 2m 4m 6m 3p 4p 7p 2s 5s 6s E E C");
        [0, 2, 3].into_iter().for_each(|seat| deal["tehais"][seat] = json!(vec![others; 13]));
        let kong = json!({"type": "ankan", "actor": 0, "consumed": vec![kong; 4]});
        let indicator = json!({"type": "dora", "dora_marker": others});
        run(
            &["1"],
            lines(&[
                deal,
                draw(0, others),
                kong,
                indicator,
                draw(0, others),
                discard(0, "3m"),
                draw(1, "9s"),
            ]),
        )
    };
    let unseen = game("?", "?");
    assert_eq!((unseen.0, &unseen.1[6]["type"]), (Some(0), &json!("dahai")));
    assert_eq!([game("5m", "5m"), game("5p", "7s")], [unseen.clone(), unseen]);
}

#[test]
fn a_bad_line_gets_an_error_and_play_goes_on() {
    let long = "x".repeat(200_000);
    for (line, words) in [
        (&b"{"[..], "EOF"),
        (b"\xff\xfe", "expected value"),
        (long.as_bytes(), "too long"),
        (br#"{"type":"tsumo","actor":9,"pai":"1m"}"#, "9 is no seat"),
        (br#"{"type":"tsumo","actor":1,"pai":"?"}"#, "own tiles are hidden"),
        (br#"{"type":"tsumo","actor":3,"pai":"1m"}"#, "out of turn"),
        (br#"{"type":"pon","actor":1,"target":0,"pai":"E","consumed":["E","E"]}"#, "has no East"),
        (br#"{"type":"reach","actor":1}"#, "plays Chinese Official"),
    ] {
        let before = lines(&[start(TWO_FAN), draw(0, "?"), discard(0, "E")]);
        let (status, replies) =
            run(&["1"], [before.as_bytes(), line, b"\n", lines(&[draw(1, "N")]).as_bytes()].concat());
        let message = replies[3]["message"].as_str().unwrap();
        assert!(message.starts_with("line 4: ") && message.contains(words), "{message}");
        assert_eq!(
            (status, &replies[3]["type"], &replies[4]["type"]),
            (Some(1), &json!("error"), &json!("dahai"))
        );
    }
    assert_eq!(run(&["4"], ""), (Some(2), Vec::new()));
}

/// Reviews each container that `input` gives from all four seats. The reviewer stops at a move without a value.
fn assert_reviews_finish(input: &Path) {
    let (sandbox, reviewer) =
        (Sandbox::new(), std::env::var_os("MJAI_REVIEWER").expect("MJAI_REVIEWER is not set"));
    sandbox.command(["convert", "-o", "out", "--emit", "games"]).arg(input).output().unwrap();
    let games = crate::support::tree(&sandbox.path("out/games"));
    assert!(!games.is_empty());
    for (name, bytes) in games {
        // The reviewer refuses the name of an East-only game.
        sandbox.write("game.json", String::from_utf8(bytes).unwrap().replace("国標東", "国標南"));
        for seat in ["0", "1", "2", "3"] {
            let run = Command::new(&reviewer)
                .args(["-e", "mortal", "--mortal-exe", ENGINE, "--mortal-cfg", ENGINE, "-a", seat])
                .args(["--json", "-o", "-", "--no-open", "-i"])
                .arg(sandbox.path("game.json"))
                .output()
                .unwrap();
            let said = String::from_utf8_lossy(&run.stderr);
            assert!(
                run.status.success(),
                "{name}, seat {seat}: {:?}",
                said.lines().rev().take(6).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
#[ignore = "needs MJAI_REVIEWER"]
fn the_reviewer_finishes_synthetic_games() {
    let sandbox = Sandbox::new();
    sandbox.run("synth -o in --games 8").exits(0);
    assert_reviews_finish(&sandbox.path("in"));
}

#[test]
#[ignore = "needs MJAI_REVIEWER and PAIPU_REAL_DATA"]
fn the_reviewer_finishes_real_games() {
    assert_reviews_finish(&crate::real_data::folder("tziakcha"));
}
