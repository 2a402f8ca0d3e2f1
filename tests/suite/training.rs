//! `--emit training`.

use std::io::Read;

use serde_json::{Value, json};

use crate::riichi_game::whole_game;
use crate::support::{Sandbox, assert_same, game};

fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut events = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut events).unwrap();
    events
}

#[test]
fn only_whole_hanchan_of_four_are_written_and_the_others_are_counted() {
    let sandbox = Sandbox::with(&game(0));
    let add = |name: &str, change: &dyn Fn(&mut Value)| {
        let mut log = whole_game();
        log["title"] = json!([name, ""]);
        change(&mut log);
        sandbox.write(format!("in/{name}.json"), log.to_string());
    };
    add("2020/whole", &|_| ());
    add("east", &|log| log["rule"]["disp"] = "般東喰赤".into());
    add("late-start", &|log| _ = log["log"].as_array_mut().unwrap().remove(0));
    add("gap", &|log| _ = log["log"].as_array_mut().unwrap().remove(2));
    add("early-end", &|log| _ = log["log"].as_array_mut().unwrap().pop());
    add("no-indicator", &|log| log["log"][1][2] = json!([]));
    for _ in 0..2 {
        let run = sandbox.convert("--emit training,mjai").exits(0);
        run.says("Training data leaves out 6 games: Chinese Official 1, East-only 1, unfinished 3, against Mortal's rules 1");
    }
    let out = sandbox.out();
    assert_eq!(
        out.keys().filter(|path| path.starts_with("training/")).collect::<Vec<_>>(),
        ["training/2020/whole.json.gz"]
    );
    assert_eq!(unpacked(&out["training/2020/whole.json.gz"]), out["mjai/2020/whole.jsonl"]);
    assert_eq!(
        sandbox.fresh("--emit training")["training/2020/whole.json.gz"],
        out["training/2020/whole.json.gz"]
    );

    std::fs::remove_dir_all(sandbox.path("in/2020")).unwrap();
    sandbox.convert("--emit training,mjai --prune").exits(0).says("Removed 2 outputs");
    assert_same(&sandbox.out(), &sandbox.fresh("--emit training,mjai"));
}
