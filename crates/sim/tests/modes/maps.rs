//! Maps are read as they are drawn.

use crate::files::load;
use brickpong_sim::{Mode, ModeFault, ModeReview, ModeText};
use serde_json::{Value, json};

const STAIRS: &str = include_str!("files/stairs.toml");
const PYRAMID: &str = include_str!("files/pyramid.toml");

/// As the mode stores them. An editor must be given the same.
fn rows(text: &str) -> Value {
    let stored: Value = serde_json::from_str(load(text).contents()).unwrap();
    let map = &stored["levels"][0]["map"];
    assert_eq!(&ModeText::decode(text.as_bytes()).unwrap().outline().unwrap()["levels"][0]["map"], map);
    map.clone()
}

fn level(map: &str) -> String {
    format!("[[levels]]\nmap = \"\"\"{map}\"\"\"")
}

pub(crate) fn only_fault(text: &str) -> ModeFault {
    let faults = Mode::parse(text.as_bytes(), "m.toml").unwrap_err();
    assert_eq!(faults.faults().len(), 1, "{faults}");
    faults.faults()[0].clone()
}

pub(crate) fn cells(fault: &ModeFault) -> Vec<(usize, usize, usize)> {
    fault.cells.iter().map(|cell| (cell.level, cell.row, cell.column)).collect()
}

fn warnings(text: &str) -> Vec<String> {
    ModeReview::of(text.as_bytes(), "m.toml").warnings.into_iter().map(|warning| warning.cause).collect()
}

#[test]
fn a_space_is_an_empty_cell_however_the_file_is_indented_or_its_lines_end() {
    for (file, drawn) in [(STAIRS, ["111..", ".111.", "..111"]), (PYRAMID, ["..3..", ".222.", "11111"])] {
        let stripped = file.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        for text in [file, &stripped, &file.replace('\n', "\r\n\t  "), &file.replace('\n', " \t\n")] {
            assert_eq!((rows(text), warnings(text)), (json!(drawn), vec![]), "{text}");
        }
    }
    assert_eq!(rows(&level("\n1  \n11 \n111\n")), json!(["1..", "11.", "111"]));
    assert_eq!(
        rows(&level("\n1 1\n 1\n\n1 1 1 11\n")),
        json!(["1.1.....", ".1......", "........", "1.1.1.11"])
    );
    assert_eq!(rows(&level("\n11\n  \n11\n")), json!(["11", "..", "11"]));
    assert_eq!(rows(r#"{"levels": [{"map": [" 1", "11"]}]}"#), json!([".1", "11"]));
}

#[test]
fn layout_that_is_no_drawing_is_still_ignored() {
    let block = json!(["1.1", "2.2"]);
    assert_eq!(rows(&level("1.1\n         2.2")), block);
    let (mixed, parted) = (level("\n\t1.1\n    2.2\n"), level("\n1.1\n\n2.2\n"));
    assert_eq!([rows(&mixed), rows(&parted)], [block.clone(), block]);
    assert!(warnings(&mixed)[0].contains("tabs and spaces"));
    assert_eq!(warnings(&parted), ["the blank line before row 2 is ignored"]);
}

#[test]
fn a_stray_indentation_among_dots_is_drawn_and_warned_of() {
    let text = level("\n1.1\n 2.2\n");
    assert_eq!(rows(&text), json!(["1.1.", ".2.2"]));
    assert_eq!(warnings(&text), ["row 2 is indented further, which moves it to the right"]);
}

#[test]
fn spaced_symbols_are_refused_with_both_readings() {
    let fault = only_fault(include_str!("files/spaced-digits.toml"));
    assert_eq!(fault.line, 3);
    assert!(fault.message().contains("`12021`") && fault.message().contains("`1.2.0.2.1`"), "{fault:?}");
}

#[test]
fn faults_name_their_cells() {
    let sealed = only_fault(include_str!("files/sealed.toml"));
    assert!(sealed.cause.ends_with("no ball can reach row 2, column 4"), "{sealed:?}");
    assert_eq!((&*sealed.key, cells(&sealed)), ("levels[0].map", vec![(0, 2, 4)]));
    assert_eq!(cells(&only_fault(&level("\n1x1\nx11\n"))), [(0, 1, 2), (0, 2, 1)]);
    assert_eq!(cells(&only_fault(&level("\n111\n1\n111\n"))), [(0, 2, 2), (0, 2, 3)]);
}

#[test]
fn a_long_key_is_one_short_fault_whatever_is_under_it() {
    let fault = only_fault(&format!(
        "[legend.{0}]\ntag = '{1}{2}'",
        "k".repeat(32_000),
        "''",
        "\n".repeat(32_000) + "''"
    ));
    assert_eq!((fault.key.len(), &*fault.cause), (107, "is over 100 characters long"));
}

#[test]
fn files_with_thousands_of_faults_are_refused_like_any_other() {
    let keys =
        |table: &str| (0..6000).map(|n| format!("k{n}=1\n")).fold(table.to_owned(), |all, key| all + &key);
    let wide_and_tall = level(&format!("\n1 {}\n{}", "1".repeat(30_000), "1\n".repeat(15_000)));
    for text in [keys(""), keys("[scoring]\n"), wide_and_tall] {
        assert!(Mode::parse(text.as_bytes(), "m.toml").is_err());
        assert!(ModeText(text.clone()).outline().unwrap().to_string().len() < 3 * text.len());
    }
}
