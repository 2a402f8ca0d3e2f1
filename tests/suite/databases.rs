//! The databases of Tenhou log collectors as inputs.

use crate::packing::{Database, errors, mjlog};
use crate::support::{Sandbox, assert_same, bzip2, converted_files, fixture, gzip, tree};

const IDS: [&str; 2] = ["2020010100gm-00a9-0000-0000000a", "2020010100gm-00a9-0000-0000000b"];

fn other_log() -> Vec<u8> {
    std::fs::read(fixture("tenhou/ron.json")).unwrap()
}

fn database(sandbox: &Sandbox, is_houou: bool) -> Database {
    std::fs::create_dir_all(sandbox.path("in")).unwrap();
    Database::open(&sandbox.path("in/2020 #1%.db"), is_houou)
}

#[test]
fn rows_give_what_files_named_by_their_ids_give() {
    let files = Sandbox::new();
    files.write(format!("in/{}.xml", IDS[0]), mjlog());
    files.write(format!("in/{}.json", IDS[1]), other_log());
    for is_houou in [true, false] {
        let sandbox = Sandbox::new();
        let database = database(&sandbox, is_houou);
        database.put(IDS[1], Some(&bzip2(&other_log())));
        database.put(IDS[0], Some(&gzip(&mjlog())));
        (0..600).for_each(|number| database.put(&format!("1999-{number}"), None));
        database.connection.execute("INSERT INTO logs VALUES ('failed', '', 4, 0, 1, 1, '')", []).unwrap();
        sandbox.convert("").exits(0).says("2 games from 2 files").says("601 logs not downloaded yet");
        assert_same(&converted_files(sandbox.out()), &converted_files(files.fresh("")));
        assert_eq!(sandbox.csv("index")[0]["file"], format!("in/2020 #1%.db/{}", IDS[0]));
    }
}

#[test]
fn the_database_of_tenhou_to_mjai_is_read_too() {
    let (files, sandbox) = (Sandbox::with(&[]), Sandbox::with(&[]));
    files.write(format!("in/{}.xml", IDS[0]), mjlog());
    std::fs::create_dir_all(sandbox.path("in")).unwrap();
    let database = rusqlite::Connection::open(sandbox.path("in/tenhou.db")).unwrap();
    database.execute_batch("CREATE TABLE logs (id TEXT PRIMARY KEY, is_downloaded, xml_data BLOB)").unwrap();
    database
        .execute("INSERT INTO logs VALUES (?, 1, ?), (?, 0, NULL)", (IDS[0], gzip(&mjlog()), IDS[1]))
        .unwrap();
    sandbox.convert("").exits(0).says("1 log not downloaded yet");
    assert_same(&converted_files(sandbox.out()), &converted_files(files.fresh("")));
}

#[test]
fn a_database_is_read_as_it_grows_and_never_written_to() {
    for mode in ["DELETE", "WAL"] {
        let sandbox = Sandbox::new();
        let collector = database(&sandbox, true);
        collector.connection.execute_batch(&format!("PRAGMA journal_mode = {mode}")).unwrap();
        collector.put(IDS[0], None);
        sandbox.convert("").exits(0).says("0 hands").says("1 log not downloaded yet");
        collector.put(IDS[0], Some(&gzip(&mjlog())));
        // The collector is in the middle of its next row.
        collector.connection.execute_batch("BEGIN IMMEDIATE").unwrap();
        collector.put(IDS[1], Some(&gzip(&other_log())));
        sandbox.convert("").exits(0).says("in 1 game");
        collector.connection.execute_batch("COMMIT").unwrap();
        sandbox.convert("").exits(0).says("in 2 games").says("1 game up to date");
        drop(collector);

        let before = tree(&sandbox.path("in"));
        assert_same(&sandbox.fresh(""), &sandbox.out());
        assert_same(&tree(&sandbox.path("in")), &before);
    }
}

#[test]
fn only_new_rows_are_checked_and_cached() {
    let sandbox = Sandbox::new();
    let (collector, cache_size) = (database(&sandbox, true), || sandbox.read("out/.paipu/records").len());
    (0..20).for_each(|number| collector.put(&format!("a{number}"), Some(&gzip(&mjlog()))));
    sandbox.convert("").exits(0);
    let before = cache_size();
    collector.put("a0-new", Some(&gzip(&mjlog())));
    sandbox.convert("").exits(0).says("from 21 files");
    assert!((before + 1..before + before / 10).contains(&cache_size()));
}

#[test]
fn a_damaged_row_costs_that_row_until_it_is_fetched_again() {
    let (sandbox, sound) = (Sandbox::new(), gzip(&mjlog()));
    let (collector, mut damaged) = (database(&sandbox, false), sound.clone());
    damaged[sound.len() - 6] ^= 1;
    collector.put(IDS[0], Some(&damaged));
    collector.put(IDS[1], Some(&other_log()));
    sandbox.convert("").exits(1).says("in 1 game");
    assert_eq!(errors(&sandbox), [format!("in/2020 #1%.db/{} bad-gzip", IDS[0])]);
    collector.put(IDS[0], Some(&sound));
    sandbox.convert("").exits(0).says("in 2 games");
}

#[test]
fn a_cut_database_is_an_error_and_so_is_another_programs_if_it_is_named() {
    let sandbox = Sandbox::new();
    database(&sandbox, true).put(IDS[0], Some(&mjlog()));
    sandbox.write("in/cut.db", &sandbox.read("in/2020 #1%.db")[..5000]);
    let other = rusqlite::Connection::open(sandbox.path("in/other.sqlite")).unwrap();
    other.execute_batch("CREATE TABLE logs (id, message)").unwrap();
    sandbox.convert("").exits(1).says("in 1 game").says("1 other file ignored");
    assert_eq!(errors(&sandbox), ["in/cut.db bad-archive"]);
    assert!(sandbox.run("check in/other.sqlite").exits(1).stdout.contains("error[unsupported-archive]"));
}

#[test]
fn a_damaged_page_costs_only_its_rows() {
    const PAGE: usize = 4096;
    let (sandbox, path) = (Sandbox::new(), "in/2020 #1%.db");
    let collector = database(&sandbox, false);
    // So long that each row has a page of its own.
    let log = |number: usize| format!("{:3000}", crate::support::game(0)[number]["id"].to_string());
    (0..9).for_each(|number| collector.put(&format!("row{number}"), Some(log(number).as_bytes())));
    drop(collector);
    let mut bytes = sandbox.read(path);
    let page = memchr::memmem::find(&bytes, log(4).as_bytes()).unwrap() / PAGE;
    bytes[page * PAGE..][..PAGE].fill(0);
    sandbox.write(path, bytes);
    sandbox.convert("").exits(1).says("from 9 files");
    let rows = sandbox.rows("bad-archive");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["file"])), [&format!("{path}/row4")]);
}

#[test]
fn the_hands_of_a_database_that_was_emptied_are_not_pruned() {
    for bytes in [&[][..], &[0; 5000]] {
        let sandbox = Sandbox::with(&crate::support::game(0));
        database(&sandbox, true).put(IDS[0], Some(&mjlog()));
        sandbox.convert("").exits(0);
        let before = sandbox.out();
        sandbox.write("in/2020 #1%.db", bytes);
        sandbox.convert("--prune").exits(2).says("2020 #1%.db");
        assert_same(&sandbox.out(), &before);
    }
}
