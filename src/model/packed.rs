//! A hand's events as bytes, two for a draw or a discard. They are most of what a run stores and loads.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::{Action, Event, Meld, MeldKind, Tile};

// The first byte has the seat in its two low bits, and above them one of these, or a meld's kind after them.
const DRAW: u8 = 0;
/// Plus 1 for tsumogiri and 2 for riichi.
const DISCARD: u8 = 4;
const MELD: u8 = 8;

pub fn serialize<S: Serializer>(events: &[Event], serializer: S) -> Result<S::Ok, S::Error> {
    let mut bytes = Vec::with_capacity(2 * events.len() + 64);
    for event in events {
        let mut push = |what: u8, tile: Tile| {
            bytes.extend_from_slice(&[what << 2 | event.seat.index() as u8, tile.index() as u8])
        };
        match &event.action {
            Action::Draw(tile) => push(DRAW, *tile),
            &Action::Discard { tile, tsumogiri, riichi } => {
                push(DISCARD + u8::from(tsumogiri) + 2 * u8::from(riichi), tile)
            }
            Action::Meld(meld) => {
                push(MELD + meld.kind() as u8, meld.tile());
                bytes.push(meld.from().index() as u8);
                bytes.extend(meld.rest().iter().map(|tile| tile.index() as u8));
            }
        }
    }
    serializer.serialize_bytes(&bytes)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Event>, D::Error> {
    unpack(Deserialize::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("damaged events"))
}

fn unpack(mut bytes: &[u8]) -> Option<Vec<Event>> {
    let mut events = Vec::with_capacity(bytes.len() / 2);
    while let Some((&[head, tile], rest)) = bytes.split_first_chunk() {
        let (seat, tile) = (head.into(), Tile::try_from(tile).ok()?);
        bytes = rest;
        let action = match head >> 2 {
            ..DISCARD => Action::Draw(tile),
            what @ DISCARD..MELD => Action::Discard { tile, tsumogiri: what & 1 != 0, riichi: what & 2 != 0 },
            what => {
                let kind = *MeldKind::ALL.get(usize::from(what - MELD))?;
                let (&from, others) = bytes.split_off(..kind.size())?.split_first()?;
                let others = others.iter().map(|&other| Tile::try_from(other).ok());
                Action::Meld(Meld::new(
                    kind,
                    from.into(),
                    tile,
                    &others.collect::<Option<arrayvec::ArrayVec<_, 3>>>()?,
                )?)
            }
        };
        events.push(Event { seat, action });
    }
    Some(events)
}
