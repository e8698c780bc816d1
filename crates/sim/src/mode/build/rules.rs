//! What the timer, lives, finale and arrivals imply for each other.

use crate::SEATS;
use crate::mode::fault::Diagnostics;
use crate::mode::file::{Lives, ModeFile, OnExpire};
use crate::mode::{GameClock, Mode};

/// Adds what one table needs of another.
pub(super) fn fill_in(file: &mut ModeFile) {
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

pub(super) fn game_clock(file: &ModeFile, report: &mut Diagnostics) -> Option<GameClock> {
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

pub(super) fn check(mode: &Mode, report: &mut Diagnostics) {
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
