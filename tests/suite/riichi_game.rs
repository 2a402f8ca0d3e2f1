//! A whole riichi game with every kind of step between hands, worked out by the score table.

use paipu::Output;
use serde_json::Value;

use crate::mjlog_builder::{IDLE, Mjlog, READY};
use crate::support::{codes, convert, output};

/// Pinfu and a straight, waiting on 1p and 4p.
pub const STRAIGHT: &str = "123456789m23p11s";

/// That hand at that seat, and hands far from tenpai at the others.
pub fn seated(seat: usize, hand: &'static str) -> [&'static str; 4] {
    let mut hands = [hand, IDLE[0], IDLE[1], IDLE[2]];
    hands.rotate_right(seat);
    hands
}

/// The game as Tenhou JSON, which must raise nothing.
#[track_caller]
pub fn sound_log(xml: &str) -> Value {
    let conversion = convert(xml);
    assert_eq!(codes(&conversion), [""; 0], "{:#?}", conversion.report);
    output(&conversion, Output::Games)
}

/// Each row as its code and its hand.
pub fn rows(document: impl ToString) -> Vec<String> {
    let hand = |row: &paipu::ReportRow| row.violation.hand.map(|id| id.to_string()).unwrap_or_default();
    convert(document).report.iter().map(|row| format!("{} {}", row.violation.code, hand(row))).collect()
}

/// E1, E1.1, E1.2, E1.3, E2.4, E3 and E4, where B goes below zero.
pub fn whole_game() -> Value {
    let pinfu = |paid: u32| format!(r#"ten="30,{paid},0" yaku="7,1""#);
    let nine_orphans = ["19m19p19s123z2468m", "234567p234567s5z", "234567p234567s6z", "345678p345678s7z"];
    let game = Mjlog::new(169)
        // The dealer wins on a riichi discard, which so costs nothing.
        .deal([0, 0, 0], [250; 4], "9m", [READY, "123456789s1p555z", IDLE[1], "369p369m1234677z"])
        .play("0=9p 1+8p 1r 1-1p")
        .win(0, 1, &pinfu(1500), [15, -15, 0, 0])
        // The dealer is tenpai, and leaves a deposit.
        .deal([0, 1, 0], [265, 235, 250, 250], "9m", seated(0, READY))
        .play("0+9p 0r 0-9p 0R")
        .idle(1, 69)
        .draw(r#"hai0="0""#, [30, -10, -10, -10])
        .deal([0, 2, 1], [285, 225, 240, 240], "9m", nine_orphans)
        .play("0+4z")
        .draw(r#"type="yao9""#, [0; 4])
        // The dealer is not tenpai.
        .deal([0, 3, 1], [285, 225, 240, 240], "9m", seated(2, READY))
        .idle(0, 70)
        .draw(r#"hai2="0""#, [-10, -10, 30, -10])
        .deal([1, 4, 1], [275, 215, 270, 230], "9m", seated(2, READY))
        .play("1=1p")
        .win(2, 1, &pinfu(1000), [0, -22, 32, 0])
        .deal([2, 0, 0], [275, 193, 302, 230], "9m", seated(3, STRAIGHT))
        .play("2=9p 3=8p 0=9s 1=1p")
        .win(3, 1, r#"ten="30,7700,0" yaku="7,1,24,2,52,1""#, [0, -77, 0, 77])
        .deal([3, 0, 0], [275, 116, 302, 307], "9m", seated(0, STRAIGHT))
        .play("3=9p 0+8p 0r 0-8p 0R 1=1p")
        .win(0, 1, r#"ten="30,12000,2" yaku="21,2,2,1,7,1,24,2,52,1""#, [130, -120, 0, 0]);
    sound_log(&game.finish_with("395,50.0,-4,-50.0,302,-10.0,307,10.0"))
}
