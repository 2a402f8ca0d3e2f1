//! What a reader makes of one document: its hands, the way back to the input, and what is wrong with it.

mod findings;
mod origin;
mod packing;
mod wording;

use std::fmt::Debug;
use std::sync::Arc;

pub(crate) use findings::{Fragment, Missing};
pub use origin::{Origin, SessionPlace, Span};
pub(crate) use packing::{PackedPlay, PackedTiles};
pub use wording::{Extra, LogKeys, Note, Wording};

use crate::model::{Event, Hand, Header, Remark, Scores};
use crate::rules::riichi::chain::Link;
use crate::violation::{Code, Location, Spot, Violation};

/// One document of an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// tziakcha's record id or Tenhou's `ref`; may be empty.
    pub id: String,
    /// Where the document stands in its file.
    pub location: Location,
    /// What ties it to the other records of its game.
    pub origin: Origin,
    /// Its players and rules.
    pub header: Header,
    /// What a Tenhou log says besides, to come out as it went in; `None` for other sources.
    pub keys: Option<LogKeys>,
    /// The scores at the end of the game, where the source states them outside of `keys`.
    pub final_scores: Option<Scores>,
    /// The hands that are well formed. Checking takes out those that have an error.
    pub hands: Vec<RecordedHand>,
    /// What is wrong with it.
    pub violations: Vec<Violation>,
    /// The malformed hands that can still be checked in part.
    pub(crate) fragments: Vec<Fragment>,
    /// The hands that are not sound, as far as they could be read. They can be shown, but not written.
    pub(crate) broken: Vec<RecordedHand>,
}

impl Record {
    /// A record of hands that were built in memory, to be checked or written.
    ///
    /// ```
    /// use paipu::model::{Action, BySeat, Event, Hand, HandId, Header, Kind, Tile};
    /// use paipu::record::Record;
    ///
    /// // Each seat is dealt the same 13 kinds, and the dealer discards the tile that they draw.
    /// let tiles = std::array::from_fn(|kind| Tile::plain(Kind::new(kind as u8).unwrap()));
    /// let mut hand = Hand::new(HandId::default(), BySeat([tiles; 4]));
    /// (hand.scores, hand.indicators) = (BySeat([25000; 4]), vec![Tile::plain(Kind::WHITE)]);
    /// let tile = Tile::plain(Kind::EAST);
    /// for action in [Action::Draw(tile), Action::Discard { tile, tsumogiri: true, riichi: false }] {
    ///     hand.events.push(Event { seat: hand.dealer, action });
    /// }
    ///
    /// let mut record = Record::new(Header::default(), [hand]);
    /// paipu::check(&mut record);
    /// assert_eq!(record.violations, []);
    /// let json = String::from_utf8(paipu::export::tenhou_json(&record)).unwrap();
    /// assert!(json.contains(",[41],[60],"));
    /// ```
    pub fn new(header: Header, hands: impl IntoIterator<Item = Hand>) -> Self {
        let mut span = Span::default();
        let hands = hands.into_iter().map(|hand| {
            span.push(Some(hand.id));
            RecordedHand::new(span.hands - 1, hand, NoInput)
        });
        Self { header, hands: hands.collect(), origin: Origin::Tenhou(span), ..Self::default() }
    }

    /// A document of which nothing could be used.
    pub(crate) fn unusable(code: Code, message: impl Into<String>) -> Self {
        Self { violations: vec![Violation::new(code, Location::WHOLE, message)], ..Self::default() }
    }

    /// Says that the record stands at `outer`, a path in JSON or a line.
    pub(crate) fn place_within(&mut self, outer: &Location) {
        self.location.place_within(outer);
        self.violations.iter_mut().for_each(|violation| violation.location.place_within(outer));
    }
}

/// A hand of a record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordedHand {
    /// Its place among the record's hands from 0, broken ones included.
    pub place: u16,
    /// The hand.
    pub hand: Hand,
    /// How a Tenhou JSON log words it. Drop it if you change the hand's result.
    pub wording: Option<Wording>,
    /// What checking found of a riichi hand's place in its game.
    pub(crate) link: Option<Link>,
    /// What its source says about the result besides.
    pub(crate) remarks: Vec<Remark>,
    /// The faults that checking found in it, and the parts that they are about.
    pub(crate) spots: Vec<(Code, Spot)>,
    /// The first moves of a broken hand that has no events because their order is unknown. They are not checked.
    pub(crate) opening: Vec<Event>,
    /// The hand as its log lists it, if the log's key has added to that. Copies are known by this.
    pub(crate) listed: Option<Box<Hand>>,
    map: Arc<dyn SourceMap>,
    /// How many of the record's violations come before those that checking finds in this hand.
    rows_before: usize,
}

impl RecordedHand {
    pub(crate) fn new(place: u16, hand: Hand, map: impl SourceMap + 'static) -> Self {
        Self {
            place,
            hand,
            wording: None,
            link: None,
            remarks: Vec::new(),
            spots: Vec::new(),
            opening: Vec::new(),
            listed: None,
            map: Arc::new(map),
            rows_before: 0,
        }
    }

    /// The same hand with events that its document does not list. `listed` has, for each event of `hand`, the
    /// index of the listed one that it is or follows.
    pub(crate) fn with_more_events(&self, hand: Hand, listed: Vec<usize>) -> Self {
        let map = MoreEvents { listed, map: Arc::clone(&self.map) };
        let listed = Some(self.hand.clone().into());
        Self { listed, rows_before: self.rows_before, ..Self::new(self.place, hand, map) }
    }

    /// Where that part of the hand stands in its document.
    pub fn locate(&self, spot: Spot) -> Location {
        self.map.locate(spot)
    }
}

/// A reader's way from the parts of a hand back to its document.
pub(crate) trait SourceMap: Debug + Send + Sync {
    fn locate(&self, spot: Spot) -> Location;
}

#[derive(Debug)]
struct MoreEvents {
    listed: Vec<usize>,
    map: Arc<dyn SourceMap>,
}

impl SourceMap for MoreEvents {
    fn locate(&self, spot: Spot) -> Location {
        self.map.locate(match spot {
            Spot::Event(index) => self.listed.get(index).map_or(Spot::Whole, |&listed| Spot::Event(listed)),
            spot => spot,
        })
    }
}

#[derive(Debug)]
struct NoInput;

impl SourceMap for NoInput {
    fn locate(&self, _: Spot) -> Location {
        Location::WHOLE
    }
}
