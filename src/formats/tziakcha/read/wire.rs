//! A record's JSON, as it stands.

use crate::formats::field::{
    Elements, Field, List, Members, Object, Parsed, Parser, Scalar, Shape, Text, object,
};
use crate::limits;

/// A record, a bundle of records or a bare step: only the keys tell.
#[derive(Default)]
pub struct Document<'a> {
    pub record: Wrapper<'a>,
    pub bundle: Bundle<'a>,
    pub bare: Step<'a>,
}

impl<'de> Object<'de> for Document<'de> {
    fn take(&mut self, key: &[u8], json: &mut Parser<'de>) -> Parsed<bool> {
        Ok(self.record.take(key, json)? || self.bare.take(key, json)? || self.bundle.take(key, json)?)
    }
}

object!(Bundle<'de> {
    session_id "sessionId": Scalar<'de>,
    session "session": Session<'de>,
    records "records": List<Wrapper<'de>, { limits::RECORDS }>,
});

object!(Session<'de> {
    id "id": Scalar<'de>,
});

object!(Wrapper<'de> {
    id "id": Scalar<'de>,
    game "belongs": Scalar<'de>,
    next "next": Text<'de>,
    script "script": Script<'de>,
    step "step": Step<'de>,
});

/// An encoded step: the one string that may be long.
#[derive(Debug)]
pub struct Script<'a>(pub Text<'a>);

impl<'de> Shape<'de> for Script<'de> {
    const EXPECTED: &'static str = "a string";
    const TEXT_BYTES: usize = usize::MAX;

    fn from_text(text: Text<'de>) -> Option<Self> {
        Some(Self(text))
    }
}

object!(Step<'de> {
    game "g": Settings<'de>,
    players "p": List<Player<'de>, 4>,
    wall "w": Text<'de>,
    dice "d": i64,
    round "i": i64,
    actions "a": List<Action, { limits::ACTIONS }>,
    flags "b": i64,
    results "y": List<Claimed, 4>,
    changes "s": List<i64, 4>,
    started "t": i64,
});

object!(Settings<'de> {
    title "t": Text<'de>,
    hands "n": i64,
    minimum_fan "l": i64,
    base_points "b": i64,
    shares_penalties "z": bool,
});

object!(Player<'de> {
    name "n": Text<'de>,
    id "i": Scalar<'de>,
    score "s": i64,
});

object!(
    /// What a seat declared a win with.
    Claimed {
        fan "f": i64,
        list "t": FanList,
        tiles "h": Tiles,
    }
);

object!(Tiles {
    melds "p": List<i64, 4>,
    concealed "s": List<i64, 14>,
});

#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub head: u32,
    pub data: u32,
    pub time: i64,
}

impl<'de> Shape<'de> for Action {
    const EXPECTED: &'static str = "an array of three whole numbers, the first two not negative";

    #[inline]
    fn from_seq(seq: &mut Elements<'_, 'de>) -> Parsed<Option<Self>> {
        let numbers = (seq.next::<i64>()?, seq.next::<i64>()?, seq.next()?, seq.is_at_end());
        let (Some(Field::Is(head)), Some(Field::Is(data)), Some(Field::Is(time)), true) = numbers else {
            return Ok(None);
        };
        Ok(head.try_into().ok().zip(data.try_into().ok()).map(|(head, data)| Self { head, data, time }))
    }
}

/// Fan ids with their packed points and count.
#[derive(Debug)]
pub struct FanList(pub Vec<(u32, u16)>);

impl<'de> Shape<'de> for FanList {
    const EXPECTED: &'static str = "an object of fan ids and their points";

    fn from_map(map: &mut Members<'_, 'de>) -> Parsed<Option<Self>> {
        let mut list = Some(Vec::new());
        while let Some(key) = map.next_key()? {
            let packed = map.parser.value::<i64>()?.get().and_then(|&packed| packed.try_into().ok());
            match (String::from_utf8_lossy(&key).parse().ok().zip(packed), &mut list) {
                (Some(entry), Some(list)) if list.len() < 256 => list.push(entry),
                _ => list = None,
            }
        }
        Ok(list.map(Self))
    }
}
