//! Converts mahjong records into tenhou.net/6 JSON that mjai-reviewer accepts, and says exactly what is
//! wrong with each record that it cannot convert.
//!
//! It reads tziakcha.net's Chinese Official records, Tenhou's mjlog XML, Tenhou JSON and mjai logs.
//!
//! | to | use |
//! | --- | --- |
//! | convert or check whole archives, as the `paipu` command does | [`batch`] |
//! | convert one file in memory, or group and convert several | [`convert_bytes`], [`convert_files`] |
//! | read one file's hands as the [`model`], checked or not | [`read_records`], [`parse_records`], [`check()`] |
//! | replay a hand, and list legal moves | [`rules::Position`] |
//! | build a hand, and check it | [`record::Record::new`], [`rules::check`] |
//! | write Tenhou JSON, mjai or a link | [`export`] |
//! | rank the moves of a Chinese Official hand | [`advice`] |

#![deny(missing_docs)]

pub mod advice;
pub mod batch;
mod check;
mod convert;
pub mod export;
mod formats;
mod group;
pub mod limits;
pub mod model;
mod page;
mod read;
pub mod record;
pub mod rules;
mod suggest;
mod sync;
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
