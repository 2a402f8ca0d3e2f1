//! Moves.

use std::fmt;

use super::{Counts, Kind, Seat, Tile};

/// One player's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))] // One word, so that it moves in a register.
pub struct Event {
    /// Who moves.
    pub seat: Seat,
    /// What they do.
    pub action: Action,
}

impl Event {
    /// The move as `viewer` sees it: what another player draws is hidden.
    pub fn seen_by(self, viewer: Seat) -> Self {
        let action = match self.action {
            action if self.seat == viewer => action,
            Action::Draw(_) => Action::Draw(Tile::HIDDEN),
            Action::Flower { flower, .. } => Action::Flower { flower, replacement: Tile::HIDDEN },
            action => action,
        };
        Self { action, ..self }
    }
}

/// What a player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The dealer's 14th tile is a draw too, as is the replacement for a kan or a North.
    Draw(Tile),
    /// Puts a tile into the player's river.
    Discard {
        /// Chinese Official lets it be a flower.
        tile: Tile,
        /// Whether it is the very tile that was just drawn.
        tsumogiri: bool,
        /// Whether the player declares riichi with it.
        riichi: bool,
    },
    /// Calls a discard, or makes a kan.
    Meld(Meld),
    /// Sets a flower aside and takes its replacement, in Chinese Official.
    Flower {
        /// The flower, which may have been kept for some turns.
        flower: Tile,
        /// It may be a flower again.
        replacement: Tile,
    },
    /// Sets a North aside, at a table of three. A draw follows, unless another player wins on it.
    North,
    /// Declares a win. Not every source lists this as a move; the hand's outcome says who won in any case.
    Win,
    /// Declares a win with too few fan, in Chinese Official. Play goes on.
    FalseWin,
}

impl Action {
    /// The tile that the move takes from the wall.
    pub const fn drawn(&self) -> Option<Tile> {
        match *self {
            Self::Draw(tile) | Self::Flower { replacement: tile, .. } => Some(tile),
            _ => None,
        }
    }

    /// The meld, if it claims a discard.
    pub fn call(&self) -> Option<&Meld> {
        match self {
            Self::Meld(meld) if meld.kind.is_call() => Some(meld),
            _ => None,
        }
    }

    /// The meld, if it is a kan.
    pub fn kan(&self) -> Option<&Meld> {
        match self {
            Self::Meld(meld) if meld.kind.is_kan() => Some(meld),
            _ => None,
        }
    }

    /// Whether the move brings a tile in: a draw or a call.
    pub fn is_take(&self) -> bool {
        matches!(self, Self::Draw(_)) || self.call().is_some()
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Draw(tile) => write!(f, "draws {tile}"),
            Self::Discard { tile, riichi: false, .. } => write!(f, "discards {tile}"),
            Self::Discard { tile, riichi: true, .. } => write!(f, "declares riichi with {tile}"),
            Self::Meld(meld) => match meld.kind {
                MeldKind::Chi => {
                    write!(f, "calls chi on {} for {}", meld.tile, meld.kinds().collect::<Counts>())
                }
                MeldKind::Pon => write!(f, "calls pon on {}", meld.tile),
                MeldKind::OpenKan => write!(f, "calls kan on {}", meld.tile),
                MeldKind::AddedKan => write!(f, "makes an added kan of {}", meld.tile),
                MeldKind::ClosedKan => write!(f, "makes a closed kan of {}", meld.lowest),
            },
            Self::Flower { .. } => f.write_str("replaces a flower"),
            Self::North => f.write_str("sets a North aside"),
            Self::Win => f.write_str("wins"),
            Self::FalseWin => f.write_str("declares a false win"),
        }
    }
}

/// The ways to make a meld. Chinese Official says chow, pung and kong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeldKind {
    /// A run, with a discard from the left.
    Chi,
    /// Three alike, with a discard.
    Pon,
    /// Four alike, with a discard.
    OpenKan,
    /// A pon, and its fourth tile from the hand.
    AddedKan,
    /// Four alike from the hand.
    ClosedKan,
}

impl MeldKind {
    /// Every way.
    pub const ALL: [Self; 5] = [Self::Chi, Self::Pon, Self::OpenKan, Self::AddedKan, Self::ClosedKan];

    /// Whether it takes a discard.
    pub const fn is_call(self) -> bool {
        matches!(self, Self::Chi | Self::Pon | Self::OpenKan)
    }

    /// Whether it is four alike.
    pub const fn is_kan(self) -> bool {
        !matches!(self, Self::Chi | Self::Pon)
    }

    /// How many tiles it has.
    pub const fn size(self) -> usize {
        if self.is_kan() { 4 } else { 3 }
    }
}

/// A run, or three or four of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meld {
    kind: MeldKind,
    from: Seat,
    tile: Tile,
    rest: [Tile; 3],
    lowest: Kind,
}

impl Meld {
    /// `None` unless `tile` and `rest` make such a meld.
    pub fn new(kind: MeldKind, from: Seat, tile: Tile, rest: &[Tile]) -> Option<Self> {
        let mut padded = [tile; 3];
        padded.get_mut(..rest.len()).filter(|rest| rest.len() + 1 == kind.size())?.copy_from_slice(rest);
        let lowest = rest.iter().try_fold(tile.kind()?, |lowest, other| Some(lowest.min(other.kind()?)))?;
        let meld = Self { kind, from, tile, rest: padded, lowest };
        let has = |wanted: Kind| meld.kinds().any(|other| other == wanted);
        let fits = match kind {
            MeldKind::Chi => (1..3).all(|step| lowest.shifted(step).is_some_and(has)),
            _ => meld.kinds().all(|other| other == lowest),
        };
        fits.then_some(meld)
    }

    /// The added kan that `owner` makes of this pon with `tile`.
    pub fn with_added(&self, tile: Tile, owner: Seat) -> Option<Self> {
        // The called tile lies on the side of its giver.
        let mut pon = [self.tile, self.rest[0], self.rest[1]];
        pon[..=usize::from(owner.turns_after(self.from).checked_sub(1)?)].rotate_left(1);
        Self::new(MeldKind::AddedKan, self.from, tile, &pon).filter(|_| self.kind == MeldKind::Pon)
    }

    /// The same meld from another giver.
    pub const fn given_by(self, from: Seat) -> Self {
        Self { from, ..self }
    }

    /// How it was made.
    pub const fn kind(&self) -> MeldKind {
        self.kind
    }

    /// Who gave the called tile (for an added kan, to its pon). A closed kan is from its owner.
    pub const fn from(&self) -> Seat {
        self.from
    }

    /// The tile that was called or added; the last one of a closed kan.
    pub const fn tile(&self) -> Tile {
        self.tile
    }

    /// The other tiles, as they lie from left to right.
    pub fn rest(&self) -> &[Tile] {
        &self.rest[..self.kind.size() - 1]
    }

    /// All its tiles.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + Clone {
        self.rest().iter().copied().chain([self.tile])
    }

    /// The kind of each of its tiles.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + Clone {
        self.tiles().filter_map(Tile::kind)
    }

    /// The start of a run; else the kind of all its tiles.
    pub const fn lowest(&self) -> Kind {
        self.lowest
    }
}
