//! One element of `log`.

use super::moves::{self, Moves, Turn};
use super::order::{Arrays, Order, Source};
use super::result;
use super::wire::{Row, WireHand};
use crate::formats::field::{Field, Scalar};
use crate::formats::tenhou::{self, mcr_points};
use crate::limits;
use crate::model::{BySeat, Hand, HandId, Header, Rules, Seat, Tile};
use crate::record::{Extra, Fragment, Missing, Record, RecordedHand, SourceMap, Wording};
use crate::violation::{At, Code, Location, Spot, Violations, excerpt};

pub const LOG: At = At::top("log");

/// Adds the hand and its violations to the record, and returns its round if that is known.
pub fn read(wire: &Field<WireHand>, place: usize, record: &mut Record) -> Option<HandId> {
    let mut out = Violations::default();
    let (id, fragment) = read_parts(wire, place, &record.header, &mut out);
    let is_well_formed = out.errors() == 0;
    record.violations.extend(out.about(id));
    match fragment {
        Some(whole) if is_well_formed => record.add_hand(whole.recorded),
        Some(fragment) => record.add_fragment(fragment),
        None => {}
    }
    id
}

fn read_parts(
    wire: &Field<WireHand>,
    place: usize,
    header: &Header,
    out: &mut Violations,
) -> (Option<HandId>, Option<Fragment>) {
    let Some(wire) = wire.required(LOG.index(place), out) else { return (None, None) };
    let reader = Reader { wire, place, at: LOG.index(place), header };
    let round = reader.numbers::<u8, 3>(WireHand::ROUND, "round, honba and deposits", out);
    let id = round.map(|[round, honba, _]| HandId { round, honba });
    if wire.len != WireHand::RESULT + 1 {
        out.add(
            Code::HandLength,
            LOG.index(place),
            format_args!("found {} elements, but expected 17", wire.len),
        );
        return (id, None);
    }
    (id, reader.read(id, round.map(|[.., deposits]| deposits), out))
}

struct Reader<'a> {
    wire: &'a WireHand<'a>,
    place: usize,
    at: At<'a>,
    header: &'a Header,
}

impl Reader<'_> {
    fn at(&self, row: usize) -> At<'_> {
        self.at.index(row)
    }

    fn read(&self, id: Option<HandId>, deposits: Option<u8>, out: &mut Violations) -> Option<Fragment> {
        let scores = self.numbers::<i32, 4>(WireHand::SCORES, "four scores", out);
        let (indicators, ura) = (self.tiles(WireHand::INDICATORS, out), self.tiles(WireHand::URA, out));
        let deal = BySeat::from_fn(|seat| self.deal(seat, out)).complete();
        let errors = out.errors();
        let moves = BySeat::from_fn(|seat| self.moves(seat, out)).complete();
        let has_sound_moves = out.errors() == errors;
        let mut wording = Wording::default();
        let outcome = result::read(
            &self.wire.result,
            self.at(WireHand::RESULT),
            &self.header.rules,
            id.unwrap_or_default(),
            &mut wording,
            out,
        );

        let id = id?;
        if !self.header.rules.has_seat(id.dealer_by_round()) {
            let message = format_args!("found round {}, which a three-player game leaves out", id.round);
            return out.refuse(Code::WrongDealer, self.at(WireHand::ROUND), message);
        }
        let last_mover = outcome.as_ref().and_then(|outcome| Some(outcome.wins().first()?.from));
        // Starting tiles that are one too many have most likely left the takes one short.
        let moves = moves.filter(|_| deal.is_some());
        let arrays = moves.as_ref().map(|moves| Arrays { moves, header: self.header, place: self.place });
        let Order { events, sources } = arrays
            .as_ref()
            .filter(|_| has_sound_moves)
            .and_then(|arrays| arrays.order(id, last_mover, out))
            .unwrap_or_default();
        let opening = arrays.filter(|_| events.is_empty()).map(|arrays| arrays.opening(id.dealer_by_round()));

        // A broken part is filled in, so that the other parts can still be checked.
        let missing =
            Missing { indicators: indicators.is_none(), last_events: false, outcome: outcome.is_none() };
        let mut hand = Hand {
            deposits: deposits?,
            scores: BySeat(scores.unwrap_or([25000; 4])),
            indicators: indicators.unwrap_or_default(),
            ura: ura.unwrap_or_default(),
            events,
            ..Hand::new(id, deal.unwrap_or(Hand::HIDDEN_DEAL))
        };
        hand.outcome = outcome.unwrap_or(hand.outcome);
        wording.has_last_kan_gap =
            moves.is_some_and(|moves| moves.0.iter().any(|moves| moves.ends_with_kan_gap));
        wording.has_plain_points =
            matches!(self.header.rules, Rules::Mcr(_)) && !mcr_points::scale_down(&mut hand);
        let mut recorded = RecordedHand::new(self.place as u16, hand, HandMap { place: self.place, sources });
        (recorded.wording, recorded.opening) = (Some(wording), opening.unwrap_or_default());
        Some(Fragment { recorded, missing, breaks_off: None })
    }

    fn row(&self, row: usize, out: &mut Violations) -> Option<&Row<'_>> {
        let list = self.wire.rows.get(row)?.required(self.at(row), out)?;
        if list.overflows() {
            let message =
                format_args!("found {} elements, but the limit is {}", list.len, limits::MOVES_PER_PLAYER);
            return out.refuse(Code::TooManyActions, self.at(row), message);
        }
        Some(list)
    }

    fn numbers<T: TryFrom<i64>, const N: usize>(
        &self,
        row: usize,
        what: &str,
        out: &mut Violations,
    ) -> Option<[T; N]> {
        numbers(&self.row(row, out)?.items).or_else(|| {
            out.refuse(
                Code::WrongType,
                self.at(row),
                format_args!("expected {what}, as {N} whole numbers within range"),
            )
        })
    }

    fn tiles(&self, row: usize, out: &mut Violations) -> Option<Vec<Tile>> {
        let items = &self.row(row, out)?.items;
        let row = self.at(row);
        let mut tiles = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let at = row.index(index);
            match item.required(at, out) {
                Some(Scalar::Int(code)) => tiles.extend(tile(*code, &at, out)),
                Some(Scalar::Text(text)) => out.add(
                    Code::WrongType,
                    at,
                    format_args!("found {}, but expected a tile's number", excerpt(text)),
                ),
                None => {}
            }
        }
        (tiles.len() == items.len()).then_some(tiles)
    }

    fn deal(&self, seat: Seat, out: &mut Violations) -> Option<[Tile; 13]> {
        let row = WireHand::deal(seat);
        if !self.header.rules.has_seat(seat) {
            let is_empty = self.wire.is_seat_empty(seat);
            let message = "the game has three players, so expected three empty arrays for the fourth seat";
            return if is_empty {
                Some(Hand::HIDDEN_DEAL[seat])
            } else {
                out.refuse(Code::StartingTiles, self.at(row), message)
            };
        }
        self.tiles(row, out)?.try_into().map_or_else(
            |tiles: Vec<_>| {
                let message = format_args!(
                    "{} starts with {} tiles, but expected 13",
                    self.header.player(seat),
                    tiles.len()
                );
                out.refuse(Code::StartingTiles, self.at(row), message)
            },
            Some,
        )
    }

    fn moves(&self, seat: Seat, out: &mut Violations) -> Option<Moves> {
        let row = WireHand::deal(seat) + 1;
        let (takes, discards) = (self.row(row, out), self.row(row + 1, out));
        let errors = out.errors();
        let moves = moves::read(seat, takes?, discards?, [self.at(row), self.at(row + 1)], out);
        let rules = &self.header.rules;
        let is_from_nobody = |turn: &Turn| turn.take.call().is_some_and(|call| !rules.has_seat(call.from()));
        if rules.has_three_seats()
            && out.errors() == errors
            && let Some(turn) = moves.turns.iter().position(is_from_nobody)
        {
            let (name, call) = (self.header.player(seat), moves.turns[turn].take);
            let message = format_args!("{name} {call}, but the marker's place names the empty fourth seat");
            out.add(Code::WrongGiver, self.at(row).index(turn), message);
        }
        Some(moves)
    }
}

impl WireHand<'_> {
    /// Whether the seat has no starting tiles and no moves, as the fourth at a table of three.
    pub fn is_seat_empty(&self, seat: Seat) -> bool {
        let is_empty = |row: &Field<Row>| row.get().is_some_and(|row| row.len == 0);
        let first = Self::deal(seat);
        self.rows.get(first..first + 3).is_some_and(|rows| rows.iter().all(is_empty))
    }
}

/// The way from a hand back to its element of `log`.
#[derive(Debug)]
struct HandMap {
    place: usize,
    sources: Vec<Source>,
}

impl SourceMap for HandMap {
    fn locate(&self, spot: Spot) -> Location {
        let row = match spot {
            Spot::Event(index) if let Some(source) = self.sources.get(index) => {
                return source.location(self.place);
            }
            Spot::Whole | Spot::Deal | Spot::Event(_) => return LOG.index(self.place).into(),
            Spot::FinalScores => return At::top(Extra::STANDINGS).into(),
            Spot::Round => WireHand::ROUND,
            Spot::Scores => WireHand::SCORES,
            Spot::Indicators | Spot::Indicator(_) => WireHand::INDICATORS,
            Spot::Ura => WireHand::URA,
            _ => WireHand::RESULT,
        };
        LOG.index(self.place).index(row).into()
    }
}

/// Exactly `N` numbers that fit `T`.
pub fn numbers<T: TryFrom<i64>, const N: usize>(items: &[Field<Scalar>]) -> Option<[T; N]> {
    let number = |item: &Field<Scalar>| {
        if let Field::Is(Scalar::Int(number)) = item { T::try_from(*number).ok() } else { None }
    };
    let items: &[_; N] = items.try_into().ok()?;
    items.iter().map_while(number).collect::<arrayvec::ArrayVec<T, N>>().into_inner().ok()
}

/// `at` is lent, as copying it for each tile takes longer than reading the tile.
#[inline]
pub fn tile(code: i64, at: &At, out: &mut Violations) -> Option<Tile> {
    tenhou::tile(code).or_else(|| refuse_tile(code, at, out))
}

#[cold]
fn refuse_tile(code: i64, at: &At, out: &mut Violations) -> Option<Tile> {
    let message = format_args!("found {code}, but expected 11-19, 21-29, 31-39, 41-47 or 51-53");
    out.refuse(Code::UnknownTile, *at, message)
}
