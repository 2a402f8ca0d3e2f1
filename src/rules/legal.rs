//! Lists a seat's legal moves.

use arrayvec::ArrayVec;

use super::{Phase, Player, Position};
use crate::model::{Action, Event, Kind, Meld, MeldKind, Rules, Seat, Tile};

impl Position {
    /// What `seat` may choose to do now. A draw is no choice, and so is not listed; nor is letting a tile
    /// pass, which is always allowed. A flower's replacement is given as [`Tile::HIDDEN`].
    ///
    /// Each discard is listed once, as tsumogiri if it is the drawn tile. Moves with hidden tiles are not listed.
    pub fn legal_moves(&self, seat: Seat) -> Vec<Action> {
        let player = self.player(seat);
        let mut moves = Vec::new();
        if self.is_won() || player.is_hidden() {
            return moves;
        }
        if self.claim(seat).is_some() {
            moves.push(Action::Win);
        }
        match self.phase() {
            Phase::Discarded { seat: giver, tile } if giver != seat => {
                self.add_calls(seat, giver, tile, &mut moves)
            }
            phase if phase.discarder() == Some(seat) => self.add_own_turn(seat, &mut moves),
            _ => {}
        }
        if self.may_replace_flower(seat) {
            let flowers = player.tiles().filter(|tile| tile.is_flower());
            moves.extend(flowers.map(|flower| Action::Flower { flower, replacement: Tile::HIDDEN }));
        }
        moves.retain(|&action| {
            let is_barred = player.has_won_falsely() && matches!(action, Action::Win | Action::Meld(_));
            let event = Event { seat, action };
            !is_barred && self.fouls(event).is_empty() && self.leaves_a_move(event)
        });
        moves
    }

    /// A riichi chi may leave only tiles whose discard would be a swap call.
    fn leaves_a_move(&self, event: Event) -> bool {
        let is_chi = event.action.call().is_some_and(|meld| meld.kind() == MeldKind::Chi);
        if !is_chi || matches!(self.rules(), Rules::Mcr(_)) {
            return true;
        }
        let mut after = self.clone();
        after.play(event).is_ok() && !after.legal_moves(event.seat).is_empty()
    }

    fn add_calls(&self, seat: Seat, giver: Seat, discard: Tile, moves: &mut Vec<Action>) {
        let (player, Some(kind)) = (self.player(seat), discard.kind()) else { return };
        let mut call = |meld_kind, own: &[Tile]| {
            moves.extend(Meld::new(meld_kind, giver, discard, own).map(Action::Meld))
        };
        if self.rules().seats().len() == 4 && self.rules().next(giver) == seat {
            for (low, high) in [(1, 2), (-1, 1), (-2, -1)] {
                let (Some(low), Some(high)) = (kind.shifted(low), kind.shifted(high)) else { continue };
                for first in choices(player, low, 1) {
                    choices(player, high, 1).for_each(|second| call(MeldKind::Chi, &[first[0], second[0]]));
                }
            }
        }
        choices(player, kind, 2).for_each(|own| call(MeldKind::Pon, &own));
        choices(player, kind, 3).for_each(|own| call(MeldKind::OpenKan, &own));
    }

    fn add_own_turn(&self, seat: Seat, moves: &mut Vec<Action>) {
        let player = self.player(seat);
        let drawn = if let Phase::Drawn { tile, .. } = self.phase() { Some(tile) } else { None };
        let may_declare = matches!(self.rules(), Rules::Riichi(_));
        for tile in Tile::all().filter(|&tile| player.count(tile) > 0) {
            let discard = |riichi| Action::Discard { tile, tsumogiri: drawn == Some(tile), riichi };
            moves.push(discard(false));
            moves.extend(may_declare.then(|| discard(true)));
            let pon = tile.kind().and_then(|kind| player.pon_of(kind));
            moves.extend(pon.and_then(|pon| pon.with_added(tile, seat)).map(Action::Meld));
        }
        for four in player.concealed().kinds().flat_map(|kind| choices(player, kind, 4)) {
            moves.extend(Meld::new(MeldKind::ClosedKan, seat, four[3], &four[..3]).map(Action::Meld));
        }
        if self.rules().seats().len() == 3 && player.concealed()[Kind::NORTH] > 0 && drawn.is_some() {
            moves.push(Action::North);
        }
    }
}

/// Each way to take so many tiles of one kind from the player's concealed ones, with red fives last.
fn choices(player: &Player, kind: Kind, count: u8) -> impl Iterator<Item = ArrayVec<Tile, 4>> {
    let (plain, red) = (Tile::plain(kind), Tile::red(kind));
    let fewest_red = count.saturating_sub(player.count(plain));
    let most_red = red.map_or(0, |red| player.count(red).min(count));
    (fewest_red..=most_red).map(move |reds| {
        (0..count).map(|place| red.filter(|_| place >= count - reds).unwrap_or(plain)).collect()
    })
}
