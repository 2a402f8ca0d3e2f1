//! All files of one game, and its rows of the index.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::csv::IndexRow;
use super::prepared::{PreparedHand, PreparedRecord};
use super::{review, training};
use crate::formats::mjai::write as mjai;
use crate::formats::tenhou::write::Frame;
use crate::formats::tenhou::{self, omissions};
use crate::group::Part;
use crate::model::BySeat;
use crate::record::{LogKeys, Origin};

/// A kind of output, each in a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Output {
    /// Containers: Tenhou JSON with several hands.
    Games,
    /// Tenhou JSON with one hand a file.
    Hands,
    /// What Mortal can take of each container.
    Review,
    /// Each review copy, or else its container, as mjai events.
    Mjai,
    /// Each whole riichi hanchan of four, as the gzipped mjai events that Mortal's loader takes.
    Training,
}

impl Output {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Games, Self::Hands, Self::Review, Self::Mjai, Self::Training];

    /// Its folder, which is also its name in `--emit`.
    pub const fn folder(self) -> &'static str {
        match self {
            Self::Games => "games",
            Self::Hands => "hands",
            Self::Review => "review",
            Self::Mjai => "mjai",
            Self::Training => "training",
        }
    }

    /// How the names of its files end.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Games | Self::Hands | Self::Review => ".json",
            Self::Mjai => ".jsonl",
            Self::Training => ".json.gz",
        }
    }
}

impl FromStr for Output {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|output| output.folder() == name)
            .ok_or("expected games, hands, review, mjai or training")
    }
}

/// The outputs to make. The default is games, hands and review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Emit([bool; Output::ALL.len()]);

impl Emit {
    /// For a run that only checks.
    pub const NOTHING: Self = Self([false; Output::ALL.len()]);

    /// Whether nothing is to be made.
    pub fn is_empty(self) -> bool {
        self == Self::NOTHING
    }

    /// Whether that kind is to be made.
    pub const fn has(self, output: Output) -> bool {
        self.0[output as usize]
    }
}

impl Default for Emit {
    fn default() -> Self {
        [Output::Games, Output::Hands, Output::Review].into_iter().collect()
    }
}

impl FromIterator<Output> for Emit {
    fn from_iter<I: IntoIterator<Item = Output>>(outputs: I) -> Self {
        let mut emit = Self([false; Output::ALL.len()]);
        outputs.into_iter().for_each(|output| emit.0[output as usize] = true);
        emit
    }
}

/// One converted file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputFile {
    /// What it is.
    pub kind: Output,
    /// Relative to the output folder, with `/`.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// The rows of the index that it was made from.
    pub rows: Range<usize>,
}

/// The hands that share a file in `games/`.
struct Container<'a> {
    /// Its path below `games/`, less the extension.
    stem: String,
    members: &'a [Member<'a>],
    names: &'a BySeat<String>,
    keys: Cow<'a, LogKeys>,
    /// Whether its `connection` still counts its hands rightly.
    is_complete: bool,
    hands: Vec<Placed<'a>>,
}

struct Placed<'a> {
    number: usize,
    file: &'a str,
    record: &'a PreparedRecord,
    hand: &'a PreparedHand,
}

impl Placed<'_> {
    fn mjai(&self) -> Vec<u8> {
        self.hand.mjai(&self.record.facts.rules)
    }
}

/// A record of a game, and its file as the user would name it.
pub type Member<'a> = (Cow<'a, PreparedRecord>, Cow<'a, str>);

impl<'a> Container<'a> {
    /// `None` if the records have no sound hand.
    fn new(stem: String, members: &'a [Member<'a>]) -> Option<Self> {
        let (mut hands, mut earlier) = (Vec::new(), 0);
        for (record, file) in members {
            let (first, length) = match &record.facts.origin {
                Origin::Tziakcha(sitting) => (usize::from(sitting.round), 1),
                Origin::Tenhou(span) => (earlier, usize::from(span.hands)),
                Origin::Unknown => continue,
            };
            earlier += length;
            let number = |hand: &PreparedHand| first + 1 + usize::from(hand.place);
            hands.extend(record.hands.iter().map(|hand| Placed { number: number(hand), file, record, hand }));
        }
        let (first, last) = (&members.first()?.0, &members.last()?.0);
        let mut keys = Cow::Borrowed(&first.keys);
        // Only the last record has the final standings.
        for extra in last.keys.others.iter().filter(|extra| first.keys.get(extra.key()).is_none()) {
            keys.to_mut().others.push(extra.clone());
        }
        let names = &members.iter().find(|(record, _)| !record.hands.is_empty())?.0.names;
        let is_complete = members.len() == 1 && hands.len() == earlier;
        Some(Self { stem, members, names, keys, is_complete, hands })
    }
}

/// A game's files, and a row of the index for each of its members' hands, in their order.
#[derive(Default)]
pub struct Rendered {
    pub files: Vec<OutputFile>,
    pub index: Vec<IndexRow>,
}

impl Rendered {
    /// `members` are in the order of play, and were prepared for the same `emit`.
    pub fn new(game: &str, parts: &[Part], members: &[Member], emit: Emit) -> Self {
        let mut rendered = Self::default();
        for part in parts {
            if let Some(container) =
                Container::new([game, &part.suffix].concat(), &members[part.members.clone()])
            {
                rendered.add(game, &container, emit);
            }
        }
        rendered
    }

    fn add(&mut self, game: &str, container: &Container, emit: Emit) {
        let rows = self.index.len()..self.index.len() + container.hands.len();
        self.index.extend(container.hands.iter().map(|placed| IndexRow {
            file: placed.file.to_owned(),
            record: placed.record.facts.id.clone(),
            game: game.to_owned(),
            hand: placed.hand.id,
            names: placed.record.names.clone(),
            hand_file: None,
            game_file: None,
            review_file: None,
            review_cut: placed.hand.review_cut,
            date: placed.record.facts.date,
            title: placed.record.facts.title.clone(),
            result: placed.hand.result.clone(),
        }));
        if emit.has(Output::Hands) {
            self.add_hands(game, container, rows.start);
        }
        if emit.has(Output::Games) {
            let texts: Vec<_> = container.hands.iter().map(|placed| &placed.hand.text).collect();
            let bytes =
                Frame::for_container(container.names, &container.keys, container.is_complete).around(&texts);
            let bytes = omissions::append(bytes, container.hands.iter().map(|placed| &placed.hand.omissions));
            let path = self.add_file(Output::Games, &container.stem, bytes, rows.clone());
            self.index[rows.clone()].iter_mut().for_each(|row| row.game_file = Some(path.clone()));
        }
        if emit.has(Output::Review) || emit.has(Output::Mjai) {
            self.add_review(container, rows.clone(), emit);
        }
        if emit.has(Output::Training) {
            self.add_training(container, rows);
        }
    }

    /// Mortal cuts no hand of a game that is fit for it, so the review copy's events are the whole game's.
    fn add_training(&mut self, container: &Container, rows: Range<usize>) {
        let records: Vec<_> = container.members.iter().map(|(record, _)| &record.facts).collect();
        if let (None, Some(record)) = (training::unfit(&records), records.first()) {
            let hands: Vec<_> = container.hands.iter().map(Placed::mjai).collect();
            let bytes = training::gzip(&mjai::game(container.names, &record.rules, &hands));
            self.add_file(Output::Training, &container.stem, bytes, rows);
        }
    }

    fn add_file(&mut self, kind: Output, stem: &str, bytes: Vec<u8>, rows: Range<usize>) -> String {
        let path = [kind.folder(), "/", stem, kind.extension()].concat();
        self.files.push(OutputFile { kind, path: path.clone(), bytes, rows });
        path
    }

    fn add_hands(&mut self, game: &str, container: &Container, mut row: usize) {
        for of_one_record in container.hands.chunk_by(|a, b| std::ptr::eq(a.record, b.record)) {
            let record = of_one_record[0].record;
            let frame = Frame::for_one_hand(&record.names, &record.keys);
            for placed in of_one_record {
                let stem = format!("{game}/{:02}-{}", placed.number, placed.hand.id);
                let bytes = frame.around(&[&placed.hand.text]);
                let bytes = omissions::append(bytes, std::iter::once(&placed.hand.omissions));
                self.index[row].hand_file = Some(self.add_file(Output::Hands, &stem, bytes, row..row + 1));
                row += 1;
            }
        }
    }

    fn add_review(&mut self, container: &Container, rows: Range<usize>, emit: Emit) {
        let hands = || container.hands.iter().map(|placed| placed.hand);
        let texts: Vec<_> = hands().filter_map(PreparedHand::review_text).collect();
        let has_copy = !texts.is_empty();
        let keys = if has_copy { review::keys(&container.keys) } else { Cow::Borrowed(&*container.keys) };
        if has_copy && emit.has(Output::Review) {
            let frame = Frame::for_container(
                container.names,
                &keys,
                container.is_complete && texts.len() == rows.len(),
            );
            let path = self.add_file(Output::Review, &container.stem, frame.around(&texts), rows.clone());
            for (row, hand) in self.index[rows.clone()].iter_mut().zip(hands()) {
                row.review_file = hand.review_text().map(|_| path.clone());
            }
        }
        if emit.has(Output::Mjai) {
            let is_in_it = |placed: &&Placed| !has_copy || placed.hand.review_text().is_some();
            let events: Vec<_> = container.hands.iter().filter(is_in_it).map(Placed::mjai).collect();
            let has_three_seats =
                container.hands.iter().any(|placed| placed.record.facts.rules.has_three_seats());
            let bytes = mjai::game(container.names, &tenhou::rules_of(&keys, has_three_seats), &events);
            self.add_file(Output::Mjai, &container.stem, bytes, rows);
        }
    }
}
