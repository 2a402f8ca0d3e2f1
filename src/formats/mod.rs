//! The formats: each has a folder with its spellings, its reader and its writer.

mod field;
mod json_out;
pub mod mjai;
mod mjlog;
pub mod tenhou;
pub mod text;
pub mod tziakcha;
