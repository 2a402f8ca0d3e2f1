//! The elements of one game: its table, its hands and its final standings.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::hand::{self, OpenHand};
use super::result::UNIT;
use super::tag::{Attributes, Tag};
use crate::formats::tenhou;
use crate::limits;
use crate::model::{RiichiRules, Rules, Seat};
use crate::record::{Extra, LogKeys, Origin, Record, Span};
use crate::violation::{Code, Location, Violation};

#[rustfmt::skip]
const RANKS: [&str; 21] = [
    "新人", "９級", "８級", "７級", "６級", "５級", "４級", "３級", "２級", "１級",
    "初段", "二段", "三段", "四段", "五段", "六段", "七段", "八段", "九段", "十段", "天鳳",
];

/// The bits of `<GO type>`.
#[derive(Clone, Copy)]
struct GameType(u32);

impl GameType {
    const NO_RED_FIVES: u32 = 0x02;
    const NO_OPEN_TANYAO: u32 = 0x04;
    const HANCHAN: u32 = 0x08;
    const THREE_PLAYERS: u32 = 0x10;
    const FAST: u32 = 0x40;
    const CHIPS: u32 = 0x200;
    const PARLOUR: u32 = 0x400;
    const SKILL_TEST: u32 = 0x800;

    fn has(self, bit: u32) -> bool {
        self.0 & bit != 0
    }

    fn rules(self) -> Rules {
        Rules::Riichi(RiichiRules {
            has_three_seats: self.has(Self::THREE_PLAYERS),
            is_east_only: !self.has(Self::HANCHAN),
            red_fives: [u8::from(!self.has(Self::NO_RED_FIVES)); 3],
            has_open_tanyao: !self.has(Self::NO_OPEN_TANYAO),
        })
    }

    /// Tenhou's own name for these rules.
    fn disp(self) -> String {
        let pick = |bit, set, unset| if self.has(bit) { set } else { unset };
        let level = 2 * usize::from(self.has(0x20)) + usize::from(self.has(0x80));
        let (three, length) = (pick(Self::THREE_PLAYERS, "三", ""), pick(Self::HANCHAN, "南", "東"));
        if self.has(Self::CHIPS | Self::PARLOUR) {
            let chips = if self.has(Self::CHIPS) { pick(Self::PARLOUR, "５", "２") } else { "０" };
            return [
                three,
                ["若", "銀", "琥", "孔"][level],
                length,
                "喰赤",
                pick(Self::HANCHAN, "", "速"),
                "祝",
                chips,
            ]
            .concat();
        }
        let name = [
            three,
            pick(Self::SKILL_TEST, "技", ["般", "上", "特", "鳳"][level]),
            pick(Self::SKILL_TEST, "", length),
            pick(Self::NO_OPEN_TANYAO, "", "喰"),
            pick(Self::NO_RED_FIVES, "", "赤"),
            pick(Self::FAST, "速", ""),
        ];
        name.concat()
    }
}

#[derive(Default)]
pub struct Game {
    record: Record,
    keys: LogKeys,
    span: Span,
    kind: Option<GameType>,
    has_names: bool,
    /// `None` between hands, and for the rest of a broken one.
    open: Option<OpenHand>,
    /// Draws, discards and melds since the last `<INIT>`.
    steps: usize,
    connections: Vec<Value>,
    standings: Option<Value>,
    is_refused: bool,
}

impl Game {
    pub fn new(stem: &str) -> Self {
        // Tenhou's client saves a log as `<id>&tw=<seat>.mjlog`.
        let id = stem.split("&tw=").next().unwrap_or(stem).to_owned();
        let mut game = Self::default();
        game.record.header.date = tenhou::date_of_id(&id);
        game.keys.others = vec![Extra::new("ver", &json!(2.3)), Extra::new("ref", &json!(id))];
        game.record.id = id;
        game
    }

    pub fn faults(&self) -> usize {
        self.record.violations.len()
    }

    #[inline]
    pub fn read(&mut self, tag: &Tag) {
        if !self.is_refused
            && let Err(violation) = self.read_element(tag)
        {
            // Without its rules or its names, no hand of the game can be written.
            self.is_refused |= self.span.hands == 0 && matches!(tag.name(), "GO" | "UN" | "INIT");
            self.record.broken.extend(self.open.take().map(|hand| hand.recorded(self.span.hands - 1)));
            self.record.violations.push(Violation { hand: self.span.last, ..violation });
        }
    }

    /// Nine elements in ten are a draw or a discard, such as `<T63/>`: a letter for the seat, then the tile.
    #[inline]
    fn read_element(&mut self, tag: &Tag) -> Result<(), Violation> {
        let name = tag.name();
        let [letter @ (b'T'..=b'W' | b'D'..=b'G'), b'0'..=b'9', ..] = *name.as_bytes() else {
            return self.read_attributes(tag);
        };
        self.steps += 1;
        if self.span.hands == 0 && self.steps == 1 {
            return Err(tag.violation(
                Code::MissingField,
                "found a move before the first INIT, so its deal is unknown",
            ));
        }
        let Some(hand) = &mut self.open else { return Ok(()) };
        let id = name[1..].parse().unwrap_or(u32::MAX);
        if letter >= b'T' {
            hand.draw(tag, (letter - b'T').into(), id)
        } else {
            hand.discard(tag, (letter - b'D').into(), id)
        }
    }

    #[inline(never)]
    fn read_attributes(&mut self, tag: &Tag) -> Result<(), Violation> {
        let name = tag.name();
        if name == "SHUFFLE" {
            return Ok(());
        }
        let attributes = tag.attributes();
        if name == "INIT" {
            return self.start_hand(tag, attributes);
        }
        let attributes = attributes?;
        match name {
            "GO" if self.kind.is_none() => self.read_type(&attributes)?,
            "UN" if !self.has_names => self.read_players(tag, &attributes)?,
            "UN" => Seat::ALL
                .into_iter()
                .filter(|&seat| attributes.get(name_key(seat)).is_some())
                .for_each(|seat| self.connect(seat, true)),
            "BYE" => attributes.seat("who").into_iter().for_each(|seat| self.connect(seat, false)),
            _ => {
                self.steps += usize::from(name == "N");
                if attributes.get("owari").is_some() {
                    self.read_standings(&attributes);
                }
                if let Some(hand) = &mut self.open {
                    hand.read(tag, &attributes)?;
                }
            }
        }
        Ok(())
    }

    fn read_type(&mut self, go: &Attributes) -> Result<(), Violation> {
        let kind = GameType(go.number("type")?);
        self.kind = Some(kind);
        self.record.header.rules = kind.rules();
        (self.keys.disp, self.keys.rule) = (Some(kind.disp()), tenhou::keys_of(&kind.rules()).rule);
        let lobby = go.number::<i32>("lobby").unwrap_or(0);
        let rating = if kind.has(GameType::THREE_PLAYERS) { "PF3" } else { "PF4" };
        self.keys.others.extend([Extra::new("ratingc", &json!(rating)), Extra::new("lobby", &json!(lobby))]);
        Ok(())
    }

    fn read_players(&mut self, tag: &Tag, players: &Attributes) -> Result<(), Violation> {
        self.has_names = true;
        for &seat in self.record.header.rules.seats() {
            let name = percent_decode_str(players.get(name_key(seat)).unwrap_or_default())
                .decode_utf8()
                .map_err(|_| {
                    tag.violation(
                        Code::NotUnicode,
                        format_args!("the name {} is not valid Unicode as UTF-8", name_key(seat)),
                    )
                })?;
            self.record.header.names[seat] = name.into_owned();
        }
        let rank = |part: &str| Some(json!(RANKS.get(part.parse::<usize>().ok()?)?));
        self.copy_list(players, "dan", rank);
        self.copy_list(players, "rate", number);
        self.copy_list(players, "sx", |part| Some(json!(part)));
        Ok(())
    }

    fn copy_list(&mut self, players: &Attributes, key: &str, value: impl Fn(&str) -> Option<Value>) {
        match players.parts(key).take(4).map(value).collect::<Option<Vec<_>>>() {
            Some(values) if values.is_empty() => {}
            Some(values) => self.keys.others.push(Extra::new(key, &values.into())),
            None => self.leave_out(players.wrong(key, "a number for each player")),
        }
    }

    fn leave_out(&mut self, violation: Violation) {
        let message = format!("{}; it is left out", violation.message);
        self.record.violations.push(Violation { code: Code::FieldDefaulted, message, ..violation });
    }

    /// Each seat's score and result; in a game for chips, each seat's chips follow in the same way.
    fn read_standings(&mut self, result: &Attributes) {
        let value = |(index, part): (usize, &str)| {
            if index % 2 == 0 && index < 8 {
                Some(json!(UNIT * i32::from(part.parse::<i16>().ok()?)))
            } else {
                number(part)
            }
        };
        let values = result.parts("owari").take(16).enumerate().map(value).collect::<Option<Vec<_>>>();
        if values.as_ref().is_none_or(|values| values.len() < 8) {
            self.leave_out(result.wrong("owari", "eight numbers"));
        }
        self.standings = Some(values.filter(|values| values.len() >= 8).into());
    }

    fn connect(&mut self, seat: Seat, is_back: bool) {
        if self.connections.len() < limits::ACTIONS {
            let (hand, step) = (i32::from(self.span.hands) - 1, self.steps);
            self.connections
                .push(json!({"what": u8::from(is_back), "log": hand, "who": seat.index(), "step": step}));
        }
    }

    fn start_hand(&mut self, tag: &Tag, init: Result<Attributes, Violation>) -> Result<(), Violation> {
        if !self.close_hand() {
            let violation =
                tag.violation(Code::StopsEarly, "the next hand starts before this one has a result");
            self.record.violations.push(Violation { hand: self.span.last, ..violation });
        }
        let Some(kind) = self.kind else {
            return Err(tag.violation(
                Code::MissingField,
                "found no GO before the first hand, so the rules are unknown",
            ));
        };
        if usize::from(self.span.hands) == limits::HANDS {
            self.is_refused = true;
            return Err(tag.violation(
                Code::TooLarge,
                format_args!("found more hands than the limit of {}", limits::HANDS),
            ));
        }
        if !std::mem::replace(&mut self.has_names, true) {
            self.record.violations.push(tag.violation(
                Code::FieldDefaulted,
                "found no UN before the first hand; empty names are written",
            ));
        }
        self.steps = 0;
        self.span.push(init.as_ref().ok().and_then(|init| hand::id(init).ok()));
        self.open = Some(OpenHand::new(tag, &init?, kind.rules())?);
        Ok(())
    }

    /// The file ends within a result, so whatever came before it is not the hand's whole result.
    pub fn reopen_result(&mut self) {
        self.open.iter_mut().for_each(OpenHand::reopen);
    }

    /// Returns false if the open hand has no result.
    fn close_hand(&mut self) -> bool {
        let Some(hand) = self.open.take() else { return true };
        let is_finished = hand.is_finished();
        if is_finished {
            hand.close(self.span.hands - 1, &mut self.record);
        } else {
            self.record.broken.push(hand.recorded(self.span.hands - 1));
        }
        is_finished
    }

    /// `end` is the offset at which the game's text stops, and `failure` why, if it is malformed.
    pub fn finish(mut self, end: u64, failure: Option<Violation>) -> Record {
        let lost = if self.close_hand() { None } else { self.span.last };
        let mut record = self.record;
        if let Some(failure) = failure {
            record.violations.push(Violation { hand: lost, ..failure });
        } else if lost.is_some() && self.standings.is_some() {
            let message = "the game has its final standings, but this hand has no result";
            record.violations.push(Violation {
                hand: lost,
                ..Violation::new(Code::StopsEarly, Location::byte(end), message)
            });
        } else if self.standings.is_none() && !self.is_refused {
            let within = lost.map_or("before its end".into(), |id| format!("within {id}"));
            let message =
                format!("the game is cut off {within}; {} finished hands are kept", record.hands.len());
            record.violations.push(Violation {
                hand: lost,
                ..Violation::new(Code::GameCutOff, Location::byte(end), message)
            });
        }
        if self.span.hands > 0 {
            record.origin = Origin::Tenhou(self.span);
        } else if record.violations.is_empty() {
            record.violations.push(Violation::new(
                Code::NoHands,
                Location::WHOLE,
                "found final standings, but no hands",
            ));
        }
        // Those of a hand that was cut off would point past the log.
        self.connections.retain(|event| lost.is_none() || event["log"] != i32::from(self.span.hands) - 1);
        if !self.connections.is_empty() {
            self.keys.others.push(Extra::new(Extra::CONNECTIONS, &self.connections.into()));
        }
        self.keys.others.extend(
            self.standings.filter(Value::is_array).map(|standings| Extra::new(Extra::STANDINGS, &standings)),
        );
        Record { keys: Some(self.keys), ..record }
    }
}

fn name_key(seat: Seat) -> &'static str {
    ["n0", "n1", "n2", "n3"][seat.index()]
}

fn number(text: &str) -> Option<Value> {
    tenhou::number(text.parse().ok()?)
}
