//! One target for all readers: the content picks the reader, so each is fuzzed from a corpus of its own.

#![no_main]

#[path = "../../tests/suite/soundness.rs"]
mod soundness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| soundness::assert_sound(bytes));
