//! The elements of one hand, from `<INIT>` to its result.

use super::tag::{Attributes, Tag, TileId};
use super::{meld, result};
use crate::limits;
use crate::model::{Action, BySeat, Event, Hand, HandId, Outcome, Rules, Seat, Tile};
use crate::record::{Record, RecordedHand, SourceMap};
use crate::violation::{Code, Location, Spot, Violation, excerpt};

pub struct OpenHand {
    hand: Hand,
    rules: Rules,
    has_red_fives: bool,
    /// Where `<INIT>`, the result and each event stand in the file.
    start: u64,
    end: Option<u64>,
    offsets: Vec<u64>,
    seen: [bool; TileId::COUNT],
    drawn: Option<TileId>,
    declares_riichi: Option<Seat>,
}

/// `<INIT>`'s round and honba, even if the rest of it is broken.
pub fn id(init: &Attributes) -> Result<HandId, Violation> {
    init.numbers("seed").map(|[round, honba]| HandId { round, honba })
}

impl OpenHand {
    pub fn new(tag: &Tag, init: &Attributes, rules: Rules) -> Result<Self, Violation> {
        let [round, honba, deposits] = init.numbers("seed")?;
        let id = HandId { round, honba };
        let dealer = init.seat("oya")?;
        if dealer != id.dealer_by_round() {
            let message = format_args!(
                "found oya={}, but round {round} makes it {}",
                dealer.index(),
                id.dealer_by_round().index()
            );
            return Err(tag.violation(Code::WrongDealer, message));
        }
        if !rules.has_seat(dealer) {
            let message = format_args!("found round {round}, which a three-player game leaves out");
            return Err(tag.violation(Code::WrongDealer, message));
        }
        let hand = Hand {
            deposits,
            scores: BySeat(init.numbers::<i16, 4>("ten")?.map(|score| result::UNIT * i32::from(score))),
            events: Vec::with_capacity(160),
            outcome: Outcome::Wins(Vec::new()),
            ..Hand::new(id, Hand::HIDDEN_DEAL)
        };
        let (offsets, seen) = (Vec::with_capacity(160), [false; TileId::COUNT]);
        let mut open = Self {
            hand,
            rules,
            has_red_fives: rules.red_fives() != [0; 3],
            start: tag.offset,
            end: None,
            offsets,
            seen,
            drawn: None,
            declares_riichi: None,
        };
        // The dice, which stand before the indicator, may be empty.
        let indicator = init.parts("seed").nth(5).and_then(|id| id.parse().ok());
        open.turn_indicator(
            tag,
            indicator.ok_or_else(|| init.wrong("seed", "a dora indicator as its sixth number"))?,
        )?;
        for (seat, key) in Seat::ALL.into_iter().zip(["hai0", "hai1", "hai2", "hai3"]) {
            let ids = init.list::<u32>(key)?;
            let (count, expected) = (ids.len(), if rules.has_seat(seat) { 13 } else { 0 });
            if count != expected {
                return Err(tag.violation(
                    Code::StartingTiles,
                    format_args!("{key} has {count} tiles, but expected {expected}"),
                ));
            }
            for (place, id) in ids.into_iter().enumerate() {
                open.hand.deal[seat][place] = open.take_from_wall(tag, tag.tile(id)?)?;
            }
            open.hand.deal[seat] = Tile::sorted(open.hand.deal[seat]);
        }
        Ok(open)
    }

    pub fn reopen(&mut self) {
        self.end = None;
    }

    pub fn is_finished(&self) -> bool {
        self.end.is_some()
    }

    #[inline]
    fn take_from_wall(&mut self, tag: &Tag, id: TileId) -> Result<Tile, Violation> {
        let tile = id.face(self.has_red_fives);
        if std::mem::replace(&mut self.seen[id.index()], true) {
            return Err(tag.violation(
                Code::BadWall,
                format_args!("{tile} (id {}) leaves the wall a second time", id.index()),
            ));
        }
        Ok(tile)
    }

    fn turn_indicator(&mut self, tag: &Tag, id: u32) -> Result<(), Violation> {
        let tile = self.take_from_wall(tag, tag.tile(id)?)?;
        self.hand.indicators.push(tile);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, tag: &Tag, seat: Seat, action: Action) -> Result<(), Violation> {
        if self.is_finished() {
            return Err(tag.violation(
                Code::AfterEnd,
                format_args!("player {} {action} after the hand's result", seat.index()),
            ));
        }
        if self.offsets.len() == limits::ACTIONS {
            return Err(tag.violation(
                Code::TooManyActions,
                format_args!("found more moves than the limit of {}", limits::ACTIONS),
            ));
        }
        self.hand.events.push(Event { seat, action });
        self.offsets.push(tag.offset);
        Ok(())
    }

    #[inline]
    pub fn draw(&mut self, tag: &Tag, seat: Seat, id: u32) -> Result<(), Violation> {
        let id = tag.tile(id)?;
        self.drawn = Some(id);
        self.push(tag, seat, Action::Draw(id.face(self.has_red_fives)))?;
        self.take_from_wall(tag, id).map(|_| ())
    }

    #[inline]
    pub fn discard(&mut self, tag: &Tag, seat: Seat, id: u32) -> Result<(), Violation> {
        let id = tag.tile(id)?;
        let (tsumogiri, riichi) = (self.drawn.take() == Some(id), self.declares_riichi.take() == Some(seat));
        self.push(tag, seat, Action::Discard { tile: id.face(self.has_red_fives), tsumogiri, riichi })
    }

    /// Any element but a draw or a discard.
    pub fn read(&mut self, tag: &Tag, attributes: &Attributes) -> Result<(), Violation> {
        match tag.name() {
            "N" => {
                let (seat, bits) = (attributes.seat("who")?, attributes.number("m")?);
                let action = match meld::decode(bits, seat, self.has_red_fives) {
                    Some(meld) => Action::Meld(meld),
                    None if self.rules.has_three_seats() && meld::is_north(bits) => Action::North,
                    None => {
                        return Err(
                            tag.violation(Code::BadMeld, format_args!("m={bits} is no meld of this game"))
                        );
                    }
                };
                self.drawn = None;
                self.push(tag, seat, action)?;
            }
            "REACH" if attributes.get("step") == Some("1") => {
                self.declares_riichi = Some(attributes.seat("who")?)
            }
            "DORA" => self.turn_indicator(tag, attributes.number("hai")?)?,
            "AGARI" | "RYUUKYOKU" => self.read_result(tag, attributes)?,
            // Passing over what a player does, such as a second win, would make the hand silently wrong.
            name if name != "REACH" && attributes.get("who").is_some() => {
                return Err(tag.violation(
                    Code::BadXml,
                    format_args!("found a player's {}, which is no element of an mjlog", excerpt(name)),
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_result(&mut self, tag: &Tag, attributes: &Attributes) -> Result<(), Violation> {
        match (&mut self.hand.outcome, tag.name()) {
            (Outcome::Wins(wins), "AGARI") if wins.len() < 3 => {
                wins.push(result::win(attributes, &self.rules)?);
                // Only a winner in riichi has them, and they are the same for all.
                if self.hand.ura.is_empty() {
                    for id in attributes.list("doraHaiUra")?.into_iter().take(TileId::COUNT) {
                        self.hand.ura.push(attributes.tile(id)?.face(self.has_red_fives));
                    }
                }
            }
            (outcome, "RYUUKYOKU") if self.end.is_none() => *outcome = result::draw(attributes, &self.rules)?,
            _ => return Err(tag.violation(Code::AfterEnd, "found a further result after the hand's own")),
        }
        self.end.get_or_insert(tag.offset);
        Ok(())
    }

    /// Adds the hand to the record.
    pub fn close(self, place: u16, record: &mut Record) {
        if self.hand.events.is_empty() {
            let violation = Violation::new(
                Code::StopsEarly,
                Location::byte(self.start),
                "found a result, but no moves before it",
            );
            return record.violations.push(Violation { hand: Some(self.hand.id), ..violation });
        }
        record.add_hand(self.recorded(place));
    }

    /// The hand as far as it has been read.
    pub fn recorded(self, place: u16) -> RecordedHand {
        let offsets =
            Offsets { start: self.start, end: self.end.unwrap_or(self.start), events: self.offsets };
        RecordedHand::new(place, self.hand, offsets)
    }
}

/// Where `<INIT>`, the result and each event stand in the file.
#[derive(Debug)]
struct Offsets {
    start: u64,
    end: u64,
    events: Vec<u64>,
}

impl SourceMap for Offsets {
    fn locate(&self, spot: Spot) -> Location {
        Location::byte(match spot {
            Spot::Event(index) => self.events.get(index).copied().unwrap_or(self.end),
            Spot::Whole | Spot::Round | Spot::Scores | Spot::Deal | Spot::Indicators | Spot::Indicator(_) => {
                self.start
            }
            _ => self.end,
        })
    }
}
