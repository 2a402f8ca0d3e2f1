//! What a step says before play starts: settings, players, wall and dice.

use xxhash_rust::xxh3::xxh3_64;

use super::text_of;
use super::wire::{Player, Settings, Step};
use crate::formats::field::Field;
use crate::formats::tziakcha::{self, Dice, TileId};
use crate::model::{BySeat, Date, Header, McrRules, Rules, Scores, Seat};
use crate::record::SessionPlace;
use crate::violation::{At, Code, Violations};

/// Keeps every sum of scores within Tenhou's 32 bits.
pub const SCORE_RANGE: std::ops::RangeInclusive<i32> = -1_000_000..=1_000_000;

pub struct Setup {
    pub round: Option<u8>,
    pub header: Header,
    pub wall: Option<([TileId; TileId::COUNT], Dice)>,
    pub rules: McrRules,
    pub shares_penalties: bool,
    started: Option<i64>,
    players: Option<BySeat<u32>>,
    scores: BySeat<Option<i32>>,
}

impl Setup {
    pub fn read(step: &Step, root: At, out: &mut Violations) -> Self {
        let round = step.round.required(root.key("i"), out).and_then(|&round| {
            let valid = u8::try_from(round).ok().filter(|&round| round < tziakcha::ROUNDS);
            valid.or_else(|| {
                out.refuse(Code::BadRound, root.key("i"), format_args!("found {round}, but expected 0 to 15"))
            })
        });
        let defaults = Settings::default();
        if !step.game.is_present() {
            out.add(
                Code::FieldDefaulted,
                root.key("g"),
                "found no settings; the site's usual ones are assumed",
            );
        }
        let game = step.game.optional(root.key("g"), out).unwrap_or(&defaults);
        let title = game.title.optional(root.key("g").key("t"), out).map_or("", |title| title);
        let (usual, at) = (McrRules::default(), root.key("g"));
        let mut setting = |field: &Field<i64>, key, usual| {
            field.within(0..=1000, at.key(key), out).map_or(usual, |n| n as u16)
        };
        let rules = McrRules {
            hands: setting(&game.hands, "n", usual.hands),
            minimum_fan: setting(&game.minimum_fan, "l", usual.minimum_fan),
            base_points: setting(&game.base_points, "b", usual.base_points),
            ..usual
        };
        let started = step.started.optional(root.key("t"), out).copied();
        let date = started.and_then(Date::from_unix_milliseconds);
        let mut setup = Self {
            round,
            header: Header { names: BySeat::default(), rules: Rules::Mcr(rules), title: title.into(), date },
            rules,
            shares_penalties: game.shares_penalties.optional(root.key("g").key("z"), out) == Some(&true),
            wall: read_wall(step, root, out).zip(read_dice(step, root, out)),
            started,
            players: None,
            scores: BySeat::default(),
        };
        setup.read_players(step, root, out);
        setup
    }

    fn read_players(&mut self, step: &Step, root: At, out: &mut Violations) {
        let Some(list) = step.players.required(root.key("p"), out) else { return };
        if list.len != 4 {
            return out.add(
                Code::PlayerCount,
                root.key("p"),
                format_args!("found {} players, but expected 4", list.len),
            );
        }
        let mut ids = BySeat::<Option<String>>::default();
        for (n, item) in list.items.iter().enumerate() {
            let Some(Player { name, id, score }) = item.required(root.key("p").index(n), out) else {
                continue;
            };
            let seat = Seat::ALL[n];
            if !name.is_present() {
                out.add(
                    Code::FieldDefaulted,
                    root.key("p").index(n).key("n"),
                    "found no name; an empty one is written",
                );
            }
            let name = name.optional(root.key("p").index(n).key("n"), out);
            self.header.names[seat] = name.map(|name| name.to_string()).unwrap_or_default();
            self.scores[seat] = score.within(SCORE_RANGE, root.key("p").index(n).key("s"), out);
            ids[seat] = text_of(id);
        }
        // Robots and guests may share an id.
        let is_unique = |id: &&String| ids.0.iter().flatten().filter(|other| other == id).count() == 1;
        let key = |seat| {
            xxh3_64(ids[seat].as_ref().filter(is_unique).unwrap_or(&self.header.names[seat]).as_bytes())
        };
        self.players = Some(BySeat::from_fn(|seat| key(seat) as u32));
    }

    pub fn start_scores(&self) -> Scores {
        BySeat::from_fn(|seat| self.scores[seat].unwrap_or(0))
    }

    pub fn session_place(&self, game: Option<String>, has_id: bool, has_next: bool) -> Option<SessionPlace> {
        let round = self.round?;
        // Without players, only the game's id can place it.
        let players = self.players.or(game.as_ref().map(|_| BySeat::default()))?;
        let mut initial_seating = BySeat::default();
        for seat in Seat::ALL {
            initial_seating[tziakcha::first_seats(round)[seat]] = players[seat];
        }
        let has_next = has_next && u16::from(round) + 1 < self.rules.hands;
        let has_scores = self.scores.complete().is_some();
        Some(SessionPlace {
            game,
            round,
            started: self.started.unwrap_or(0),
            players: players.rotated(round),
            initial_seating,
            has_scores,
            has_next,
            has_id,
        })
    }
}

fn read_dice(step: &Step, root: At, out: &mut Violations) -> Option<Dice> {
    let &packed = step.dice.required(root.key("d"), out)?;
    Dice::decode(packed).or_else(|| {
        out.refuse(
            Code::BadDice,
            root.key("d"),
            format_args!("found {packed:#x}, but expected four hex digits from 1 to 6"),
        )
    })
}

fn read_wall(step: &Step, root: At, out: &mut Violations) -> Option<[TileId; TileId::COUNT]> {
    let hex = step.wall.required(root.key("w"), out)?;
    decode_wall(hex).map_err(|message| out.add(Code::BadWall, root.key("w"), message)).ok()
}

fn decode_wall(hex: &str) -> Result<[TileId; TileId::COUNT], String> {
    let ids: [u8; TileId::COUNT] = const_hex::decode_to_array(hex).map_err(|error| {
        format!(
            "expected {} hex digits, but found {} characters: {error}",
            2 * TileId::COUNT,
            hex.chars().count()
        )
    })?;
    let mut wall = [TileId::default(); TileId::COUNT];
    let mut seen = [false; TileId::COUNT];
    for (position, id) in ids.into_iter().enumerate() {
        let tile = TileId::new(id)
            .ok_or_else(|| format!("found the id {id} at position {position}, but expected 0 to 143"))?;
        if std::mem::replace(&mut seen[tile.index()], true) {
            return Err(format!(
                "found {tile} a second time at position {position}, but expected each tile once"
            ));
        }
        wall[position] = tile;
    }
    Ok(wall)
}
