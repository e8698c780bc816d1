//! Tournaments, ranked play and the daily board, with their players on different nodes.

use super::{Cluster, Postgres, node};
use crate::console::operator::with_console;
use crate::contests::organiser::Organiser;
use crate::contests::player::{Player, reserved, sit};
use crate::contests::{SHORT_MODES, bots, daily, moderating, ranked, rooms, tournaments};
use crate::support::{Expect, eventually, patiently};
use brickpong_protocol::contest::{PlayerRatings, TournamentPhase};
use futures_util::future::join_all;
use serde_json::json;

#[tokio::test]
async fn every_contest_is_the_same_from_any_node() {
    let cluster = Cluster::with(&SHORT_MODES);
    let nodes = cluster.nodes.each_ref();
    tokio::join!(
        tournaments::the_organiser_holds_replays_corrects_and_removes(nodes),
        ranked::a_walkover_costs_the_leaver_and_pays_nobody(nodes),
        daily::everyone_gets_one_board_and_the_first_attempt_counts(nodes),
    );
    ranked::an_address_that_forfeits_meets_only_itself(nodes).await;
}

#[tokio::test]
async fn bots_are_kept_apart_from_people_on_every_node() {
    let cluster = Cluster::with(&SHORT_MODES);
    let nodes = cluster.nodes.each_ref();
    tokio::join!(
        bots::quick_play_keeps_them_apart(nodes),
        bots::an_entrant_that_is_a_bot_is_marked(nodes),
        bots::bots_have_a_ladder_and_can_be_challenged(nodes),
    );
}

#[tokio::test]
async fn bots_and_challengers_have_their_own_penalties_on_every_node() {
    let cluster = Cluster::with(&SHORT_MODES);
    bots::not_playing_costs_an_address_only_in_that_kind_of_play(cluster.nodes.each_ref()).await;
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

#[tokio::test]
async fn a_ranked_duel_is_rated_once_whenever_its_node_goes() {
    let mut cluster = Cluster::with(&SHORT_MODES);
    for (round, (signal, at_the_result)) in
        [("KILL", false), ("TERM", false), ("KILL", true)].into_iter().enumerate()
    {
        let (pair, first) =
            ([Player(2 * round), Player(2 * round + 1)], cluster.nodes[round].endpoint.clone());
        let seats =
            join_all(pair.map(async |player| reserved(&mut ranked::search(player, &first).await).await))
                .await;
        let mut clients = join_all(seats.iter().map(|seat| sit(&first, seat))).await;
        let port = cluster.owner(seats[0].room).await.address.port();
        let owner = cluster.nodes.iter().position(|node| node.address.port() == port).unwrap();
        clients[0].batch().await;
        if at_the_result {
            clients[0].game_over().await;
        }
        cluster.nodes[owner].signal(signal);
        cluster.nodes[owner].exited().await;
        cluster.nodes[owner] = node(&cluster.postgres.url(), port, &SHORT_MODES);

        let other = &cluster.nodes[(owner + 1) % 3].endpoint;
        let results = join_all(seats.iter().map(async |seat| sit(other, seat).await.game_over().await)).await;
        assert_eq!(ranked::changes(other, &results[0].id).await.len(), 2);
        for player in pair {
            let answer = other.get(&format!("/api/players/{}/ratings", player.id())).await.unwrap();
            let [duel] = answer.json::<PlayerRatings>().unwrap().ratings.try_into().unwrap();
            assert_eq!((duel.matches, duel.history.len()), (1, 1), "{signal}");
        }
    }
    assert_eq!(
        (cluster.matches().await, cluster.postgres.number("SELECT count(*) FROM bookings").await),
        (3, 0)
    );
}

#[tokio::test]
async fn contests_rooms_are_closed_and_counted_over_all_nodes() {
    let postgres = Postgres::shared();
    let nodes =
        [(); 3].map(|()| with_console(&[&rooms::FOUR_ROOMS[..], &["--database", &postgres.url()]].concat()));
    rooms::every_way_of_dropping_a_table_closes_its_room(nodes.each_ref()).await;
    rooms::an_address_has_one_limit_for_all_its_contests(nodes.each_ref()).await;
    rooms::the_console_finds_and_deletes_tournaments(&nodes[0]).await;
}

#[tokio::test]
async fn what_operators_and_organisers_decide_holds_on_every_node() {
    let postgres = Postgres::shared();
    let nodes = [(); 3].map(|()| with_console(&["--database", &postgres.url()]));
    tokio::join!(
        moderating::a_ban_takes_an_entrant_out_until_it_ends(nodes.each_ref()),
        moderating::totals_follow_the_organiser(nodes.each_ref()),
        moderating::a_removed_mode_is_played_and_shown_nowhere(nodes.each_ref()),
    );
}
