//! mjai: one JSON event a line.

pub mod event;
pub mod read;
pub mod write;
