//! mjai: one JSON event a line.

pub mod event;
mod fields;
pub mod read;
pub mod write;
