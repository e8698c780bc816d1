//! A lone player's pauses, and the way from one board of a journey to the next.

use super::*;

const PAUSE: ClientMessage = ClientMessage::Pause { paused: true };
const MINUTE: u64 = 60_000;

/// Quick play, with one person among bots.
fn playing_alone() -> Rig {
    let mut rig = Rig::new(RoomKind::QuickPlay, SPRINT);
    rig.enter(0, player(0)).unwrap();
    rig.say(0, ClientMessage::Ready);
    rig.wait(3000);
    rig
}

#[test]
fn a_lone_player_needs_no_host_to_pause_for_twelve_hours_in_all_through_a_restart() {
    let mut rig = playing_alone();
    rig.watch(1).unwrap();
    assert_eq!([1, 0].map(|client| rig.say(client, PAUSE)), [Some(ErrorCode::NotHost), None]);
    assert!(!rig.room.listing().takes_quick_play());
    rig.wait(300 * MINUTE);
    rig.restart();
    rig.sit_again(2, 0).unwrap();
    rig.wait(420 * MINUTE - 1);
    assert_eq!(rig.room.phase(), Phase::Paused);
    rig.wait(1);
    assert!(rig.room.listing().takes_quick_play() && rig.is_ignored(2, PAUSE));
    assert_eq!(rig.finish_for_the_store().paused_alone, Duration::from_hours(12));
}

#[test]
fn a_lone_player_who_loses_the_connection_in_a_pause_is_waited_for_as_a_room_is() {
    let mut rig = playing_alone();
    rig.say(0, PAUSE);
    rig.lose(0);
    rig.wait(14 * MINUTE);
    rig.sit_again(1, 0).unwrap();
    rig.wait(60 * MINUTE);
    rig.lose(1);
    rig.wait(15 * MINUTE - 1);
    assert_eq!(rig.room.phase(), Phase::Paused);
    rig.wait(30_001);
    assert!(rig.room.is_closed(rig.now));
}

#[test]
fn whoever_joins_a_lone_hosts_pause_waits_no_longer_than_for_any_other() {
    let mut rig = Rig::evening(NO_BOTS, 1);
    rig.start(0);
    rig.say(0, PAUSE);
    rig.wait(60 * MINUTE);
    rig.enter(1, player(1)).unwrap();
    assert_eq!(rig.state().ends_in_ms, Some(180_000));
}

#[test]
fn no_stranger_breaks_into_a_lone_players_pause_in_quick_play() {
    let mut rig = playing_alone();
    rig.say(0, PAUSE);
    rig.watch(1).unwrap();
    assert_eq!((rig.enter(2, player(2)), rig.room.is_listed()), (Err(ErrorCode::RoomLocked), false));
    assert!(rig.is_ignored(1, ClientMessage::Sit));
    rig.say(0, ClientMessage::Pause { paused: false });
    assert!(rig.enter(2, player(2)).is_ok() && rig.room.is_listed());
    assert_eq!(rig.say(0, PAUSE), Some(ErrorCode::NotHost));
}

#[test]
fn a_contest_cannot_be_paused_even_alone() {
    let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
    rig.room = Room::new(rig.room.code, booked_setup(NO_BOTS, 1), rig.room.config.clone(), rig.now);
    rig.sit_again(0, 0).unwrap();
    rig.say(0, ClientMessage::Ready);
    rig.wait(3000);
    assert_eq!((rig.say(0, PAUSE), rig.room.phase()), (Some(ErrorCode::NotHost), Phase::Playing));
}

#[test]
fn a_win_opens_the_next_board_to_the_room_and_the_choice_outlasts_a_restart() {
    let text =
        "team = true\njourney = true\ntargets = [{ type = 'survive', seconds = 1 }]\nlevels = [{}, {}, {}]";
    let mut rig = Rig::evening(text, 2);
    let journey = rig.room.setup.mode.clone();
    let choice = |rig: &mut Rig| rig.query().board.map(|it| (it.number, it.reached, it.players)).unwrap();
    assert_eq!(rig.say(1, ClientMessage::SetBoard { board: 1 }), Some(ErrorCode::NotHost));
    rig.say(0, ClientMessage::SetBoard { board: 1 });
    assert_eq!(choice(&mut rig), (1, 1, vec![player_id(0), player_id(1)]));
    let first = rig.query();
    rig.room.receive_mode(&first, Ok(journey.boards()[0].clone()), rig.now);
    rig.start(0);
    assert!(rig.is_ignored(0, ClientMessage::SetBoard { board: 1 }));
    assert_eq!(rig.finish().result.outcome.journey.unwrap().stars, [true]);

    _ = [ClientMessage::SetBoard { board: 2 }, ClientMessage::Start].map(|message| rig.say(0, message));
    rig.heard_by(0);
    rig.restart();
    _ = [0, 1].map(|client| rig.sit_again(client, client).unwrap());
    assert_eq!(choice(&mut rig), (2, 2, vec![player_id(0), player_id(1)]));
    let second = rig.query();
    rig.room.receive_mode(&first, Ok(journey.boards()[0].clone()), rig.now);
    assert_eq!(rig.room.phase(), Phase::Results, "an answer to an older choice is dropped");
    rig.room.receive_mode(&second, Ok(journey.boards()[1].clone()), rig.now);
    rig.restart();
    assert_eq!(rig.room.setup.mode, journey.boards()[1]);
}
