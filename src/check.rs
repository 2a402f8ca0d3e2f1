//! Checks a parsed record: by the rules of its game, then by the limits of the programs that take its output.

use crate::export::limits;
use crate::record::Record;
use crate::rules;
use crate::violation::Fault;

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
    record.add_faults(|record, recorded, is_well_formed| {
        rules::complete(&mut recorded.hand, &record.header.rules);
        let mut faults = rules::check(&recorded.hand, &record.header);
        if is_well_formed && !faults.iter().any(Fault::is_error) {
            limits::check_moves(record, recorded, &mut faults);
        }
        limits::check_numbers(record, recorded, &mut faults);
        faults
    });
    record.add_first(of_keys);
}
