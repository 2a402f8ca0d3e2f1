//! Holds a Chinese Official hand's result against the play and the rules.

use super::recount::{self, Declared};
use crate::model::{Action, Event, Hand, McrRules, Outcome, Scores, Seat, Win, Worth};
use crate::rules::check::Check;
use crate::rules::{Phase, Position, shape};
use crate::violation::{Code, Spot};

/// What each seat gains by a win of so many fan. `from` is the winner on a self-draw.
pub fn payments(winner: Seat, from: Seat, fan: u16, rules: &McrRules) -> Scores {
    let (base, fan) = (i32::from(rules.base_points), i32::from(fan));
    let mut deltas = Scores::from_fn(|seat| if from == winner || from == seat { -base - fan } else { -base });
    deltas[winner] -= deltas.0.iter().sum::<i32>();
    deltas
}

fn due(win: &Win, rules: &McrRules) -> Option<Scores> {
    let Worth::Fan(score) = &win.worth else { return None };
    Some(payments(win.winner, win.from, score.total, rules))
}

pub(in crate::rules) fn complete(hand: &mut Hand, rules: &McrRules) {
    if let Outcome::Wins(wins) = &mut hand.outcome {
        wins.iter_mut().for_each(|win| win.deltas = win.deltas.or_else(|| due(win, rules)));
    }
}

/// `end` is the table after the last move, if the replay got there.
pub(in crate::rules) fn check_result(check: &mut Check, rules: &McrRules, end: Option<&Position>) {
    if let Some(end) = end {
        for (index, win) in check.hand.outcome.wins().iter().enumerate() {
            check_win(check, rules, end, index, win);
        }
    }
    // Another format's picture of a hand has neither its wall, its table's settings nor its penalties apart.
    if !rules.has_flowers {
        return;
    }
    check_payments(check, rules);
    if let (Some(end), Outcome::Draw { .. }) = (end, &check.hand.outcome) {
        check_draw(check, end);
    }
}

fn check_win(check: &mut Check, rules: &McrRules, end: &Position, index: usize, win: &Win) {
    let player = end.player(win.winner);
    let (tiles, winning_tile) = match end.phase() {
        // The winning tile replaced a flower, which the record does not show.
        Phase::Called { seat, .. } if !rules.has_flowers && [win.winner, win.from] == [seat; 2] => {
            (*player.concealed(), None)
        }
        _ if let Some(claim) = check.claim(end, index, win) => (claim.concealed, claim.tile.kind()),
        _ => return,
    };
    if player.is_hidden() {
        return;
    }
    if !player.holds_flower() && shape::is_mcr_win(&tiles) {
        if let Worth::Fan(score) = &win.worth {
            let declared = Declared { seat: win.winner, tiles, winning_tile, score, spot: Spot::List(index) };
            recount::check_win(check, rules, end, declared);
        }
        return;
    }
    let declaration = Event { seat: win.winner, action: Action::Win };
    let flower = if player.holds_flower() { " and a flower" } else { "" };
    let name = check.header.player(win.winner);
    let message = format_args!("{name} wins with {tiles}{flower}, which is no winning shape");
    // A site that recorded the declaration has refereed it, so then the moves must be damaged.
    match check.hand.events.iter().rposition(|&event| event == declaration) {
        Some(event) => check.add(Code::NoWinningShape, Spot::Event(event), message),
        None => check.add(Code::ResultClaim, Spot::Win(index), message),
    }
}

fn check_payments(check: &mut Check, rules: &McrRules) {
    let outcome = &check.hand.outcome;
    let mut expected = Some(Scores::default());
    for (index, win) in outcome.wins().iter().enumerate() {
        expected = expected.zip(due(win, rules)).map(|(sum, due)| sum.plus(due));
        let Worth::Fan(score) = &win.worth else { continue };
        let (counted, minimum) = (score.without_flowers(), rules.minimum_fan);
        if counted < minimum.into() {
            let message = format_args!("found {counted} fan without flowers, but the minimum is {minimum}");
            check.add(Code::FanMinimum, Spot::Total(index), message);
        }
    }
    let is_stated = outcome.wins().iter().all(|win| win.deltas.is_some());
    if let Some(expected) = expected.filter(|&expected| is_stated && expected != outcome.deltas()) {
        let message = format_args!("found {:?}, but the result gives {:?}", outcome.deltas().0, expected.0);
        check.add(Code::ScoreFormula, Spot::Deltas, message);
    }
}

fn check_draw(check: &mut Check, end: &Position) {
    // The last tile needs no discard if it is a flower, or was falsely won on.
    let is_settled = check.hand.events.last().is_some_and(|last| match last.action {
        Action::Discard { .. } | Action::FalseWin => true,
        action => action.drawn().is_some_and(|tile| tile.is_flower()),
    });
    if end.tiles_left() > 0 || !is_settled {
        let (left, next) = (end.tiles_left(), end.expectation(check.header));
        let message =
            format_args!("the actions end without a win while {next}, with {left} tiles in the wall");
        check.add(Code::StopsEarly, Spot::End, message);
    }
}
