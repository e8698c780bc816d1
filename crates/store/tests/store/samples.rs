//! Things to store.

use crate::backend::flushed;
use brickpong_protocol::api::{BestScore, MatchRecord, RoomListing};
use brickpong_protocol::{GameOver, Participant, Phase, PlayerId, PlayerKey, RoomCode, Seat, Strength};
use brickpong_store::{Checkpoint, FinishedMatch, Lease, MatchFilter, Replay, ReplayJob, Store, Viewer};
use serde_json::json;
use std::time::Duration;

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
    Some(RoomListing {
        code,
        mode,
        phase: Phase::Lobby,
        players,
        spectators: 0,
        quick_play: true,
        seats: 4,
        for_bots: false,
    })
}

pub(crate) const RULES: &str = "rules";
pub(crate) const TICKS: u32 = 240;

/// A player's id, made from a name.
pub(crate) fn id_of(name: &str) -> PlayerId {
    let key = name.bytes().fold(0u128, |key, byte| key << 8 | u128::from(byte));
    format!("{key:032x}").parse::<PlayerKey>().unwrap().player_id()
}

/// A stay from start to end, with three saves and a miss.
pub(crate) fn guest(name: &str, seat: usize, points: i32) -> Participant {
    Participant {
        name: name.to_owned(),
        seat: Seat::ALL[seat],
        bot: false,
        program: false,
        points,
        left: false,
        grant: 0,
        from: 0,
        to: TICKS,
        minded: 0,
        saves: 3,
        misses: 1,
        player: None,
        person: None,
        strength: None,
        level: None,
    }
}

pub(crate) fn player(name: &str, seat: usize, points: i32) -> Participant {
    changed(guest(name, seat, points), |stay| stay.player = Some(id_of(name)))
}

pub(crate) fn bot(seat: usize, points: i32) -> Participant {
    changed(guest("Bot", seat, points), |stay| (stay.bot, stay.strength) = (true, Some(Strength::Hard)))
}

pub(crate) fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// A public match in which the guests Ada and Bo scored 10 and 20, and a bot 99.
pub(crate) fn finished(id: &str, ended_at_ms: u64) -> FinishedMatch {
    between(id, ended_at_ms, vec![guest("Ada", 0, 10), guest("Bo", 1, 20), bot(2, 99)])
}

/// A public match of two seconds. The highest score wins, and if everyone left it is abandoned.
pub(crate) fn between(id: &str, ended_at_ms: u64, stays: Vec<Participant>) -> FinishedMatch {
    let last = Seat::ALL.map(|seat| stays.iter().find(|stay| stay.seat == seat && !stay.left));
    let scores = last.map(|stay| stay.map_or(0, |stay| stay.grant + stay.points));
    let rank =
        |stay: &Participant| 1 + scores.iter().filter(|&&score| score > scores[stay.seat.index()]).count();
    let stats = |stay| json!({ "rank": rank(stay), "saves": 3, "goals": 0, "misses": 1, "bricks": 0 });
    let outcome = json!({
        "reason": "It is over.",
        "cause": if last == [None; 4] { "abandoned" } else { "time_up" },
        "scores": scores,
        "winners": Vec::from_iter(last.iter().flatten().filter(|stay| rank(stay) == 1).map(|stay| stay.seat)),
        "stats": last.map(|stay| stay.map(stats)),
        "ticks": TICKS,
    });
    let record = MatchRecord {
        mode: "classic".to_owned(),
        ended_at_ms,
        seconds: 2.0,
        bots: last.map(|stay| stay.is_some_and(|stay| stay.bot)),
        result: GameOver {
            unsaved: false,
            id: id.to_owned(),
            names: last.map(|stay| stay.map(|stay| stay.name.clone())),
            outcome: serde_json::from_value(outcome).unwrap(),
            participants: stays.clone(),
        },
        contest: None,
        tournament: None,
    };
    FinishedMatch {
        record,
        public: true,
        source: None,
        seat_sources: [None; 4],
        paused_alone: Duration::ZERO,
        rules: RULES.to_owned(),
        has_chosen_seed: false,
        forms: [None; 4],
        replay_source: format!("source of {id}").into(),
    }
}

/// Stores them through a room of their own, and waits until retention has run.
pub(crate) async fn store_all(store: &Store, matches: impl IntoIterator<Item = FinishedMatch>) {
    let lease = room(store, 999).await;
    matches.into_iter().for_each(|finished| _ = store.finish_match(lease, finished));
    store.close_room(lease);
    flushed(store).await;
}

/// The ids of every page of a list.
pub(crate) async fn listed(store: &Store, filter: MatchFilter<'_>) -> Vec<String> {
    let (mut ids, mut before) = (Vec::new(), None);
    loop {
        let page = MatchFilter { before: before.as_deref(), limit: 2, ..filter };
        let page = store.history().matches(page).await.unwrap();
        assert!(page.matches.len() == 2 || page.next.is_none());
        ids.extend(page.matches.into_iter().map(|record| record.result.id));
        match page.next {
            Some(next) => before = Some(next),
            None => return ids,
        }
    }
}

/// The scores of a mode's first table.
pub(crate) async fn first_table(store: &Store, mode: &str, viewer: Viewer, limit: u32) -> Vec<BestScore> {
    let tables = store.history().score_tables(mode, Some(RULES), viewer).await.unwrap();
    let Some(first) = tables.first() else { return Vec::new() };
    store.history().best_scores(mode, &first.id, viewer, limit).await.unwrap()
}

/// The names and scores of all the tables of `classic`.
pub(crate) async fn best(store: &Store) -> Vec<String> {
    let best = store.history().seat_scores("classic", None, Viewer::default(), 100).await.unwrap();
    best.iter().map(|row| format!("{} {}", row.best.name, row.best.score)).collect()
}

pub(crate) async fn pending_replay(store: &Store, id: &str) -> ReplayJob {
    match store.history().replay(id).await.unwrap() {
        Some(Replay::Pending(job)) => *job,
        other => panic!("{other:?}"),
    }
}
