//! Reads tziakcha.net's Chinese Official records, in each shape that the community's tools save.

mod actions;
mod map;
mod play;
mod result;
mod script;
mod setup;
mod wire;

use map::StepMap;
use setup::Setup;
pub use wire::{Bundle, Document};
use wire::{Script, Step, Wrapper};

use crate::formats::field::{Field, Scalar};
use crate::formats::text::Collector;
use crate::limits;
use crate::model::{Hand, HandId, Seat};
use crate::record::{Fragment, Missing, Origin, Record, RecordedHand};
use crate::violation::{At, Code, Location, Violations};

fn text_of(field: &Field<Scalar>) -> Option<String> {
    field.get().map(Scalar::to_string).filter(|text| !text.is_empty())
}

impl Document<'_> {
    /// Returns false if it is nothing of tziakcha's. `stem` is the id of a record that has none.
    pub fn read(&self, stem: &str, out: &mut Collector) -> bool {
        if self.bundle.read(stem, out) {
            return true;
        }
        let record = if self.bare.is_step() && !self.record.step.is_present() {
            self.record.read_with(stem, None, |reader| reader.step(&self.bare, At::Root))
        } else if self.record.is_record() {
            self.record.read(stem, None, out)
        } else {
            return false;
        };
        out.push(record);
        true
    }
}

impl Bundle<'_> {
    /// The id of the game that its records belong to.
    pub fn game(&self) -> Option<String> {
        text_of(&self.session_id).or_else(|| text_of(&self.session.get()?.id))
    }

    fn read(&self, stem: &str, out: &mut Collector) -> bool {
        // A game list has `records` too, but only their ids.
        let has_payload = |item: &Field<Wrapper>| item.get().is_some_and(Wrapper::has_payload);
        let Some(list) = self.records.get().filter(|list| list.items.iter().any(has_payload)) else {
            return false;
        };
        if list.overflows() {
            let message =
                format!("the bundle has {} records, but the limit is {}", list.len, limits::RECORDS);
            out.push(Record::unusable(Code::TooLarge, message));
            return true;
        }
        let game = self.game();
        for (index, item) in list.items.iter().enumerate() {
            if out.is_spent() {
                break;
            }
            let place = At::top("records").index(index).into();
            read_bundled(item, &format!("{stem}-{}", index + 1), game.as_deref(), &place, out);
        }
        true
    }
}

/// Reads one of a bundle's records, which stands at `place`.
pub fn read_bundled(
    item: &Field<Wrapper>,
    stem: &str,
    game: Option<&str>,
    place: &Location,
    out: &mut Collector,
) {
    let record = match item.get() {
        Some(wrapper) => wrapper.read(stem, game, out),
        None => Record::unusable(Code::WrongType, item.mismatch()),
    };
    out.push_within(record, place);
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
            || self.script.get().is_some_and(|script| script::could_be_one(&script.0))
            || (self.id.is_present() && (has_key || self.game.is_present()))
    }

    fn read(&self, stem: &str, bundle: Option<&str>, out: &mut Collector) -> Record {
        self.read_with(stem, bundle, |reader| match &self.script {
            Field::Is(Script(script)) if !self.step.is_present() && script != super::DECODED => {
                let read = |reader: &mut Reader, step: &Step| reader.step(step, At::top("script"));
                out.charge(script::with_step(script, reader, read));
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
            hand_id: None,
            hand: None,
            out: Violations::default(),
        };
        self.id.optional(At::top("id"), &mut reader.out);
        self.game.optional(At::top("belongs"), &mut reader.out);
        read_step(&mut reader);
        reader.finish()
    }
}

struct Reader {
    record: Record,
    game: Option<String>,
    has_id: bool,
    has_next: bool,
    hand_id: Option<HandId>,
    /// The hand, which may turn out to lack nothing.
    hand: Option<Fragment>,
    out: Violations,
}

impl Reader {
    fn step(&mut self, step: &Step, root: At<'static>) {
        let out = &mut self.out;
        let setup = Setup::read(step, root, out);
        let moves = actions::decode(step, root, out);
        let claims = result::Claims::read(step, root, out);
        self.hand_id = setup.round.map(|round| HandId { round, honba: 0 });
        if let Some(place) = setup.session_place(self.game.take(), self.has_id, self.has_next) {
            self.record.origin = Origin::Tziakcha(place);
        }

        let play = play::follow(&setup, &moves, claims.flags, root, out);
        let outcome = claims.outcome(&setup, &play, root, out);
        // Where `b` is wrong, `s` disagrees with it as a matter of course.
        let is_contradicted = play.breaks_off.as_ref().is_some_and(|why| why.code == Code::WinnerMismatch);
        let missing = Missing {
            indicators: false,
            last_events: !play.is_whole,
            outcome: outcome.is_none() || is_contradicted,
        };
        let mut hand = Hand {
            dealer: Seat::default(),
            scores: setup.start_scores(),
            events: play.events,
            false_wins: claims.false_wins(),
            penalties: claims.penalties(&setup),
            ..Hand::new(self.hand_id.unwrap_or_default(), play.deal.unwrap_or(Hand::HIDDEN_DEAL))
        };
        hand.outcome = outcome.unwrap_or(hand.outcome);
        let map = StepMap {
            root,
            actions: play.actions,
            last_action: moves.known.len().saturating_sub(1),
            winner: hand.outcome.wins().first().map(|win| win.winner).unwrap_or_default(),
            false_winners: hand.false_wins.iter().map(|&(seat, _)| seat).collect(),
        };
        self.hand = Some(Fragment {
            recorded: RecordedHand::new(0, hand, map),
            missing,
            breaks_off: play.breaks_off,
        });
        self.record.header = setup.header;
    }

    fn finish(self) -> Record {
        let is_well_formed = self.out.errors() == 0;
        let mut record = Record { violations: self.out.about(self.hand_id).collect(), ..self.record };
        match self.hand.filter(|_| self.hand_id.is_some()) {
            Some(whole) if is_well_formed && !whole.missing.last_events && !whole.missing.outcome => {
                record.add_hand(whole.recorded);
            }
            Some(fragment) => record.add_fragment(fragment),
            None => {}
        }
        record
    }
}
