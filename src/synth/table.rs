//! Plays one hand, and notes its actions as the site would.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::player::Player;
use crate::formats::tziakcha::{Claim, Dice, KongKind, Move, TileId, Wall};
use crate::model::{BySeat, Fan, FanItem, FanName, Seat};

const CHICKEN_HAND: FanItem = FanItem { name: FanName::Known(Fan::ALL[44]), points: 8, count: 1 };
const SELF_DRAWN: FanItem = FanItem { name: FanName::Known(Fan::SelfDrawn), points: 1, count: 1 };
/// Too few for a win.
const ALL_CHOWS: FanItem = FanItem { name: FanName::Known(Fan::ALL[64]), points: 2, count: 1 };

pub struct PlayedHand {
    pub wall: [TileId; TileId::COUNT],
    pub dice: Dice,
    pub actions: Vec<(u32, u32, u32)>,
    /// The winner, and who gave the tile.
    pub win: Option<(Seat, Seat)>,
    pub declared: BySeat<Option<Declared>>,
}

/// A win as it was declared.
pub struct Declared {
    pub is_false: bool,
    pub fan: Vec<FanItem>,
    pub melds: Vec<Claim>,
    pub tiles: Vec<TileId>,
}

impl Declared {
    pub fn total(&self) -> i32 {
        self.fan.iter().map(|fan| fan.total()).sum()
    }
}

/// Breaks once the hand is over.
type Flow<T = ()> = ControlFlow<(), T>;

struct Table<'a> {
    rng: &'a mut Rng,
    wall: Wall,
    players: BySeat<Player>,
    hand: PlayedHand,
    clock: u32,
    /// In percent: how often a complete hand is declared. Some hands are to run long.
    eagerness: u8,
}

pub fn play(rng: &mut Rng) -> PlayedHand {
    let tiles = shuffled(rng);
    let dice = Dice::new([(); 4].map(|()| rng.u8(1..=6))).expect("each die shows 1 to 6");
    let (wall, deal) = Wall::deal(tiles, dice);
    let players = BySeat::from_fn(|seat| Player {
        tiles: deal[seat].into(),
        keeps_flowers: rng.u8(..100) < 4,
        ..Player::default()
    });
    let hand = PlayedHand { wall: tiles, dice, actions: Vec::new(), win: None, declared: BySeat::default() };
    let eagerness = if rng.u8(..100) < 12 { 3 } else { 70 };
    let mut table = Table { rng, wall, players, hand, clock: 5000, eagerness };
    let _ = table.play();
    table.hand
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

    fn note(&mut self, seat: Seat, action: Move) {
        self.clock += self.rng.u32(250..3500);
        let (head, data) = action.encode(seat);
        self.hand.actions.push((head, data, self.clock));
    }

    fn play(&mut self) -> Flow {
        let mut seat = Seat::default();
        self.players[seat].tiles.extend(self.wall.draw());
        for seat in Seat::ALL {
            self.replace_flowers(seat, None);
            self.note(seat, Move::Pass);
        }
        self.note(seat, Move::Start);
        let mut drawn = self.use_turn(seat, None)?;
        loop {
            let discard = self.discard(seat, drawn)?;
            self.offer(seat, discard)?;
            (seat, drawn) = match self.call(seat, discard) {
                Some((caller, Claim::Kong { .. })) => (caller, self.draw(caller, true)?),
                Some((caller, _)) => (caller, None),
                None => (seat.plus(1), self.draw(seat.plus(1), false)?),
            };
        }
    }

    /// Returns the last tile that came in.
    fn draw(&mut self, seat: Seat, is_replacement: bool) -> Flow<Option<TileId>> {
        let Some(tile) = (if is_replacement { self.wall.replace() } else { self.wall.draw() }) else {
            return Flow::Break(());
        };
        self.players[seat].tiles.push(tile);
        self.note(seat, Move::Draw { tile, is_replacement });
        self.use_turn(seat, Some(tile))
    }

    /// Flowers, a win or a kong, before the discard.
    fn use_turn(&mut self, seat: Seat, drawn: Option<TileId>) -> Flow<Option<TileId>> {
        let drawn = self.replace_flowers(seat, drawn);
        self.try_win(seat, seat, None)?;
        let kong =
            self.players[seat].own_kong().filter(|_| !self.wall.is_empty() && !self.players[seat].is_out);
        let Some(kong @ Claim::Kong { tile, kind, .. }) = kong.filter(|_| self.chance(80)) else {
            return Flow::Continue(drawn);
        };
        self.meld(seat, kong);
        if kind == KongKind::Added {
            self.offer(seat, tile)?;
        }
        self.draw(seat, true)
    }

    fn replace_flowers(&mut self, seat: Seat, mut drawn: Option<TileId>) -> Option<TileId> {
        while let Some(flower) = self.players[seat].flower()
            && (!self.players[seat].keeps_flowers || self.chance(15))
            && let Some(replacement) = self.wall.replace()
        {
            let player = &mut self.players[seat];
            player.give_up(&[flower]);
            player.tiles.push(replacement);
            player.flowers += 1;
            drawn = drawn.and(Some(replacement));
            self.note(seat, Move::Flower { flower, replacement });
        }
        drawn
    }

    fn discard(&mut self, seat: Seat, drawn: Option<TileId>) -> Flow<TileId> {
        let flower = self.players[seat].flower().filter(|_| self.wall.is_empty() || self.rng.u8(..100) < 8);
        let player = &mut self.players[seat];
        let Some(tile) = drawn.filter(|_| player.is_out).or(flower).or_else(|| player.least_useful(self.rng))
        else {
            return Flow::Break(());
        };
        player.give_up(&[tile]);
        self.note(seat, Move::Discard { tile, from_hand: Some(tile) != drawn });
        Flow::Continue(tile)
    }

    fn offer(&mut self, from: Seat, tile: TileId) -> Flow {
        (1..4).try_for_each(|turns| self.try_win(from.plus(turns), from, Some(tile)))
    }

    fn try_win(&mut self, seat: Seat, from: Seat, offer: Option<TileId>) -> Flow {
        if !self.players[seat].can_win(offer) {
            return Flow::Continue(());
        }
        if !self.chance(self.eagerness) {
            self.note(seat, Move::Pass);
            return Flow::Continue(());
        }
        let is_false = self.chance(3);
        let player = &mut self.players[seat];
        let flowers = (player.flowers > 0 && !is_false).then_some(FanItem {
            name: FanName::Known(Fan::FlowerTiles),
            points: 1,
            count: player.flowers,
        });
        let fan = [
            Some(if is_false { ALL_CHOWS } else { CHICKEN_HAND }),
            offer.is_none().then_some(SELF_DRAWN),
            flowers,
        ];
        let mut tiles: Vec<_> = player.tiles.iter().copied().chain(offer).collect();
        tiles.split_last_mut().into_iter().for_each(|(_, rest)| rest.sort_unstable());
        let declared = Declared {
            is_false,
            fan: fan.into_iter().flatten().collect(),
            melds: player.melds.clone(),
            tiles,
        };
        player.is_out = true;
        if offer.is_some() && self.chance(5) {
            self.note(seat, Move::Announce(Move::WIN));
        }
        self.note(seat, Move::Win { fan: declared.total().unsigned_abs() });
        self.hand.declared[seat] = Some(declared);
        if is_false {
            return Flow::Continue(());
        }
        self.hand.win = Some((seat, from));
        Flow::Break(())
    }

    fn call(&mut self, from: Seat, discard: TileId) -> Option<(Seat, Claim)> {
        let mut strongest: Option<(Seat, Claim)> = None;
        // Only the first of these can be a chow, which any later call outranks.
        for turns in (1..4).filter(|_| !self.wall.is_empty()).collect::<Vec<_>>() {
            let seat = from.plus(turns);
            let Some(claim) = self.players[seat].call(discard, turns, self.rng) else { continue };
            let wish = match claim {
                Claim::Kong { .. } => 70,
                _ if self.players[seat].gains_by(claim) => 35,
                _ => 2,
            };
            if !self.chance(wish) {
                self.note(seat, Move::Pass);
            } else if let Some((outranked, _)) = strongest.replace((seat, claim)) {
                self.note(outranked, Move::Announce(Move::CHOW));
            }
        }
        strongest.inspect(|&(seat, claim)| self.meld(seat, claim))
    }

    fn meld(&mut self, seat: Seat, claim: Claim) {
        let player = &mut self.players[seat];
        player.give_up(&claim.tiles());
        // An added kong takes its pung's place.
        player.melds.retain(|meld| !matches!(meld, Claim::Pung { spare, .. } if claim.tiles().len() == 4 && claim.tiles().contains(spare)));
        player.melds.push(claim);
        self.note(seat, Move::Claim(claim));
    }
}
