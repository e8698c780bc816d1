//! Quick play's bots remember a player, and best scores say their level.

use super::Database;
use crate::support::{Expect, Server, join, new_room, start_match, until};
use brickpong_client::Client;
use brickpong_protocol::api::{BestScore, BestScoreTable, LineUp, NewRoom};
use brickpong_protocol::{BotLevel, ClientMessage, Join, Phase};

async fn quick_play(server: &Server) -> Client {
    let join = Join { mode: Some("sprint".to_owned()), key: Some("ab".repeat(16)), ..Join::new("Ada") };
    server.endpoint.join(join).await.unwrap()
}

/// Asks for level 10, plays a match, asks for easier bots and leaves. Gives the level that the next would have had.
pub(crate) async fn play_at_level_ten(server: &Server) -> BotLevel {
    let mut players = [quick_play(server).await];
    for _ in 0..4 {
        players[0].send(&ClientMessage::Harder).await.unwrap();
    }
    start_match(&mut players).await;
    let next = players[0].phase(Phase::Results).await.bot_level.unwrap();
    assert!([9, 13].contains(&next.number()), "{next:?}");
    players[0].send(&ClientMessage::Easier).await.unwrap();
    let next = players[0].room_where(|room| room.bot_level < Some(next)).await.bot_level.unwrap();
    players[0].send(&ClientMessage::Leave).await.unwrap();
    players[0].ending().await;
    server.has_written_all().await;
    next
}

pub(crate) async fn meets_bots_of(server: &Server, level: BotLevel) {
    // The request for easier bots may still be on its way to the database, so each try is a new room.
    until("the bots remember the player", async || {
        let mut player = quick_play(server).await;
        let met = player.room_where(|room| room.bot_level > Some(BotLevel::clamped(2))).await.bot_level;
        player.send(&ClientMessage::Leave).await.unwrap();
        player.ending().await;
        met == Some(level)
    })
    .await;
}

#[tokio::test]
async fn the_level_and_its_table_outlive_the_server_and_a_chosen_seed_counts_for_no_table() {
    let database = Database::new();
    let mut first = database.serve();
    let rehearsing = async {
        let code = first.endpoint.create_room(&NewRoom { seed: Some(1), ..new_room("sprint", true) }).await;
        let mut players = [first.endpoint.join(join(code.unwrap(), "Eve")).await.unwrap()];
        start_match(&mut players).await;
        players[0].game_over().await;
    };
    let (level, ()) = tokio::join!(play_at_level_ten(&first), rehearsing);
    meets_bots_of(&first, level).await;
    first.stop().await;

    let second = database.serve();
    meets_bots_of(&second, level).await;
    let get = async |path: &str| second.endpoint.get(path).await.unwrap();
    let tables: Vec<BestScoreTable> = get("/api/scores/tables?mode=sprint").await.json().unwrap();
    let ten = Some(BotLevel::clamped(10));
    let [table] = &tables[..] else { panic!("{tables:?}") };
    assert_eq!((table.current, table.line_up), (true, Some(LineUp { people: 0, bots: 3, level: ten })));
    let best: Vec<BestScore> =
        get(&format!("/api/scores?mode=sprint&table={}", table.id)).await.json().unwrap();
    assert_eq!((best.len(), &*best[0].name, best[0].against[0].level), (1, "Ada", ten));
    assert_eq!(get("/api/scores?mode=sprint&table=no%00such").await.text(), "[]");
}
