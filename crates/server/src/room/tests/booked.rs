//! Rooms that are booked for one match.

use super::*;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{GameOver, RoomCode};
use std::sync::Arc;

const DUEL: &str = "name = 'duel'\nsides = [[3], [1]]\n[bots]\nfill = true";
const DOUBLES: &str = "name = 'doubles'\nsides = [[3, 0], [1, 2]]\n[bots]\nfill = true";

/// Booked for players 0, 1…, who have 45 s to come. Those in `present` are connected.
pub(super) fn booked(mode: &str, players: u64, present: &[u64]) -> Rig {
    let mut rig = Rig::new(RoomKind::Created, mode);
    rig.room = Room::new(RoomCode::from_entropy(0), booked_setup(mode, players), Arc::default(), rig.now);
    present.iter().for_each(|&client| assert!(rig.sit_again(client, client).unwrap().is_some()));
    rig
}

fn play(rig: &mut Rig, clients: &[u64]) {
    clients.iter().for_each(|&client| assert_eq!(rig.say(client, ClientMessage::Ready), None));
    rig.wait(3000);
    assert_eq!(rig.room.phase(), Phase::Playing);
}

/// The names of its people, with a mark on each who left.
fn forfeited(rig: &mut Rig) -> Vec<String> {
    assert_eq!(rig.room.phase(), Phase::Results);
    let GameOver { participants, outcome, .. } = rig.finish().result;
    let stayed = Vec::from_iter(participants.iter().filter(|stay| !stay.left));
    assert!(
        outcome.cause == EndCause::Forfeit
            && stayed.iter().all(|stay| !stay.bot && outcome.winners.contains(&stay.seat))
    );
    let people = participants.iter().filter(|stay| !stay.bot);
    let mut names =
        Vec::from_iter(people.map(|stay| format!("{}{}", stay.name, if stay.left { " left" } else { "" })));
    names.sort();
    names
}

/// An attempt at the daily board by someone who is away from the start. Its room has been stored and restored.
fn daily_attempt(board_seed: u64, seed: u64) -> (brickpong_sim::Grid, brickpong_driver::RecordedMatch) {
    let mut setup = booked_setup(SPRINT, 1);
    let booking = Arc::get_mut(setup.booking.as_mut().unwrap()).unwrap();
    (booking.contest, booking.board_seed) = (ContestKind::Daily, Some(board_seed));
    (setup.seed, setup.fills_with_bots) = (seed, false);
    let mut rig = Rig::new(RoomKind::Created, SPRINT);
    rig.room = Room::new(RoomCode::from_entropy(0), setup, Arc::default(), rig.now);
    rig.restart();
    rig.sit_again(0, 0).unwrap();
    play(&mut rig, &[0]);
    let bricks = rig.room.current_match().unwrap().world().grid().clone();
    rig.say(0, ClientMessage::Away { away: true });
    (bricks, rig.finish())
}

#[test]
fn daily_attempts_share_their_bricks_but_not_their_luck_and_no_bot_steers() {
    let [one, again, other_luck, other_day] =
        [(1, 1), (1, 1), (1, 2), (2, 1)].map(|(board_seed, seed)| daily_attempt(board_seed, seed));
    assert!(one.0 == other_luck.0 && one.0 != other_day.0);
    assert!(one.1.hash == again.1.hash && one.1.hash != other_luck.1.hash);
    assert_eq!(
        Vec::from_iter(one.1.result.participants.iter().map(|stay| (stay.to, stay.minded))),
        [(240, 0)]
    );
}

#[test]
fn a_no_show_forfeits_at_the_stated_time_even_if_all_are_no_shows() {
    for (present, names) in [(&[0][..], &["P0"][..]), (&[], &[])] {
        let mut rig = booked(DUEL, 2, present);
        rig.wait(44_999);
        assert_eq!(rig.room.phase(), Phase::Lobby);
        rig.wait(1);
        assert_eq!(forfeited(&mut rig), names);
        assert_eq!(rig.sit_again(1, 1), Err(ErrorCode::BadToken));
    }
}

#[test]
fn those_who_came_play_without_the_rest_whether_or_not_they_are_ready() {
    let mut rig = booked(SPRINT, 4, &[0, 1]);
    rig.wait(48_000);
    let result = rig.finish().result;
    assert_eq!(
        (result.outcome.cause, result.participants.iter().filter(|stay| stay.bot).count()),
        (EndCause::TimeUp, 2)
    );
}

#[test]
fn a_seat_is_held_until_the_start_through_a_close_and_a_restart() {
    let mut rig = booked(DUEL, 2, &[0]);
    rig.room.disconnect(ConnectionId(0), true, rig.now);
    rig.wait(40_000);
    rig.restart();
    rig.wait(40_000);
    assert_eq!((rig.sit_again(0, 0), rig.sit_again(1, 1)), (Ok(Some(Seat::ALL[3])), Ok(Some(Seat::ALL[1]))));
    play(&mut rig, &[0, 1]);
}

#[test]
fn whoever_leaves_before_the_start_is_not_waited_for_and_has_left() {
    let mut rig = booked(DUEL, 2, &[0, 1]);
    rig.say(1, ClientMessage::Leave);
    rig.say(0, ClientMessage::Ready);
    assert_eq!(forfeited(&mut rig), ["P0", "P1 left"]);
}

#[test]
fn a_restart_does_not_forget_who_has_left_before_the_start() {
    let mut rig = booked(DUEL, 2, &[0, 1]);
    rig.say(1, ClientMessage::Leave);
    rig.restart();
    rig.sit_again(0, 0).unwrap();
    rig.say(0, ClientMessage::Ready);
    assert_eq!(forfeited(&mut rig), ["P0", "P1 left"]);
}

#[test]
fn a_dropped_player_has_the_usual_grace_and_then_forfeits() {
    let mut rig = booked(DUEL, 2, &[0, 1]);
    play(&mut rig, &[0, 1]);
    rig.lose(1);
    rig.wait(29_000);
    rig.sit_again(1, 1).unwrap();
    rig.lose(1);
    rig.wait(30_000);
    assert_eq!(forfeited(&mut rig), ["P0", "P1 left"]);
}

#[test]
fn a_match_of_sides_goes_on_until_one_side_has_nobody() {
    let mut rig = booked(DOUBLES, 4, &[0, 1, 2, 3]);
    play(&mut rig, &[0, 1, 2, 3]);
    rig.say(1, ClientMessage::Leave);
    assert_eq!(rig.room.phase(), Phase::Playing);
    rig.say(3, ClientMessage::Leave);
    assert_eq!(forfeited(&mut rig), ["P0", "P1 left", "P2", "P3 left"]);
}

#[test]
fn nobody_else_sits_or_hosts_and_there_is_no_rematch() {
    let mut rig = booked(SPRINT, 2, &[0, 1]);
    assert_eq!((rig.sit(5), rig.enter(6, player(6))), (Err(ErrorCode::RoomFull), Ok(None)));
    assert!(rig.is_ignored(6, ClientMessage::Sit) && rig.is_ignored(0, ClientMessage::Stand));
    assert_eq!(rig.say(0, ClientMessage::Start), Some(ErrorCode::NotHost));
    play(&mut rig, &[0, 1]);
    rig.finish();
    [0, 1].into_iter().for_each(|client| _ = rig.say(client, ClientMessage::Ready));
    rig.wait(29_999);
    assert_eq!(
        (rig.room.phase(), rig.seat_of(6), rig.room.is_closed(rig.now)),
        (Phase::Results, None, false)
    );
    rig.wait(1);
    assert!(rig.room.is_closed(rig.now));
}

#[test]
fn a_table_of_two_has_two_sides_even_where_allies_face_each_other() {
    let mut rig = booked("name = 'cross'\nsides = [[3, 1], [0, 2]]", 2, &[0, 1]);
    for client in [0, 1] {
        rig.connect(client + 2, Credential { can_queue: true, ..token_of(client).into() }).unwrap();
    }
    play(&mut rig, &[2, 3]);
}
