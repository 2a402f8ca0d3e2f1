//! Data flows one way: each part of the library uses only those before it.

use std::path::Path;

use crate::support::tree;

/// Each part, and those that it may use besides the ones before it that the whole library shares.
const LAYERS: [(&str, &[&str]); 12] = [
    ("model", &[]),
    ("violation", &["model"]),
    ("rules", &["model", "violation"]),
    ("record", &["model", "violation", "rules"]),
    ("formats", &["model", "violation", "record"]),
    ("group", &["model", "violation", "record", "rules"]),
    ("advice", &["model", "rules"]),
    ("synth", &["model", "formats", "rules"]),
    ("export", &["model", "violation", "record", "formats", "rules", "group"]),
    ("check", &["model", "violation", "record", "formats", "rules", "export"]),
    ("read", &["violation", "record", "formats", "check"]),
    (
        "page",
        &["model", "violation", "record", "formats", "rules", "group", "export", "advice", "check", "read"],
    ),
];
/// Numbers and plumbing that use nothing themselves.
const SHARED: [&str; 3] = ["limits", "suggest", "sync"];

#[test]
fn no_part_uses_a_later_one() {
    let mut uses = 0;
    for (path, bytes) in tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let part = path.split(['/', '.']).next().unwrap();
        let Some((_, allowed)) = LAYERS.iter().find(|(layer, _)| *layer == part) else { continue };
        let text = String::from_utf8_lossy(&bytes);
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for used in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used = used.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(
                used == part || allowed.contains(&used) || SHARED.contains(&used),
                "{path} uses {used:?}"
            );
            uses += 1;
        }
    }
    assert!(uses > 200);
}
