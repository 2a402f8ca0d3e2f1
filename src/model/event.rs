//! Moves.

use std::fmt;

use super::{Counts, Kind, Seat, Tile};

/// One player's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))] // One word, so that it moves in a register.
pub struct Event {
    pub seat: Seat,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The dealer's 14th tile and a kan's replacement are draws too.
    Draw(Tile),
    Discard {
        tile: Tile,
        tsumogiri: bool,
        riichi: bool,
    },
    Meld(Meld),
}

impl Action {
    /// The meld, if it claims a discard.
    pub fn call(&self) -> Option<&Meld> {
        match self {
            Self::Meld(meld) if meld.kind.is_call() => Some(meld),
            _ => None,
        }
    }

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
                MeldKind::ClosedKan => write!(f, "makes a closed kan of {}", meld.tile.kind()),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeldKind {
    Chi,
    Pon,
    OpenKan,
    AddedKan,
    ClosedKan,
}

impl MeldKind {
    pub const ALL: [Self; 5] = [Self::Chi, Self::Pon, Self::OpenKan, Self::AddedKan, Self::ClosedKan];

    pub const fn is_call(self) -> bool {
        matches!(self, Self::Chi | Self::Pon | Self::OpenKan)
    }

    pub const fn is_kan(self) -> bool {
        !matches!(self, Self::Chi | Self::Pon)
    }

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
}

impl Meld {
    /// `None` unless `tile` and `rest` make such a meld.
    pub fn new(kind: MeldKind, from: Seat, tile: Tile, rest: &[Tile]) -> Option<Self> {
        let mut padded = [tile; 3];
        padded.get_mut(..rest.len()).filter(|rest| rest.len() + 1 == kind.size())?.copy_from_slice(rest);
        let meld = Self { kind, from, tile, rest: padded };
        let fits = match kind {
            MeldKind::Chi => (1..3)
                .all(|step| meld.lowest().shifted(step).is_some_and(|next| meld.kinds().any(|k| k == next))),
            _ => meld.kinds().all(|other| other == tile.kind()),
        };
        fits.then_some(meld)
    }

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

    pub fn tiles(&self) -> impl Iterator<Item = Tile> + Clone {
        self.rest().iter().copied().chain([self.tile])
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + Clone {
        self.tiles().map(Tile::kind)
    }

    pub fn lowest(&self) -> Kind {
        self.kinds().fold(self.tile.kind(), Kind::min)
    }
}
