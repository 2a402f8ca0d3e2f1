//! The few bytes of a record that grouping needs.

use std::num::{NonZeroU32, NonZeroU64};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Action, BySeat, Event, Fan, Hand, HandId, McrRules, Rules, Scores, Seat, Tile, Worth};
use crate::record::{Extra, Origin, Record, RecordedHand, SessionPlace, Span};
use crate::rules::riichi::chain::Start;

/// A digest of any value, the same on every machine. It changes with the value's type, so only a digest of
/// strings and numbers may outlive a release.
pub fn digest(value: &impl Serialize) -> u64 {
    let mut room = [0; 2048];
    match postcard::to_slice(value, &mut room) {
        Ok(bytes) => xxh3_64(bytes),
        Err(_) => xxh3_64(&postcard::to_stdvec(value).unwrap_or_default()),
    }
}

/// Formats differ in the order of the starting tiles.
fn digest_of_deal(hand: &Hand) -> u64 {
    let mut counts = [[0_u8; Tile::INDEXES]; 4];
    for (counts, tiles) in counts.iter_mut().zip(&hand.deal.0) {
        tiles.iter().for_each(|tile| counts[tile.index()] += 1);
    }
    xxh3_64(counts.as_flattened())
}

/// Equal for hands with the same start, the same moves and the same result.
fn digest_of_play(hand: &Hand) -> u64 {
    let spelled = |event: &Event| {
        let (what, tile) = match event.action {
            Action::Draw(tile) => (0, tile),
            Action::Discard { tile, riichi, .. } => (if riichi { 15 } else { 1 }, tile),
            Action::Flower { replacement, .. } => (2, replacement),
            Action::North | Action::Win | Action::FalseWin => (3, Tile::HIDDEN),
            Action::Meld(meld) => (4 + meld.kind() as u8, Tile::plain(meld.lowest())),
        };
        [what << 2 | event.seat.index() as u8, tile.index() as u8]
    };
    let indicators = hand.indicators.iter().chain(&hand.ura).map(|tile| [u8::MAX, tile.index() as u8]);
    let moves: Vec<_> = hand.events.iter().map(spelled).chain(indicators).collect();
    let lists = hand.outcome.wins().iter().filter_map(|win| match &win.worth {
        Worth::Fan(score) => Some(&score.list),
        _ => None,
    });
    let fan: Vec<_> = lists.flatten().map(|item| (item.name.known().map(Fan::index), item.total())).collect();
    digest(&(hand.id, hand.scores, hand.deltas(), fan, digest_of_deal(hand), xxh3_64(moves.as_flattened())))
}

/// For a log, a digest of each sound hand with its players, title and rules.
pub fn hand_digests(record: &Record) -> Vec<u64> {
    let (Origin::Tenhou(_), header) = (&record.origin, &record.header) else { return Vec::new() };
    // A log is the same with and without the key that has its flowers and its minimum.
    let rules = match header.rules {
        Rules::Mcr(rules) => Rules::Mcr(McrRules { hands: rules.hands, ..McrRules::default() }),
        riichi => riichi,
    };
    let game = digest(&(&header.names, &header.title, rules));
    let hands = record.hands.iter().map(|played| played.listed.as_deref().unwrap_or(&played.hand));
    hands.map(|hand| digest(&(game, digest_of_play(hand)))).collect()
}

/// It is stored, so it must stay the same in every release.
pub fn digest_of_id(id: &str) -> NonZeroU64 {
    NonZeroU64::MIN | xxh3_64(id.as_bytes())
}

fn digest_of_words(words: [u32; 4]) -> u32 {
    xxh3_64(words.map(u32::to_le_bytes).as_flattened()) as u32
}

/// What is kept in memory of each record.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RecordSummary {
    /// Which file it is from.
    #[serde(skip)]
    pub file: u32,
    /// Equal for records that hold the same hands.
    pub content: u64,
    /// How many of them are sound.
    pub hands: u16,
    pub has_violations: bool,
    pub is_unreadable: bool,
    pub membership: Membership,
}

/// What ties a record to the others of its game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Membership {
    None,
    Tziakcha(GameSlot),
    Tenhou(LogSlot),
}

/// A log's place in its game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LogSlot {
    /// A digest of the players and the rules.
    pub table: u64,
    pub span: Span,
    /// Whether it has final standings.
    pub is_finished: bool,
    /// Whether it is Chinese Official, and has its flowers and false wins.
    pub has_flowers: bool,
    /// A digest of its first sound hand.
    pub opening: Option<NonZeroU64>,
    pub lone_hand: Option<LoneHand>,
}

/// A log's only hand, by digests of its table with the round and the points.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LoneHand {
    pub start: NonZeroU64,
    /// What it leaves.
    pub next: Option<NonZeroU64>,
    /// Tenhou's editor starts every hand with even scores, which so say nothing. This is the next round with them.
    pub next_unscored: Option<NonZeroU64>,
}

/// A tziakcha hand's place in its game, with digests in place of its texts and lists.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GameSlot {
    /// The id that the record states. One made from a file's name is none: other folders have the same.
    pub id: Option<NonZeroU64>,
    /// `None` for a bare step.
    pub game: Option<NonZeroU64>,
    pub started: i64,
    pub round: u8,
    pub has_next: bool,
    /// The players in Tenhou's order.
    pub players: u32,
    /// The players in the seats in which they began the game.
    pub initial_seating: u32,
    /// The players in no order.
    pub player_set: u32,
    /// Who has what before and after the hand.
    pub scores: Option<[NonZeroU32; 2]>,
}

impl RecordSummary {
    /// `hands` are the record's [`hand_digests`].
    pub fn of(record: &Record, hands: &[u64]) -> Self {
        let header = &record.header;
        let (content, membership) = match &record.origin {
            Origin::Unknown => (0, Membership::None),
            Origin::Tziakcha(session) => {
                let content =
                    digest(&(record.hands.first().map(|played| digest_of_play(&played.hand)), &header.names));
                (content, Membership::Tziakcha(GameSlot::of(record, session)))
            }
            &Origin::Tenhou(span) => {
                // A sum, so that it does not matter how a game is divided into documents.
                (
                    hands.iter().copied().fold(0, u64::wrapping_add),
                    Membership::Tenhou(LogSlot::of(record, span, hands)),
                )
            }
        };
        let (hands, has_violations) = (record.hands.len() as u16, !record.violations.is_empty());
        let is_unreadable = record.violations.iter().any(|violation| violation.code.hides_records());
        Self { file: 0, content, hands, has_violations, is_unreadable, membership }
    }

    pub const fn log(&self) -> Option<&LogSlot> {
        if let Membership::Tenhou(log) = &self.membership { Some(log) } else { None }
    }

    pub const fn slot(&self) -> Option<&GameSlot> {
        if let Membership::Tziakcha(slot) = &self.membership { Some(slot) } else { None }
    }
}

impl LogSlot {
    fn of(record: &Record, span: Span, hands: &[u64]) -> Self {
        let (header, keys) = (&record.header, record.keys.as_ref());
        let table = digest(&(&header.names, keys.map(|keys| (&keys.disp, &keys.rule))));
        let state = |start: Start| NonZeroU64::MIN | digest(&(table, start));
        let lone_hand = |played: &RecordedHand| {
            let Hand { id, deposits, scores, .. } = played.hand;
            let next_round = id.round.checked_add(1).map(|round| HandId { round, honba: 0 });
            let next = match header.rules {
                Rules::Riichi(_) => played.link.and_then(|link| link.next()),
                Rules::Mcr(_) => next_round.map(|id| Start { id, ..Start::by_deltas(&played.hand) }),
            };
            let is_even = header.rules.seats().iter().all(|&seat| scores[seat] == scores.0[0]);
            let unscored = next_round.filter(|_| is_even && (id.honba, deposits) == (0, 0));
            LoneHand {
                start: state(Start { id, deposits, scores }),
                next: next.map(state),
                next_unscored: unscored.map(|id| state(Start { id, deposits, scores })),
            }
        };
        Self {
            table,
            span,
            is_finished: record.final_scores.is_some()
                || keys.is_some_and(|keys| keys.get(Extra::STANDINGS).is_some()),
            has_flowers: matches!(header.rules, Rules::Mcr(rules) if rules.has_flowers),
            opening: hands.first().map(|&hand| NonZeroU64::MIN | hand),
            lone_hand: record.hands.first().filter(|_| span.hands == 1).map(lone_hand),
        }
    }
}

impl GameSlot {
    fn of(record: &Record, session: &SessionPlace) -> Self {
        let in_no_order = |scores: Scores| {
            let pair = |seat: Seat| {
                digest_of_words([
                    session.players[seat.plus(session.round)],
                    scores[seat].cast_unsigned(),
                    0,
                    0,
                ])
            };
            NonZeroU32::MIN | Seat::ALL.into_iter().map(pair).fold(0, u32::wrapping_add)
        };
        let scores = record
            .hands
            .first()
            .filter(|_| session.has_scores)
            .map(|played| [in_no_order(played.hand.scores), in_no_order(played.hand.scores_after())]);
        Self {
            id: session.has_id.then(|| digest_of_id(&record.id)),
            game: session.game.as_deref().map(digest_of_id),
            started: session.started,
            round: session.round,
            has_next: session.has_next,
            players: digest_of_words(session.players.0),
            initial_seating: digest_of_words(session.initial_seating.0),
            player_set: in_no_order(BySeat::default()).get(),
            scores,
        }
    }

    pub const fn is_bare(&self) -> bool {
        self.game.is_none()
    }

    /// Whether `next` goes into the same container.
    pub const fn shares_container(&self, next: &Self) -> bool {
        self.round / 4 == next.round / 4 && self.players == next.players
    }
}
