//! Picks whole games by their players, names, titles and dates.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::{BySeat, Date};
use crate::suggest::nearest;

/// Which games to take. Within a list any entry will do; every list that has entries must be met. The default
/// takes all games.
///
/// ```
/// let mut selection = paipu::Selection::default();
/// selection.players.push("雀士352".into());
/// selection.since = Some("2026/3".parse::<paipu::Period>()?.first);
/// assert_eq!(selection.to_string(), r#"--player "雀士352" --since 2026-03-01"#);
/// # Ok::<(), paipu::BadPeriod>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Selection {
    /// Names, exactly as the games have them.
    pub players: Vec<String>,
    /// A game's name in the outputs, with or without its folders, or the id of one of its records.
    pub games: Vec<String>,
    /// Parts of titles, in any letter case.
    pub titles: Vec<String>,
    /// The first day on which a game may have begun. A game without a date does not meet it.
    pub since: Option<Date>,
    /// The last such day.
    pub until: Option<Date>,
}

/// What a selection looks at in one record of a game.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub game: &'a str,
    pub record: &'a str,
    pub names: &'a BySeat<String>,
    pub title: &'a str,
    pub date: Option<Date>,
}

impl Selection {
    /// Whether it takes all games.
    pub fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    /// The same selection with each list in order, so that equal selections compare equal.
    pub(crate) fn sorted(mut self) -> Self {
        for list in [&mut self.players, &mut self.games, &mut self.titles] {
            list.sort_unstable();
            list.dedup();
        }
        self
    }

    /// Whether it takes the game that has these records.
    pub(crate) fn picks<'a>(&self, records: &[Labels<'a>]) -> bool {
        let meets = |wanted: &[String], fits: fn(&Labels<'a>, &str) -> bool| {
            wanted.is_empty() || wanted.iter().any(|text| records.iter().any(|record| fits(record, text)))
        };
        let began = records.iter().filter_map(|record| record.date).min();
        meets(&self.players, Labels::has_player)
            && meets(&self.games, Labels::has_id)
            && meets(&self.titles, Labels::has_title)
            && self.since.is_none_or(|first| began.is_some_and(|day| day >= first))
            && self.until.is_none_or(|last| began.is_some_and(|day| day <= last))
    }
}

impl Labels<'_> {
    fn has_player(&self, name: &str) -> bool {
        !name.is_empty() && self.names.0.iter().any(|other| other == name)
    }

    fn has_id(&self, id: &str) -> bool {
        self.game == id || self.game.rsplit('/').next() == Some(id) || (self.record == id && !id.is_empty())
    }

    fn has_title(&self, part: &str) -> bool {
        self.title.to_lowercase().contains(&part.to_lowercase())
    }
}

/// As the command's flags.
impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [("player", &self.players), ("game", &self.games), ("title", &self.titles)];
        let texts = lists
            .into_iter()
            .flat_map(|(flag, list)| list.iter().map(move |text| format!("--{flag} {text:?}")));
        let days = [("since", self.since), ("until", self.until)];
        let days = days.into_iter().filter_map(|(flag, day)| Some(format!("--{flag} {}", day?)));
        let flags: Vec<_> = texts.chain(days).collect();
        f.write_str(&if flags.is_empty() { "all games".into() } else { flags.join(" ") })
    }
}

/// What an archive has, for the message that a selection matches nothing in it.
#[derive(Default)]
pub struct Inventory {
    players: BTreeSet<String>,
    games: BTreeSet<String>,
    titles: BTreeSet<String>,
    days: BTreeSet<Date>,
}

impl Inventory {
    pub fn add(&mut self, record: &Labels) {
        let add = |known: &mut BTreeSet<String>, text: &str| {
            if !text.is_empty() && !known.contains(text) {
                known.insert(text.into());
            }
        };
        record.names.0.iter().for_each(|name| add(&mut self.players, name));
        add(&mut self.games, record.game);
        add(&mut self.titles, record.title);
        self.days.extend(record.date);
    }

    /// Says that nothing matches, and what comes near.
    pub fn explain(&self, selection: &Selection) -> String {
        let mut parts = vec![format!("no game matches {selection}")];
        for (what, wanted, known) in [
            ("players", &selection.players, &self.players),
            ("games", &selection.games, &self.games),
            ("titles", &selection.titles, &self.titles),
        ] {
            for text in wanted.iter().filter(|&text| !known.contains(text)) {
                parts.push(match &nearest(text, known.iter().map(String::as_str))[..] {
                    [] => format!("the inputs name no {what}"),
                    near => format!("the nearest {what} to {text:?} are {near:?}"),
                });
            }
        }
        if selection.since.or(selection.until).is_some() {
            parts.push(match self.days.first().zip(self.days.last()) {
                Some((first, last)) => format!("the games are from {first} to {last}"),
                None => "no game has a date".into(),
            });
        }
        parts.join("; ")
    }
}

/// A day, a month or a year, as people type it with the year first: `2026-03-01`, `2026/3/1`, `20260301`,
/// `2026年3月1日`, `2026-03` or `2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// Its first day.
    pub first: Date,
    /// Its last day.
    pub last: Date,
}

/// Why a text is no [`Period`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadPeriod {
    /// It does not start with a whole year.
    #[error(
        "that could be read in several ways; start with the whole year, as in 2026-03-01, 2026/3/1 or 2026-03"
    )]
    Ambiguous,
    /// The calendar does not have it.
    #[error("there is no such day; write the year, the month and the day, as in 2026-03-01")]
    NoSuchDay,
}

impl FromStr for Period {
    type Err = BadPeriod;

    fn from_str(text: &str) -> Result<Self, BadPeriod> {
        let text = text.trim().trim_end_matches(['年', '月', '日']);
        let parts: Vec<_> = match text.len() {
            8 if text.bytes().all(|byte| byte.is_ascii_digit()) => vec![&text[..4], &text[4..6], &text[6..]],
            _ => text.split(['-', '/', '.', '年', '月']).collect(),
        };
        let [year, rest @ ..] = &parts[..] else { return Err(BadPeriod::Ambiguous) };
        let year = year.parse().ok().filter(|_| year.len() == 4).ok_or(BadPeriod::Ambiguous)?;
        let rest: Vec<u8> = rest
            .iter()
            .map(|part| part.parse())
            .collect::<Result<_, _>>()
            .map_err(|_| BadPeriod::NoSuchDay)?;
        let (first, last) = match rest[..] {
            [] => (Date::new(year, 1, 1), Date::new(year, 12, 31)),
            [month] => {
                (Date::new(year, month, 1), (28..=31).rev().find_map(|day| Date::new(year, month, day)))
            }
            [month, day] => (Date::new(year, month, day), Date::new(year, month, day)),
            _ => (None, None),
        };
        first.zip(last).map(|(first, last)| Self { first, last }).ok_or(BadPeriod::NoSuchDay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_taken_as_people_type_them_and_ambiguous_ones_are_not() {
        let days =
            |text: &str| text.parse::<Period>().map(|period| format!("{} {}", period.first, period.last));
        for text in ["2026-03-01", "2026/3/1", "2026.03.01", "20260301", " 2026年3月1日"] {
            assert_eq!(days(text).unwrap(), "2026-03-01 2026-03-01", "{text}");
        }
        assert_eq!(days("2028-02").unwrap(), "2028-02-01 2028-02-29");
        assert_eq!(days("2026").unwrap(), "2026-01-01 2026-12-31");
        for text in ["01/02/2026", "26-03-01", "3/1", "260301", "", "March"] {
            assert_eq!(days(text), Err(BadPeriod::Ambiguous), "{text}");
        }
        for text in ["2026-02-30", "2026-13", "2026-25-03", "2026-03-01-05", "2026-"] {
            assert_eq!(days(text), Err(BadPeriod::NoSuchDay), "{text}");
        }
    }
}
