//! mjai's spellings: the names of tiles, and one event a line.

use arrayvec::ArrayVec;
use serde::Deserialize;

use crate::model::{Action, BySeat, Event, Hand, HandId, Kind, Meld, MeldKind, Seat, Tile};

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
    let kind = |name: &str| Kind::new(KINDS.iter().position(|&known| known == name)? as u8);
    match name.strip_suffix('r') {
        Some(five) => Tile::red(kind(five)?),
        None if name == "?" => Some(Tile::HIDDEN),
        None => kind(name).map(Tile::plain),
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
    tehais: Vec<[Named; 13]>,
}

impl Start {
    fn hand(self) -> Result<Hand, BadLine> {
        let wind = (0..4).find(|&wind| self.bakaze.0 == Tile::plain(Kind::wind(wind)));
        let wind = wind.filter(|_| (1..=4).contains(&self.kyoku)).ok_or(BadLine::NoRound)?;
        if !(3..=4).contains(&self.tehais.len()) {
            return Err(BadLine::Hands(self.tehais.len()));
        }
        let deal = BySeat::from_fn(|seat| match self.tehais.get(seat.index()) {
            Some(tiles) => tiles.map(|tile| tile.0),
            None => Hand::HIDDEN_DEAL[seat],
        });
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
