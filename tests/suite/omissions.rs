//! The key `paipu`, by which a container has the flowers, false wins and minimum of its records.

use paipu::model::{Action, Event, Hand, Rules};
use paipu::record::Record;
use paipu::{Output, read_records};
use serde_json::{Value, json};

use crate::support::{Sandbox, codes, convert, fixture_json, game, output};

pub fn record(document: &Value) -> Record {
    read_records("x.json", document.to_string().as_bytes()).next().unwrap()
}

/// The moves by their seat's place after the dealer, and the tiles that each was dealt.
fn play(hand: &Hand) -> Vec<String> {
    let moves = hand.events.iter().filter(|event| event.action != Action::Win);
    let describe = |Event { seat, action }: &Event| match action {
        Action::Meld(_) => format!("{} {action}", seat.turns_after(hand.dealer)),
        _ => format!("{} {action:?}", seat.turns_after(hand.dealer)),
    };
    let dealt = (0..4).map(|turns| hand.dealer.plus(turns)).map(|seat| {
        let tiles = paipu::model::Tile::sorted(hand.deal[seat]);
        format!("{tiles:?} {} {}", hand.penalties[seat], hand.outcome.deltas()[seat])
    });
    dealt.chain(moves.map(describe)).collect()
}

#[test]
fn a_container_is_read_back_as_the_hands_that_were_played() {
    let (mut false_wins, mut discarded_flowers) = (0, 0);
    for records in (0..12).map(game) {
        let conversion = convert(json!(records));
        let containers = conversion.files.iter().filter(|file| file.kind == Output::Games);
        for (file, records) in containers.zip(records.chunks(4)) {
            let container = read_records("x.json", &file.bytes[..]).next().unwrap();
            assert_eq!(container.hands.len(), 4);
            for (again, source) in container.hands.iter().zip(records.iter().map(record)) {
                assert_eq!(play(&again.hand), play(&source.hands[0].hand));
                assert_eq!(container.header.rules, source.header.rules);
                for event in &again.hand.events {
                    false_wins += usize::from(event.action == Action::FalseWin);
                    discarded_flowers +=
                        usize::from(matches!(event.action, Action::Discard { tile, .. } if tile.is_flower()));
                }
            }
            assert!(paipu::export::tenhou_json(&container) == file.bytes, "{}", file.path);
        }
    }
    assert!(false_wins > 0 && discarded_flowers > 0);
}

#[test]
fn the_tables_minimum_is_kept_and_checked() {
    let mut source =
        game(0).into_iter().find(|record| record["step"]["b"].as_u64().unwrap() & 15 != 0).unwrap();
    source["step"]["g"]["l"] = 300.into();
    let container = output(&convert(&source), Output::Games);
    assert_eq!(container["paipu"][0]["minimum"], 300);
    assert!(matches!(record(&container).header.rules, Rules::Mcr(rules) if rules.minimum_fan == 300));
    assert!(codes(&convert(&container)).contains(&"fan-minimum"));
}

#[test]
fn a_container_with_the_key_is_still_held_against_its_consumers_limits() {
    let mut source = (0..).flat_map(game).find(|source| record(source).hands[0].hand.kans() > 4).unwrap();
    source["step"]["p"][0]["s"] = (-300).into();
    let container = output(&convert(&source), Output::Games);
    assert_eq!(codes(&convert(&container)), ["negative-score", "editor-limit"]);
}

#[test]
fn only_containers_and_hand_files_have_the_key() {
    let sandbox = Sandbox::with(&[fixture_json("broken/false-win.json")]);
    sandbox.convert("").exits(0);
    for (path, bytes) in sandbox.out().into_iter().filter(|(path, _)| path.ends_with(".json")) {
        let log: Value = serde_json::from_slice(&bytes).unwrap();
        assert_eq!(log["paipu"][0]["false_wins"].is_array(), !path.starts_with("review/"), "{path}");
    }
    let link = sandbox.run("url in").exits(0).stdout;
    assert!(link.contains("%22log%22") && !link.contains("paipu"));
    assert_eq!(sandbox.run("url out/games").exits(0).stdout, link);
}

#[test]
fn a_key_that_does_not_fit_is_left_out_with_a_warning() {
    let container = output(&convert(json!(game(0)[..4])), Output::Games);
    let first = container["paipu"][0]["flowers"][0].clone();
    let mut with_fifth_seat = container["paipu"][0].clone();
    with_fifth_seat["false_wins"] = json!([[60, 4]]);
    for (pointer, value) in [
        ("/paipu", json!("text")),
        ("/paipu/3/hand", json!("S1")),
        ("/paipu/1/moves", json!(7)),
        ("/paipu/0/flowers/0", json!([9999, 0])),
        ("/paipu/0/flowers/0", json!([0, 8])),
        ("/paipu/0/flowers/0", json!([60, 0, 55])),
        ("/paipu/0/flowers/1", first),
        ("/paipu/0", with_fifth_seat),
    ] {
        let mut edited = container.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        let conversion = convert(&edited);
        assert_eq!(codes(&conversion)[0], "field-defaulted", "{pointer}");
        let written = output(&conversion, Output::Games);
        assert_eq!((&written["log"], written.get("paipu")), (&container["log"], None));
    }

    // The other hands do not depend on one that is taken out.
    let mut shorter = container;
    shorter["log"].as_array_mut().unwrap().remove(1);
    let written = output(&convert(&shorter), Output::Games);
    shorter["paipu"].as_array_mut().unwrap().remove(1);
    assert_eq!(written, shorter);
}

/// The first win's details in a container of four hands.
fn first_win(container: &mut Value) -> &mut Value {
    let mut results = container["log"].as_array_mut().unwrap().iter_mut().map(|hand| &mut hand[16]);
    &mut results.find(|result| result[0] == "和了").unwrap()[2]
}

#[test]
fn a_fan_name_that_paipu_does_not_know_is_kept_at_the_cost_of_the_key() {
    let mut container = output(&convert(json!(game(0)[..4])), Output::Games);
    first_win(&mut container)[4] = "無字(1飜)".into();
    let conversion = convert(&container);
    assert_eq!(codes(&conversion), ["field-defaulted"]);
    assert_eq!(output(&conversion, Output::Games)["log"], container["log"]);
}

#[test]
fn a_key_whose_numbers_a_data_frame_has_saved_is_the_same_key() {
    fn with_fractions(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(with_fractions).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), with_fractions(value))).collect()
            }
            value => value.as_f64().map_or(value.clone(), Value::from),
        }
    }
    let container = output(&convert(fixture_json("broken/false-win.json")), Output::Games);
    let mut saved = container.clone();
    saved["paipu"] = with_fractions(&container["paipu"]);
    assert!(saved.to_string().contains(".0,"));
    assert_eq!(output(&convert(&saved), Output::Games), container);
}

#[test]
fn a_containers_false_win_is_reported_as_its_records_is() {
    let container = output(&convert(fixture_json("broken/false-win.json")), Output::Games);
    assert!(codes(&convert(&container)).contains(&"false-win"));
}

#[test]
fn a_malformed_hand_costs_the_others_nothing() {
    let mut container = output(&convert(json!(game(0)[..4])), Output::Games);
    container["log"][1][4][0] = 99.into();
    let conversion = convert(&container);
    assert_eq!(codes(&conversion), ["unknown-tile"]);
    container["paipu"].as_array_mut().unwrap().remove(1);
    assert_eq!(output(&conversion, Output::Games)["paipu"], container["paipu"]);
}

#[test]
fn a_container_without_the_key_is_a_copy_of_the_one_with_it() {
    let false_win = fixture_json("broken/false-win.json");
    for records in [json!(game(0)[..4]), json!([false_win])] {
        let whole = output(&convert(records), Output::Games);
        let mut bare = whole.clone();
        bare.as_object_mut().unwrap().remove("paipu");
        let files = [("a.json", bare.to_string()), ("b.json", whole.to_string())];
        let conversion = paipu::convert_files(&files, paipu::Emit::default());
        assert!(codes(&conversion).contains(&"duplicate"));
        assert_eq!(output(&conversion, Output::Games), whole);
        assert_eq!(conversion.index.len(), whole["log"].as_array().unwrap().len());
    }
}
