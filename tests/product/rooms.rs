//! Finding a room, and playing a match in it.

use crate::support::{Expect, Server, join, new_room, patiently, spectate, start_match, until};
use brickpong_client::Endpoint;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Event, Format, Join, Phase, RoomCode, RoomState, Seat, Steering,
};
use futures_util::future::join_all;
use std::collections::{BTreeMap, BTreeSet};

#[tokio::test]
async fn forty_quick_plays_at_once_make_ten_full_rooms() {
    let server = Server::start(&[]);
    let players = patiently(join_all((0..40).map(|_| server.endpoint.join(Join::new("Ada"))))).await;
    let mut rooms = BTreeMap::<RoomCode, BTreeSet<Seat>>::new();
    for welcome in players.iter().map(|player| player.as_ref().unwrap().welcome().unwrap()) {
        rooms.entry(welcome.room).or_default().insert(welcome.seat.unwrap());
    }
    assert_eq!(rooms.values().map(BTreeSet::len).collect::<Vec<_>>(), [4; 10]);
    assert_eq!(server.endpoint.rooms().await.unwrap().len(), 10);
}

#[tokio::test]
async fn quick_plays_for_a_duel_fill_rooms_of_two_in_which_the_action_works() {
    let server = Server::start(&[]);
    let mut duel = Join::new("Ada");
    (duel.mode, duel.format) = (Some("duel".to_owned()), Format::Binary);
    let players = patiently(join_all((0..6).map(|_| server.endpoint.join(duel.clone())))).await;
    let mut players: Vec<_> = players.into_iter().map(Result::unwrap).collect();
    players.sort_by_key(|player| (player.welcome().unwrap().room, player.seat()));
    let seats: Vec<_> = players.iter().map(|player| player.seat().unwrap()).collect();
    assert_eq!(seats, [Seat::TOP, Seat::BOTTOM].repeat(3));

    start_match(&mut players[..2]).await;
    players[0].act().await.unwrap();
    while players[1].view().unwrap().extras().swings[1].is_none() {
        players[1].batch().await;
    }
}

#[tokio::test]
async fn twenty_joins_at_once_seat_four_and_a_seat_that_is_left_is_taken_again() {
    let server = Server::start(&[]);
    let (code, []) = server.room_with("arena", []).await;
    let joins = patiently(join_all((0..20).map(|_| server.endpoint.join(join(code, "Ada"))))).await;
    let refusals: Vec<_> =
        joins.iter().filter_map(|join| Some(join.as_ref().err()?.refusal()?.code)).collect();
    assert_eq!(refusals, [ErrorCode::RoomFull; 16]);

    let mut seated: Vec<_> = joins.into_iter().flatten().collect();
    let leaver = seated.remove(1);
    let seat = leaver.seat();
    leaver.leave().await.unwrap();
    let mut as_typed = join(code, "Bo");
    as_typed.room = Some(format!(" {} ", code.as_str().to_lowercase()));
    assert_eq!(server.endpoint.join(as_typed).await.unwrap().seat(), seat);
}

#[tokio::test]
async fn both_formats_and_a_spectator_follow_a_match_and_its_rematch_to_the_same_results() {
    let server = Server::start(&[]);
    let (code, [ada]) = server.room_with("sprint", ["Ada"]).await;
    let mut binary = join(code, "Bo");
    binary.format = Format::Binary;
    let mut players = [ada, server.endpoint.join(binary).await.unwrap()];
    let mut spectator = server.endpoint.join(spectate(code)).await.unwrap();
    let mut ids = BTreeSet::new();
    for matches in 1..=2 {
        start_match(&mut players).await;
        let [ada, bo] = &mut players;
        let seq = bo.steer(Steering::Raise).await.unwrap();
        let ack = Event::Ack { seat: bo.seat().unwrap(), seq };
        while !bo.batch().await.updates.iter().any(|update| update.event == ack) {}

        let result = ada.game_over().await;
        assert_eq!([bo.game_over().await, spectator.game_over().await], [result.clone(), result.clone()]);
        assert_eq!(ada.view().unwrap().snapshot(), bo.view().unwrap().snapshot());
        assert_eq!(
            ada.view().unwrap().snapshot().players.map(|player| player.unwrap().score),
            result.outcome.scores
        );
        assert_eq!(ada.phase(Phase::Results).await.matches, matches);
        assert!(ids.insert(result.id));
    }
}

#[tokio::test]
async fn with_keyframe_every_1_each_batch_has_the_grid_and_by_default_one_in_thirty() {
    for (flags, keyframes) in [(&["--keyframe-every", "1"][..], 60), (&[], 2)] {
        let server = Server::start(flags);
        let (_, mut players) = server.match_with("classic", ["Ada"]).await;
        let mut grids = Vec::new();
        for _ in 0..60 {
            grids.extend(players[0].batch().await.grid.map(|grid| grid.life.len()));
        }
        assert_eq!(grids, vec![18 * 18; keyframes]);
    }
}

#[tokio::test]
async fn quick_play_joins_a_running_match_in_a_bots_place() {
    let server = Server::start(&[]);
    let mut first = [server.endpoint.join(Join::new("Ada")).await.unwrap()];
    start_match(&mut first).await;
    let before = first[0].batch().await.tick;
    let mut second = server.endpoint.join(Join::new("Bo")).await.unwrap();
    let room = second.phase(Phase::Playing).await;
    assert_eq!(room.seats.map(|seat| seat.unwrap().bot.is_some()), [false, true, false, true]);
    let keyframe = second.batch().await;
    assert!(keyframe.grid.is_some() && keyframe.tick > before);
}

#[tokio::test]
async fn rooms_and_tasks_go_when_their_players_do() {
    let server = Server::start(&["--seat-grace", "200ms", "--unused-room-timeout", "5s"]);
    server.endpoint.create_room(&new_room("arena", true)).await.unwrap();
    let mut players = [server.endpoint.join(Join::new("Ada")).await.unwrap()];
    assert!(server.metric("rooms").await >= 1.0 && server.metric("tasks").await >= 2.0);
    players[0].send(&ClientMessage::Ready).await.unwrap();
    players[0].batch().await;
    drop(players);
    for gauge in ["rooms", "players", "connections", "tasks"] {
        server.metric_becomes(gauge, 0.0).await;
    }
    assert_eq!(server.endpoint.rooms().await.unwrap(), []);
}

/// The room is opened at `owner`, and everything else goes through `edge`.
pub(crate) async fn check_silence_and_lock(owner: &Endpoint, edge: &Endpoint) {
    let code = owner.create_room(&new_room("classic", true)).await.unwrap();
    let mut players =
        [edge.join(join(code, "Ada")).await.unwrap(), edge.join(join(code, "Bo")).await.unwrap()];
    start_match(&mut players).await;
    let [ada, bo] = &mut players;
    // Bo answers pings for a second, and then stops reading.
    while bo.batch().await.tick.0 < 120 {}
    let seat = bo.seat().unwrap().index();
    let is_away = |room: &RoomState| room.seats[seat].as_ref().unwrap().away;
    ada.room_where(is_away).await;
    bo.room_where(is_away).await;
    bo.room_where(|room| !is_away(room)).await;

    for (locked, listed) in [(true, 0), (false, 1)] {
        ada.send(&ClientMessage::Lock { locked }).await.unwrap();
        until("the list follows the lock", async || edge.rooms().await.unwrap().len() == listed).await;
    }
}

#[tokio::test]
async fn a_silent_player_is_minded_on_the_same_connection_and_a_locked_room_is_not_listed() {
    let server = Server::start(&[]);
    check_silence_and_lock(&server.endpoint, &server.endpoint).await;
}

#[tokio::test]
async fn a_client_that_knows_nothing_of_offers_finishes_a_run_in_either_format() {
    let server = Server::start(&[]);
    let play = async |format| {
        let code = server.endpoint.create_room(&new_room("dash", false)).await.unwrap();
        let mut players = [server.endpoint.join(Join { format, ..join(code, "Ada") }).await.unwrap()];
        start_match(&mut players).await;
        let run = players[0].game_over().await.outcome.run.unwrap();
        assert_eq!((run.depth, run.builds.concat().len()), (2, 1));
    };
    tokio::join!(play(Format::Json), play(Format::Binary));
}
