//! Gives the hands of a Chinese Official log that paipu wrote back what the format left out.

use super::header::with_whole_numbers;
use crate::formats::tenhou::omissions::{KEY, Omissions};
use crate::formats::tenhou::result_text;
use crate::model::{Ending, McrRules, Outcome, Rules, Win, Worth};
use crate::record::{Note, Record, RecordedHand};
use crate::violation::{At, Code, Violation};

/// All well-formed hands are restored, or none, as the rules say for the whole record whether it has its flowers.
pub fn restore(record: &mut Record) {
    let (Rules::Mcr(rules), Some(keys)) = (record.header.rules, &mut record.keys) else { return };
    let Some(place) = keys.others.iter().position(|extra| extra.key() == KEY) else { return };
    let entries = serde_json::from_str(keys.others.remove(place).json()).map(with_whole_numbers);
    let reason = match entries.and_then(serde_json::from_value::<Vec<Omissions>>) {
        Ok(entries) if restore_hands(record, rules, &entries).is_some() => return,
        Ok(_) => "found flowers and false wins that do not fit these hands".to_owned(),
        Err(error) => format!("found an unusable value: {error}"),
    };
    record.violations.push(Violation::new(Code::FieldDefaulted, At::top(KEY), reason + "; it is left out"));
}

/// `None`, with nothing changed, unless each hand has an entry that fits. Hands may have been taken out.
fn restore_hands(record: &mut Record, rules: McrRules, entries: &[Omissions]) -> Option<()> {
    let table = |entry: &Omissions| (entry.minimum, entry.base);
    let (minimum_fan, base_points) = table(entries.first()?);
    let mut entries = entries.iter().filter(|entry| table(entry) == (minimum_fan, base_points));
    let restored = |recorded: &RecordedHand| {
        let (hand, moves) = entries.find_map(|entry| entry.restore(&recorded.hand))?;
        has_usual_wording(recorded).then(|| recorded.with_more_events(hand, moves))
    };
    record.hands = record.hands.iter().map(restored).collect::<Option<_>>()?;
    // A malformed hand has its error. Held against flowers that it lacks, it would get wrong ones too.
    record.broken.extend(record.fragments.drain(..).map(|fragment| fragment.recorded));
    record.header.rules = Rules::Mcr(McrRules { minimum_fan, base_points, has_flowers: true, ..rules });
    Some(())
}

/// A restored hand is worded anew, which must lose nothing of its result.
fn has_usual_wording(recorded: &RecordedHand) -> bool {
    let Some(wording) = recorded.wording.as_ref().filter(|wording| !wording.has_plain_points) else {
        return false;
    };
    let is_known = |(win, notes): (&Win, &Vec<Note>)| matches!(&win.worth, Worth::Fan(score) if !score.list.is_empty() || result_text::lists_no_fan(notes));
    match &recorded.hand.outcome {
        Outcome::Wins(wins) => wins.iter().zip(&wording.notes).all(is_known),
        Outcome::Draw { ending, .. } => *ending == Ending::Exhaustive,
    }
}
