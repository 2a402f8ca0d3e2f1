//! What a reader makes of one document.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{BySeat, Hand, HandId, Seat};
use crate::violation::{Code, Location, Violation};

/// One document of an input: its sound hands, and what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// tziakcha's record id or Tenhou's `ref`; may be empty.
    pub id: String,
    /// Where the document stands in its file.
    pub location: Location,
    pub origin: Origin,
    pub header: Header,
    pub hands: Vec<Played>,
    pub violations: Vec<Violation>,
}

impl Record {
    /// A document of which nothing could be used.
    pub fn unusable(code: Code, message: impl Into<String>) -> Self {
        Self { violations: vec![Violation::new(code, Location::WHOLE, message)], ..Self::default() }
    }

    /// Says that the record stands at `outer`, a path in JSON or a line.
    pub(crate) fn place_within(&mut self, outer: &Location) {
        self.location.place_within(outer);
        self.violations.iter_mut().for_each(|violation| violation.location.place_within(outer));
    }
}

/// A sound hand of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played {
    /// Its place among the record's hands from 0, broken ones included.
    pub place: u16,
    pub hand: Hand,
    /// Checking has shown that a review copy keeps the hand as it is.
    pub needs_no_cut: bool,
}

/// What ties a record to the others of its game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Unknown,
    Tziakcha(Sitting),
    Tenhou(Span),
}

/// A tziakcha hand's place in its game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sitting {
    /// `None` for a bare step.
    pub game: Option<String>,
    pub round: u8,
    /// Unix milliseconds.
    pub started: i64,
    /// Stand-ins for the players' ids, which must reach no output.
    pub players: BySeat<u32>,
    /// The same, by the seats in which they began the game.
    pub founders: BySeat<u32>,
    /// Whether the record gives the players' totals.
    pub has_scores: bool,
    /// Whether the record points to a next one.
    pub has_next: bool,
    /// Whether the record states its id, rather than taking it from its file.
    pub has_id: bool,
}

/// The stretch of a game that a Tenhou log covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Broken ones included.
    pub hands: u16,
    pub first: Option<HandId>,
    pub last: Option<HandId>,
}

impl Span {
    pub(crate) fn push(&mut self, id: Option<HandId>) {
        self.hands += 1;
        self.first = self.first.or(id);
        self.last = id.or(self.last);
    }
}

/// What holds for all hands of a record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub names: BySeat<String>,
    pub rule: Rule,
    /// Everything that no rule looks at, such as the title and the ranks.
    pub extras: Vec<Extra>,
}

impl Header {
    /// A player as messages name them.
    pub fn player(&self, seat: Seat) -> Cow<'_, str> {
        let name = &self.names[seat];
        match self.names.0.iter().filter(|other| *other == name).count() {
            _ if name.is_empty() => format!("player {}", seat.index()).into(),
            1 => name.into(),
            _ => format!("{name} (player {})", seat.index()).into(),
        }
    }

    pub fn extra(&self, key: &str) -> Option<&Extra> {
        self.extras.iter().find(|extra| extra.key == key)
    }
}

/// A value that passes through, under Tenhou's key for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extra {
    key: String,
    json: String,
}

impl Extra {
    /// The final standings. Only a finished game has them.
    pub const STANDINGS: &str = "sc";
    /// Disconnects, which point to hands by their place in the log.
    pub const CONNECTIONS: &str = "connection";

    pub fn new(key: impl Into<String>, value: &serde_json::Value) -> Self {
        Self { key: key.into(), json: value.to_string() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn json(&self) -> &str {
        &self.json
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    /// Chinese Official.
    Mcr,
    Riichi,
}

/// The rules that a game was played by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    /// Tenhou's `disp`, such as `鳳南喰赤`.
    pub name: Option<String>,
    /// `aka`, `aka51` and the like.
    pub extras: Vec<Extra>,
}

impl Rule {
    pub fn mcr(east_only: bool) -> Self {
        let name = if east_only { "国標東" } else { "国標南" };
        Self { name: Some(name.into()), extras: vec![Extra::new("aka", &0.into())] }
    }

    fn says(&self, words: &[&str]) -> bool {
        self.name.as_ref().is_some_and(|name| words.iter().any(|word| name.contains(word)))
    }

    pub fn set(&self) -> RuleSet {
        if self.says(&["国標"]) { RuleSet::Mcr } else { RuleSet::Riichi }
    }

    /// As mjai-reviewer reads the name.
    pub fn is_east_only(&self) -> bool {
        self.says(&["東", "East"])
    }

    /// As mjai-reviewer reads the name.
    pub fn says_three_players(&self) -> bool {
        self.says(&["三", "3-Player"])
    }

    /// Only a name in Tenhou's own style can say that there is none: by lacking `喰`.
    pub fn has_open_tanyao(&self) -> bool {
        let in_own_style = |name: &String| {
            name.starts_with(['般', '上', '特', '鳳']) && name.chars().all(|c| "般上特鳳東南赤速".contains(c))
        };
        !self.name.as_ref().is_some_and(in_own_style)
    }

    /// How many red fives the man, pin and sou suits have.
    pub fn red_fives(&self) -> [u8; 3] {
        let count = |key| self.extras.iter().find(|extra| extra.key == key)?.json.parse::<u8>().ok();
        ["aka51", "aka52", "aka53"].map(|key| count(key).max(count("aka")).unwrap_or(0))
    }
}
