//! Cuts a journey's file into one file for each board. Each is built as any mode is, so a match knows nothing of the
//! other boards, and its checkpoints and its replay hold only its own.

use super::build;
use super::definition::Mode;
use super::fault::Diagnostics;
use super::file::{LegendEntry, LevelEntry, MOST_LEVELS, ModeFile, StarEntry, TargetEntry, TargetType};
use super::read::keyword;
use super::stage::{Feat, Stage};
use crate::BoardSheet;
use serde_json::Value;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

const MOST_TARGETS: usize = 16;

/// How the contents of one board begin, before its number and the number of boards. No file may have this key.
const PLACE: &str = r#"{"place":""#;

/// A board's number, and how many its journey has.
pub(super) type Place = (u8, u8);

/// A check that needs the built mode.
pub(super) type Check = fn(&Mode, &mut Diagnostics);

/// Takes its place off the contents of one board.
pub(super) fn split_place(contents: &str) -> Option<(Place, String)> {
    let (place, rest) = contents.strip_prefix(PLACE)?.split_once("\",")?;
    let (number, boards) = place.split_once('/')?;
    Some(((number.parse().ok()?, boards.parse().ok()?), format!("{{{rest}")))
}

/// Builds any file, whether or not it is a journey. With a `place`, the file is that one board.
pub(super) fn build(
    mut file: ModeFile,
    file_name: &str,
    place: Option<Place>,
    check: Check,
    report: &mut Diagnostics,
) -> Mode {
    if file.journey != Some(true) {
        refuse_board_keys(&mut file, report);
        let mode = build::build(file, file_name, report);
        check(&mode, report);
        return mode;
    }
    prepare(&mut file, report);
    let (cuts, mut boards) = (cut(&file, report), Vec::new());
    for (number, levels) in (1..).zip(&cuts) {
        let (own, origins) = board_file(&file, levels, report);
        let place = place.unwrap_or((number, cuts.len() as u8));
        let board = report.within(origins, levels.start, |report| {
            let board = build_board(own, file_name, place, report);
            check(&board, report);
            board
        });
        spell_out(&mut file.levels[levels.clone()], &board);
        boards.push(board);
    }
    report.drop_repeats();
    let first = boards[0].clone();
    if place.is_some() {
        return first;
    }
    file.name = Some(first.name.clone());
    Mode {
        description: file.description.clone(),
        contents: file.into_contents(),
        boards: boards.into_iter().map(Arc::new).collect(),
        ..first
    }
}

/// The keys of this level that only a board's first may have.
fn board_keys(level: &LevelEntry) -> impl Iterator<Item = &'static str> + use<> {
    let keys = [
        ("description", level.description.is_some()),
        ("stars", level.stars.is_some()),
        ("rules", level.rules.is_some()),
    ];
    keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
}

fn refuse_board_keys(file: &mut ModeFile, report: &mut Diagnostics) {
    for (index, level) in file.levels.iter().enumerate() {
        for key in board_keys(level).chain((level.same_board == Some(true)).then_some("same_board")) {
            let fault = report.fault(&format!("levels[{index}].{key}"), "is only for a board of a journey");
            fault.suggest("put `journey = true` at the top");
        }
    }
    if file.levels.len() > MOST_LEVELS {
        let cause = format!("has {} items, and one match has {MOST_LEVELS} at most", file.levels.len());
        report.fault("levels", cause).suggest("with `journey = true`, each is a match of its own");
        file.levels.truncate(MOST_LEVELS);
    }
}

/// Gives every level its name, since stars are kept by it.
fn prepare(file: &mut ModeFile, report: &mut Diagnostics) {
    if !file.team && !report.has_fault_in("team") {
        report.fault("journey", "a journey's boards are won or lost together").suggest("add `team = true`");
    }
    if file.levels.is_empty() {
        file.levels.push(LevelEntry::default());
    }
    let mut names = Vec::new();
    for (index, level) in file.levels.iter_mut().enumerate() {
        let name = level.name.get_or_insert_with(|| format!("level {}", index + 1));
        if let Some(first) = names.iter().position(|earlier| *earlier == keyword(name)) {
            let cause = format!("`{name}` is already used by `levels[{first}].name`");
            report.fault(&format!("levels[{index}].name"), cause);
        }
        names.push(keyword(name));
    }
}

/// The levels of each board.
fn cut(file: &ModeFile, report: &mut Diagnostics) -> Vec<Range<usize>> {
    let mut boards = Vec::<Range<usize>>::new();
    for (index, level) in file.levels.iter().enumerate() {
        if level.same_board == Some(true) {
            let key = |name: &str| format!("levels[{index}].{name}");
            for name in board_keys(level) {
                report.fault(&key(name), "belongs in the board's first level");
            }
            match boards.last_mut() {
                Some(board) if board.len() < MOST_LEVELS => {
                    board.end += 1;
                    continue;
                }
                Some(_) => {
                    report.fault(&key("same_board"), format!("a board has {MOST_LEVELS} levels at most"))
                }
                None => report.fault(&key("same_board"), "no board comes before the first level"),
            };
        }
        boards.push(index..index + 1);
    }
    boards
}

fn has_level(levels: &[LevelEntry], name: &str) -> bool {
    levels.iter().filter_map(|level| level.name.as_deref()).any(|own| keyword(own) == keyword(name))
}

/// The file of the board that has these levels, and where in the journey's file its keys come from.
fn board_file(
    journey: &ModeFile,
    range: &Range<usize>,
    report: &mut Diagnostics,
) -> (ModeFile, Vec<(String, String)>) {
    let (levels, rules_key) = (&journey.levels[range.clone()], format!("levels[{}].rules", range.start));
    let rules = levels[0].rules.clone().unwrap_or_default();
    let shared = ModeFile { levels: Vec::new(), targets: Vec::new(), ..journey.clone() };
    let mut merged = serde_json::to_value(shared).expect("a mode file has only text for keys");
    let mut origins = Vec::new();
    for (table, keys) in rules {
        if table != "targets" {
            origins.push((table.clone(), format!("{rules_key}.{table}")));
        }
        merge(&mut merged[&table], keys);
    }
    let mut file: ModeFile = serde_json::from_value(merged).expect("each value has met the schema");
    file.levels = levels.iter().map(|level| LevelEntry { rules: None, ..level.clone() }).collect();
    origins.extend(
        range.clone().enumerate().map(|(own, at)| (format!("levels[{own}]"), format!("levels[{at}]"))),
    );

    // A name that no level has is left in, for the build to refuse.
    let is_elsewhere = |name: &String| has_level(&journey.levels, name) && !has_level(levels, name);
    let is_for_others = |target: &TargetEntry| {
        let mut named = target.level.iter().chain(target.levels.iter().flatten()).peekable();
        named.peek().is_some() && named.all(is_elsewhere)
    };
    let from_top = journey.targets.iter().enumerate().filter(|(_, target)| !is_for_others(target));
    let (mut keys, mut targets): (Vec<_>, Vec<_>) =
        from_top.map(|(index, target)| (format!("targets[{index}]"), target.clone())).unzip();
    // One more, for the target that a board gets if it has none.
    keys.extend((0..=file.targets.len()).map(|index| format!("{rules_key}.targets[{index}]")));
    targets.append(&mut file.targets);
    if targets.len() > MOST_TARGETS {
        let cause = format!("with those at the top, a board has {MOST_TARGETS} targets at most");
        report.fault(&keys[MOST_TARGETS], cause);
        targets.truncate(MOST_TARGETS);
    }
    for target in &mut targets {
        // For these, `level` only says whose target it is.
        let takes_none = matches!(target.r#type, Some(TargetType::Survive | TargetType::Score));
        target.level.take_if(|name| takes_none && has_level(levels, name));
    }
    file.targets = targets;
    origins.extend(keys.into_iter().enumerate().map(|(own, key)| (format!("targets[{own}]"), key)));

    keep_what_is_drawn(&mut file, journey);
    let own = range
        .clone()
        .zip(&mut file.levels)
        .map(|(at, level)| (format!("levels[{at}].legend"), &mut level.legend));
    for (key, legend) in own.chain([("legend".to_owned(), &mut file.legend)]) {
        for (symbol, entry) in legend {
            if let Some(name) = entry.exit.take_if(|name| is_elsewhere(name)) {
                let fault =
                    report.fault(&format!("{key}.{symbol}.exit"), format!("`{name}` is another board"));
                fault.suggest("put it after this one, with `same_board = true`");
            }
        }
    }
    (file, origins)
}

fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value))
        }
        (base, over) => *base = over,
    }
}

/// Leaves out the symbols and events that only other boards use, since they may name what this one lacks.
fn keep_what_is_drawn(board: &mut ModeFile, journey: &ModeFile) {
    let rows = board.levels.iter().filter_map(|level| level.map.as_ref()).flat_map(|map| map.lines());
    let drawn: BTreeSet<char> = rows.flat_map(str::chars).flat_map(char::to_lowercase).collect();
    let is_drawn = |symbol: char| symbol.to_lowercase().all(|lower| drawn.contains(&lower));
    board.legend.retain(|written, _| written.parse().ok().is_none_or(is_drawn));
    let (here, anywhere) = (named_events(board), named_events(journey));
    board
        .scoring
        .own
        .retain(|event, _| here.contains(&keyword(event)) || !anywhere.contains(&keyword(event)));
}

fn named_events(file: &ModeFile) -> BTreeSet<String> {
    let legends = file.levels.iter().map(|level| &level.legend).chain([&file.legend]);
    legends
        .flat_map(|legend| legend.values())
        .filter_map(|LegendEntry { event, .. }| event.as_deref())
        .map(keyword)
        .collect()
}

fn build_board(file: ModeFile, file_name: &str, (number, boards): Place, report: &mut Diagnostics) -> Mode {
    let LevelEntry { description, stars, .. } = file.levels[0].clone();
    let stars = stars.iter().flatten().enumerate();
    let further =
        stars.filter_map(|(index, star)| feat(star, &format!("levels[0].stars[{index}]"), &file, report));
    let feats: Vec<Feat> = std::iter::once(Feat::Win).chain(further).collect();
    let mode = build::build(file, file_name, report);
    let stars = feats.iter().map(|&feat| in_words(feat, &mode)).collect();
    let sheet = BoardSheet { number, boards, name: mode.levels[0].name.clone(), stars };
    Mode {
        description: description.unwrap_or_else(|| mode.description.clone()),
        contents: format!("{PLACE}{number}/{boards}\",{}", &mode.contents[1..]),
        stage: Some(Stage { sheet, feats }),
        ..mode
    }
}

fn feat(star: &StarEntry, key: &str, file: &ModeFile, report: &mut Diagnostics) -> Option<Feat> {
    match star {
        StarEntry { seconds: Some(seconds), misses: None, points: None, target: None } => {
            Some(Feat::Within { seconds: *seconds })
        }
        StarEntry { seconds: None, misses: Some(most), points: None, target: None } => {
            Some(Feat::MissAtMost(*most))
        }
        StarEntry { seconds: None, misses: None, points: Some(points), target: None } => {
            Some(Feat::Score(*points))
        }
        StarEntry { seconds: None, misses: None, points: None, target: Some(id) } => {
            let ids = file.targets.iter().map(|target| target.id.as_deref().filter(|_| target.optional));
            let found = ids.clone().position(|own| own.map(keyword) == Some(keyword(id)));
            if found.is_none() {
                let cause = format!("no optional target of this board has the id `{id}`");
                report.fault(&format!("{key}.target"), cause).suggest_among(id, ids.flatten());
            }
            found.map(Feat::Target)
        }
        _ => {
            if !report.has_fault_in(key) {
                report.fault(key, "a star has one of `seconds`, `misses`, `points` and `target`");
            }
            None
        }
    }
}

fn in_words(feat: Feat, mode: &Mode) -> String {
    match feat {
        Feat::Win => {
            let needed = mode.targets.iter().filter(|target| !target.optional);
            needed.map(|target| target.text.as_str()).collect::<Vec<_>>().join(". ")
        }
        Feat::Within { seconds } => format!("Win within {}:{:02}", seconds / 60, seconds % 60),
        Feat::MissAtMost(0) => "Miss no ball".to_owned(),
        Feat::MissAtMost(1) => "At most 1 miss per player".to_owned(),
        Feat::MissAtMost(most) => format!("At most {most} misses per player"),
        Feat::Score(1) => "Score 1 point".to_owned(),
        Feat::Score(points) => format!("Score {points} points"),
        Feat::Target(index) => mode.targets[index].text.clone(),
    }
}

/// Writes a board's maps and tables as its own contents have them, so that the journey's state every default too.
fn spell_out(levels: &mut [LevelEntry], board: &Mode) {
    let stored: Value = serde_json::from_str(&board.contents).expect("contents are JSON");
    for (index, level) in levels.iter_mut().enumerate() {
        level.map = serde_json::from_value(stored["levels"][index]["map"].clone()).expect("it was a map");
        for (table, keys) in level.rules.iter_mut().flatten().filter(|(table, _)| *table != "targets") {
            keys.clone_from(&stored[table]);
        }
    }
}
