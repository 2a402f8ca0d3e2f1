//! A record's JSON, as it stands.

use serde::de::{MapAccess, SeqAccess};

use crate::formats::field::{Field, List, Object, Scalar, Shape, Text, object, skip_rest};
use crate::limits;

/// A record, a bundle of records or a bare step: only the keys tell.
#[derive(Default)]
pub struct Document<'a> {
    pub record: Wrapper<'a>,
    pub bundle: Bundle<'a>,
    pub bare: Step<'a>,
}

impl<'de> Object<'de> for Document<'de> {
    fn take<A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        Ok(self.record.take(key, map)? || self.bare.take(key, map)? || self.bundle.take(key, map)?)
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
    fn from_seq<A: SeqAccess<'de>>(mut seq: A) -> Result<Option<Self>, A::Error> {
        let mut numbers = [None; 3];
        for number in &mut numbers {
            let Some(field) = seq.next_element::<Field<i64>>()? else { return Ok(None) };
            *number = field.get().copied();
        }
        let ([Some(head), Some(data), Some(time)], 0) = (numbers, skip_rest(&mut seq)?) else {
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

    fn from_map<A: MapAccess<'de>>(mut map: A) -> Result<Option<Self>, A::Error> {
        let mut list = Some(Vec::new());
        while let Some(key) = map.next_key::<Field<Text>>()? {
            let packed = map.next_value::<Field<i64>>()?.get().and_then(|&packed| packed.try_into().ok());
            match (key.get().and_then(|key| key.parse().ok()).zip(packed), &mut list) {
                (Some(entry), Some(list)) if list.len() < 256 => list.push(entry),
                _ => list = None,
            }
        }
        Ok(list.map(Self))
    }
}
