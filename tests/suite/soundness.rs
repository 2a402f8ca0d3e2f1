//! What must hold for any input. The property tests and the fuzzer share it.

use paipu::{Code, Output, Severity, convert_bytes};

/// No panic, nothing unaccounted for, and outputs that pass our own check.
pub fn assert_sound(bytes: &[u8]) {
    let everything = Output::ALL.into_iter().collect();
    let conversion = convert_bytes("x.json", bytes, everything);
    assert!(
        conversion.report.iter().all(|row| row.violation.code != Code::InternalError),
        "{:?}",
        conversion.report
    );
    assert!(!conversion.report.is_empty() || !conversion.index.is_empty());
    for file in conversion.files.iter().filter(|file| !matches!(file.kind, Output::Mjai | Output::Training)) {
        let again = convert_bytes("x.json", &file.bytes, everything);
        assert!(
            again.report.iter().all(|row| row.violation.code.severity() == Severity::Warning),
            "{:?}",
            again.report
        );
        if file.kind == Output::Review {
            assert!(again.index.iter().all(|row| row.review_cut.is_none()), "{:?}", again.index);
        }
    }
}
