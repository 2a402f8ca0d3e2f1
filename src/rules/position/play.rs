//! How each event changes the table.

use super::{Discard, DrawReason, Illegal, Phase, Position, Riichi};
use crate::model::{Action, DEPOSIT, Event, Kind, Meld, MeldKind, Rules, Seat, Tile};

impl Position {
    /// Makes the move, or leaves the table as it is.
    #[inline(always)]
    pub fn play(&mut self, Event { seat, action }: Event) -> Result<(), Illegal> {
        match action {
            Action::Draw(tile) if self.drawer() == Some(seat) && !self.is_won => self.draw(seat, tile),
            Action::Discard { tile, tsumogiri, riichi } if self.is_to_discard(seat) => {
                self.discard(Discard { seat, tile, tsumogiri, riichi, is_called: false })?;
            }
            _ => self.play_rarer(seat, action)?,
        }
        Ok(())
    }

    /// Apart from draws and discards, which are nine moves in ten, so that those are inlined.
    fn play_rarer(&mut self, seat: Seat, action: Action) -> Result<(), Illegal> {
        let is_mcr = matches!(self.rules, Rules::Mcr(_));
        match action {
            _ if !self.rules.seats().contains(&seat) => return Err(Illegal::OutOfTurn),
            Action::Flower { .. } | Action::FalseWin if !is_mcr => return Err(Illegal::NoSuchMove),
            Action::North if !self.rules.has_three_seats() => return Err(Illegal::NoSuchMove),
            Action::Meld(meld) if meld.kind() == MeldKind::Chi && self.rules.has_three_seats() => {
                return Err(Illegal::NoSuchMove);
            }
            Action::FalseWin => self.players[seat].has_won_falsely = true,
            // Several players may claim one tile.
            Action::Win if self.claim(seat).is_some() => self.is_won = true,
            _ if self.is_won => return Err(Illegal::AfterEnd),
            Action::Meld(meld) => self.meld(seat, meld)?,
            Action::Flower { flower, replacement } => self.replace_flower(seat, flower, replacement)?,
            Action::North if self.is_to_discard(seat) => {
                self.players[seat].put_aside(Tile::plain(Kind::NORTH))?;
                self.phase = Phase::North { seat };
            }
            _ => return Err(Illegal::OutOfTurn),
        }
        Ok(())
    }

    #[inline(always)]
    fn is_to_discard(&self, seat: Seat) -> bool {
        self.phase.discarder() == Some(seat) && !self.is_won
    }

    #[inline(always)]
    fn draw(&mut self, seat: Seat, tile: Tile) {
        self.let_offer_pass();
        let reason = match self.phase {
            Phase::Kan { .. } => DrawReason::Kan,
            Phase::North { .. } => DrawReason::North,
            _ => DrawReason::Turn,
        };
        // Until its replacement is drawn a kan can be robbed, and then it never counts.
        if reason != DrawReason::Turn {
            self.disturb();
        }
        self.players[seat].add(tile);
        self.draws += 1;
        self.phase = Phase::Drawn { seat, tile, reason };
    }

    #[inline(always)]
    fn discard(&mut self, discard: Discard) -> Result<(), Illegal> {
        let Discard { seat, tile, .. } = discard;
        let is_double = discard.riichi && self.is_first_turn(seat);
        let player = &mut self.players[seat];
        player.remove(tile)?;
        if let Some(kind) = tile.kind() {
            player.discarded.insert(kind);
        }
        match &mut player.riichi {
            Some(riichi) => riichi.is_ippatsu = false,
            None => {
                player.passed = Default::default();
                player.riichi =
                    discard.riichi.then_some(Riichi { is_double, is_ippatsu: true, is_accepted: false });
            }
        }
        self.discards.push(discard);
        self.phase = Phase::Discarded { seat, tile };
        Ok(())
    }

    fn meld(&mut self, seat: Seat, meld: Meld) -> Result<(), Illegal> {
        let is_call = meld.kind().is_call();
        match self.phase {
            Phase::Discarded { seat: giver, tile } if is_call && giver != seat => {
                if tile != meld.tile() {
                    return Err(Illegal::WrongTile(tile));
                }
                if giver != meld.from() {
                    return Err(Illegal::WrongGiver { named: meld.from(), actual: giver });
                }
                if meld.kind() == MeldKind::Chi && self.rules.next(giver) != seat {
                    return Err(Illegal::ChiFromAfar);
                }
            }
            _ if !is_call && self.is_to_discard(seat) => {}
            _ => return Err(Illegal::OutOfTurn),
        }
        self.players[seat] = self.players[seat].with_meld(meld)?;
        if is_call {
            self.let_offer_pass();
            self.disturb();
            self.discards.last_mut().into_iter().for_each(|discard| discard.is_called = true);
        }
        self.kans += usize::from(meld.kind().is_kan());
        self.phase =
            if meld.kind().is_kan() { Phase::Kan { seat, meld } } else { Phase::Called { seat, meld } };
        Ok(())
    }

    /// Before the dealer's first move, all seats replace the flowers that they were dealt.
    pub(in crate::rules) fn may_replace_flower(&self, seat: Seat) -> bool {
        self.is_to_discard(seat) || (self.discards.is_empty() && self.kans == 0)
    }

    fn replace_flower(&mut self, seat: Seat, flower: Tile, replacement: Tile) -> Result<(), Illegal> {
        if !flower.is_flower() {
            return Err(Illegal::NoSuchMove);
        }
        if !self.may_replace_flower(seat) {
            return Err(Illegal::OutOfTurn);
        }
        self.players[seat].put_aside(flower)?;
        self.players[seat].add(replacement);
        self.draws += 1;
        if self.is_to_discard(seat) {
            let after_kan = matches!(
                self.phase,
                Phase::Drawn { reason: DrawReason::Kan | DrawReason::Flower { after_kan: true }, .. }
            );
            self.phase = Phase::Drawn { seat, tile: replacement, reason: DrawReason::Flower { after_kan } };
        }
        Ok(())
    }

    /// Nobody has won on the tile on offer.
    #[inline(always)]
    fn let_offer_pass(&mut self) {
        let Some((giver, tile)) = self.phase.offer() else { return };
        if let Some(kind) = tile.kind() {
            (1..4).for_each(|turns| self.players[giver.plus(turns)].passed.insert(kind));
        }
        if let Some(riichi @ Riichi { is_accepted: false, .. }) = &mut self.players[giver].riichi {
            riichi.is_accepted = true;
            self.scores[giver] = self.scores[giver].saturating_sub(DEPOSIT);
            self.deposits = self.deposits.saturating_add(1);
        }
    }

    /// A meld or a North ends the first turn, and every ippatsu.
    fn disturb(&mut self) {
        self.is_undisturbed = false;
        let declared = self.players.0.iter_mut().filter_map(|player| player.riichi.as_mut());
        declared.for_each(|riichi| riichi.is_ippatsu = false);
    }
}
