//! Sharing, listing and withdrawing.

use super::{QUICK, author, refused, share, source};
use crate::support::{Server, new_room, refusal};
use brickpong_client::Endpoint;
use brickpong_protocol::ErrorCode;
use brickpong_protocol::modes::OwnMode;
use serde_json::json;

async fn own(author: &Endpoint) -> Vec<String> {
    let modes: Vec<OwnMode> = author.get("/api/me/modes").await.unwrap().json().unwrap();
    modes.into_iter().map(|mode| mode.title).collect()
}

pub(crate) async fn a_mode_goes_with_its_last_author([one, two, three]: [&Server; 3]) {
    let (ada, bo, anyone) = (author(&one.endpoint, 11), author(&two.endpoint, 12), &three.endpoint);
    let (text, retyped) = ("name = '<b>\"Ünï\"; --'\n", "\u{feff}# Bo's\r\nNAME = '<b>\"Ünï\"; --'");
    let id = share(&ada, text).await;
    assert_eq!([share(&ada, text).await, share(&bo, retyped).await], [id.clone(), id.clone()]);
    // Links that players hold, and an operator's removals, rest on a file keeping its id in every release.
    assert_eq!(id, "ada97a20c114c0b3807f");
    assert_eq!(own(&ada).await, ["<b>\"Ünï\"; --"]);
    assert_eq!(source(anyone, &id.to_uppercase()).await.as_deref(), Some(text));
    anyone.create_room(&new_room(&id, false)).await.unwrap();

    let path = format!("/api/modes/{id}");
    assert_eq!(author(anyone, 13).delete(&path).await.unwrap().status, 404);
    assert_eq!(anyone.delete(&path).await.unwrap().status, 401);
    assert_eq!(ada.delete(&path).await.unwrap().status, 200);
    assert!(own(&ada).await.is_empty() && source(anyone, &id).await.unwrap().starts_with("# Bo's"));

    assert_eq!(bo.delete("/api/me").await.unwrap().status, 200);
    assert!(own(&bo).await.is_empty() && source(anyone, &id).await.is_none());
    assert_eq!(refusal(anyone.create_room(&new_room(&id, false)).await), ErrorCode::UnknownMode);
    assert_eq!(share(&ada, text).await, id);
}

#[tokio::test]
async fn the_same_contents_have_one_id_until_their_last_author_withdraws_them() {
    a_mode_goes_with_its_last_author([&Server::start(&[]); 3]).await;
}

#[tokio::test]
async fn only_a_valid_mode_with_a_key_is_shared_and_any_mode_can_be_read() {
    let server = Server::start(&[]);
    assert_eq!(server.endpoint.post("/api/modes", QUICK).await.unwrap().status, 401);
    let answer = author(&server.endpoint, 1).post("/api/modes", "teem = true").await.unwrap();
    assert!(answer.status == 400 && answer.text().contains("did you mean `team`?"));
    assert_eq!(
        source(&server.endpoint, "Sprint").await.as_deref(),
        Some(include_str!("../../modes/sprint.toml"))
    );
    assert!(source(&server.endpoint, "vault").await.unwrap().contains("[[levels]]"));
    assert_eq!(source(&server.endpoint, "nothing").await, None);
}

#[tokio::test]
async fn with_sharing_off_no_players_mode_runs_and_none_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("--database=sqlite:{}", folder.path().join("kept.db").display());
    let id = share(&author(&Server::start(&[&database]).endpoint, 1), QUICK).await;

    let server = Server::start(&[&database, "--no-sharing"]);
    let ada = author(&server.endpoint, 1);
    for (path, body) in
        [("/api/modes", QUICK.to_owned()), ("/api/rooms", json!({ "source": QUICK }).to_string())]
    {
        assert_eq!(refused(ada.post(path, body).await.unwrap()), (403, ErrorCode::SharingOff));
    }
    assert_eq!(refusal(ada.create_room(&new_room(&id, false)).await), ErrorCode::UnknownMode);
    assert_eq!(own(&ada).await, ["duel"]);
    assert!(ada.get("/api/modes/sharing").await.unwrap().text().contains(r#""enabled":false"#));
    drop(server);
    assert_eq!(source(&Server::start(&[&database]).endpoint, &id).await.as_deref(), Some(QUICK));
}
