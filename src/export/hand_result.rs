//! A hand's result, as the index has it.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::model::{BySeat, Han, Hand, Header, Win, Worth};

/// What a han count stands in for where a yakuman has none.
const HAN_OF_YAKUMAN: u32 = 13;

/// The result columns of `index.csv`. Where several players win, each text has a part for each, joined by ` / `.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HandResult {
    /// The winner's name; empty if nobody won.
    pub winner: String,
    /// Who gave the winning tile; empty on a self-draw.
    pub discarder: String,
    /// The fan, or for riichi the han, with 13 for a yakuman.
    pub fan: String,
    /// The fan or yaku, joined by `, `. One that counts several times has `×2` and so on.
    pub fan_names: String,
    /// What each player gains, in the game's own points; `None` for an empty seat.
    pub deltas: BySeat<Option<i32>>,
}

impl HandResult {
    /// `rotation` is how many seats on the players stand in the outputs.
    pub(super) fn of(hand: &Hand, header: &Header, rotation: u8) -> Self {
        let (deltas, seats) = (hand.deltas(), header.rules.seats());
        let deltas = BySeat::from_fn(|seat| seats.contains(&seat).then_some(deltas[seat])).rotated(rotation);
        let mut result = Self { deltas, fan_names: String::with_capacity(96), ..Self::default() };
        for (index, win) in hand.outcome.wins().iter().enumerate() {
            if index > 0 {
                [&mut result.winner, &mut result.fan, &mut result.fan_names]
                    .into_iter()
                    .for_each(|text| *text += " / ");
            }
            result.winner += &header.names[win.winner];
            if win.from != win.winner {
                result.discarder.clone_from(&header.names[win.from]);
            }
            result.add_worth(win).expect("a string takes any text");
        }
        result
    }

    fn add_worth(&mut self, win: &Win) -> std::fmt::Result {
        let comma = |index| if index > 0 { ", " } else { "" };
        match &win.worth {
            Worth::Unstated => {}
            Worth::Fan(score) => {
                write!(self.fan, "{}", score.total)?;
                for (index, item) in score.list.iter().enumerate() {
                    write!(self.fan_names, "{}{item}", comma(index))?;
                }
            }
            Worth::Yaku(score) => {
                write!(
                    self.fan,
                    "{}",
                    if score.yakuman() > 0 { HAN_OF_YAKUMAN * score.yakuman() } else { score.han() }
                )?;
                for (index, &(yaku, han)) in
                    score.list.iter().filter(|(_, han)| *han != Han::Count(0)).enumerate()
                {
                    write!(self.fan_names, "{}{}", comma(index), yaku.name())?;
                    if let (true, Han::Count(count @ 2..)) = (yaku.is_dora(), han) {
                        write!(self.fan_names, "×{count}")?;
                    }
                }
            }
        }
        Ok(())
    }
}
