//! tenhou.net/6 JSON.

pub mod read;
mod spelling;
pub mod write;

pub use spelling::*;
