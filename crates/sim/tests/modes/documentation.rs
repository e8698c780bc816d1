//! The docs on modes say what the loader does.

use crate::files::load;
use brickpong_sim::Mode;

const PAGE: &str =
    concat!(include_str!("../../../../docs/modes.md"), include_str!("../../../../docs/mode-rules.md"));

/// The text of each code block in this language.
fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn every_example_loads() {
    let examples = [blocks("toml\n"), blocks("json\n")].concat();
    assert!(examples.len() >= 4);
    examples.into_iter().for_each(|example| _ = load(example));
}

#[test]
fn the_faults_shown_are_those_of_the_walks_last_step_with_two_slips() {
    let heist = blocks("toml\n").into_iter().find(|example| example.contains("gate = ")).unwrap();
    let slipped = heist.replace("seconds", "secnds").replace("gate = \"keys\"", "gate = \"key\"");
    let faults = Mode::parse(slipped.as_bytes(), "heist.toml").unwrap_err().to_string();
    assert!(PAGE.contains(&faults), "{faults}");
}
