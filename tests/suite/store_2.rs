//! An output folder with version 2 of the store opens whole.
//!
//! `store-2/outputs` was made from `release-0.1.0/inputs` and one more log, `gone.json`, and then again without
//! that log. Player B was reviewed with `store-2/reviewer`. `state` is its `.paipu`, less the cache.

use std::fs;

use crate::support::{Sandbox, assert_same, converted_files, copy_folder, fixture};

/// The folder and its input have both moved since.
fn stored_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(&fixture("../tests/suite/release-0.1.0/inputs"), &sandbox.path("in"));
    copy_folder(&fixture("../tests/suite/store-2/outputs"), &sandbox.path("out"));
    fs::rename(sandbox.path("out/state"), sandbox.path("out/.paipu")).unwrap();
    sandbox
}

#[test]
fn its_files_are_known_and_it_ends_as_a_fresh_conversion() {
    let sandbox = stored_folder();
    sandbox.convert("").exits(0).says("2 games up to date already").says("Kept 3 outputs");
    sandbox.convert("--prune").exits(0).says("Removed 3 outputs");
    assert!(!sandbox.path("out/.paipu/edited").exists());
    let mut files = converted_files(sandbox.out());
    files.retain(|path, _| !path.starts_with("reports/"));
    assert_same(&files, &converted_files(sandbox.fresh("")));
}

#[test]
fn its_finished_reviews_stay_finished() {
    let sandbox = stored_folder();
    sandbox.convert("").exits(0);
    let mut review = sandbox.command(["review", "out", "--player", "B", "--reviewer"]);
    review.arg(fixture("../tests/suite/store-2/reviewer"));
    review.args("-- -e mortal --mortal-exe /none/mortal --mortal-cfg /none/config.toml".split(' '));
    crate::support::Run::from(review.output().unwrap()).exits(0).says("Reviewed 0 files; 2 reviewed already");
}
