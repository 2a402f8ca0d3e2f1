//! An event's JSON, as it stands, and the seats and tiles that its fields name.

use arrayvec::ArrayVec;
use serde::de::Error as _;

use super::event::{BadLine, tile_named};
use crate::formats::field::{Field, List, Object, Parsed, Parser, Shape, Text, object};
use crate::model::{Hand, HandId, Kind, Seat, Tile};

/// More than any hand or meld has, so that one too many shows.
const MOST_TILES: usize = 16;
type Tiles<'a> = List<Text<'a>, MOST_TILES>;

/// Each type of event has only some of them.
#[derive(Default)]
pub struct Fields<'a> {
    pub head: Head<'a>,
    /// Nine events in ten have none of these, and so are not slowed by their size.
    pub rest: Option<Box<Rest<'a>>>,
}

impl<'de> Object<'de> for Fields<'de> {
    #[inline]
    fn take(&mut self, key: &[u8], json: &mut Parser<'de>) -> Parsed<bool> {
        Ok(self.head.take(key, json)? || self.rest.get_or_insert_default().take(key, json)?)
    }
}

object! {
    /// The type, and all that a draw or a discard has.
    Head<'de> {
        kind "type": Text<'de>,
        actor "actor": i64,
        pai "pai": Text<'de>,
        tsumogiri "tsumogiri": bool,
    }
}

object!(Rest<'de> {
    target "target": i64,
    consumed "consumed": Tiles<'de>,
    indicator "dora_marker": Text<'de>,
    wind "bakaze": Text<'de>,
    number "kyoku": i64,
    honba "honba": i64,
    dealer "oya": i64,
    deal "tehais": List<Tiles<'de>, 4>,
});

impl Rest<'_> {
    pub fn hand(&self) -> Result<Hand, BadLine> {
        let (wind, &number) = (tile(&self.wind, "bakaze")?, required(&self.number, "kyoku")?);
        let honba = if self.honba.is_present() { *required(&self.honba, "honba")? } else { 0 };
        let honba = u8::try_from(honba)
            .map_err(|_| serde_json::Error::custom(format_args!("{honba} is no count of honba")))?;
        let (dealer, hands) = (seat(&self.dealer, "oya")?, required(&self.deal, "tehais")?);
        let wind = (0..4).find(|&index| wind == Tile::plain(Kind::wind(index)));
        let wind = wind.filter(|_| (1..=4).contains(&number)).ok_or(BadLine::NoRound)?;
        if !(3..=4).contains(&hands.len) {
            return Err(BadLine::Hands(hands.len));
        }
        let mut deal = Hand::HIDDEN_DEAL;
        for (seat, hand) in Seat::ALL.into_iter().zip(&hands.items) {
            match tiles(hand, "tehais")?[..].try_into() {
                Ok(tiles) => deal[seat] = tiles,
                Err(_) => match required(hand, "tehais")?.len {
                    // The empty seat of a table of three.
                    0 if seat.index() == 3 => {}
                    count => return Err(BadLine::StartingTiles(count)),
                },
            }
        }
        let id = HandId { round: 4 * wind + number as u8 - 1, honba };
        Ok(Hand { dealer, ..Hand::new(id, deal) })
    }
}

#[inline]
pub fn required<'a, 'de, T: Shape<'de>>(field: &'a Field<T>, key: &'static str) -> serde_json::Result<&'a T> {
    match field {
        Field::Is(value) => Ok(value),
        Field::Absent => Err(serde_json::Error::missing_field(key)),
        Field::Wrong(_) => Err(serde_json::Error::custom(format_args!("in `{key}`, {}", field.mismatch()))),
    }
}

pub fn seat(field: &Field<i64>, key: &'static str) -> serde_json::Result<Seat> {
    let &number = required(field, key)?;
    Seat::new(number).ok_or_else(|| serde_json::Error::custom(format_args!("{number} is no seat")))
}

pub fn tile(field: &Field<Text>, key: &'static str) -> serde_json::Result<Tile> {
    let name = required(field, key)?;
    tile_named(name).ok_or_else(|| serde_json::Error::custom(format_args!("{name:.20?} is no tile")))
}

pub fn tiles(field: &Field<Tiles>, key: &'static str) -> serde_json::Result<ArrayVec<Tile, MOST_TILES>> {
    required(field, key)?.items.iter().map(|name| tile(name, key)).collect()
}
