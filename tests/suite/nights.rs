//! Seeded sequences of nights. Each changes the archive, and converts it into two output folders: once
//! undisturbed, and once with stops on the way. `PAIPU_NIGHT_SEEDS` sets how many sequences there are.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use paipu::batch::{ConvertOptions, Error, Report, Silent, check};
use paipu::{Emit, Output};
use serde_json::Value;

use crate::packing;
use crate::support::{
    Sandbox, Tree, assert_same, convert_until, converted_files, copy_folder, folders, game, lines, tree,
};

const NIGHTS: usize = 12;

/// The first hands of a few games, in each shape that gives a game its name in another way.
fn documents() -> Vec<Vec<Value>> {
    let as_log = |record: &Value| crate::support::output(&crate::support::convert(record), Output::Hands);
    let shaped = |number| {
        let shape = |record: &Value| match number % 3 {
            0 => record.clone(),
            1 => record["step"].clone(),
            _ => as_log(record),
        };
        game(number)[..6].iter().map(shape).collect()
    };
    (0..6).map(shaped).collect()
}

struct Archive<'a> {
    sandbox: &'a Sandbox,
    documents: &'a [Vec<Value>],
    rng: Rng,
    /// The folders that are given as inputs.
    inputs: [PathBuf; 2],
    /// The members of each input's archive of each kind.
    packed: BTreeMap<(usize, usize), packing::Files>,
}

impl Archive<'_> {
    /// There are few names, so that games often want the same.
    fn some_path(&mut self) -> PathBuf {
        let name = ["all.jsonl", "x.json", "x.jsonl", "x-E.json", "x/all.jsonl"][self.rng.usize(..5)];
        let path = self.inputs[self.rng.usize(..2)].join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn some_lines(&mut self) -> Vec<u8> {
        let (game, first) = (&self.documents[self.rng.usize(..self.documents.len())], self.rng.usize(..6));
        lines(&game[first..self.rng.usize(first + 1..=6)]).into()
    }

    /// Makes an archive anew with one member more or less, or cuts it off, or unpacks it.
    fn change_packed(&mut self) {
        let (input, kind) = (self.rng.usize(..2), self.rng.usize(..packing::KINDS.len()));
        let (ending, pack) = packing::KINDS[kind];
        let (path, lines) = (self.inputs[input].join(format!("pack.{ending}")), self.some_lines());
        let name = ["x.json", "all.jsonl", "x/all.jsonl", "a.json"][self.rng.usize(..4)];
        let members = self.packed.entry((input, kind)).or_default();
        match self.rng.usize(..8) {
            0 => members.retain(|(member, _)| member != name),
            1 => {
                let old = fs::read(&path).unwrap_or_default();
                return fs::write(path, &old[..self.rng.usize(..=old.len())]).unwrap();
            }
            2 => {
                members
                    .drain(..)
                    .for_each(|(name, bytes)| self.sandbox.write(self.inputs[input].join(name), bytes));
                _ = fs::remove_file(path);
                return;
            }
            _ => match members.iter_mut().find(|(member, _)| member == name) {
                Some((_, bytes)) => bytes.extend(lines),
                None => members.push((name.into(), lines)),
            },
        }
        fs::write(path, pack(members)).unwrap();
    }

    /// Adds, fills, replaces or removes a row, in place.
    fn change_database(&mut self) {
        let (input, id) = (self.rng.usize(..2), ["x", "all", "y"][self.rng.usize(..3)]);
        let database = packing::Database::open(&self.inputs[input].join("logs.db"), input == 0);
        match self.rng.usize(..6) {
            0 => database.remove(id),
            1 => database.put(id, None),
            _ => database.put(id, Some(&crate::support::gzip(&self.some_lines()))),
        }
    }

    fn change(&mut self) {
        match self.rng.usize(..6) {
            0..=1 => self.change_packed(),
            2 => self.change_database(),
            _ => self.change_file(),
        }
    }

    fn change_file(&mut self) {
        let path = self.some_path();
        let old = fs::read(&path).unwrap_or_default();
        match self.rng.usize(..10) {
            0..=1 => fs::write(path, self.some_lines()).unwrap(),
            2..=4 => fs::write(path, [old, self.some_lines()].concat()).unwrap(),
            5 => {
                let lines = old.split_inclusive(|&byte| byte == b'\n').skip(self.rng.usize(1..4));
                fs::write(path, lines.collect::<Vec<_>>().concat()).unwrap();
            }
            6 => fs::write(path, [&old[..self.rng.usize(..=old.len())], b"\n"].concat()).unwrap(),
            7 => _ = fs::remove_file(path),
            8 => _ = fs::rename(path, self.some_path()),
            _ => {
                let moved = self.sandbox.path(format!("input-{}", self.rng.u32(..)));
                fs::rename(std::mem::replace(&mut self.inputs[self.rng.usize(..2)], moved.clone()), moved)
                    .unwrap();
            }
        }
    }

    fn options(&mut self) -> ConvertOptions {
        let mut options = ConvertOptions::default();
        if self.rng.usize(..4) == 0 {
            let always = Output::ALL[self.rng.usize(..4)];
            options.emit =
                Output::ALL.into_iter().filter(|&kind| kind == always || self.rng.bool()).collect::<Emit>();
        }
        (options.prune, options.force) = (self.rng.usize(..5) == 0, self.rng.usize(..10) == 0);
        options
    }
}

/// Each kind's hands, by their deals, read without any of paipu's code.
fn hands(out: &Tree) -> BTreeSet<(String, String)> {
    let mut found = BTreeSet::new();
    for (path, bytes) in converted_files(out.clone()) {
        let kind = path.split('/').next().unwrap();
        for value in serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>().map_while(Result::ok) {
            let logged = value["log"].as_array().into_iter().flatten().map(|hand| &hand[4]);
            found.extend(logged.chain(value.get("tehais")).map(|deal| (kind.to_owned(), deal.to_string())));
        }
    }
    found
}

/// Adds a note to one file, in both folders, and returns the file's new content.
fn edit_output(rng: &mut Rng, outs: [&Path; 2], night: usize) -> Option<Vec<u8>> {
    let (path, bytes) = rng.choice(converted_files(outs[0].exists().then(|| tree(outs[0]))?))?;
    let edited = [bytes, format!(" note {night}").into()].concat();
    outs.iter().for_each(|out| fs::write(out.join(&path), &edited).unwrap());
    Some(edited)
}

fn run_nights(seed: u64, documents: &[Vec<Value>]) {
    let sandbox = Sandbox::new();
    let inputs = ["a", "b"].map(|name| sandbox.path(name));
    inputs.iter().for_each(|input| sandbox.write(input.join("notes.txt"), "no record"));
    let mut archive =
        Archive { sandbox: &sandbox, documents, rng: Rng::with_seed(seed), inputs, packed: BTreeMap::new() };
    let [calm, stopped, abandoned] = ["calm", "stopped", "abandoned"].map(|name| sandbox.path(name));
    let mut before = Tree::new();
    for night in 0..NIGHTS {
        (0..archive.rng.usize(1..5)).for_each(|_| archive.change());
        let (mut options, inputs, mut rng) = (archive.options(), archive.inputs.clone(), archive.rng.fork());
        let edited = (rng.usize(..4) == 0).then(|| edit_output(&mut rng, [&calm, &stopped], night)).flatten();
        let context = format!("seed {seed}, night {night}, {options:?}");
        println!("{context}");

        // On some nights, records come through a pipe as well.
        let piped = (rng.usize(..4) == 0).then(|| archive.some_lines());
        let convert = |step, out: &Path, options: &ConvertOptions| {
            let pipe = piped.as_ref().map(|bytes| packing::pipe(&sandbox.path("pipe"), bytes));
            convert_until(step, &inputs.iter().cloned().chain(pipe).collect::<Vec<_>>(), out, options)
        };
        let (summary, steps) = loop {
            match convert(usize::MAX, &calm, &options) {
                (Err(Error::UnsafePrune(archive)), _) => fs::remove_file(archive).unwrap(),
                // An input that was both moved and changed has to be forgotten first.
                (Err(Error::MissingInput(input)), _) => options.forget.push(input),
                (result, steps) => break (result.unwrap(), steps),
            }
        };
        let after = tree(&calm);
        assert!(options.prune || hands(&before).is_subset(&hands(&after)), "a hand is lost: {context}");
        let put_aside: Vec<_> = summary.put_aside.iter().map(|path| fs::read(path).unwrap()).collect();
        assert!(
            edited.is_none_or(|edit| after.values().chain(&put_aside).any(|file| *file == edit)),
            "{context}"
        );
        assert!(put_aside.iter().all(|file| String::from_utf8_lossy(file).contains(" note ")), "{context}");
        assert_index_is_true(&sandbox, &after);
        // What the rerun took from its caches is what reading everything again gives.
        if summary.remembered_inputs.is_empty() && piped.is_none() {
            let fresh = check(&inputs, Report::Csv(&mut std::io::sink()), None, &Silent).unwrap();
            assert_eq!((fresh.hands, fresh.files), (summary.hands, summary.files), "{context}");
        }

        // The later steps are the ones that write.
        for _ in 0..2 {
            let _ = convert(rng.usize(steps / 2..steps), &stopped, &options);
        }
        // Should all inputs vanish after a stop, what was there before the night must still be there.
        copy_folder(&stopped, &abandoned);
        if !options.prune && abandoned.exists() && put_aside.is_empty() {
            sandbox.write("nothing/notes.txt", "no record");
            let mut elsewhere = options.clone();
            inputs.iter().for_each(|input| fs::rename(input, input.with_extension("away")).unwrap());
            elsewhere.forget.clear();
            convert_until(usize::MAX, &[sandbox.path("nothing")], &abandoned, &elsewhere).0.unwrap();
            inputs.iter().for_each(|input| fs::rename(input.with_extension("away"), input).unwrap());
            assert!(hands(&before).is_subset(&hands(&tree(&abandoned))), "a stop cost a hand: {context}");
        }
        convert(usize::MAX, &stopped, &options).0.unwrap();
        assert_same(&tree(&stopped), &after);
        assert_eq!(folders(&stopped), folders(&calm), "{context}");
        before = after;
    }
}

/// No two games share a name's files, and each file that the index names is there.
fn assert_index_is_true(sandbox: &Sandbox, out: &Tree) {
    let mut owners = BTreeMap::new();
    for row in crate::support::read_csv(&sandbox.read("calm/index.csv")) {
        for path in ["hand_file", "game_file", "review_file"].map(|column| row[column].clone()) {
            assert!(path.is_empty() || out.contains_key(&path), "{path}");
            assert!(path.is_empty() || *owners.entry(path).or_insert(row["game"].clone()) == row["game"]);
        }
    }
}

#[test]
fn no_hand_is_lost_and_a_stopped_run_ends_as_an_undisturbed_one() {
    let seeds = std::env::var("PAIPU_NIGHT_SEEDS").map_or(16, |count| count.parse().unwrap());
    let documents = documents();
    // In sequence 90, two games that want one name have a hand in common.
    (0..seeds).chain([90]).for_each(|seed| run_nights(seed, &documents));
}
