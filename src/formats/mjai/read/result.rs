//! `hora` and `ryukyoku`. What they leave out stays unstated, to be counted from the play.

use super::events::Event;
use super::wire::{Details, Tiles};
use super::yaku;
use crate::formats::field::{Field, List};
use crate::formats::mjai::event::tile_named;
use crate::model::{BySeat, Ending, Hand, Outcome, Remark, Rules, Seat, Tile, Win, Worth, YakuScore};
use crate::violation::{Code, Violation};

/// Adds the win to the hand, and to `warnings` what is odd about it.
pub fn add_win(
    event: &Event,
    details: &Details,
    winner: Seat,
    hand: &mut Hand,
    rules: &Rules,
    warnings: &mut Vec<Violation>,
) -> Result<(), Violation> {
    let from = event.number("target", &details.from)?;
    let from = from.ok_or_else(|| event.violation(Code::MissingField, "found no `target`"))?;
    let Some(from) = Seat::new(from).filter(|&from| rules.has_seat(from) && rules.has_seat(winner)) else {
        let last = rules.seats().len() - 1;
        return Err(
            event.violation(Code::ResultSeat, format_args!("expected `actor` and `target` from 0 to {last}"))
        );
    };
    // Some rules have none. But where nothing else says what the win is worth, they may as well be left out.
    let states_worth = details.deltas.is_present() || details.yakus.is_present();
    match ura(event, details)?.filter(|ura| states_worth || !ura.is_empty()) {
        // Only a winner in riichi has them, and they are the same for all.
        Some(ura) if hand.ura.is_empty() => hand.ura = ura,
        None if hand.declares_riichi(winner) => {
            let message =
                "the winner is in riichi, but the log has no ura indicators; no ura dora are counted";
            warnings.push(event.violation(Code::FieldDefaulted, message));
        }
        _ => {}
    }
    let list = details.yakus.get().and_then(|yakus| yaku::list(yakus, hand, winner, rules));
    if details.yakus.is_present() && list.is_none() {
        let message = "`yakus` is not a list of known names, each with its han; the counted yaku are written";
        warnings.push(event.violation(Code::YakuName, message));
    }
    // A yakuman may be listed with 0 fu.
    let fu = event.number("fu", &details.fu)?.filter(|&fu| fu > 0);
    let worth = match list {
        Some(list) if !list.is_empty() => Worth::Yaku(YakuScore { fu, list, rounds_up: false }),
        _ => Worth::Unstated,
    };
    let deltas = event.points("deltas", &details.deltas, rules)?;
    let win = Win { winner, from, liable: winner, deltas, worth };
    match &mut hand.outcome {
        Outcome::Wins(wins) => wins.push(win),
        outcome => *outcome = Outcome::Wins(vec![win]),
    }
    Ok(())
}

fn ura(event: &Event, details: &Details) -> Result<Option<Vec<Tile>>, Violation> {
    let (key, field) = match details.ura.is_present() {
        true => ("ura_markers", &details.ura),
        false => ("uradora_markers", &details.gimite_ura),
    };
    field.is_present().then(|| tiles(field).ok_or_else(|| event.wrong(key, "a list of tiles"))).transpose()
}

fn tiles(field: &Field<Tiles>) -> Option<Vec<Tile>> {
    let names = &field.get().filter(|list| !list.overflows())?.items;
    names.iter().map(|name| tile_named(name.get()?).filter(|&tile| tile != Tile::HIDDEN)).collect()
}

/// What else the event says of the result that `outcome` ends with. Nothing depends on these fields, so
/// one that cannot be read is passed over.
pub fn remarks(details: &Details, outcome: &Outcome) -> Vec<Remark> {
    fn number<T: TryFrom<i64>>(field: &Field<i64>) -> Option<T> {
        T::try_from(*field.get()?).ok()
    }

    let Some((win, last)) = outcome.wins().iter().enumerate().next_back() else {
        let is_tenpai = |list: &List<bool, 4>, seat: Seat| {
            list.items.get(seat.index()).and_then(Field::get) == Some(&true)
        };
        let tenpai =
            details.tenpai.get().map(|list| Remark::Tenpai(BySeat::from_fn(|seat| is_tenpai(list, seat))));
        // Hands that are not shown are hidden, or empty.
        let hands = Seat::ALL.into_iter().zip(details.shown.get().into_iter().flat_map(|list| &list.items));
        let shown = hands.filter_map(|(seat, hand)| {
            let tiles = tiles(hand).filter(|tiles| !tiles.is_empty())?;
            Some(Remark::Shown { seat, tiles: tiles.into_iter().filter_map(Tile::kind).collect() })
        });
        return tenpai.into_iter().chain(shown).collect();
    };
    let tile = details.tile.get().and_then(|name| tile_named(name)).filter(|&tile| tile != Tile::HIDDEN);
    let concealed = tiles(&details.concealed).map(|tiles| tiles.into_iter().filter_map(Tile::kind).collect());
    let remarks = [
        tile.map(|tile| Remark::WinningTile { win, tile }),
        concealed.map(|tiles| Remark::Concealed { win, tiles }),
        number(&details.han).map(|han| Remark::Han { win, han }),
        number(&details.fu).filter(|_| last.worth == Worth::Unstated).map(|fu| Remark::Fu { win, fu }),
        number(&details.points).map(|points| Remark::Points { win, points }),
    ];
    remarks.into_iter().flatten().collect()
}

pub fn draw(event: &Event, details: &Details, rules: &Rules) -> Result<Outcome, Violation> {
    // gimite's name comes first, then RiichiEnv's. Under any other, the play says which draw it is.
    let ending = match details.reason.get().map_or("", |reason| reason) {
        "fanpai" | "exhaustive_draw" => Ending::Exhaustive,
        "nagashimangan" => Ending::NagashiMangan,
        "kyushukyuhai" | "kyushu_kyuhai" => Ending::NineOrphans,
        "sufonrenta" | "sufuurenta" => Ending::FourWinds,
        "suchareach" | "suucha_riichi" => Ending::FourRiichi,
        "sanchaho" => Ending::ThreeWinners,
        "sukaikan" | "suukansansen" => Ending::FourKans,
        _ => Ending::Unknown,
    };
    Ok(Outcome::Draw { ending, deltas: event.points("deltas", &details.deltas, rules)? })
}
