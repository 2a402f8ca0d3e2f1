//! The few bytes of a record that grouping needs.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Action, BySeat, Event, Fan, Hand, Scores, Seat, Tile, Worth};
use crate::record::{Extra, Origin, Record, SessionPlace, Span};
use crate::violation::Code;

/// A digest of any value. It is the same on every machine and in every run.
pub fn digest(value: &impl Serialize) -> u64 {
    let mut room = [0; 2048];
    match postcard::to_slice(value, &mut room) {
        Ok(bytes) => xxh3_64(bytes),
        Err(_) => xxh3_64(&postcard::to_stdvec(value).unwrap_or_default()),
    }
}

pub fn digest_of_deal(hand: &Hand) -> u64 {
    xxh3_64(hand.deal.0.map(|tiles| tiles.map(|tile| tile.index() as u8)).as_flattened())
}

/// Equal for hands with the same start, the same moves and the same result.
fn digest_of_play(hand: &Hand) -> u64 {
    let spelled = |event: &Event| {
        let (what, tile) = match event.action {
            Action::Draw(tile) => (0, tile),
            Action::Discard { tile, .. } => (1, tile),
            Action::Flower { replacement, .. } => (2, replacement),
            Action::North | Action::Win | Action::FalseWin => (3, Tile::HIDDEN),
            Action::Meld(meld) => (4 + meld.kind() as u8, Tile::plain(meld.lowest())),
        };
        [what << 2 | event.seat.index() as u8, tile.index() as u8]
    };
    let moves: Vec<_> = hand.events.iter().map(spelled).collect();
    let lists = hand.outcome.wins().iter().filter_map(|win| match &win.worth {
        Worth::Fan(score) => Some(&score.list),
        _ => None,
    });
    let fan: Vec<_> = lists.flatten().map(|item| (item.name.known().map(Fan::index), item.total())).collect();
    digest(&(hand.id, hand.scores, hand.deltas(), fan, digest_of_deal(hand), xxh3_64(moves.as_flattened())))
}

fn digest_of_words(words: [u32; 4]) -> u32 {
    xxh3_64(words.map(u32::to_le_bytes).as_flattened()) as u32
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Card {
    /// Which file it is from.
    #[serde(skip)]
    pub source: u32,
    /// Equal for records that hold the same hands.
    pub content: u64,
    /// How many of them are sound.
    pub hands: u16,
    pub has_violations: bool,
    pub is_unreadable: bool,
    pub link: Link,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Link {
    None,
    Tziakcha(Place),
    Tenhou { table: u64, first_deal: u64, span: Span, is_finished: bool },
}

/// A [`SessionPlace`], with digests in place of its texts and lists.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Place {
    pub id: u64,
    /// 0 for a bare step.
    pub game: u64,
    pub started: i64,
    pub round: u8,
    pub has_next: bool,
    /// The players in Tenhou's order, in their first seats, and in no order.
    pub players: u32,
    pub founders: u32,
    pub company: u32,
    /// Who has what before and after the hand; 0 if unknown.
    pub scores: [u32; 2],
}

impl Card {
    pub fn of(record: &Record) -> Self {
        let (header, keys) = (&record.header, record.keys.as_ref());
        let (content, link) = match &record.origin {
            Origin::Unknown => (0, Link::None),
            Origin::Tziakcha(sitting) => {
                let content =
                    digest(&(record.hands.first().map(|played| digest_of_play(&played.hand)), &header.names));
                (content, Link::Tziakcha(Place::of(record, sitting, content)))
            }
            &Origin::Tenhou(span) => {
                let deals: Vec<_> = record.hands.iter().map(|played| digest_of_deal(&played.hand)).collect();
                let (table, is_finished) = (
                    digest(&(&header.names, keys.map(|keys| (&keys.disp, &keys.rule)))),
                    keys.is_some_and(|keys| keys.get(Extra::STANDINGS).is_some()),
                );
                (
                    digest(&deals),
                    Link::Tenhou {
                        table,
                        first_deal: deals.first().copied().unwrap_or(0),
                        span,
                        is_finished,
                    },
                )
            }
        };
        let (hands, has_violations) = (record.hands.len() as u16, !record.violations.is_empty());
        let is_unreadable = record.violations.iter().any(|violation| violation.code == Code::Unreadable);
        Self { source: 0, content, hands, has_violations, is_unreadable, link }
    }

    pub const fn place(&self) -> Option<&Place> {
        if let Link::Tziakcha(place) = &self.link { Some(place) } else { None }
    }
}

impl Place {
    fn of(record: &Record, sitting: &SessionPlace, content: u64) -> Self {
        let in_no_order = |scores: Scores| {
            let pair = |seat: Seat| {
                digest_of_words([
                    sitting.players[seat.plus(sitting.round)],
                    scores[seat].cast_unsigned(),
                    0,
                    0,
                ])
            };
            Seat::ALL.into_iter().map(pair).fold(0, u32::wrapping_add) | 1
        };
        let scores = record
            .hands
            .first()
            .filter(|_| sitting.has_scores)
            .map(|played| [in_no_order(played.hand.scores), in_no_order(played.hand.scores_after())]);
        Self {
            // An id made up of a file's name and a place in it is no claim: other folders have the same.
            id: if sitting.has_id || record.location.is_whole() {
                xxh3_64(record.id.as_bytes())
            } else {
                digest(&(content, &sitting.game))
            },
            game: sitting.game.as_ref().map_or(0, |game| xxh3_64(game.as_bytes()) | 1),
            started: sitting.started,
            round: sitting.round,
            has_next: sitting.has_next,
            players: digest_of_words(sitting.players.0),
            founders: digest_of_words(sitting.initial_seating.0),
            company: in_no_order(BySeat::default()),
            scores: scores.unwrap_or_default(),
        }
    }

    pub const fn is_bare(&self) -> bool {
        self.game == 0
    }

    /// Whether `next` goes into the same container.
    pub const fn shares_container(&self, next: &Self) -> bool {
        self.round / 4 == next.round / 4 && self.players == next.players
    }
}
