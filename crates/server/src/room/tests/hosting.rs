use super::*;

#[test]
fn only_the_host_does_host_things() {
    let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
    _ = (rig.sit(0), rig.sit(1), rig.watch(2));
    for message in [
        ClientMessage::Start,
        ClientMessage::Pause { paused: true },
        ClientMessage::AddBot { seat: None, strength: None },
        ClientMessage::RemoveBot { seat: Seat::TOP },
        ClientMessage::Kick { seat: Seat::RIGHT },
    ] {
        assert_eq!([1, 2].map(|client| rig.say(client, message.clone())), [Some(ErrorCode::NotHost); 2]);
    }
}

#[test]
fn the_role_passes_on_while_the_host_is_lost_and_for_good_when_the_host_leaves() {
    let mut rig = Rig::playing(NO_BOTS, 3);
    rig.lose(0);
    assert_eq!(rig.state().host, Some(Seat::LEFT));
    rig.sit_again(3, 0).unwrap();
    assert_eq!(rig.state().host, Some(Seat::RIGHT));
    rig.say(3, ClientMessage::Leave);
    rig.sit(4).unwrap();
    assert_eq!(rig.state().host, Some(Seat::LEFT));
}

#[test]
fn bots_are_added_and_removed_and_none_is_lost_to_a_person_while_a_seat_is_empty() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    for _ in 0..2 {
        rig.say(0, ClientMessage::AddBot { seat: None, strength: Some(Strength::Hard) });
    }
    assert_eq!(rig.sit(1), Ok(Some(Seat::LEFT)));
    rig.say(0, ClientMessage::RemoveBot { seat: Seat::TOP });
    assert!(rig.is_ignored(0, ClientMessage::RemoveBot { seat: Seat::LEFT }));
    assert_eq!(rig.names(), ["P0", "", "P1", "Rubble"]);
    assert_eq!(
        rig.room.current_match().unwrap().world().snapshot().players.map(|seat| seat.is_some()),
        [true, false, true, true]
    );
}

#[test]
fn a_kicked_player_is_told_and_the_token_dies() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    rig.say(0, ClientMessage::Kick { seat: Seat::LEFT });
    assert_eq!(rig.dismissals(), [(1, Some(ErrorCode::Kicked))]);
    assert_eq!(rig.sit_again(2, 1), Err(ErrorCode::BadToken));
}

#[test]
fn the_host_key_makes_a_host_who_needs_no_seat_and_can_hand_the_role_on() {
    let mut rig = Rig::evening(SPRINT, 2);
    let wrong = SeatRequest { host_key: Some(token_of(0).hash()), ..big_screen() };
    assert_eq!((rig.enter(9, wrong), rig.enter(9, big_screen())), (Err(ErrorCode::BadToken), Ok(None)));
    assert_eq!((rig.state().host, rig.state().host_id), (None, Some(rig.id_of(9))));
    assert_eq!(rig.say(0, ClientMessage::Start), Some(ErrorCode::NotHost));
    let id = rig.id_of(1);
    rig.say(9, ClientMessage::MakeHost { id });
    assert_eq!(
        (rig.state().host, rig.say(9, ClientMessage::Start)),
        (Some(Seat::LEFT), Some(ErrorCode::NotHost))
    );
}

#[test]
fn a_host_whose_tab_is_hidden_has_a_deputy_who_cannot_take_the_room() {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.say(0, ClientMessage::Away { away: true });
    assert_eq!(rig.state().host, Some(Seat::LEFT));
    let id = rig.id_of(1);
    assert!(rig.is_ignored(1, ClientMessage::MakeHost { id }));
    assert!(rig.is_ignored(1, ClientMessage::Kick { seat: Seat::RIGHT }));
    rig.say(0, ClientMessage::Away { away: false });
    assert_eq!(rig.state().host, Some(Seat::RIGHT));
}

#[test]
fn a_lone_host_keeps_the_room_and_the_role_for_fifteen_minutes() {
    let mut rig = Rig::evening(SPRINT, 1);
    rig.lose(0);
    rig.wait(14 * 60_000);
    assert_eq!(rig.enter(1, player(1)), Ok(Some(Seat::RIGHT)), "the seat was held for the usual time only");
    assert_eq!((rig.sit_again(2, 0), rig.state().host), (Ok(Some(Seat::LEFT)), Some(Seat::LEFT)));

    _ = [1, 2].map(|client| rig.lose(client));
    rig.wait(15 * 60_000);
    assert!(!rig.room.is_closed(rig.now));
    rig.wait(30_000);
    assert!(rig.room.is_closed(rig.now));
}

#[test]
fn a_kicked_key_stays_out_in_every_tab_and_through_a_restart() {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.enter(2, SeatRequest { wants_seat: false, ..player(1) }).unwrap();
    let id = rig.id_of(2);
    rig.say(0, ClientMessage::KickPerson { id });
    assert_eq!(rig.dismissals(), [1, 2].map(|client| (client, Some(ErrorCode::Kicked))));
    rig.restart();
    for wants_seat in [true, false] {
        assert_eq!(rig.enter(3, SeatRequest { wants_seat, ..player(1) }), Err(ErrorCode::Kicked));
    }
}

#[test]
fn a_host_who_kicks_their_own_second_tab_keeps_their_key() {
    let mut rig = Rig::evening(SPRINT, 1);
    rig.enter(1, player(0)).unwrap();
    rig.say(0, ClientMessage::Kick { seat: Seat::LEFT });
    assert_eq!(rig.dismissals(), [(1, Some(ErrorCode::Kicked))]);
    assert_eq!(rig.enter(2, player(0)), Ok(Some(Seat::LEFT)));
}

#[test]
fn a_lock_keeps_strangers_out() {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.say(0, ClientMessage::Lock { locked: true });
    rig.restart();
    assert_eq!([rig.sit(2), rig.watch(2), rig.enter(2, player(2))], [Err(ErrorCode::RoomLocked); 3]);
    assert_eq!([rig.sit_again(3, 1), rig.enter(4, big_screen())], [Ok(Some(Seat::LEFT)), Ok(None)]);
}

#[test]
fn a_lock_lets_the_rooms_own_people_in_and_takes_it_off_the_list() {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.room.setup.public = true;
    rig.start(0);
    rig.finish();
    rig.say(1, ClientMessage::Leave);
    rig.enter(2, player(2)).unwrap();
    assert!(rig.room.is_listed());
    rig.say(0, ClientMessage::Lock { locked: true });
    rig.lose(2);
    rig.restart();
    rig.sit_again(0, 0).unwrap();
    rig.wait(60_000);
    let hosts_big_screen = SeatRequest { wants_seat: false, ..player(0) };
    for (client, request) in [(10, hosts_big_screen), (11, player(1)), (12, player(2))] {
        assert!(rig.enter(client, request).is_ok(), "{client}");
    }
    assert_eq!((rig.enter(3, player(3)), rig.room.is_listed()), (Err(ErrorCode::RoomLocked), false));
}

#[test]
fn the_mode_changes_between_matches_with_a_welcome_for_everyone() {
    let mut rig = Rig::playing(SPRINT, 2);
    let set_mode = |name: &str| ClientMessage::SetMode { mode: name.to_owned() };
    assert!(rig.is_ignored(0, set_mode("vault")));
    rig.finish();
    assert!(rig.is_ignored(0, set_mode("no such mode")));
    rig.heard_by(1);
    rig.say(0, set_mode("Vault"));
    let [ServerMessage::Welcome(welcome), ServerMessage::Room(room), ..] = &rig.heard_by(1)[..] else {
        panic!()
    };
    assert_eq!((welcome.seat, welcome.token.as_deref()), (Some(Seat::LEFT), Some("token 1")));
    assert_eq!((room.phase, &*room.mode, room.matches), (Phase::Lobby, "vault", 1));
}

#[test]
fn what_cannot_be_done_now_is_ignored_and_is_no_error() {
    let mut rig = Rig::new(RoomKind::Created, SPRINT);
    rig.enter(9, big_screen()).unwrap();
    for message in [
        ClientMessage::Start,
        ClientMessage::Pause { paused: true },
        ClientMessage::Resume,
        ClientMessage::Kick { seat: Seat::LEFT },
        ClientMessage::AddBot { seat: None, strength: None },
        ClientMessage::KickPerson { id: PersonId(77) },
        ClientMessage::MakeHost { id: PersonId(77) },
    ] {
        assert!(rig.is_ignored(9, message.clone()), "{message:?}");
    }
}

#[test]
fn a_host_with_a_fixed_seat_is_not_kicked_either() {
    let mut rig = Rig::playing(SPRINT, 2);
    rig.say(0, ClientMessage::Away { away: true });
    assert!(rig.is_ignored(1, ClientMessage::Kick { seat: Seat::RIGHT }));
    rig.lose(0);
    assert!(rig.is_ignored(1, ClientMessage::Kick { seat: Seat::RIGHT }));
}

#[test]
fn the_host_key_undoes_a_kick() {
    let mut rig = Rig::evening(SPRINT, 2);
    rig.say(0, ClientMessage::Kick { seat: Seat::LEFT });
    rig.enter(2, SeatRequest { host_key: Some(host_key().hash()), ..player(1) }).unwrap();
    rig.lose(2);
    assert_eq!(
        rig.connect(3, Credential { player: Some(player_id(1)), ..token_of(2).into() }),
        Ok(Some(Seat::LEFT))
    );
}
