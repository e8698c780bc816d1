//! Rooms and tournaments of players' modes, and what is kept of their matches.

use super::{QUICK, author, key, share};
use crate::contests::organiser::Organiser;
use crate::support::continuity::{assert_kept, come_back, play_until};
use crate::support::{Expect, Server, join, new_room, refusal, start_match};
use brickpong_protocol::api::{CreatedRoom, MatchPage, Profile};
use brickpong_protocol::modes::DRAFT_ID;
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Phase, ServerMessage};
use serde_json::{Value, json};

pub(crate) async fn an_id_works_wherever_a_name_does([one, two, three]: [&Server; 3]) {
    let ada = author(&one.endpoint, 1);
    let id = share(&ada, QUICK).await;

    let mut quick_play = Join::new("Ada");
    (quick_play.mode, quick_play.key) = (Some(id.clone()), Some(key(1)));
    let mut players = [two.endpoint.join(quick_play.clone()).await.unwrap()];
    assert_eq!(players[0].welcome().unwrap().rules.name, "duel");
    assert_eq!(
        players[0].seat(),
        Some(brickpong_protocol::Seat::BOTTOM),
        "the board is upright for its first player"
    );
    quick_play.key = None;
    let friend = three.endpoint.join(quick_play).await.unwrap();
    assert_eq!(friend.welcome().unwrap().room, players[0].welcome().unwrap().room);
    drop(friend);
    one.endpoint.create_room(&new_room(&id, true)).await.unwrap();
    for node in [one, two, three] {
        assert_eq!(node.endpoint.rooms().await.unwrap(), []);
        assert!(node.endpoint.modes().await.unwrap().iter().all(|mode| !mode.shared));
    }

    // The start waits for the mode to be found.
    for go in [ClientMessage::Start, ClientMessage::Ready] {
        let (_, [mut host]) = three.room_with("classic", ["Cy"]).await;
        host.send(&ClientMessage::SetMode { mode: id.clone() }).await.unwrap();
        host.send(&go).await.unwrap();
        assert_eq!(host.phase(Phase::Countdown).await.mode, id);
    }

    let organiser = Organiser::create(&two.endpoint, json!({ "mode": id })).await.unwrap();
    let path = format!("/api/tournaments/{}", organiser.code);
    assert_eq!(three.endpoint.get(&path).await.unwrap().json::<Value>().unwrap()["mode"], json!(id));
    let mut ranked = Join::new("Ada");
    (ranked.mode, ranked.key, ranked.ranked) = (Some(id.clone()), Some(key(1)), true);
    assert_eq!(refusal(two.endpoint.join(ranked).await), ErrorCode::UnknownMode);

    assert_eq!(ada.delete(&format!("/api/modes/{id}")).await.unwrap().status, 200);
    start_match(&mut players).await;
    let result = players[0].game_over().await;
    let listed = async |path: &str| {
        let page: MatchPage = author(&two.endpoint, 1).get(path).await.unwrap().json().unwrap();
        page.matches.into_iter().map(|record| record.result.id).collect::<Vec<_>>()
    };
    assert_eq!(listed(&format!("/api/me/matches?mode={id}")).await, [&*result.id]);
    assert!(listed("/api/matches").await.is_empty() && listed("/api/me/matches?mode=duel").await.is_empty());
    for mode in ["duel", &id] {
        assert_eq!(two.endpoint.get(&format!("/api/scores?mode={mode}")).await.unwrap().text(), "[]");
    }
    let profile: Profile = author(&two.endpoint, 1).get("/api/me").await.unwrap().json().unwrap();
    assert_eq!(profile.totals.iter().map(|totals| &totals.mode).collect::<Vec<_>>(), [DRAFT_ID]);
    assert_kept(&one.endpoint, &result).await;
}

#[tokio::test]
async fn a_shared_mode_is_played_unlisted_and_its_replay_outlasts_it() {
    an_id_works_wherever_a_name_does([&Server::start(&[]); 3]).await;
}

#[tokio::test]
async fn a_host_who_picks_an_unknown_id_is_told() {
    let server = Server::start(&[]);
    let (_, [mut host]) = server.room_with("classic", ["Ada"]).await;
    host.send(&ClientMessage::SetMode { mode: "f".repeat(20) }).await.unwrap();
    let ignored = |message| if let ServerMessage::Ignored { reason } = message { Some(reason) } else { None };
    assert!(host.until(ignored).await.starts_with("No shared mode has the id"));
}

#[tokio::test]
async fn a_draft_is_played_without_being_shared_and_resumes_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("--database=sqlite:{}", folder.path().join("kept.db").display());
    let mut server = Server::start(&[&database]);
    let text = format!("{}#{}", QUICK.replace("= 1", "= 3"), "x".repeat(10_000));
    let answer =
        server.endpoint.post("/api/rooms", json!({ "source": text, "public": true }).to_string()).await;
    let CreatedRoom { code, .. } = answer.unwrap().json().unwrap();
    let mut players = [server.endpoint.join(join(code, "Ada")).await.unwrap()];
    let room = players[0].phase(Phase::Lobby).await;
    assert_eq!((&*room.mode, room.public), (DRAFT_ID, false));
    assert_eq!(
        refusal(server.endpoint.create_room(&new_room(DRAFT_ID, false)).await),
        ErrorCode::UnknownMode
    );

    start_match(&mut players).await;
    play_until(&mut players[0], 30).await;
    server.stop().await;
    let server = Server::start(&[&database]);
    come_back(&mut players[0], &server.endpoint).await;
    assert_kept(&server.endpoint, &players[0].game_over().await).await;
    assert_eq!(server.endpoint.get("/api/matches").await.unwrap().json::<MatchPage>().unwrap().matches, []);
}
