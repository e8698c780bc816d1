//! Clients that say they are bots.

use super::SHORT_MODES;
use super::daily::settled;
use super::organiser::Organiser;
use super::player::{Player, news, reserved, seat_join, sit, walkover};
use super::ranked::{changes, search, searching};
use crate::support::{Expect, Server, eventually, join, new_room, refusal, spectate, start_match};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::api::{BestScore, MatchRecord, Profile};
use brickpong_protocol::contest::{ContestKind, Leaderboard, PlayerRatings};
use brickpong_protocol::{ClientMessage, ErrorCode, GameOver, Join, ServerMessage};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use serde_json::json;

fn as_bot(join: Join) -> Join {
    Join { bot: true, ..join }
}

async fn get<T: DeserializeOwned>(endpoint: &Endpoint, path: &str) -> T {
    endpoint.get(path).await.unwrap().json().unwrap()
}

fn programs(result: &GameOver) -> Vec<&str> {
    result.participants.iter().filter(|stay| stay.program).map(|stay| &*stay.name).collect()
}

async fn play_booked(endpoint: &Endpoint, client: &mut Client) -> GameOver {
    sit(endpoint, &reserved(client).await).await.game_over().await
}

/// Gives a person and a bot, each in a room with a free seat.
pub(crate) async fn quick_play_keeps_them_apart(nodes: [&Server; 3]) -> [Client; 2] {
    let [first, second, third] = nodes.map(|node| &node.endpoint);
    let person = first.join(Join::new("Ada")).await.unwrap();
    let bot = second.join(as_bot(Join::new("Rusty"))).await.unwrap();
    let (of_people, of_bots) = (person.welcome().unwrap().room, bot.welcome().unwrap().room);
    assert_ne!(of_people, of_bots);
    for (join, room) in [(as_bot(Join::new("Scripty")), of_bots), (Join::new("Bo"), of_people)] {
        assert_eq!(third.join(join).await.unwrap().welcome().unwrap().room, room);
    }
    let listed = third.rooms().await.unwrap();
    assert!(listed.iter().all(|room| room.code != of_bots), "{listed:?}");

    assert_eq!(refusal(third.join(as_bot(join(of_people, "Sly"))).await), ErrorCode::RoomLocked);
    let mut watcher = third.join(Join { queue: Some(true), ..as_bot(spectate(of_people)) }).await.unwrap();
    watcher.send(&ClientMessage::Sit).await.unwrap();
    watcher.until(|message| matches!(message, ServerMessage::Ignored { .. }).then_some(())).await;
    [person, bot]
}

#[tokio::test]
async fn quick_play_puts_bots_only_with_bots_even_after_a_restart() {
    let mut server = Server::start(&[]);
    let [person, bot] = quick_play_keeps_them_apart([&server; 3]).await;
    server.stop().await;
    let after = Server::start(&["--database", &server.database()]);
    let (at, of_bots) = (&after.endpoint, bot.welcome().unwrap().room);
    assert_eq!(
        at.join(Join::new("Cy")).await.unwrap().welcome().unwrap().room,
        person.welcome().unwrap().room
    );
    let mut late = at.join(as_bot(Join::new("Late"))).await.unwrap();
    let seats = late.room_where(|_| true).await.seats;
    assert_eq!(late.welcome().unwrap().room, of_bots);
    assert!(seats.iter().flatten().all(|seated| seated.program == seated.bot.is_none()), "{seats:?}");
}

#[tokio::test]
async fn quick_play_sends_no_bot_to_a_person_who_has_come_to_play_one() {
    let server = Server::start(&[]);
    let bot = server.endpoint.join(as_bot(Join::new("Rusty"))).await.unwrap();
    let _person = server.endpoint.join(join(bot.welcome().unwrap().room, "Ada")).await.unwrap();
    let other = server.endpoint.join(as_bot(Join::new("Scripty"))).await.unwrap();
    assert_ne!(other.welcome().unwrap().room, bot.welcome().unwrap().room);
}

#[tokio::test]
async fn a_bot_is_marked_and_leaves_nothing_on_the_peoples_tables() {
    let server = Server::start(&SHORT_MODES);
    let at = &server.endpoint;
    let beside_a_person = async {
        let code = at.create_room(&new_room("arena", true)).await.unwrap();
        let keyed = Join { key: Some(Player(0).key()), ..as_bot(join(code, "Rusty")) };
        let mut players = [at.join(keyed).await.unwrap(), at.join(join(code, "Ada")).await.unwrap()];
        start_match(&mut players).await;
        let result = players[0].game_over().await;
        let tally = players[0]
            .until(|message| if let ServerMessage::Tally { rows } = message { Some(rows) } else { None })
            .await;
        assert!(
            tally.len() == 2 && tally.iter().all(|row| row.program == (row.name == "Rusty")),
            "{tally:?}"
        );
        result
    };
    let daily = async {
        play_booked(at, &mut Player(1).ask(at, |join| (join.daily, join.bot) = (true, true)).await).await
    };
    let (result, attempt) = tokio::join!(beside_a_person, daily);

    let record: MatchRecord = get(at, &format!("/api/matches/{}", result.id)).await;
    assert_eq!([programs(&record.result), programs(&attempt)], [["Rusty"], ["P1"]]);
    assert_eq!(get::<Vec<BestScore>>(at, "/api/scores?mode=arena").await, []);
    assert_eq!(settled(Player(1), at).await.players, 0);
    assert!(get::<Profile>(at, &format!("/api/players/{}", Player(0).id())).await.program);
}

pub(crate) async fn an_entrant_that_is_a_bot_is_marked(nodes: [&Server; 3]) {
    let [first, second, third] = nodes.map(|node| &node.endpoint);
    let organiser = Organiser::create(first, json!({ "mode": "duel" })).await.unwrap();
    let code = organiser.code.to_string();
    let mut bot = Player(40).ask(second, |join| (join.tournament, join.bot) = (Some(code), true)).await;
    assert!(news(&mut bot, |_| true).await.you.unwrap().standing.program);
    let mut person = Player(41).enter(third, organiser.code).await;
    organiser.start().await;

    let seat = reserved(&mut person).await;
    let seats = sit(third, &seat).await.room_where(|_| true).await.seats;
    assert!(seats.iter().flatten().all(|seated| seated.program == (seated.name == "P40")), "{seats:?}");
    assert_eq!(refusal(third.join(as_bot(seat_join(&seat))).await), ErrorCode::Conflict);
}

#[tokio::test]
async fn a_tournament_marks_its_bots_and_a_persons_seat_is_not_for_one() {
    an_entrant_that_is_a_bot_is_marked([&Server::start(&SHORT_MODES); 3]).await;
}

pub(crate) async fn bots_have_a_ladder_and_can_be_challenged(nodes: [&Server; 3]) {
    let [first, second, third] = nodes.map(|node| &node.endpoint);
    let (ada, bo, rusty, others) = (Player(50), Player(51), Player(52), [53, 54].map(Player));
    let wait = async |bot: Player, at| bot.ask(at, |join| (join.ranked, join.bot) = (true, true)).await;
    let challenge =
        async |by: Player, whom: Player| by.ask(third, |join| join.challenge = Some(whom.id())).await;
    let ladder = async || get::<Leaderboard>(third, "/api/leaderboard?bots=true").await;

    let (mut person, mut bot) = (search(ada, first).await, wait(rusty, second).await);
    assert_eq!([searching(&mut person).await.waiting, searching(&mut bot).await.waiting], [1, 1]);
    assert_eq!(Vec::from_iter(ladder().await.waiting.iter().map(|bot| bot.player)), [rusty.id()]);
    for (by, whom) in [(bo, ada), (rusty, rusty)] {
        assert_eq!(challenge(by, whom).await.error().await, ErrorCode::Conflict);
    }
    let seat = reserved(&mut challenge(bo, rusty).await).await;
    assert_eq!(challenge(Player(55), rusty).await.error().await, ErrorCode::Conflict);
    assert_eq!(ladder().await.waiting, []);

    let rated = join_all(
        others
            .into_iter()
            .zip([first, third])
            .map(async |(bot, at)| play_booked(at, &mut wait(bot, at).await).await),
    );
    let challenger = async { sit(third, &seat).await.game_over().await };
    let (unrated, _, rated) = tokio::join!(challenger, play_booked(second, &mut bot), rated);
    assert_eq!((programs(&unrated), changes(first, &rated[0].id).await.len()), (vec!["P52"], 2));
    assert_eq!(bo.matches(first).await[0].contest, Some(ContestKind::Challenge));
    // It is let back into the queue only once the challenge has been counted.
    let _again = wait(rusty, second).await;
    let board = eventually("the bot waits again", async || {
        Some(ladder().await).filter(|board| !board.waiting.is_empty())
    })
    .await;
    assert_eq!(changes(first, &unrated.id).await, []);

    let mut names = Vec::from_iter(board.players.iter().map(|row| &*row.name));
    names.sort_unstable();
    assert_eq!(names, ["P53", "P54"]);
    let people: Leaderboard = get(first, "/api/leaderboard").await;
    assert!(people.players.is_empty() && people.waiting.is_empty(), "{people:?}");
    let path = format!("/api/players/{}", others[0].id());
    let [rating] = get::<PlayerRatings>(first, &format!("{path}/ratings")).await.ratings.try_into().unwrap();
    assert!(rating.bots && rating.mode == "duel" && rating.history.len() == 1, "{rating:?}");
    assert!(get::<Profile>(first, &path).await.program);
}

#[tokio::test]
async fn bots_are_rated_among_themselves_and_a_challenge_is_not_rated() {
    bots_have_a_ladder_and_can_be_challenged([&Server::start(&SHORT_MODES); 3]).await;
}

pub(crate) async fn not_playing_costs_an_address_only_in_that_kind_of_play(nodes: [&Server; 3]) {
    let (school, away) = (&nodes[0].via_proxy("192.0.2.7"), &nodes[1].via_proxy("192.0.2.8"));
    let wait = async |number, at| {
        let arena = Some("arena".to_owned()).filter(|_| number > 61);
        Player(number).ask(at, |join| (join.ranked, join.bot, join.mode) = (true, true, arena)).await
    };
    let (mut sound, mut broken) = (wait(60, away).await, wait(61, school).await);
    let spoilt = walkover((away, &reserved(&mut sound).await), (school, &reserved(&mut broken).await)).await;
    changes(away, &spoilt.id).await;
    let mut bot = wait(62, school).await;
    assert!(searching(&mut bot).await.held_ms > 0);

    let challenge =
        async |number| Player(number).ask(school, |join| join.challenge = Some(Player(62).id())).await;
    let seat = reserved(&mut challenge(63).await).await;
    walkover((school, &reserved(&mut bot).await), (school, &seat)).await;
    let mut bot = wait(62, school).await;
    searching(&mut bot).await;
    assert_eq!(challenge(64).await.error().await, ErrorCode::Conflict);
    assert_eq!(searching(&mut search(Player(65), school).await).await.held_ms, 0);
}

#[tokio::test]
async fn a_bot_or_a_challenger_that_does_not_play_costs_the_people_at_its_address_nothing() {
    not_playing_costs_an_address_only_in_that_kind_of_play([&Server::start(&SHORT_MODES); 3]).await;
}
