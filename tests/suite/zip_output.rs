//! `convert -o FILE.zip`.

use std::io::{Cursor, Write};

use paipu::batch::{ConvertOptions, Error};

use crate::packing::{self, mixed_files, unzip};
use crate::support::{Sandbox, assert_same, convert_until, game, tree};

#[test]
fn the_zip_holds_the_tree_of_a_new_folder_and_has_the_same_bytes_each_time() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.zip", packing::zip(&mixed_files()));
    let id = crate::support::text(&game(1)[0]["belongs"]).to_owned();
    for flags in ["", "--emit mjai,hands", &format!("--game {id}")] {
        let summary = sandbox
            .run(&format!("convert in -o new/a.zip -j 1 {flags}"))
            .says("report.csv in new/a.zip")
            .stderr;
        assert_same(&unzip(&sandbox.read("new/a.zip")), &sandbox.fresh(flags));
        sandbox.run(&format!("convert in -o b.ZIP -j 3 {flags}"));
        assert_eq!(sandbox.read("b.ZIP"), sandbox.read("new/a.zip"));
        let _ = std::fs::remove_dir_all(sandbox.path("out"));
        let counts = |summary: &str| {
            summary.lines().skip(1).filter(|line| !line.starts_with("The report")).collect::<String>()
        };
        assert_eq!(counts(&summary), counts(&sandbox.convert(flags).stderr));
    }
}

#[test]
fn only_an_unchanged_zip_of_ours_or_an_empty_file_is_replaced() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.write("x.zip", "");
    sandbox.run("convert in -o x.zip").exits(0);
    let ours = sandbox.read("x.zip");
    let mut added_to = zip::ZipWriter::new_append(Cursor::new(ours.clone())).unwrap();
    added_to.start_file("notes.txt", zip::write::SimpleFileOptions::default()).unwrap();
    added_to.write_all(b"mine").unwrap();
    let added_to = added_to.finish().unwrap().into_inner();
    for bytes in [added_to, packing::zip(&[("index.csv", "")]), "no zip".into()] {
        sandbox.write("x.zip", &bytes);
        sandbox.run("convert in -o x.zip --force").exits(2).says("x.zip is not a zip that paipu wrote");
        assert_eq!(sandbox.read("x.zip"), bytes);
    }
    sandbox.write("x.zip", &ours);
    sandbox.run("convert x.zip -o x.zip").exits(2).says("is an input too");
    sandbox.run("convert -o x.zip").exits(2).says("remembers no inputs");
    assert_eq!(sandbox.read("x.zip"), ours);
}

#[test]
fn a_zip_of_ours_in_an_input_is_passed_over_unless_it_is_named() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.run("convert in -o in/out.zip --emit games").exits(0);
    let first = sandbox.read("in/out.zip");
    sandbox
        .run("convert in -o in/out.zip --emit games")
        .exits(0)
        .says("Passed over output folders: in/out.zip");
    assert_eq!(sandbox.read("in/out.zip"), first);
    sandbox.run("check in/out.zip").exits(0).says("16 hands");
}

#[test]
fn a_stopped_run_leaves_the_earlier_zip_and_nothing_else() {
    let (sandbox, options) = (Sandbox::with(&game(0)), ConvertOptions::default());
    let convert = |step| convert_until(step, &[sandbox.path("in")], &sandbox.path("out/x.zip"), &options);
    convert(usize::MAX).0.unwrap();
    let before = sandbox.out();
    sandbox.add(&game(1)[0]);
    let mut step = 0;
    while let Err(Error::Interrupted) = convert(step).0 {
        assert_same(&sandbox.out(), &before);
        step += 1;
    }
    assert!(step > 5 && sandbox.out() != before);
    // A kill leaves the draft, which the next run takes over unless its writer is still at work.
    let after = sandbox.out();
    sandbox.write("out/.x.zip.paipu-draft", vec![1; 1 << 20]);
    let draft = std::fs::File::open(sandbox.path("out/.x.zip.paipu-draft")).unwrap();
    draft.lock().unwrap();
    assert!(matches!(convert(usize::MAX).0, Err(Error::Locked(_))));
    draft.unlock().unwrap();
    convert(usize::MAX).0.unwrap();
    assert_same(&sandbox.out(), &after);
}

#[test]
fn a_folder_whose_name_ends_in_zip_stays_a_folder() {
    let sandbox = Sandbox::with(&game(0));
    sandbox.run("convert in -o x.zip/").exits(0);
    sandbox.run("convert in -o x.zip").exits(0).says("1 game up to date");
    assert_same(&tree(&sandbox.path("x.zip")), &sandbox.fresh(""));
}

#[test]
fn an_input_that_is_cut_off_does_not_empty_the_zip() {
    let (sandbox, sound) = (Sandbox::new(), packing::zip(&packing::records(0)));
    sandbox.write("in/x.zip", &sound);
    // This one never could be read.
    sandbox.write("in/y.rar", "Rar!");
    sandbox.run("convert in -o out.zip").exits(1);
    sandbox.run("convert in -o out.zip").exits(1);
    let before = sandbox.read("out.zip");
    sandbox.write("in/x.zip", &sound[..sound.len() / 2]);
    sandbox.run("convert in -o out.zip").exits(2).says("out.zip is kept");
    assert_eq!(sandbox.read("out.zip"), before);
}

#[test]
#[cfg(unix)]
fn a_zip_or_a_page_is_replaced_behind_its_link_and_keeps_its_permissions() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    for (command, name) in [("convert", "x.zip"), ("view", "x.html")] {
        let sandbox = Sandbox::with(&game(0)[..1]);
        sandbox.run(&format!("{command} in -o out/{name}")).exits(0);
        let (real, before) = (sandbox.path("out").join(name), sandbox.out());
        set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
        symlink(&real, sandbox.path(name)).unwrap();
        sandbox.add(&game(0)[1]);
        sandbox.run(&format!("{command} in -o {name}")).exits(0);
        assert!(sandbox.path(name).is_symlink() && sandbox.out() != before && sandbox.out().len() == 1);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
