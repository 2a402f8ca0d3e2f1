//! mjai's spellings: the names of tiles, and one event a line.

use arrayvec::ArrayVec;
use serde::Deserialize;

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

/// The draw or discard that `text` starts with, and its length, if it is spelled to the letter as Mortal's
/// are. Nine lines in ten of most logs are, and this is many times faster than [`Line::parse`].
#[inline]
pub(crate) fn usual_move(text: &[u8]) -> Option<(Event, usize)> {
    let draw = text.strip_prefix(br#"{"type":"tsumo","actor":"#);
    let (&actor, rest) = draw.or_else(|| text.strip_prefix(br#"{"type":"dahai","actor":"#))?.split_first()?;
    let rest = rest.strip_prefix(br#","pai":""#)?;
    let (name, rest) = rest.split_at(rest.iter().take(4).position(|&byte| byte == b'"')?);
    let tile = tile_spelled(name)?;
    let discard = |tsumogiri| Action::Discard { tile, tsumogiri, riichi: false };
    let (action, rest) = match draw {
        Some(_) => (Action::Draw(tile), rest.strip_prefix(br#""}"#)?),
        None if let Some(rest) = rest.strip_prefix(br#"","tsumogiri":true}"#) => (discard(true), rest),
        None => (discard(false), rest.strip_prefix(br#"","tsumogiri":false}"#)?),
    };
    Some((Event { seat: Seat::new(i64::from(actor) - i64::from(b'0'))?, action }, text.len() - rest.len()))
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
        let moved = |actor: Actor, action| Self::Move(Event { seat: actor.0, action });
        Ok(match serde_json::from_slice(json)? {
            Wire::StartGame => Self::StartGame,
            Wire::StartKyoku(start) => Self::StartHand(Box::new(start.hand()?)),
            Wire::Tsumo { actor, pai } => moved(actor, Action::Draw(pai.0)),
            Wire::Dahai { actor, pai, tsumogiri } => {
                moved(actor, Action::Discard { tile: pai.0, tsumogiri, riichi: false })
            }
            Wire::Chi(call) => call.line(MeldKind::Chi)?,
            Wire::Pon(call) => call.line(MeldKind::Pon)?,
            Wire::Daiminkan(call) => call.line(MeldKind::OpenKan)?,
            Wire::Kakan { actor, pai, consumed } => {
                Call { actor, target: actor, pai, consumed }.line(MeldKind::AddedKan)?
            }
            Wire::Ankan { actor, consumed } if consumed == [Named(Tile::HIDDEN); 4] => {
                Self::HiddenKan(actor.0)
            }
            Wire::Ankan { actor, consumed: [rest @ .., pai] } => {
                Call { actor, target: actor, pai, consumed: rest.into() }.line(MeldKind::ClosedKan)?
            }
            Wire::Nukidora { actor } => moved(actor, Action::North),
            Wire::Hora { actor } => moved(actor, Action::Win),
            Wire::Reach { actor } => Self::Riichi(actor.0),
            Wire::ReachAccepted => Self::RiichiAccepted,
            Wire::Dora { dora_marker } => Self::Indicator(dora_marker.0),
            Wire::Ryukyoku => Self::NoWin,
            Wire::EndKyoku => Self::EndHand,
            Wire::EndGame => Self::EndGame,
            Wire::None => Self::Nothing,
        })
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", expecting = "an mjai event")]
enum Wire {
    StartGame,
    StartKyoku(Start),
    Tsumo {
        actor: Actor,
        pai: Named,
    },
    Dahai {
        actor: Actor,
        pai: Named,
        tsumogiri: bool,
    },
    Chi(Call),
    Pon(Call),
    Daiminkan(Call),
    Kakan {
        actor: Actor,
        pai: Named,
        consumed: Vec<Named>,
    },
    Ankan {
        actor: Actor,
        consumed: [Named; 4],
    },
    #[serde(alias = "kita")]
    Nukidora {
        actor: Actor,
    },
    Hora {
        actor: Actor,
    },
    Reach {
        actor: Actor,
    },
    ReachAccepted,
    Dora {
        dora_marker: Named,
    },
    Ryukyoku,
    EndKyoku,
    EndGame,
    None,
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

#[derive(Deserialize)]
struct Call {
    actor: Actor,
    target: Actor,
    pai: Named,
    consumed: Vec<Named>,
}

impl Call {
    fn line(self, kind: MeldKind) -> Result<Line, BadLine> {
        // A fourth tile is kept, so that the meld refuses it.
        let rest: ArrayVec<Tile, 4> = self.consumed.iter().take(4).map(|tile| tile.0).collect();
        let meld = Meld::new(kind, self.target.0, self.pai.0, &rest).ok_or(BadLine::NoMeld)?;
        Ok(Line::Move(Event { seat: self.actor.0, action: Action::Meld(meld) }))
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
        tile_named(&name).map(Self).ok_or_else(|| format!("{name:.20?} is no tile"))
    }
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
    fn the_usual_moves_are_what_the_parser_gives() {
        let names = Tile::all().map(tile_name).chain(["0m", "4mr", "5z", "", "1mm"]);
        for (name, actor) in names.zip((0..5).cycle()) {
            for (kind, rest) in
                [("tsumo", ""), ("dahai", r#","tsumogiri":true"#), ("dahai", r#","tsumogiri":false"#)]
            {
                let json = format!(r#"{{"type":"{kind}","actor":{actor},"pai":"{name}"{rest}}}"#);
                let found = usual_move(json.as_bytes()).map(|(event, length)| (Line::Move(event), length));
                assert_eq!(found, Line::parse(json.as_bytes()).ok().map(|line| (line, json.len())), "{json}");
            }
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
