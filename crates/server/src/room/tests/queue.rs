use super::*;

fn rotating(rotation: Rotation, people: u64) -> Rig {
    let mut rig = Rig::evening(SPRINT, people);
    rig.say(0, ClientMessage::SetRotation { rotation });
    rig
}

#[test]
fn a_fifth_person_queues_unless_the_client_knows_of_no_queue() {
    let mut rig = Rig::evening(SPRINT, 6);
    assert_eq!(rig.sit(6), Err(ErrorCode::RoomFull));
    assert_eq!(rig.queue(), ["P4", "P5"]);
    rig.heard_by(4);
    rig.say(1, ClientMessage::Stand);
    assert!(
        matches!(&rig.heard_by(4)[0], ServerMessage::Welcome(welcome) if welcome.seat == Some(Seat::LEFT))
    );
    _ = [2, 3].map(|client| rig.say(client, ClientMessage::Leave));
    assert_eq!(rig.names(), ["P0", "P5", "P4", "Rubble"], "whoever stood up is passed over");
    rig.say(1, ClientMessage::Sit);
    assert_eq!(rig.seat_of(1), Some(Seat::BOTTOM));
}

#[test]
fn a_place_in_the_queue_outlasts_a_reload_and_a_restart() {
    let mut rig = Rig::evening(SPRINT, 6);
    rig.lose(4);
    rig.restart();
    _ = [5, 4].map(|client| rig.sit_again(client, client).unwrap());
    assert_eq!(rig.queue(), ["P4", "P5"]);
}

#[test]
fn with_everyone_in_turn_all_play_equally_often() {
    let mut rig = rotating(Rotation::Everyone, 7);
    for _ in 0..7 {
        rig.start(0);
        rig.finish();
    }
    assert_eq!(rig.room.tally.0.iter().map(|row| row.matches).collect::<Vec<_>>(), [4; 7]);
}

#[test]
fn the_winner_stays_however_long_the_queue() {
    let mut rig = rotating(Rotation::WinnerStays, 9);
    rig.start(0);
    let result = rig.finish().result;
    let stayed: Vec<_> = (0..4).filter_map(|client| rig.seat_of(client)).collect();
    assert!(stayed.len() == 1 && result.outcome.winners.contains(&stayed[0]), "{stayed:?}");
    assert_eq!(rig.queue()[..2], ["P7", "P8"]);
}

#[test]
fn nobody_is_rotated_out_by_default_or_with_a_client_that_knows_of_no_queue() {
    let mut fixed_seats = Rig::playing(SPRINT, 4);
    fixed_seats.say(0, ClientMessage::SetRotation { rotation: Rotation::Everyone });
    fixed_seats.enter(4, player(4)).unwrap();
    let mut unrotated = Rig::evening(SPRINT, 5);
    unrotated.start(0);
    for mut rig in [fixed_seats, unrotated] {
        rig.finish();
        assert_eq!(rig.queue(), ["P4"]);
    }
}

#[test]
fn a_latecomer_waits_for_the_next_match() {
    let mut rig = Rig::playing(SPRINT, 1);
    assert_eq!(rig.enter(1, player(1)), Ok(None));
    assert!(rig.finish().result.participants.iter().all(|stay| stay.player.is_none()));
    assert_eq!(rig.seat_of(1), Some(Seat::LEFT));
}

#[test]
fn with_drop_in_a_bot_steers_for_three_seconds_or_until_the_first_input() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.say(0, ClientMessage::SetDropIn { allowed: true });
    _ = [1, 2].map(|client| rig.enter(client, player(client)).unwrap());
    rig.step(10);
    rig.steer(1, 1, Steering::Stop, None);
    rig.step(20);
    rig.wait(3000);
    let stays = rig.finish().result.participants;
    assert_eq!(
        stays.iter().filter(|stay| stay.player.is_some()).map(|stay| stay.minded).collect::<Vec<_>>(),
        [10, 30]
    );
}

#[test]
fn four_hidden_tabs_cannot_keep_the_queue_waiting() {
    let mut rig = Rig::evening(SPRINT, 5);
    _ = [0, 1, 2, 3].map(|client| rig.say(client, ClientMessage::Away { away: true }));
    assert_eq!(rig.say(4, ClientMessage::Ready), None);
    rig.wait(63_000);
    assert_eq!((rig.room.phase(), rig.seat_of(4)), (Phase::Playing, Some(Seat::RIGHT)));
}

#[test]
fn whoever_drops_into_a_pause_has_three_seconds_of_play_to_find_the_paddle() {
    let mut rig = Rig::playing(SPRINT, 1);
    _ = [ClientMessage::SetDropIn { allowed: true }, ClientMessage::Pause { paused: true }]
        .map(|message| rig.say(0, message));
    rig.enter(1, player(1)).unwrap();
    rig.wait(20_000);
    rig.say(0, ClientMessage::Pause { paused: false });
    assert_eq!(rig.room.deadline(), Some(rig.now + Duration::from_secs(3)));
}

#[test]
fn a_turn_is_held_for_fifteen_minutes_and_is_passed_over_meanwhile() {
    let mut rig = Rig::evening(SPRINT, 8);
    _ = [4, 6].map(|client| rig.lose(client));
    rig.say(1, ClientMessage::Leave);
    rig.wait(15 * 60_000 - 1);
    assert_eq!((rig.sit_again(4, 4), rig.seat_of(5)), (Ok(None), Some(Seat::LEFT)));
    assert_eq!(rig.queue(), ["P4", "P6", "P7"]);
    rig.wait(1);
    assert_eq!(rig.queue(), ["P4", "P7"]);
}

#[test]
fn in_a_full_queue_whoever_has_long_been_gone_gives_way() {
    let mut rig = Rig::evening(SPRINT, 132);
    rig.lose(50);
    rig.wait(29_999);
    assert_eq!(rig.enter(200, player(200)), Err(ErrorCode::RoomFull));
    rig.wait(1);
    assert_eq!((rig.enter(200, player(200)), rig.sit_again(50, 50)), (Ok(None), Err(ErrorCode::BadToken)));
}

#[test]
fn in_a_crowd_whoever_joins_the_queue_learns_their_place_at_once() {
    let mut rig = Rig::evening(SPRINT, 40);
    let last_told = |rig: &mut Rig, client| {
        let ServerMessage::Queue { people } = rig
            .heard_by(client)
            .into_iter()
            .rfind(|message| matches!(message, ServerMessage::Queue { .. }))?
        else {
            unreachable!()
        };
        people.last().map(|last| (last.name.clone(), last.wants_seat))
    };
    rig.enter(40, player(40)).unwrap();
    rig.enter(41, SeatRequest { wants_seat: false, ..player(41) }).unwrap();
    assert_eq!(last_told(&mut rig, 41), Some(("P41".to_owned(), false)));
    rig.say(41, ClientMessage::Sit);
    assert_eq!(last_told(&mut rig, 41), Some(("P41".to_owned(), true)));
}

#[test]
fn a_latecomer_is_given_no_seat_that_is_out() {
    let mut rig = Rig::playing("lives.count = 1\nbots.fill = true\nbots.strength = 'easy'", 1);
    _ = [ClientMessage::SetDropIn { allowed: true }, ClientMessage::Away { away: true }]
        .map(|message| rig.say(0, message));
    let out_seats = |rig: &Rig| rig.room.phases.out_seats()[1..].iter().filter(|&&is_out| is_out).count();
    while out_seats(&rig) == 0 {
        assert_eq!(rig.room.phase(), Phase::Playing);
        rig.step(1);
    }
    assert_eq!(rig.room.listing().free_seats(), 2);
    let seats = [1, 2, 3].map(|client| rig.enter(client, player(client)).unwrap());
    assert!(seats[..2].iter().all(|seat| !rig.room.phases.out_seats()[seat.unwrap().index()]));
    assert_eq!((seats[2], rig.sit(4)), (None, Err(ErrorCode::RoomFull)));
    assert!(
        rig.finish().result.participants.iter().all(|stay| stay.name != "P3") && rig.seat_of(3).is_some()
    );
}
