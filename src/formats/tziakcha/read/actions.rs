//! Decodes a step's actions, with the checks that need no replay.

use super::wire::Step;
use crate::formats::tziakcha::{Move, Undecodable};
use crate::limits;
use crate::model::Seat;
use crate::violation::{At, Code, Violations};

#[derive(Default)]
pub struct Moves {
    /// By the record's own seats, up to the first action that cannot be decoded.
    pub known: Vec<(Seat, Move)>,
    pub is_whole: bool,
}

pub fn decode(step: &Step, root: At, out: &mut Violations) -> Moves {
    let Some(list) = step.actions.required(root.key("a"), out) else { return Moves::default() };
    if list.overflows() {
        let message = format_args!("found {} actions, but the limit is {}", list.len, limits::ACTIONS);
        out.add(Code::TooManyActions, root.key("a"), message);
        return Moves::default();
    }
    let mut moves = Moves { known: Vec::with_capacity(list.len), is_whole: true };
    let mut clock = i64::MIN;
    let actions = root.key("a");
    for (index, item) in list.items.iter().enumerate() {
        let at = actions.index(index);
        let Some(action) = item.required(at, out) else {
            moves.is_whole = false;
            continue;
        };
        if action.time < clock {
            out.add(Code::TimeBackwards, at, format!("found the time {} ms after {clock} ms", action.time));
        }
        clock = action.time;
        match Move::decode(action.head, action.data) {
            Ok(decoded) if moves.is_whole => moves.known.push(decoded),
            Ok(_) => {}
            Err(error) => {
                refuse(error, action.data, at, out);
                moves.is_whole = false;
            }
        }
    }
    moves
}

#[cold]
fn refuse(error: Undecodable, data: u32, at: At, out: &mut Violations) {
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
