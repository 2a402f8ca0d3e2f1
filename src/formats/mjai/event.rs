//! mjai's spellings: the names of tiles, and one event a line.

use arrayvec::ArrayVec;
use serde::Deserialize;
use serde::de::Error as _;

use crate::formats::field::{Field, Shape, Text};
use crate::model::{Action, Event, Hand, HandId, Kind, Meld, MeldKind, Seat, Tile};

#[rustfmt::skip]
const KINDS: [&str; Kind::COUNT] = [
    "1m", "2m", "3m", "4m", "5m", "6m", "7m", "8m", "9m",
    "1p", "2p", "3p", "4p", "5p", "6p", "7p", "8p", "9p",
    "1s", "2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s",
    "E", "S", "W", "N", "P", "F", "C",
];
const RED_FIVES: [&str; 3] = ["5mr", "5pr", "5sr"];

/// The tile's name. mjai has none for a flower, so that is `?`, as a hidden tile is.
#[inline]
pub fn tile_name(tile: Tile) -> &'static str {
    match tile.kind() {
        Some(kind) if tile.is_red() => RED_FIVES[usize::from(kind.suit())],
        Some(kind) => KINDS[kind.index()],
        None => "?",
    }
}

/// The tile of that name. `?` is [`Tile::HIDDEN`].
pub fn tile_named(name: &str) -> Option<Tile> {
    tile_spelled(name.as_bytes())
}

#[inline]
fn tile_spelled(name: &[u8]) -> Option<Tile> {
    let place = |letters: &[u8], letter: u8| Some(letters.iter().position(|&known| known == letter)? as u8);
    match *name {
        [rank @ b'1'..=b'9', suit] => Kind::new(9 * place(b"mps", suit)? + (rank - b'1')).map(Tile::plain),
        [rank, suit, b'r'] => Tile::red(tile_spelled(&[rank, suit])?.kind()?),
        [b'?'] => Some(Tile::HIDDEN),
        [honour] => Kind::new(27 + place(b"ESWNPFC", honour)?).map(Tile::plain),
        _ => None,
    }
}

/// What one line says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// `start_game`.
    StartGame,
    /// `start_kyoku`: the hand's round, dealer and deal. A seat that the line leaves out has hidden tiles.
    StartHand(Box<Hand>),
    /// A draw, a discard, a meld, a North set aside or a win. An added kan names its owner as the giver,
    /// as the line does not say who gave the pon.
    Move(Event),
    /// A closed kan whose tiles this view does not show.
    HiddenKan(Seat),
    /// `reach`: the seat's next discard declares riichi.
    Riichi(Seat),
    /// `reach_accepted`.
    RiichiAccepted,
    /// `dora`: a further indicator.
    Indicator(Tile),
    /// `ryukyoku`: the hand ends without a win.
    NoWin,
    /// `end_kyoku`.
    EndHand,
    /// `end_game`.
    EndGame,
    /// `none`: nothing happens.
    Nothing,
}

/// Why a line is no mjai event.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadLine {
    /// It is no JSON, or has an unknown type, or a field that is missing or wrong.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// A meld's tiles do not belong together.
    #[error("the tiles make no such meld")]
    NoMeld,
    /// `bakaze` is no wind, or `kyoku` is not from 1 to 4.
    #[error("bakaze and kyoku name no round")]
    NoRound,
    /// `tehais` has too few or too many hands.
    #[error("tehais has {0} hands")]
    Hands(usize),
    /// A hand of `tehais` has too few or too many tiles.
    #[error("a hand of tehais has {0} tiles, but expected 13")]
    StartingTiles(usize),
}

impl Line {
    /// Reads one line. Fields that it has no use for may hold anything.
    pub fn parse(json: &[u8]) -> Result<Self, BadLine> {
        let head: Head = serde_json::from_slice(json)?;
        let moved = |action| head.actor().map(|seat| Self::Move(Event { seat, action }));
        let consumed = || serde_json::from_slice(json).map(|Consumed { consumed }| consumed);
        let called = |kind| {
            let Target { target } = serde_json::from_slice(json)?;
            meld(kind, head.actor()?, target.0, head.tile()?, &consumed()?)
        };
        Ok(match head.kind {
            Type::StartGame => Self::StartGame,
            Type::StartKyoku => Self::StartHand(Box::new(serde_json::from_slice::<Start>(json)?.hand()?)),
            Type::Tsumo => moved(Action::Draw(head.tile()?))?,
            Type::Dahai => {
                let (tile, &tsumogiri) = (head.tile()?, required(&head.tsumogiri, "tsumogiri")?);
                moved(Action::Discard { tile, tsumogiri, riichi: false })?
            }
            Type::Chi => called(MeldKind::Chi)?,
            Type::Pon => called(MeldKind::Pon)?,
            Type::Daiminkan => called(MeldKind::OpenKan)?,
            Type::Kakan => {
                meld(MeldKind::AddedKan, head.actor()?, head.actor()?, head.tile()?, &consumed()?)?
            }
            Type::Ankan => match &consumed()?[..] {
                tiles if tiles == [Named(Tile::HIDDEN); 4] => Self::HiddenKan(head.actor()?),
                [rest @ .., last] => meld(MeldKind::ClosedKan, head.actor()?, head.actor()?, last.0, rest)?,
                [] => return Err(BadLine::NoMeld),
            },
            Type::Nukidora => moved(Action::North)?,
            Type::Hora => moved(Action::Win)?,
            Type::Reach => Self::Riichi(head.actor()?),
            Type::ReachAccepted => Self::RiichiAccepted,
            Type::Dora => Self::Indicator(serde_json::from_slice::<Dora>(json)?.dora_marker.0),
            Type::Ryukyoku => Self::NoWin,
            Type::EndKyoku => Self::EndHand,
            Type::EndGame => Self::EndGame,
            Type::None => Self::Nothing,
        })
    }
}

fn meld(kind: MeldKind, seat: Seat, giver: Seat, tile: Tile, consumed: &[Named]) -> Result<Line, BadLine> {
    // A fourth tile is kept, so that the meld refuses it.
    let rest: ArrayVec<Tile, 4> = consumed.iter().take(4).map(|tile| tile.0).collect();
    let meld = Meld::new(kind, giver, tile, &rest).ok_or(BadLine::NoMeld)?;
    Ok(Line::Move(Event { seat, action: Action::Meld(meld) }))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Type {
    StartGame,
    StartKyoku,
    Tsumo,
    Dahai,
    Chi,
    Pon,
    Daiminkan,
    Kakan,
    Ankan,
    #[serde(alias = "kita")]
    Nukidora,
    Hora,
    Reach,
    ReachAccepted,
    Dora,
    Ryukyoku,
    EndKyoku,
    EndGame,
    None,
}

/// An event's type, and all that a draw or a discard has. Nine lines in ten are those, so only the
/// other types are read again for their own fields. serde's tagged enums copy every field first.
#[derive(Deserialize)]
#[serde(expecting = "an mjai event", bound(deserialize = "'a: 'de"))]
struct Head<'a> {
    #[serde(rename = "type")]
    kind: Type,
    #[serde(default)]
    actor: Field<i64>,
    #[serde(default, borrow)]
    pai: Field<Text<'a>>,
    #[serde(default)]
    tsumogiri: Field<bool>,
}

impl Head<'_> {
    fn actor(&self) -> serde_json::Result<Seat> {
        let actor = Actor::try_from(*required(&self.actor, "actor")?);
        actor.map(|actor| actor.0).map_err(serde_json::Error::custom)
    }

    fn tile(&self) -> serde_json::Result<Tile> {
        known_tile(required(&self.pai, "pai")?).map_err(serde_json::Error::custom)
    }
}

fn required<'a, 'de, T: Shape<'de>>(field: &'a Field<T>, key: &'static str) -> serde_json::Result<&'a T> {
    match field {
        Field::Is(value) => Ok(value),
        Field::Absent => Err(serde_json::Error::missing_field(key)),
        Field::Wrong(_) => Err(serde_json::Error::custom(format_args!("in `{key}`, {}", field.mismatch()))),
    }
}

#[derive(Deserialize)]
struct Consumed {
    consumed: Vec<Named>,
}

#[derive(Deserialize)]
struct Target {
    target: Actor,
}

#[derive(Deserialize)]
struct Dora {
    dora_marker: Named,
}

#[derive(Deserialize)]
struct Start {
    bakaze: Named,
    kyoku: u8,
    #[serde(default)]
    honba: u8,
    oya: Actor,
    tehais: Vec<Vec<Named>>,
}

impl Start {
    fn hand(self) -> Result<Hand, BadLine> {
        let wind = (0..4).find(|&wind| self.bakaze.0 == Tile::plain(Kind::wind(wind)));
        let wind = wind.filter(|_| (1..=4).contains(&self.kyoku)).ok_or(BadLine::NoRound)?;
        if !(3..=4).contains(&self.tehais.len()) {
            return Err(BadLine::Hands(self.tehais.len()));
        }
        let mut deal = Hand::HIDDEN_DEAL;
        for (seat, tiles) in Seat::ALL.into_iter().zip(&self.tehais) {
            match <[Named; 13]>::try_from(&tiles[..]) {
                Ok(tiles) => deal[seat] = tiles.map(|tile| tile.0),
                // The empty seat of a table of three.
                Err(_) if seat.index() == 3 && tiles.is_empty() => {}
                Err(_) => return Err(BadLine::StartingTiles(tiles.len())),
            }
        }
        let id = HandId { round: 4 * wind + self.kyoku - 1, honba: self.honba };
        Ok(Hand { dealer: self.oya.0, ..Hand::new(id, deal) })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
struct Actor(Seat);

impl TryFrom<i64> for Actor {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        Seat::new(number).map(Self).ok_or_else(|| format!("{number} is no seat"))
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Named(Tile);

impl TryFrom<String> for Named {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        known_tile(&name).map(Self)
    }
}

fn known_tile(name: &str) -> Result<Tile, String> {
    tile_named(name).ok_or_else(|| format!("{name:.20?} is no tile"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> String {
        match Line::parse(json.as_bytes()) {
            Ok(Line::Move(event)) => format!("{} {}", event.seat.index(), event.action),
            Ok(other) => format!("{other:?}"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_name_gives_its_tile() {
        for tile in Tile::all().filter(|tile| !tile.is_flower()) {
            assert_eq!(tile_named(tile_name(tile)), Some(tile));
        }
        assert_eq!(tile_named("P"), Some(Tile::plain(Kind::WHITE)));
        assert_eq!(["4mr", "0m", "?r", ""].map(tile_named), [None; 4]);
    }

    #[test]
    fn lines_are_read_or_refused_with_the_reason() {
        for (json, expected) in [
            (r#"{"type":"tsumo","actor":2,"pai":"5pr"}"#, "2 draws red 5p"),
            (
                r#"{"type":"chi","actor":1,"target":0,"pai":"3s","consumed":["2s","4s"]}"#,
                "1 calls chi on 3s for 234s",
            ),
            (
                r#"{"type":"kakan","actor":1,"pai":"C","consumed":["C","C","C"]}"#,
                "1 makes an added kan of Red",
            ),
            (r#"{"type":"ankan","actor":3,"consumed":["1m","1m","1m","1m"]}"#, "3 makes a closed kan of 1m"),
            (r#"{"type":"ankan","actor":3,"consumed":["?","?","?","?"]}"#, "HiddenKan(Seat(3))"),
            (r#"{"type":"kita","actor":0,"pai":"N"}"#, "0 sets a North aside"),
            (r#"{"type":"ryukyoku","deltas":[0,0,0,0]}"#, "NoWin"),
            (
                r#"{"type":"pon","actor":1,"target":0,"pai":"3s","consumed":["3s","4s"]}"#,
                "the tiles make no such meld",
            ),
            (r#"{"type":"ankan","actor":3,"consumed":["1m","1m","1m"]}"#, "the tiles make no such meld"),
            (r#"{"type":"hora","actor":1,"pai":[]}"#, "1 wins"),
            (r#"{"type":"dahai","actor":1,"pai":"E"}"#, "missing field `tsumogiri`"),
            (r#"{"type":"tsumo","actor":1,"pai":5}"#, "in `pai`, found a number, but expected a string"),
            (r#"{"type":"tsumo","actor":4,"pai":"1m"}"#, "4 is no seat"),
            (r#"{"type":"tsumo","actor":0,"pai":"1z"}"#, r#""1z" is no tile"#),
            (
                r#"{"type":"start_kyoku","bakaze":"P","kyoku":1,"oya":0,"tehais":[]}"#,
                "bakaze and kyoku name no round",
            ),
        ] {
            assert_eq!(read(json), expected);
        }
    }
}
