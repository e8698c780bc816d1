//! Things to store.

use brickpong_protocol::api::{MatchRecord, RoomListing};
use brickpong_protocol::{EndCause, GameOver, Outcome, Phase, RoomCode};
use brickpong_store::{Checkpoint, FinishedMatch, Lease, Store};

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
    Some(RoomListing { code, mode, phase: Phase::Lobby, players, spectators: 0, quick_play: true })
}

/// A public match in which Ada scored 10, Bo 20 and a bot 99.
pub(crate) fn finished(id: &str, ended_at_ms: u64) -> FinishedMatch {
    let outcome = Outcome {
        reason: "Time is up.".to_owned(),
        cause: EndCause::TimeUp,
        scores: [10, 20, 99, 0],
        winners: Vec::new(),
        won: None,
        stats: [None; 4],
        ticks: 240,
    };
    let names = [Some("Ada"), Some("Bo"), Some("Bot"), None].map(|name| name.map(str::to_owned));
    let result = GameOver { id: id.to_owned(), names, outcome };
    let bots = [false, false, true, false];
    let record = MatchRecord { mode: "classic".to_owned(), ended_at_ms, seconds: 2.0, bots, result };
    FinishedMatch { record, public: true, replay: format!("replay of {id}").into() }
}
