//! The limits on creating and entering, and bad requests.

use super::organiser::Organiser;
use super::player::Player;
use crate::support::{Expect, Server};
use brickpong_client::Client;
use brickpong_protocol::{ErrorCode, Refusal, ServerMessage};
use serde_json::{Value, json};

fn assert_names(refusal: &Refusal, code: ErrorCode, cause: &str) {
    assert!(refusal.code == code && refusal.message.contains(cause), "{refusal:?}");
}

async fn assert_refused(mut client: Client, code: ErrorCode, cause: &str) {
    let refusal =
        client.until(|message| if let ServerMessage::Error(error) = message { Some(error) } else { None });
    assert_names(&refusal.await, code, cause);
}

#[tokio::test]
async fn creating_has_limits_and_each_refusal_names_its_cause() {
    let limits = "--max-tournaments 2 --max-tournaments-per-address 1 --max-new-tournaments 2";
    let server = Server::start(&Vec::from_iter(limits.split(' ')));
    let create = async |address: &str, body: Value| Organiser::create(&server.via_proxy(address), body).await;
    let refused = async |address, body, code, cause| {
        assert_names(create(address, body).await.err().unwrap().refusal().unwrap(), code, cause);
    };
    refused("192.0.2.1", json!({ "mode": "chess" }), ErrorCode::UnknownMode, "chess").await;
    refused("192.0.2.1", json!({ "mode": "rush" }), ErrorCode::BadMessage, "one side").await;
    refused("192.0.2.1", json!({ "format": "league" }), ErrorCode::BadMessage, "swiss or knockout").await;
    refused("192.0.2.1", json!({ "rounds": 0 }), ErrorCode::BadMessage, "`rounds` must be from 1 to 20")
        .await;
    refused("192.0.2.1", json!({ "no_show_seconds": 601 }), ErrorCode::BadMessage, "no_show_seconds").await;

    let first = create("192.0.2.1", json!({})).await.unwrap();
    refused("192.0.2.1", json!({}), ErrorCode::TooManyTournaments, "Your address has its limit of 1").await;
    refused("192.0.2.1", json!({}), ErrorCode::RateLimited, "2 tournaments a minute").await;
    create("192.0.2.2", json!({})).await.unwrap();
    refused("192.0.2.3", json!({}), ErrorCode::TooManyTournaments, "The server has its limit of 2").await;
    first.order("finish", json!({})).await.unwrap();
    create("192.0.2.3", json!({})).await.unwrap();
}

#[tokio::test]
async fn entering_has_limits_and_each_refusal_names_its_cause() {
    let server = Server::start(&["--max-entries", "2", "--max-wrong-codes", "1"]);
    let (local, wifi) = (&server.endpoint, &server.via_proxy("192.0.2.7"));
    let organiser = Organiser::create(local, json!({ "format": "knockout" })).await.unwrap();
    let entry = async |number, endpoint, code: &str| {
        Player(number).ask(endpoint, |join| join.tournament = Some(code.to_owned())).await
    };
    let code = organiser.code.as_str();
    Player(0).enter(wifi, organiser.code).await;
    Player(1).enter(wifi, organiser.code).await;
    assert_refused(entry(2, wifi, code).await, ErrorCode::RateLimited, "2 entries a minute").await;
    assert_refused(entry(2, wifi, "AAAAAA").await, ErrorCode::NotFound, "AAAAAA").await;
    assert_refused(entry(2, wifi, "AAAAAB").await, ErrorCode::RateLimited, "wrong").await;
    // Neither limit keeps an entrant from coming back.
    Player(0).enter(wifi, organiser.code).await;

    organiser.start().await;
    assert_refused(entry(2, local, code).await, ErrorCode::EntryClosed, "has started").await;
    let keyless = Player(2).ask(local, |join| (join.ranked, join.key) = (true, None));
    assert_refused(keyless.await, ErrorCode::BadMessage, "`key`").await;
    let unranked = Player(2).ask(local, |join| (join.ranked, join.mode) = (true, Some("classic".to_owned())));
    assert_refused(unranked.await, ErrorCode::UnknownMode, "duel, arena").await;
    assert_refused(
        Player(2).ask(local, |join| (join.ranked, join.daily) = (true, true)).await,
        ErrorCode::BadMessage,
        "only one",
    )
    .await;
}
