//! Contests while the wall clock steps, and across time in which the server does not run.

use super::SHORT_MODES;
use super::organiser::Organiser;
use super::player::{Player, reserved, sit, walkover};
use super::{daily, ranked};
use crate::support::{Expect, Server};
use brickpong_client::Endpoint;
use brickpong_protocol::contest::{Daily, Reserved};
use futures_util::future::join_all;
use serde_json::json;
use std::fs;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

pub(crate) const HOUR: i64 = 3600;
pub(crate) const YEAR: i64 = 366 * 24 * HOUR;

/// The wall clock of the servers that it starts, which libfaketime gives them. Their monotonic clock is the real one.
pub(crate) struct WallClock(TempDir);

impl WallClock {
    pub(crate) fn new() -> WallClock {
        let clock = WallClock(TempDir::new().unwrap());
        clock.set(0);
        clock
    }

    /// To this many seconds from the true time.
    pub(crate) fn set(&self, seconds: i64) {
        let next = self.0.path().join("next");
        fs::write(&next, format!("{seconds:+}\n")).unwrap();
        fs::rename(next, self.0.path().join("offset")).unwrap();
    }

    /// With short modes, and with retention run after each match.
    pub(crate) fn serve(&self, flags: &[&str]) -> Server {
        let folders = fs::read_dir("/usr/lib").unwrap().flatten();
        let mut libraries = folders.map(|folder| folder.path().join("faketime/libfaketimeMT.so.1"));
        let library = libraries.find(|path| path.exists()).expect("install libfaketime");
        let preload = format!("LD_PRELOAD={}", library.display());
        let file = format!("FAKETIME_TIMESTAMP_FILE={}", self.0.path().join("offset").display());
        let wrapper = ["env", &preload, &file, "FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1"];
        Server::under(&wrapper, &[&SHORT_MODES[..], &["--keep-matches", "100"], flags].concat())
    }
}

/// A match of each kind that has been called and not yet played, and a tournament that waits for entrants.
struct Called {
    /// They meet in the tournament and in a ranked duel, and the first also has the daily attempt.
    players: [Player; 2],
    /// A Swiss of three rounds, whose second is held.
    organiser: Organiser,
    unstarted: Organiser,
    table: [Reserved; 2],
    duel: [Reserved; 2],
    attempt: Reserved,
    /// The date just before the attempt was booked, and just after.
    days: [String; 2],
}

impl Called {
    async fn new(at: &Endpoint, players: [Player; 2]) -> Called {
        let asked = json!({ "mode": "duel", "rounds": 3, "break_seconds": 3 });
        let organiser = Organiser::create(at, asked.clone()).await.unwrap();
        let unstarted = Organiser::create(at, asked).await.unwrap();
        join_all(players.map(|player| player.enter(at, organiser.code))).await;
        organiser.start().await;
        organiser.order("hold", json!({ "held": true })).await.unwrap();
        let table = seats(at, players, &organiser).await;
        let duel =
            join_all(players.map(async |player| reserved(&mut ranked::search(player, at).await).await));
        let duel = duel.await.try_into().unwrap();
        let before = daily::settled(players[1], at).await.day;
        let attempt = daily::book(players[0], at).await;
        let days = [before, daily::settled(players[1], at).await.day];
        Called { players, organiser, unstarted, table, duel, attempt, days }
    }

    /// Plays them all, and checks that each has counted. The hold must have lasted.
    async fn play(&self, nodes: [&Endpoint; 3]) {
        let seats = self.table.iter().chain(&self.duel).chain([&self.attempt]).zip(nodes.iter().cycle());
        let results = join_all(seats.map(async |(seat, node)| sit(node, seat).await.game_over().await)).await;
        assert!(results.iter().all(|result| result.outcome.ticks > 0), "{results:?}");

        let seen = self.organiser.sees(|seen| seen.rounds[0].matches[0].finished).await;
        let table = &seen.rounds[0].matches[0];
        assert!(table.id.as_ref() == Some(&results[0].id) && !table.replayed, "{table:?}");
        assert!(seen.summary.held && seen.rounds.len() == 1, "{:?}", seen.summary);
        assert_eq!(ranked::changes(nodes[1], &results[2].id).await.len(), 2);
        daily::settled(self.players[0], nodes[2]).await;
        let matches = self.players[0].matches(nodes[0]).await;
        assert!(matches.iter().any(|record| record.tournament.is_some()), "{matches:?}");
    }

    /// A day that has not begun cannot be read, so the clock must not be behind.
    async fn assert_nothing_was_retired(&self, at: &Endpoint) {
        self.unstarted.order("finish", json!({})).await.unwrap();
        let has_score = async |day| {
            let answer = self.players[0].bearing_key(at).get(&format!("/api/daily?day={day}")).await.unwrap();
            answer.json::<Daily>().unwrap().you.is_some()
        };
        assert!(has_score(&self.days[0]).await || has_score(&self.days[1]).await);
    }
}

async fn seats(at: &Endpoint, players: [Player; 2], organiser: &Organiser) -> [Reserved; 2] {
    let seat = async |player: Player| reserved(&mut player.enter(at, organiser.code).await).await;
    join_all(players.map(seat)).await.try_into().unwrap()
}

/// How far ahead of the true time this node's wall clock is, in hours.
async fn hours_ahead(node: &Endpoint) -> i64 {
    let created =
        Organiser::create(node, json!({})).await.unwrap().sees(|_| true).await.summary.created_at_ms;
    let ahead = created as f64 / 1000.0 - SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    (ahead / HOUR as f64).round() as i64
}

/// `set` steps the first node's clock by `seconds` while matches wait, and back again during a break.
/// `number` and the three after it are players whom these nodes have not seen.
pub(crate) async fn a_step_changes_nothing(
    nodes: [&Server; 3],
    set: impl Fn(i64),
    seconds: i64,
    number: usize,
) {
    let nodes @ [first, second, _] = nodes.map(|node| &node.endpoint);
    let called = Called::new(first, [Player(number), Player(number + 1)]).await;
    let mut waiter = ranked::search(Player(number + 2), first).await;
    ranked::searching(&mut waiter).await;
    set(seconds);
    assert_eq!(hours_ahead(first).await, seconds / HOUR);
    called.play(nodes).await;

    // The search has gone on widening at its usual pace, and other nodes see it.
    while ranked::searching(&mut waiter).await.waited_ms < 4000 {}
    assert!(ranked::searching(&mut waiter).await.waited_ms < 600_000);
    let mut opponent = ranked::search(Player(number + 3), second).await;
    assert_eq!(reserved(&mut waiter).await.room, reserved(&mut opponent).await.room);

    let organiser = &called.organiser;
    organiser.order("hold", json!({ "held": false })).await.unwrap();
    let [won, lost] = seats(first, called.players, organiser).await;
    walkover((first, &won), (second, &lost)).await;
    organiser.sees(|seen| seen.rounds[1].matches[0].finished).await;
    set(0);
    let seen = organiser.sees(|_| true).await;
    assert!(seen.summary.next_round_in_ms.is_none_or(|ms| ms <= 4000), "{:?}", seen.summary);
    organiser.sees(|seen| seen.rounds.len() == 3).await;
    called.assert_nothing_was_retired(first).await;
}

#[tokio::test]
async fn contests_go_on_when_the_wall_clock_steps_an_hour_or_a_year_either_way() {
    let steps = [HOUR, -HOUR, YEAR, -YEAR].map(|seconds| {
        let clock = WallClock::new();
        let server = clock.serve(&[]);
        async move { a_step_changes_nothing([&server; 3], |seconds| clock.set(seconds), seconds, 0).await }
    });
    join_all(steps).await;
}

#[tokio::test]
async fn contests_go_on_after_the_server_was_down_for_a_year() {
    let (clock, folder) = (WallClock::new(), TempDir::new().unwrap());
    let database = format!("sqlite:{}", folder.path().join("kept.db").display());
    let mut server = clock.serve(&["--database", &database]);
    let called = Called::new(&server.endpoint, [Player(0), Player(1)]).await;
    server.signal("KILL");
    server.exited().await;
    clock.set(YEAR);
    let server = clock.serve(&["--database", &database, "--listen", &server.address.to_string()]);
    called.play([&server.endpoint; 3]).await;
    called.assert_nothing_was_retired(&server.endpoint).await;
}

/// The stop is longer than the wait for no-shows, the hold on a seat and the time for a ping, all at their defaults.
pub(crate) async fn a_long_stop_counts_against_nobody(nodes: [&Server; 3]) {
    let endpoints @ [first, second, _] = nodes.map(|node| &node.endpoint);
    let (resting, pair) = (json!({ "mode": "duel", "break_seconds": 50 }), [Player(2), Player(3)]);
    let resting = Organiser::create(first, resting).await.unwrap();
    join_all(pair.map(|player| player.enter(first, resting.code))).await;
    resting.start().await;
    let [won, lost] = seats(first, pair, &resting).await;
    walkover((first, &won), (second, &lost)).await;
    resting.sees(|seen| seen.summary.next_round_in_ms.is_some()).await;
    let called = Called::new(first, [Player(0), Player(1)]).await;

    nodes.iter().for_each(|node| node.signal("STOP"));
    tokio::time::sleep(Duration::from_secs(55)).await;
    nodes.iter().for_each(|node| node.signal("CONT"));
    called.play(endpoints).await;
    assert_eq!(resting.sees(|_| true).await.rounds.len(), 1);
}

#[tokio::test]
async fn a_server_that_is_stopped_for_a_minute_eliminates_nobody_and_ends_no_break() {
    a_long_stop_counts_against_nobody([&Server::start(&SHORT_MODES); 3]).await;
}
