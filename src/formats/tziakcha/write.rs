//! Writes a hand as the site records it, while it is being played.
//!
//! A record names physical tiles and has the whole wall, which the model does not. So the writer owns the
//! wall, hands out its tiles, and is told each event as it happens.

use serde_json::{Value, json};

use super::{Claim, Dice, Flags, KongKind, Move, TileId, Wall, encode_fan};
use crate::model::{Action, BySeat, Event, FanScore, McrRules, Meld, MeldKind, Scores, Seat, Tile};

pub struct StepWriter {
    tiles: [TileId; TileId::COUNT],
    dice: Dice,
    wall: Wall,
    held: BySeat<Vec<TileId>>,
    melds: BySeat<Vec<Claim>>,
    /// The tile that last left the wall.
    drawn: TileId,
    /// Whether it came from the wall's far end.
    is_replacement: bool,
    /// The last discard, or the tile that was last added to a pung.
    offered: TileId,
    actions: Vec<(u32, u32, u32)>,
    /// Milliseconds since the hand began.
    pub clock: u32,
    flags: Flags,
    declared: BySeat<Value>,
}

/// What a step says besides the play.
pub struct StepHeader<'a> {
    pub title: &'a str,
    pub rules: McrRules,
    /// Whether all players gain by a false win.
    pub shares_penalties: bool,
    pub round: u8,
    /// Unix milliseconds.
    pub started: i64,
    /// Each seat's id and name.
    pub players: BySeat<(String, String)>,
    pub scores: Scores,
}

impl StepWriter {
    /// Returns the starting tiles too.
    pub fn deal(tiles: [TileId; TileId::COUNT], dice: Dice) -> (Self, BySeat<[Tile; 13]>) {
        let (wall, dealt) = Wall::deal(tiles, dice);
        let writer = Self {
            tiles,
            dice,
            wall,
            held: BySeat(dealt.0.map(Vec::from)),
            melds: BySeat::default(),
            drawn: TileId::default(),
            is_replacement: false,
            offered: TileId::default(),
            actions: Vec::with_capacity(200),
            clock: 0,
            flags: Flags::default(),
            declared: BySeat::from_fn(|_| json!({})),
        };
        (writer, BySeat(dealt.0.map(|tiles| tiles.map(TileId::tile))))
    }

    /// Gives `seat` the wall's next tile, for the draw or the flower that is noted next.
    pub fn take(&mut self, seat: Seat, is_replacement: bool) -> Option<Tile> {
        self.drawn = if is_replacement { self.wall.replace() } else { self.wall.draw() }?;
        self.is_replacement = is_replacement;
        self.held[seat].push(self.drawn);
        Some(self.drawn.tile())
    }

    /// For what moves no tile.
    pub fn note_move(&mut self, seat: Seat, action: Move) {
        let (head, data) = action.encode(seat);
        self.actions.push((head, data, self.clock));
    }

    /// Notes a legal draw, discard, flower or meld. The dealer's 14th tile is not noted.
    pub fn note(&mut self, Event { seat, action }: Event) {
        let action = match action {
            Action::Draw(_) => Move::Draw { tile: self.drawn, is_replacement: self.is_replacement },
            Action::Discard { tile, tsumogiri, .. } => {
                self.offered = self.release(seat, tile);
                Move::Discard { tile: self.offered, from_hand: !tsumogiri }
            }
            Action::Flower { flower, .. } => {
                Move::Flower { flower: self.release(seat, flower), replacement: self.drawn }
            }
            Action::Meld(meld) => Move::Claim(self.lay_down(seat, meld)),
            Action::North | Action::Win | Action::FalseWin => return,
        };
        self.note_move(seat, action);
    }

    /// Takes the newest copy of the tile out of the seat's hand, so that a tsumogiri is the drawn one.
    fn release(&mut self, seat: Seat, tile: Tile) -> TileId {
        let held = &mut self.held[seat];
        held.iter().rposition(|id| id.tile() == tile).map(|place| held.remove(place)).unwrap_or_default()
    }

    fn lay_down(&mut self, seat: Seat, meld: Meld) -> Claim {
        let turns = seat.turns_after(meld.from());
        let marked = if meld.kind().is_call() { self.offered } else { self.release(seat, meld.tile()) };
        let own = if meld.kind() == MeldKind::AddedKan { &[] } else { meld.rest() };
        let own: Vec<_> = own.iter().map(|&tile| self.release(seat, tile)).collect();
        let kong = |kind| Claim::Kong { tile: marked, turns, kind };
        let claim = match meld.kind() {
            MeldKind::Chi => {
                let mut tiles = [marked, own[0], own[1]];
                tiles.sort_unstable();
                Claim::Chow { tiles, claimed: own.iter().filter(|&&tile| tile < marked).count() as u8 }
            }
            // The four copies' numbers add up to 6.
            MeldKind::Pon => Claim::Pung {
                spare: marked.with_copy(6 - marked.copy() - own[0].copy() - own[1].copy()),
                turns,
            },
            MeldKind::OpenKan => kong(KongKind::Open),
            MeldKind::ClosedKan => kong(KongKind::Concealed),
            MeldKind::AddedKan => {
                self.offered = marked;
                self.melds[seat].retain(|&pung| pung != Claim::Pung { spare: marked, turns });
                kong(KongKind::Added)
            }
        };
        self.melds[seat].push(claim);
        claim
    }

    /// Notes a win or a false one. `from` is the declarer on a self-draw.
    pub fn declare(&mut self, seat: Seat, from: Seat, score: &FanScore, is_false: bool) {
        let mut tiles: Vec<_> = self.held[seat]
            .iter()
            .chain((from != seat).then_some(&self.offered))
            .map(|id| id.get())
            .collect();
        // The winning tile stays last.
        tiles.split_last_mut().into_iter().for_each(|(_, others)| others.sort_unstable());
        let melds: Vec<_> = self.melds[seat].iter().map(|meld| meld.data()).collect();
        let list: serde_json::Map<_, _> =
            score.list.iter().map(encode_fan).map(|(id, packed)| (id.to_string(), json!(packed))).collect();
        self.declared[seat] = json!({"f": score.total, "h": {"p": melds, "s": tiles}, "t": list});
        if is_false {
            self.flags.false_winners[seat] = true;
        } else {
            (self.flags.winners[seat], self.flags.discarders[from]) = (true, true);
        }
        self.note_move(seat, Move::Win { fan: score.total.into() });
    }

    /// What the false wins so far cost each seat.
    pub fn penalties(&self, shared: bool) -> Scores {
        super::penalties(self.flags.false_winners, shared)
    }

    /// The step. `deltas` leave out the penalties.
    pub fn finish(self, header: &StepHeader, deltas: Scores) -> Value {
        let StepHeader { title, rules, shares_penalties, round, started, players, scores } = header;
        let settings = json!({
            "a": 0, "b": rules.base_points, "bl": 1, "d": 0, "e": 10, "i": 0, "l": rules.minimum_fan, "lt": 0,
            "n": rules.hands, "o": 1, "r": 1, "r0": 8, "r1": 5, "s": 1, "t": title, "z": u8::from(*shares_penalties),
        });
        let player = |seat: Seat| {
            let (id, name) = &players[seat];
            json!({"a": 0, "e": 2000, "i": id, "n": name, "r": "203.0.113.*", "s": scores[seat]})
        };
        json!({
            "a": self.actions, "b": self.flags.encode(), "d": self.dice.encode(), "g": settings, "i": round,
            "p": Seat::ALL.map(player), "s": deltas.0, "t": started, "v": 0,
            "w": const_hex::encode(self.tiles.map(TileId::get)), "y": self.declared.0,
        })
    }
}

/// A record as the community's archive stores it.
pub fn record(id: &str, game: &str, previous: Option<&String>, next: Option<&String>, step: Value) -> Value {
    let mut record = json!({"belongs": game, "id": id});
    for (key, neighbour) in [("next", next), ("prev", previous)] {
        neighbour.into_iter().for_each(|neighbour| record[key] = json!(neighbour));
    }
    (record["script"], record["step"]) = (json!(super::DECODED), step);
    record
}
