use super::*;

#[test]
fn a_match_starts_three_seconds_after_everyone_is_ready() {
    let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
    _ = (rig.sit(0), rig.sit(1), rig.say(0, ClientMessage::Ready));
    rig.wait(59_000);
    assert_eq!(rig.room.phase(), Phase::Lobby);
    rig.say(1, ClientMessage::Ready);
    rig.wait(2000);
    rig.sit(2).unwrap();
    rig.wait(999);
    assert_eq!(rig.room.phase(), Phase::Countdown);
    rig.wait(1);
    assert_eq!(rig.room.phase(), Phase::Playing);
}

#[test]
fn quick_play_has_no_host_and_starts_within_ten_seconds() {
    let mut rig = Rig::new(RoomKind::QuickPlay, SPRINT);
    rig.sit(0).unwrap();
    assert_eq!(rig.say(0, ClientMessage::Start), Some(ErrorCode::NotHost));
    rig.wait(10_000);
    rig.sit(1).unwrap();
    rig.finish();
    rig.wait(60_000);
    assert_eq!(rig.room.phase(), Phase::Results);
    rig.say(1, ClientMessage::Ready);
    rig.wait(10_000);
    assert_eq!(rig.room.phase(), Phase::Playing);
}

#[test]
fn only_a_chosen_seed_tells_the_next_and_its_matches_say_so_after_a_restart() {
    for (seeding, is_chosen) in [(Seeding::Secret, false), (Seeding::Chosen, true)] {
        let mut rig = Rig::playing(SPRINT, 1);
        rig.room.setup.seeding = seeding;
        rig.restart();
        rig.sit_again(0, 0).unwrap();
        assert_eq!((rig.room.setup.seed_after(0), rig.room.setup.seed_after(1) == 8), (7, is_chosen));
        assert_eq!(rig.finish_for_the_store().has_chosen_seed, is_chosen);
    }
}

#[test]
fn a_rematch_has_a_new_id_and_seed_later_ticks_and_the_tally() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.say(0, ClientMessage::Ready);
    let first = rig.finish();
    assert_eq!(rig.room.phase(), Phase::Results, "a ready in mid-match is ignored");
    rig.say(0, ClientMessage::Ready);
    rig.wait(3000);
    let second = rig.finish();
    assert_eq!((second.setup.seed, second.setup.start), (rig.room.setup.match_ids.nth_seed(1), Tick(240)));
    assert_ne!(first.result.id, second.result.id);
    let wins = |seat| {
        [&first, &second].iter().filter(|play| play.result.outcome.winners.contains(&seat)).count() as u32
    };
    assert_eq!(rig.state().seats.map(|seat| seat.unwrap().wins), Seat::ALL.map(wins));
}

#[test]
fn a_pause_stops_the_match_and_keeps_a_key_that_is_let_go() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.step(10);
    rig.say(0, ClientMessage::Pause { paused: true });
    rig.steer(0, 1, Steering::Stop, None);
    rig.step(500);
    rig.say(0, ClientMessage::Pause { paused: false });
    rig.step(1);
    assert_eq!(rig.acks(), [(1, 11)]);
}

#[test]
fn a_match_that_everyone_leaves_ends_with_a_reason() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.say(0, ClientMessage::Leave);
    assert_eq!(rig.finish().result.outcome.cause, EndCause::Abandoned);
}

#[test]
fn a_deserted_room_closes_and_a_created_one_waits_a_little() {
    for (kind, ms) in [(RoomKind::QuickPlay, 0), (RoomKind::Created, 30_000)] {
        let mut rig = Rig::new(kind, SPRINT);
        assert_eq!(rig.room.deadline(), Some(rig.now + Duration::from_mins(15)));
        rig.sit(0).unwrap();
        rig.say(0, ClientMessage::Leave);
        assert_eq!(rig.room.closes_at, Some(rig.now + Duration::from_millis(ms)));
    }
}

#[test]
fn a_big_screen_keeps_a_created_room_open() {
    let mut rig = Rig::new(RoomKind::Created, SPRINT);
    assert_eq!(rig.watch(9), Ok(None));
    assert_eq!(rig.room.deadline(), None);
}

#[test]
fn whoever_keeps_the_others_waiting_is_named_and_then_left_out() {
    let mut rig = Rig::evening(SPRINT, 5);
    rig.wait(3_600_000);
    assert_eq!((rig.state().awaited, rig.state().ends_in_ms), (vec![], None));
    _ = [0, 1, 3].map(|client| rig.say(client, ClientMessage::Ready));
    assert_eq!((rig.state().awaited, rig.state().ends_in_ms), (vec![rig.id_of(2)], Some(60_000)));
    rig.wait(60_000);
    assert_eq!((rig.room.phase(), rig.queue()), (Phase::Countdown, vec!["P2".to_owned()]));
    assert_eq!(rig.names(), ["P0", "P4", "P1", "P3"]);
}

#[test]
fn a_newcomer_on_the_results_screen_cannot_block_the_rematch() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.finish();
    rig.sit(1).unwrap();
    rig.say(0, ClientMessage::Ready);
    assert_eq!(rig.state().awaited, [rig.id_of(1)]);
    rig.wait(33_000);
    assert_eq!(
        (rig.room.phase(), rig.seat_of(1)),
        (Phase::Playing, Some(Seat::LEFT)),
        "it knows of no queue"
    );
}

#[test]
fn a_matchs_pauses_share_three_minutes_through_a_restart() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    rig.say(0, ClientMessage::Pause { paused: true });
    rig.wait(57_000);
    rig.say(0, ClientMessage::Resume);
    assert_eq!((rig.room.phase(), rig.state().ends_in_ms), (Phase::Paused, Some(3000)));
    rig.wait(3000);
    assert_eq!(rig.room.phase(), Phase::Playing);
    rig.say(0, ClientMessage::Pause { paused: true });
    rig.wait(20_000);
    rig.restart();
    _ = (rig.sit_again(2, 0).unwrap(), rig.sit_again(3, 1).unwrap());
    assert_eq!(rig.state().ends_in_ms, Some(100_000));
    rig.wait(100_000);
    assert!(rig.is_ignored(2, ClientMessage::Pause { paused: true }));
    assert_eq!(rig.room.phase(), Phase::Playing);
}

/// On the results screen, with P0 ready and P1 awaited.
fn awaiting_a_rematch() -> Rig {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.start(0);
    rig.finish();
    rig.say(0, ClientMessage::Ready);
    rig
}

#[test]
fn whoever_sits_down_late_has_the_whole_wait_or_else_keeps_the_seat() {
    let mut rig = awaiting_a_rematch();
    rig.wait(27_000);
    rig.enter(2, player(2)).unwrap();
    assert_eq!(rig.state().ends_in_ms, Some(30_000));
    rig.wait(23_000);
    rig.enter(3, player(3)).unwrap();
    assert_eq!(rig.state().ends_in_ms, Some(10_000));
    rig.wait(10_000);
    assert_eq!((rig.room.phase(), rig.seat_of(3).is_some()), (Phase::Countdown, true));
    assert_eq!(rig.queue(), ["P1", "P2"]);
}

#[test]
fn whoever_misses_a_start_is_queued_for_the_next_but_not_twice_in_a_row() {
    let mut rig = awaiting_a_rematch();
    rig.say(0, ClientMessage::SetDropIn { allowed: true });
    for is_seated_again in [true, false] {
        rig.wait(33_000);
        rig.restart();
        _ = [0, 1].map(|client| rig.sit_again(client, client).unwrap());
        assert!(rig.finish().result.participants.iter().all(|stay| stay.name != "P1"));
        assert_eq!(rig.seat_of(1).is_some(), is_seated_again);
        rig.say(0, ClientMessage::Ready);
    }
}

#[test]
fn another_mode_asks_everyone_again_and_stops_the_timer() {
    let mut rig = awaiting_a_rematch();
    rig.wait(27_000);
    rig.say(0, ClientMessage::SetMode { mode: "vault".to_owned() });
    assert_eq!((rig.state().ends_in_ms, rig.room.seating.is_anyone_ready()), (None, false));
    rig.say(0, ClientMessage::Ready);
    rig.say(0, ClientMessage::SetMode { mode: "vault".to_owned() });
    assert_eq!(rig.state().ends_in_ms, Some(60_000));
}
