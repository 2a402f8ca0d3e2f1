//! Bit layouts and spellings that a format's reader shares with its writer.

pub mod tenhou;
pub mod tziakcha;
