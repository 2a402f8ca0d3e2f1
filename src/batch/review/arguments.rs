//! What paipu has to know of the arguments that it passes on to mjai-reviewer.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use super::Engine;
use crate::batch::error::{Error, Result};
use crate::model::HandId;

/// mjai-reviewer's short flags, and their long names. All but `-v`, `-h` and `-V` take a value.
const SHORT: [(char, &str); 11] = [
    ('a', "player-id"),
    ('n', "player-name"),
    ('i', "in-file"),
    ('t', "tenhou-id"),
    ('u', "url"),
    ('o', "out-file"),
    ('k', "kyokus"),
    ('e', "engine"),
    ('v', "verbose"),
    ('h', "help"),
    ('V', "version"),
];

struct Flag {
    /// The long name, without its dashes.
    name: String,
    /// As it was typed.
    spelling: String,
    /// It means nothing for a flag that takes none.
    value: OsString,
    /// The arguments that it takes up, with that value.
    places: Range<usize>,
}

pub struct Arguments(Vec<Flag>);

impl Arguments {
    /// Refuses those that would take the file, the seat or the report out of paipu's hands.
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        let following = arguments.iter().skip(1).cloned().chain([OsString::new()]);
        let flags = arguments.iter().zip(following).enumerate();
        let flags: Vec<_> =
            flags.filter_map(|(place, (text, next))| flag(place, &text.to_string_lossy(), next)).collect();
        match flags.iter().find_map(|flag| Some((flag, objection(&flag.name)?))) {
            Some((flag, reason)) => Err(Error::ReviewerArgument { argument: flag.spelling.clone(), reason }),
            None => Ok(Self(flags)),
        }
    }

    fn value(&self, name: &str) -> Option<&OsString> {
        self.0.iter().find(|flag| flag.name == name).map(|flag| &flag.value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.value(name).map(PathBuf::from)
    }

    /// Whether the argument at that place is the flag of that name, or its value.
    pub fn is_part_of(&self, name: &str, place: usize) -> bool {
        self.0.iter().any(|flag| flag.name == name && flag.places.contains(&place))
    }

    /// paipu's own, unless they speak of another.
    pub fn engine(&self) -> Engine {
        let names_an_engine =
            ["engine", "mortal-cfg", "akochan-dir", "akochan-tactics"].map(|name| self.has(name));
        match self.path("mortal-exe") {
            _ if self.value("engine").is_some_and(|engine| engine == "akochan") => Engine::Akochan,
            Some(path) if path.file_stem().is_some_and(|stem| stem == super::OWN_ENGINE) => Engine::Paipu,
            None if !names_an_engine.contains(&true) => Engine::Paipu,
            _ => Engine::Mortal,
        }
    }

    /// The hands that `-k` chooses, in the order of play; none without it.
    pub fn hands(&self) -> Result<Vec<HandId>> {
        let Some(list) = self.value("kyokus").map(|list| list.to_string_lossy()) else {
            return Ok(Vec::new());
        };
        let hand = |text: &str| {
            text.parse().map_err(|expected| Error::ReviewerUsage(format!("-k has {text:?}, but {expected}")))
        };
        let mut hands = list.split(',').map(hand).collect::<Result<Vec<HandId>>>()?;
        hands.sort_unstable_by_key(|hand| (hand.round, hand.honba));
        hands.dedup();
        Ok(hands)
    }
}

/// The flag that `text` is, in any form that mjai-reviewer takes: `--kyokus=E1`, `-k E1`, `-kE1` or `-vk=E1`.
/// There, no separate value can start with a dash, so each argument that does is a flag.
fn flag(place: usize, text: &str, next: OsString) -> Option<Flag> {
    let (name, spelling, attached) = if let Some(long) = text.strip_prefix("--") {
        let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        (name, format!("--{name}"), value)
    } else {
        let mut letters = text.strip_prefix('-')?.trim_start_matches('v').chars();
        let letter = letters.next()?;
        let rest = Some(letters.as_str()).filter(|rest| !rest.is_empty());
        let (_, name) = SHORT.into_iter().find(|&(short, _)| short == letter)?;
        (name, format!("-{letter}"), rest.map(|rest| rest.strip_prefix('=').unwrap_or(rest)))
    };
    let places = place..place + if attached.is_some() { 1 } else { 2 };
    Some(Flag { name: name.into(), spelling, value: attached.map_or(next, OsString::from), places })
}

fn objection(name: &str) -> Option<&'static str> {
    Some(match name {
        "in-file" | "tenhou-id" | "url" | "out-file" | "player-id" | "player-name" => {
            "paipu gives mjai-reviewer the file, the seat and the report's path"
        }
        "tenhou-out" => {
            "mjai-reviewer would empty that file, and write nothing into it; the logs are in games/"
        }
        "mjai-out" => "each review would overwrite that file; `paipu convert --emit mjai` writes the events",
        "no-review" | "help" | "version" => "mjai-reviewer would write no report",
        _ => return None,
    })
}
