//! Where a review copy ends.

use paipu::{Code, Conversion, Output};
use serde_json::{Value, json};

use crate::support::{codes, convert, fixture_json, mjai_events, output, paths};

fn last_moves(conversion: &Conversion) -> Vec<String> {
    let events = mjai_events(conversion);
    let moves = events.iter().filter(|event| event.get("actor").is_some());
    moves.map(|event| format!("{} {}", event["type"].as_str().unwrap(), event["actor"])).collect()
}

#[test]
fn a_copy_ends_just_before_what_mortal_refuses() {
    for (code, moves, last) in [
        (Code::SwapCall, 2, "dahai 0"),
        (Code::PastLastDraw, 140, "dahai 1"),
        (Code::FifthKan, 10, "dahai 0"),
        (Code::KanAfterCall, 2, "dahai 0"),
        (Code::BadRiichi, 3, "tsumo 1"),
    ] {
        let log = fixture_json(&format!("broken/{code}.json"));
        let conversion = convert(&log);
        let kept = last_moves(&conversion);
        assert_eq!(
            (conversion.index[0].review_cut, kept.len(), &kept[kept.len() - 1][..]),
            (Some(code), moves, last)
        );
        let deltas = log["log"][0][16].get(1).cloned().unwrap_or(json!([0, 0, 0, 0]));
        assert_eq!(output(&conversion, Output::Review)["log"][0][16], json!(["流局", deltas]));
    }
}

#[test]
fn a_hand_that_riichi_allows_is_its_own_copy() {
    let log = fixture_json("tenhou/ron.json");
    let conversion = convert(&log);
    assert_eq!((output(&conversion, Output::Review), conversion.index[0].review_cut), (log, None));
}

#[test]
fn a_win_that_riichi_forbids_is_cut_only_if_the_winner_had_another_move() {
    for (code, tile) in [(Code::NoYaku, 22), (Code::Furiten, 21), (Code::NoRiichiShape, 17)] {
        let mut log = fixture_json(&format!("broken/{code}.json"));
        let conversion = convert(&log);
        assert_eq!((&output(&conversion, Output::Review), conversion.index[0].review_cut), (&log, None));

        // The same tile comes from the winner's left, where it could be called for a chi.
        let hand = &mut log["log"][0];
        (hand[14], hand[15], hand[16][2][1]) = (json!([tile]), json!([60]), 3.into());
        (hand[8], hand[9], hand[11], hand[12]) = (json!([28]), json!([60]), json!([38]), json!([60]));
        let conversion = convert(&log);
        assert_eq!((conversion.index[0].review_cut, last_moves(&conversion).len()), (Some(code), 8));
        assert_eq!(output(&conversion, Output::Review)["log"][0][16], json!(["流局", log["log"][0][16][1]]));
    }
}

#[test]
fn what_mortal_never_meets_cuts_nothing() {
    // In the first, the players hold six Easts between them, but no seat sees more than three.
    for code in ["fifth-copy", "ambiguous-call", "riichi-broken"] {
        let log = fixture_json(&format!("broken/{code}.json"));
        let conversion = convert(&log);
        assert!(codes(&conversion).contains(&code));
        assert_eq!((output(&conversion, Output::Review), conversion.index[0].review_cut), (log, None));
    }
}

#[test]
fn a_missing_indicator_gets_a_stand_in() {
    let log = fixture_json("broken/too-few-indicators.json");
    let conversion = convert(&log);
    let mut copy = output(&conversion, Output::Review);
    assert_eq!((codes(&convert(&copy)), conversion.index[0].review_cut), (vec![], None));
    copy["log"][0][2].as_array_mut().unwrap().pop();
    assert_eq!(copy, log);
}

#[test]
fn two_red_fives_stop_mortal_only_once_both_are_discarded() {
    let mut log = fixture_json("tenhou/ron.json");
    log["rule"]["aka52"] = 2.into();
    let hand = &mut log["log"][0];
    (hand[7][0], hand[7][1], hand[16]) = (52.into(), 52.into(), json!(["不明"]));
    (hand[5], hand[6], hand[8], hand[9]) =
        (json!([29, 39]), json!([60, 60]), json!([28, 38]), json!([52, 60]));
    (hand[11], hand[12], hand[14], hand[15]) = (json!([27]), json!([60]), json!([37]), json!([60]));
    assert_eq!(convert(&log).index[0].review_cut, None);
    log["log"][0][9][1] = 52.into();
    let conversion = convert(&log);
    assert_eq!((conversion.index[0].review_cut, last_moves(&conversion).len()), (Some(Code::FifthCopy), 11));
}

#[test]
fn a_copy_never_ends_between_a_kan_and_its_replacement() {
    let mut log = fixture_json("broken/too-few-indicators.json");
    // The replacement is a fifth 9p.
    (log["log"][0][2], log["log"][0][8][1]) = (json!([19, 18]), 29.into());
    let conversion = convert(&log);
    assert_eq!(
        (conversion.index[0].review_cut, last_moves(&conversion)),
        (Some(Code::FifthCopy), vec!["tsumo 0".into(), "dahai 0".into()])
    );
}

#[test]
fn a_hand_with_nothing_left_and_an_east_only_game_have_no_copy() {
    let mut five_at_once = fixture_json("tenhou/ron.json");
    // Seat 2 holds four Norths, and the indicator is a fifth.
    five_at_once["log"][0][2] = json!([44]);
    (0..3).for_each(|place| five_at_once["log"][0][10][place] = 44.into());
    for (log, code) in
        [(five_at_once, Code::FifthCopy), (fixture_json("broken/east-only.json"), Code::EastOnly)]
    {
        let conversion = convert(&log);
        let row = &conversion.index[0];
        assert_eq!(
            (paths(&conversion, Output::Review).len(), &row.review_file, row.review_cut),
            (0, &None, Some(code))
        );
        assert_eq!(last_moves(&conversion).last().unwrap(), "hora 0");
    }
}

/// The dealer waits on 1p and 4p. Seat 1 discards a 4p, and the dealer wins on a later 1p of seat 2.
fn after_passing(own_turn_between: Option<Value>) -> Vec<&'static str> {
    let mut log = fixture_json("tenhou/ron.json");
    let hand = &mut log["log"][0];
    (hand[9], hand[11], hand[12], hand[16][2][1]) = (json!([24]), json!([21]), json!([60]), 2.into());
    hand[16][1] = json!([5800, 0, -5800, 0]);
    if let Some(first_discard) = own_turn_between {
        if first_discard == "r60" {
            let details = json!([0, 2, 0, "満貫12000点", "両立直(2飜)", "平和(1飜)", "一気通貫(2飜)"]);
            hand[16] = json!(["和了", [13000, 0, -12000, 0], details]);
        }
        (hand[5], hand[6], hand[8], hand[9]) =
            (json!([29, 39]), json!([first_discard, 60]), json!([28, 38]), json!([24, 60]));
        (hand[11], hand[12], hand[14], hand[15]) =
            (json!([27, 21]), json!([60, 60]), json!([37]), json!([60]));
    }
    codes(&convert(&log))
}

#[test]
fn a_passed_win_is_furiten_until_the_next_discard_or_in_riichi_for_good() {
    assert_eq!(after_passing(None), ["furiten"]);
    assert_eq!(after_passing(Some(json!(60))), [""; 0]);
    assert_eq!(after_passing(Some(json!("r60"))), ["furiten"]);
}
