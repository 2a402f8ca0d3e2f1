//! Holds the details that a source gives of a result against the play.

use super::score::{Claim, HouseRule, HouseRules, Stakes};
use super::settle::Exhaustion;
use crate::model::{Counts, Hand, Header, Outcome, Remark, Seat, Win, Worth, YakuScore};
use crate::rules::Position;
use crate::violation::{Code, Fault, Spot};

/// For a hand that has been completed, and whose result is right in itself.
pub fn check_remarks(hand: &Hand, header: &Header, remarks: &[Remark]) -> Vec<Fault> {
    let mut end = Position::new(hand, header.rules);
    if hand.events.iter().any(|&event| end.play(event).is_err()) {
        return Vec::new();
    }
    let table = Table { hand, header, end };
    remarks.iter().filter_map(|&remark| table.fault(remark)).collect()
}

struct Table<'a> {
    hand: &'a Hand,
    header: &'a Header,
    end: Position,
}

impl Table<'_> {
    fn fault(&self, remark: Remark) -> Option<Fault> {
        let (index, code, found, counted) = match remark {
            Remark::WinningTile { win, tile } => {
                let counted = self.end.claim(self.win(win)?.winner)?.tile;
                (counted != tile)
                    .then(|| (win, Code::HandMismatch, format!("on {tile}"), counted.to_string()))?
            }
            Remark::Concealed { win, tiles } => {
                let claim = self.end.claim(self.win(win)?.winner)?;
                let is_right = tiles == claim.concealed || tiles.with(claim.tile.kind()?) == claim.concealed;
                (!is_right).then(|| {
                    (win, Code::HandMismatch, format!("with {tiles}"), claim.concealed.to_string())
                })?
            }
            // Sources differ in the han that they give a yakuman, and in the fu of any limit hand.
            Remark::Han { win, han } => {
                let counted = self.score(win).filter(|score| score.yakuman() == 0)?.han();
                (counted != han)
                    .then(|| (win, Code::WrongYaku, format!("with {han} han"), counted.to_string()))?
            }
            Remark::Fu { win, fu } => {
                let counted = self.score(win).filter(|score| (1..5).contains(&score.han()))?.fu?;
                (counted != fu)
                    .then(|| (win, Code::WrongYaku, format!("with {fu} fu"), counted.to_string()))?
            }
            Remark::Points { win, points } => {
                let counted = self.points(win)?;
                (!counted.contains(&points))
                    .then(|| (win, Code::WrongPayment, format!("{points} points"), counted[0].to_string()))?
            }
            Remark::Shown { seat, tiles } => return self.shown_fault(seat, tiles),
            Remark::Tenpai(stated) => return self.tenpai_fault(stated.0),
        };
        let name = self.header.player(self.win(index)?.winner);
        let message = format_args!("the result has {name} win {found}, but the play gives {counted}");
        Some(Fault::new(code, Spot::Total(index), message))
    }

    fn win(&self, index: usize) -> Option<&Win> {
        self.hand.outcome.wins().get(index)
    }

    fn score(&self, index: usize) -> Option<&YakuScore> {
        if let Worth::Yaku(score) = &self.win(index)?.worth { Some(score) } else { None }
    }

    /// By Tenhou's rules, and where three players make up for the missing seat's share.
    fn points(&self, index: usize) -> Option<[i32; 2]> {
        let (&Win { winner, from, .. }, base_points) = (self.win(index)?, self.score(index)?.base_points());
        let has_three_players = self.header.rules.has_three_seats();
        let stakes = Stakes { dealer: self.hand.dealer, honba: 0, deposits: 0, has_three_players };
        let claim = Claim { winner, from, base_points, liability: None, is_first: true };
        let choices = [HouseRules::NONE, HouseRules::NONE.with(HouseRule::NoSelfDrawLoss)];
        Some(choices.map(|rules| stakes.pay_win(&claim, rules)[winner]))
    }

    /// Where three players claim one tile, they may show it with their own.
    fn shown_fault(&self, seat: Seat, shown: Counts) -> Option<Fault> {
        let (name, held) = (self.header.player(seat), self.end.player(seat).concealed());
        let is_right = shown == *held || self.end.claim(seat).is_some_and(|claim| claim.concealed == shown);
        let message = format_args!("the result has {name} show {shown}, but the play gives {held}");
        (!is_right).then(|| Fault::new(Code::HandMismatch, Spot::Ending, message))
    }

    fn tenpai_fault(&self, stated: [bool; 4]) -> Option<Fault> {
        if !matches!(self.hand.outcome, Outcome::Draw { ending, .. } if ending.uses_up_wall()) {
            return None;
        }
        let counted = Exhaustion::new(&self.end).is_tenpai;
        let &seat = self.header.rules.seats().iter().find(|&&seat| stated[seat.index()] != counted[seat])?;
        let (name, tiles) = (self.header.player(seat), self.end.player(seat).concealed());
        let [said, is] = if counted[seat] { ["not tenpai", "is"] } else { ["tenpai", "is not"] };
        let message = format_args!("the result has {name} {said}, but {tiles} {is}");
        Some(Fault::new(Code::HandMismatch, Spot::Ending, message))
    }
}
