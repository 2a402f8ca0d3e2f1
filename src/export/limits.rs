//! What the game allows, but Tenhou's format cannot hold, or a program that reads it cannot take.

use super::mapping::LogHand;
use super::stand_in::FlowerFaces;
use super::{call_order, url};
use crate::formats::tenhou::{self, URL_LIMIT};
use crate::model::{Action, DoraClock, Hand, Header, Rules};
use crate::record::{Record, RecordedHand};
use crate::rules::describe;
use crate::violation::{At, Code, Fault, Spot, Violation, excerpt};

/// What mjai-reviewer and Mortal make of the `rule.disp` that a Tenhou JSON log has. Other formats state
/// their rules, and no wording of them can be wrong.
pub fn check_keys(record: &Record) -> Vec<Violation> {
    let is_json = record.hands.iter().any(|recorded| recorded.wording.is_some());
    // mjai-reviewer takes no three-player game, whatever its keys say.
    let matters = is_json && !record.header.rules.has_three_seats();
    let Some(keys) = record.keys.as_ref().filter(|_| matters) else { return Vec::new() };
    let refuse = |code, why| {
        let found = excerpt(keys.disp.as_deref().unwrap_or_default());
        Violation::new(code, At::top("rule").key("disp"), format!("found {found}, which {why}"))
    };
    let mut violations = Vec::new();
    if tenhou::says_three_players(keys) {
        violations.push(refuse(Code::DispThree, "mjai-reviewer refuses as a three-player game"));
    }
    if matches!(record.header.rules, Rules::Riichi(rules) if rules.is_east_only) {
        violations.push(refuse(Code::EastOnly, "Mortal refuses as an East-only game"));
    }
    violations
}

/// For a hand that will be written.
pub fn check_moves(record: &Record, recorded: &RecordedHand, faults: &mut Vec<Fault>) {
    let (hand, header) = (&recorded.hand, &record.header);
    let faces = matches!(header.rules, Rules::Mcr(_)).then(|| FlowerFaces::of(hand));
    if let Some(faces) = &faces {
        add_false_wins(hand, header, faults);
        // A log has its stand-ins already.
        if record.keys.is_none() {
            add_stand_ins(header, faces, faults);
        }
    }
    add_ambiguous_calls(hand, header, faces.as_ref(), faults);
    if !hand.ura.is_empty() && !hand.outcome.wins().iter().any(|win| hand.declares_riichi(win.winner)) {
        let message = "there are ura indicators but no winner in riichi; the viewer shows them all the same";
        faults.push(Fault::new(Code::UraWithoutRiichi, Spot::Ura, message));
    }
    if let Some(length) = url::excess_length(record, recorded) {
        let message = format_args!("the viewer's URL has {length} characters, but servers take {URL_LIMIT}");
        faults.push(Fault::new(Code::UrlTooLong, Spot::Whole, message));
    }
}

/// The round, the scores and the count of indicators, which need no replay.
pub fn check_numbers(record: &Record, recorded: &RecordedHand, faults: &mut Vec<Fault>) {
    // A Chinese Official record's indicators and scores are paipu's own making, and its review copy mends them.
    if matches!(record.header.rules, Rules::Riichi(_)) || record.keys.is_some() {
        let log = LogHand::of(record, recorded);
        add_missing_indicators(&log.hand, faults);
        add_scores_and_round(&log.hand, &record.header, faults);
    }
}

fn add_false_wins(hand: &Hand, header: &Header, faults: &mut Vec<Fault>) {
    for (index, event) in hand.events.iter().enumerate().filter(|(_, event)| event.action == Action::FalseWin)
    {
        let listed = hand.false_wins.iter().find(|(seat, _)| *seat == event.seat);
        let fan = listed.map(|(_, score)| format!(" with {} fan", score.total)).unwrap_or_default();
        let message =
            format_args!("{} declares a false win{fan}, which leaves no move", header.player(event.seat));
        faults.push(Fault::new(Code::FalseWin, Spot::Event(index), message));
    }
}

fn add_stand_ins(header: &Header, faces: &FlowerFaces, faults: &mut Vec<Fault>) {
    for kept in &faces.unreplaced {
        let (name, face) = (header.player(kept.seat), faces.face(kept.flower));
        let message = format_args!("{name} never replaces a flower; it is written as {face}");
        faults.push(Fault::new(Code::FlowerStandIn, kept.event.map_or(Spot::Deal, Spot::Event), message));
    }
}

fn add_ambiguous_calls(hand: &Hand, header: &Header, faces: Option<&FlowerFaces>, faults: &mut Vec<Fault>) {
    for index in
        call_order::ambiguous_calls(&hand.events, |tile| faces.map_or(tile, |faces| faces.face(tile)))
    {
        let what = describe(&hand.events, index, header);
        let message = format_args!(
            "{what}, but the same player discarded that tile earlier too; the viewer attaches the call there"
        );
        faults.push(Fault::new(Code::AmbiguousCall, Spot::Event(index), message));
    }
}

/// How many indicators mjai-reviewer needs: one, and one for each kan that turns one.
pub fn indicators_needed(hand: &Hand) -> usize {
    1 + DoraClock::turning_kans(&hand.events).count()
}

fn add_missing_indicators(hand: &Hand, faults: &mut Vec<Fault>) {
    let given = hand.indicators.len();
    if given <= hand.kans() && given < indicators_needed(hand) {
        let needed = indicators_needed(hand);
        let message = format_args!("mjai-reviewer needs {needed} dora indicators, but found {given}");
        faults.push(Fault::new(Code::TooFewIndicators, Spot::Indicators, message));
    }
}

fn add_scores_and_round(hand: &Hand, header: &Header, faults: &mut Vec<Fault>) {
    let scores = hand.scores.0;
    if hand.has_scaled_scores() {
        let message =
            format_args!("found the scores {scores:?}, but mjai-reviewer expects points such as 25000");
        faults.push(Fault::new(Code::ScoresScaled, Spot::Scores, message));
    }
    if !header.rules.has_three_seats()
        && let Some(&seat) = header.rules.seats().iter().find(|&&seat| hand.scores[seat] < 0)
    {
        let (name, score) = (header.player(seat), hand.scores[seat]);
        let message =
            format_args!("{name} starts at {score}, but the hosted mjai-reviewer refuses negative scores");
        faults.push(Fault::new(Code::NegativeScore, Spot::Scores, message));
    }
    for (what, found, most, spot) in [
        ("round", usize::from(hand.id.round), 15, Spot::Round),
        ("honba", hand.id.honba.into(), 14, Spot::Round),
        ("deposits", hand.deposits.into(), 14, Spot::Round),
        ("number of indicators", hand.indicators.len(), 5, Spot::Indicators),
    ] {
        if found > most {
            let message = format_args!("{what}: found {found}, but Tenhou's editor takes {most} at most");
            faults.push(Fault::new(Code::EditorLimit, spot, message));
        }
    }
}
