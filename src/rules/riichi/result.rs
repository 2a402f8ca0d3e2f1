//! Holds a riichi hand's result against the table after the last move.

use crate::model::{Action, Counts, Ending, Event, Kind, Outcome, Seat};
use crate::rules::check::Check;
use crate::rules::{Phase, Position, shape};
use crate::violation::{Code, Spot};

pub(in crate::rules) fn check_result(check: &mut Check, end: &Position) {
    let header = check.header;
    for (index, win) in check.hand.outcome.wins().iter().enumerate() {
        let Some(claim) = check.claim(end, index, win) else { continue };
        for foul in end.fouls(Event { seat: win.winner, action: Action::Win }) {
            let message = format_args!("{} wins on {}, but {foul}", header.player(win.winner), claim.tile);
            check.add(foul.code(), Spot::Win(index), message);
        }
    }
    let is_won = check.hand.outcome.wins().iter().any(|win| end.claim(win.winner).is_some());
    if !is_won && end.phase().offer().is_none() && !matches!(end.phase(), Phase::Drawn { .. }) {
        if !check.has(Code::ResultClaim) {
            check.add(
                Code::ResultClaim,
                Spot::End,
                format_args!("the moves end where {}", end.expectation(header)),
            );
        }
    } else if let Outcome::Draw { ending, .. } = check.hand.outcome
        && let Some(needs) = unmet_condition(ending, end)
    {
        check.add(Code::ResultClaim, Spot::Ending, format_args!("the result is a draw that needs {needs}"));
    } else if check.hand.unstated.result
        && matches!(check.hand.outcome, Outcome::Draw { ending: Ending::Unknown, .. })
    {
        let message = format_args!(
            "the result is a draw, but no kind of draw fits the moves, with {} tiles left",
            end.tiles_left()
        );
        check.add(Code::ResultClaim, Spot::Ending, message);
    }
}

/// What that ending needs, if the hand lacks it.
pub fn unmet_condition(ending: Ending, end: &Position) -> Option<String> {
    let players = || Seat::ALL.into_iter().map(|seat| end.player(seat));
    let (is_met, needs) = match ending {
        Ending::Exhaustive | Ending::NagashiMangan | Ending::AllTenpai | Ending::NoneTenpai => {
            if end.tiles_left() > 0 {
                return Some(format!("{} draws, not {}", end.rules().wall_tiles(), end.draws()));
            }
            (matches!(end.phase(), Phase::Discarded { .. }), "a discard after the last draw")
        }
        Ending::NineOrphans => {
            let orphans = |seat| end.player(seat).concealed().kinds().filter(|kind| kind.is_orphan()).count();
            let has_nine =
                end.phase().discarder().is_some_and(|seat| end.is_first_turn(seat) && orphans(seat) >= 9);
            (has_nine, "nine different terminals and honours at the first draw")
        }
        Ending::FourWinds => {
            let discards: Counts = end.discards().iter().filter_map(|discard| discard.tile.kind()).collect();
            let is_one_wind = (0..4).any(|wind| discards[Kind::wind(wind)] == 4);
            let has_no_melds = players().all(|player| player.melds().is_empty());
            (has_no_melds && discards.total() == 4 && is_one_wind, "the same wind as all four first discards")
        }
        Ending::FourRiichi => (players().all(|player| player.riichi().is_some()), "four players in riichi"),
        Ending::FourKans => (end.kans() >= 4, "four kans"),
        Ending::ThreeWinners => {
            let can_win =
                |&seat: &Seat| end.claim(seat).is_some_and(|claim| shape::is_riichi_win(&claim.concealed));
            (Seat::ALL.into_iter().filter(can_win).count() == 3, "three players who can win on the last tile")
        }
        Ending::Unknown => return None,
    };
    (!is_met).then(|| needs.to_owned())
}
