//! Build script: gives each state of the sources its own digest, so that a rerun never
//! trusts work cached by other code, even under the same version number.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            fs::read(entry.path())?.hash(&mut hasher);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=PAIPU_SOURCE_DIGEST={:016x}", hasher.finish());
    Ok(())
}
