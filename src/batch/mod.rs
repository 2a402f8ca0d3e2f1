//! Whole archives: the only layer that knows paths and threads.
//!
//! ```no_run
//! use paipu::batch::{self, ConvertOptions, Silent};
//!
//! let summary = batch::convert(&["data/record"], "out", &ConvertOptions::default(), &Silent)?;
//! println!("{} hands in {} games", summary.hands, summary.games);
//! # Ok::<(), batch::Error>(())
//! ```

mod archives;
pub mod bench;
mod check;
mod error;
mod file_system;
mod folder;
mod links;
mod observer;
mod options;
mod out_dir;
pub(crate) mod pipeline;
mod read_ahead;
mod replacement;
pub mod review;
mod store;
mod summary;
mod synthetic;
mod view;
mod walk;
mod zip_out;

pub use check::{CheckOptions, Report, check, check_with};
pub use error::Error;
pub use folder::convert;
pub use links::{Found, LinkOptions, links};
pub use observer::{Observer, Silent, Stage};
pub use options::ConvertOptions;
pub use summary::Summary;
pub use synthetic::synthesize;
pub use view::{ViewOptions, view};
pub use zip_out::is_zip_output;
