//! Our output on the real mjai-reviewer, whose path `MJAI_REVIEWER` gives.

use std::path::Path;
use std::process::Command;

use crate::support::{Sandbox, fixture};

/// Converts `input`, and holds each mjai file against the reviewer's events for the same game.
pub fn assert_reviewer_agrees(input: &Path) {
    let (sandbox, reviewer) =
        (Sandbox::new(), std::env::var_os("MJAI_REVIEWER").expect("MJAI_REVIEWER is not set"));
    sandbox.command(["convert", "-o", "out", "--emit", "games,review,mjai"]).arg(input).output().unwrap();
    let events_of = |path: &str| {
        let run = Command::new(&reviewer)
            .args(["--no-review", "--mjai-out", "-", "-i"])
            .arg(sandbox.path("out").join(path))
            .output()
            .unwrap();
        assert!(run.status.success(), "{path}: {}", String::from_utf8_lossy(&run.stderr));
        run.stdout
    };
    let out = sandbox.out();
    let stems: Vec<_> =
        out.keys().filter_map(|path| path.strip_prefix("mjai/")?.strip_suffix(".jsonl")).collect();
    assert!(!stems.is_empty());
    let of_three: Vec<_> =
        sandbox.csv("index").into_iter().filter(|row| row["review_cut"] == "three-players").collect();
    for stem in stems.into_iter().filter(|&stem| of_three.iter().all(|row| row["game"] != stem)) {
        let of_container = events_of(&format!("games/{stem}.json"));
        let review = format!("review/{stem}.json");
        let expected = if out.contains_key(&review) { events_of(&review) } else { of_container };
        assert!(out[&format!("mjai/{stem}.jsonl")] == expected, "{stem}");
    }
}

#[test]
#[ignore = "needs MJAI_REVIEWER"]
fn our_events_are_the_reviewers_for_synthetic_games() {
    let sandbox = Sandbox::new();
    sandbox.run("synth -o in --games 63").exits(0);
    assert_reviewer_agrees(&sandbox.path("in"));
    assert_reviewer_agrees(&fixture("tenhou"));
}

#[test]
#[ignore = "needs MJAI_REVIEWER and PAIPU_REAL_DATA"]
fn our_events_are_the_reviewers_for_real_games() {
    for below in ["tziakcha", "tenhou", "mjai"] {
        assert_reviewer_agrees(&crate::real_data::folder(below));
    }
}
