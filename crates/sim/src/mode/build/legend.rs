//! What the symbols of a map stand for, and the names by which one part of a file refers to another.

use crate::CellRole;
use crate::mode::fault::{Diagnostics, is_control, nearest};
use crate::mode::file::{LONGEST_NAME, LegendEntry, ModeFile};
use crate::mode::read::keyword;
use crate::mode::{Kind, file};
use std::collections::{BTreeMap, BTreeSet};

/// A cell's life and its kind's number.
pub(super) type Tile = (u8, u8);

const EMPTY: char = '.';
const WALL: char = '#';

pub(super) struct Legends<'a> {
    file: &'a ModeFile,
    names: &'a Names,
    kinds: Vec<Kind>,
    /// By level, with `None` for the legend that all share.
    tiles: BTreeMap<(Option<usize>, char), Tile>,
    named_events: BTreeSet<u8>,
}

impl<'a> Legends<'a> {
    pub(super) fn new(file: &'a ModeFile, names: &'a Names, report: &mut Diagnostics) -> Legends<'a> {
        let (tiles, named_events) = Default::default();
        let mut legends = Legends { file, names, kinds: vec![Kind::default()], tiles, named_events };
        let own = file.levels.iter().enumerate().map(|(index, level)| (Some(index), &level.legend));
        for (level, legend) in own.chain([(None, &file.legend)]) {
            for (written, entry) in legend {
                let key = format!("{}.{written}", legend_key(level));
                let tile = legends.resolve(entry, &key, report);
                match written.parse::<char>() {
                    Ok(symbol) if symbol != EMPTY && !symbol.is_whitespace() => {
                        legends.tiles.insert((level, symbol), tile);
                    }
                    _ => _ = report.fault(&key, "a symbol is one character, other than `.` or a space"),
                }
            }
        }
        legends
    }

    pub(super) fn tile(&mut self, level: usize, symbol: char) -> Option<Tile> {
        let defined = self.tiles.get(&(Some(level), symbol)).or(self.tiles.get(&(None, symbol)));
        defined.copied().or_else(|| match symbol {
            EMPTY => Some((0, 0)),
            WALL => Some((1, self.number(Kind { role: CellRole::Wall, ..Kind::default() }))),
            _ => symbol.to_digit(10).map(|life| (life as u8, 0)),
        })
    }

    /// The symbol of this level's legends that differs from this one only in letter case.
    pub(super) fn other_case(&self, level: usize, symbol: char) -> Option<char> {
        let usable = self.tiles.keys().filter(|(owner, _)| owner.is_none_or(|owner| owner == level));
        usable.map(|&(_, known)| known).find(|known| known.to_lowercase().eq(symbol.to_lowercase()))
    }

    /// Whether an entry for this symbol was written, and left out for a fault of its own.
    pub(super) fn was_refused(level: usize, symbol: char, report: &Diagnostics) -> bool {
        [Some(level), None]
            .into_iter()
            .any(|level| report.has_fault_in(&format!("{}.{symbol}", legend_key(level))))
    }

    pub(super) fn into_kinds(self, report: &mut Diagnostics) -> Vec<Kind> {
        let most = usize::from(u8::MAX);
        if self.kinds.len() > most {
            report.fault("levels", format!("the legends have more than {most} different kinds of cell"));
        }
        // Any key of `[scoring]` is an event, so a misspelt built-in one is caught here.
        let built_in = file::schema()["properties"]["scoring"]["properties"].as_object();
        for (index, event) in (0..).zip(&self.names.events) {
            if !self.named_events.contains(&index) {
                let cause = "unknown key: it is no built-in event, and no legend entry names it";
                let fault = report.fault(&format!("scoring.{event}"), cause);
                match nearest(event, built_in.into_iter().flatten().map(|(name, _)| name.as_str())) {
                    Some(near) => fault.suggest(format!("did you mean `{near}`?")),
                    None => fault.suggest(format!("give a brick `event = \"{event}\"`")),
                }
            }
        }
        self.kinds
    }

    fn number(&mut self, kind: Kind) -> u8 {
        let known = self.kinds.iter().position(|known| *known == kind);
        let index = known.unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        });
        index.try_into().unwrap_or(0)
    }

    fn resolve(&mut self, entry: &LegendEntry, key: &str, report: &mut Diagnostics) -> Tile {
        refuse_mixtures(entry, key, report);
        let names = self.names;
        let mut target =
            |id: &Option<String>, field| names.target(id.as_ref()?, &format!("{key}.{field}"), report);
        let (gate, until) = (target(&entry.gate, "gate"), target(&entry.until, "until"));
        let leads_to = entry.exit.as_ref().and_then(|name| names.level(name, &format!("{key}.exit"), report));
        let event = entry.event.as_ref().and_then(|name| names.event(name, &format!("{key}.event"), report));
        self.named_events.extend(event);

        let exit = leads_to.map(|level| {
            let label = Some(names.levels[usize::from(level)].clone());
            self.number(Kind { role: CellRole::Exit, label, leads_to, until, ..Kind::default() })
        });
        let kind = match (gate, exit) {
            (Some(target), becomes) => {
                let label = Some(names.targets[usize::from(target)].clone());
                Kind { role: CellRole::Gate, label, until: gate, becomes, ..Kind::default() }
            }
            (None, Some(exit)) => return (1, exit),
            (None, None) if entry.wall => Kind { role: CellRole::Wall, ..Kind::default() },
            (None, None) => {
                let event = event.filter(|_| entry.points.is_none());
                let of_event = event.and_then(|index| self.file.scoring.own.values().nth(index.into()));
                let points = entry.points.or(of_event.copied()).map(|points| points.0);
                Kind { label: entry.tag.as_deref().map(str::to_lowercase), points, event, ..Kind::default() }
            }
        };
        (entry.life.unwrap_or(1), self.number(kind))
    }
}

fn legend_key(level: Option<usize>) -> String {
    level.map_or("legend".to_owned(), |index| format!("levels[{index}].legend"))
}

fn refuse_mixtures(entry: &LegendEntry, key: &str, report: &mut Diagnostics) {
    let (gate, exit) = (entry.gate.is_some(), entry.exit.is_some());
    let unbreakable = entry.wall || gate || exit;
    let brick_only = "is only for a brick, and a wall, a gate or an exit cannot be broken";
    let mixtures = [
        ("life", unbreakable && entry.life.is_some(), brick_only),
        ("tag", unbreakable && entry.tag.is_some(), brick_only),
        ("points", unbreakable && entry.points.is_some(), brick_only),
        ("event", unbreakable && entry.event.is_some(), brick_only),
        ("wall", entry.wall && (gate || exit), "a wall cannot also be a gate or an exit"),
        ("until", entry.until.is_some() && !exit, "is only for an exit"),
    ];
    for (field, _, cause) in mixtures.into_iter().filter(|(_, mixed, _)| *mixed) {
        report.fault(&format!("{key}.{field}"), cause);
    }
}

const MOST_EVENTS: usize = 64;

/// Letter case never tells two names apart.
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
