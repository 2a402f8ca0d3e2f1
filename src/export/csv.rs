//! `report.csv` and `index.csv`: UTF-8 with a byte order mark, and safe to open in a spreadsheet.

use std::io::{self, Write};

use super::hand_result::HandResult;
use crate::group::Period;
use crate::model::{BySeat, Date, HandId};
use crate::violation::{Code, Violation};

/// A row of one of the tables.
pub trait Row {
    const COLUMNS: &'static [&'static str];
    /// How many of the last columns hold numbers, which a minus sign must not turn into text.
    const NUMBER_COLUMNS: usize = 0;

    fn cells(&self, cell: &mut dyn FnMut(&str));
}

/// One row of `report.csv`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportRow {
    /// The input, as its INPUT was spelled.
    pub file: String,
    /// The record's id or the log's `ref`; may be empty.
    pub record: String,
    /// The game's name; empty if unknown.
    pub game: String,
    /// What is wrong, and where.
    pub violation: Violation,
}

impl Row for ReportRow {
    const COLUMNS: &[&str] = &["file", "record", "game", "hand", "severity", "code", "location", "message"];

    fn cells(&self, cell: &mut dyn FnMut(&str)) {
        let Violation { code, hand, location, message } = &self.violation;
        let hand = hand.map(|hand| hand.to_string()).unwrap_or_default();
        [
            &*self.file,
            &self.record,
            &self.game,
            &hand,
            code.severity().name(),
            code.name(),
            &location.to_string(),
            message,
        ]
        .into_iter()
        .for_each(cell);
    }
}

/// One row of `index.csv`. A path is relative to the output folder, and `None` if there is no such file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndexRow {
    /// The input, as its INPUT was spelled.
    pub file: String,
    /// The record's id or the log's `ref`; may be empty.
    pub record: String,
    /// The game's name.
    pub game: String,
    /// Its round and honba.
    pub hand: HandId,
    /// The players, in the order of the outputs.
    pub names: BySeat<String>,
    /// Its own file.
    pub hand_file: Option<String>,
    /// Its container.
    pub game_file: Option<String>,
    /// The review copy of its container.
    pub review_file: Option<String>,
    /// What ended the review copy early, or left the hand without one.
    pub review_cut: Option<Code>,
    /// The day on which it was played, if the record says.
    pub date: Option<Date>,
    /// Its game's title; empty if it has none.
    pub title: String,
    /// Who won what.
    pub result: HandResult,
}

impl Row for IndexRow {
    const COLUMNS: &[&str] = &[
        "file",
        "record",
        "game",
        "hand",
        "name0",
        "name1",
        "name2",
        "name3",
        "hand_file",
        "game_file",
        "review_file",
        "review_cut",
        "date",
        "title",
        "winner",
        "discarder",
        "fan",
        "fan_names",
        "delta0",
        "delta1",
        "delta2",
        "delta3",
    ];
    const NUMBER_COLUMNS: usize = 4;

    fn cells(&self, cell: &mut dyn FnMut(&str)) {
        let hand = self.hand.to_string();
        let texts = [&self.file, &self.record, &self.game, &hand]
            .into_iter()
            .chain(&self.names.0)
            .map(String::as_str);
        let paths = [&self.hand_file, &self.game_file, &self.review_file]
            .map(|path| path.as_deref().unwrap_or_default());
        texts.chain(paths).chain([self.review_cut.map_or("", Code::name)]).for_each(&mut *cell);
        let HandResult { winner, discarder, fan, fan_names, deltas } = &self.result;
        let date = self.date.map(|date| date.to_string()).unwrap_or_default();
        [&date, &self.title, winner, discarder, fan, fan_names].into_iter().for_each(|text| cell(text));
        for delta in deltas.0 {
            let mut digits = itoa::Buffer::new();
            cell(delta.map_or("", |delta| digits.format(delta)));
        }
    }
}

impl IndexRow {
    /// The reverse of [`Row::cells`]. An earlier release's index ends with `review_cut`.
    pub(crate) fn parse(cells: &csv::StringRecord) -> Option<Self> {
        let text = |column: usize| cells.get(column).map(|cell| unescape(cell).to_owned());
        let path = |column: usize| text(column).filter(|path| !path.is_empty());
        Some(Self {
            file: text(0)?,
            record: text(1)?,
            game: text(2)?,
            hand: cells.get(3)?.parse().ok()?,
            names: BySeat::from_fn(|seat| text(4 + seat.index())).complete()?,
            hand_file: path(8),
            game_file: path(9),
            review_file: path(10),
            review_cut: cells.get(11)?.parse().ok(),
            date: cells.get(12).and_then(|date| date.parse::<Period>().ok()).map(|day| day.first),
            title: text(13).unwrap_or_default(),
            result: HandResult {
                winner: text(14).unwrap_or_default(),
                discarder: text(15).unwrap_or_default(),
                fan: text(16).unwrap_or_default(),
                fan_names: text(17).unwrap_or_default(),
                deltas: BySeat::from_fn(|seat| cells.get(18 + seat.index())?.parse().ok()),
            },
        })
    }
}

/// Whether a spreadsheet would run it. Apostrophes in front count too, so that the escape can be undone.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}

/// A cell's text as it was before it was written.
pub fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

/// Writes the byte order mark and the header.
pub fn start<R: Row>(mut out: impl Write) -> io::Result<()> {
    writeln!(out, "\u{FEFF}{}", R::COLUMNS.join(","))
}

/// Writes rows without a header.
pub fn rows<'a, R: Row + 'a>(out: impl Write, rows: impl IntoIterator<Item = &'a R>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut cells = csv::ByteRecord::with_capacity(256, R::COLUMNS.len());
    for row in rows {
        cells.clear();
        row.cells(&mut |text| {
            if cells.len() < R::COLUMNS.len() - R::NUMBER_COLUMNS && is_formula(text) {
                cells.push_field(format!("'{text}").as_bytes())
            } else {
                cells.push_field(text.as_bytes())
            }
        });
        writer.write_byte_record(&cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

/// Writes each row as one JSON object on a line, with the columns as its keys.
pub fn json_lines<R: Row>(mut out: impl Write, rows: &[R]) -> io::Result<()> {
    for row in rows {
        let (mut object, mut columns) = (serde_json::Map::new(), R::COLUMNS.iter());
        row.cells(&mut |text| object.extend(columns.next().map(|&column| (column.into(), text.into()))));
        writeln!(out, "{}", serde_json::Value::Object(object))?;
    }
    Ok(())
}

/// Rows without a header, as text.
pub fn text<R: Row>(table: &[R]) -> String {
    let mut bytes = Vec::with_capacity(256 * table.len());
    rows(&mut bytes, table).expect("rows always fit a Vec");
    String::from_utf8(bytes).expect("cells are text")
}
