//! The library and the real binary, tested as users meet them.

mod advice;
mod archives;
mod bad_archives;
mod chain;
mod codes;
mod command;
mod compression;
mod consumers;
mod databases;
mod engine;
mod fan;
mod gate;
mod grouping;
#[cfg(unix)]
mod keeping;
mod layers;
mod limits;
#[cfg(unix)]
mod migration;
mod mjai;
mod mjlog;
mod mjlog_builder;
#[cfg(unix)]
mod nights;
mod omissions;
mod packing;
#[cfg(unix)]
mod pipes;
mod planted;
mod position;
mod properties;
mod pruning;
mod reading;
mod real_data;
mod recipes;
mod recount;
#[cfg(unix)]
mod relay;
#[cfg(unix)]
mod remembering;
#[cfg(unix)]
mod rerun;
mod results;
#[cfg(unix)]
mod review_advice;
mod review_copies;
#[cfg(unix)]
mod review_logs;
#[cfg(unix)]
mod review_runs;
mod riichi_game;
mod selection;
mod soundness;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod store_2;
mod streaming;
mod support;
mod tenhou;
mod three_players;
mod training;
mod tziakcha;
mod view;
mod zip_output;
