//! Plays one hand on the one replay, and has it written as the site would.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::player::Plan;
use crate::formats::tziakcha::write::StepWriter;
use crate::formats::tziakcha::{Dice, Move, TileId};
use crate::model::{
    Action, BySeat, Event, Fan, FanScore, Hand, HandId, McrRules, Meld, MeldKind, Rules, Scores, Seat, Tile,
};
use crate::rules::{Foul, Phase, Position, mcr};

/// Breaks once the hand is over.
type Flow = ControlFlow<()>;

struct Table<'a> {
    rng: &'a mut Rng,
    rules: McrRules,
    position: Position,
    writer: StepWriter,
    deltas: Scores,
    /// These players replace a flower only turns later, or never.
    keeps_flowers: BySeat<bool>,
    /// In percent: how often a win is declared. Some hands are to run long.
    eagerness: u8,
}

/// Returns the written hand, and what each seat gains by a win.
pub fn play(round: u8, rules: McrRules, rng: &mut Rng) -> (StepWriter, Scores) {
    let tiles = shuffled(rng);
    let dice = Dice::new([(); 4].map(|()| rng.u8(1..=6))).expect("each die shows 1 to 6");
    let (writer, deal) = StepWriter::deal(tiles, dice);
    let hand = Hand { dealer: Seat::default(), ..Hand::new(HandId { round, honba: 0 }, deal) };
    let mut table = Table {
        rules,
        position: Position::new(&hand, Rules::Mcr(rules)),
        writer,
        deltas: Scores::default(),
        keeps_flowers: BySeat::from_fn(|_| rng.u8(..100) < 4),
        eagerness: if rng.u8(..100) < 4 { 3 } else { 97 },
        rng,
    };
    table.open();
    while table.take_turn().is_continue() {}
    (table.writer, table.deltas)
}

/// One wall in eight is shuffled badly, which makes for kongs.
fn shuffled(rng: &mut Rng) -> [TileId; TileId::COUNT] {
    let mut tiles = TileId::ALL;
    if rng.u8(..8) == 0 {
        rng.shuffle(tiles.as_chunks_mut::<4>().0);
        (0..45).for_each(|_| tiles.swap(rng.usize(..TileId::COUNT), rng.usize(..TileId::COUNT)));
    } else {
        rng.shuffle(&mut tiles);
    }
    tiles
}

impl Table<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn think(&mut self) {
        self.writer.clock += self.rng.u32(250..3500);
    }

    fn say(&mut self, seat: Seat, action: Move) {
        self.think();
        self.writer.note_move(seat, action);
    }

    fn play(&mut self, seat: Seat, action: Action) {
        let event = Event { seat, action };
        self.position.play(event).expect("the players choose among their legal moves");
        self.think();
        self.writer.note(event);
    }

    fn open(&mut self) {
        let dealer = self.position.dealer();
        let fourteenth = self.writer.take(dealer, false).unwrap_or(Tile::HIDDEN);
        self.position
            .play(Event { seat: dealer, action: Action::Draw(fourteenth) })
            .expect("the dealer draws first");
        for seat in Seat::ALL {
            self.replace_flowers(seat);
            self.say(seat, Move::Pass);
        }
        self.say(dealer, Move::Start);
    }

    /// Makes the next move that is due.
    fn take_turn(&mut self) -> Flow {
        let phase = self.position.phase();
        if let Some(seat) = phase.discarder() {
            return self.use_turn(seat);
        }
        if let Some((from, _)) = phase.offer() {
            (1..4).try_for_each(|turns| self.try_win(from.plus(turns)))?;
            if let Some((caller, meld)) = self.strongest_call(from) {
                self.play(caller, Action::Meld(meld));
                return Flow::Continue(());
            }
        }
        let is_replacement = matches!(phase, Phase::Kan { .. });
        let draw =
            self.position.drawer().and_then(|seat| Some((seat, self.writer.take(seat, is_replacement)?)));
        let Some((seat, tile)) = draw else { return Flow::Break(()) };
        self.play(seat, Action::Draw(tile));
        Flow::Continue(())
    }

    /// Flowers, then a win, a kong or the discard.
    fn use_turn(&mut self, seat: Seat) -> Flow {
        self.replace_flowers(seat);
        self.try_win(seat)?;
        let (moves, plan) = (self.position.legal_moves(seat), Plan::of(self.position.player(seat)));
        let player = self.position.player(seat);
        let kong = moves.iter().find(|action| action.kan().is_some_and(|kong| plan.gains_by(kong)));
        let drawn = if let Phase::Drawn { tile, .. } = self.position.phase() { Some(tile) } else { None };
        let flower = player.tiles().last().filter(|tile| tile.is_flower());
        let tile = (drawn.filter(|_| player.has_won_falsely()))
            .or(flower.filter(|_| self.position.tiles_left() == 0 || self.rng.u8(..100) < 8))
            .or(plan.least_useful(player.concealed(), self.rng).map(Tile::plain))
            .or(flower);
        let discard = moves
            .iter()
            .find(|action| matches!(action, Action::Discard { tile: other, .. } if Some(*other) == tile));
        let Some(&action) = kong.filter(|_| self.chance(80)).or(discard) else { return Flow::Break(()) };
        self.play(seat, action);
        Flow::Continue(())
    }

    fn replace_flowers(&mut self, seat: Seat) {
        while let Some(flower) = self.flower_of(seat)
            && (!self.keeps_flowers[seat] || self.chance(15))
            && let Some(replacement) = self.writer.take(seat, true)
        {
            self.play(seat, Action::Flower { flower, replacement });
        }
    }

    fn flower_of(&self, seat: Seat) -> Option<Tile> {
        (0..Tile::FLOWERS)
            .filter_map(Tile::flower)
            .find(|&flower| self.position.player(seat).count(flower) > 0)
    }

    fn try_win(&mut self, seat: Seat) -> Flow {
        let claim = self.position.claim(seat).filter(|_| !self.position.player(seat).has_won_falsely());
        let is_false = match self.position.fouls(Event { seat, action: Action::Win })[..] {
            [] => false,
            [Foul::TooFewFan(_)] => true,
            _ => return Flow::Continue(()),
        };
        let Some((claim, list)) = claim.zip(mcr::count(&self.position, seat)) else {
            return Flow::Continue(());
        };
        if !self.chance(if is_false { 4 } else { self.eagerness }) {
            self.say(seat, Move::Pass);
            return Flow::Continue(());
        }
        if claim.from != seat && self.chance(5) {
            self.say(seat, Move::Announce(Move::WIN));
        }
        let score = FanScore::of(list.iter().filter(|&(fan, _)| !(is_false && fan == Fan::FlowerTiles)));
        self.play(seat, if is_false { Action::FalseWin } else { Action::Win });
        self.writer.declare(seat, claim.from, &score, is_false);
        if is_false {
            return Flow::Continue(());
        }
        self.deltas = mcr::payments(seat, claim.from, score.total, &self.rules);
        Flow::Break(())
    }

    fn strongest_call(&mut self, from: Seat) -> Option<(Seat, Meld)> {
        let mut strongest = None;
        // Only the first of these can make a chow, which any later call outranks.
        for seat in (1..4).map(|turns| from.plus(turns)) {
            let moves = self.position.legal_moves(seat);
            let calls = || moves.iter().filter_map(Action::call);
            let Some(any) = calls().next_back() else { continue };
            let plan = Plan::of(self.position.player(seat));
            let useful = calls().rfind(|meld| plan.gains_by(meld));
            let wish = useful.map_or(1, |meld| if meld.kind() == MeldKind::OpenKan { 70 } else { 90 });
            if !self.chance(wish) {
                self.say(seat, Move::Pass);
            } else if let Some((outranked, _)) = strongest.replace((seat, *useful.unwrap_or(any))) {
                self.say(outranked, Move::Announce(Move::CHOW));
            }
        }
        strongest
    }
}
