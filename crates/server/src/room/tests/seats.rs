use super::*;
use brickpong_driver::replay;

#[test]
fn a_bot_gives_its_seat_up_and_takes_it_again() {
    let mut rig = Rig::playing(SPRINT, 1);
    assert_eq!(rig.sit(1), Ok(Some(Seat::LEFT)));
    assert_eq!(rig.names(), ["P0", "Mortar", "P1", "Rubble"]);
    rig.say(1, ClientMessage::Leave);
    let finished = rig.finish();
    assert_eq!(finished.result.names.map(Option::unwrap), ["P0", "Mortar", "Volley", "Rubble"]);
    assert_eq!(finished.bots, [false, true, true, true]);
}

#[test]
fn a_seat_is_reserved_for_a_token_before_any_connection_and_for_a_time() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    _ = [2, 3].map(|client| rig.reserve(guest(client)).unwrap());
    assert_eq!(rig.sit(4), Err(ErrorCode::RoomFull));
    let playing =
        |rig: &Rig| rig.room.current_match().unwrap().world().snapshot().players.iter().flatten().count();
    assert_eq!(playing(&rig), 2, "a reservation puts no paddle on the court");
    rig.wait(9_999);
    assert_eq!((rig.sit_again(2, 2), playing(&rig)), (Ok(Some(Seat::TOP)), 3));
    rig.wait(1);
    assert_eq!((rig.sit_again(3, 3), rig.sit(4)), (Err(ErrorCode::BadToken), Ok(Some(Seat::BOTTOM))));
}

#[test]
fn a_lost_seat_is_held_for_the_grace_and_no_longer() {
    let mut rig = Rig::playing(NO_BOTS, 4);
    for client in [1, 2] {
        rig.room.disconnect(ConnectionId(client), true, rig.now);
    }
    rig.wait(29_999);
    assert_eq!(rig.sit(4), Err(ErrorCode::RoomFull));
    assert_eq!(rig.sit_again(5, 1), Ok(Some(Seat::LEFT)));
    rig.wait(1);
    assert_eq!(rig.sit_again(6, 2), Err(ErrorCode::BadToken));
    assert_eq!(rig.sit(4), Ok(Some(Seat::TOP)));
}

#[test]
fn in_the_lobby_an_orderly_close_frees_the_seat_and_a_drop_does_not_block_the_start() {
    let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
    _ = [0, 1, 2].map(|client| rig.sit(client));
    rig.say(0, ClientMessage::Ready);
    rig.room.disconnect(ConnectionId(1), true, rig.now);
    rig.lose(2);
    assert_eq!((rig.names(), rig.room.phase()), (["P0", "P2", "", ""].map(String::from), Phase::Countdown));
}

#[test]
fn a_seat_with_no_token_is_neither_held_nor_saved() {
    let mut rig = Rig::new(RoomKind::Instant, NO_BOTS);
    rig.sit(0).unwrap();
    for client in [1, 2] {
        rig.enter(client, tokenless(client)).unwrap();
    }
    rig.lose(1);
    assert_eq!(
        (rig.names(), rig.room.phase()),
        (["P0", "", "Player 3", ""].map(String::from), Phase::Playing)
    );
    rig.restart();
    assert_eq!(rig.names(), ["P0", "", "", ""]);
}

#[test]
fn a_bot_minds_the_paddle_of_a_player_who_is_away_and_gives_it_back() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    let positions = |rig: &mut Rig| {
        let seen = (0..20).map(|_| {
            rig.step(60);
            rig.room.current_match().unwrap().world().snapshot().players[0].unwrap().paddle.position
        });
        seen.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(positions(&mut rig), 1);
    rig.say(0, ClientMessage::Away { away: true });
    assert!(positions(&mut rig) > 1);
    rig.say(0, ClientMessage::Away { away: false });
    assert_eq!(positions(&mut rig), 1);
}

#[test]
fn the_newer_holder_of_a_token_takes_the_seat() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    assert_eq!(rig.sit_again(1, 0), Ok(Some(Seat::RIGHT)));
    assert_eq!(rig.dismissals(), [(0, Some(ErrorCode::Replaced))]);
    rig.lose(0);
    for (client, phase) in [(0, Phase::Playing), (1, Phase::Paused)] {
        rig.say(client, ClientMessage::Pause { paused: true });
        assert_eq!(rig.room.phase(), phase);
    }
}

#[test]
fn spectators_are_limited_and_cannot_play() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    let admitted = (1..200).filter(|&client| rig.watch(client).is_ok()).count();
    assert_eq!((admitted, rig.watch(200)), (128, Err(ErrorCode::SpectatorsFull)));
    for message in [ClientMessage::Ready, ClientMessage::Input(Input::new(1, Steering::Raise, None))] {
        assert_eq!(rig.say(1, message), Some(ErrorCode::NotSeated));
    }
}

#[test]
fn a_pause_stops_the_hold_of_a_seat() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    rig.lose(1);
    rig.wait(20_000);
    rig.say(0, ClientMessage::Pause { paused: true });
    rig.wait(5000);
    rig.lose(0);
    rig.wait(175_000 + 9999);
    assert_eq!((rig.room.phase(), rig.room.listing().players), (Phase::Playing, 2));
    rig.wait(1);
    assert_eq!(rig.names(), ["P0", "", "", ""]);
    rig.wait(19_999);
    assert_eq!((rig.sit_again(2, 0), rig.room.phase()), (Ok(Some(Seat::RIGHT)), Phase::Playing));
}

#[test]
fn only_a_quiet_player_is_pinged_and_one_who_has_never_answered_is_never_taken_for_silent() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    for id in 0..10 {
        rig.say(0, ClientMessage::Ping { id });
        assert_eq!(rig.pings_in_checks(0, 3), 0, "the page pings twice a second");
    }
    assert_eq!(rig.pings_in_checks(0, 50), 1);
    assert_eq!(
        rig.state().seats.map(|seat| seat.map(|person| person.away)),
        [Some(true), None, Some(false), None]
    );
    rig.steer(0, 1, Steering::Raise, None);
    assert!(!rig.state().seats[0].as_ref().unwrap().away);
}

const DUEL: &str = "sides = [[3], [1]]\ntimer.seconds = 2\nbots.fill = true\nsmash = {}";

fn set_mode(name: &str) -> ClientMessage {
    ClientMessage::SetMode { mode: name.to_owned() }
}

#[test]
fn only_the_seats_in_play_are_filled_by_people_or_bots() {
    let mut rig = Rig::evening(DUEL, 1);
    assert_eq!(rig.names(), ["", "Mortar", "", "P0"]);
    assert!(rig.is_ignored(0, ClientMessage::AddBot { seat: Some(Seat::LEFT), strength: None }));
    assert_eq!([rig.sit(1), rig.sit(2)], [Ok(Some(Seat::TOP)), Err(ErrorCode::RoomFull)]);
    assert_eq!((rig.enter(3, player(3)), rig.room.listing().free_seats()), (Ok(None), 0));
    rig.start(0);
    rig.restart();
    _ = [0, 1].map(|client| rig.sit_again(client, client).unwrap());
    let result = rig.finish().result;
    assert_eq!(
        (result.participants.len(), result.outcome.sides),
        (2, vec![vec![Seat::BOTTOM], vec![Seat::TOP]])
    );
}

#[test]
fn a_second_person_sits_opposite_the_first_and_a_bot_there_moves_over() {
    let mut rig = Rig::evening(NO_BOTS, 3);
    _ = [0, 1].map(|client| rig.say(client, ClientMessage::Leave));
    rig.say(2, ClientMessage::AddBot { seat: Some(Seat::BOTTOM), strength: None });
    rig.sit(3).unwrap();
    assert_eq!(rig.names(), ["Ricochet", "P2", "", "P3"]);
}

#[test]
fn two_neighbours_face_each_other_from_the_countdown_unless_neither_can_be_moved() {
    for (request, seat) in [(player as fn(_) -> _, Seat::LEFT), (guest, Seat::TOP)] {
        let mut rig = Rig::new(RoomKind::Created, SPRINT);
        _ = [0, 1, 2].map(|client| rig.enter(client, request(client)).unwrap());
        rig.say(1, ClientMessage::Leave);
        rig.start(0);
        assert_eq!([rig.seat_of(0), rig.seat_of(2)], [Some(Seat::RIGHT), Some(seat)]);
        assert_eq!(rig.finish().result.names[seat.index()].as_deref(), Some("P2"));
    }
}

#[test]
fn a_mode_with_fewer_seats_sends_the_latest_to_the_queue_and_one_with_more_seats_them_again() {
    let mut rig = Rig::evening(SPRINT, 4);
    rig.say(0, set_mode("duel"));
    rig.wait(5000);
    assert_eq!(rig.names(), ["", "P1", "", "P0"]);
    assert_eq!(rig.queue(), ["P2", "P3"]);
    rig.say(0, set_mode("doubles"));
    rig.wait(5000);
    assert_eq!(rig.names(), ["P2", "P1", "P3", "P0"]);
}

#[test]
fn a_mode_is_refused_if_it_has_no_seat_for_a_client_that_knows_of_no_queue() {
    let mut rig = Rig::evening(SPRINT, 1);
    _ = [1, 2, 3].map(|client| rig.sit(client).unwrap());
    assert!(rig.is_ignored(0, set_mode("duel")));
}

#[test]
fn a_press_applies_on_its_tick_keeps_the_steering_and_is_in_the_replay() {
    let mut rig = Rig::playing(DUEL, 1);
    rig.steer(0, 1, Steering::Raise, None);
    for seq in [2, 3] {
        assert_eq!(rig.say(0, ClientMessage::Input(Input::act(seq, Some(Tick(5 * seq))))), None);
    }
    rig.step(20);
    let world = rig.room.current_match().unwrap().world();
    assert_eq!(world.extras().swings[3], Some(Tick(10)));
    assert_eq!(world.snapshot().players[3].unwrap().paddle.position, (450 + 20 * 4) * 256);
    assert_eq!(rig.acks(), [(1, 1), (2, 10), (3, 15)]);
    let recorded = rig.finish();
    assert_eq!(replay::verify_replay(&replay::write(&recorded).unwrap()), Ok(recorded.result));
}

#[test]
fn fewer_seats_go_to_the_winner_and_the_next_in_turn_and_the_others_lead_the_queue() {
    let mut rig = Rig::evening(SPRINT, 8);
    rig.say(0, ClientMessage::SetRotation { rotation: Rotation::WinnerStays });
    rig.start(0);
    rig.finish();
    let winner = (0..4).find(|&client| rig.seat_of(client).is_some()).unwrap();
    rig.restart();
    (0..8).for_each(|client| _ = rig.sit_again(client, client).unwrap());
    rig.say(0, set_mode("duel"));
    rig.wait(5000);
    assert!(rig.seat_of(winner).is_some() && rig.seat_of(4).is_some());
    assert_eq!(rig.queue()[..3], ["P5", "P6", "P7"]);
}

const DUEL_WITHOUT_BOTS: &str = "sides = [[3], [1]]";

#[test]
fn a_duel_ends_by_forfeit_when_nobody_takes_the_leavers_side() {
    for (mode, phase) in [(DUEL, Phase::Playing), (DUEL_WITHOUT_BOTS, Phase::Results)] {
        let mut rig = Rig::playing(mode, 2);
        rig.step(10);
        rig.say(1, ClientMessage::Leave);
        assert_eq!(rig.room.phase(), phase);
        let recorded = rig.finish();
        let outcome = &recorded.result.outcome;
        assert_eq!(
            outcome.cause == EndCause::Forfeit && outcome.winners == [Seat::BOTTOM],
            phase == Phase::Results
        );
    }
}

#[test]
fn a_duel_does_not_start_without_the_opponent_that_it_had() {
    let mut rig = Rig::evening(DUEL_WITHOUT_BOTS, 2);
    _ = [0, 1].map(|client| rig.say(client, ClientMessage::Ready));
    rig.say(1, ClientMessage::Stand);
    assert_eq!((rig.room.phase(), rig.state().ends_in_ms), (Phase::Lobby, None));
    _ = (rig.say(1, ClientMessage::Sit), rig.say(0, ClientMessage::Ready));
    rig.wait(63_000);
    assert_eq!((rig.room.phase(), rig.seat_of(1)), (Phase::Playing, Some(Seat::TOP)));
}
