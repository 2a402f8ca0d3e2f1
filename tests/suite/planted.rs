//! The faults that people report in exporters, planted into every hand of sound games.

use paipu::{Code, Emit, Output, convert_bytes};
use serde_json::{Value, json};

use crate::chain::one_hand_a_line;
use crate::real_data::files;
use crate::recount::assert_counted_again;
use crate::riichi_game::whole_game;
use crate::support::{everything, output};

/// Plants a fault into the hand at that place. `None` if the hand has no room for it.
type Plant = fn(&mut Value, usize) -> Option<()>;

const CHAIN: &[Code] =
    &[Code::ScoreChain, Code::DepositChain, Code::RoundChain, Code::HandOrder, Code::FinalScores];

/// Each kind, and the codes that show it.
const KINDS: [(&str, Plant, &[Code]); 8] = [
    ("an overpaid win", overpay, &[Code::WrongPayment]),
    ("the wrong payers", swap_payers, &[Code::WrongPayment]),
    ("an invented yaku", invent_yaku, &[Code::WrongYaku]),
    ("a wrong start score", move_points, &[Code::ScoreChain, Code::FinalScores]),
    ("a wrong deposit", |log, place| add(&mut log["log"][place][0][2], 1), CHAIN),
    ("a wrong honba", |log, place| add(&mut log["log"][place][0][1], 1), CHAIN),
    ("a wrong order", swap_hands, &[Code::HandOrder, Code::RoundChain]),
    ("wrong final scores", move_final_points, &[Code::FinalScores]),
];

fn add(number: &mut Value, amount: i64) -> Option<()> {
    *number = (number.as_i64()? + amount).into();
    Some(())
}

/// The deltas of the first win, its winner, and who pays most.
fn payment(log: &mut Value, place: usize) -> Option<(&mut Value, usize, usize)> {
    let result = &mut log["log"][place][16];
    let winner = result.get(2)?[0].as_u64()? as usize;
    let payer = (0..4).min_by_key(|&seat| result[1][seat].as_i64())?;
    Some((&mut result[1], winner, payer))
}

fn overpay(log: &mut Value, place: usize) -> Option<()> {
    let (deltas, winner, payer) = payment(log, place)?;
    add(&mut deltas[winner], 1000).and(add(&mut deltas[payer], -1000))
}

fn swap_payers(log: &mut Value, place: usize) -> Option<()> {
    let (deltas, winner, payer) = payment(log, place)?;
    let other = (0..4).find(|&seat| seat != winner && deltas[seat] != deltas[payer])?;
    deltas.as_array_mut()?.swap(payer, other);
    Some(())
}

fn invent_yaku(log: &mut Value, place: usize) -> Option<()> {
    log["log"][place][16].get_mut(2)?.as_array_mut()?.push(json!("一盃口(1飜)"));
    Some(())
}

fn move_points(log: &mut Value, place: usize) -> Option<()> {
    let scores = &mut log["log"][place][1];
    add(&mut scores[0], 100).and(add(&mut scores[1], -100))
}

fn swap_hands(log: &mut Value, place: usize) -> Option<()> {
    log["log"].as_array_mut()?.swap(place.checked_sub(1)?, place);
    Some(())
}

fn move_final_points(log: &mut Value, place: usize) -> Option<()> {
    (place == 0).then(|| add(&mut log["sc"][0], 100).and(add(&mut log["sc"][2], -100)))?
}

fn found(text: impl AsRef<[u8]>) -> Vec<Code> {
    let report = convert_bytes("x.json", text.as_ref(), Emit::from_iter([])).report;
    report.into_iter().map(|row| row.violation.code).filter(|&code| code != Code::EastOnly).collect()
}

/// Returns how many faults were planted.
fn assert_each_is_found(name: &str, game: &Value) -> usize {
    let mut planted = 0;
    for place in 0..game["log"].as_array().unwrap().len() {
        for (kind, plant, expected) in KINDS {
            let mut log = game.clone();
            if plant(&mut log, place).is_some() {
                // A win pays the honba and the deposits, so its deltas may show them to be wrong first.
                let shows = |code: &Code| {
                    expected.contains(code) || (expected == CHAIN && *code == Code::WrongPayment)
                };
                for codes in [found(log.to_string()), found(one_hand_a_line(&log))] {
                    assert!(codes.iter().any(shows), "{kind} in hand {place} of {name}: {codes:?}");
                }
                planted += 1;
            }
        }
    }
    planted
}

#[test]
fn each_kind_is_found_in_each_hand() {
    // Four wins have room for three kinds more than the draws.
    assert_eq!(assert_each_is_found("the game", &whole_game()), 4 * 3 + 7 * 3 + 6 + 1);
}

/// The finished games, as mjlog and as Tenhou JSON.
fn real_games() -> impl Iterator<Item = (String, Vec<u8>, Value)> {
    files("tenhou", &[".xml", ".mjlog"]).into_iter().filter_map(|(path, bytes)| {
        let conversion = convert_bytes(&path, &bytes, everything());
        let game = (!conversion.index.is_empty()).then(|| output(&conversion, Output::Games))?;
        game.get("sc").is_some().then_some((path, bytes, game))
    })
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn each_kind_is_found_in_each_hand_of_each_real_game() {
    let counts: Vec<_> = real_games().map(|(path, _, game)| assert_each_is_found(&path, &game)).collect();
    println!("{} faults found in {} games", counts.iter().sum::<usize>(), counts.len());
    assert!(!counts.is_empty());
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn the_outputs_of_real_games_raise_no_false_alarm() {
    for (path, bytes, _) in real_games() {
        for file in
            convert_bytes(&path, &bytes, everything()).files.iter().filter(|file| file.kind != Output::Mjai)
        {
            assert_eq!(found(&file.bytes), [], "{}", file.path);
        }
    }
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn real_games_are_counted_again_from_their_moves() {
    // Games for chips have house rules that only their payments show.
    let is_plain = |game: &Value| game["sc"].as_array().unwrap().len() <= 8;
    real_games()
        .filter(|(.., game)| is_plain(game))
        .for_each(|(path, bytes, _)| assert_counted_again(&path, &bytes));
}

#[test]
#[ignore = "needs PAIPU_REAL_DATA"]
fn real_games_raise_nothing_a_hand_a_line_or_with_a_gap() {
    for (path, _, mut game) in real_games() {
        assert_eq!(found(one_hand_a_line(&game)), [], "{path}");
        game.as_object_mut().unwrap().remove("sc");
        let hands = game["log"].as_array().unwrap().len();
        for gap in (1..hands).flat_map(|start| (start + 1..hands).take(3).map(move |end| start..end)) {
            let mut log = game.clone();
            log["log"].as_array_mut().unwrap().drain(gap.clone());
            assert_eq!(found(log.to_string()), [], "{path} without {gap:?}");
        }
    }
}
