//! Things to store.

use brickpong_protocol::api::{MatchRecord, RoomListing};
use brickpong_protocol::{GameOver, Phase, RoomCode};
use brickpong_store::{Checkpoint, FinishedMatch, Lease, Store};
use serde_json::json;

pub(crate) fn code(number: u64) -> RoomCode {
    RoomCode::from_entropy(number)
}

pub(crate) async fn room(store: &Store, number: u64) -> Lease {
    store.open_room(code(number), b"setup".into(), None).await.unwrap()
}

pub(crate) fn checkpoint(state: &str, journal_offset: u32, journal: &str) -> Checkpoint {
    Checkpoint { state: state.into(), journal_offset, journal: journal.into(), listing: None }
}

pub(crate) fn quick_play_listing(number: u64, players: u8) -> Option<RoomListing> {
    let (code, mode) = (code(number), "classic".to_owned());
    Some(
        RoomListing::builder()
            .code(code)
            .mode(mode)
            .phase(Phase::Lobby)
            .players(players)
            .spectators(0)
            .quick_play(true)
            .build(),
    )
}

/// A public match in which Ada scored 10, Bo 20 and a bot 99.
pub(crate) fn finished(id: &str, ended_at_ms: u64) -> FinishedMatch {
    let outcome = json!({
        "reason": "Time is up.",
        "cause": "time_up",
        "scores": [10, 20, 99, 0],
        "winners": [],
        "stats": [null, null, null, null],
        "ticks": 240,
    });
    let outcome = serde_json::from_value(outcome).unwrap();
    let names = [Some("Ada"), Some("Bo"), Some("Bot"), None].map(|name| name.map(str::to_owned));
    let result = GameOver::builder().id(id.to_owned()).names(names).outcome(outcome).build();
    let bots = [false, false, true, false];
    let record = MatchRecord::builder()
        .mode("classic".to_owned())
        .ended_at_ms(ended_at_ms)
        .seconds(2.0)
        .bots(bots)
        .result(result)
        .build();
    FinishedMatch { record, public: true, replay: format!("replay of {id}").into() }
}
