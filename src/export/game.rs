//! All files of one game, and its rows of the index.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::csv::IndexRow;
use crate::formats::mjai::write as mjai;
use crate::formats::tenhou::write::{self as tenhou, Frame};
use crate::model::{Hand, Header, Played, Record};
use crate::rules::review::{self, ReviewCopy};

/// A kind of output, each in a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Output {
    Games,
    Hands,
    Review,
    Mjai,
}

impl Output {
    pub const ALL: [Self; 4] = [Self::Games, Self::Hands, Self::Review, Self::Mjai];

    pub const fn folder(self) -> &'static str {
        match self {
            Self::Games => "games",
            Self::Hands => "hands",
            Self::Review => "review",
            Self::Mjai => "mjai",
        }
    }
}

impl FromStr for Output {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|output| output.folder() == name)
            .ok_or("expected games, hands, review or mjai")
    }
}

/// The outputs to make. The default is all but mjai.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Emit([bool; 4]);

impl Emit {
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
        let mut emit = Self([false; 4]);
        outputs.into_iter().for_each(|output| emit.0[output as usize] = true);
        emit
    }
}

/// One converted file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputFile {
    pub kind: Output,
    /// Relative to the output folder, with `/`.
    pub path: String,
    pub bytes: Vec<u8>,
    /// The rows of the index that it was made from.
    pub rows: Range<usize>,
}

/// The hands that share a file in `games/`.
pub struct Container<'a> {
    /// Its path below `games/`, less the extension.
    pub stem: String,
    pub header: Cow<'a, Header>,
    /// Whether its header's `connection` still counts its hands rightly.
    pub is_complete: bool,
    pub hands: Vec<Placed<'a>>,
}

pub struct Placed<'a> {
    pub number: usize,
    pub file: &'a str,
    pub record: &'a Record,
    pub played: &'a Played,
}

#[derive(Default)]
pub struct Rendered {
    pub files: Vec<OutputFile>,
    pub index: Vec<IndexRow>,
}

impl Rendered {
    pub fn add(&mut self, game: &str, container: &Container, emit: Emit) {
        let rows = self.index.len()..self.index.len() + container.hands.len();
        self.index.extend(container.hands.iter().map(|placed| IndexRow {
            file: placed.file.to_owned(),
            record: placed.record.id.clone(),
            game: game.to_owned(),
            hand: placed.played.hand.id,
            names: placed.record.header.names.clone(),
            hand_file: None,
            game_file: None,
            review_file: None,
            review_cut: None,
        }));
        let mut texts = Vec::new();
        if emit.has(Output::Games) || emit.has(Output::Hands) {
            texts.extend(container.hands.iter().map(|placed| tenhou::hand(&placed.played.hand)));
        }
        if emit.has(Output::Hands) {
            self.add_hands(game, container, &texts, rows.start);
        }
        if emit.has(Output::Games) {
            let bytes = Frame::for_container(&container.header, container.is_complete).around(&texts);
            let path = self.add_file(Output::Games, &container.stem, bytes, rows.clone());
            self.index[rows.clone()].iter_mut().for_each(|row| row.game_file = Some(path.clone()));
        }
        if emit.has(Output::Review) || emit.has(Output::Mjai) {
            self.add_review(container, &texts, rows, emit);
        }
    }

    fn add_file(&mut self, kind: Output, stem: &str, bytes: Vec<u8>, rows: Range<usize>) -> String {
        let path = [kind.folder(), "/", stem, if kind == Output::Mjai { ".jsonl" } else { ".json" }].concat();
        self.files.push(OutputFile { kind, path: path.clone(), bytes, rows });
        path
    }

    fn add_hands(&mut self, game: &str, container: &Container, texts: &[Vec<u8>], first_row: usize) {
        let mut hands = (first_row..).zip(texts);
        for of_one_record in container.hands.chunk_by(|a, b| std::ptr::eq(a.record, b.record)) {
            let frame = Frame::for_one_hand(&of_one_record[0].record.header);
            for (placed, (row, text)) in of_one_record.iter().zip(&mut hands) {
                let stem = format!("{game}/{:02}-{}", placed.number, placed.played.hand.id);
                self.index[row].hand_file =
                    Some(self.add_file(Output::Hands, &stem, frame.around(&[text]), row..row + 1));
            }
        }
    }

    fn add_review(&mut self, container: &Container, texts: &[Vec<u8>], rows: Range<usize>, emit: Emit) {
        let header = review::header(&container.header);
        let copies: Vec<_> = (container.hands.iter())
            .map(|placed| match header {
                Ok(_) => review::copy(placed.played, &container.header),
                Err(code) => ReviewCopy { hand: None, cut: Some(code) },
            })
            .collect();
        let kept: Vec<&Hand> = copies.iter().filter_map(|copy| copy.hand.as_deref()).collect();
        let header = header.ok().filter(|_| !kept.is_empty());

        let path = header.as_ref().filter(|_| emit.has(Output::Review)).map(|header| {
            let text = |(index, copy): (usize, &ReviewCopy)| match (copy.hand.as_ref()?, texts.get(index)) {
                (Cow::Borrowed(_), Some(unchanged)) => Some(Cow::from(unchanged)),
                (hand, _) => Some(tenhou::hand(hand).into()),
            };
            let texts: Vec<_> = copies.iter().enumerate().filter_map(text).collect();
            let frame = Frame::for_container(header, container.is_complete && kept.len() == copies.len());
            self.add_file(Output::Review, &container.stem, frame.around(&texts), rows.clone())
        });
        for (row, copy) in self.index[rows.clone()].iter_mut().zip(&copies) {
            row.review_file = path.clone().filter(|_| copy.hand.is_some());
            row.review_cut = copy.cut;
        }
        if emit.has(Output::Mjai) {
            let whole = || container.hands.iter().map(|placed| &placed.played.hand).collect::<Vec<_>>();
            let bytes = header
                .map_or_else(|| mjai::game(&container.header, &whole()), |header| mjai::game(&header, &kept));
            self.add_file(Output::Mjai, &container.stem, bytes, rows);
        }
    }
}
