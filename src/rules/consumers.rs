//! Limits of the tools that take Tenhou JSON, in what a hand says about itself.

use super::{Faults, Spot};
use crate::model::Seat;
use crate::violation::Code;

pub fn check(faults: &mut Faults) {
    let hand = faults.hand;
    let scores = hand.scores.0;
    // Some of Tenhou's own lobbies start at 1000 points.
    let most = if scores.iter().all(|score| score % 100 == 0) { 1000 } else { 2000 };
    if scores.iter().all(|score| score.unsigned_abs() < most) && scores != [0; 4] {
        let message =
            format_args!("found the scores {scores:?}, but mjai-reviewer expects points such as 25000");
        faults.note(Code::ScoresScaled, Spot::Scores, message);
    }
    if let Some(seat) = Seat::ALL.into_iter().find(|&seat| hand.scores[seat] < 0) {
        let (name, score) = (faults.header.player(seat), hand.scores[seat]);
        let message =
            format_args!("{name} starts at {score}, but the hosted mjai-reviewer refuses negative scores");
        faults.note(Code::NegativeScore, Spot::Scores, message);
    }
    for (what, found, most, spot) in [
        ("round", usize::from(hand.id.round), 15, Spot::Round),
        ("honba", hand.id.honba.into(), 14, Spot::Round),
        ("deposits", hand.deposits.into(), 14, Spot::Round),
        ("number of indicators", hand.indicators.len(), 5, Spot::Indicators),
    ] {
        if found > most {
            faults.note(
                Code::EditorLimit,
                spot,
                format_args!("{what}: found {found}, but Tenhou's editor takes {most} at most"),
            );
        }
    }
}
