//! Checks a parsed record: by the rules of its game, then by the limits of the programs that take its output.

use crate::export::limits;
use crate::formats::tenhou;
use crate::model::Unstated;
use crate::record::Record;
use crate::rules::riichi::chain::{self, Start};
use crate::rules::{self, riichi};
use crate::violation::{Code, Fault, Spot};

/// Adds to a record from [`parse_records`](crate::parse_records) or [`Record::new`] all that is wrong with its
/// play, each at its place in the input, and takes out the hands that have an error. Call it once.
///
/// ```
/// // The second player discards a tile that they do not hold.
/// let log = std::fs::read_to_string("fixtures/tenhou/ron.json")?.replace("[28],[21]", "[28],[39]");
/// let mut record = paipu::parse_records("ron.json", log.as_bytes()).next().unwrap();
/// assert_eq!((record.hands.len(), record.violations.len()), (1, 0));
///
/// paipu::check(&mut record);
/// let violation = &record.violations[0];
/// assert_eq!((record.hands.len(), violation.code), (0, paipu::Code::NotHeld));
/// assert_eq!(violation.location.path[0], paipu::PathStep::Key("log".into()));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn check(record: &mut Record) {
    let of_keys = limits::check_keys(record);
    let mut left = None;
    record.add_faults(|record, recorded, is_well_formed| {
        let hand = &mut recorded.hand;
        riichi::complete_start(hand, &record.header.rules, left);
        let (mut faults, link) = rules::check_in_game(hand, &record.header);
        left = Some(link.and_then(|link| link.next()).unwrap_or_else(|| Start::by_deltas(hand)));
        (hand.unstated, recorded.link) = (Unstated::default(), link);
        faults.retain(|fault| match (fault.code, fault.spot) {
            // A log's score text often disagrees with right deltas, and no program reads its fu.
            (Code::WrongYaku, Spot::Total(_)) if recorded.wording.is_some() => false,
            // What was filled in for a broken part, such as the ura indicators, would change the count.
            (Code::WrongYaku | Code::WrongPayment, _) => is_well_formed,
            _ => true,
        });
        // A wrong result would make all its details wrong too.
        if !recorded.remarks.is_empty() && faults.is_empty() {
            faults = riichi::check_remarks(&recorded.hand, &record.header, &recorded.remarks);
        }
        if is_well_formed && !faults.iter().any(Fault::is_error) {
            limits::check_moves(record, recorded, &mut faults);
        }
        limits::check_numbers(record, recorded, &mut faults);
        faults
    });
    check_chain(record);
    record.add_first(of_keys);
}

fn check_chain(record: &mut Record) {
    let links: Option<Vec<_>> = record.hands.iter().map(|recorded| recorded.link).collect();
    let Some(links) = links else { return };
    let final_scores = record.keys.as_ref().and_then(tenhou::final_scores).or(record.final_scores);
    let mut faults = chain::check(&links, &record.header, final_scores.is_some());
    let of_end = final_scores.and_then(|scores| chain::check_final_scores(&links, &record.header, scores));
    faults.extend(of_end.map(|fault| (links.len() - 1, fault)));
    for (index, fault) in faults {
        record.add_game_fault(index, fault);
    }
}
