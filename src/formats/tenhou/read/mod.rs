//! Reads tenhou.net/6 JSON.

mod hand;
mod header;
mod moves;
mod order;
mod restore;
mod result;
mod wire;

pub use wire::Document;

use crate::limits;
use crate::record::{Origin, Record, Span};
use crate::violation::{At, Code, Violation, Violations};

impl Document<'_> {
    /// `None` if it is no Tenhou log.
    pub fn read(&self) -> Option<Record> {
        let has_table = self.names.get().is_some() && self.others.iter().any(|(key, _)| key == "rule");
        let has_hands = self
            .log
            .get()
            .is_some_and(|log| log.items.iter().any(|hand| hand.get().is_some_and(|hand| hand.len > 4)));
        let is_empty_log = self.log.get().is_some_and(|log| log.len == 0) && self.names.is_present();
        if !(has_hands || has_table || is_empty_log) {
            let message = "the majojson file has no `log`; only a complete riichi game has Tenhou's keys";
            return self.is_majojson.then(|| Record::unusable(Code::NoTenhouKeys, message));
        }

        let mut out = Violations::default();
        let mut record = header::read(self, &mut out);
        let hands = self.log.required(At::top("log"), &mut out);
        let hands = match hands {
            Some(log) if log.len == 0 => {
                out.refuse(Code::NoHands, At::top("log"), "found no hands, but expected at least one")
            }
            Some(log) if log.overflows() => out.refuse(
                Code::TooLarge,
                At::top("log"),
                format_args!("found {} hands, but the limit is {}", log.len, limits::HANDS),
            ),
            log => log,
        };

        record.violations = out.about(None).collect();
        let mut span = Span::default();
        for (place, wire) in hands.map_or(&[][..], |log| &log.items).iter().enumerate() {
            if record.violations.len() > limits::FAULTS {
                let message =
                    format!("found more than {} faults; the rest of the log is not read", limits::FAULTS);
                record.violations.push(Violation::new(Code::TooLarge, At::top("log").index(place), message));
                break;
            }
            span.push(hand::read(wire, place, &mut record));
        }
        record.origin = Origin::Tenhou(span);
        restore::restore(&mut record);
        Some(record)
    }
}
