//! Decodes a step's actions, with the checks that need no replay.

use super::Root;
use super::wire::Step;
use crate::format::tziakcha::{Move, Undecodable};
use crate::limits;
use crate::model::Seat;
use crate::violation::{Code, Violations};

#[derive(Default)]
pub struct Moves {
    /// By the record's own seats, up to the first action that cannot be decoded.
    pub known: Vec<(Seat, Move)>,
    pub is_whole: bool,
}

pub fn decode(step: &Step, root: Root, out: &mut Violations) -> Moves {
    let Some(list) = step.actions.required(format_args!("{root}a"), out) else { return Moves::default() };
    if list.overflows() {
        let message = format_args!("found {} actions, but the limit is {}", list.len, limits::ACTIONS);
        out.add(Code::TooManyActions, format_args!("{root}a"), message);
        return Moves::default();
    }
    let mut moves = Moves { known: Vec::with_capacity(list.len), is_whole: true };
    let mut clock = i64::MIN;
    for (index, item) in list.items.iter().enumerate() {
        let at = format_args!("{root}a[{index}]");
        let decoded = item.required(at, out).and_then(|action| {
            if action.time < clock {
                out.add(
                    Code::TimeBackwards,
                    at,
                    format_args!("found the time {} ms after {clock} ms", action.time),
                );
            }
            clock = action.time;
            Move::decode(action.head, action.data).map_err(|error| refuse(error, action.data, at, out)).ok()
        });
        match decoded {
            Some(decoded) if moves.is_whole => moves.known.push(decoded),
            _ => moves.is_whole = false,
        }
    }
    moves
}

#[cold]
fn refuse(error: Undecodable, data: u32, at: std::fmt::Arguments, out: &mut Violations) {
    match error {
        Undecodable::Type(found) => {
            out.add(
                Code::UnknownAction,
                at,
                format_args!("found the action type {found}, but expected 0 to 9"),
            );
        }
        Undecodable::Tile(found) => {
            out.add(
                Code::UnknownTile,
                at,
                format_args!("found the tile id {found}, which is no tile for this action"),
            );
        }
        Undecodable::Chow => {
            let message = format_args!(
                "found the chow {data:#x}, but expected a middle tile from 2 to 8 and a claimed tile"
            );
            out.add(Code::BadMeld, at, message);
        }
    }
}
