//! One game: its `start_game`, its hands and its `end_game`.

use super::events::{self, Event, Events};
use super::hand::OpenHand;
use super::table::{self, Style, Table};
use crate::formats::mjai::event::Line;
use crate::formats::text::Position;
use crate::limits;
use crate::model::{Hand, HandId, Header, RiichiRules, Rules, Scores};
use crate::record::{Origin, Record, RecordedHand, Span};
use crate::violation::{Code, Location, Violation};

/// Reads up to the first `end_game`, or all of `text` if it has none.
pub fn read(text: &mut Events) -> Record {
    let end = events::starts(text.text(), br#""end_game""#).next();
    let line = text.line();
    let mut rest = text.split_off(end.unwrap_or(text.text().len()));
    let body = rest.clone();
    let rules = RiichiRules { has_three_seats: has_three_seats(body.text()), ..RiichiRules::default() };
    let mut game = Game { line, rules: Rules::Riichi(rules), ..Game::default() };
    let mut from = 0;
    for to in events::starts(body.text(), br#""start_kyoku""#).map(Some).chain([None]) {
        let piece = rest.split_off(to.map_or(rest.text().len(), |to| to - from));
        from = to.unwrap_or(from);
        if let Err(refusal) = game.read_piece(piece, to.is_none() && end.is_none()) {
            // Its `end_game` is of no use now.
            text.next();
            return Record { violations: vec![refusal], ..Record::default() };
        }
    }
    match text.next() {
        Some(Ok(event)) => game.read_end(&event),
        Some(Err(violation)) if violation.code != Code::Truncated => game.rows.push(violation),
        _ => game.note_cut(body.last_line()),
    }
    game.finish()
}

/// By most of the first deals, so that a wrong one costs only its hand.
fn has_three_seats(text: &[u8]) -> bool {
    let is_of_three = |start: usize| match Events::new(&text[start..], Position::START).next()?.ok()?.says {
        Line::StartHand(dealt) => {
            // In one seat's view, more hands than the fourth are hidden.
            Some(dealt.deal.0.iter().position(|tiles| *tiles == Hand::HIDDEN_DEAL.0[3]) == Some(3))
        }
        _ => None,
    };
    let deals = events::starts(text, br#""start_kyoku""#).filter_map(is_of_three).take(3);
    deals.map(|is_of_three| if is_of_three { 1 } else { -1 }).sum::<i8>() > 0
}

#[derive(Default)]
struct Game {
    line: usize,
    /// `None` until what stands before the first hand has been read.
    table: Option<Table>,
    /// So far, only the number of seats is known.
    rules: Rules,
    span: Span,
    /// The well-formed hands, each with its place in the game and the number of `rows` up to its end.
    hands: Vec<(OpenHand, u16, usize)>,
    rows: Vec<Violation>,
    /// The hand within which the text ends.
    cut_hand: Option<HandId>,
    is_finished: bool,
    final_scores: Option<Scores>,
    /// The hands that could be read only in part.
    broken: Vec<RecordedHand>,
}

impl Game {
    /// Reads a hand, or what stands before the first. An error ends the whole game.
    fn read_piece(&mut self, piece: Events, is_end_of_text: bool) -> Result<(), Violation> {
        if self.table.is_none() {
            self.read_start(piece.clone(), is_end_of_text)?;
            self.note_lost_hand(piece.text());
            return Ok(());
        }
        if usize::from(self.span.hands) >= limits::HANDS {
            let message = format!("found more hands than the limit of {}", limits::HANDS);
            return Err(Violation::new(Code::TooLarge, Location::line(piece.line()), message));
        }
        let mut id = None;
        let rest = self.read_hand(piece, is_end_of_text, &mut id);
        self.span.push(id);
        let failure = rest.map(|rest| self.note_lost_hand(rest)).err();
        match failure {
            Some(failure) if is_end_of_text && failure.code == Code::Truncated => self.cut_hand = id,
            // One row says it for all hands of a seat's view.
            Some(failure) if failure.code == Code::HiddenTiles && self.has(Code::HiddenTiles) => {}
            failure => self.rows.extend(failure.map(|failure| Violation { hand: id, ..failure })),
        }
        Ok(())
    }

    /// Discards outside any hand belong to one whose start is lost. It keeps its place in the game.
    fn note_lost_hand(&mut self, outside: &[u8]) {
        if events::starts(outside, br#""dahai""#).next().is_some() {
            self.span.push(None);
        }
    }

    fn has(&self, code: Code) -> bool {
        self.rows.iter().any(|row| row.code == code)
    }

    fn read_start(&mut self, mut piece: Events, is_end_of_text: bool) -> Result<(), Violation> {
        let failure = piece.find_map(|event| match event {
            Ok(event) if event.says == Line::StartGame => {
                self.table = Some(Table::read(&event, &mut self.rows));
                None
            }
            other => stray(other),
        });
        match failure {
            Some(failure) if self.table.is_none() && (is_end_of_text || failure.code == Code::NotUnicode) => {
                return Err(failure);
            }
            Some(failure) if is_end_of_text && failure.code == Code::Truncated => {}
            failure => self.rows.extend(failure),
        }
        if self.table.is_none() {
            let message = "found no `start_game` before the first hand; empty names are written";
            self.rows.push(Violation::new(Code::FieldDefaulted, Location::line(self.line), message));
            self.table = Some(Table::default());
        }
        Ok(())
    }

    /// Sets `id` as soon as it is known, and returns what follows the hand. A hand that the text ends within
    /// fails as truncated.
    fn read_hand<'a>(
        &mut self,
        mut piece: Events<'a>,
        is_end_of_text: bool,
        id: &mut Option<HandId>,
    ) -> Result<&'a [u8], Violation> {
        let whole = piece.clone();
        let stops = |code| {
            Violation::new(code, Location::line(whole.last_line()), "the hand ends before it has a result")
        };
        let start = piece.next().ok_or_else(|| stops(Code::StopsEarly))??;
        let Line::StartHand(dealt) = &start.says else { return Err(stops(Code::StopsEarly)) };
        *id = Some(dealt.id);
        let mut open = OpenHand::new(&start, dealt, self.rules)?;
        let failure = loop {
            match piece.next() {
                Some(Ok(event)) if event.says == Line::EndHand && open.has_result() => break None,
                Some(Ok(event)) => {
                    if let Err(failure) = open.read(&event) {
                        break Some(failure);
                    }
                }
                Some(Err(failure)) if failure.code != Code::Truncated || !is_end_of_text => {
                    break Some(failure);
                }
                _ if open.has_whole_result() || (open.has_result() && !is_end_of_text) => break None,
                _ => break Some(stops(if is_end_of_text { Code::Truncated } else { Code::StopsEarly })),
            }
        };
        if let Some(failure) = failure {
            self.broken.push(RecordedHand::new(self.span.hands, open.hand, open.lines));
            return Err(failure);
        }
        self.add_hand(open);
        let rest = piece.text();
        let failure =
            piece.find_map(stray).filter(|failure| !is_end_of_text || failure.code != Code::Truncated);
        self.rows.extend(failure);
        Ok(rest)
    }

    fn add_hand(&mut self, mut open: OpenHand) {
        let place = self.span.hands;
        let before =
            self.hands.last().filter(|(_, earlier, _)| earlier + 1 == place).map(|(before, ..)| before);
        let before = before.filter(|before| may_follow(before.hand.id, open.hand.id, &self.rules));
        let left = before.and_then(|before| Some((before.scores_after?, before.lines.end())));
        let mut warn = |code, line, message: String| {
            open.warnings.push(Violation::new(code, Location::line(line), message))
        };
        match (open.hand.unstated.scores, left, open.implied_scores) {
            (false, Some((scores, line)), _) if scores != open.hand.scores => {
                let (seats, id) = (self.rules.seats().len(), open.hand.id);
                let (found, start) = (&scores.0[..seats], &open.hand.scores.0[..seats]);
                warn(
                    Code::ScoreChain,
                    line,
                    format!("the result leaves the scores {found:?}, but {id} starts with {start:?}"),
                );
            }
            (false, ..) => {}
            (true, Some((scores, line)), _) => {
                (open.hand.scores, open.hand.unstated.scores, open.lines.scores) =
                    (scores, false, Some(line));
            }
            (true, None, Some(scores)) => {
                (open.hand.scores, open.hand.unstated.scores) = (scores, false);
                let start = &scores.0[..self.rules.seats().len()];
                // Nothing else can show that this result's scores are wrong.
                if open.hand.id == (HandId { round: 0, honba: 0 })
                    && start.iter().any(|&score| score != start[0])
                {
                    let message = format!(
                        "by this result's `scores`, the game starts with {start:?}, which are written"
                    );
                    warn(Code::ScoreChain, open.lines.end(), message);
                }
            }
            (true, None, None) if place > 0 && before.is_none() => {
                let message = "found no `scores`, and the hand before is broken or missing; those before that are written";
                warn(Code::FieldDefaulted, open.lines.start, message.into());
            }
            (true, None, None) => {}
        }
        // Where the hand's own scores are in doubt, a row says so already.
        if open.warnings.iter().all(|warning| warning.code != Code::ScoreChain) {
            open.check_riichi_scores();
        }
        let hand = Some(open.hand.id);
        self.rows.extend(open.warnings.drain(..).map(|warning| Violation { hand, ..warning }));
        self.hands.push((open, place, self.rows.len()));
    }

    fn read_end(&mut self, event: &Event) {
        self.is_finished = true;
        let stated =
            event.points_or_warn("scores", &event.details().scores, &self.rules, |row| self.rows.push(row));
        if let Some((last, ..)) = self.hands.last_mut() {
            last.lines.final_scores = stated.map(|_| event.line);
            self.final_scores = stated.or(last.scores_after);
            // No later hand shows it.
            let start = (!last.hand.unstated.scores && stated.is_some()).then_some(last.hand.scores);
            if start.zip(last.implied_scores).is_some_and(|(start, implied)| start != implied) {
                let message = "the result's `scores` are not the hand's start scores with its `deltas`";
                let row = Violation::new(Code::ScoreChain, Location::line(last.lines.end()), message);
                self.rows.push(Violation { hand: Some(last.hand.id), ..row });
            }
        }
    }

    fn note_cut(&mut self, line: usize) {
        if self.hands.is_empty() && self.has(Code::HiddenTiles) {
            return;
        }
        let within = self.cut_hand.map_or("before its end".into(), |id| format!("within {id}"));
        let message = format!("the game is cut off {within}; {} finished hands are kept", self.hands.len());
        self.rows.push(Violation {
            hand: self.cut_hand,
            ..Violation::new(Code::GameCutOff, Location::line(line), message)
        });
    }

    fn finish(self) -> Record {
        let (has_three_seats, location) = (self.rules.has_three_seats(), Location::line(self.line));
        let mut table = self.table.unwrap_or_default();
        let hands: Vec<_> = self.hands.iter().map(|(open, ..)| &open.hand).collect();
        let has_last_hand = self.hands.last().is_some_and(|(_, place, _)| place + 1 == self.span.hands);
        let rules = table.rules(&hands, has_three_seats, self.is_finished && has_last_hand);
        let style = table::style(&hands, &rules);
        if let Style::ChineseOfficial(index) = style {
            let open = &self.hands[index].0;
            let message = format!(
                "{} is paid as a Chinese Official hand, and mjai has neither its flowers nor its fan",
                open.hand.id
            );
            let row = Violation::new(Code::NotRiichi, Location::line(open.lines.end()), message);
            return Record { location, violations: vec![row], ..Record::default() };
        }
        if has_three_seats {
            table.names.0[3].clear();
        }
        let header = Header { names: table.names, rules: Rules::Riichi(rules), ..Header::default() };
        let mut record = Record { location, header, final_scores: self.final_scores, ..Record::default() };
        record.broken = self.broken;
        let mut rows = self.rows.into_iter();
        for (open, place, rows_so_far) in self.hands {
            record.violations.extend(rows.by_ref().take(rows_so_far - record.violations.len()));
            let mut recorded = RecordedHand::new(place, open.hand, open.lines);
            recorded.remarks = open.remarks;
            record.add_hand(recorded);
        }
        record.violations.extend(rows);
        if matches!(style, Style::Either) {
            let message =
                "no hand shows whether the game is riichi or Chinese Official; it is read as riichi";
            record.violations.push(Violation::new(Code::FieldDefaulted, record.location.clone(), message));
        }
        let is_view =
            record.hands.is_empty() && record.violations.iter().any(|row| row.code == Code::HiddenTiles);
        if self.span.hands > 0 && !is_view {
            record.origin = Origin::Tenhou(self.span);
        } else if self.is_finished && !is_view {
            record.violations.push(Violation::new(
                Code::NoHands,
                record.location.clone(),
                "the game has no hands",
            ));
        }
        record
    }
}

/// Whether the rounds and honba leave no room for a hand between the two.
fn may_follow(before: HandId, next: HandId, rules: &Rules) -> bool {
    next.round <= HandId::round_after(before.round, rules.has_three_seats())
        && next.honba <= before.honba.saturating_add(1)
}

/// What is wrong with an event that stands outside any hand.
fn stray(event: Result<Event, Violation>) -> Option<Violation> {
    match event {
        Ok(event) if matches!(event.says, Line::Nothing | Line::EndHand) => None,
        Ok(event) => Some(event.violation(
            Code::MissingField,
            "found an event with no `start_kyoku` before it, so its deal is unknown",
        )),
        Err(failure) => Some(failure),
    }
}
