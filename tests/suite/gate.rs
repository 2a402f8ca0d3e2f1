//! `check` as the gate of an exporter's CI.

use serde_json::{Value, json};

use crate::support::{Sandbox, fixture, fixture_json, read_csv};

/// With a warning, a skipped file and, if asked for, an error.
fn exports(has_error: bool) -> Sandbox {
    let (sandbox, mut log) = (Sandbox::new(), fixture_json("broken/furiten.json"));
    log["name"][0] = "=A".into();
    sandbox.write("in/a.json", log.to_string());
    sandbox.write("in/b.json", "{}");
    if has_error {
        sandbox.write("in/c.json", std::fs::read(fixture("broken/truncated.json")).unwrap());
    }
    sandbox
}

#[test]
fn strict_fails_on_warnings_unless_they_are_allowed() {
    let sandbox = exports(false);
    sandbox.run("check in").exits(0);
    sandbox.run("check in --strict").exits(1);
    sandbox.run("check in --strict --severity error").exits(1).says("1 warning");
    let allowed = sandbox.run("check in --strict --allow no-yaku,furiten").exits(0).says("0 warnings");
    assert!(!allowed.stdout.contains("furiten"));
    exports(true).run("check in --allow truncated --allow furiten --strict").exits(0);
    sandbox.run("check in/b.json --strict").exits(1).says("Checked 0 hands");
    sandbox.run("check in --allow furitn").exits(2).says("the nearest is `furiten`");
}

#[test]
fn severity_chooses_the_rows_that_are_shown() {
    let sandbox = exports(true);
    for (level, expected) in [
        ("error", &["truncated"][..]),
        ("warning", &["furiten", "truncated"]),
        ("skipped", &["furiten", "not-a-record", "truncated"]),
    ] {
        let rows = read_csv(
            sandbox.run(&format!("check in --report - --severity {level}")).exits(1).stdout.as_bytes(),
        );
        assert_eq!(rows.iter().map(|row| &row["code"][..]).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn json_has_one_object_for_each_row_with_its_text_as_it_is() {
    let run = exports(true).run("check in --json").exits(1);
    let rows: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = json!({
        "file": format!("in{}a.json", std::path::MAIN_SEPARATOR), "record": "", "game": "a", "hand": "E1", "severity": "warning",
        "code": "furiten", "location": "log[0][16]", "message": "=A wins on 1p, but has discarded the winning tile 4p",
    });
    assert_eq!((rows.len(), &rows[0]), (3, &expected));
}
