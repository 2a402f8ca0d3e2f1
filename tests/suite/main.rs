//! The library and the real binary, tested as users meet them.

mod codes;
mod command;
mod compression;
mod consumers;
mod fan;
mod limits;
mod mjlog;
mod mjlog_builder;
mod properties;
mod reading;
mod real_data;
#[cfg(unix)]
mod rerun;
mod review_copies;
#[cfg(unix)]
mod review_runs;
mod soundness;
#[cfg(unix)]
mod stopping;
mod streaming;
mod support;
mod tenhou;
mod tziakcha;
