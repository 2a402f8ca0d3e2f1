//! Times the library in memory, on one thread: `cargo bench --bench memory -- FOLDER [KIND]...`.
//!
//! It reads and checks each file of FOLDER, writes it as mjai, and prints the seconds. With KINDs, it does a
//! whole conversion of each file into those outputs instead, with its names and its index.

use std::hint::black_box;
use std::time::Instant;

use paipu::{Emit, Output};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().ok_or("name a folder of records")?;
    let emit = arguments.map(|kind| kind.parse::<Output>()).collect::<Result<Emit, _>>()?;
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        files.push((entry.file_name().to_string_lossy().into_owned(), std::fs::read(entry.path())?));
    }

    let started = Instant::now();
    for (name, bytes) in &files {
        if emit.is_empty() {
            paipu::read_records(name, &bytes[..])
                .for_each(|record| drop(black_box(paipu::export::mjai(&record))));
        } else {
            black_box(paipu::convert_bytes(name, bytes, emit));
        }
    }
    println!("{}", started.elapsed().as_secs_f64());
    Ok(())
}
