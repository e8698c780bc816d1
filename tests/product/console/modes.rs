//! Reporting, featuring and removing shared modes.

use super::operator::{Operator, with_console};
use crate::contests::player::Player;
use crate::support::{Server, refusal};
use brickpong_protocol::ErrorCode;
use brickpong_protocol::admin::{ReportKind, ReportPage, SharedBoard, SharedModePage};
use serde_json::{Value, json};

pub(crate) async fn a_shared_mode_is_reported_featured_and_removed(front: &Server, console: &Server) {
    let (operator, author) = (Operator::at(console.address), Player(31));
    let share = async |number: u32| {
        let text = format!("name = 'Board-{number}'\n[timer]\nseconds = {}\non_expire = 'end'", 30 + number);
        author.bearing_key(&front.endpoint).post("/api/modes", text).await.unwrap().json::<Value>()
    };
    let mut ids = Vec::new();
    for number in 0..13 {
        ids.push(share(number).await.unwrap()["id"].as_str().unwrap().to_owned());
    }
    let find = async |query: &str| operator.get::<SharedModePage>(&format!("modes?{query}")).await;
    let first = find(&format!("q={}&limit=10", author.id())).await;
    let rest = find(&format!("after={}", first.next.unwrap())).await;
    assert_eq!((first.modes.len(), rest.modes.len(), rest.next), (10, 3, None));
    let found = find("q=board-0").await.modes;
    assert_eq!((found.len(), &found[0].id, &found[0].authors), (1, &ids[0], &vec![author.id()]));
    let board: SharedBoard = operator.get(&format!("modes/{}", ids[0])).await;
    assert_eq!((&board.row, &board.file.unwrap()["timer"]["seconds"]), (&found[0], &json!(30)));

    let feature = async |id: &str| operator.post(&format!("modes/{id}/feature"), json!({})).await;
    let is_offered =
        async |id: &str| front.endpoint.modes().await.unwrap().iter().any(|mode| mode.name == id);
    for id in &ids[..12] {
        feature(id).await.unwrap();
    }
    assert_eq!(refusal(feature(&ids[12]).await), ErrorCode::Conflict);
    operator.delete(&format!("modes/{}/feature", ids[1])).await.unwrap();
    assert!(is_offered(&ids[0]).await && !is_offered(&ids[1]).await);

    let report = json!({ "mode": ids[0] }).to_string();
    assert_eq!(
        Player(32).bearing_key(&front.endpoint).post("/api/reports", report).await.unwrap().status,
        200
    );
    let reports = operator.get::<ReportPage>("reports").await.reports;
    assert_eq!(
        (reports[0].kind, &*reports[0].text, reports[0].player),
        (ReportKind::Mode, "Board-0", Some(author.id()))
    );
    operator.delete(&format!("modes/{}", ids[0])).await.unwrap();
    assert!(!is_offered(&ids[0]).await && share(0).await.is_err());
    assert_eq!(front.endpoint.get(&format!("/api/modes/{}", ids[0])).await.unwrap().status, 404);
    assert_eq!(operator.get::<ReportPage>("reports").await.reports, []);
}

#[tokio::test]
async fn shared_modes_on_one_server() {
    let server = with_console(&[]);
    a_shared_mode_is_reported_featured_and_removed(&server, &server).await;
}
