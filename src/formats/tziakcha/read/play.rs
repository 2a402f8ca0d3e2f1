//! Turns a record's actions into events, following each physical tile from the wall to a hand and on.

use std::fmt::Display;

use arrayvec::ArrayVec;

use super::actions::Moves;
use super::setup::Setup;
use crate::formats::tziakcha::{Claim, Flags, KongKind, Move, TileId, Wall};
use crate::model::{Action, BySeat, Counts, Event, Meld, MeldKind, Seat, Tile};
use crate::violation::{At, Code, Violation, Violations};

/// A hand's moves, as far as they could be followed.
#[derive(Default)]
pub struct Play {
    pub deal: Option<BySeat<[Tile; 13]>>,
    pub events: Vec<Event>,
    /// For each event but the dealer's 14th tile, the action that it came from.
    pub actions: Vec<u16>,
    pub win: Option<WonHand>,
    pub false_winners: BySeat<bool>,
    /// Whether the events go on to where the actions end.
    pub is_whole: bool,
    /// Why they do not, unless that has been reported.
    pub breaks_off: Option<Violation>,
}

pub struct WonHand {
    pub from: Seat,
    pub announced_fan: u32,
    /// With the winning tile.
    pub concealed: Counts,
    pub melded: Counts,
}

/// The actions cannot be followed further.
struct Stopped;

struct Follower<'a> {
    setup: &'a Setup,
    moves: &'a [(Seat, Move)],
    flags: Option<Flags>,
    root: At<'a>,
    play: Play,
    wall: Wall,
    /// Whose concealed tiles each one is among.
    holders: [Option<Seat>; TileId::COUNT],
    /// The action being followed.
    index: usize,
    /// This turn's draw, or what has replaced it if it was a flower.
    drawn: Option<TileId>,
    /// The last discard, or the tile that was last added to a pung.
    offered: Option<TileId>,
}

pub fn follow(setup: &Setup, moves: &Moves, flags: Option<Flags>, root: At, out: &mut Violations) -> Play {
    let Some((tiles, dice)) = setup.wall else { return Play::default() };
    let (wall, dealt) = Wall::deal(tiles, dice);
    let play = Play {
        deal: Some(BySeat(dealt.0.map(|tiles| tiles.map(TileId::tile)))),
        events: Vec::with_capacity(moves.known.len() + 1),
        actions: Vec::with_capacity(moves.known.len()),
        ..Play::default()
    };
    let mut holders = [None; TileId::COUNT];
    for seat in Seat::ALL {
        dealt[seat].iter().for_each(|tile| holders[tile.index()] = Some(seat));
    }
    let mut follower = Follower {
        setup,
        moves: &moves.known,
        flags,
        root,
        play,
        wall,
        holders,
        index: 0,
        drawn: None,
        offered: None,
    };
    let is_followed = follower.run().is_ok();
    if !is_followed {
        follower.report_later_draws(Wall::deal(tiles, dice).0, out);
    }
    // Without all actions, or without `b`, there is no telling where the hand should end.
    follower.play.is_whole = is_followed && moves.is_whole && flags.is_some() && follower.finish().is_ok();
    follower.play
}

impl Follower<'_> {
    fn run(&mut self) -> Result<(), Stopped> {
        let (dealer, fourteenth) = (Seat::default(), self.wall.draw().ok_or(Stopped)?);
        (self.holders[fourteenth.index()], self.drawn) = (Some(dealer), Some(fourteenth));
        self.play.events.push(Event { seat: dealer, action: Action::Draw(fourteenth.tile()) });
        for (index, &(seat, action)) in self.moves.iter().enumerate() {
            self.index = index;
            self.step(seat, action)?;
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, seat: Seat, action: Move) -> Result<(), Stopped> {
        let from_wall = self.wall.follow(action);
        match action {
            Move::Start | Move::Pass | Move::Announce(_) => {}
            Move::Draw { tile, .. } => {
                (self.holders[tile.index()], self.drawn) = (Some(seat), Some(tile));
                self.push(seat, Action::Draw(tile.tile()));
            }
            Move::Discard { tile, from_hand } => {
                let tsumogiri = self.drawn.take() == Some(tile) && !from_hand;
                self.offered = Some(tile);
                self.push(seat, Action::Discard { tile: tile.tile(), tsumogiri, riichi: false });
                self.release(seat, tile)?;
            }
            Move::Flower { flower, replacement } => {
                self.drawn = self.drawn.map(|drawn| if drawn == flower { replacement } else { drawn });
                self.push(seat, Action::Flower { flower: flower.tile(), replacement: replacement.tile() });
                self.release(seat, flower)?;
                self.holders[replacement.index()] = Some(seat);
            }
            Move::Claim(claim) => self.meld(seat, claim)?,
            Move::Win { fan } => self.win(seat, fan)?,
        }
        match from_wall {
            Some((tile, next)) if next != Some(tile) => {
                self.play.breaks_off = Some(self.wrong_draw(self.index, seat, tile, next));
                Err(Stopped)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn push(&mut self, seat: Seat, action: Action) {
        self.play.events.push(Event { seat, action });
        self.play.actions.push(self.index as u16);
    }

    /// `does` follows the player's name.
    fn violation(&self, code: Code, index: usize, seat: Seat, does: impl Display) -> Violation {
        Violation::new(
            code,
            self.root.key("a").index(index),
            format!("{} {does}", self.setup.header.player(seat)),
        )
    }

    #[cold]
    fn stop(&mut self, code: Code, seat: Seat, does: impl Display) -> Stopped {
        self.play.breaks_off = Some(self.violation(code, self.index, seat, does));
        Stopped
    }

    #[cold]
    fn wrong_draw(&self, index: usize, seat: Seat, tile: TileId, next: Option<TileId>) -> Violation {
        match next {
            Some(next) => {
                let does = format_args!("draws {tile}, but the wall's next tile is {next}");
                self.violation(Code::WrongDraw, index, seat, does)
            }
            None => self.violation(
                Code::AfterEnd,
                index,
                seat,
                format_args!("draws {tile}, but the wall is used up"),
            ),
        }
    }

    /// A wrong draw between two right ones is a fault of its own, whatever came before it.
    fn report_later_draws(&self, mut wall: Wall, out: &mut Violations) {
        wall.draw();
        let draws = self.moves.iter().enumerate().filter_map(|(index, &(seat, action))| {
            let (tile, next) = wall.follow(action)?;
            // Replacements are too few to tell one wrong tile from a shift of them all.
            matches!(action, Move::Draw { is_replacement: false, .. }).then_some((index, seat, tile, next))
        });
        let is_right = |&(_, _, tile, next): &(usize, Seat, TileId, Option<TileId>)| next == Some(tile);
        for [before, draw, after] in draws.collect::<Vec<_>>().array_windows() {
            let &(index, seat, tile, next) = draw;
            if index > self.index && is_right(before) && is_right(after) && !is_right(draw) {
                let Violation { code, location, message, .. } = self.wrong_draw(index, seat, tile, next);
                out.add(code, location, message);
            }
        }
    }

    fn held_by(&self, seat: Seat) -> Counts {
        let mut held = Counts::default();
        for (copies, first) in self.holders.as_chunks::<4>().0.iter().zip(TileId::ALL.into_iter().step_by(4))
        {
            if let Some(kind) = first.kind() {
                held[kind] = copies.iter().map(|&holder| u8::from(holder == Some(seat))).sum();
            }
        }
        held
    }

    #[inline]
    fn release(&mut self, seat: Seat, tile: TileId) -> Result<(), Stopped> {
        if self.holders[tile.index()].take_if(|holder| *holder == seat).is_some() {
            return Ok(());
        }
        let held = self.held_by(seat);
        Err(self.stop(
            Code::NotHeld,
            seat,
            format_args!("plays {tile}, but does not hold that tile in {held}"),
        ))
    }

    fn melds_of(&self, seat: Seat) -> impl Iterator<Item = Meld> {
        let moves = self.play.events.iter().filter(move |event| event.seat == seat);
        moves.filter_map(|event| if let Action::Meld(meld) = event.action { Some(meld) } else { None })
    }

    fn meld(&mut self, seat: Seat, claim: Claim) -> Result<(), Stopped> {
        let before = |turns: u8| seat.plus(4 - turns);
        let (kind, from, marked) = match claim {
            Claim::Chow { tiles, claimed } => (MeldKind::Chi, before(1), tiles[usize::from(claimed)]),
            Claim::Pung { spare, turns } => (MeldKind::Pon, before(turns), spare),
            Claim::Kong { tile, turns, kind: KongKind::Open } => (MeldKind::OpenKan, before(turns), tile),
            Claim::Kong { tile, kind: KongKind::Concealed, .. } => (MeldKind::ClosedKan, seat, tile),
            Claim::Kong { tile, kind: KongKind::Added, .. } => {
                let pung = self
                    .melds_of(seat)
                    .find(|meld| meld.kind() == MeldKind::Pon && meld.tile() == tile.tile());
                (MeldKind::AddedKan, pung.map_or(seat, |pung| pung.from()), tile)
            }
        };
        let tiles = claim.tiles();
        let mut rest: ArrayVec<Tile, 4> = tiles.iter().map(|tile| tile.tile()).collect();
        rest.iter().position(|&tile| tile == marked.tile()).map(|place| rest.remove(place));
        let Some(meld) = Meld::new(kind, from, marked.tile(), &rest) else {
            return Err(self.stop(Code::BadMeld, seat, "lays down tiles that make no meld"));
        };
        self.push(seat, Action::Meld(meld));
        self.drawn = None;

        if kind == MeldKind::AddedKan {
            let added = tiles.iter().copied().find(|tile| self.holders[tile.index()] == Some(seat));
            self.offered = added;
            return self.release(seat, added.unwrap_or(marked));
        }
        let called = self.offered.filter(|_| kind.is_call());
        if let Some(called) = called.filter(|called| !tiles.contains(called)) {
            let does = format_args!("{}, but the discard is {called}", Action::Meld(meld));
            return Err(self.stop(Code::BadCall, seat, does));
        }
        tiles.into_iter().filter(|&tile| Some(tile) != called).try_for_each(|tile| self.release(seat, tile))
    }

    /// The action is the same for a true win, a false one, and a claim that gave way to another: `b` tells them apart.
    fn win(&mut self, seat: Seat, fan: u32) -> Result<(), Stopped> {
        let Some(flags) = self.flags else { return Ok(()) };
        let later = &self.moves[self.index + 1..];
        let claims_again =
            later.iter().any(|&(other, action)| other == seat && matches!(action, Move::Win { .. }));
        if flags.winners[seat] && !claims_again {
            self.true_win(seat, fan);
            return Ok(());
        }
        let play_goes_on =
            later.iter().any(|(_, action)| matches!(action, Move::Draw { .. } | Move::Discard { .. }));
        let has_winner = flags.winners.0.contains(&true);
        let is_unlisted = if has_winner {
            play_goes_on && self.play.win.is_none()
        } else {
            play_goes_on || (fan < self.setup.rules.minimum_fan.into() && self.wall.is_empty())
        };
        if flags.false_winners[seat] || is_unlisted {
            self.play.false_winners[seat] = true;
            self.push(seat, Action::FalseWin);
        } else if has_winner {
            self.push(seat, Action::Win);
        } else {
            let does = format_args!("wins with {fan} fan, but `b` names no winner");
            return Err(self.stop(Code::WinnerMismatch, seat, does));
        }
        Ok(())
    }

    fn true_win(&mut self, winner: Seat, announced_fan: u32) {
        let last_move =
            self.play.events.iter().rfind(|event| !matches!(event.action, Action::Win | Action::FalseWin));
        let from = match last_move {
            Some(Event { seat, action: Action::Discard { .. } | Action::Meld(_) }) => *seat,
            _ => winner,
        };
        let offered = self.offered.filter(|_| from != winner).and_then(TileId::kind);
        let concealed = offered.into_iter().fold(self.held_by(winner), Counts::with);
        // An added kong's first three tiles are counted with its pung.
        let new_tiles = |meld: Meld| if meld.kind() == MeldKind::AddedKan { 1 } else { 4 };
        let mut melded = Counts::default();
        self.melds_of(winner)
            .for_each(|meld| meld.kinds().take(new_tiles(meld)).for_each(|kind| melded.add(kind)));
        self.play.win = Some(WonHand { from, announced_fan, concealed, melded });
        self.push(winner, Action::Win);
    }

    fn finish(&mut self) -> Result<(), Stopped> {
        let flagged = Seat::ALL.into_iter().find(|&seat| self.flags.is_some_and(|flags| flags.winners[seat]));
        let ends_in_a_claim =
            matches!(self.play.events.last(), Some(Event { action: Action::Win | Action::FalseWin, .. }));
        match flagged {
            Some(seat) if self.play.win.is_none() && (self.wall.is_empty() || ends_in_a_claim) => {
                let name = self.setup.header.player(seat);
                let message = format!("`b` names {name} as the winner, but no action has that player win");
                self.play.breaks_off =
                    Some(Violation::new(Code::WinnerMismatch, self.root.key("b"), message));
                Err(Stopped)
            }
            _ => Ok(()),
        }
    }
}
