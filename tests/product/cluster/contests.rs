//! Tournaments, ranked play and the daily board, with their players on different nodes.

use super::{Cluster, node};
use crate::contests::organiser::Organiser;
use crate::contests::player::Player;
use crate::contests::{SHORT_MODES, daily, organising, ranked};
use crate::support::{eventually, patiently};
use brickpong_protocol::contest::TournamentPhase;
use futures_util::future::join_all;
use serde_json::json;

#[tokio::test]
async fn every_contest_is_the_same_from_any_node() {
    let cluster = Cluster::with(&SHORT_MODES);
    let nodes = cluster.nodes.each_ref();
    tokio::join!(
        organising::the_organiser_holds_replays_corrects_and_removes(nodes),
        ranked::a_duel_is_rated_once_and_leaving_loses(nodes),
        daily::everyone_gets_one_board_and_the_first_finished_attempt_counts(nodes),
    );
}

#[tokio::test]
async fn a_tournament_outlives_each_of_its_nodes_and_counts_each_match_once() {
    let mut cluster = Cluster::with(&SHORT_MODES);
    let nodes = cluster.nodes.each_ref().map(|node| node.endpoint.clone());
    let organiser = Organiser::create(&nodes[0], json!({ "mode": "duel", "rounds": 2, "break_seconds": 0 }))
        .await
        .unwrap();
    join_all((0..9).map(|number| Player(number).enter(&nodes[number % 3], organiser.code))).await;
    organiser.start().await;

    let restarts = async {
        let is_playing = async || {
            join_all(cluster.nodes.iter().map(|node| node.metric("playing_rooms")))
                .await
                .iter()
                .position(|&rooms| rooms > 0.0)
        };
        let busy = eventually("a match runs", is_playing).await;
        for (step, signal) in ["KILL", "TERM", "TERM"].into_iter().enumerate() {
            let stopped = &mut cluster.nodes[(busy + step) % 3];
            stopped.signal(signal);
            stopped.exited().await;
            *stopped = node(&cluster.postgres.url(), stopped.address.port(), &SHORT_MODES);
            organiser.sees(|seen| seen.rounds.len() > step.min(1)).await;
        }
    };
    let entrants = join_all((0..9).map(|number| Player(number).play_through(&nodes, organiser.code)));
    patiently(async { tokio::join!(restarts, entrants) }).await;
    let finished = organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;
    organiser.assert_points_follow_from_the_matches(&finished).await;
    assert_eq!(
        (cluster.matches().await, cluster.postgres.number("SELECT count(*) FROM bookings").await),
        (8, 0)
    );
}
