//! The chain between the hands of a riichi game.

use paipu::{Output, convert_bytes};
use serde_json::{Value, json};

use crate::riichi_game::{rows, whole_game};
use crate::support::{codes, convert, everything, fixture_json, lines, output};

/// The game with only these hands, in this order.
fn selected(game: &Value, places: impl IntoIterator<Item = usize>) -> Value {
    let mut log = game.clone();
    log["log"] = places.into_iter().map(|place| game["log"][place].clone()).collect();
    log
}

/// One document for each hand, as the editor saves a game. The last has the standings, if the game has any.
pub fn one_hand_a_line(game: &Value) -> String {
    let hands = game["log"].as_array().unwrap().len();
    let mut documents: Vec<_> = (0..hands).map(|place| selected(game, [place])).collect();
    documents[..hands - 1].iter_mut().for_each(|document| _ = document.as_object_mut().unwrap().remove("sc"));
    lines(&documents)
}

fn message(log: &Value) -> String {
    let report = convert(log).report;
    assert_eq!(report.len(), 1, "{report:#?}");
    format!("{}: {}", report[0].violation.location, report[0].violation.message)
}

#[test]
fn any_selection_of_hands_is_sound() {
    let game = whole_game();
    for choice in 1..1 << 7 {
        let mut log = selected(&game, (0..7).filter(|place| choice >> place & 1 == 1));
        // Standings claim the whole game, so a last draw then has to bear out its own honba.
        if choice >> 2 == 0b10 {
            log.as_object_mut().unwrap().remove("sc");
        }
        assert_eq!(rows(&log), [""; 0], "{choice:07b}");
        assert_eq!(rows(one_hand_a_line(&log)), [""; 0], "{choice:07b}");
    }
}

#[test]
fn a_gap_must_keep_the_tables_total() {
    let mut log = selected(&whole_game(), [0, 5]);
    log.as_object_mut().unwrap().remove("sc");
    log["log"][1][1][0] = 28500.into();
    assert_eq!(message(&log), "log[1][1]: the scores and deposits add up to 101000, but in E1 to 100000");
}

#[test]
fn a_wrong_start_is_one_row() {
    let mut log = whole_game();
    log["log"][4][1] = json!([21500, 27500, 27000, 23000]);
    assert_eq!(
        message(&log),
        "log[4][1]: 東 starts at 21500, but ended E1.3 at 27500; B starts at 27500, but ended E1.3 at 21500"
    );
}

#[test]
fn deposits_come_only_from_riichi() {
    let mut log = whole_game();
    log["log"][3][0][2] = 3.into();
    assert_eq!(
        message(&log),
        "log[3][0]: found 3 deposits, but E1.2 left 1: it had 1, and 0 riichi added to them"
    );
}

#[test]
fn a_riichi_discard_that_is_ronned_pays_no_deposit() {
    let mut log = whole_game();
    (log["log"][1][0][2], log["log"][1][1][1]) = (1.into(), 22500.into());
    assert_eq!(rows(&log), ["score-chain E1.1", "deposit-chain E1.1"]);
    let message = &convert(&log).report[0].violation.message;
    assert_eq!(
        message,
        "B starts at 22500, but ended E1 at 23500 (a riichi discard that is ronned pays no deposit)"
    );
}

#[test]
fn a_tenpai_dealer_stays() {
    let mut log = selected(&whole_game(), [1, 4]);
    (log["log"][1][0], log["log"][1][1]) = (json!([1, 2, 1]), json!([28500, 22500, 24000, 24000]));
    log["log"][1][16] = json!(["不明"]);
    assert_eq!(message(&log), "log[1][0]: found E2.2, but the dealer 東 was tenpai in E1.1, so E1.2 follows");
}

#[test]
fn a_hand_out_of_order_is_one_row() {
    assert_eq!(rows(selected(&whole_game(), [0, 1, 2, 3, 5, 4, 6])), ["hand-order E2.4"]);
}

#[test]
fn a_wrong_payment_is_one_row_whether_or_not_the_scores_follow_it() {
    let mut log = whole_game();
    log["log"][5][16][1] = json!([0, -8700, 0, 8700]);
    assert_eq!(rows(&log), ["wrong-payment E3"]);
    log["log"][6][1] = json!([27500, 10600, 30200, 31700]);
    (log["sc"][2], log["sc"][6]) = ((-1400).into(), 31700.into());
    assert_eq!(rows(&log), ["wrong-payment E3"]);
}

#[test]
fn the_final_scores_follow_from_the_last_hand() {
    let mut log = whole_game();
    (log["sc"][4], log["sc"][6]) = (30700.into(), 30200.into());
    assert_eq!(
        message(&log),
        "sc: found the final scores [39500, -400, 30700, 30200], but E4 left [39500, -400, 30200, 30700]"
    );
}

#[test]
fn deposits_left_at_the_end_go_to_the_leader_or_to_nobody() {
    let mut log = selected(&whole_game(), [1]);
    log["log"][0][1] = json!([26500, 500, 48000, 25000]);
    for (scores, expected) in [
        ([28500, -500, 48000, 24000], &[][..]),
        ([28500, -500, 47000, 24000], &[]),
        ([29500, -500, 47000, 24000], &["final-scores E1.1"]),
    ] {
        log["sc"] = scores.into_iter().flat_map(|score| [score, 0]).collect();
        assert_eq!(rows(&log), expected);
    }
}

#[test]
fn a_cut_review_copy_breaks_no_chain() {
    let mut log = whole_game();
    // C declares riichi without tenpai, so the copy lacks the dealer's tenpai and the end of the wall.
    log["log"][1][12][3] = "r60".into();
    let copy = output(&convert(&log), Output::Review);
    assert_eq!(copy["log"][1][16], json!(["流局", [3000, -1000, -1000, -1000]]));
    assert_eq!(
        codes(&convert_bytes("copy.json", copy.to_string().as_bytes(), everything())),
        ["result-claim"]
    );
}

#[test]
fn a_fault_between_documents_is_placed_at_its_line() {
    let mut log = whole_game();
    log["log"][3][0][2] = 3.into();
    let report = convert(one_hand_a_line(&log)).report;
    let found: Vec<_> =
        report.iter().map(|row| (row.violation.code.name(), row.violation.location.to_string())).collect();
    assert_eq!(found, [("deposit-chain", "line 4".to_owned())]);
    assert_eq!(rows(one_hand_a_line(&fixture_json("broken/mixed-rules.json"))), ["mixed-rules E1.1"]);
}

#[test]
fn a_fault_within_one_of_a_games_documents_is_one_row() {
    let mut game = whole_game();
    game.as_object_mut().unwrap().remove("sc");
    game["log"][3][0][2] = 3.into();
    assert_eq!(rows(lines(&[selected(&game, 0..2), selected(&game, 2..7)])), ["deposit-chain E1.3"]);
}

#[test]
fn a_further_game_of_the_same_players_is_not_out_of_order() {
    let mut game = whole_game();
    game.as_object_mut().unwrap().remove("sc");
    assert_eq!(rows(one_hand_a_line(&game).repeat(2)), ["duplicate "]);
    assert_eq!(rows(one_hand_a_line(&selected(&game, [4, 5, 4, 5]))), ["duplicate "]);
    assert_eq!(rows(one_hand_a_line(&selected(&game, [4, 5, 6, 0, 1]))), [""; 0]);
    assert_eq!(rows(one_hand_a_line(&selected(&game, [4, 5, 6, 0, 1, 2, 3]))), ["hand-order E1"]);
}
