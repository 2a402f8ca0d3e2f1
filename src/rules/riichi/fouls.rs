//! What riichi forbids.

use super::score::{self, HouseRule, HouseRules, Source, WinningHand};
use crate::model::{Action, DEPOSIT, Event, Kind, Meld, MeldKind, RiichiRules, Seat, Tile};
use crate::rules::{BadRiichi, DrawReason, Foul, Fouls, Phase, Position, shape};

#[inline(always)]
pub fn add_fouls(position: &Position, rules: &RiichiRules, Event { seat, action }: Event, fouls: &mut Fouls) {
    match action {
        Action::Discard { tile, riichi, .. } => {
            let is_bound = position.player(seat).riichi().is_some();
            if is_bound || matches!(position.phase(), Phase::Called { .. }) {
                fouls.extend(discard_foul(position, seat, tile));
            }
            if riichi {
                fouls.extend(bad_riichi(position, seat, tile).map(Foul::BadRiichi));
            }
        }
        Action::Meld(meld) => add_meld_fouls(position, seat, &meld, fouls),
        Action::Win => add_win_fouls(position, rules, seat, fouls),
        Action::North => fouls.extend(north_foul(position, seat)),
        Action::Draw(_) | Action::Flower { .. } | Action::FalseWin => {}
    }
}

/// Setting a North aside follows a draw, and in riichi only the draw of that North.
fn north_foul(position: &Position, seat: Seat) -> Option<Foul> {
    match position.phase() {
        Phase::Called { .. } => Some(Foul::KanAfterCall),
        _ => discard_foul(position, seat, Tile::plain(Kind::NORTH)),
    }
}

fn discard_foul(position: &Position, seat: Seat, discard: Tile) -> Option<Foul> {
    match position.phase() {
        Phase::Drawn { tile, .. } if position.player(seat).riichi().is_some() => {
            (tile != discard && tile != Tile::HIDDEN).then_some(Foul::KeepsDrawInRiichi(tile))
        }
        Phase::Called { meld, .. } => {
            Meld::new(meld.kind(), meld.from(), discard, meld.rest()).map(|_| Foul::SwapCall(meld))
        }
        _ => None,
    }
}

#[inline(never)]
fn bad_riichi(position: &Position, seat: Seat, discard: Tile) -> Option<BadRiichi> {
    let (player, score) = (position.player(seat), position.scores()[seat]);
    let rest = player.concealed().without(discard.kind()?, 1);
    if player.riichi().is_some() {
        Some(BadRiichi::Again)
    } else if !player.is_closed() {
        Some(BadRiichi::Open)
    } else if !player.is_hidden() && !shape::is_tenpai(&rest) {
        Some(BadRiichi::NotTenpai(rest))
    } else if position.tiles_left() < position.rules().seats().len() {
        Some(BadRiichi::TooLate)
    } else {
        (score < DEPOSIT).then_some(BadRiichi::TooFewPoints(score))
    }
}

#[inline(never)]
fn add_meld_fouls(position: &Position, seat: Seat, meld: &Meld, fouls: &mut Fouls) {
    if meld.kind().is_kan() && position.kans() == 4 {
        fouls.push(Foul::FifthKan);
    }
    if matches!(position.phase(), Phase::Called { .. }) {
        fouls.push(Foul::KanAfterCall);
    }
    let player = position.player(seat);
    if player.riichi().is_some() {
        let (held, kind) = (player.concealed(), meld.lowest());
        let keeps_wait = || {
            matches!(position.phase(), Phase::Drawn { tile, .. } if tile.kind() == Some(kind))
                && shape::waits(&held.without(kind, 1)) == shape::waits(&held.without(kind, 4))
        };
        if meld.kind() != MeldKind::ClosedKan || !(player.is_hidden() || keeps_wait()) {
            fouls.push(Foul::MeldInRiichi);
        }
    }
}

#[inline(never)]
fn add_win_fouls(position: &Position, rules: &RiichiRules, seat: Seat, fouls: &mut Fouls) {
    let player = position.player(seat);
    let Some(hand) = winning_hand(position, seat).filter(|_| !player.is_hidden()) else { return };
    if !shape::is_riichi_win(&hand.concealed) {
        return fouls.push(Foul::NoShape(hand.concealed));
    }
    if !hand.source.is_self_drawn() {
        let is_gone = |&kind: &Kind| player.discarded().contains(kind) || player.passed().contains(kind);
        let missed = shape::waits_among(player.concealed(), Kind::all().filter(is_gone)).next();
        fouls.extend(missed.map(|kind| match player.discarded().contains(kind) {
            true => Foul::DiscardedWinner(kind),
            false => Foul::PassedWinner(kind),
        }));
    }
    let usual = HouseRules::default();
    if !score::has_yaku(
        &hand,
        if rules.has_open_tanyao { usual } else { usual.with(HouseRule::NoOpenTanyao) },
    ) {
        fouls.push(Foul::NoYaku(hand.concealed));
    }
}

/// The hand that `seat` would win with now, if it is the moment to declare a win. It need not be complete.
pub fn winning_hand(position: &Position, seat: Seat) -> Option<WinningHand<'_>> {
    let (claim, player) = (position.claim(seat)?, position.player(seat));
    let source = match position.phase() {
        Phase::Drawn { reason: DrawReason::Turn, .. } => Source::Wall,
        Phase::Drawn { .. } => Source::Replacement,
        Phase::Kan { meld, .. } if meld.kind() == MeldKind::AddedKan => Source::AddedKan,
        Phase::Kan { .. } | Phase::North { .. } => Source::SetAside,
        Phase::Dealt | Phase::Called { .. } | Phase::Discarded { .. } => Source::Discard,
    };
    let riichi = player.riichi();
    Some(WinningHand {
        concealed: claim.concealed,
        melds: player.melds(),
        tile: claim.tile.kind()?,
        source,
        seat_wind: position.seat_wind(seat),
        round_wind: position.id().wind(),
        riichi: riichi
            .map(|riichi| if riichi.is_double { score::Riichi::Double } else { score::Riichi::Plain }),
        is_ippatsu: riichi.is_some_and(|riichi| riichi.is_ippatsu),
        is_first_turn: position.is_first_turn(seat),
        is_wall_empty: position.draws() == position.rules().wall_tiles(),
    })
}
