//! Training data: whole games as Mortal's loader takes them.
//!
//! It reads the standings off a file's last hand, and is made for a hanchan of four. Any other game would
//! teach it wrong standings.

use std::fmt;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::group::RecordFacts;
use crate::model::Rules;
use crate::rules::riichi::chain;
use crate::violation::Code;

/// Why a game is no training data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unfit {
    /// It is not riichi.
    ChineseOfficial,
    /// It has three players.
    ThreePlayers,
    /// It has the East round only.
    EastOnly,
    /// It lacks its start, its end or a hand in between.
    Unfinished,
    /// A move or a result breaks the rules that Mortal knows.
    Faulty,
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChineseOfficial => "Chinese Official",
            Self::ThreePlayers => "three players",
            Self::EastOnly => "East-only",
            Self::Unfinished => "unfinished",
            Self::Faulty => "against Mortal's rules",
        })
    }
}

/// Warnings about how a log words a hand, of which its mjai events show nothing.
const ONLY_WORDING: [Code; 12] = [
    Code::AmbiguousCall,
    Code::EditorLimit,
    Code::FieldDefaulted,
    Code::MeldOrder,
    Code::NegativeScore,
    Code::ResultDeltas,
    Code::ScoreText,
    Code::UraWithoutRiichi,
    Code::UrlTooLong,
    Code::WrongYaku,
    Code::YakuName,
    Code::YakuText,
];

/// `None` if the game with these records is fit for training.
pub fn unfit(records: &[&RecordFacts]) -> Option<Unfit> {
    let Some(last) = records.last() else { return Some(Unfit::Unfinished) };
    let links: Vec<_> = records.iter().flat_map(|record| &record.links).copied().collect();
    let mut rows = records.iter().flat_map(|record| &record.violations);
    Some(match last.rules {
        Rules::Mcr(_) => Unfit::ChineseOfficial,
        Rules::Riichi(rules) if rules.has_three_seats => Unfit::ThreePlayers,
        Rules::Riichi(rules) if rules.is_east_only => Unfit::EastOnly,
        _ if !chain::is_whole_game(&links, &last.rules, last.final_scores) => Unfit::Unfinished,
        Rules::Riichi(rules) if rules.red_fives.iter().any(|&count| count > 1) => Unfit::Faulty,
        _ if rows.any(|row| row.hand.is_some() && !ONLY_WORDING.contains(&row.code)) => Unfit::Faulty,
        _ => return None,
    })
}

/// The loader takes only gzip. The header has no time, so the same events give the same bytes.
pub fn gzip(events: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(events.len() / 8), Compression::default());
    encoder.write_all(events).and_then(|()| encoder.finish()).expect("a Vec takes any bytes")
}
