//! A hand's last element: its shape, which must hold, and its wording, which should.

use super::hand::numbers;
use super::wire::ResultPart;
use crate::formats::field::{Field, List, Scalar};
use crate::formats::tenhou::result_text::{self, WIN, Winds};
use crate::model::{BySeat, Ending, HandId, Outcome, Rules, Scores, Seat, Win, Worth};
use crate::record::{Note, Wording};
use crate::violation::{At, Code, Violations, excerpt};

pub fn read(
    result: &Field<List<ResultPart, 9>>,
    at: At,
    rules: &Rules,
    id: HandId,
    wording: &mut Wording,
    out: &mut Violations,
) -> Option<Outcome> {
    if result.get().is_some_and(|list| list.len == 0) {
        out.add(
            Code::ResultName,
            at,
            "found an empty result, which the viewer cannot show; it is written as 不明",
        );
        return Some(Outcome::Draw { ending: Ending::Unknown, deltas: None });
    }
    let parts = result.get().filter(|list| !list.overflows()).map_or(&[][..], |list| &list.items);
    let Some((Field::Is(ResultPart::Name(name)), parts)) = parts.split_first() else {
        return out.refuse(
            Code::ResultShape,
            at,
            "expected an array that starts with a name such as 和了 or 流局",
        );
    };
    let is_misnamed_win = name != WIN && parts.len() >= 2 && result_text::ending(name).is_none();
    if is_misnamed_win {
        let message =
            format!("found {}, which mjai-reviewer takes for a draw; it is written as 和了", excerpt(name));
        out.add(Code::ResultName, at.index(0), message);
    }
    if name == WIN || is_misnamed_win {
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
            .map(|(n, pair)| read_win(&pair[0], &pair[1], at, 1 + 2 * n, rules, id, out));
        let wins: Vec<_> = wins.collect();
        let (wins, notes) = wins.into_iter().collect::<Option<_>>()?;
        wording.notes = notes;
        return Some(Outcome::Wins(wins));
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
    let ending = result_text::ending(name);
    check_draw(name, ending, deltas, at, out);
    wording.draw_name = ending.is_none().then(|| name.to_string());
    Some(Outcome::Draw { ending: ending.unwrap_or(Ending::Unknown), deltas })
}

fn check_draw(name: &str, ending: Option<Ending>, deltas: Option<Scores>, at: At, out: &mut Violations) {
    match ending {
        Some(Ending::Exhaustive | Ending::NagashiMangan) if deltas.is_none() => {
            out.add(
                Code::ResultDeltas,
                at,
                format_args!("found {name} without deltas, but the viewer needs them"),
            );
        }
        Some(Ending::Exhaustive | Ending::NagashiMangan | Ending::Unknown) => {}
        None => {
            let message = format_args!(
                "found {}, but the viewer knows only Tenhou's names, such as 流局",
                excerpt(name)
            );
            out.add(Code::ResultName, at.index(0), message);
        }
        Some(_) if deltas.is_some_and(|deltas| deltas != BySeat::default()) => {
            out.add(
                Code::ResultDeltas,
                at,
                format_args!("found {name} with deltas, but the viewer shows none for it"),
            );
        }
        Some(_) => {}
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
    rules: &Rules,
    id: HandId,
    out: &mut Violations,
) -> Option<(Win, Vec<Note>)> {
    let deltas = read_deltas(deltas, at.index(index), out);
    let at = at.index(index + 1);
    let details = match details {
        Field::Is(ResultPart::Row(row)) if row.len >= 2 && !row.overflows() => row,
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
        (_, Scalar::Int(seat)) if let Some(seat) = Seat::new(*seat).filter(|&seat| rules.has_seat(seat)) => {
            Some(seat)
        }
        (n, other) => {
            let (found, last) = (excerpt(&other.to_string()), rules.seats().len() - 1);
            let message = format_args!("found {found}, but expected a seat from 0 to {last}");
            out.refuse(Code::ResultSeat, at.index(n), message)
        }
    });
    let liable = if details.len == 2 { winner } else { liable };
    if details.len <= 3 {
        out.add(Code::ScoreText, at, "found no score text, but the viewer needs one such as 30符2飜2000点");
    }
    let winds =
        Winds { seat: rules.seat_wind(winner.unwrap_or_default(), id.dealer_by_round()), round: id.wind() };
    let notes = items.map(|(n, item)| {
        let note = match item {
            Scalar::Int(number) => Note::Number(*number),
            Scalar::Text(text) => Note::Text(text.to_string()),
        };
        if let Some((code, expected)) =
            if n == 3 { score_fault(&note) } else { yaku_fault(&note, rules, winds) }
        {
            out.add(code, at.index(n), format_args!("found {}, but {expected}", excerpt(&item.to_string())));
        }
        note
    });
    let notes: Vec<_> = notes.collect();
    let worth = result_text::worth(&notes, rules, winds).unwrap_or(Worth::Unstated);
    Some((Win { deltas: Some(deltas?), winner: winner?, from: from?, liable: liable?, worth }, notes))
}

fn score_fault(note: &Note) -> Option<(Code, &'static str)> {
    let is_sound = matches!(note, Note::Text(text) if text.contains('点') && text.bytes().any(|byte| byte.is_ascii_digit()));
    (!is_sound).then_some((Code::ScoreText, "the viewer needs a string with digits and 点"))
}

fn yaku_fault(note: &Note, rules: &Rules, winds: Winds) -> Option<(Code, &'static str)> {
    match result_text::split_item(note) {
        None => Some((Code::YakuText, "the viewer needs a string such as 立直(1飜) or 大三元(役満)")),
        Some((name, _)) if matches!(rules, Rules::Riichi(_)) && result_text::yaku(name, winds).is_none() => {
            Some((Code::YakuName, "neither Tenhou nor Mahjong Soul has a yaku of that name"))
        }
        Some(_) => None,
    }
}
