//! Which matches go once there are more than are kept.

use crate::backend::{Backend, Opened, until};
use crate::samples::{best, between, changed, finished, guest, id_of, listed, player, store_all};
use brickpong_store::{Audience, FinishedMatch, MatchFilter, Store};

on_both_databases!(
    the_oldest_go_and_their_totals_and_scores_stay,
    abandoned_matches_go_first_and_then_those_of_guests,
    a_flood_from_one_address_or_one_key_pushes_out_its_own,
    a_flood_of_keys_leaves_the_guests_their_history,
    only_the_top_of_a_table_of_scores_is_kept,
);

async fn keeping(backend: &Backend, matches: u32) -> Store {
    Opened::at(&backend.url(), "node:1", matches).await.unwrap().store
}

/// Its id is the name and the time.
fn by(name: &str, ended: u64) -> FinishedMatch {
    between(&format!("{name}{ended}"), ended, vec![player(name, 0, 1000 - ended as i32)])
}

async fn kept(store: &Store) -> Vec<String> {
    listed(store, MatchFilter::default()).await
}

async fn the_oldest_go_and_their_totals_and_scores_stay(backend: Backend) {
    let store = keeping(&backend, 3).await;
    store_all(&store, (1..=600).map(|ended| by("Ada", ended))).await;
    assert_eq!(kept(&store).await, ["Ada600", "Ada599", "Ada598"]);
    assert_eq!((backend.rows_in("player_matches").await, backend.rows_in("replay_jobs").await), (3, 3));
    let totals = store.history().profile(id_of("Ada"), Audience::Public).await.unwrap().totals;
    assert_eq!((totals[0].matches, totals[0].best_score), (600, Some(999)));
    assert_eq!(best(&store).await, ["Ada 999"]);
}

async fn abandoned_matches_go_first_and_then_those_of_guests(backend: Backend) {
    let store = keeping(&backend, 3).await;
    let leaver = || changed(player("Cy", 0, 1), |stay| stay.left = true);
    let walked_out_of = between("left", 4, vec![leaver(), guest("Di", 1, 1)]);
    store_all(
        &store,
        [by("Ada", 1), finished("guests", 3), walked_out_of, between("abandoned", 5, vec![leaver()])],
    )
    .await;
    assert_eq!(kept(&store).await, ["left", "guests", "Ada1"]);
    store_all(&store, [by("Ada", 2)]).await;
    assert_eq!(kept(&store).await, ["left", "Ada2", "Ada1"]);
}

async fn a_flood_from_one_address_or_one_key_pushes_out_its_own(backend: Backend) {
    let store = keeping(&backend, 30).await;
    let others: Vec<_> = (0..20)
        .map(|number| FinishedMatch { source: Some(number), ..by(&format!("P{number}-"), 1) })
        .collect();
    store_all(&store, others).await;
    let one_address =
        (10..90).map(|ended| FinishedMatch { source: Some(99), ..by(&format!("K{ended}-"), ended) });
    store_all(&store, one_address).await;
    let one_key = (100..180).map(|ended| FinishedMatch { source: Some(ended as u16), ..by("Eve", ended) });
    store_all(&store, one_key).await;
    let kept = kept(&store).await;
    assert_eq!((kept.len(), kept.iter().filter(|id| id.starts_with('P')).count()), (30, 20));
    assert!(kept.contains(&"Eve179".to_owned()) && kept.contains(&"K89-89".to_owned()), "{kept:?}");
}

async fn a_flood_of_keys_leaves_the_guests_their_history(backend: Backend) {
    let store = keeping(&backend, 200).await;
    store_all(&store, (0..100).map(|number| finished(&format!("guests{number}"), 1))).await;
    store_all(
        &store,
        (2..400).map(|ended| FinishedMatch { source: Some(9), ..by(&format!("K{ended}-"), ended) }),
    )
    .await;
    assert_eq!(backend.rows_in("matches WHERE id LIKE 'guests%'").await, 100);
    assert!(backend.rows_in("matches").await <= 202);
}

async fn only_the_top_of_a_table_of_scores_is_kept(backend: Backend) {
    let store = keeping(&backend, 1).await;
    store_all(&store, (0..600).map(|number| finished(&number.to_string(), number))).await;
    assert_eq!(
        (backend.rows_in("scores").await, backend.rows_in("scores WHERE score = 20").await),
        (1000, 600)
    );
}

#[tokio::test]
async fn on_postgres_it_takes_one_process_and_no_compiler() {
    let backend = Backend::postgres();
    let store = keeping(&backend, 1).await;
    let sql = "CREATE TABLE frugal AS SELECT WHERE FALSE;
               CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                   INSERT INTO frugal SELECT
                   WHERE current_setting('max_parallel_workers_per_gather') = '0' AND current_setting('jit') = 'off';
                   RETURN NULL;
               END $$;
               CREATE TRIGGER note AFTER DELETE ON matches EXECUTE FUNCTION note()";
    backend.execute(sql).await;
    store_all(&store, [by("Ada", 1), by("Ada", 2)]).await;
    until("a match is retired with those settings", async || backend.rows_in("frugal").await > 0).await;
}
