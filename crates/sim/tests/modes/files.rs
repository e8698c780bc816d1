//! Files that load, however they were saved.

use crate::generated;
use brickpong_sim::{CellRole, Mode, Strength, UNIT};

pub(crate) const HEIST: &str = include_str!("files/heist.toml");

pub(crate) fn load(text: &str) -> Mode {
    Mode::parse(text.as_bytes(), "test.toml").unwrap_or_else(|faults| panic!("{faults}"))
}

#[test]
fn the_built_in_modes_load() {
    let modes = Mode::built_in();
    assert_eq!(
        modes.iter().map(Mode::name).collect::<Vec<_>>(),
        ["classic", "arena", "duel", "doubles", "survival", "rush", "vault", "campaign", "run"]
    );
    assert_eq!(
        modes.iter().map(Mode::is_team).collect::<Vec<_>>(),
        [false, false, false, false, false, true, true, true, true]
    );
    assert!(modes.iter().all(|mode| Mode::built_in_source(mode.name()).is_some()));
    assert!(modes[6].rules_sheet(120).levels.len() >= 5);
}

#[test]
fn an_empty_file_is_classic_under_the_name_of_the_file() {
    let empty = Mode::parse(b"", "modes/Été 2.toml").unwrap();
    assert_eq!(empty.name(), "Été 2");
    assert_eq!(empty.arena().size, 900 * UNIT);
    assert_eq!(empty.rules_sheet(120).targets, ["Clear the board"]);
    let classic = &Mode::built_in()[0];
    assert_eq!(&load(&format!("name = 'classic'\ndescription = {:?}", classic.description())), classic);
}

#[test]
fn heist_has_its_targets_and_kinds() {
    let sheet = load(HEIST).rules_sheet(120);
    assert!(sheet.team);
    assert_eq!(sheet.targets, ["Break 3 key bricks", "Break every gold brick"]);
    let kinds: Vec<_> = sheet.kinds.iter().map(|kind| (kind.role, kind.label.as_deref())).collect();
    let (brick, gate) = (CellRole::Brick, CellRole::Gate);
    assert_eq!(kinds, [(brick, None), (brick, Some("gold")), (gate, Some("keys")), (brick, Some("key"))]);
}

#[test]
fn files_as_people_save_them_are_the_same_mode() {
    let utf16 = [format!("\u{feff}{HEIST}"), HEIST.to_owned()].into_iter().flat_map(|text| {
        [u16::to_le_bytes, u16::to_be_bytes].map(|unit| text.encode_utf16().flat_map(unit).collect())
    });
    let texts = [
        format!("\u{feff}{HEIST}"),
        HEIST.replace('\n', "\r\n"),
        HEIST.replace('\n', "\r"),
        HEIST.replace('\n', "  \t\n"),
        HEIST.replace('\n', "\n\t  "),
        HEIST.replace('\n', "\n\n"),
        HEIST.replace(" = ", "\t=\u{a0}"),
        HEIST.replace("= 90", "= 90.0").replace("count = 3", "count = 3e0"),
        HEIST.replace("lose_life", "Lose-Life").replace("\"break\"", "\"BREAK\""),
        format!("```toml\n{HEIST}```\n"),
        HEIST.replace("= 90", "= '90'").replace("team = true", "team = 'TRUE'"),
        HEIST.replace("lose_life", "ｌｏｓｅ＿ｌｉｆｅ"),
        HEIST.replace("[timer]", "[Timer]").replace("per_level", "PER_LEVEL"),
        HEIST.replace("team = true", "team = True").replace("level = false", "level = FALSE"),
    ];
    let saved = texts.map(String::into_bytes).into_iter().chain(utf16);
    for (index, source) in saved.enumerate() {
        assert_eq!(Mode::parse(&source, "heist.toml"), Ok(load(HEIST)), "variant {index}");
    }
}

#[test]
fn names_are_matched_in_any_letter_case_and_any_script() {
    let text =
        HEIST.replace("id = \"keys\"", "id = \"Ключи\"").replace("gate = \"keys\"", "gate = \"КЛЮЧИ\"");
    let text = text.replace("tag = \"key\",", "tag = \"KEY\",").replace("\"$\"", "\"金\"").replace('$', "金");
    assert_eq!(load(&text).rules_sheet(120).kinds[1].label.as_deref(), Some("Ключи"));
}

#[test]
fn json_has_the_same_shape() {
    let value: serde_json::Value = toml::from_str(HEIST).unwrap();
    assert_eq!(Mode::parse(format!("{value:#}").as_bytes(), "heist.json"), Ok(load(HEIST)));
    let mode = load(r#"{"$schema": "mode.json", "timer": null, "bots": {"strength": "Hard"}}"#);
    assert_eq!(mode.bot_strength(), Strength::Hard);
}

#[test]
fn contents_give_the_same_mode_back() {
    // Stored contents have more keys than were written, and have no escapes.
    let events =
        ('ぁ'..).take(64).map(|name| format!("scoring.{name:?} = 1\nlegend.{name:?}.event = {name:?}\n"));
    let awkward = [HEIST, "name = \"\\u200b\"", &events.collect::<String>()].map(load);
    for mode in Mode::built_in().into_iter().chain(awkward) {
        assert_eq!(Mode::from_contents(mode.contents()).as_ref(), Ok(&mode));
    }
}

/// Checkpoints and replays hold text like this. The file is never regenerated: every release must read it.
#[test]
fn contents_in_format_1_keep_their_meaning() {
    let stored = Mode::from_contents(include_str!("files/heist.v1.json")).unwrap();
    assert_eq!(stored, load(HEIST));
}

/// Rooms, tournaments and replays of shared modes hold text like this.
#[test]
fn a_shared_modes_contents_keep_its_id_which_no_file_can_claim() {
    let stored = include_str!("files/heist.v1.json").replacen('{', r#"{"shared":"0123456789abcdef0123","#, 1);
    let mode = Mode::from_contents(&stored).unwrap();
    assert_eq!((mode.name(), mode.title(), mode.is_shared()), ("0123456789abcdef0123", "heist", true));
    assert_eq!(mode, load(HEIST).shared_as("0123456789abcdef0123"));
    assert_eq!(Mode::from_contents(mode.contents()).as_ref(), Ok(&mode));
    assert_eq!(Mode::parse(stored.as_bytes(), "m.json").unwrap_err().faults()[0].key, "shared");
}

#[test]
fn the_published_schema_is_current() {
    generated::assert_current("docs/schemas/mode.json", &format!("{:#}", Mode::json_schema()));
}
