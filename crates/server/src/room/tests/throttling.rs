use super::*;

/// The bytes that client 1 is sent, batches aside, while `act` is done 200 times a second for ten seconds.
fn bytes_to_a_neighbour(rig: &mut Rig, act: impl Fn(&mut Rig, u64)) -> usize {
    rig.heard_by(1);
    for round in 0..2000 {
        act(rig, round);
        rig.wait(5);
    }
    rig.heard_by(1).iter().map(|message| serde_json::to_vec(message).unwrap().len()).sum()
}

#[test]
fn nothing_that_one_client_does_floods_a_neighbour_in_any_phase() {
    let messages: [fn(bool) -> ClientMessage; 9] = [
        |away| ClientMessage::Away { away },
        |ready| if ready { ClientMessage::Ready } else { ClientMessage::Unready },
        |paused| ClientMessage::Pause { paused },
        |paused| if paused { ClientMessage::Pause { paused } } else { ClientMessage::Resume },
        |locked| ClientMessage::Lock { locked },
        |sit| if sit { ClientMessage::Sit } else { ClientMessage::Stand },
        |flip| ClientMessage::Rename { name: flip.to_string().repeat(8) },
        |flip| ClientMessage::SetMode { mode: if flip { "arena" } else { "vault" }.to_owned() },
        |_| ClientMessage::React { reaction: Reaction::GoodGame },
    ];
    for phase in [Phase::Lobby, Phase::Playing, Phase::Results] {
        let rig = || {
            let mut rig = Rig::evening(SPRINT, 8);
            if phase != Phase::Lobby {
                rig.start(0);
            }
            if phase == Phase::Results {
                rig.finish();
            }
            rig
        };
        let by_message = messages.map(|message| {
            bytes_to_a_neighbour(&mut rig(), |rig, round| _ = rig.say(0, message(round % 2 == 0)))
        });
        let by_joining = bytes_to_a_neighbour(&mut rig(), |rig, round| {
            rig.enter(100 + round, player(100)).unwrap();
            rig.say(100 + round, ClientMessage::Leave);
        });
        // With the 700 bytes a second of a match, this is four times the usual.
        let most = if phase == Phase::Playing { 21_000 } else { 28_000 };
        assert!(
            by_message.iter().chain([&by_joining]).all(|&bytes| bytes <= most),
            "{phase:?}: {by_message:?} {by_joining}"
        );
    }
}

#[test]
fn the_newest_state_is_announced_within_a_second_and_others_are_not_held_up() {
    let mut rig = Rig::playing(SPRINT, 2);
    for round in 0..=100 {
        rig.say(0, ClientMessage::Away { away: round % 2 == 0 });
    }
    rig.heard_by(1);
    rig.wait(1000);
    let [ServerMessage::Room(room)] = &rig.heard_by(1)[..] else { panic!() };
    assert!(room.seats[0].as_ref().unwrap().away);
    rig.say(0, ClientMessage::Away { away: false });
    assert_eq!(rig.heard_by(1), []);
    rig.say(1, ClientMessage::Away { away: true });
    assert_eq!(rig.heard_by(1).len(), 1);
}

#[test]
fn toggling_a_bot_reaches_the_match_no_faster_than_it_is_announced() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    bytes_to_a_neighbour(&mut rig, |rig, round| {
        let strength = [Strength::Easy, Strength::Hard, Strength::Normal][round as usize % 3];
        rig.say(0, ClientMessage::AddBot { seat: Some(Seat::TOP), strength: Some(strength) });
    });
    let stays = rig.room.current_match().unwrap().stays().0.len();
    assert!((8..=20).contains(&stays), "{stays}");
}

#[test]
fn a_long_flood_holds_no_change_for_more_than_two_seconds() {
    let mut rig = Rig::playing(NO_BOTS, 3);
    for round in 0..=120 {
        for (turn, client) in [0, 0, 1 + round % 2, 0].into_iter().enumerate() {
            let name = format!("{round} {turn}");
            rig.say(client, ClientMessage::Rename { name });
        }
        rig.wait(500);
    }
    rig.say(0, ClientMessage::Away { away: true });
    assert!(rig.room.deadline().is_none_or(|deadline| deadline <= rig.now + Duration::from_secs(2)));
}

#[test]
fn an_input_applies_on_its_tick_or_the_next_and_waits_a_second_at_most() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    rig.step(100);
    for (seq, tick) in [(1, 50), (2, 110), (3, u32::MAX)] {
        rig.steer(0, seq, Steering::Raise, Some(Tick(tick)));
    }
    rig.step(200);
    assert_eq!(rig.acks(), [(1, 101), (2, 110), (3, 220)]);
}

#[test]
fn the_paddle_moves_on_the_acknowledged_tick() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    rig.steer(0, 1, Steering::Raise, Some(Tick(10)));
    rig.step(10);
    let paddle = rig.room.current_match().unwrap().world().snapshot().players[0].unwrap().paddle;
    assert_eq!(paddle.position, (450 + 480 / 120) * 256);
}

#[test]
fn a_score_keeps_its_address_when_its_player_stands_up_unannounced() {
    let mut rig = Rig::new(RoomKind::Created, SPRINT);
    for client in 0..2 {
        rig.enter(client, SeatRequest { source: Some(client as u16), ..player(client) }).unwrap();
    }
    rig.start(0);
    let seat = rig.seat_of(1).unwrap();
    for number in 0..20 {
        rig.say(1, ClientMessage::Rename { name: format!("Name {number}") });
    }
    rig.say(1, ClientMessage::Stand);
    let finished = rig.finish_for_the_store();
    assert!(finished.recorded.result.participants.iter().any(|stay| stay.seat == seat && !stay.left));
    assert_eq!(finished.seat_sources[seat.index()], Some(1));
}
