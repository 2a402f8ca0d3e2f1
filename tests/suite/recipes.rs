//! The recipes of the README and of the quick start in Chinese, run as they stand.

use std::path::Path;

use crate::riichi_game::whole_game;
use crate::support::{Sandbox, copy_folder, fixture};

/// Runs each line of the `sh` blocks under that heading, in a folder with what the recipes speak of.
fn run_recipes(page: &str, heading: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(&fixture("record"), &sandbox.path("data/record"));
    sandbox.write("exports/game.json", whole_game().to_string());
    sandbox.write("logs/game.json", whole_game().to_string());
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let section = text.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let blocks = section.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    for line in blocks.flat_map(str::lines).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        sandbox.run(line.strip_prefix("paipu ").unwrap()).exits(0);
    }
    sandbox
}

#[test]
fn the_readmes_recipes_work() {
    let sandbox = run_recipes("README.md", "Recipes");
    assert_eq!(sandbox.csv("index").len(), 32);
    assert_eq!(crate::support::read_csv(&sandbox.read("mine/index.csv")).len(), 16);
    assert!(sandbox.path("set/training/game.json.gz").is_file());
}

#[test]
fn the_chinese_quick_start_works() {
    let sandbox = run_recipes("docs/quickstart.zh.md", "常用");
    assert_eq!(sandbox.csv("index").len(), 32);
    assert_eq!(crate::support::read_csv(&sandbox.read("mine/index.csv")).len(), 16);
}
