//! Converts mahjong records into tenhou.net/6 JSON that mjai-reviewer accepts, and says exactly what is
//! wrong with each record that it cannot convert.
//!
//! It reads tziakcha.net's Chinese Official records, Tenhou's mjlog XML and Tenhou JSON.
//!
//! - [`convert_bytes`] converts one file in memory, and [`convert_files`] several together.
//! - [`read_records`] streams one file's checked hands as the [`model`].
//! - [`batch`] converts or checks whole directories, as the `paipu` command does.
//!
//! Data flows one way: `batch` walks, `read` fills the `model`, `rules` replays and checks it, `group`
//! gathers games, and `write` makes the bytes.

pub mod advice;
pub mod batch;
mod check;
mod convert;
pub mod export;
mod formats;
mod group;
pub mod limits;
pub mod model;
mod read;
pub mod record;
pub mod rules;
mod suggest;
pub mod synth;
mod violation;

pub use check::check;
pub use convert::{Conversion, convert_bytes, convert_files};
pub use export::csv::{IndexRow, ReportRow};
pub use export::game::{Emit, Output, OutputFile};
pub use export::hand_result::HandResult;
pub use export::{Page, url};
pub use formats::mjai::event as mjai;
pub use group::{BadPeriod, Period, Selection};
pub use read::{parse_records, read_records};
pub use violation::{Code, Fault, Location, PathStep, Severity, Spot, UnknownCode, Violation};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
