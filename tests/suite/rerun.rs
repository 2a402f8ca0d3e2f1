//! A rerun does only what changed, and mends what is damaged.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, assert_same, game, rewritten, text, tree};

pub fn converted(records: &[Value]) -> (Sandbox, String) {
    let sandbox = Sandbox::with(records);
    sandbox.convert("").exits(0);
    (sandbox, text(&records[0]["belongs"]).to_owned())
}

pub fn lose_state(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.path("out/.paipu")).unwrap();
    fs::create_dir(sandbox.path("out/.paipu")).unwrap();
}

#[test]
fn with_nothing_changed_nothing_is_rewritten_and_all_is_reported() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.write("in/cut.json", "{");
    sandbox.convert("").exits(1);
    let first = sandbox.out();
    assert_eq!(rewritten(&sandbox, "", 1), [""; 0]);
    assert_same(&sandbox.out(), &first);
    assert_eq!(rewritten(&sandbox, "--force", 1).len(), 24);
    assert_same(&sandbox.out(), &first);
}

#[test]
fn a_late_hand_rewrites_only_its_containers() {
    let mut records = [game(0), game(1)].concat();
    let late = records.remove(5);
    let (sandbox, id) = converted(&records);
    sandbox.add(&late);
    assert_eq!(
        rewritten(&sandbox, "", 0),
        [format!("games/{id}-S.json"), format!("hands/{id}/06-S2.json"), format!("review/{id}-S.json")]
    );
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn an_input_changed_behind_its_old_size_and_time_is_noticed() {
    let records = game(0);
    let (sandbox, _) = converted(&records);
    let path = sandbox.path(format!("in/{}.json", text(&records[0]["id"])));
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, records[0].to_string().replace("Synthetic", "Invented!")).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    assert_eq!(rewritten(&sandbox, "", 0).len(), 3);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn other_options_add_their_files_and_remove_none() {
    let (sandbox, _) = converted(&game(0));
    assert_eq!(rewritten(&sandbox, "--emit mjai --prune", 0).len(), 4);
    assert_eq!(rewritten(&sandbox, "--emit games,hands,review,mjai", 0), [""; 0]);
    assert_same(&sandbox.out(), &sandbox.fresh("--emit games,hands,review,mjai"));
}

#[test]
fn missing_truncated_and_altered_outputs_are_made_again() {
    let (sandbox, id) = converted(&game(0));
    let whole = sandbox.out();
    let damaged =
        [format!("games/{id}-E.json"), format!("hands/{id}/01-E1.json"), format!("review/{id}-N.json")];
    fs::remove_file(sandbox.path("out").join(&damaged[0])).unwrap();
    sandbox.write(format!("out/{}", damaged[1]), &whole[&damaged[1]][..100]);
    sandbox.write(format!("out/{}", damaged[2]), vec![0; whole[&damaged[2]].len()]);
    fs::remove_file(sandbox.path("out/index.csv")).unwrap();
    assert_eq!(rewritten(&sandbox, "", 0), damaged);
    assert_same(&sandbox.out(), &whole);
}

#[test]
fn an_edited_output_is_put_aside_each_time_before_it_is_made_again() {
    let (sandbox, id) = converted(&game(0));
    let whole = sandbox.out();
    for (notes, version) in [("first", ""), ("second", ".2")] {
        sandbox.write(format!("out/games/{id}-E.json"), notes);
        sandbox.write("out/index.csv", notes);
        let aside = [format!("games/{id}-E{version}.json"), format!("index{version}.csv")]
            .map(|path| format!("out/.paipu/edited/{path}"));
        sandbox.convert("").exits(0).says(&aside.join(", "));
        assert!(aside.iter().all(|path| sandbox.read(path) == notes.as_bytes()));
        assert_same(&sandbox.out(), &whole);
    }
    assert!(!sandbox.convert("--force").exits(0).stderr.contains("aside"));
}

#[test]
fn damaged_or_foreign_state_is_rebuilt() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].into(),
        |bytes| {
            bytes
                .iter()
                .enumerate()
                .map(|(place, byte)| if place % 997 == 500 { !byte } else { *byte })
                .collect()
        },
        |bytes| [b"paipu 99", &bytes[..]].concat(),
    ];
    for damage in damages {
        let records = [game(0), game(1)].concat();
        let (sandbox, _) = converted(&records[..31]);
        for (name, bytes) in tree(&sandbox.path("out/.paipu")) {
            sandbox.write(format!("out/.paipu/{name}"), damage(bytes));
        }
        sandbox.add(&records[31]);
        assert_eq!(rewritten(&sandbox, "", 0).len(), 3);
        assert_same(&sandbox.out(), &sandbox.fresh(""));
    }
}

#[test]
fn the_cache_does_not_grow_without_end() {
    let records = game(0);
    let (sandbox, _) = converted(&records);
    let size = || sandbox.read("out/.paipu/records").len();
    let first = size();
    for _ in 0..6 {
        records[..8].iter().for_each(|record| sandbox.add(record));
        assert_eq!(rewritten(&sandbox, "", 0), [""; 0]);
    }
    assert!(size() < 3 * first);
    sandbox.convert("--force").exits(0);
    assert_same(&sandbox.out(), &sandbox.fresh(""));
}

#[test]
fn a_folder_of_a_newer_release_is_refused() {
    let (sandbox, _) = converted(&game(0)[..1]);
    let store = rusqlite::Connection::open(sandbox.path("out/.paipu/store.sqlite")).unwrap();
    store.pragma_update(None, "user_version", 99).unwrap();
    sandbox.convert("").exits(2).says("written by a newer paipu");
}
