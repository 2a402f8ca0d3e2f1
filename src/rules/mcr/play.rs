//! What Chinese Official forbids, and what a win is worth at a given moment.

use arrayvec::ArrayVec;

use super::fan::{self, Circumstances, FanList, Set, WinningHand};
use crate::model::{Action, Event, McrRules, Seat};
use crate::rules::{DrawReason, Foul, Fouls, Phase, Player, Position, shape};

#[inline(always)]
pub fn add_fouls(position: &Position, rules: &McrRules, Event { seat, action }: Event, fouls: &mut Fouls) {
    match action {
        Action::Meld(_) if matches!(position.phase(), Phase::Called { .. }) => fouls.push(Foul::KanAfterCall),
        Action::Win if !position.player(seat).is_hidden() => fouls.extend(win_foul(position, rules, seat)),
        _ => {}
    }
}

#[inline(never)]
fn win_foul(position: &Position, rules: &McrRules, seat: Seat) -> Option<Foul> {
    let tiles = position.claim(seat)?.concealed;
    // Most hands are far from complete, which the shape alone tells sooner.
    match shape::is_mcr_win(&tiles).then(|| count(position, seat)).flatten() {
        Some(list) => {
            Some(list.total_without_flowers()).filter(|&fan| fan < rules.minimum_fan).map(Foul::TooFewFan)
        }
        None => Some(Foul::NoShape(tiles)),
    }
}

/// The fan that `seat` would win with now. `None` unless it is the moment to declare a win, and the tiles make one.
pub fn count(position: &Position, seat: Seat) -> Option<FanList> {
    let player = position.player(seat);
    let claim = position.claim(seat).filter(|_| !player.holds_flower())?;
    let hand =
        WinningHand { concealed: claim.concealed, melds: &sets(player), winning_tile: claim.tile.kind()? };
    fan::count(&hand, &circumstances(position, seat))
}

pub(super) fn sets(player: &Player) -> ArrayVec<Set, 4> {
    player.melds().iter().map(|&meld| meld.into()).collect()
}

/// What would count beside the tiles if `seat` won now.
pub fn circumstances(position: &Position, seat: Seat) -> Circumstances {
    let phase = position.phase();
    let self_drawn = phase.offer().is_none();
    // A tile on offer lies open itself.
    let others_open = |kind| position.open_tiles()[kind].saturating_sub(u8::from(!self_drawn));
    Circumstances {
        self_drawn,
        prevalent_wind: position.id().wind(),
        seat_wind: position.seat_wind(seat),
        last_copy: position
            .claim(seat)
            .and_then(|claim| claim.tile.kind())
            .is_some_and(|kind| others_open(kind) >= 3),
        last_of_wall: position.tiles_left() == 0,
        kong: matches!(phase, Phase::Kan { .. } | Phase::Drawn { reason: DrawReason::Kan, .. }),
        flower_after_kong: matches!(
            phase,
            Phase::Drawn { reason: DrawReason::Flower { after_kan: true }, .. }
        ),
        first_turn: position.river(seat).next().is_none(),
        flowers: position.player(seat).set_aside().len() as u8,
    }
}
