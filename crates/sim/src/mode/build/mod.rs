//! From a `ModeFile` to a `Mode`: names are resolved, and keys are checked against each other.

mod legend;
mod map;
mod measures;
mod routes;
mod run;
mod targets;
mod winnable;

use super::fault::{Diagnostics, is_control};
use super::file::{LONGEST_NAME, Lives, MapText, ModeFile, OnExpire};
use super::read::one_line;
use super::{GameClock, Level, Mode};
use crate::{SEATS, Seat, Sides};
use legend::{Legends, Names};

pub(super) use winnable::check_routes;

/// The mode may be played only if the report has no faults. Its routes are yet to be checked.
pub(super) fn build(mut file: ModeFile, file_name: &str, report: &mut Diagnostics) -> Mode {
    let name = file.name.get_or_insert_with(|| name_from(file_name)).clone();
    if file.levels.is_empty() {
        file.levels.push(Default::default());
    }
    fill_in(&mut file);
    measures::check(&file, report);
    let names = Names::new(&file, report);
    let mut legends = Legends::new(&file, &names, report);
    let (mut levels, mut maps) = (Vec::new(), Vec::new());
    for (index, (entry, name)) in file.levels.iter().zip(&names.levels).enumerate() {
        let drawing = entry.map.as_ref().map(|map| map::read(map, index, report));
        let laid_out = drawing.as_ref().and_then(|it| map::draw(&file, index, it, &mut legends, report));
        let (drawn, origin) = laid_out.unzip();
        levels.push(Level { name: name.clone(), drawn, origin: origin.unwrap_or_default(), next: None });
        maps.push(drawing.map(|drawing| MapText::Rows(drawing.into_rectangle())));
    }
    let kinds = legends.into_kinds(report);
    // Stored maps have no spaces, so they mean the same however spaces are read.
    file.levels.iter_mut().zip(maps).for_each(|(entry, map)| entry.map = map);
    let mut mode = Mode {
        name,
        shared_id: None,
        campaign: file.campaign == Some(true),
        description: file.description.clone(),
        team: file.team,
        sides: sides(&file, report),
        names_sides: file.sides.is_some(),
        sudden_death: file.sudden_death == Some(true),
        fills_with_bots: file.bots.fill,
        bot_strength: file.bots.strength,
        arena: measures::arena(&file),
        paddle: measures::paddle(&file),
        ball: measures::ball(&file),
        board: file.board,
        power_ups: measures::power_ups(&file),
        pickups: measures::pickups(&file, report),
        serves: measures::serves(&file),
        smash: measures::smash(&file, report),
        targets: targets::resolve(&file, &names, report),
        timer: file.timer,
        lives: file.lives,
        scoring: file.scoring.clone(),
        starting_score: file.starting_score.unwrap_or(0),
        score_floor: file.score_floor.unwrap_or(i32::MIN),
        finale: file.finale,
        arrivals: file.arrivals.clone(),
        game_clock: game_clock(&file, report),
        run: run::resolve(&file, report),
        levels,
        kinds,
        stage: None,
        boards: Vec::new(),
        contents: file.into_contents(),
    };
    if mode.campaign {
        link_levels(&mut mode);
    }
    run::take_over(&mut mode);
    check_backlog(&mode, report);
    winnable::check(&mode, report);
    mode
}

/// A level without bricks cannot be cleared, so only its exits lead on.
fn link_levels(mode: &mut Mode) {
    for next in 1..mode.levels.len() as u8 {
        let has_bricks = mode.bricks_at_start(next - 1).any(|(.., count)| count > 0);
        mode.levels[usize::from(next - 1)].next = has_bricks.then_some(next);
    }
}

/// The file's name without its folder and ending, made fit to be a mode's name.
fn name_from(file_name: &str) -> String {
    let base = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
    let visible = stem.chars().filter(|&symbol| !is_control(symbol));
    let name = one_line(&visible.take(LONGEST_NAME).collect::<String>());
    if name.is_empty() { "mode".to_owned() } else { name }
}

/// The seats in play and their sides.
fn sides(file: &ModeFile, report: &mut Diagnostics) -> Sides {
    if file.team && file.sudden_death == Some(true) {
        report
            .conflict(&["sudden_death", "team"], "a team has one score, so it cannot be level with a rival");
    }
    let Some(named) = &file.sides else {
        return Sides::new(if file.team {
            vec![Seat::ALL.into()]
        } else {
            Seat::ALL.map(|seat| vec![seat]).into()
        });
    };
    let seats = |numbers: &[u8]| numbers.iter().map(|&number| Seat::ALL[usize::from(number)]).collect();
    let sides: Vec<Vec<Seat>> = named.iter().map(|side| seats(&side.0)).collect();
    for seat in Seat::ALL {
        if sides.iter().flatten().filter(|&&each| each == seat).count() > 1 {
            report.fault("sides", format!("seat {seat} is named more than once"));
        }
    }
    if file.team && sides.len() > 1 {
        report.conflict(&["sides", "team"], format!("a team is one side, and `sides` has {}", sides.len()));
    }
    Sides::new(sides)
}

/// Adds what one table needs of another.
fn fill_in(file: &mut ModeFile) {
    if file.run.is_some() {
        file.lives.get_or_insert_default();
        file.serves.get_or_insert_default();
        file.pickups.get_or_insert_default();
    }
    if file.timer.is_some_and(|timer| timer.on_expire == OnExpire::LoseLife) {
        file.lives.get_or_insert(Lives { lose_on_miss: false, ..Lives::default() });
    }
    if let Some(finale) = file.finale.as_mut().filter(|finale| finale.after_seconds.is_none()) {
        finale.bricks.get_or_insert(10);
    }
    if file.arrivals.as_ref().is_some_and(|arrivals| arrivals.peak_hour.is_some()) {
        file.game_clock.get_or_insert_default();
    }
}

fn game_clock(file: &ModeFile, report: &mut Diagnostics) -> Option<GameClock> {
    let clock = file.game_clock.as_ref()?;
    let mut minutes = |written: &str, key: &str| {
        let minutes = minutes_since_midnight(written);
        if minutes.is_none() {
            report
                .fault(key, format!("`{written}` is not a time of day"))
                .suggest("write it like \"7:00\" or \"18:30\"");
        }
        minutes
    };
    let peak_hour = file.arrivals.as_ref().and_then(|arrivals| arrivals.peak_hour.as_ref());
    let peak_start = peak_hour.and_then(|written| minutes(written, "arrivals.peak_hour"));
    Some(GameClock {
        start: minutes(&clock.start, "game_clock.start")?,
        rate: clock.minutes_per_second.0,
        peak_start,
    })
}

/// TOML's own times end in seconds.
fn minutes_since_midnight(written: &str) -> Option<u32> {
    let parts: Vec<&str> = written.split(':').collect();
    let ([hour, minute] | [hour, minute, "00"]) = parts[..] else { return None };
    let (hours, minutes) = (hour.parse::<u32>().ok()?, minute.parse::<u32>().ok()?);
    (hours < 24 && minutes < 60 && minute.len() == 2).then(|| hours * 60 + minutes)
}

fn check_backlog(mode: &Mode, report: &mut Diagnostics) {
    let Some((arrivals, cap)) = mode.arrivals.as_ref().and_then(|arrivals| Some((arrivals, arrivals.cap?)))
    else {
        return;
    };
    let at_start = mode.bricks_at_start(0).map(|(_, _, count)| count).sum::<u32>();
    for players in 1..=SEATS {
        let cap = cap.with(players);
        if let Some(threshold) = arrivals.threshold.map(|each| each.with(players)).filter(|&over| over >= cap)
        {
            let cause = format!("the threshold ({threshold}) must be under the cap ({cap})");
            report.conflict(&["arrivals.threshold", "arrivals.cap"], cause);
        }
        if at_start >= cap && !report.has_fault_in("board") && !report.has_fault_in("levels") {
            let cause = format!(
                "the match would be lost at once: it starts with {at_start} bricks, and the cap is {cap}"
            );
            report.fault("arrivals.cap", cause).suggest("raise the cap, or lower `board.fill`");
            return;
        }
    }
}
