//! Divides a game into its containers, and hands them to the writers.

use std::borrow::Cow;
use std::ops::Range;

use super::card::Place;
use super::{Card, Catalog, Game, RecordNo};
use crate::export::game::{Container, Emit, Placed, Rendered};
use crate::model::{HandId, Header, Origin, Record};

/// Each container's suffix to the game's name, and its stretch of the members.
pub fn parts(cards: &[Card], game: &Game, members: &[RecordNo]) -> Vec<(String, Range<usize>)> {
    if !game.is_tziakcha() {
        return vec![(String::new(), 0..members.len())];
    }
    let places: Vec<_> = members.iter().filter_map(|&number| cards[number as usize].place()).collect();
    let (mut start, mut counts) = (0, [0; 4]);
    let part = |places: &[&Place]| {
        let first = HandId { round: places[0].round, honba: 0 };
        let count = &mut counts[usize::from(first.round / 4 % 4)];
        *count += 1;
        start += places.len();
        let further = if *count > 1 { format!("-{count}") } else { String::new() };
        (format!("-{}{further}", first.wind_letter()), start - places.len()..start)
    };
    places.chunk_by(|a, b| a.shares_container(b)).map(part).collect()
}

/// Returns, for each row of the index, the record that it is from too.
pub fn render<C: Catalog>(
    catalog: &C,
    game: &Game,
    members: &[RecordNo],
    emit: Emit,
) -> Result<(Rendered, Vec<RecordNo>), C::Error> {
    let load = |&number| Ok((catalog.record(number)?, catalog.file(number)));
    let records = members.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let mut rendered = Rendered::default();
    for (suffix, part) in parts(catalog.cards(), game, members) {
        let records = &records[part];
        let (mut hands, mut earlier) = (Vec::new(), 0);
        for (record, file) in records {
            let (first, length) = match &record.origin {
                Origin::Tziakcha(sitting) => (usize::from(sitting.round), 1),
                Origin::Tenhou(span) => (earlier, usize::from(span.hands)),
                Origin::Unknown => continue,
            };
            earlier += length;
            hands.extend(record.hands.iter().map(|played| Placed {
                number: first + 1 + usize::from(played.place),
                file,
                record,
                played,
            }));
        }
        if let (Some((first, _)), Some((last, _)), false) =
            (records.first(), records.last(), hands.is_empty())
        {
            let is_complete = records.len() == 1 && hands.len() == earlier;
            let container = Container {
                stem: [&game.name, suffix.as_str()].concat(),
                header: header(first, last),
                is_complete,
                hands,
            };
            rendered.add(&game.name, &container, emit);
        }
    }
    let origins =
        members.iter().flat_map(|&number| std::iter::repeat_n(number, catalog.card(number).hands.into()));
    Ok((rendered, origins.collect()))
}

/// The first record's header, with what only the last one has, such as the final standings.
fn header<'a>(first: &'a Record, last: &Record) -> Cow<'a, Header> {
    let mut header = Cow::Borrowed(&first.header);
    for extra in last.header.extras.iter().filter(|extra| first.header.extra(extra.key()).is_none()) {
        header.to_mut().extras.push(extra.clone());
    }
    header
}
