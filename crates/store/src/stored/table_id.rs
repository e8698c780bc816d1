//! Which table a best score belongs in. A mode has one for each set of rules and each line-up.

use super::record::RecordV1;
use brickpong_protocol::api::LineUp;
use brickpong_protocol::{BotLevel, Seat};
use std::collections::{BTreeMap, BTreeSet};

/// The id of the table of the scores that were stored without their rules.
const UNSORTED: &str = "earlier";

/// Such as `5f0c2a9e41b7-1-2-13`: the rules, the other people, the bots and their level. `None` for a record that
/// does not say its rules.
pub(crate) fn id_for(record: &RecordV1, seat: u8) -> Option<String> {
    let rules = record.rules.as_ref()?;
    Some(match line_up(record, seat) {
        Some(LineUp { people, bots, level }) => {
            format!("{rules}-{people}-{bots}-{}", level.map_or(0, BotLevel::number))
        }
        None => format!("{rules}-mixed"),
    })
}

/// The rules and the line-up that an id stands for.
pub(crate) fn parts_of(id: &str) -> (&str, Option<LineUp>) {
    let (rules, rest) = id.split_once('-').unwrap_or((id, ""));
    let numbers = Vec::from_iter(rest.split('-').filter_map(|number| number.parse::<u8>().ok()));
    let [people, bots, level] = numbers[..] else { return (rules, None) };
    (rules, Some(LineUp { people, bots, level: level.try_into().ok() }))
}

/// What the column `scores.mode` holds for a table.
pub(crate) fn column(mode: &str, id: &str) -> String {
    if id == UNSORTED { mode.to_owned() } else { format!("{mode}/{id}") }
}

pub(crate) fn from_column<'a>(mode: &str, column: &'a str) -> &'a str {
    column.strip_prefix(mode).and_then(|rest| rest.strip_prefix('/')).unwrap_or(UNSORTED)
}

/// Each other seat counts as what had it for nine tenths of the match: people, bots of one level, or nobody. `None` if
/// a seat had no such thing, or if the bots' levels differ.
fn line_up(record: &RecordV1, own: u8) -> Option<LineUp> {
    let (mut people, mut bots, mut levels) = (0, 0, BTreeSet::new());
    let is_most = |ticks: u32| u64::from(ticks) * 10 >= u64::from(record.ticks) * 9;
    for seat in Seat::ALL.map(|seat| seat.index() as u8).into_iter().filter(|&seat| seat != own) {
        let mut ticks_by_level = BTreeMap::<Option<BotLevel>, u32>::new();
        for stay in record.participants.iter().filter(|stay| stay.seat == seat) {
            *ticks_by_level.entry(stay.bot_level()).or_default() += stay.to.saturating_sub(stay.from);
        }
        match ticks_by_level.iter().find(|(_, ticks)| is_most(**ticks)) {
            Some((None, _)) => people += 1,
            Some((Some(level), _)) => {
                bots += 1;
                levels.insert(*level);
            }
            None if is_most(record.ticks.saturating_sub(ticks_by_level.values().sum())) => {}
            None => return None,
        }
    }
    (levels.len() <= 1).then(|| LineUp { people, bots, level: levels.pop_first() })
}
