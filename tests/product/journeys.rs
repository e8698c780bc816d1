//! Journeys: their boards, who may choose which, and the stars that follow a key.

use crate::shared_modes::{author, key, share};
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, eventually, join, new_room, refusal, start_match};
use brickpong_client::Client;
use brickpong_protocol::api::NewRoom;
use brickpong_protocol::journey::{JourneyMap, JourneyProgress};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Phase, RoomCode, ServerMessage};
use serde_json::json;

/// Each board is won in a second, with its second star and without its third.
const TRIP: &str = "team = true\njourney = true\ntargets = [{ type = 'survive', seconds = 1 }]\n\
                    levels = [{ map = '9', stars = [{ seconds = 1 }, { points = 999 }] }, { map = '99' }, {}]";

fn board(mode: &str, number: u8) -> NewRoom {
    NewRoom { board: Some(number), ..new_room(mode, false) }
}

async fn enter(server: &Server, code: RoomCode, player: u32) -> Client {
    server.endpoint.join(Join { key: Some(key(player)), ..join(code, "Ada") }).await.unwrap()
}

async fn progress(server: &Server, mode: &str, player: u32) -> JourneyProgress {
    author(&server.endpoint, player).get(&format!("/api/modes/{mode}/stars")).await.unwrap().json().unwrap()
}

/// The servers may all be the same one.
pub(crate) async fn stars_follow_the_key([one, two, three]: [&Server; 3]) {
    let id = share(&author(&one.endpoint, 9), TRIP).await;
    let ada = author(&one.endpoint, 1);
    assert_eq!(refusal(ada.create_room(&board(&id, 2)).await), ErrorCode::Conflict);
    let code = ada.create_room(&board(&id, 1)).await.unwrap();
    let mut players = [enter(one, code, 1).await];
    start_match(&mut players).await;
    let result = players[0].game_over().await;
    assert_eq!(result.outcome.journey.as_ref().unwrap().stars, [true, true, false]);
    assert_kept(&two.endpoint, &result).await;
    let reached = async |player, number| {
        eventually("the stars are kept", async || {
            Some(progress(three, &id, player).await).filter(|it| it.reached == number)
        })
        .await
    };
    assert_eq!(reached(1, 2).await.stars, [vec![true, true, false], vec![false], vec![false]]);
    assert_eq!(
        refusal(two.endpoint.create_room(&board(&id, 2)).await),
        ErrorCode::Conflict,
        "it needs her key"
    );

    // A newcomer hosts, and may choose the second board once she is there.
    let code = two.endpoint.create_room(&new_room(&id, false)).await.unwrap();
    let mut host = enter(two, code, 2).await;
    host.send(&ClientMessage::SetBoard { board: 2 }).await.unwrap();
    let ignored = |message| if let ServerMessage::Ignored { reason } = message { Some(reason) } else { None };
    assert!(host.until(ignored).await.starts_with("Board 2 is not open yet"));
    let mut guest = enter(three, code, 1).await;
    for message in [ClientMessage::SetBoard { board: 2 }, ClientMessage::Start] {
        host.send(&message).await.unwrap();
    }
    let (result, _) = tokio::join!(host.game_over(), guest.game_over());
    assert_eq!(result.outcome.journey.as_ref().unwrap().number, 2);
    assert_kept(&one.endpoint, &result).await;
    assert_eq!(reached(2, 3).await.stars, [vec![false; 3], vec![true], vec![false]]);
    author(&three.endpoint, 2).create_room(&board(&id, 3)).await.unwrap();

    reached(1, 3).await;
    assert_eq!(ada.delete("/api/me").await.unwrap().status, 200);
    assert_eq!([progress(two, &id, 1).await.reached, progress(two, &id, 2).await.reached], [1, 3]);
}

#[tokio::test]
async fn stars_open_boards_for_friends_and_go_when_the_player_is_forgotten() {
    stars_follow_the_key([&Server::start(&[]); 3]).await;
}

#[tokio::test]
async fn a_campaign_room_that_names_no_board_plays_the_first_and_a_wrong_board_is_refused() {
    let server = Server::start(&[]);
    let (_, mut players) = server.room_with("campaign", ["Ada"]).await;
    assert_eq!(players[0].phase(Phase::Lobby).await.mode, "campaign");
    start_match(&mut players).await;
    let rules = &players[0].welcome().unwrap().rules;
    let map: JourneyMap = server.endpoint.get("/api/modes/Campaign/boards").await.unwrap().json().unwrap();
    assert_eq!((&*rules.name, rules.journey.as_ref()), ("campaign", Some(&map.boards[0].sheet)));

    for wrong in [board("campaign", 0), board("campaign", 25), board("arena", 1)] {
        assert_eq!(refusal(server.endpoint.create_room(&wrong).await), ErrorCode::BadMessage);
    }
    for (path, status) in
        [("/api/modes/arena/boards", 404), ("/api/modes/campaign/stars", 401), ("/campaign", 200)]
    {
        assert_eq!(server.endpoint.get(path).await.unwrap().status, status, "{path}");
    }
    let draft = json!({ "source": TRIP, "board": 3 }).to_string();
    assert_eq!(
        server.endpoint.post("/api/rooms", draft).await.unwrap().status,
        200,
        "an author tries any board"
    );
}
