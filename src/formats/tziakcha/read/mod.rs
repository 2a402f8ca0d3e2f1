//! Reads tziakcha.net's Chinese Official records, in each shape that the community's tools save.

mod actions;
mod copies;
mod play;
mod result;
mod script;
mod setup;
mod wire;

use setup::Setup;
pub use wire::Document;
use wire::{Step, Wrapper};

use crate::formats::field::{Field, Scalar};
use crate::limits;
use crate::model::{Hand, HandId, Origin, Played, Record};
use crate::rules::{self, Faults, Spot};
use crate::violation::{At, Code, Violations};

fn text_of(field: &Field<Scalar>) -> Option<String> {
    field.get().map(Scalar::to_string).filter(|text| !text.is_empty())
}

impl Document<'_> {
    /// `None` if it is nothing of tziakcha's. `stem` is the id of a record that has none.
    pub fn read(&self, stem: &str) -> Option<Vec<Record>> {
        if let Some(records) = self.read_bundle(stem) {
            Some(records)
        } else if self.bare.is_step() && !self.record.step.is_present() {
            Some(vec![self.record.read_with(stem, None, |reader| reader.step(&self.bare, At::Root))])
        } else {
            self.record.is_record().then(|| vec![self.record.read(stem, None)])
        }
    }

    fn read_bundle(&self, stem: &str) -> Option<Vec<Record>> {
        let list = self.bundle.records.get()?;
        // A game list has `records` too, but only their ids.
        list.items.iter().filter_map(Field::get).find(|record| record.has_payload())?;
        if list.overflows() {
            let message =
                format!("the bundle has {} records, but the limit is {}", list.len, limits::RECORDS);
            return Some(vec![Record::unusable(Code::TooLarge, message)]);
        }
        let session = self.bundle.session.get().and_then(|session| text_of(&session.id));
        let game = text_of(&self.bundle.session_id).or(session);
        let read = |(index, item): (usize, &Field<Wrapper>)| {
            let mut record = match item.get() {
                Some(wrapper) => wrapper.read(&format!("{stem}-{}", index + 1), game.as_deref()),
                None => Record::unusable(Code::WrongType, item.mismatch()),
            };
            record.place_within(&At::top("records").index(index).into());
            record
        };
        Some(list.items.iter().enumerate().map(read).collect())
    }
}

impl Step<'_> {
    /// Statistics have one-letter keys too, so it takes a wall, actions, or nearly all keys.
    fn is_step(&self) -> bool {
        let has_wall = self.wall.get().is_some_and(|wall| wall.len() > 100);
        let has_actions =
            self.actions.get().is_some_and(|list| list.items.iter().any(|item| item.get().is_some()));
        let keys = [
            self.game.is_present(),
            self.players.is_present(),
            self.wall.is_present(),
            self.dice.is_present(),
            self.round.is_present(),
            self.actions.is_present(),
            self.flags.is_present(),
            self.results.is_present(),
        ];
        keys.iter().filter(|&&is_present| is_present).count() >= if has_wall || has_actions { 2 } else { 7 }
    }
}

impl Wrapper<'_> {
    fn has_payload(&self) -> bool {
        self.step.get().is_some() || self.script.get().is_some()
    }

    fn is_record(&self) -> bool {
        let has_key = self.step.is_present() || self.script.is_present();
        self.step.get().is_some_and(Step::is_step)
            || self.script.get().is_some_and(|script| script::could_be_one(script))
            || (self.id.is_present() && (has_key || self.game.is_present()))
    }

    fn read(&self, stem: &str, bundle: Option<&str>) -> Record {
        self.read_with(stem, bundle, |reader| match &self.script {
            Field::Is(script) if !self.step.is_present() && script != script::DECODED => {
                script::with_step(script, reader, |reader, step| reader.step(step, At::top("script")));
            }
            Field::Wrong(_) if !self.step.is_present() => {
                reader.out.add(Code::WrongType, At::top("script"), self.script.mismatch())
            }
            _ => {
                if let Some(step) = self.step.required(At::top("step"), &mut reader.out) {
                    reader.step(step, At::top("step"));
                }
            }
        })
    }

    fn read_with(&self, stem: &str, bundle: Option<&str>, read_step: impl FnOnce(&mut Reader)) -> Record {
        let mut reader = Reader {
            record: Record { id: text_of(&self.id).unwrap_or_else(|| stem.to_owned()), ..Record::default() },
            game: text_of(&self.game).or_else(|| bundle.map(str::to_owned)),
            has_id: self.id.is_present(),
            has_next: self.next.get().is_some_and(|next| !next.is_empty()),
            hand: None,
            out: Violations::default(),
        };
        self.id.optional(At::top("id"), &mut reader.out);
        self.game.optional(At::top("belongs"), &mut reader.out);
        read_step(&mut reader);
        Record { violations: reader.out.about(reader.hand).collect(), ..reader.record }
    }
}

struct Reader {
    record: Record,
    game: Option<String>,
    has_id: bool,
    has_next: bool,
    hand: Option<HandId>,
    out: Violations,
}

impl Reader {
    fn step(&mut self, step: &Step, root: At) {
        let out = &mut self.out;
        let setup = Setup::read(step, root, out);
        let moves = actions::decode(step, root, out);
        let claims = result::Claims::read(step, root, out);
        self.hand = setup.round.map(|round| HandId { round, honba: 0 });
        if let Some(sitting) = setup.sitting(self.game.take(), self.has_id, self.has_next) {
            self.record.origin = Origin::Tziakcha(sitting);
        }

        let play = play::replay(&setup, &moves, claims.flags, root, out);
        let outcome = claims.outcome(&setup, play.as_ref(), root, out);
        if let (Some(play), Some(outcome), Some(id), 0) = (play, outcome, self.hand, out.errors()) {
            let mut hand = Hand {
                id,
                deposits: 0,
                scores: setup.start_scores(),
                indicators: Vec::new(),
                ura: Vec::new(),
                deal: play.deal,
                events: play.events,
                outcome,
                keeps_last_kan_gap: true,
            };
            hand.indicators = rules::stand_in::indicators(&hand);
            let mut faults = Faults::new(&hand, &setup.header);
            rules::call_order::check(&mut faults);
            for fault in faults.found {
                let Spot::Event(event) = fault.spot else { continue };
                out.add(fault.code, root.key("a").index(play.actions[event].into()), fault.message);
            }
            self.record.hands.push(Played { place: 0, hand, needs_no_cut: false });
        }
        self.record.header = setup.header;
    }
}
