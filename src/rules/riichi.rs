//! The riichi rule set: what Mortal refuses in a hand that can be replayed.

pub mod score;

use super::table::{Phase, Table};
use super::yaku::WinningHand;
use super::{Faults, Spot, claims, shape};
use crate::model::{Action, BySeat, Counts, Event, Kind, KindSet, Meld, MeldKind, Seat, Tile, Win};
use crate::violation::Code;

/// The live wall, the dealer's 14th tile and kan replacements included.
pub(super) const DRAWS: usize = 70;
const DEPOSIT: i32 = 1000;

#[derive(Default)]
struct Referee {
    in_riichi: BySeat<bool>,
    discarded: BySeat<KindSet>,
    /// Tiles that went by since the seat's last discard, or since its riichi.
    passed: BySeat<KindSet>,
    past_last_draw: bool,
}

/// Returns whether the hand could be replayed.
pub(super) fn check(faults: &mut Faults) -> bool {
    let mut referee = Referee::default();
    let Some(table) = faults.replay(|faults, table, index, event| referee.watch(faults, table, index, event))
    else {
        return false;
    };
    for win in faults.hand.outcome.wins() {
        if let Some(tiles) = claims::winning_tiles(faults, &table, win) {
            referee.judge_win(faults, &table, win, tiles);
        }
    }
    claims::check_riichi_end(faults, &table, referee.in_riichi);
    true
}

impl Referee {
    #[inline]
    fn watch(&mut self, faults: &mut Faults, table: &Table, index: usize, Event { seat, action }: Event) {
        if let Some((giver, tile)) = table.phase.offer() {
            (1..4).for_each(|turns| self.passed[giver.plus(turns)].insert(tile.kind()));
        }
        if table.draws >= DRAWS && !self.past_last_draw && !matches!(action, Action::Discard { .. }) {
            self.past_last_draw = true;
            faults.stop_at(
                Code::PastLastDraw,
                index,
                "the 70th draw was the last, and Mortal allows no more",
            );
        }
        match action {
            Action::Draw(_) => {}
            Action::Discard { tile, riichi, .. } => {
                self.watch_discard(faults, table, index, seat, tile);
                if riichi {
                    self.watch_riichi(faults, table, index, seat, tile);
                }
            }
            Action::Meld(meld) => self.watch_meld(faults, table, index, seat, &meld),
        }
    }

    #[inline]
    fn watch_discard(&mut self, faults: &mut Faults, table: &Table, index: usize, seat: Seat, tile: Tile) {
        self.discarded[seat].insert(tile.kind());
        if !self.in_riichi[seat] {
            self.passed[seat] = KindSet::default();
        }
        match table.phase {
            Phase::Drawn { tile: drawn, .. } if self.in_riichi[seat] && drawn != tile => {
                faults.stop_at(
                    Code::RiichiBroken,
                    index,
                    format_args!("is in riichi and drew {drawn}; Mortal refuses it"),
                );
            }
            Phase::Called { .. } => {
                let call = faults.hand.events[index - 1].action;
                if call.call().is_some_and(|meld| is_swap(meld, tile.kind())) {
                    faults.stop_at(
                        Code::SwapCall,
                        index,
                        format_args!("first {call}: a swap call, which Mortal refuses"),
                    );
                }
            }
            _ => {}
        }
    }

    fn watch_riichi(&mut self, faults: &mut Faults, table: &Table, index: usize, seat: Seat, tile: Tile) {
        let player = &table.players[seat];
        let rest = player.concealed.without(tile.kind(), 1);
        let reason = if self.in_riichi[seat] {
            Some("is in riichi already".to_owned())
        } else if !player.is_closed() {
            Some("has an open hand".to_owned())
        } else if !Kind::all().any(|kind| shape::waits_on(&rest, kind)) {
            Some(format!("{rest} is not tenpai"))
        } else if table.draws + 4 > DRAWS {
            Some("fewer than four draws are left".to_owned())
        } else {
            let score = faults.hand.scores[seat];
            (score < DEPOSIT).then(|| format!("has only {score} points"))
        };
        match reason {
            Some(reason) => {
                faults.stop_at(Code::BadRiichi, index, format_args!("{reason}; Mortal refuses it"))
            }
            None => self.in_riichi[seat] = true,
        }
    }

    fn watch_meld(&mut self, faults: &mut Faults, table: &Table, index: usize, seat: Seat, meld: &Meld) {
        if meld.kind().is_kan() && table.kans == 4 {
            faults.stop_at(Code::FifthKan, index, "it is the fifth kan, and Mortal allows four");
        }
        if matches!(table.phase, Phase::Called { .. }) {
            faults.stop_at(Code::KanAfterCall, index, "has just called and must discard; Mortal refuses it");
        }
        if self.in_riichi[seat] {
            let (held, kind) = (table.players[seat].concealed, meld.tile().kind());
            let keeps_wait = meld.kind() == MeldKind::ClosedKan
                && matches!(table.phase, Phase::Drawn { tile, .. } if tile.kind() == kind)
                && shape::waits(&held.without(kind, 1)) == shape::waits(&held.without(kind, 4));
            if !keeps_wait {
                faults.stop_at(
                    Code::RiichiBroken,
                    index,
                    "is in riichi, and it changes the hand; Mortal refuses it",
                );
            }
        }
    }

    fn judge_win(&self, faults: &mut Faults, table: &Table, win: &Win, tiles: Counts) {
        let (winner, player) = (win.winner, &table.players[win.winner]);
        let header = faults.header;
        let name = || header.player(winner);
        let (tile, is_self_drawn, is_lucky) = match table.phase {
            Phase::Drawn { tile, after_kan, .. } => (tile.kind(), true, after_kan || player.is_closed()),
            Phase::Discarded { tile, .. } => (tile.kind(), false, false),
            Phase::Kan { tile, .. } => (tile.kind(), false, true),
            Phase::Dealt { .. } | Phase::Called { .. } => return,
        };
        if !shape::is_riichi_win(&tiles) {
            let message =
                format_args!("{} wins with {tiles}, which Mortal knows as no winning shape", name());
            return faults.stop_at_result(Code::NoRiichiShape, message);
        }
        if !is_self_drawn {
            let gone = |kind| self.discarded[winner].contains(kind) || self.passed[winner].contains(kind);
            if let Some(missed) =
                Kind::all().find(|&kind| gone(kind) && shape::waits_on(&player.concealed, kind))
            {
                let how = if self.discarded[winner].contains(missed) { "discarded" } else { "let pass" };
                let message = format_args!(
                    "{} wins on {tile}, but {how} the winning tile {missed}; Mortal refuses it",
                    name()
                );
                faults.stop_at_result(Code::Furiten, message);
            }
        }
        let hand = WinningHand {
            concealed: tiles,
            melds: &player.melds,
            is_closed: player.is_closed(),
            tile,
            is_self_drawn,
            seat_wind: Kind::wind(winner.turns_after(faults.hand.id.dealer())),
            round_wind: faults.hand.id.wind(),
            open_tanyao: true,
        };
        let has_yaku = |hand: &WinningHand| {
            is_lucky || table.draws == DRAWS || self.in_riichi[winner] || hand.has_yaku()
        };
        if !has_yaku(&hand) && !faults.hand.declares_riichi(winner) {
            let message =
                format_args!("{} wins on {tile} with {tiles}, but has no yaku; Mortal refuses it", name());
            faults.stop_at_result(Code::NoYaku, message);
        } else if !hand.is_closed
            && !header.rule.has_open_tanyao()
            && !has_yaku(&WinningHand { open_tanyao: false, ..hand })
        {
            let message = format_args!(
                "{} wins with only an open tanyao, which `disp` rules out; Mortal allows it",
                name()
            );
            faults.note(Code::NoYaku, Spot::Result, message);
        }
    }
}

/// Whether `discard` would have made a meld with the same two tiles.
fn is_swap(call: &Meld, discard: Kind) -> bool {
    Meld::new(call.kind(), call.from(), Tile::plain(discard), call.rest()).is_some()
}
