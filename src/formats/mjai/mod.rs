//! mjai: one JSON event a line.

pub mod write;
