//! What Chinese Official forbids.

use crate::model::{Action, Event};
use crate::rules::{Foul, Fouls, Phase, Position, shape};

#[inline]
pub fn add_fouls(position: &Position, Event { seat, action }: Event, fouls: &mut Fouls) {
    let player = position.player(seat);
    match action {
        Action::Meld(_) if matches!(position.phase(), Phase::Called { .. }) => fouls.push(Foul::KanAfterCall),
        Action::Win if !player.is_hidden() => {
            let claim = position.claim(seat);
            let no_win = claim.filter(|claim| player.holds_flower() || !shape::is_mcr_win(&claim.concealed));
            fouls.extend(no_win.map(|claim| Foul::NoShape(claim.concealed)));
        }
        _ => {}
    }
}
