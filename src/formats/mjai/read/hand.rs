//! The events of one hand, from `start_kyoku` to its result.

use arrayvec::ArrayVec;

use super::events::Event;
use super::lines::Lines;
use super::result;
use crate::formats::mjai::event::{Line, tile_named};
use crate::limits;
use crate::model::{
    self, Action, BySeat, DEPOSIT, Hand, Meld, MeldKind, Outcome, Remark, Rules, Scores, Seat, Tile, Unstated,
};
use crate::violation::{Code, Location, Violation};

pub struct OpenHand {
    pub hand: Hand,
    pub lines: Lines,
    pub warnings: Vec<Violation>,
    pub remarks: Vec<Remark>,
    /// The scores that the result gives for after the hand.
    pub scores_after: Option<Scores>,
    /// The scores before the hand, if the result gives both its deltas and the scores after it.
    pub implied_scores: Option<Scores>,
    /// The same by each `reach_accepted` that has scores, with its line.
    implied_by_riichi: Vec<(Scores, usize)>,
    is_accepted: BySeat<bool>,
    surplus_indicators: usize,
    rules: Rules,
    /// Who has declared riichi and is still to discard.
    declarer: Option<Seat>,
    has_result: bool,
}

impl OpenHand {
    /// `dealt` is what the `start_kyoku` event says.
    pub fn new(start: &Event, dealt: &Hand, rules: Rules) -> Result<Self, Violation> {
        refuse_hidden(start, dealt.deal.0[..3].iter().flatten().copied())?;
        let (found, seats) =
            (if dealt.deal.0[3] == Hand::HIDDEN_DEAL.0[3] { 3 } else { 4 }, rules.seats().len());
        if found != seats {
            let message = format_args!("found the tiles of {found} players, but the game has {seats}");
            return Err(start.violation(Code::PlayerCount, message));
        }
        refuse_hidden(start, dealt.deal.0[3..seats].iter().flatten().copied())?;
        if dealt.dealer != dealt.id.dealer_by_round() || !rules.has_seat(dealt.dealer) {
            let (dealer, round, players) =
                (dealt.dealer.index(), dealt.id.round % 4 + 1, rules.seats().len());
            let message = format_args!(
                "found oya {dealer} and kyoku {round}, but expected a kyoku from 1 to {players}, and one less as oya"
            );
            return Err(start.violation(Code::WrongDealer, message));
        }
        let details = start.details();
        let indicator = details.indicator.get().and_then(|name| tile_named(name));
        if details.indicator.is_present() && indicator.is_none() {
            return Err(start.violation(Code::UnknownTile, "`dora_marker` is no tile"));
        }
        let scores = start.points("scores", &details.scores, &rules)?;
        let deposits = start.number("kyotaku", &details.deposits)?;
        let hand = Hand {
            scores: scores.unwrap_or_default(),
            deposits: deposits.unwrap_or_default(),
            indicators: Vec::from_iter(indicator.filter(|&tile| tile != Tile::HIDDEN)),
            events: Vec::with_capacity(160),
            unstated: Unstated { scores: scores.is_none(), deposits: deposits.is_none(), result: true },
            ..Hand::new(dealt.id, BySeat(dealt.deal.0.map(Tile::sorted)))
        };
        let lines = Lines {
            start: start.line,
            indicators: vec![start.line; hand.indicators.len()],
            events: Vec::with_capacity(160),
            ..Lines::default()
        };
        Ok(Self {
            hand,
            lines,
            warnings: Vec::new(),
            remarks: Vec::new(),
            scores_after: None,
            implied_scores: None,
            implied_by_riichi: Vec::new(),
            is_accepted: BySeat::default(),
            surplus_indicators: 0,
            rules,
            declarer: None,
            has_result: false,
        })
    }

    pub const fn has_result(&self) -> bool {
        self.has_result
    }

    /// Whether nothing can be missing from the result: after a win on a discard, another may follow.
    pub fn has_whole_result(&self) -> bool {
        self.has_result && self.hand.outcome.wins().iter().all(|win| win.winner == win.from)
    }

    /// Any event between `start_kyoku` and `end_kyoku`.
    #[inline]
    pub fn read(&mut self, event: &Event) -> Result<(), Violation> {
        let may_win_too = || (1..3).contains(&self.hand.outcome.wins().len());
        match event.says {
            Line::Nothing => {}
            Line::Move(model::Event { seat, action: Action::Win }) if !self.has_result || may_win_too() => {
                self.read_result(event, Some(seat))?;
            }
            _ if self.has_result => {
                return Err(event.violation(Code::AfterEnd, "found an event after the hand's result"));
            }
            _ if self.lines.events.len() + self.lines.indicators.len() + self.surplus_indicators
                >= limits::MJAI_MOVES =>
            {
                let message = format_args!("found more moves than the limit of {}", limits::MJAI_MOVES);
                return Err(event.violation(Code::TooManyActions, message));
            }
            Line::Move(played) => self.read_move(event, played)?,
            Line::NoWin => self.read_result(event, None)?,
            Line::Indicator(tile) if self.hand.indicators.len() > self.hand.kans() => {
                let message = format_args!("found the indicator {tile}, but no kan for it; it is left out");
                self.surplus_indicators += 1;
                self.warn(event.violation(Code::FieldDefaulted, message));
            }
            Line::Indicator(tile) => {
                refuse_hidden(event, [tile])?;
                self.hand.indicators.push(tile);
                self.lines.indicators.push(event.line);
            }
            Line::HiddenKan(_) => refuse_hidden(event, [Tile::HIDDEN])?,
            Line::Riichi(seat) => {
                self.refuse_open_riichi(event)?;
                self.declarer = Some(seat);
            }
            Line::RiichiAccepted => self.read_acceptance(event),
            Line::StartGame | Line::StartHand(_) | Line::EndHand | Line::EndGame => {
                return Err(event.violation(Code::StopsEarly, "the hand ends before it has a result"));
            }
        }
        Ok(())
    }

    #[inline]
    fn read_move(
        &mut self,
        event: &Event,
        model::Event { seat, mut action }: model::Event,
    ) -> Result<(), Violation> {
        match &mut action {
            Action::Draw(tile) => refuse_hidden(event, [*tile])?,
            Action::Discard { tile, tsumogiri, riichi } => {
                refuse_hidden(event, [*tile])?;
                *riichi = self.declarer.take_if(|declarer| *declarer == seat).is_some();
                // Tenhou JSON would name the drawn tile in its place.
                if *tsumogiri
                    && self.hand.events.last() != Some(&model::Event { seat, action: Action::Draw(*tile) })
                {
                    *tsumogiri = false;
                    self.warn_of_tsumogiri(event, *tile);
                }
            }
            Action::Meld(meld) => *meld = self.as_tenhou_lays_it(*meld, seat).unwrap_or(*meld),
            _ => {}
        }
        self.refuse_open_riichi(event)?;
        self.hand.events.push(model::Event { seat, action });
        self.lines.events.push(event.line);
        Ok(())
    }

    #[cold]
    fn warn_of_tsumogiri(&mut self, event: &Event, tile: Tile) {
        // Some programs mark a discard after a call so, where it can mean nothing.
        let follows_call = self.hand.events.last().is_some_and(|last| last.action.call().is_some());
        if !follows_call {
            let message =
                format_args!("`tsumogiri` is true, but {tile} was not just drawn; it is taken as false");
            self.warn(event.violation(Code::FieldDefaulted, message));
        }
    }

    fn warn(&mut self, warning: Violation) {
        if self.warnings.len() < limits::ROWS_PER_HAND {
            self.warnings.push(warning);
        }
    }

    /// The play says all that `reach_accepted` does, so it is only checked.
    fn read_acceptance(&mut self, event: &Event) {
        let details = event.details();
        let is_due = |&seat: &Seat| self.hand.declares_riichi(seat) && !self.is_accepted[seat];
        let Some(seat) = details.actor.get().and_then(|&actor| Seat::new(actor)).filter(is_due) else {
            let message =
                "`actor` names no player whose riichi is still to be accepted; the event is left out";
            return self.warn(event.violation(Code::FieldDefaulted, message));
        };
        self.is_accepted[seat] = true;
        let rules = self.rules;
        let deltas = event.points_or_warn("deltas", &details.deltas, &rules, |row| self.warn(row));
        let scores = event.points_or_warn("scores", &details.scores, &rules, |row| self.warn(row));
        let due = Scores::from_fn(|other| if other == seat { -DEPOSIT } else { 0 });
        if let Some(deltas) = deltas.filter(|&deltas| deltas != due) {
            let seats = self.rules.seats().len();
            let message =
                format_args!("found {:?}, but the riichi gives {:?}", &deltas.0[..seats], &due.0[..seats]);
            self.warn(event.violation(Code::WrongPayment, message));
        }
        self.implied_by_riichi.extend(scores.map(|scores| (scores.plus(self.deposits_paid()), event.line)));
    }

    /// Call it once the hand has what scores it will get from the log.
    pub fn check_riichi_scores(&mut self) {
        let is_wrong =
            |&&(implied, _): &&(Scores, usize)| !self.hand.unstated.scores && implied != self.hand.scores;
        if let Some(&(_, line)) = self.implied_by_riichi.iter().find(is_wrong) {
            let message = "the `scores` after this riichi are not the hand's start scores less its deposits";
            self.warn(Violation::new(Code::ScoreChain, Location::line(line), message));
        }
    }

    #[inline]
    fn refuse_open_riichi(&self, event: &Event) -> Result<(), Violation> {
        let Some(seat) = self.declarer else { return Ok(()) };
        let message = format_args!("player {} has declared riichi, and is to discard", seat.index());
        Err(event.violation(Code::OutOfTurn, message))
    }

    fn deposits_paid(&self) -> Scores {
        BySeat(self.hand.deposit_payers().0.map(|pays| if pays { DEPOSIT } else { 0 }))
    }

    /// mjai has a meld's tiles in any order, and does not say who gave the pon of an added kan.
    fn as_tenhou_lays_it(&self, meld: Meld, owner: Seat) -> Option<Meld> {
        let sorted = |tiles: &mut dyn Iterator<Item = Tile>| {
            let mut tiles: ArrayVec<Tile, 4> = tiles.collect();
            tiles.sort_unstable();
            tiles
        };
        let own = sorted(&mut meld.rest().iter().copied());
        match meld.kind() {
            MeldKind::AddedKan => {
                let calls = self.hand.events.iter().filter(|event| event.seat == owner);
                let pon = calls
                    .filter_map(|event| event.action.call())
                    .find(|pon| sorted(&mut pon.tiles()) == own)?;
                pon.with_added(meld.tile(), owner)
            }
            MeldKind::ClosedKan => {
                let all = sorted(&mut meld.tiles());
                Meld::new(MeldKind::ClosedKan, owner, all[3], &all[..3])
            }
            kind => Meld::new(kind, meld.from(), meld.tile(), &own),
        }
    }

    fn read_result(&mut self, event: &Event, winner: Option<Seat>) -> Result<(), Violation> {
        self.refuse_open_riichi(event)?;
        if self.hand.events.is_empty() {
            return Err(event.violation(Code::StopsEarly, "found a result, but no moves before it"));
        }
        let details = event.details();
        match winner {
            Some(winner) => {
                result::add_win(event, &details, winner, &mut self.hand, &self.rules, &mut self.warnings)?
            }
            None => self.hand.outcome = result::draw(event, &details, &self.rules)?,
        }
        self.scores_after = event.points("scores", &details.scores, &self.rules)?;
        let has_deltas = match &self.hand.outcome {
            Outcome::Wins(wins) => wins.iter().all(|win| win.deltas.is_some()),
            Outcome::Draw { deltas, .. } => deltas.is_some(),
        };
        let losses = BySeat(self.hand.deltas().0.map(i32::saturating_neg));
        self.implied_scores = self
            .scores_after
            .filter(|_| has_deltas)
            .map(|after| after.plus(losses).plus(self.deposits_paid()));
        self.remarks.extend(result::remarks(&details, &self.hand.outcome));
        self.lines.results.push(event.line);
        self.has_result = true;
        Ok(())
    }
}

#[inline]
fn refuse_hidden(event: &Event, tiles: impl IntoIterator<Item = Tile>) -> Result<(), Violation> {
    if tiles.into_iter().any(|tile| tile == Tile::HIDDEN) {
        let message =
            "found tiles that are hidden as `?`: this is one seat's view, but a Tenhou log needs all tiles";
        return Err(event.violation(Code::HiddenTiles, message));
    }
    Ok(())
}
