//! The names by which one part of a file refers to another. Letter case never tells two apart.

use crate::mode::fault::{Diagnostics, is_control};
use crate::mode::file::{LONGEST_NAME, ModeFile};
use crate::mode::read::keyword;

const MOST_EVENTS: usize = 64;

pub(super) struct Names {
    pub levels: Vec<String>,
    /// Empty for a target without an id.
    pub targets: Vec<String>,
    pub events: Vec<String>,
}

impl Names {
    pub(super) fn new(file: &ModeFile, report: &mut Diagnostics) -> Names {
        let unnamed = |index: usize| match file.levels.len() {
            1 => "board".to_owned(),
            _ => format!("level {}", index + 1),
        };
        let levels = file.levels.iter().enumerate();
        let names = Names {
            levels: levels
                .map(|(index, level)| level.name.clone().unwrap_or_else(|| unnamed(index)))
                .collect(),
            targets: file.targets.iter().map(|target| target.id.clone().unwrap_or_default()).collect(),
            events: file.scoring.own.keys().take(MOST_EVENTS + 1).cloned().collect(),
        };
        refuse_repeats(&names.levels, |index| format!("levels[{index}].name"), report);
        refuse_repeats(&names.targets, |index| format!("targets[{index}].id"), report);
        refuse_repeats(&names.events, |index| format!("scoring.{}", names.events[index]), report);
        if names.events.len() > MOST_EVENTS {
            report.fault("scoring", format!("there may be at most {MOST_EVENTS} events of your own"));
        }
        for event in &names.events {
            if event.chars().count() > LONGEST_NAME || event.contains(is_control) {
                let cause = format!("an event's name has at most {LONGEST_NAME} printable characters");
                report.fault(&format!("scoring.{event}"), cause);
            }
        }
        names
    }

    pub(super) fn level(&self, name: &str, key: &str, report: &mut Diagnostics) -> Option<u8> {
        find(&self.levels, name, key, "no level has the name", report)
    }

    pub(super) fn target(&self, id: &str, key: &str, report: &mut Diagnostics) -> Option<u8> {
        find(&self.targets, id, key, "no target has the id", report)
    }

    pub(super) fn event(&self, name: &str, key: &str, report: &mut Diagnostics) -> Option<u8> {
        // An event whose points are at fault was left out, and has been reported.
        if report.has_fault_in(&format!("scoring.{name}")) {
            return None;
        }
        find(&self.events, name, key, "`[scoring]` has no event of your own called", report)
    }
}

fn position(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = keyword(wanted);
    names.iter().position(|name| keyword(name) == wanted)
}

fn find(names: &[String], wanted: &str, key: &str, cause: &str, report: &mut Diagnostics) -> Option<u8> {
    let found = position(names, wanted);
    if found.is_none() {
        let may_guess = !report.is_crowded();
        let known = names.iter().map(String::as_str).filter(|name| may_guess && !name.is_empty());
        report.fault(key, format!("{cause} `{wanted}`")).suggest_among(wanted, known);
    }
    found.map(|index| index as u8)
}

fn refuse_repeats(names: &[String], key: impl Fn(usize) -> String, report: &mut Diagnostics) {
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if let Some(first) = position(&names[..index], name) {
            report.fault(&key(index), format!("`{name}` is already used by `{}`", key(first)));
        }
    }
}
