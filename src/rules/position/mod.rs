//! The one replay: a table that plays one event at a time.

mod phase;
mod play;
mod player;

pub use phase::{DrawReason, Illegal, Phase};
pub use player::{Player, Riichi};

use super::shape;
use crate::model::{BySeat, Counts, Hand, HandId, Kind, MeldKind, Rules, Scores, Seat, Tile};

/// The table at one moment of a hand.
///
/// [`play`](Self::play) refuses only what cannot happen, such as the discard of a tile that is not held.
/// [`fouls`](Self::fouls) says what the rules forbid besides, and [`legal_moves`](Self::legal_moves) lists
/// what passes both. Any tile of the deal or of a draw may be [`Tile::HIDDEN`], so one seat's view of a hand
/// plays as the whole hand does.
///
/// ```
/// use paipu::rules::Position;
///
/// let json = paipu::synth::game(7, 0).remove(0).json;
/// let record = paipu::parse_records("hand.json", json.as_bytes()).next().unwrap();
/// let hand = &record.hands[0].hand;
///
/// let mut view = Position::new(hand, record.header.rules).seen_by(hand.dealer);
/// for event in &hand.events {
///     view.play(event.seen_by(hand.dealer))?;
/// }
/// assert!(view.player(hand.dealer.plus(1)).is_hidden());
/// println!("{} tiles left, and the dealer has {}", view.tiles_left(), view.player(hand.dealer).concealed());
/// # Ok::<(), paipu::rules::Illegal>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    rules: Rules,
    id: HandId,
    dealer: Seat,
    scores: Scores,
    deposits: u8,
    players: BySeat<Player>,
    discards: Vec<Discard>,
    phase: Phase,
    /// Tiles taken from the wall since the deal.
    draws: usize,
    kans: usize,
    is_undisturbed: bool,
    is_won: bool,
}

/// A tile that was discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Discard {
    /// Who discarded it.
    pub seat: Seat,
    /// The tile.
    pub tile: Tile,
    /// Whether it had just been drawn.
    pub tsumogiri: bool,
    /// Whether it declared riichi.
    pub riichi: bool,
    /// Whether it went into another player's meld.
    pub is_called: bool,
}

/// The tiles that a seat would win with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Whose tile is the last: the seat's own on a self-draw.
    pub from: Seat,
    /// The last tile.
    pub tile: Tile,
    /// The concealed tiles with it. A flower among them leaves them one short.
    pub concealed: Counts,
}

impl Position {
    /// The table before the hand's first event.
    pub fn new(hand: &Hand, rules: Rules) -> Self {
        let is_taken = |seat: Seat| seat.index() < rules.seats().len();
        Self {
            rules,
            id: hand.id,
            dealer: hand.dealer,
            scores: hand.scores,
            deposits: hand.deposits,
            players: BySeat::from_fn(|seat| Player::new(if is_taken(seat) { &hand.deal[seat] } else { &[] })),
            discards: Vec::with_capacity(96),
            phase: Phase::Dealt,
            draws: 0,
            kans: 0,
            is_undisturbed: true,
            is_won: false,
        }
    }

    /// The same table with the concealed tiles of all but `viewer` hidden.
    ///
    /// Melds stay as they are. [`seen_tiles`](Self::seen_tiles) knows that some lie face down.
    pub fn seen_by(mut self, viewer: Seat) -> Self {
        Seat::ALL.into_iter().filter(|&seat| seat != viewer).for_each(|seat| self.players[seat].hide());
        if let Phase::Drawn { seat, tile, .. } = &mut self.phase
            && *seat != viewer
        {
            *tile = Tile::HIDDEN;
        }
        self
    }

    /// The rules that it is played by.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The round and honba.
    pub const fn id(&self) -> HandId {
        self.id
    }

    /// Who is East.
    pub const fn dealer(&self) -> Seat {
        self.dealer
    }

    /// That seat's own wind.
    pub const fn seat_wind(&self, seat: Seat) -> Kind {
        self.rules.seat_wind(seat, self.dealer)
    }

    /// The scores before the hand, less the riichi deposits paid since.
    pub const fn scores(&self) -> Scores {
        self.scores
    }

    /// The riichi deposits on the table.
    pub const fn deposits(&self) -> u8 {
        self.deposits
    }

    /// One seat's tiles.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat]
    }

    /// Everyone's discards, oldest first.
    pub fn discards(&self) -> &[Discard] {
        &self.discards
    }

    /// One seat's discards, oldest first, with those that were called.
    pub fn river(&self, seat: Seat) -> impl Iterator<Item = &Discard> {
        self.discards.iter().filter(move |discard| discard.seat == seat)
    }

    /// What the table waits for.
    pub const fn phase(&self) -> Phase {
        self.phase
    }

    /// Who draws next, if a draw is due.
    #[inline]
    pub const fn drawer(&self) -> Option<Seat> {
        match self.phase {
            Phase::Dealt => Some(self.dealer),
            Phase::Kan { seat, .. } | Phase::North { seat } => Some(seat),
            Phase::Discarded { seat, .. } => Some(self.rules.next(seat)),
            Phase::Drawn { .. } | Phase::Called { .. } => None,
        }
    }

    /// How many tiles have left the wall since the deal, the dealer's 14th and replacements included.
    pub const fn draws(&self) -> usize {
        self.draws
    }

    /// How many tiles can still be drawn.
    pub const fn tiles_left(&self) -> usize {
        self.rules.wall_tiles().saturating_sub(self.draws)
    }

    /// How many kans have been declared.
    pub const fn kans(&self) -> usize {
        self.kans
    }

    /// Whether that seat has not discarded yet, and nobody has completed a meld or set a North aside.
    pub fn is_first_turn(&self, seat: Seat) -> bool {
        self.is_undisturbed && self.river(seat).next().is_none()
    }

    /// Whether a win has been declared as a move.
    pub const fn is_won(&self) -> bool {
        self.is_won
    }

    /// The tiles in rivers, in melds and set aside, which all players can see. A closed kan counts only
    /// in riichi, as Chinese Official lays it face down.
    pub fn open_tiles(&self) -> Counts {
        let rivers = self.discards.iter().filter(|discard| !discard.is_called).map(|discard| discard.tile);
        let melds =
            self.players.0.iter().flat_map(Player::melds).filter(|meld| !self.is_face_down(meld.kind()));
        let set_aside = self.players.0.iter().flat_map(Player::set_aside).copied();
        rivers.chain(melds.flat_map(|meld| meld.tiles())).chain(set_aside).filter_map(Tile::kind).collect()
    }

    /// The [open tiles](Self::open_tiles), and those that only `viewer` can see. Indicators are not counted.
    pub fn seen_tiles(&self, viewer: Seat) -> Counts {
        let (mut seen, player) = (self.open_tiles(), &self.players[viewer]);
        let face_down = player.melds().iter().filter(|meld| self.is_face_down(meld.kind()));
        let own = player.tiles().chain(face_down.flat_map(|meld| meld.tiles()));
        own.filter_map(Tile::kind).for_each(|kind| seen.add(kind));
        seen
    }

    fn is_face_down(&self, kind: MeldKind) -> bool {
        kind == MeldKind::ClosedKan && matches!(self.rules, Rules::Mcr(_))
    }

    /// What `seat` would win with, if it is the moment to declare a win. The tiles need not make one.
    pub fn claim(&self, seat: Seat) -> Option<Claim> {
        let concealed = *self.players[seat].concealed();
        if let Phase::Drawn { seat: drawer, tile, .. } = self.phase {
            return (drawer == seat).then_some(Claim { from: seat, tile, concealed });
        }
        let offer = self.phase.offer().or_else(|| self.closed_kan_to_rob(&concealed));
        let (from, tile) = offer.filter(|&(from, _)| from != seat)?;
        Some(Claim { from, tile, concealed: tile.kind().map_or(concealed, |kind| concealed.with(kind)) })
    }

    /// Some riichi tables, Mahjong Soul's among them, let thirteen orphans rob a closed kan.
    fn closed_kan_to_rob(&self, concealed: &Counts) -> Option<(Seat, Tile)> {
        let (Phase::Kan { seat, meld }, Rules::Riichi(_)) = (self.phase, self.rules) else { return None };
        let is_completed = || shape::is_thirteen_orphans(&concealed.with(meld.lowest()));
        (meld.kind() == MeldKind::ClosedKan && is_completed()).then(|| (seat, meld.tile()))
    }
}
