//! An editor's changes are written into the text, and nothing else in it changes.

use crate::files::load;
use brickpong_sim::{Mode, ModeText};
use serde_json::{Value, json};

const COMMENTED: &str = r#"# About the file.

name = "mine"   # beside the name
colour = "red"
smash.speed = "500"

[Timer]
# above the seconds
Seconds = 90 # a minute and a half

# the first
[[levels]]
name = "a"
map = """
   1
  111
"""
[levels.legend]
k = { life = 2 } # small
K = { life = 3 }

# the second
[[levels]]
name = "b"
map = "2"
"#;

fn edited(text: &str, change: impl FnOnce(&mut Value)) -> String {
    let text = ModeText(text.to_owned());
    let mut file = text.outline().unwrap();
    change(&mut file);
    let edited = text.with_outline(&file).unwrap();
    assert_eq!(edited.outline().as_ref(), Some(&file), "{}", edited.0);
    edited.0
}

fn built_in() -> Vec<&'static str> {
    Mode::built_in().iter().map(|mode| Mode::built_in_source(mode.name()).unwrap()).collect()
}

#[test]
fn no_change_changes_no_byte() {
    for text in built_in().into_iter().chain([COMMENTED, "", "# Only a comment.\n"]) {
        assert_eq!(edited(text, |_| {}), text);
    }
}

#[test]
fn a_value_changes_in_its_place() {
    let text = edited(COMMENTED, |file| {
        file["timer"]["seconds"] = 5000.into();
        file["levels"][0]["legend"]["k"]["tag"] = "key".into();
        file["levels"][1]["map"] = json!(["2.", ".2"]);
    });
    let expected = COMMENTED.replace("= 90", "= 5000").replace("life = 2", "life = 2, tag = \"key\"");
    assert_eq!(text, expected.replace("\"2\"", "\"\"\"\n2.\n.2\n\"\"\""));
}

#[test]
fn comments_and_legends_move_with_their_level() {
    let text = edited(COMMENTED, |file| {
        let levels = file["levels"].as_array_mut().unwrap();
        levels.swap(0, 1);
        levels[1]["map"] = json!(["3"]);
        levels.insert(1, json!({ "map": ["\\\""], "legend": { "\\": {}, "\"": { "wall": true } } }));
    });
    let places =
        ["# the second", "\"b\"", "\n\\\"\n", "# the first", "\"a\"", "# small"].map(|part| text.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
}

#[test]
fn a_dropped_key_goes_and_an_emptied_table_stays() {
    let text = edited(COMMENTED, |file| {
        file.as_object_mut().unwrap().retain(|key, _| key == "smash");
        file["smash"] = json!({});
    });
    assert_eq!(text, "# About the file.\n\ncolour = \"red\"\n\n[smash]\n");
}

#[test]
fn text_in_place_of_a_number_is_written_and_can_be_taken_back() {
    let typed = edited("[timer]\n", |file| file["timer"]["seconds"] = "abc".into());
    assert_eq!(edited(&typed, |file| file["timer"] = json!({})), "[timer]\n");
}

#[test]
fn any_mode_can_be_written_over_any_other() {
    let inline =
        "targets = [\n  { type = 'clear_all' },\n]\nlevels = [{ map = '1' }]\ntimer = { seconds = 9 }";
    let texts = [built_in(), vec![COMMENTED, "", inline]].concat();
    for from in &texts {
        for to in &texts {
            edited(from, |file| *file = ModeText((*to).to_owned()).outline().unwrap());
        }
    }
}

#[test]
fn json_becomes_toml_with_its_unknown_keys() {
    for mode in Mode::built_in() {
        let text = ModeText(mode.contents().to_owned());
        assert_eq!(load(&text.with_outline(&text.outline().unwrap()).unwrap().0), mode);
    }
    assert_eq!(
        edited(r#"{"colour": "red"}"#, |file| file["name"] = "n".into()),
        "colour = \"red\"\nname = \"n\"\n"
    );
}
