//! mjai's spellings: the names of tiles, and one event a line.

use serde::de::Error as _;

use super::fields::{Fields, Rest, required, seat, tile, tiles};
use crate::formats::field::{Field, only_value};
use crate::model::{Action, Event, Hand, Kind, Meld, MeldKind, Seat, Tile};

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
pub const fn tile_name(tile: Tile) -> &'static str {
    match tile.kind() {
        Some(kind) if tile.is_red() => RED_FIVES[kind.suit() as usize],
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

/// The line of a draw, a discard, a meld or a North. It is empty for other moves: mjai has no flowers and no
/// false wins, and a win's line needs the hand's result.
pub fn line_of(event: Event) -> Vec<u8> {
    let mut line = Vec::new();
    super::write::play(&mut line, &event);
    line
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
    /// Reads one line. Fields that it has no use for may hold any JSON.
    pub fn parse(json: &[u8]) -> Result<Self, BadLine> {
        let Fields { head, rest } = match only_value::<Fields>(json) {
            Ok(Field::Is(fields)) => fields,
            other => {
                // serde_json's error is the one that this type gives out.
                serde_json::from_slice::<serde_json::Value>(json)?;
                let found = other.map_or_else(|error| error.reason, |value| value.mismatch());
                return Err(serde_json::Error::custom(found).into());
            }
        };
        let none = Rest::default();
        let rest = rest.as_deref().unwrap_or(&none);
        let actor = || seat(&head.actor, "actor");
        let (pai, consumed) = (|| tile(&head.pai, "pai"), || tiles(&rest.consumed, "consumed"));
        let moved = |action| actor().map(|seat| Self::Move(Event { seat, action }));
        let called = |kind| meld(kind, actor()?, seat(&rest.target, "target")?, pai()?, &consumed()?);
        Ok(match &**required(&head.kind, "type")? {
            "tsumo" => moved(Action::Draw(pai()?))?,
            "dahai" => {
                let (tile, &tsumogiri) = (pai()?, required(&head.tsumogiri, "tsumogiri")?);
                moved(Action::Discard { tile, tsumogiri, riichi: false })?
            }
            "chi" => called(MeldKind::Chi)?,
            "pon" => called(MeldKind::Pon)?,
            "daiminkan" => called(MeldKind::OpenKan)?,
            "kakan" => meld(MeldKind::AddedKan, actor()?, actor()?, pai()?, &consumed()?)?,
            "ankan" => match &consumed()?[..] {
                tiles if tiles == [Tile::HIDDEN; 4] => Self::HiddenKan(actor()?),
                [others @ .., last] => meld(MeldKind::ClosedKan, actor()?, actor()?, *last, others)?,
                [] => return Err(BadLine::NoMeld),
            },
            "nukidora" | "kita" => moved(Action::North)?,
            "hora" => moved(Action::Win)?,
            "reach" => Self::Riichi(actor()?),
            "reach_accepted" => Self::RiichiAccepted,
            "dora" => Self::Indicator(tile(&rest.indicator, "dora_marker")?),
            "ryukyoku" => Self::NoWin,
            "start_game" => Self::StartGame,
            "start_kyoku" => Self::StartHand(Box::new(rest.hand()?)),
            "end_kyoku" => Self::EndHand,
            "end_game" => Self::EndGame,
            "none" => Self::Nothing,
            other => return Err(serde_json::Error::custom(format_args!("unknown type `{other:.40}`")).into()),
        })
    }
}

fn meld(kind: MeldKind, seat: Seat, giver: Seat, tile: Tile, consumed: &[Tile]) -> Result<Line, BadLine> {
    let meld = Meld::new(kind, giver, tile, consumed).ok_or(BadLine::NoMeld)?;
    Ok(Line::Move(Event { seat, action: Action::Meld(meld) }))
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
    fn a_move_is_written_as_it_is_read() {
        for json in [
            r#"{"type":"dahai","actor":1,"pai":"E","tsumogiri":true}"#,
            r#"{"type":"chi","actor":1,"target":0,"pai":"3s","consumed":["2s","4s"]}"#,
            r#"{"type":"kakan","actor":1,"pai":"C","consumed":["C","C","C"]}"#,
            r#"{"type":"ankan","actor":3,"consumed":["1m","1m","1m","1m"]}"#,
        ] {
            let Ok(Line::Move(event)) = Line::parse(json.as_bytes()) else { panic!("{json}") };
            assert_eq!(line_of(event).trim_ascii_end(), json.as_bytes());
        }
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
