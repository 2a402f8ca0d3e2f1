//! A review gives the advice that the engine gives on the record itself.

use std::process::Command;

use paipu::advice::advise;
use paipu::model::{Action, Event, Hand};
use paipu::rules::Position;
use serde_json::{Value, json};

use crate::engine::{ENGINE, run_command};
use crate::omissions::record;
use crate::review_runs::review;
use crate::support::{Sandbox, game, text};

fn is_sent(event: &Event) -> bool {
    !matches!(event.action, Action::Flower { .. } | Action::FalseWin | Action::Win)
}

fn sorted(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_by(|a, b| b.total_cmp(a));
    values.dedup();
    values
}

/// The values of the player's choices. Replacing a flower is none that the reviewer can show.
#[derive(Debug)]
struct Due {
    values: Vec<f32>,
    flowers: usize,
}

impl Due {
    /// A flower may be shown as a tile that is held too, and then the two discards share one value.
    fn is_met_by(&self, found: &[f32]) -> bool {
        found.iter().all(|value| self.values.contains(value))
            && found.len() + self.flowers >= self.values.len()
    }
}

/// What is due after each move that mjai has.
fn expected(source: &Value, player: &str) -> Vec<Due> {
    let source = record(source);
    let seat = paipu::model::Seat::ALL.into_iter().find(|&seat| source.header.names[seat] == player).unwrap();
    let hand = &source.hands[0].hand;
    let mut position = Position::new(hand, source.header.rules);
    let values = |events: &[Event]| {
        events
            .iter()
            .filter(|event| event.action != Action::Win)
            .for_each(|&event| position.play(event).unwrap());
        let mut ranked = advise(&position, seat);
        ranked.retain(|advice| !matches!(advice.action, Some(Action::Flower { .. })));
        let values = sorted(ranked.iter().map(|advice| advice.value).collect());
        let flowers = position.player(seat).tiles().filter(|tile| tile.is_flower()).count();
        Due { values, flowers: if position.phase().offer().is_none() { flowers } else { 0 } }
    };
    hand.events.chunk_by(|_, next| !is_sent(next)).map(values).collect()
}

/// The engine's replies to the moves of the log that `paipu review` has given to the reviewer.
fn replies(sandbox: &Sandbox, player: &str) -> Vec<Value> {
    let log: Value = serde_json::from_slice(&sandbox.read("last-log")).unwrap();
    let seat = log["name"].as_array().unwrap().iter().position(|name| name == player).unwrap();
    let events = paipu::export::mjai(&record(&log));
    let mut engine = Command::new(ENGINE);
    engine.arg(seat.to_string()).env("PAIPU_LOG", sandbox.path("engines-log"));
    let (status, replies) = run_command(&mut engine, &events);
    assert_eq!(status, Some(0), "{replies:?}");
    let events = serde_json::Deserializer::from_slice(&events).into_iter::<Value>().map(Result::unwrap);
    let is_move = |event: &Value| event.get("actor").is_some() && event["type"] != "hora";
    events.zip(replies).filter(|(event, _)| is_move(event)).map(|(_, reply)| reply).collect()
}

fn values(reply: &Value) -> Vec<f32> {
    let lists = [&reply["meta"]["q_values"], &reply["meta"]["kan_select"]["q_values"]];
    let values = lists.into_iter().filter_map(Value::as_array).flatten();
    sorted(values.map(|value| value.as_f64().unwrap() as f32).collect())
}

/// The round of a synthetic game in which `find` picks a move, that hand's place in it, and who moves.
fn round_with(find: impl Fn(&Hand) -> Option<&Event>) -> (Vec<Value>, usize, String) {
    let in_game = |records: Vec<Value>| {
        (0..records.len()).find_map(|index| {
            let source = record(&records[index]);
            let player = source.header.names[find(&source.hands[0].hand)?.seat].clone();
            Some((records[index / 4 * 4..][..4].to_vec(), index % 4, player))
        })
    };
    (0..).map(game).find_map(in_game).unwrap()
}

fn false_win(hand: &Hand) -> Option<&Event> {
    hand.events.iter().find(|event| event.action == Action::FalseWin)
}

fn discarded_flower(hand: &Hand) -> Option<&Event> {
    hand.events.iter().find(|event| matches!(event.action, Action::Discard { tile, .. } if tile.is_flower()))
}

fn flower_after_call(hand: &Hand) -> Option<&Event> {
    let is_it = |[call, next]: &&[Event; 2]| {
        call.action.call().is_some() && matches!(next.action, Action::Flower { .. })
    };
    hand.events.array_windows().find(is_it).map(|[call, _]| call)
}

#[test]
fn false_wins_flowers_and_the_minimum_reach_the_engine_whichever_hand_is_chosen() {
    let finds: [fn(&Hand) -> Option<&Event>; 3] = [false_win, discarded_flower, flower_after_call];
    for (find, (minimum, emit)) in finds.into_iter().zip([(8, "games"), (6, "hands,review"), (1, "games")]) {
        let (mut records, place, player) = round_with(find);
        records.iter_mut().for_each(|record| record["step"]["g"]["l"] = json!(minimum));
        let sandbox = Sandbox::with(&records);
        sandbox.convert(&format!("--emit {emit}")).exits(0);
        let hand = &sandbox.csv("index")[place]["hand"];
        let run = review(&sandbox, &player, &format!("-- -k {hand}")).exits(0).says("Reviewed 1 file");
        assert!(!run.stderr.contains("convert again"));
        let found: Vec<_> = replies(&sandbox, &player).iter().map(values).collect();
        let due = expected(&records[place], &player);
        assert_eq!(found.len(), due.len());
        due.iter().zip(found).for_each(|(due, found)| assert!(due.is_met_by(&found), "{due:?} {found:?}"));
    }
}

#[test]
fn a_win_that_the_minimum_forbids_has_the_lowest_value() {
    let (mut records, place, player) =
        round_with(|hand| hand.events.last().filter(|_| !hand.outcome.wins().is_empty()));
    records[place]["step"]["g"]["l"] = json!(300);
    let sandbox = Sandbox::with(&records[place..=place]);
    sandbox.convert("").exits(0);
    review(&sandbox, &player, "").exits(0);
    let last = replies(&sandbox, &player).pop().unwrap();
    assert!(last["type"] != "hora" && last["meta"]["mask_bits"].as_u64().unwrap() >> 43 & 1 == 1, "{last}");
}

#[test]
fn a_container_of_an_earlier_release_is_reviewed_and_converting_again_renews_only_our_engines_report() {
    let (records, _, player) = round_with(false_win);
    let sandbox = Sandbox::with(&records);
    sandbox.convert("").exits(0);
    let path = format!("out/{}", sandbox.csv("index")[0]["game_file"]);
    let mut container: Value = serde_json::from_slice(&sandbox.read(&path)).unwrap();
    container.as_object_mut().unwrap().shift_remove("paipu").unwrap();
    sandbox.write(&path, container.to_string());
    review(&sandbox, &player, "").exits(0).says("Reviewed 1 file").says("convert again");
    assert!(replies(&sandbox, &player).iter().any(|reply| reply["type"] == "dahai"));
    review(&sandbox, &player, "-- -e mortal").exits(0).says("Reviewed 1 file");
    review(&sandbox, &player, "-- -e akochan").exits(0).says("Reviewed 1 file");

    sandbox.convert("").exits(0);
    review(&sandbox, &player, "").exits(0).says("Reviewed 1 file");
    review(&sandbox, &player, "-- -e mortal").exits(0).says("Reviewed 0 files");
    review(&sandbox, &player, "-- -e akochan").exits(0).says("Reviewed 0 files");
}

#[test]
fn the_engine_refuses_a_log_of_other_hands() {
    let sandbox = Sandbox::new();
    sandbox.write("log.json", paipu::export::tenhou_json(&record(&game(0)[0])));
    let run = |log: &str| {
        let events = paipu::export::mjai(&record(&game(1)[0]));
        run_command(Command::new(ENGINE).arg("0").env("PAIPU_LOG", sandbox.path(log)), events)
    };
    let (status, replies) = run("log.json");
    assert!(status == Some(1) && text(&replies[1]["message"]).contains("PAIPU_LOG"), "{}", replies[1]);
    assert_eq!(run("missing.json"), (Some(2), Vec::new()));
}

/// Each decision of the real reviewer's reports must be one of the record, with the same values.
fn assert_reports_have_the_records_advice(records: &[Value]) {
    let sandbox = Sandbox::with(records);
    sandbox.convert("").exits(0);
    let index = sandbox.csv("index");
    let mut command = sandbox.command(["review", "out", "--reviewer"]);
    command.arg(std::env::var_os("MJAI_REVIEWER").expect("MJAI_REVIEWER is not set"));
    for row in &index {
        command.args((0..4).map(|seat| format!("--player={}", row[&format!("name{seat}")])));
    }
    assert!(command.args(["--", "--json"]).status().unwrap().success());
    for review in sandbox.csv("reviews") {
        let report: Value =
            serde_json::from_slice(&sandbox.read(&format!("out/{}", review["report"]))).unwrap();
        let rows = index.iter().filter(|row| row["game_file"] == review["file"]);
        for (row, hand) in rows.zip(report["review"]["kyokus"].as_array().unwrap()) {
            let source = records.iter().find(|record| record["id"] == row["record"]).unwrap();
            let mut due = expected(source, &review["player"]).into_iter();
            for entry in hand["entries"].as_array().unwrap() {
                let details = entry["details"].as_array().unwrap().iter();
                let found =
                    sorted(details.map(|detail| detail["q_value"].as_f64().unwrap() as f32).collect());
                assert!(
                    due.any(|due| due.is_met_by(&found)),
                    "{} as {}: {entry}",
                    row["record"],
                    review["player"]
                );
            }
        }
    }
}

#[test]
#[ignore = "needs MJAI_REVIEWER"]
fn the_real_reviewer_gives_the_records_advice_on_synthetic_games() {
    assert_reports_have_the_records_advice(&(0..4).flat_map(game).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs MJAI_REVIEWER and PAIPU_REAL_DATA"]
fn the_real_reviewer_gives_the_records_advice_on_real_games() {
    let files = crate::real_data::files("tziakcha", &[".json"]).into_values();
    let records: Vec<Value> = files.map(|bytes| serde_json::from_slice(&bytes).unwrap()).collect();
    assert_reports_have_the_records_advice(&records);
}
