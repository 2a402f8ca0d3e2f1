//! The commands: exit status, messages, names and CSVs.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_same, fixture, fixture_json, game, gzip, read_csv, text, tree};

#[test]
fn the_sample_archive_converts_without_errors() {
    let sandbox = Sandbox::new();
    let run = Run::from(sandbox.command(["convert", "-o", "out"]).arg(fixture("record")).output().unwrap());
    assert_eq!(
        run.exits(0).says("Converted 32 hands in 2 games from 32 files").says("report.csv").stdout,
        ""
    );
    let out = sandbox.out();
    let count = |folder| out.keys().filter(|path| path.starts_with(folder)).count();
    assert_eq!(["games/", "hands/", "review/", "mjai/"].map(count), [8, 32, 8, 0]);
    let header = |name: &str| String::from_utf8_lossy(&out[name]).lines().next().unwrap().to_owned();
    assert_eq!(header("report.csv"), "\u{FEFF}file,record,game,hand,severity,code,location,message");
    assert_eq!(
        header("index.csv"),
        "\u{FEFF}file,record,game,hand,name0,name1,name2,name3,hand_file,game_file,review_file,review_cut,\
         date,title,winner,discarder,fan,fan_names,delta0,delta1,delta2,delta3"
    );
    for (row, column) in sandbox
        .csv("index")
        .iter()
        .flat_map(|row| ["hand_file", "game_file", "review_file"].map(|column| (row, column)))
    {
        let log: Value = serde_json::from_slice(&out[&row[column]]).unwrap();
        assert_eq!(log["name"], json!([row["name0"], row["name1"], row["name2"], row["name3"]]));
    }
}

#[test]
fn a_mixed_archive_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for (number, record) in (0..6).flat_map(game).enumerate() {
        sandbox.write(format!("in/{}/{}.JSON", number % 7, text(&record["id"])), record.to_string());
    }
    tree(&fixture("")).iter().for_each(|(path, bytes)| sandbox.write(format!("in/{path}"), bytes));
    sandbox.write("in/.git/x.json", "hidden");
    sandbox.write("in/cover.png", "ignored");
    let before = tree(&sandbox.path("in"));
    sandbox.convert("-j 1 --emit games,hands,review,mjai").exits(1).says("1 other file ignored");
    assert_same(&sandbox.fresh("-j 8 --emit games,hands,review,mjai"), &sandbox.out());
    assert_same(&tree(&sandbox.path("in")), &before);
    let listed: std::collections::BTreeSet<_> = [sandbox.csv("index"), sandbox.csv("report")]
        .concat()
        .iter()
        .map(|row| row["file"].clone())
        .collect();
    assert_eq!(listed.len(), before.len() - 2);
}

#[test]
fn a_run_that_cannot_start_says_why_and_writes_nothing() {
    let sandbox = Sandbox::with(&game(0)[..1]);
    sandbox.write("empty/readme.md", "");
    sandbox.write("mine/notes.md", "mine");
    sandbox.run("convert in nowhere -o out").exits(2).says("nowhere does not exist");
    sandbox.run("convert empty -o out").exits(2).says("holds nothing to read");
    sandbox.run("convert in -o mine").exits(2).says("not empty");
    sandbox.run("convert in -o out --emit everything").exits(2).says("games, hands, review, mjai");
    assert!(!sandbox.path("out").exists() && !sandbox.path("mine/.paipu").exists());
    sandbox.convert("").exits(0);
    sandbox.run("convert out/games -o out").exits(2).says("lies in the output folder");
}

#[test]
fn an_output_folder_within_the_input_is_passed_over() {
    let sandbox = Sandbox::with(&game(0));
    for _ in 0..2 {
        sandbox.run("convert in in/. -o in/out").exits(0).says("16 hands in 1 game from 16 files");
    }
}

#[test]
fn older_output_folders_are_passed_over_unless_they_are_named() {
    let sandbox = Sandbox::with(&game(0));
    for out in ["out", "out2", "out", "out2"] {
        sandbox.run(&format!("convert . -o {out}")).exits(0).says("16 hands in 1 game from 16 files");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("out/games", sandbox.path("z")).unwrap();
    sandbox
        .run("check .")
        .exits(0)
        .says("Checked 16 hands")
        .says("Passed over output folders: .")
        .says("out2");
    sandbox.run("check out").exits(0).says("from 24 files");
}

#[test]
fn a_report_replaces_only_a_report_or_an_empty_file() {
    let sandbox = Sandbox::new();
    ["in/a.json", "in/b.json"]
        .iter()
        .zip(game(0))
        .for_each(|(path, record)| sandbox.write(path, record.to_string()));
    let before = tree(&sandbox.path("in"));
    sandbox.run("check --report in/a.json in/b.json").exits(2).says("in/a.json, which is no earlier report");
    assert_same(&tree(&sandbox.path("in")), &before);
    sandbox.write("r.csv", "");
    for _ in 0..2 {
        sandbox.run("check in --report r.csv").exits(0);
    }
    assert_eq!(sandbox.run("check in --report -").exits(0).stdout.as_bytes(), sandbox.read("r.csv"));
    #[cfg(unix)]
    assert_eq!(
        sandbox.run("check in --report /dev/stdout").exits(0).stdout.as_bytes(),
        sandbox.read("r.csv")
    );
}

#[test]
fn a_named_file_is_read_whatever_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("download", fixture_json("tenhou/ron.json").to_string());
    sandbox.run("convert download -o out").exits(0);
    assert_eq!(sandbox.csv("index")[0]["game_file"], "games/download.json");
}

#[test]
fn a_folder_that_a_file_manager_has_shown_is_still_empty() {
    let sandbox = Sandbox::with(&game(0)[..1]);
    sandbox.write("out/.DS_Store", "Bud1");
    sandbox.convert("").exits(0);
}

#[test]
fn names_that_differ_only_in_unicode_normalisation_stay_apart() {
    let [xml, json] = ["tenhou/game.xml", "tenhou/ron.json"].map(|path| fs::read(fixture(path)).unwrap());
    let conversion = paipu::convert_files(
        &[("\u{304C}.xml", xml), ("\u{304B}\u{3099}.json", json)],
        paipu::Emit::default(),
    );
    let paths = crate::support::paths(&conversion, paipu::Output::Games);
    assert!(
        paths[0] == "games/\u{304B}\u{3099}.json" && paths[1].starts_with("games/\u{304C}-"),
        "{paths:?}"
    );
}

#[test]
fn files_in_memory_give_what_a_folder_of_them_gives() {
    let (sandbox, mut files) = (Sandbox::new(), Vec::from_iter(tree(&fixture(""))));
    files.retain(|(path, _)| !path.ends_with(".md"));
    files.iter().for_each(|(path, bytes)| sandbox.write(format!("in/{path}"), bytes));
    sandbox.convert("").exits(1);
    files.reverse();
    let conversion = paipu::convert_files(&files, paipu::Emit::default());
    assert_eq!(conversion.report.len(), sandbox.csv("report").len());
    let made = conversion.files.into_iter().map(|file| (file.path, file.bytes)).collect();
    assert_same(&made, &crate::support::converted_files(sandbox.out()));
}

#[test]
fn the_first_in_path_order_is_kept() {
    let (sandbox, records) = (Sandbox::new(), game(0));
    let mut impostor = game(1).remove(0);
    impostor["id"] = records[0]["id"].clone();
    sandbox.write("in/b/copy.json.gz", gzip(format!("{:#}", records[0]).as_bytes()));
    sandbox.write("in/a/first.json", records[0].to_string());
    sandbox.write("in/c/renamed.json", records[0]["step"].to_string());
    sandbox.write("in/a-b/other.json", impostor.to_string());
    sandbox.convert("").exits(1);
    let files = |rows: Vec<crate::support::Row>| {
        rows.iter().map(|row| row["file"].replace('\\', "/")).collect::<Vec<_>>()
    };
    assert_eq!(files(sandbox.csv("index")), ["in/a/first.json"]);
    assert_eq!(files(sandbox.rows("id-conflict")), ["in/a-b/other.json"]);
    assert_eq!(files(sandbox.rows("duplicate")), ["in/b/copy.json.gz", "in/c/renamed.json"]);
}

#[test]
fn files_of_one_name_in_two_folders_claim_no_common_ids() {
    let sandbox = Sandbox::new();
    for day in 0..2 {
        let steps: Vec<_> = game(day).iter().map(|record| record["step"].clone()).collect();
        sandbox.write(format!("in/{day}/steps.jsonl"), crate::support::lines(&steps));
    }
    sandbox.convert("").exits(0).says("32 hands in 2 games");
}

#[test]
fn no_two_games_share_a_path_and_none_escapes() {
    let sandbox = Sandbox::new();
    let ids = ["../../x", "/x", "CON", "abc", "ABC", "x/y", "x_y", &"長".repeat(300)].map(str::to_owned);
    for (number, id) in ids.iter().enumerate() {
        let mut record = game(number as u64).remove(0);
        record["belongs"] = id.as_str().into();
        sandbox.write(format!("in/{number}.json"), record.to_string());
    }
    let (xml, json) = (
        fs::read_to_string(fixture("tenhou/game.xml")).unwrap(),
        fixture_json("tenhou/ron.json").to_string(),
    );
    ["in/a/x.xml", "in/b/x.xml", "more/a/x.xml", "in/a.xml", "in/abc-E.xml", "in/a.json/x.xml"]
        .iter()
        .for_each(|path| sandbox.write(path, xml.replacen("n0=\"", &format!("n0=\"{path}"), 1)));
    sandbox.write("in/a/x.json", json);
    sandbox.run("convert more in -o deep/er/out").exits(0);

    let index = read_csv(&sandbox.read("deep/er/out/index.csv"));
    let containers: std::collections::BTreeMap<_, _> =
        index.iter().map(|row| (row["game_file"].to_lowercase(), &row["file"])).collect();
    assert_eq!(containers.len(), ids.len() + 7);
    assert!(
        containers["games/a/x.json"].ends_with("x.json")
            && containers["games/abc-e.json"].ends_with("3.json")
    );
    let written = tree(&sandbox.path("deep"));
    assert_eq!(written.len(), 2 + index.len() + 2 * containers.len());
    assert!(written.keys().all(|path| path.starts_with("er/out/") && !path.contains("/CON")));
}

#[test]
fn text_from_records_is_no_formula_and_no_terminal_command() {
    let (sandbox, mut log) = (Sandbox::new(), fixture_json("broken/furiten.json"));
    log["name"] = json!(["=1+1\u{1b}[2J", "@x", "-\",\n", "plain"]);
    sandbox.write("in/+x.json", log.to_string());
    sandbox.convert("").exits(0);
    let row = &sandbox.csv("index")[0];
    assert_eq!(
        ["name0", "name1", "name2", "name3", "game"].map(|column| &row[column][..]),
        ["'=1+1\u{1b}[2J", "'@x", "'-\",\n", "plain", "'+x"]
    );
    assert!(sandbox.csv("report")[0]["message"].starts_with("'=1+1"));
    assert!(!sandbox.run("check in").exits(0).stdout.contains('\u{1b}'));
}

#[test]
fn check_names_file_hand_turn_player_and_tiles() {
    let sandbox = Sandbox::new();
    sandbox.write("x.json", fixture_json("tenhou/ron.json").to_string().replace("[28],[21]", "[28],[39]"));
    let run = sandbox.run("check x.json").exits(1).says("1 error");
    assert!(run.stdout.starts_with("error[not-held] x.json, hand E1, log[0][9][0]\n    turn 1: B discards 9s, but has no 9s for it in 1478p147s East"));
    sandbox.run("check x.json --report r.csv -q").exits(1);
    assert_eq!(read_csv(&sandbox.read("r.csv")).len(), 1);
    sandbox.run("check . --report x.json").exits(2).says("would overwrite an input");
}

#[test]
fn url_prints_a_link_for_each_hand_of_any_format() {
    let sandbox = Sandbox::new();
    sandbox.write("x.jsonl", crate::support::lines(&game(0)));
    sandbox.write("x.mjlog", gzip(&fs::read(fixture("tenhou/game.xml")).unwrap()));
    let all = sandbox.run("url x.jsonl").exits(0).stdout;
    let one = sandbox.run("url x.jsonl --hand E2 --editor").exits(0).stdout;
    assert_eq!(
        (all.lines().count(), one.trim().replace("/6/", "/5/")),
        (16, all.lines().nth(1).unwrap().to_owned())
    );
    assert_eq!(sandbox.run("url x.mjlog --hand E1.1").exits(0).stdout.lines().count(), 1);
    sandbox.run("url x.mjlog --hand W1").exits(2).says("has no hand W1, but E1, E1.1");
    sandbox.run("url nowhere.json").exits(2).says("nowhere.json");
}

#[test]
fn explain_gives_one_code_or_lists_all() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("explain").exits(0).stdout.lines().count(), paipu::Code::ALL.len());
    assert!(sandbox.run("explain furiten").exits(0).stdout.contains("Consequence: Mortal stops if"));
    sandbox.run("explain nonsense").exits(2).says("no such code");
    assert!(sandbox.run("completions bash").exits(0).stdout.contains("--prune"));
}

#[test]
fn synth_is_seeded_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("synth -o in --games 2 --seed 3").exits(0);
    let written = tree(&sandbox.path("in"));
    assert_same(&written, &tree(&fixture("record")));
    sandbox.write(format!("in/{}", written.keys().next().unwrap()), "mine");
    sandbox.run("synth -o in --games 2 --seed 3").exits(2).says("already exists");
}

#[test]
fn bench_reports_each_stage_and_cleans_up() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("bench --hands 32 -j 2 --runs 1 --json".split(' '))
        .env("TMPDIR", sandbox.path(""))
        .output()
        .unwrap();
    let bench: Value = serde_json::from_str(&Run::from(output).exits(0).stdout).unwrap();
    assert_eq!(
        (&bench["hands"], &bench["results"][0]["threads"], &bench["results"][1]["threads"]),
        (&json!(32), &json!(1), &json!(2))
    );
    assert!(
        ["convert", "zip", "check", "read", "parse", "replay", "write"]
            .iter()
            .all(|stage| bench["results"][1][stage]["seconds"].is_f64())
    );
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (sandbox, (reader, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(Run::from(sandbox.command(["explain"]).stdout(writer).output().unwrap()).exits(0).stderr, "");
}
