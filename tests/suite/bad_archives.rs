//! What damage to an archive costs, and what is said about one that cannot be opened.

use tar::EntryType;

use crate::packing::{self, KINDS, errors, records};
use crate::support::{Sandbox, assert_same, gzip};

fn converted(path: &str, bytes: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(path, bytes);
    sandbox.convert("").exits(1);
    sandbox
}

fn message(sandbox: &Sandbox, code: &str) -> String {
    sandbox.rows(code).remove(0).remove("message").unwrap()
}

fn position(bytes: &[u8], part: &str) -> usize {
    memchr::memmem::find(bytes, part.as_bytes()).unwrap()
}

#[test]
fn a_damaged_member_of_a_zip_costs_that_member_until_it_is_mended() {
    let files = records(0);
    let stored = zip::write::FullFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for sound in [packing::zip(&files), packing::zip_with(&files, stored)] {
        // In its bytes, and in its header.
        let name = position(&sound, &files[5].0);
        for place in [name + 300, name - 30] {
            let mut damaged = sound.clone();
            damaged[place] ^= 1;
            let sandbox = converted("in/x.zip", &damaged);
            assert_eq!(errors(&sandbox), [format!("in/x.zip/{} bad-archive", files[5].0)]);
            assert_eq!(sandbox.csv("index").len(), 15);
            sandbox.write("in/x.zip", &sound);
            sandbox.convert("").exits(0).says("16 hands");
        }
    }
}

#[test]
fn a_damaged_header_in_a_tar_costs_that_member() {
    let files = records(0);
    for lost in [0, 5] {
        let mut bytes = packing::tar(&files);
        let header = position(&bytes, &files[lost].0);
        bytes[header] ^= 1;
        let sandbox = converted("in/x.tar", &bytes);
        assert_eq!((errors(&sandbox), sandbox.csv("index").len()), (vec!["in/x.tar bad-archive".into()], 15));
        assert!(message(&sandbox, "bad-archive").contains(&format!("header at byte {header},")));
    }
}

#[test]
fn a_cut_archive_is_one_error_and_stops_pruning() {
    for (ending, pack) in KINDS {
        let (sandbox, path, bytes) = (Sandbox::new(), format!("in/x.{ending}"), pack(&records(0)));
        sandbox.write(&path, &bytes);
        sandbox.convert("").exits(0);
        let before = crate::support::converted_files(sandbox.out());
        for length in [0, 3, bytes.len() / 2] {
            sandbox.write(&path, &bytes[..length]);
            sandbox.convert("").exits(1);
            assert_eq!(errors(&sandbox), [format!("{path} bad-archive")]);
            assert!(message(&sandbox, "bad-archive").ends_with("download it again"));
            sandbox.convert("--prune").exits(2).says(&format!("cannot read {path}"));
        }
        assert_same(&crate::support::converted_files(sandbox.out()), &before);
    }
}

#[test]
fn a_cut_tar_keeps_its_whole_members() {
    let files = records(0);
    let bytes = packing::tar(&files);
    // Between two members, in a header, and in a member's bytes.
    for further in [0, 200, 700] {
        let cut = &bytes[..position(&bytes, &files[5].0) + further];
        let packed = gzip(cut);
        for (path, bytes) in [("in/x.tar", cut), ("in/x.tgz", &packed[..packed.len() - 8])] {
            let sandbox = converted(path, bytes);
            assert_eq!(
                (errors(&sandbox), sandbox.csv("index").len()),
                (vec![format!("{path} bad-archive")], 5)
            );
            assert!(message(&sandbox, "bad-archive").contains("is cut off"));
        }
    }
}

#[test]
fn nothing_of_a_tar_with_a_wrong_checksum_is_used() {
    let mut bytes = gzip(&packing::tar(&records(0)));
    *bytes.iter_mut().nth_back(6).unwrap() ^= 1;
    let sandbox = converted("in/x.tar.gz", &bytes);
    assert_eq!((errors(&sandbox), sandbox.csv("index").len()), (vec!["in/x.tar.gz bad-archive".into()], 0));
}

#[test]
fn what_cannot_be_opened_says_what_to_do() {
    let encrypted = zip::unstable::write::FileOptionsExt::with_deprecated_encryption(
        zip::write::FullFileOptions::default(),
        b"secret",
    )
    .unwrap();
    let zip = packing::zip(&records(0));
    for (path, bytes, member, words) in [
        ("in/x.zip", packing::zip_with(&records(0), encrypted), "", "with its password"),
        ("in/x.zip", packing::zip(&[("2020.zip", &zip)]), "/2020.zip", "unpack the outer one"),
        ("in/x.tar", packing::tar(&[("2020.tar.gz", "")]), "/2020.tar.gz", "unpack the outer one"),
        ("in/x.rar", b"Rar!\x1A\x07\x01\0".into(), "", "a RAR archive; unpack it"),
        ("in/x.zip", b"7z\xBC\xAF\x27\x1C".into(), "", "a 7z archive; unpack it"),
        ("in/x.tar.xz", b"\xFD7zXZ\0".into(), "", "an xz file; unpack it"),
        ("in/x.z01", b"PK\x07\x08".into(), "", "split into parts; unpack it"),
    ] {
        let sandbox = converted(path, &bytes);
        assert_eq!(errors(&sandbox), [format!("{path}{member} unsupported-archive")]);
        assert!(message(&sandbox, "unsupported-archive").contains(words), "{words}");
    }
}

#[test]
fn a_member_that_unpacks_without_end_costs_only_itself() {
    let files = [vec![("bomb.json".into(), vec![b' '; 80 << 20])], records(0)].concat();
    for (path, bytes) in
        [("in/x.zip", packing::zip(&files)), ("in/x.tar.zst", packing::zstd(&packing::tar(&files)))]
    {
        let sandbox = converted(path, &bytes);
        assert_eq!(
            (errors(&sandbox), sandbox.csv("index").len()),
            (vec![format!("{path}/bomb.json too-large")], 16)
        );
    }
}

#[test]
fn a_zip_is_held_to_the_sizes_and_places_that_it_states() {
    let files = &records(0)[..2];
    let sound = packing::zip(files);
    let last_record = memchr::memmem::rfind(&sound, b"PK\x01\x02").unwrap();
    // Its unpacked size, both too small and too large, and the offset of its header.
    for (field, value) in [(24, 100u32), (24, 100_000), (42, 1)] {
        let mut bytes = sound.clone();
        bytes[last_record + field..][..4].copy_from_slice(&value.to_le_bytes());
        let sandbox = converted("in/x.zip", &bytes);
        assert_eq!(errors(&sandbox), [format!("in/x.zip/{} bad-archive", files[1].0)]);
    }
}

#[test]
fn a_tar_with_an_endless_member_or_name_is_refused() {
    for (kind, size) in [(EntryType::Regular, 1 << 40), (EntryType::GNULongName, 1 << 30)] {
        let bytes =
            [packing::tar_header(b"x.json", kind, size).as_bytes(), &vec![b'a'; 4 << 20][..]].concat();
        assert_eq!(errors(&converted("in/x.tar.zst", &packing::zstd(&bytes))), ["in/x.tar.zst too-large"]);
    }
}

#[test]
fn no_damage_to_an_archive_ends_a_run_or_changes_a_hand() {
    let (sandbox, files, mut rng) = (Sandbox::new(), records(0)[..2].to_vec(), fastrand::Rng::with_seed(1));
    let links = |path: &std::path::Path| {
        let mut links = Vec::new();
        let mut note = |found: paipu::batch::Found| {
            if let paipu::batch::Found::Link(_, link) = found {
                links.push(link.to_owned());
            }
            Ok(())
        };
        match paipu::batch::links(&[path], &Default::default(), &mut note, &paipu::batch::Silent) {
            Ok(_) | Err(paipu::batch::Error::NothingToRead(_)) => links,
            Err(error) => panic!("{error}"),
        }
    };
    // These are the kinds that always have a checksum.
    for (ending, pack) in [KINDS[0], KINDS[2], KINDS[4]] {
        let (path, sound) = (sandbox.path(format!("x.{ending}")), pack(&files));
        sandbox.write(&path, &sound);
        let expected = links(&path);
        assert_eq!(expected.len(), 2);
        for _ in 0..150 {
            // Half of the changes are near the end, where a zip has its directory.
            let (mut bytes, start) = (sound.clone(), if rng.bool() { sound.len() - 150 } else { 0 });
            bytes[rng.usize(start..sound.len())] = rng.u8(..);
            sandbox.write(&path, &bytes);
            assert!(links(&path).iter().all(|link| expected.contains(link)), "{ending}");
        }
    }
}

#[test]
fn no_archive_in_a_folder_is_passed_over_for_its_name() {
    let tar = packing::tar(&records(0));
    for (name, bytes) in [("x.tar (1).gz", gzip(&tar)), ("x.tar.zstd", packing::zstd(&tar))] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("in/{name}"), bytes);
        sandbox.convert("").exits(0).says("16 hands");
    }
    for name in ["in/x.lzh", "in/x.tar.lz4", "in/x.tar.gz.001"] {
        assert_eq!(errors(&converted(name, b"packed")), [format!("{name} unsupported-archive")]);
    }
    let split = converted("in/x.z01", b"the first part");
    split.write("in/x.zip", packing::zip(&records(0)));
    assert!(split.run("check in/x.zip").exits(1).stdout.contains("split into parts"));
}
