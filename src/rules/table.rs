//! The one replay of the table: who holds what, and whose turn it is. It knows no rule set.

use arrayvec::ArrayVec;

use crate::model::{Action, BySeat, Counts, Event, Header, Meld, MeldKind, Seat, Tile};
use crate::violation::Code;

#[derive(Clone, Default)]
pub struct Player {
    /// Red fives count as fives here.
    pub concealed: Counts,
    reds: Counts,
    pub melds: ArrayVec<Meld, 4>,
}

impl Player {
    pub fn is_closed(&self) -> bool {
        self.melds.iter().all(|meld| meld.kind() == MeldKind::ClosedKan)
    }

    #[inline]
    fn add(&mut self, tile: Tile) {
        self.concealed.add(tile.kind());
        self.reds[tile.kind()] += u8::from(tile.is_red());
    }

    #[inline]
    fn remove(&mut self, tile: Tile) -> Result<(), Illegal> {
        let (kind, is_red) = (tile.kind(), tile.is_red());
        let held = if is_red { self.reds[kind] } else { self.concealed[kind] - self.reds[kind] };
        if held == 0 {
            return Err(Illegal::NotHeld(tile));
        }
        self.concealed[kind] -= 1;
        self.reds[kind] -= u8::from(is_red);
        Ok(())
    }

    fn lay_down(&mut self, meld: Meld) -> Result<(), Illegal> {
        if meld.kind() == MeldKind::AddedKan {
            let place = self.pon_of(meld.tile()).ok_or(Illegal::NoPon)?;
            let reds = |tiles: &mut dyn Iterator<Item = Tile>| tiles.filter(|tile| tile.is_red()).count();
            if reds(&mut self.melds[place].tiles()) != reds(&mut meld.rest().iter().copied()) {
                return Err(Illegal::NoPon);
            }
            self.remove(meld.tile())?;
            self.melds[place] = meld;
            return Ok(());
        }
        meld.rest().iter().try_for_each(|&tile| self.remove(tile))?;
        if meld.kind() == MeldKind::ClosedKan {
            self.remove(meld.tile())?;
        }
        self.melds.try_push(meld).map_err(|_| Illegal::NotHeld(meld.tile()))
    }

    /// The place among the melds of the pon that `tile` could be added to.
    pub fn pon_of(&self, tile: Tile) -> Option<usize> {
        self.melds.iter().position(|meld| meld.kind() == MeldKind::Pon && meld.tile().kind() == tile.kind())
    }
}

/// What the table waits for, by the move that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The dealer is to take the 14th tile.
    Dealt { dealer: Seat },
    /// That seat is to discard or make a kan.
    Drawn { seat: Seat, tile: Tile, after_kan: bool },
    /// That seat made a chi or pon, and is to discard.
    Called { seat: Seat },
    /// The next seat draws, unless someone calls.
    Discarded { seat: Seat, tile: Tile },
    /// That seat is to draw a replacement.
    Kan { seat: Seat, tile: Tile, kind: MeldKind },
}

impl Phase {
    /// Who draws next, if a draw is due.
    pub const fn drawer(self) -> Option<Seat> {
        match self {
            Self::Dealt { dealer: seat } | Self::Kan { seat, .. } => Some(seat),
            Self::Discarded { seat, .. } => Some(seat.plus(1)),
            Self::Drawn { .. } | Self::Called { .. } => None,
        }
    }

    /// Who discards next, if a discard is due.
    pub const fn discarder(self) -> Option<Seat> {
        match self {
            Self::Drawn { seat, .. } | Self::Called { seat } => Some(seat),
            _ => None,
        }
    }

    /// The tile that another player could win on, and whose it is.
    pub const fn offer(self) -> Option<(Seat, Tile)> {
        match self {
            Self::Discarded { seat, tile } | Self::Kan { seat, tile, kind: MeldKind::AddedKan } => {
                Some((seat, tile))
            }
            _ => None,
        }
    }

    pub fn expectation(self, header: &Header) -> String {
        match self {
            Self::Dealt { dealer } => {
                format!("the dealer {} is to take the 14th tile", header.player(dealer))
            }
            Self::Drawn { seat, .. } | Self::Called { seat } => {
                format!("{} is to discard", header.player(seat))
            }
            Self::Discarded { seat, .. } => format!("{} is to draw", header.player(seat.plus(1))),
            Self::Kan { seat, .. } => format!("{} is to draw a replacement", header.player(seat)),
        }
    }
}

/// Why a move cannot be made under any rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    OutOfTurn,
    NotHeld(Tile),
    WrongTile(Tile),
    WrongGiver { named: Seat, actual: Seat },
    NoPon,
}

impl Illegal {
    pub const fn code(self) -> Code {
        match self {
            Self::OutOfTurn => Code::OutOfTurn,
            Self::NotHeld(_) => Code::NotHeld,
            Self::WrongTile(_) => Code::BadCall,
            Self::WrongGiver { .. } => Code::WrongGiver,
            Self::NoPon => Code::NoPon,
        }
    }

    /// Completes "so-and-so discards 3m, but ...".
    pub fn reason(self, table: &Table, seat: Seat, header: &Header) -> String {
        match self {
            Self::OutOfTurn => table.phase.expectation(header),
            Self::NotHeld(tile) => format!("has no {tile} for it in {}", table.players[seat].concealed),
            Self::WrongTile(discard) => format!("the discard is {discard}"),
            Self::WrongGiver { named, actual } => {
                format!(
                    "takes it from {}, while {} discarded it",
                    header.player(named),
                    header.player(actual)
                )
            }
            Self::NoPon => "has no such pon".into(),
        }
    }
}

#[derive(Clone)]
pub struct Table {
    pub players: BySeat<Player>,
    pub phase: Phase,
    pub draws: usize,
    pub kans: usize,
}

impl Table {
    pub fn new(deal: &BySeat<[Tile; 13]>, dealer: Seat) -> Self {
        let mut players = BySeat::<Player>::default();
        for seat in Seat::ALL {
            deal[seat].iter().for_each(|&tile| players[seat].add(tile));
        }
        Self { players, phase: Phase::Dealt { dealer }, draws: 0, kans: 0 }
    }

    /// Makes the move, or leaves the table as it is.
    #[inline(always)]
    pub fn apply(&mut self, Event { seat, action }: Event) -> Result<(), Illegal> {
        self.phase = match action {
            Action::Draw(tile) if self.phase.drawer() == Some(seat) => {
                self.players[seat].add(tile);
                self.draws += 1;
                Phase::Drawn { seat, tile, after_kan: matches!(self.phase, Phase::Kan { .. }) }
            }
            Action::Discard { tile, .. } if self.phase.discarder() == Some(seat) => {
                self.players[seat].remove(tile)?;
                Phase::Discarded { seat, tile }
            }
            Action::Meld(meld) => self.meld(seat, meld)?,
            _ => return Err(Illegal::OutOfTurn),
        };
        Ok(())
    }

    fn meld(&mut self, seat: Seat, meld: Meld) -> Result<Phase, Illegal> {
        match self.phase {
            Phase::Discarded { seat: giver, tile } if meld.kind().is_call() && giver != seat => {
                if tile != meld.tile() {
                    return Err(Illegal::WrongTile(tile));
                }
                if giver != meld.from() {
                    return Err(Illegal::WrongGiver { named: meld.from(), actual: giver });
                }
            }
            phase if !meld.kind().is_call() && phase.discarder() == Some(seat) => {}
            _ => return Err(Illegal::OutOfTurn),
        }
        let mut player = self.players[seat].clone();
        player.lay_down(meld)?;
        self.players[seat] = player;
        if meld.kind().is_kan() {
            self.kans += 1;
            Ok(Phase::Kan { seat, tile: meld.tile(), kind: meld.kind() })
        } else {
            Ok(Phase::Called { seat })
        }
    }

    /// If `winner` could declare a win now: who gives the tile, and the concealed tiles with it.
    pub fn winning_tiles(&self, winner: Seat) -> Option<(Seat, Counts)> {
        let concealed = self.players[winner].concealed;
        match self.phase.offer() {
            Some((from, tile)) => (from != winner).then(|| (from, concealed.with(tile.kind()))),
            None => (self.phase.discarder() == Some(winner)).then_some((winner, concealed)),
        }
    }
}
