//! The daily board.

use super::SHORT_MODES;
use super::player::{Player, reserved, sit};
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, eventually};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::contest::{ContestKind, Daily, Reserved};

pub(crate) async fn book(player: Player, endpoint: &Endpoint) -> Reserved {
    reserved(&mut player.ask(endpoint, |join| join.daily = true).await).await
}

async fn attempt(player: Player, endpoint: &Endpoint) -> Client {
    sit(endpoint, &book(player, endpoint).await).await
}

pub(crate) async fn settled(player: Player, endpoint: &Endpoint) -> Daily {
    let ask = async || {
        player
            .bearing_key(endpoint)
            .get("/api/daily")
            .await
            .unwrap()
            .json::<Daily>()
            .ok()
            .filter(|daily| !daily.pending)
    };
    eventually("the attempt is counted", ask).await
}

/// Returns false, having asserted nothing, if the UTC day turned while it played.
async fn play_within_one_day([first, second, third]: [&Endpoint; 3], [ada, bo, cy]: [Player; 3]) -> bool {
    let before = settled(ada, third).await;
    let seat = book(cy, first).await;
    assert_eq!(book(cy, second).await, seat);
    let mut leaver = sit(first, &seat).await;
    while leaver.batch().await.tick.0 < 10 {}
    leaver.leave().await.unwrap();
    let after_leaving = settled(cy, third).await;
    let play = async |player, endpoint| {
        let mut client = attempt(player, endpoint).await;
        (client.batch().await.grid.unwrap(), client.game_over().await)
    };
    let ((board, counted), (same_board, _)) = tokio::join!(play(ada, first), play(bo, second));
    let (_, practice) = play(ada, second).await;
    settled(bo, third).await;
    let daily = settled(ada, third).await;
    if daily.day != before.day {
        return false;
    }
    assert!(after_leaving.you.is_some());
    assert_kept(third, &counted).await;
    assert!(board == same_board && counted.participants.len() == 1 && counted.id != practice.id);
    assert_eq!(ada.matches(third).await[0].contest, Some(ContestKind::Daily));
    let you = daily.you.unwrap();
    assert_eq!((&you.id, you.score, daily.streak), (&counted.id, counted.participants[0].points, 1));
    assert_eq!((daily.players, &daily.table[you.rank as usize - 1]), (3, &you));
    assert!(daily.share.unwrap().starts_with(&format!("brickpong daily {}: ", daily.day)));
    true
}

pub(crate) async fn everyone_gets_one_board_and_the_first_attempt_counts(nodes: [&Server; 3]) {
    let nodes = nodes.map(|node| &node.endpoint);
    assert!(
        play_within_one_day(nodes, [10, 11, 12].map(Player)).await
            || play_within_one_day(nodes, [13, 14, 15].map(Player)).await
    );
    for (day, status) in [("2999-01-01", 404), ("soon", 400), ("2020-01-01", 200)] {
        assert_eq!(nodes[0].get(&format!("/api/daily?day={day}")).await.unwrap().status, status, "{day}");
    }
}

#[tokio::test]
async fn the_daily_board_is_played_alone_and_has_a_table() {
    everyone_gets_one_board_and_the_first_attempt_counts([&Server::start(&SHORT_MODES); 3]).await;
}
