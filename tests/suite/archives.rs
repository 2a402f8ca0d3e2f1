//! Sound zips and tars give what their unpacked folders give.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs::{BIG5, GBK, SHIFT_JIS};
use paipu::batch::{ConvertOptions, Observer, Stage};
use tar::EntryType;

use crate::packing::{self, KINDS, errors, mixed_files, mjlog, records};
use crate::support::{Sandbox, Tree, assert_same, converted_files, game, gzip, lines, tree};

/// With that text of the tables replaced.
fn renamed(mut tree: Tree, from: &str, to: &str) -> Tree {
    for table in ["index.csv", "report.csv"] {
        let bytes = tree.get_mut(table).unwrap();
        *bytes = String::from_utf8_lossy(bytes).replace(from, to).into();
    }
    tree
}

fn games(sandbox: &Sandbox) -> Vec<String> {
    sandbox.out().into_keys().filter(|path| path.starts_with("games/")).collect()
}

#[test]
fn members_give_what_the_unpacked_folder_gives() {
    let (sandbox, files) = (Sandbox::new(), mixed_files());
    files.iter().for_each(|(name, bytes)| sandbox.write(format!("unpacked/{name}"), bytes));
    let summary = sandbox.run("convert unpacked -o out").exits(1).says("2 other files ignored").stderr;
    let (counts, expected) = (&summary[..summary.find(" files in ").unwrap()], sandbox.out());
    assert_eq!(errors(&sandbox).len(), 3);
    for (ending, pack) in KINDS {
        // Named, found in a folder, and named with no ending.
        let found = format!("in-{ending}/x.{}", ending.to_uppercase());
        let [named, nameless] = [format!("x.{ending}"), format!("{ending}-download")];
        for (path, input) in
            [(&named, &*named), (&found, found.split('/').next().unwrap()), (&nameless, &nameless)]
        {
            sandbox.write(path, pack(&files));
            fs::remove_dir_all(sandbox.path("out")).unwrap();
            sandbox
                .run(&format!("convert {input} -o out"))
                .exits(1)
                .says(counts)
                .says("2 other files ignored");
            assert_same(&renamed(sandbox.out(), &format!("{path}/"), "unpacked/"), &expected);
        }
        let checked = sandbox.run(&format!("check {nameless} --report -")).exits(1);
        assert_eq!(checked.stdout.as_bytes(), sandbox.read("out/report.csv"));
        assert_eq!(sandbox.run(&format!("url {named}")).stdout, sandbox.run("url unpacked").stdout);
    }
}

#[test]
fn an_archive_in_a_subfolder_is_as_if_unpacked_there() {
    let sandbox = Sandbox::new();
    sandbox.write("in/2020/pack.zip", packing::zip(&[("01/x.xml", mjlog())]));
    sandbox.convert("").exits(0);
    assert_eq!(games(&sandbox), ["games/2020/01/x.json"]);
    assert_eq!(sandbox.csv("index")[0]["file"], "in/2020/pack.zip/01/x.xml");
}

#[test]
fn zip64_and_stored_members_are_read() {
    let plain = zip::write::FullFileOptions::default();
    for options in [plain.clone().large_file(true), plain.compression_method(zip::CompressionMethod::Stored)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("in/x.zip", packing::zip_with(&records(0), options));
        sandbox.convert("").exits(0).says("16 hands in 1 game from 16 files");
    }
}

#[test]
fn names_are_read_as_windows_writes_them() {
    // The second byte of 表 in Shift JIS is a backslash.
    for (encoding, name) in
        [(GBK, "牌谱\\决赛"), (GBK, "天凤\\x"), (SHIFT_JIS, "成績表\\決勝"), (BIG5, "記錄\\第一局")]
    {
        let files = [(encoding.encode(&format!("{name}.xml")).0.into_owned(), mjlog())];
        for (path, bytes) in
            [("in/x.zip", packing::zip_with_raw_names(&files, None)), ("in/x.tar", packing::tar(&files))]
        {
            let sandbox = Sandbox::new();
            sandbox.write(path, bytes);
            sandbox.convert("").exits(0);
            assert_eq!(games(&sandbox), [format!("games/{}.json", name.replace('\\', "/"))]);
        }
    }
}

#[test]
fn a_unicode_name_beside_the_legacy_one_is_taken() {
    let (sandbox, legacy) = (Sandbox::new(), b"M\x81ller.xml");
    let field = [&[1][..], &rawzip::crc32(legacy).to_le_bytes(), "Müller.xml".as_bytes()].concat();
    sandbox.write("in/x.zip", packing::zip_with_raw_names(&[(legacy, mjlog())], Some((0x7075, &field))));
    sandbox.convert("").exits(0);
    assert_eq!(games(&sandbox), ["games/Müller.json"]);
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    for (name, game) in [
        ("../../x.xml", "__/__/x"),
        ("/tmp/x.xml", "tmp/x"),
        ("C:\\a\\..\\x.xml", "C_/a/__/x"),
        ("./x.xml", "x"),
    ] {
        let files = [(name, mjlog())];
        for (path, bytes) in
            [("in/x.zip", packing::zip_with_raw_names(&files, None)), ("in/x.tar", packing::tar(&files))]
        {
            let sandbox = Sandbox::new();
            sandbox.write(path, bytes);
            sandbox.convert("").exits(0);
            assert_eq!(games(&sandbox), [format!("games/{game}.json")]);
            assert!(tree(&sandbox.path("")).keys().all(|file| file == path || file.starts_with("out/")));
        }
    }
}

#[test]
fn a_tar_may_have_long_names_links_and_padding() {
    let (sandbox, mut builder, long) = (Sandbox::new(), tar::Builder::new(Vec::new()), "n".repeat(150));
    let header = |kind, size| packing::tar_header(b"", kind, size);
    builder
        .append_data(&mut header(EntryType::Regular, mjlog().len() as u64), "log.bin", &mjlog()[..])
        .unwrap();
    builder.append_link(&mut header(EntryType::Link, 0), format!("{long}.xml"), "log.bin").unwrap();
    builder.append_link(&mut header(EntryType::Symlink, 0), "outside.xml", "../outside.xml").unwrap();
    let joined = [builder.into_inner().unwrap(), packing::tar(&records(0))].concat();
    sandbox.write("in/x.tgz", [gzip(&joined), vec![0; 1000]].concat());
    sandbox.convert("").exits(0).says("in 2 games from 17 files").says("2 other files ignored");
    assert!(games(&sandbox).contains(&format!("games/{long}.json")));
}

#[test]
fn members_too_large_for_a_wave_are_streamed_between_the_others() {
    let padded = |number, padding: usize| {
        game(number)
            .iter()
            .map(|record| format!("{record}{}\n", " ".repeat(padding)))
            .collect::<String>()
            .into_bytes()
    };
    let files: packing::Files = vec![
        ("c.jsonl".into(), padded(0, 0)),
        ("b.jsonl".into(), padded(1, 2_100_000)),
        ("a.jsonl".into(), padded(2, 300_000)),
    ];
    let stored = zip::write::FullFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in [("in/x.tar", packing::tar(&files)), ("in/x.zip", packing::zip_with(&files, stored))]
    {
        let sandbox = Sandbox::new();
        sandbox.write(path, bytes);
        sandbox.convert("").exits(0).says("48 hands in 3 games");
        assert_eq!(sandbox.csv("index")[0]["file"], format!("{path}/a.jsonl"));
    }
}

#[test]
#[cfg(unix)]
fn more_archives_than_a_program_may_open_are_read() {
    let sandbox = Sandbox::new();
    let packed = [0, 2].map(|kind| (KINDS[kind].0, KINDS[kind].1(&vec![("list.json".into(), "[]".into())])));
    (0..600).for_each(|number| {
        sandbox.write(format!("in/{number}.{}", packed[number % 2].0), &packed[number % 2].1)
    });
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", "ulimit -n 256; \"$0\" check in -j 2", env!("CARGO_BIN_EXE_paipu")])
        .current_dir(sandbox.path(""));
    crate::support::Run::from(shell.output().unwrap()).exits(0).says("from 600 files");
}

/// Takes the file away once it is listed.
struct Thief(std::path::PathBuf, AtomicUsize);

impl Observer for Thief {
    fn start(&self, stage: Stage, _: u64) {
        if stage == Stage::Reading {
            self.1.fetch_add(1, Ordering::Relaxed);
            fs::remove_file(&self.0).unwrap();
        }
    }
}

#[test]
fn the_members_of_an_unchanged_archive_are_not_read_again() {
    for (ending, pack) in KINDS {
        let (sandbox, name) = (Sandbox::new(), format!("in/x.{ending}"));
        sandbox.write(&name, pack(&records(0)));
        let convert = |observer: &dyn Observer| {
            paipu::batch::convert(
                &[sandbox.path("in")],
                sandbox.path("out"),
                &ConvertOptions::default(),
                observer,
            )
            .unwrap()
        };
        convert(&paipu::batch::Silent);
        let (before, thief) = (sandbox.out(), Thief(sandbox.path(&name), 0.into()));
        assert_eq!((convert(&thief).unchanged_games, thief.1.into_inner()), (1, 1));
        assert_same(&sandbox.out(), &before);
    }
}

#[test]
fn a_grown_archive_or_a_damaged_list_of_it_gives_what_a_first_run_gives() {
    for (ending, pack) in KINDS {
        let (sandbox, name) = (Sandbox::new(), format!("in/x.{ending}"));
        sandbox.write(&name, pack(&records(0)));
        sandbox.convert("").exits(0);
        sandbox.write(&name, pack(&[records(1), records(0)].concat()));
        sandbox.convert("").exits(0).says("2 games").says("1 game up to date");
        sandbox.write("out/.paipu/archives", "damaged");
        sandbox.convert("").exits(0).says("2 games up to date");
        assert_same(&sandbox.out(), &sandbox.fresh(""));
    }
}

#[test]
fn zipping_a_folder_counts_as_moving_it() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.convert("").exits(0);
    let before = converted_files(sandbox.out());
    fs::remove_dir_all(sandbox.path("in")).unwrap();
    sandbox.write("in.zip", packing::zip(&[("all.jsonl", lines(&game(0)))]));
    sandbox.run("convert in.zip -o out --prune").exits(0);
    assert_same(&converted_files(sandbox.out()), &before);
}

#[test]
fn a_named_file_is_read_whatever_its_name_but_an_archive_must_hold_something() {
    let sandbox = Sandbox::new();
    for name in ["no-extension", "log.db"] {
        sandbox.write(name, mjlog());
        sandbox.run(&format!("check {name}")).exits(0).says("in 1 game");
    }
    sandbox.write("x.zip", packing::zip(&[("a.pdf", "")]));
    sandbox.run("check x.zip").exits(2).says("x.zip holds nothing to read");
}
