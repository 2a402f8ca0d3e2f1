//! What a Tenhou log says beyond the game. It rides along, so that the log comes out as it went in.

use serde::{Deserialize, Serialize};

/// A Tenhou log's keys besides `log` and `name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogKeys {
    /// `rule.disp`, such as `鳳南喰赤`.
    pub disp: Option<String>,
    /// The other members of `rule`, such as `aka`.
    pub rule: Vec<Extra>,
    /// The other keys, such as the title and the ranks.
    pub others: Vec<Extra>,
}

impl LogKeys {
    /// One of the other keys.
    pub fn get(&self, key: &str) -> Option<&Extra> {
        self.others.iter().find(|extra| extra.key == key)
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

    pub(crate) fn new(key: impl Into<String>, value: &serde_json::Value) -> Self {
        Self { key: key.into(), json: value.to_string() }
    }

    /// The key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The value, as JSON.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// How a Tenhou JSON log words one hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wording {
    /// For each win: its score text, then one text for each yaku or fan.
    pub notes: Vec<Vec<Note>>,
    /// The name of a draw that is none of Tenhou's.
    pub draw_name: Option<String>,
    /// Whether an open kan has its empty discard even where nothing follows it. Tenhou leaves that out.
    pub has_last_kan_gap: bool,
    /// Whether a Chinese Official log has the game's own points, and not a hundred for each.
    pub has_plain_points: bool,
}

/// One element of a win's details.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// As it should be.
    Text(String),
    /// Some tools write numbers here. They are kept, with a warning.
    Number(i64),
}
