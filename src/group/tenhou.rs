//! Joins a file's Tenhou documents into games: it may hold one hand a line, or one game a line.

use super::{Link, NamedAfter, Plan, RecordNo, RecordSummary};
use crate::model::HandId;

struct OpenGame {
    file: u32,
    table: u64,
    last: Option<HandId>,
    is_finished: bool,
    ordinal: u32,
    members: Vec<RecordNo>,
}

pub fn group(summaries: &[RecordSummary], plan: &mut Plan) {
    let mut close = |game: OpenGame| {
        plan.add_game(&game.members, &game.members, NamedAfter::File { ordinal: game.ordinal });
    };
    let mut open: Option<OpenGame> = None;
    for (number, summary) in (0..).zip(summaries) {
        let Link::Tenhou { table, span, is_finished, .. } = summary.link else { continue };
        let in_this_file = open.as_mut().filter(|game| game.file == summary.file);
        let ordinal = match in_this_file {
            Some(game)
                if game.table == table
                    && !game.is_finished
                    && span.first.is_none_or(|first| Some(first) > game.last) =>
            {
                game.members.push(number);
                (game.last, game.is_finished) = (span.last.or(game.last), is_finished);
                continue;
            }
            Some(game) => game.ordinal + 1,
            None => 1,
        };
        let next = OpenGame {
            file: summary.file,
            table,
            last: span.last,
            is_finished,
            ordinal,
            members: vec![number],
        };
        open.replace(next).into_iter().for_each(&mut close);
    }
    open.into_iter().for_each(close);
}
