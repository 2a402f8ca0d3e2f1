//! A hand's last element: its shape, which must hold, and its wording, which should.

use super::hand::numbers;
use super::wire::ResultPart;
use crate::formats::field::{Field, List, Scalar};
use crate::formats::tenhou;
use crate::model::{BySeat, Note, Outcome, RuleSet, Scores, Seat, Win};
use crate::violation::{At, Code, Violations, excerpt};

pub fn read(
    result: &Field<List<ResultPart, 9>>,
    at: At,
    rules: RuleSet,
    out: &mut Violations,
) -> Option<Outcome> {
    let parts = result.get().filter(|list| !list.overflows()).map_or(&[][..], |list| &list.items);
    let Some((Field::Is(ResultPart::Name(name)), parts)) = parts.split_first() else {
        return out.refuse(
            Code::ResultShape,
            at,
            "expected an array that starts with a name such as 和了 or 流局",
        );
    };
    let is_misnamed_win = name != tenhou::WIN && parts.len() >= 2 && !is_draw_name(name);
    if is_misnamed_win {
        let message =
            format!("found {}, which mjai-reviewer takes for a draw; it is written as 和了", excerpt(name));
        out.add(Code::ResultName, at.index(0), message);
    }
    if name == tenhou::WIN || is_misnamed_win {
        if parts.is_empty() || parts.len() % 2 == 1 {
            let message = format_args!(
                "expected deltas and details for each winner after 和了, but the array has {} elements",
                parts.len() + 1
            );
            return out.refuse(Code::ResultShape, at, message);
        }
        let wins = parts
            .chunks(2)
            .enumerate()
            .map(|(n, pair)| read_win(&pair[0], &pair[1], at, 1 + 2 * n, rules, out));
        return wins.collect::<Vec<_>>().into_iter().collect::<Option<_>>().map(Outcome::Wins);
    }
    let deltas = match parts {
        [] => None,
        [deltas] => Some(read_deltas(deltas, at.index(1), out)?),
        _ => {
            let message = format_args!(
                "found {} elements after {}, but expected deltas at most",
                parts.len(),
                excerpt(name)
            );
            return out.refuse(Code::ResultShape, at, message);
        }
    };
    check_draw(name, deltas, at, out);
    Some(Outcome::Draw { name: name.to_string(), deltas })
}

fn is_draw_name(name: &str) -> bool {
    [
        Outcome::EXHAUSTIVE_DRAW,
        tenhou::NAGASHI_MANGAN,
        tenhou::ALL_TENPAI,
        tenhou::NONE_TENPAI,
        tenhou::UNKNOWN_END,
    ]
    .contains(&name)
        || tenhou::ABORTIVE_DRAWS.contains(&name)
}

fn check_draw(name: &str, deltas: Option<Scores>, at: At, out: &mut Violations) {
    match name {
        Outcome::EXHAUSTIVE_DRAW | tenhou::NAGASHI_MANGAN if deltas.is_none() => {
            out.add(
                Code::ResultDeltas,
                at,
                format_args!("found {name} without deltas, but the viewer needs them"),
            );
        }
        Outcome::EXHAUSTIVE_DRAW | tenhou::NAGASHI_MANGAN | tenhou::UNKNOWN_END => {}
        _ if !is_draw_name(name) => {
            let message = format_args!(
                "found {}, but the viewer knows only Tenhou's names, such as 流局",
                excerpt(name)
            );
            out.add(Code::ResultName, at.index(0), message);
        }
        _ if deltas.is_some_and(|deltas| deltas != BySeat::default()) => {
            out.add(
                Code::ResultDeltas,
                at,
                format_args!("found {name} with deltas, but the viewer shows none for it"),
            );
        }
        _ => {}
    }
}

fn read_deltas(part: &Field<ResultPart>, at: At, out: &mut Violations) -> Option<Scores> {
    let found = match part {
        Field::Is(ResultPart::Row(row)) if let Some(deltas) = numbers(&row.items) => {
            return Some(BySeat(deltas));
        }
        Field::Is(ResultPart::Row(row)) if row.len == 4 => {
            "an element that is no whole number within range".to_owned()
        }
        Field::Is(ResultPart::Row(row)) => format!("{} elements", row.len),
        _ => "no array".to_owned(),
    };
    out.refuse(
        Code::SparseDeltas,
        at,
        format_args!("found {found}, but expected a number for each of the four seats"),
    )
}

fn read_win(
    deltas: &Field<ResultPart>,
    details: &Field<ResultPart>,
    at: At,
    index: usize,
    rules: RuleSet,
    out: &mut Violations,
) -> Option<Win> {
    let deltas = read_deltas(deltas, at.index(index), out);
    let at = at.index(index + 1);
    let details = match details {
        Field::Is(ResultPart::Row(row)) if row.len >= 3 && !row.overflows() => row,
        _ => {
            return out.refuse(
                Code::ResultShape,
                at,
                "expected an array of winner, discarder, liable seat, score text and yaku",
            );
        }
    };
    // What is neither a whole number nor a string is written as an empty one.
    let empty = Scalar::Text("".into());
    let mut items = details.items.iter().map(|item| item.get().unwrap_or(&empty)).enumerate();
    let [winner, from, liable] = [(); 3].map(|()| match items.next()? {
        (_, Scalar::Int(seat)) if let Some(seat) = Seat::new(*seat) => Some(seat),
        (n, other) => {
            let message =
                format_args!("found {}, but expected a seat from 0 to 3", excerpt(&other.to_string()));
            out.refuse(Code::ResultSeat, at.index(n), message)
        }
    });
    if details.len == 3 {
        out.add(Code::ScoreText, at, "found no score text, but the viewer needs one such as 30符2飜2000点");
    }
    let notes = items.map(|(n, item)| {
        let note = match item {
            Scalar::Int(number) => Note::Number(*number),
            Scalar::Text(text) => Note::Text(text.to_string()),
        };
        if let Some((code, expected)) = if n == 3 { score_fault(&note) } else { yaku_fault(&note, rules) } {
            out.add(code, at.index(n), format_args!("found {}, but {expected}", excerpt(&item.to_string())));
        }
        note
    });
    let notes = notes.collect();
    Some(Win { deltas: deltas?, winner: winner?, from: from?, liable: liable?, notes })
}

fn score_fault(note: &Note) -> Option<(Code, &'static str)> {
    let is_sound = matches!(note, Note::Text(text) if text.contains('点') && text.bytes().any(|byte| byte.is_ascii_digit()));
    (!is_sound).then_some((Code::ScoreText, "the viewer needs a string with digits and 点"))
}

fn yaku_fault(note: &Note, rules: RuleSet) -> Option<(Code, &'static str)> {
    let name = || {
        let Note::Text(text) = note else { return None };
        let (name, worth) = text.strip_suffix(')')?.split_once('(')?;
        // A game for chips has them here too: (1飜1枚).
        let worth = worth
            .strip_suffix('枚')
            .map_or(worth, |rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_han = worth
            .strip_suffix('飜')
            .is_some_and(|han| !han.is_empty() && han.bytes().all(|byte| byte.is_ascii_digit()));
        (!name.is_empty() && !name.contains(')') && (is_han || worth == "役満")).then_some(name)
    };
    match name() {
        None => Some((Code::YakuText, "the viewer needs a string such as 立直(1飜) or 大三元(役満)")),
        Some(name) if rules == RuleSet::Riichi && !tenhou::YAKU.contains(&name) => {
            Some((Code::YakuName, "Tenhou's editor knows only its own 55 yaku names"))
        }
        Some(_) => None,
    }
}
