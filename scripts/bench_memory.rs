//! Times the library in memory, on one thread: `cargo bench --bench memory -- FOLDER [KIND]...`.
//!
//! It converts each file of FOLDER on its own, into those kinds of output or else into mjai, and prints the seconds.

use std::hint::black_box;
use std::time::Instant;

use paipu::{Emit, Output};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().ok_or("name a folder of records")?;
    let kinds = arguments.map(|kind| kind.parse()).collect::<Result<Vec<Output>, _>>()?;
    let emit = if kinds.is_empty() { Emit::from_iter([Output::Mjai]) } else { Emit::from_iter(kinds) };
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        files.push((entry.file_name().to_string_lossy().into_owned(), std::fs::read(entry.path())?));
    }

    let started = Instant::now();
    for (name, bytes) in &files {
        black_box(paipu::convert_bytes(name, bytes, emit));
    }
    println!("{}", started.elapsed().as_secs_f64());
    Ok(())
}
