//! A game's final scores, against its last hand.

use super::{Link, Sequel, Start};
use crate::model::{DEPOSIT, Header, Rules, Scores};
use crate::violation::{Code, Fault, Spot};

pub fn check(last: &Link, found: Scores, header: &Header) -> Option<Fault> {
    if last.possible_next().any(|left| is_final_form(&left, found, &header.rules)) {
        return None;
    }
    let id = last.start.id;
    let message = match last.next() {
        Some(left) if must_end(last, &left, &header.rules) => {
            let seats = header.rules.seats().len();
            let (found, scores) = (&found.0[..seats], &left.scores.0[..seats]);
            let on_table = match i32::from(left.deposits) * DEPOSIT {
                0 => String::new(),
                points => format!(", and {points} in deposits for the leader"),
            };
            format!("found the final scores {found:?}, but {id} left {scores:?}{on_table}")
        }
        // The log's last hand may not be the game's. Only deposits that nobody won can have left the table.
        _ => {
            let (total, expected) = (found.0.into_iter().map(i64::from).sum::<i64>(), last.start.total());
            if total <= expected && (expected - total) % i64::from(DEPOSIT) == 0 {
                return None;
            }
            format!("the final scores add up to {total}, but the scores and deposits of {id} to {expected}")
        }
    };
    Some(Fault::new(Code::FinalScores, Spot::FinalScores, message))
}

/// Whether the game ends with this hand: as its final scores say, or else by the usual rules.
pub fn is_last(last: &Link, rules: &Rules, final_scores: Option<Scores>) -> bool {
    last.next().is_some_and(|left| {
        final_scores.map_or_else(|| must_end(last, &left, rules), |found| is_final_form(&left, found, rules))
    })
}

/// Whether `found` is what the last hand left. Deposits on the table go to the leaders, or to nobody.
fn is_final_form(left: &Start, found: Scores, rules: &Rules) -> bool {
    let best = rules.seats().iter().map(|&seat| left.scores[seat]).max();
    let fits = |&seat| match Some(left.scores[seat]) == best {
        true => found[seat] >= left.scores[seat],
        false => found[seat] == left.scores[seat],
    };
    let takes_deposits = Start { deposits: 0, scores: found, ..*left }.total() == left.total();
    found == left.scores || (takes_deposits && rules.seats().iter().all(fits))
}

/// Whether the game is over after this hand, by the rules of Tenhou and Mahjong Soul.
fn must_end(last: &Link, left: &Start, rules: &Rules) -> bool {
    let seats = rules.seats();
    let scores = || seats.iter().map(|&seat| left.scores[seat]);
    let last_round = if rules.is_east_only() { 0 } else { 4 } + seats.len() as u8 - 1;
    // Until someone has this much, the game goes on for up to one more wind.
    let goal = if seats.len() == 3 { 40000 } else { 30000 };
    let is_reached = scores().any(|score| score >= goal);
    let dealer_leads = scores().filter(|&score| score >= left.scores[last.dealer]).count() == 1;
    let round = last.start.id.round;
    scores().any(|score| score < 0)
        || match last.end.map(|end| end.sequel) {
            None | Some(Sequel::Aborted) => false,
            Some(Sequel::DealerWon | Sequel::DealerTenpai) => {
                round >= last_round && is_reached && dealer_leads
            }
            Some(Sequel::OtherWon | Sequel::DealerNoten) => {
                round >= last_round + if is_reached { 0 } else { 4 }
            }
        }
}
