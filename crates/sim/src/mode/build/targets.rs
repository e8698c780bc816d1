//! The file's targets, resolved and put into words.

use super::legend::Names;
use crate::mode::fault::Diagnostics;
use crate::mode::file::{ByPlayers, Count, ModeFile, TargetEntry, TargetType};
use crate::mode::{BrickFilter, Goal, IndexSet, Target};

pub(super) fn resolve(file: &ModeFile, names: &Names, report: &mut Diagnostics) -> Vec<Target> {
    let clear_all = || Goal::Break { bricks: BrickFilter::default(), count: None };
    let mut targets = Vec::new();
    for (index, entry) in file.targets.iter().enumerate() {
        let goal = goal(entry, &format!("targets[{index}]"), names, report).unwrap_or_else(clear_all);
        let text = entry.text.clone().unwrap_or_else(|| in_words(&goal, names));
        targets.push(Target { goal, text, optional: entry.optional });
    }
    if targets.iter().all(|target| target.optional) {
        targets.push(Target { text: in_words(&clear_all(), names), goal: clear_all(), optional: false });
    }
    targets
}

fn goal(entry: &TargetEntry, key: &str, names: &Names, report: &mut Diagnostics) -> Option<Goal> {
    let Some(kind) = entry.r#type else {
        // An unknown key may be a misspelt `type`.
        if !report.has_fault_in(key) {
            let types = "use `clear_all`, `break`, `reach`, `visit`, `survive` or `score`";
            report.fault(&format!("{key}.type"), "a target needs a type").suggest(types);
        }
        return None;
    };
    check_keys(kind, entry, key, report);
    let level = entry.level.as_ref().and_then(|name| names.level(name, &format!("{key}.level"), report));
    Some(match kind {
        TargetType::ClearAll | TargetType::Break => {
            let tag = entry.tag.as_deref().map(str::to_lowercase);
            Goal::Break { bricks: BrickFilter { tag, level }, count: entry.count }
        }
        TargetType::Reach => Goal::Visit { levels: IndexSet::from_iter([level?]), count: 1 },
        TargetType::Visit => {
            let find = |(index, name): (usize, &String)| {
                names.level(name, &format!("{key}.levels[{index}]"), report)
            };
            let levels: IndexSet = match &entry.levels {
                Some(listed) => listed.iter().enumerate().filter_map(find).collect(),
                None => (0..names.levels.len() as u8).collect(),
            };
            if let Some(ByPlayers::Each(_)) = entry.count {
                report.fault(&format!("{key}.count"), "must be one number in a `visit` target");
            }
            Goal::Visit { levels, count: entry.count.map_or(levels.len(), Count::highest) }
        }
        TargetType::Survive => Goal::Survive { seconds: entry.seconds? },
        TargetType::Score => Goal::Score { points: entry.points? },
    })
}

fn check_keys(kind: TargetType, entry: &TargetEntry, key: &str, report: &mut Diagnostics) {
    let (name, takes, needs): (_, &[&str], _) = match kind {
        TargetType::ClearAll => ("clear_all", &["level"], false),
        TargetType::Break => ("break", &["count", "tag", "level"], false),
        TargetType::Reach => ("reach", &["level"], true),
        TargetType::Visit => ("visit", &["levels", "count"], false),
        TargetType::Survive => ("survive", &["seconds"], true),
        TargetType::Score => ("score", &["points"], true),
    };
    let given = [
        ("count", entry.count.is_some()),
        ("tag", entry.tag.is_some()),
        ("level", entry.level.is_some()),
        ("levels", entry.levels.is_some()),
        ("seconds", entry.seconds.is_some()),
        ("points", entry.points.is_some()),
    ];
    for (field, _) in given.iter().filter(|(field, given)| *given && !takes.contains(field)) {
        let fault = report.fault(&format!("{key}.{field}"), format!("does not apply to a `{name}` target"));
        fault.suggest(format!("it takes `{}`", takes.join("`, `")));
    }
    if needs && !given.contains(&(takes[0], true)) && !report.has_fault_in(key) {
        report.fault(key, format!("a `{name}` target needs `{}`", takes[0]));
    }
}

fn in_words(goal: &Goal, names: &Names) -> String {
    let name = |level: u8| names.levels[usize::from(level)].as_str();
    match goal {
        Goal::Break { bricks: BrickFilter { tag: None, level }, count: None } => match level {
            Some(level) => format!("Clear {}", name(*level)),
            None if names.levels.len() > 1 => "Clear every level".to_owned(),
            None => "Clear the board".to_owned(),
        },
        Goal::Break { bricks, count } => {
            let tag = bricks.tag.as_ref().map_or(String::new(), |tag| format!("{tag} "));
            let place = bricks.level.map_or(String::new(), |level| format!(" in {}", name(level)));
            match count {
                None => format!("Break every {tag}brick{place}"),
                Some(ByPlayers::Each(_)) => format!("Break {tag}bricks{place}"),
                Some(ByPlayers::Same(1)) => format!("Break 1 {tag}brick{place}"),
                Some(ByPlayers::Same(count)) => format!("Break {count} {tag}bricks{place}"),
            }
        }
        Goal::Visit { levels, count } => {
            let listed = levels.iter().map(name).collect::<Vec<_>>().join(", ");
            match (levels.len(), levels.len() as usize == names.levels.len()) {
                (1, _) => format!("Reach {listed}"),
                (all, true) if all == *count => "Visit every level".to_owned(),
                (_, true) => format!("Visit {count} of the levels"),
                (all, false) if all == *count => format!("Visit {listed}"),
                (_, false) => format!("Visit {count} of {listed}"),
            }
        }
        Goal::Survive { seconds } => format!("Survive for {}:{:02}", seconds / 60, seconds % 60),
        Goal::Run { count } => format!("Clear {count} boards"),
        Goal::Score { points: 1 } => "Score 1 point".to_owned(),
        Goal::Score { points } => format!("Score {points} points"),
    }
}
