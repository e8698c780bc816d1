//! Ranked play.

use super::SHORT_MODES;
use super::player::{Player, reserved, sit, walkover};
use crate::support::{Expect, Server, eventually};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::ServerMessage;
use brickpong_protocol::contest::{Leaderboard, MatchRatings, PlayerRatings, RatingChange, Searching};
use futures_util::future::join_all;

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

pub(crate) async fn a_duel_is_rated_once_and_leaving_loses([first, second, third]: [&Server; 3]) {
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
    assert!(
        won.player == Player(0).id() && won.after > 1500 && won.after + lost.after == 3000 && won.provisional
    );
    let path = format!("/api/players/{}/ratings", Player(0).id());
    let [duel] = third.get(&path).await.unwrap().json::<PlayerRatings>().unwrap().ratings.try_into().unwrap();
    assert_eq!((&*duel.mode, duel.rating, duel.matches, duel.history.len()), ("duel", won.after, 1, 1));
    let board: Leaderboard = first.get("/api/leaderboard").await.unwrap().json().unwrap();
    assert_eq!(
        Vec::from_iter(board.players.iter().map(|row| (&*row.name, row.rank))),
        [("P0", None), ("P1", None)]
    );
}

#[tokio::test]
async fn one_key_cannot_meet_itself_and_a_duel_moves_both_ratings() {
    a_duel_is_rated_once_and_leaving_loses([&Server::start(&SHORT_MODES); 3]).await;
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
    for client in [&mut spoiler, &mut stranger] {
        assert_eq!(searching(client).await.waiting, 1);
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
