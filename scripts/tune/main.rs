//! Makes the engine's trained numbers again. Each command prints a file of `src/advice/`.
//!
//! `cargo bench --bench tune -- reading HANDS SEED` prints `trained.rs`, from so many hands of self-play.
//!
//! `cargo bench --bench tune -- constants HANDS SEED FOLDER...` prints `fitted.rs`, from so many hands of
//! self-play and from the games in the folders, which are mjai `*.jsonl` files with all tiles shown. It says on
//! stderr how well the result agrees with hands that are left out of the fit.

mod fit;
mod model;
mod newton;
mod reading;
mod records;
mod self_play;
#[path = "../duel/table.rs"]
mod table;

use std::error::Error;
use std::process::ExitCode;

const USAGE: &str = "usage: cargo bench --bench tune -- reading HANDS SEED | constants HANDS SEED FOLDER...";

fn run(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    match *arguments {
        // A plain `cargo bench` has nothing to measure here.
        [] => eprintln!("{USAGE}"),
        ["reading", hands, seed] => reading::train(hands.parse()?, seed.parse()?),
        ["constants", hands, seed, ref folders @ ..] if !folders.is_empty() => {
            let (hands, seed, choices) = (hands.parse()?, seed.parse()?, records::read(folders)?);
            let model = fit::fit(&choices, self_play::moments(hands, seed), folders);
            println!("//! Made by `cargo bench --bench tune -- constants {hands} {seed} FOLDER...`.\n");
            model.print_constants();
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let outcome = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
