//! gzip and bzip2 give the same, and their damage costs the same.

use paipu::{Conversion, Emit, convert_bytes, read_records};

use crate::support::{Sandbox, bzip2, codes, game, gzip, lines};

type Compress = fn(&[u8]) -> Vec<u8>;

/// Each with its code, and how far before the end its checksum stands.
const COMPRESSIONS: [(Compress, &str, usize); 2] = [(gzip, "bad-gzip", 6), (bzip2, "bad-bzip2", 3)];

fn unpack(bytes: &[u8]) -> Conversion {
    convert_bytes("x.jsonl", bytes, Emit::default())
}

/// Several blocks of text.
fn twenty_games() -> String {
    (0..20).map(|number| lines(&game(number))).collect()
}

#[test]
fn members_layers_and_padding_change_nothing() {
    let text = lines(&game(0));
    let (clean, (head, tail)) = (unpack(text.as_bytes()), text.as_bytes().split_at(5000));
    for (compress, ..) in COMPRESSIONS {
        let whole = compress(text.as_bytes());
        for bytes in [
            [&whole[..], &[0; 100_000]].concat(),
            [compress(head), compress(b""), vec![0; 3], compress(tail)].concat(),
            gzip(&whole),
            bzip2(&whole),
            whole,
        ] {
            assert!(unpack(&bytes) == clean);
        }
    }
}

#[test]
fn a_stream_that_is_cut_off_or_followed_by_text_keeps_its_whole_documents() {
    let text = twenty_games();
    let array = format!("[{}]", text.trim_end().replace('\n', ","));
    for (compress, code, _) in COMPRESSIONS {
        for text in [&text, &array] {
            let bytes = compress(text.as_bytes());
            let cut = unpack(&bytes[..bytes.len() / 2]);
            assert!(codes(&cut).contains(&code) && !codes(&cut).contains(&"truncated"));
            assert!((100..200).contains(&cut.index.len()));
            let followed = unpack(&[&bytes[..], b"<!-- 0.2 s -->"].concat());
            assert!(codes(&followed).contains(&code) && followed.index.len() == 320);
        }
    }
}

#[test]
fn nothing_from_a_stream_with_a_wrong_checksum_is_written() {
    for (compress, code, checksum) in COMPRESSIONS {
        for text in [lines(&game(0)), twenty_games(), twenty_games().repeat(6)] {
            let mut bytes = compress(text.as_bytes());
            let at = bytes.len() - checksum;
            bytes[at] ^= 1;
            assert_eq!(
                read_records("x", &bytes[..]).map(|record| record.hands.len()).collect::<Vec<_>>(),
                [0]
            );

            let sandbox = Sandbox::new();
            sandbox.write("in/a.jsonl", lines(&game(30)));
            sandbox.write("in/b.jsonl.BZ2", &bytes);
            sandbox.write("in/c.jsonl", lines(&game(31)));
            for _ in 0..2 {
                sandbox.convert("--emit games").exits(1).says("32 hands in 2 games");
                assert_eq!(sandbox.rows(code).len(), 1);
            }
        }
    }
}

#[test]
fn a_small_stream_that_unpacks_without_end_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.gz", gzip(&gzip(&[b' '; 1 << 20]).repeat(1000)));
    sandbox.write("in/b.bz2", bzip2(&[0; 1 << 20]).repeat(1000));
    sandbox.write("in/c.jsonl", lines(&game(0)));
    sandbox.convert("").exits(1).says("16 hands in 1 game");
    assert_eq!(sandbox.rows("too-large").len(), 2);
    assert_eq!(codes(&unpack(&gzip(&gzip(b"").repeat(20_000)))), ["too-large"]);
}

#[test]
fn nothing_is_made_of_the_zeros_that_end_an_unfinished_download() {
    let whole = gzip(&crate::packing::mjlog());
    for downloaded in (50..whole.len() - 8).step_by(7) {
        let mut bytes = whole[..downloaded].to_vec();
        bytes.resize(whole.len(), 0);
        let conversion = unpack(&bytes);
        assert_eq!((codes(&conversion), conversion.index.len()), (vec!["bad-gzip"], 0), "{downloaded}");
    }
}
