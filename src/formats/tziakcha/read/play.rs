//! Replays a record's actions on the table, and turns them into events.

use std::fmt::Display;

use super::actions::Moves;
use super::copies::{Copies, Draws};
use super::setup::Setup;
use crate::formats::tziakcha::{Claim, Flags, KongKind, Move, TileId, Wall};
use crate::model::{Action, BySeat, Counts, Event, Meld, MeldKind, Seat, Tile};
use crate::rules::table::{Phase, Table};
use crate::rules::{describe, shape};
use crate::violation::{At, Code, Location, Violations};

/// A hand that was replayed to its end. Seats are Tenhou's indexes.
pub struct Play {
    pub deal: BySeat<[Tile; 13]>,
    pub events: Vec<Event>,
    /// For each event, the action that it came from.
    pub actions: Vec<u16>,
    pub win: Option<WonHand>,
    pub false_winners: BySeat<bool>,
}

pub struct WonHand {
    pub winner: Seat,
    pub from: Seat,
    pub announced_fan: u32,
    /// With the winning tile.
    pub concealed: Counts,
    pub melded: Counts,
}

/// The replay has stopped, and has said why.
struct Stopped;

struct Replay<'a> {
    setup: &'a Setup,
    moves: &'a [(Seat, Move)],
    flags: Option<Flags>,
    root: At<'a>,
    out: &'a mut Violations,
    table: Table,
    copies: Copies,
    draws: Draws,
    play: Play,
    /// The action being replayed.
    index: usize,
    /// This turn's draw, as it will be written.
    take: Option<TileId>,
    discard: Option<TileId>,
    has_started: bool,
}

pub fn replay(
    setup: &Setup,
    moves: &Moves,
    flags: Option<Flags>,
    root: At,
    out: &mut Violations,
) -> Option<Play> {
    let (tiles, dice) = setup.wall?;
    let (mut wall, dealt) = Wall::deal(tiles, dice);
    let fourteenth = wall.draw()?;
    let copies = Copies::new(&dealt, fourteenth, &moves.known);
    let deal = BySeat::from_fn(|seat| Tile::sorted(dealt[seat].map(|tile| copies.face(tile))))
        .rotated(setup.rotation());
    let (events, actions) =
        (Vec::with_capacity(moves.known.len() + 1), Vec::with_capacity(moves.known.len() + 1));
    let mut replay = Replay {
        setup,
        moves: &moves.known,
        flags,
        root,
        out,
        table: Table::new(&deal, setup.rotation().into()),
        copies,
        draws: Draws::new(wall.clone()),
        play: Play { deal, events, actions, win: None, false_winners: BySeat::default() },
        index: 0,
        take: None,
        discard: None,
        has_started: false,
    };
    if replay.run(fourteenth).is_err() {
        replay.report_later_draws(wall);
        return None;
    }
    // Without all actions, or without `b`, there is no telling where the hand should end.
    (moves.is_whole && flags.is_some() && replay.finish().is_ok()).then_some(replay.play)
}

impl Replay<'_> {
    fn run(&mut self, fourteenth: TileId) -> Result<(), Stopped> {
        self.draw(Seat::default(), fourteenth)?;
        for (index, &(seat, action)) in self.moves.iter().enumerate() {
            self.index = index;
            self.step(seat, action)?;
        }
        Ok(())
    }

    /// Tenhou's index for a seat of the record.
    fn index_of(&self, seat: Seat) -> Seat {
        seat.plus(self.setup.rotation())
    }

    fn name(&self, seat: Seat) -> String {
        self.setup.header.player(self.index_of(seat)).into_owned()
    }

    #[cold]
    fn report(&mut self, code: Code, message: impl Display) -> Stopped {
        self.out.add(code, self.root.key("a").index(self.index), message);
        Stopped
    }

    #[cold]
    fn refuse(&mut self, code: Code, seat: Seat, action: Action, reason: impl Display) -> Stopped {
        let what =
            describe(&self.play.events, Event { seat: self.index_of(seat), action }, &self.setup.header);
        self.report(code, format_args!("{what}, but {reason}"))
    }

    #[cold]
    fn out_of_turn(&mut self, seat: Seat, does: &str) -> Stopped {
        let message =
            format!("{} {does}, but {}", self.name(seat), self.table.phase.expectation(&self.setup.header));
        self.report(Code::OutOfTurn, message)
    }

    #[cold]
    fn after_end(&mut self, seat: Seat) -> Stopped {
        let message = format!("{} moves after the hand has been won", self.name(seat));
        self.report(Code::AfterEnd, message)
    }

    #[inline]
    fn step(&mut self, seat: Seat, action: Move) -> Result<(), Stopped> {
        let from_wall = self.draws.follow(action);
        match action {
            Move::Pass | Move::Announce(_) => return Ok(()),
            Move::Win { fan } => self.win(seat, fan)?,
            _ if self.play.win.is_some() => return Err(self.after_end(seat)),
            Move::Start => {}
            Move::Flower { flower, replacement } => self.replace_flower(seat, flower, replacement)?,
            Move::Draw { tile, .. } => self.draw(seat, tile)?,
            Move::Discard { tile, from_hand } => self.discard(seat, tile, from_hand)?,
            Move::Claim(claim) => self.meld(seat, claim)?,
        }
        self.has_started |= !matches!(action, Move::Flower { .. });
        match from_wall {
            Some((tile, next)) if next != Some(tile) => Err(self.wrong_draw(seat, tile, next)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn wrong_draw(&mut self, seat: Seat, tile: TileId, next: Option<TileId>) -> Stopped {
        let name = self.name(seat);
        match next {
            Some(next) => self.report(
                Code::WrongDraw,
                format_args!("{name} draws {tile}, but the wall's next tile is {next}"),
            ),
            None => self.report(Code::AfterEnd, format_args!("{name} draws {tile}, but the wall is used up")),
        }
    }

    /// A wrong draw between two right ones is a fault of its own, whatever stopped the replay.
    fn report_later_draws(&mut self, wall: Wall) {
        let mut draws = Draws::new(wall);
        let moves = self.moves.iter().enumerate();
        let takes: Vec<_> = moves
            .filter_map(|(index, &(seat, action))| {
                let take = draws.follow(action)?;
                // Replacements are too few to tell one wrong tile from a shift of them all.
                matches!(action, Move::Draw { is_replacement: false, .. }).then_some((index, seat, take))
            })
            .collect();
        let is_right = |&(_, _, (tile, next)): &(usize, Seat, (TileId, Option<TileId>))| next == Some(tile);
        let stopped_at = self.index;
        for [before, take, after] in takes.windows(3).filter_map(|three| <&[_; 3]>::try_from(three).ok()) {
            let &(index, seat, (tile, next)) = take;
            if index > stopped_at && is_right(before) && is_right(after) && !is_right(take) {
                self.index = index;
                self.wrong_draw(seat, tile, next);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, seat: Seat, action: Action) -> Result<(), Stopped> {
        let event = Event { seat: self.index_of(seat), action };
        self.table.apply(event).map_err(|illegal| {
            let reason = illegal.reason(&self.table, event.seat, &self.setup.header);
            self.refuse(illegal.code(), seat, action, reason)
        })?;
        self.play.events.push(event);
        self.play.actions.push(self.index as u16);
        Ok(())
    }

    #[inline]
    fn release(&mut self, seat: Seat, tile: TileId) -> Result<(), Stopped> {
        if self.copies.release(tile, seat) {
            return Ok(());
        }
        let held: Counts = self.copies.held_by(seat).filter_map(TileId::kind).collect();
        let message = format!("{} plays {tile}, but does not hold that tile in {held}", self.name(seat));
        Err(self.report(Code::NotHeld, message))
    }

    fn replace_flower(&mut self, seat: Seat, flower: TileId, replacement: TileId) -> Result<(), Stopped> {
        if self.has_started && self.table.phase.discarder() != Some(self.index_of(seat)) {
            return Err(self.out_of_turn(seat, "replaces a flower"));
        }
        self.release(seat, flower)?;
        self.copies.give(replacement, seat);
        Ok(())
    }

    #[inline]
    fn draw(&mut self, seat: Seat, tile: TileId) -> Result<(), Stopped> {
        self.copies.give(tile, seat);
        self.take = Some(self.copies.successor(tile));
        self.apply(seat, Action::Draw(self.copies.face(tile)))
    }

    #[inline]
    fn discard(&mut self, seat: Seat, tile: TileId, from_hand: bool) -> Result<(), Stopped> {
        let tsumogiri = self.take.take() == Some(tile) && !from_hand;
        self.discard = Some(tile);
        self.apply(seat, Action::Discard { tile: self.copies.face(tile), tsumogiri, riichi: false })?;
        self.release(seat, tile)
    }

    fn meld(&mut self, seat: Seat, claim: Claim) -> Result<(), Stopped> {
        let owner = self.index_of(seat);
        let before = |turns: u8| owner.plus(4 - turns);
        let (kind, from, marked) = match claim {
            Claim::Chow { tiles, claimed } => (MeldKind::Chi, before(1), tiles[usize::from(claimed)]),
            Claim::Pung { spare, turns } => (MeldKind::Pon, before(turns), spare),
            Claim::Kong { tile, turns, kind: KongKind::Open } => (MeldKind::OpenKan, before(turns), tile),
            Claim::Kong { tile, kind: KongKind::Concealed, .. } => (MeldKind::ClosedKan, owner, tile),
            Claim::Kong { tile, kind: KongKind::Added, .. } => {
                let player = &self.table.players[owner];
                let pon = player.pon_of(self.copies.face(tile)).map(|place| player.melds[place]);
                (MeldKind::AddedKan, pon.map_or(owner, |pon| pon.from()), tile)
            }
        };
        let tiles = claim.tiles();
        let marked = self.copies.face(marked);
        let mut rest: arrayvec::ArrayVec<Tile, 4> =
            tiles.iter().map(|&tile| self.copies.face(tile)).collect();
        rest.iter().position(|&tile| tile == marked).map(|place| rest.remove(place));
        let Some(meld) = Meld::new(kind, from, marked, &rest) else {
            return Err(self.report(Code::BadMeld, "the tiles make no meld"));
        };
        self.apply(seat, Action::Meld(meld))?;
        self.take = None;

        let called = self.discard.filter(|_| kind.is_call());
        if let Some(called) = called.filter(|called| !tiles.contains(called)) {
            return Err(self.refuse(
                Code::BadCall,
                seat,
                Action::Meld(meld),
                format_args!("the discard is {called}"),
            ));
        }
        if kind == MeldKind::AddedKan {
            // The table has seen to it that one of the four is held.
            let is_held = tiles.iter().any(|&tile| self.copies.release(tile, seat));
            return if is_held { Ok(()) } else { self.release(seat, tiles[0]) };
        }
        tiles.into_iter().filter(|&tile| Some(tile) != called).try_for_each(|tile| self.release(seat, tile))
    }

    fn win(&mut self, seat: Seat, fan: u32) -> Result<(), Stopped> {
        let Some(flags) = self.flags else { return Ok(()) };
        let later = &self.moves[self.index + 1..];
        let claims_again =
            later.iter().any(|&(other, action)| other == seat && matches!(action, Move::Win { .. }));
        let play_goes_on =
            later.iter().any(|(_, action)| matches!(action, Move::Draw { .. } | Move::Discard { .. }));
        if flags.winners[seat] && !claims_again {
            return self.true_win(seat, fan);
        }

        let has_winner = flags.winners.0.contains(&true);
        let has_too_few = i64::from(fan) < self.setup.minimum_fan.into();
        let is_unlisted = if has_winner {
            play_goes_on && self.play.win.is_none()
        } else {
            play_goes_on || (has_too_few && self.draws.wall.is_empty())
        };
        if flags.false_winners[seat] || is_unlisted {
            self.play.false_winners[seat.plus(self.setup.rotation())] = true;
            let message =
                format!("{} declares a false win with {fan} fan, which leaves no move", self.name(seat));
            self.report(Code::FalseWin, message);
        } else if !has_winner {
            let message = format!("{} wins with {fan} fan, but `b` names no winner", self.name(seat));
            return Err(self.report(Code::WinnerMismatch, message));
        } else if self.table.winning_tiles(self.index_of(seat)).is_none() {
            return Err(if self.play.win.is_some() {
                self.after_end(seat)
            } else {
                self.out_of_turn(seat, "wins")
            });
        }
        // What is left is a claim on the same tile that gave way to the winner's.
        Ok(())
    }

    fn true_win(&mut self, seat: Seat, announced_fan: u32) -> Result<(), Stopped> {
        let winner = self.index_of(seat);
        // After a call, only a flower's replacement can be won on.
        let last_move = self.moves[..self.index]
            .iter()
            .rfind(|(_, action)| !matches!(action, Move::Pass | Move::Announce(_)));
        let has_no_tile = matches!(self.table.phase, Phase::Called { .. })
            && matches!(last_move, Some((_, Move::Claim(_))));
        let Some((from, concealed)) = self.table.winning_tiles(winner).filter(|_| !has_no_tile) else {
            return Err(self.out_of_turn(seat, "wins"));
        };
        let robs_kong = matches!(self.table.phase, Phase::Kan { .. });
        let claimed = self.discard.filter(|_| from != winner && !robs_kong);
        let has_flower = self.copies.held_by(seat).chain(claimed).any(TileId::is_flower);
        if has_flower || !shape::is_mcr_win(&concealed) {
            let flower = if has_flower { ", one of them a flower's stand-in" } else { "" };
            let message =
                format!("{} wins with {concealed}{flower}, which is no winning shape", self.name(seat));
            self.report(Code::NoWinningShape, message);
        }
        let melded = self.table.players[winner].melds.iter().flat_map(Meld::kinds).collect();
        self.play.win = Some(WonHand { winner, from, announced_fan, concealed, melded });
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stopped> {
        let flagged = Seat::ALL.into_iter().find(|&seat| self.flags.is_some_and(|flags| flags.winners[seat]));
        let last_move =
            self.moves.iter().rfind(|(_, action)| !matches!(action, Move::Pass | Move::Announce(_)));
        // The last tile needs no discard if it is a flower, or was falsely won on.
        let is_settled = match last_move {
            Some((_, Move::Draw { tile, .. } | Move::Flower { replacement: tile, .. })) => tile.is_flower(),
            Some((_, action)) => matches!(action, Move::Discard { .. } | Move::Win { .. }),
            None => false,
        };
        let is_played_out = self.draws.wall.is_empty() && is_settled;
        match (&self.play.win, flagged) {
            (Some(_), _) => {}
            (None, None) if is_played_out => {}
            (None, Some(seat)) if is_played_out || matches!(last_move, Some((_, Move::Win { .. }))) => {
                let message =
                    format!("`b` names {} as the winner, but no action has that player win", self.name(seat));
                self.out.add(Code::WinnerMismatch, self.root.key("b"), message);
                return Err(Stopped);
            }
            (None, _) => {
                let (left, next) = (self.draws.wall.left(), self.table.phase.expectation(&self.setup.header));
                let message =
                    format!("the actions end without a win while {next}, with {left} tiles in the wall");
                return Err(self.report(Code::StopsEarly, message));
            }
        }
        for &(flower, seat, action) in &self.copies.unreplaced {
            let at = action.map_or_else(
                || Location::from(self.root.key("w")),
                |index| self.root.key("a").index(index).into(),
            );
            let message = format!(
                "{} never replaces {flower}; it is written as {}",
                self.name(seat),
                self.copies.face(flower)
            );
            self.out.add(Code::FlowerStandIn, at, message);
        }
        Ok(())
    }
}
