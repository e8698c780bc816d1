//! Ranked play.

use super::SHORT_MODES;
use super::player::{Player, reserved, sit, walkover};
use crate::console::operator::{Operator, with_console};
use crate::support::{Expect, Server, eventually, join, new_room, start_match};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::admin::Action;
use brickpong_protocol::api::BestScore;
use brickpong_protocol::contest::{Leaderboard, MatchRatings, PlayerRatings, RatingChange, Searching};
use brickpong_protocol::{GameOver, ServerMessage};
use futures_util::future::join_all;
use serde_json::json;

pub(crate) async fn search(player: Player, endpoint: &Endpoint) -> Client {
    player.ask(endpoint, |join| join.ranked = true).await
}

/// The next report of a search.
pub(crate) async fn searching(client: &mut Client) -> Searching {
    client
        .until(|message| if let ServerMessage::Searching(report) = message { Some(*report) } else { None })
        .await
}

pub(crate) async fn changes(endpoint: &Endpoint, id: &str) -> Vec<RatingChange> {
    let path = format!("/api/matches/{id}/ratings");
    let settled = async || {
        endpoint.get(&path).await.unwrap().json::<MatchRatings>().ok().filter(|ratings| !ratings.pending)
    };
    eventually("the match is rated", settled).await.changes
}

/// The two search, and play a duel to its end.
pub(crate) async fn played_duel(players: [(Player, &Endpoint); 2]) -> GameOver {
    let play =
        async |(player, at)| sit(at, &reserved(&mut search(player, at).await).await).await.game_over().await;
    join_all(players.map(play)).await.remove(0)
}

pub(crate) async fn a_walkover_costs_the_leaver_and_pays_nobody([first, second, third]: [&Server; 3]) {
    let (first, second, third) = (&first.endpoint, &second.endpoint, &third.endpoint);
    let (mut ada, mut twin) = (search(Player(0), first).await, search(Player(0), second).await);
    let searching =
        |message| if let ServerMessage::Searching(searching) = message { Some(searching) } else { None };
    let (early, later) = (
        twin.until(searching).await,
        twin.until(|message| searching(message).filter(|each| each.waited_ms > 2000)).await,
    );
    assert!(
        later.waiting == 1 && later.range > 100 && (early.rating, early.provisional) == (1500, true),
        "{early:?} {later:?}"
    );

    let mut bo = search(Player(1), third).await;
    let seats = [reserved(&mut ada).await, reserved(&mut bo).await];
    assert!(reserved(&mut twin).await == seats[0] && seats[0].room == seats[1].room);
    assert_eq!(reserved(&mut search(Player(1), first).await).await, seats[1]);
    let result = walkover((first, &seats[0]), (third, &seats[1])).await;

    let [won, lost] = changes(second, &result.id).await.try_into().unwrap();
    assert_eq!((won.player, won.after, won.walkover, lost.after), (Player(0).id(), 1500, true, 1336));
    let path = format!("/api/players/{}/ratings", Player(1).id());
    let [duel] = third.get(&path).await.unwrap().json::<PlayerRatings>().unwrap().ratings.try_into().unwrap();
    assert_eq!((&*duel.mode, duel.rating, duel.matches, duel.history.len()), ("duel", lost.after, 1, 1));
    let board: Leaderboard = first.get("/api/leaderboard").await.unwrap().json().unwrap();
    assert_eq!(Vec::from_iter(board.players.iter().map(|row| (&*row.name, row.rank))), [("P1", None)]);
}

#[tokio::test]
async fn one_key_cannot_meet_itself_and_leaving_loses() {
    a_walkover_costs_the_leaver_and_pays_nobody([&Server::start(&SHORT_MODES); 3]).await;
}

#[tokio::test]
async fn the_console_bans_a_player_off_the_leaderboard_and_resets_their_rating() {
    let server = with_console(&SHORT_MODES);
    let (at, operator, eve) = (&server.endpoint, Operator::at(server.address), Player(0).id());
    let duel = played_duel([(Player(0), at), (Player(1), at)]).await;
    assert!(changes(at, &duel.id).await.iter().all(|change| change.uncertainty < 500));
    let has_eve = async || {
        let board: Leaderboard = at.get("/api/leaderboard").await.unwrap().json().unwrap();
        board.players.iter().any(|row| row.player == eve)
    };
    let ban = operator.post("bans", json!({ "player": eve })).await.unwrap();
    assert!(!has_eve().await);
    operator.delete(&format!("bans/{}", ban["id"])).await.unwrap();
    assert!(has_eve().await);

    let path = format!("players/{eve}/ratings");
    assert_eq!(operator.get::<PlayerRatings>(&path).await.ratings.len(), 1);
    assert_eq!(operator.delete(&format!("{path}/duel")).await.unwrap().action, Action::ResetRating);
    assert!(!has_eve().await && operator.delete(&format!("{path}/duel")).await.is_err());
}

#[tokio::test]
async fn a_best_score_counts_against_its_own_players_address() {
    let server = Server::start(&SHORT_MODES);
    let addresses = ["192.0.2.1", "192.0.2.2"].map(|address| server.via_proxy(address));
    // The last room is opened from the crowded address, and someone from another has a seat in it.
    let mut players = Vec::new();
    for room in [&[0, 0, 0, 0][..], &[0, 0, 0, 1]] {
        let (code, mut seated) =
            (addresses[0].create_room(&new_room("arena", true)).await.unwrap(), Vec::new());
        for &address in room {
            seated.push(addresses[address].join(join(code, &format!("At {address}"))).await.unwrap());
        }
        start_match(&mut seated).await;
        players.extend(seated);
    }
    join_all(players.iter_mut().map(|player| player.game_over())).await;
    for (viewer, of_the_crowd) in addresses.iter().zip([7, 3]) {
        let best: Vec<BestScore> = viewer.get("/api/scores?mode=arena").await.unwrap().json().unwrap();
        let rows = |name| best.iter().filter(|row| row.name == name).count();
        assert_eq!((rows("At 0"), rows("At 1")), (of_the_crowd, 1));
    }
}

#[tokio::test]
async fn four_play_a_ranked_arena_and_can_queue_again_as_it_ends() {
    let server = Server::start(&SHORT_MODES);
    let play = async |number| {
        let queue = async || {
            Player(number)
                .ask(&server.endpoint, |join| (join.ranked, join.mode) = (true, Some("arena".to_owned())))
                .await
        };
        let seat = reserved(&mut queue().await).await;
        let result = sit(&server.endpoint, &seat).await.game_over().await;
        // Their ratings may now be too far apart for all four to meet again, so a search will do.
        let next_room = |message| match message {
            ServerMessage::Searching(_) => Some(None),
            ServerMessage::Reserved(next) => Some(Some(next.room)),
            _ => None,
        };
        assert_ne!(queue().await.until(next_room).await, Some(seat.room));
        result
    };
    let result = join_all((0..4).map(play)).await.remove(0);
    assert_eq!(changes(&server.endpoint, &result.id).await.len(), 4);
}

pub(crate) async fn an_address_that_forfeits_meets_only_itself([first, second, third]: [&Server; 3]) {
    let (spoilers, ada, bo) =
        (&first.via_proxy("192.0.2.1"), &second.via_proxy("192.0.2.2"), &third.via_proxy("192.0.2.3"));
    let (mut spoiler, mut let_down) = (search(Player(30), spoilers).await, search(Player(31), ada).await);
    let spoilt =
        walkover((ada, &reserved(&mut let_down).await), (spoilers, &reserved(&mut spoiler).await)).await;
    changes(ada, &spoilt.id).await;

    let (mut spoiler, mut stranger) = (search(Player(32), spoilers).await, search(Player(33), bo).await);
    for (client, is_held) in [(&mut spoiler, true), (&mut stranger, false)] {
        let report = searching(client).await;
        assert_eq!((report.waiting, report.held_ms > 0), (1, is_held));
    }
    assert_eq!(reserved(&mut search(Player(34), ada).await).await.room, reserved(&mut stranger).await.room);
    assert_eq!(
        reserved(&mut search(Player(35), spoilers).await).await.room,
        reserved(&mut spoiler).await.room
    );
}

#[tokio::test]
async fn a_new_key_does_not_escape_what_a_forfeit_costs_its_address() {
    an_address_that_forfeits_meets_only_itself([&Server::start(&SHORT_MODES); 3]).await;
}
