//! Holds what a Tenhou log's result claims against the table after the last move.

use super::riichi::DRAWS;
use super::table::{Phase, Table};
use super::{Faults, Spot, shape};
use crate::formats::tenhou;
use crate::model::{Action, BySeat, Counts, Hand, Kind, Outcome, Seat, Win};
use crate::violation::Code;

/// The winner's concealed tiles, if the moves end where that player could win in that way.
pub fn winning_tiles(faults: &mut Faults, table: &Table, win: &Win) -> Option<Counts> {
    let header = faults.header;
    let is_repeated =
        faults.hand.outcome.wins().iter().filter(|other| other.winner == win.winner).count() > 1;
    let found = match table.winning_tiles(win.winner) {
        _ if is_repeated => "that player is listed as a winner twice".to_owned(),
        Some((from, tiles)) if from == win.from => return Some(tiles),
        Some((from, _)) if from == win.winner => "the last move is their own take".to_owned(),
        Some((from, _)) => format!("the last tile came from {}", header.player(from)),
        None => format!("the moves end where {}", table.phase.expectation(header)),
    };
    let how = if win.from == win.winner {
        "by self-draw".into()
    } else {
        format!("off {}", header.player(win.from))
    };
    let message = format_args!(
        "the result has {} win {how}, but {found}; Mortal refuses it",
        header.player(win.winner)
    );
    faults.stop_at_result(Code::ResultClaim, message);
    None
}

pub fn check_mcr(faults: &mut Faults, table: &Table) {
    for win in faults.hand.outcome.wins() {
        if let Some(tiles) = winning_tiles(faults, table, win).filter(|tiles| !shape::is_mcr_win(tiles)) {
            let name = faults.header.player(win.winner);
            let message =
                format_args!("the result has {name} win, but {tiles} is no Chinese Official winning shape");
            faults.note(Code::ResultClaim, Spot::Result, message);
        }
    }
}

pub fn check_riichi_end(faults: &mut Faults, table: &Table, in_riichi: BySeat<bool>) {
    let hand = faults.hand;

    if !hand.ura.is_empty() && !hand.outcome.wins().iter().any(|win| hand.declares_riichi(win.winner)) {
        let message = "there are ura indicators but no winner in riichi; the viewer shows them all the same";
        faults.note(Code::UraWithoutRiichi, Spot::Ura, message);
    }
    let ends_within_a_move = table.phase.offer().is_none() && !matches!(table.phase, Phase::Drawn { .. });
    if ends_within_a_move {
        if !faults.found.iter().any(|fault| fault.code == Code::ResultClaim) {
            let expected = table.phase.expectation(faults.header);
            faults.stop_at_result(
                Code::ResultClaim,
                format_args!("the moves end where {expected}; Mortal needs that move"),
            );
        }
    } else if let Outcome::Draw { name, .. } = &hand.outcome
        && let Some(needs) = unmet_condition(name, hand, table, in_riichi)
    {
        let message =
            format_args!("the result is {name}, which needs {needs}; the viewer shows it all the same");
        faults.note(Code::ResultClaim, Spot::Result, message);
    }
}

/// What the draw of that name needs, if the hand lacks it.
fn unmet_condition(name: &str, hand: &Hand, table: &Table, in_riichi: BySeat<bool>) -> Option<String> {
    let is_undisturbed = table.players.0.iter().all(|player| player.melds.is_empty());
    let (is_met, needs) = match name {
        Outcome::EXHAUSTIVE_DRAW | tenhou::NAGASHI_MANGAN | tenhou::ALL_TENPAI | tenhou::NONE_TENPAI => {
            let is_over = table.draws >= DRAWS && matches!(table.phase, Phase::Discarded { .. });
            return (!is_over).then(|| match table.draws {
                ..DRAWS => format!("{DRAWS} draws, not {}", table.draws),
                _ => "a discard after the last draw".into(),
            });
        }
        tenhou::NINE_ORPHANS => {
            let orphans =
                |seat: Seat| table.players[seat].concealed.kinds().filter(|kind| kind.is_orphan()).count();
            let has_nine = table.phase.discarder().is_some_and(|seat| orphans(seat) >= 9);
            (
                is_undisturbed && table.draws <= 4 && has_nine,
                "nine different terminals and honours at the first draw",
            )
        }
        tenhou::FOUR_WINDS => {
            let discards = hand.events.iter().filter_map(|event| match event.action {
                Action::Discard { tile, .. } => Some(tile.kind()),
                _ => None,
            });
            let discards: Counts = discards.collect();
            let is_one_wind = (0..4).any(|wind| discards[Kind::wind(wind)] == 4);
            (
                is_undisturbed && discards.total() == 4 && is_one_wind,
                "the same wind as all four first discards",
            )
        }
        tenhou::FOUR_RIICHI => (in_riichi.0 == [true; 4], "four players in riichi"),
        tenhou::FOUR_KANS => (table.kans >= 4, "four kans"),
        tenhou::THREE_WINNERS => {
            let can_win = |&seat: &Seat| {
                table.winning_tiles(seat).is_some_and(|(_, tiles)| shape::is_riichi_win(&tiles))
            };
            (Seat::ALL.into_iter().filter(can_win).count() == 3, "three players who can win on the last tile")
        }
        _ => return None,
    };
    (!is_met).then(|| needs.to_owned())
}
