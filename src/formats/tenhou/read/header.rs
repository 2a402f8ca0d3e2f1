//! A Tenhou log's keys besides `log`.

use serde_json::Value;
use serde_json::value::RawValue;

use super::wire::{Document, WireHand};
use crate::formats::field::{Field, Scalar};
use crate::formats::tenhou::{self, keys};
use crate::limits::{EXTRA_BYTES, TEXT_BYTES};
use crate::model::{BySeat, Header, Seat, Tile};
use crate::record::{Extra, LogKeys, Record};
use crate::violation::{At, Code, Violations, excerpt};

/// The record without its hands and violations.
pub fn read(document: &Document, out: &mut Violations) -> Record {
    let has_three_seats = has_three_seats(document);
    let mut header = Header { names: read_names(document, has_three_seats, out), ..Header::default() };
    let (mut id, mut rule, mut others) = (String::new(), None, Vec::new());
    let mut used = 0;
    for (key, raw) in &document.others {
        // No other key may crowd out the rule.
        let value = parse(raw, if key == "rule" { 0 } else { used + key.len() });
        match (
            key.as_str(),
            value.map(|value| if key == "lobby" { with_whole_numbers(value) } else { value }),
        ) {
            ("rule", value) => rule = value.ok(),
            // A majojson file's own keys are no part of its Tenhou log.
            (key, _) if document.is_majojson && key != "title" => {}
            (key, Err(reason)) => {
                out.add(Code::FieldDefaulted, At::top(key), format_args!("{reason}; it is left out"))
            }
            (key, Ok(value)) if !reviewer_takes(key, &value) => {
                let message =
                    format_args!("found {}, which mjai-reviewer refuses; it is left out", excerpt(raw.get()));
                out.add(Code::FieldDefaulted, At::top(key), message);
            }
            (key, Ok(value)) => {
                used += key.len() + raw.get().len();
                match (key, value.as_str(), value[0].as_str()) {
                    ("ref", Some(reference), _) => id = short(reference),
                    ("title", _, Some(title)) => {
                        header.title = short(title);
                        header.date = value[1].as_str().and_then(keys::date_of_title);
                    }
                    _ => {}
                }
                others.push(Extra::new(key, &value));
            }
        }
    }
    let rule = match rule {
        Some(Value::Object(rule)) => read_rule(rule, document, out),
        _ => {
            out.add(Code::MissingRule, At::top("rule"), "found no object, but mjai-reviewer needs one");
            LogKeys { rule: vec![red_fives_shown(document)], ..LogKeys::default() }
        }
    };
    let keys = LogKeys { others, ..rule };
    (header.rules, header.date) =
        (tenhou::rules_of(&keys, has_three_seats), tenhou::date_of_id(&id).or(header.date));
    Record { id, header, keys: Some(keys), ..Record::default() }
}

/// The id and the title are repeated in rows.
fn short(text: &str) -> String {
    text[..text.floor_char_boundary(TEXT_BYTES)].to_owned()
}

/// `used` is how much of the limit the keys before it have taken.
fn parse(raw: &RawValue, used: usize) -> Result<Value, String> {
    let length = raw.get().len();
    if used + length > EXTRA_BYTES {
        return Err(format!(
            "found {length} bytes, but the limit is {EXTRA_BYTES} for all such keys together"
        ));
    }
    serde_json::from_str(raw.get()).map_err(|error| format!("found an unusable value: {error}"))
}

/// Data frames write 1 as 1.0, which mjai-reviewer refuses where it wants a whole number.
pub fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, value)| (key, with_whole_numbers(value))).collect()
        }
        value => value.as_f64().and_then(tenhou::number).unwrap_or(value),
    }
}

fn reviewer_takes(key: &str, value: &Value) -> bool {
    let all = |is_right: fn(&Value) -> bool| value.as_array().is_some_and(|items| items.iter().all(is_right));
    value.is_null()
        || match key {
            "ratingc" => value.is_string(),
            "lobby" => value.as_i64().is_some_and(|lobby| i32::try_from(lobby).is_ok()),
            "dan" | "sx" => all(Value::is_string),
            "rate" => all(Value::is_number),
            _ => true,
        }
}

fn read_names(document: &Document, has_three_seats: bool, out: &mut Violations) -> BySeat<String> {
    let names = document.names.get();
    let mut given = BySeat::from_fn(|seat| Some(names?.items.get(seat.index())?.get()?.to_string()));
    let seats = if has_three_seats { 3 } else { 4 };
    // Whatever stands for the empty seat is no player.
    given.0[seats..].fill(None);
    let count = given.0.iter().flatten().count();
    if count != seats || names.is_some_and(|names| names.len > 4) {
        let found =
            names.map_or("no list".into(), |names| format!("{count} strings in a list of {}", names.len));
        out.add(
            Code::MissingName,
            At::top("name"),
            format_args!("found {found}, but mjai-reviewer needs four strings"),
        );
    }
    BySeat(given.0.map(Option::unwrap_or_default))
}

fn read_rule(object: serde_json::Map<String, Value>, document: &Document, out: &mut Violations) -> LogKeys {
    let disp = object.get("disp").and_then(Value::as_str).map(str::to_owned);
    let mut keys = LogKeys { disp, ..LogKeys::default() };
    let mut has_lost_count = false;
    for (key, value) in object.into_iter().filter(|(key, _)| key != "disp") {
        let is_count = ["aka", "aka51", "aka52", "aka53"].contains(&&key[..]);
        let value = if is_count { with_whole_numbers(value) } else { value };
        if !is_count || value.as_u64().is_some_and(|count| count <= 4) {
            keys.rule.push(Extra::new(key, &value));
        } else {
            has_lost_count = true;
            let message = format!(
                "found {}, but mjai-reviewer needs 0 to 4; the red fives that the log shows count instead",
                excerpt(&value.to_string())
            );
            out.add(Code::FieldDefaulted, At::top("rule").key(&key), message);
        }
    }
    if has_lost_count && keys.rule.iter().all(|extra| extra.key() != "aka") {
        keys.rule.push(red_fives_shown(document));
    }
    if keys.disp.is_none() {
        out.add(
            Code::MissingDisp,
            At::top("rule").key("disp"),
            "found no string, so mjai-reviewer assumes a hanchan",
        );
    }
    keys
}

/// Tenhou writes a three-player hand with nothing in the fourth seat's arrays. Most hands decide, so that
/// one damaged hand costs no other.
fn has_three_seats(document: &Document) -> bool {
    let hands = || document.log.get().into_iter().flat_map(|log| log.items.iter().filter_map(Field::get));
    let is_for_three =
        |hand: &&WireHand| hand.is_seat_empty(Seat::ALL[3]) && !hand.is_seat_empty(Seat::ALL[0]);
    let of_three = hands().filter(is_for_three).count();
    of_three > 0 && 2 * of_three >= hands().count()
}

/// `aka`, going by the tiles.
fn red_fives_shown(document: &Document) -> Extra {
    let hands = document.log.get().into_iter().flat_map(|log| log.items.iter().filter_map(Field::get));
    let rows = hands.flat_map(|hand| hand.rows.iter().skip(WireHand::INDICATORS).filter_map(Field::get));
    let is_red = |item: &Field<Scalar>| matches!(item, Field::Is(Scalar::Int(code)) if tenhou::tile(*code).is_some_and(Tile::is_red));
    Extra::new("aka", &u8::from(rows.flat_map(|row| &row.items).any(is_red)).into())
}
