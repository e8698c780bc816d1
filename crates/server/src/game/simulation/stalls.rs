//! Each of a room's timers, across an hour in which the process does not run.

use super::driver::{Run, UNNOTICED};
use crate::room::rig::{booked_setup, player, setup, token_of};
use crate::room::{ConnectionId, RoomKind, RoomSetup};
use brickpong_protocol::{ClientMessage, Phase};
use rand::SeedableRng;
use std::time::Duration;

const ENDLESS: &str = "name = 'plain'";
const HOST: ConnectionId = ConnectionId(0);

/// Players 0, 1… are connected. Seats are held for 30 s.
pub(super) fn with_players(setup: RoomSetup, players: u64) -> Run {
    let is_booked = setup.booking.is_some();
    let mut run = Run::of(setup, Duration::from_secs(30), SeedableRng::seed_from_u64(0));
    for number in 0..players {
        if !is_booked {
            run.game.reserve(player(number), run.now).unwrap();
        }
        run.enter(token_of(number).into()).unwrap();
    }
    run
}

pub(super) fn playing() -> Run {
    let mut run = with_players(setup(RoomKind::Created, ENDLESS), 2);
    run.say(HOST, ClientMessage::Start);
    run.advance(Duration::from_secs(4));
    run
}

/// The timer has just been set to so many seconds. The stall begins one second into it.
fn check_timer(mut run: Run, seconds: u64, has_run_out: impl Fn(&Run) -> bool) {
    run.advance(Duration::from_secs(1));
    run.freeze(Duration::from_hours(1));
    run.advance(Duration::from_secs(seconds - 1) - UNNOTICED);
    assert!(!has_run_out(&run), "the stall counted");
    run.advance(UNNOTICED);
    assert!(has_run_out(&run), "the timer did not go on");
}

#[test]
fn nobody_is_a_no_show_for_a_stall() {
    check_timer(with_players(booked_setup(ENDLESS, 2), 1), 45, |run| !run.results.is_empty());
}

#[test]
fn a_seat_is_held_through_a_stall() {
    let mut run = playing();
    run.clients[1].close();
    run.game.disconnect(ConnectionId(1), false, run.now);
    run.take_outputs();
    check_timer(run, 30, |run| run.room().listing().players == 1);
}

#[test]
fn the_ready_timer_stands_still_in_a_stall_and_the_clients_are_told_what_is_left() {
    let waiting = || {
        let mut run = with_players(setup(RoomKind::Created, ENDLESS), 2);
        run.say(HOST, ClientMessage::Ready);
        run
    };
    check_timer(waiting(), 60, |run| run.room().phase() == Phase::Countdown);

    let mut run = waiting();
    run.advance(Duration::from_secs(20));
    run.freeze(Duration::from_secs(30));
    assert!((38_750..=40_000).contains(&run.clients[1].room().ends_in_ms.unwrap()));
}

#[test]
fn a_stall_uses_up_none_of_a_pause() {
    let mut run = playing();
    run.say(HOST, ClientMessage::Pause { paused: true });
    check_timer(run, 180, |run| run.room().phase() == Phase::Playing);
}

#[test]
fn a_restored_match_still_waits_for_its_players_after_a_stall() {
    let mut run = playing();
    run.now += Duration::from_hours(1);
    run.restore();
    check_timer(run, 5, |run| run.room().phase() == Phase::Playing);
}

#[test]
fn a_room_is_not_deserted_for_a_stall() {
    let mut run = with_players(setup(RoomKind::Created, ENDLESS), 1);
    run.say(HOST, ClientMessage::Leave);
    check_timer(run, 30, |run| run.game.is_closed(run.now));
}
