//! What goes once the database is past its size.

use crate::backend::{Backend, Opened, options};
use crate::samples::{between, id_of, player, store_all};
use brickpong_store::{Audience, FinishedMatch, Options, Store};

on_both_databases!(
    one_addresss_large_replays_push_out_only_its_own,
    one_players_large_replays_push_out_only_their_own,
    when_nobody_is_past_a_share_the_oldest_go,
    throw_away_keys_lose_their_totals_and_others_keep_theirs,
    the_default_limit_leaves_room_for_what_an_upgrade_found,
);

const LIMIT: u64 = 6 << 20;

async fn bounded(backend: &Backend, keep_matches: u32) -> Store {
    let options = Options { max_bytes: Some(LIMIT), ..options(&backend.url(), "node:1", keep_matches) };
    Opened::with(options).await.unwrap().store
}

/// Its id is the name and the time. Its replay is noise, which no database compresses.
fn by(name: &str, source: u16, ended: u64, kilobytes: usize) -> FinishedMatch {
    let finished = between(&format!("{name}{ended}"), ended, vec![player(name, 0, 1)]);
    let replay_source =
        std::iter::repeat_with(rand::random::<[u8; 1000]>).take(kilobytes).flatten().collect();
    FinishedMatch { source: Some(source), replay_source, ..finished }
}

/// What the database takes on the disk, without the space that it would use again.
async fn assert_within_limit(backend: &Backend, store: Store) {
    store.release().await.unwrap();
    let bytes = match backend {
        Backend::Sqlite(_) => {
            backend.execute("VACUUM").await;
            backend.file().metadata().unwrap().len()
        }
        Backend::Postgres(postgres) => {
            postgres.execute("VACUUM FULL").await;
            postgres
                .number("SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables")
                .await as u64
        }
    };
    // On PostgreSQL the limit is held to an estimate.
    let most = if matches!(backend, Backend::Sqlite(_)) { LIMIT } else { LIMIT + LIMIT / 10 };
    assert!((LIMIT / 2..=most).contains(&bytes), "{bytes}");
}

async fn a_flood_pushes_out_only_its_own(backend: Backend, flood: impl Fn(u64) -> FinishedMatch) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (0..30).map(|number| by(&format!("Other{number}-"), number, 1, 50))).await;
    for round in 0..4 {
        store_all(&store, (0..20).map(|number| flood(100 + 20 * round + number))).await;
    }
    assert_eq!(backend.rows_in("matches WHERE id LIKE 'Other%'").await, 30);
    assert_eq!(backend.rows_in("matches WHERE ended_at_ms IN (100, 179)").await, 1);
    assert_within_limit(&backend, store).await;
}

async fn one_addresss_large_replays_push_out_only_its_own(backend: Backend) {
    a_flood_pushes_out_only_its_own(backend, |ended| by(&format!("K{ended}-"), 999, ended, 200)).await;
}

async fn one_players_large_replays_push_out_only_their_own(backend: Backend) {
    a_flood_pushes_out_only_its_own(backend, |ended| by("Eve", ended as u16, ended, 200)).await;
}

async fn when_nobody_is_past_a_share_the_oldest_go(backend: Backend) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (1..=100).map(|ended| by(&format!("P{ended}-"), ended as u16, ended, 100))).await;
    let kept = backend.rows_in("matches").await;
    assert_eq!(backend.rows_in(&format!("matches WHERE ended_at_ms > 100 - {kept}")).await, kept);
    assert_eq!(backend.rows_in("totals").await, 100);
    assert_within_limit(&backend, store).await;
}

async fn throw_away_keys_lose_their_totals_and_others_keep_theirs(backend: Backend) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (0..30).map(|number| by(&format!("Other{number}-"), number, 1, 100))).await;
    // A regular shares the address of the flood.
    store_all(&store, [by("Ada", 999, 2, 0), by("Ada", 999, 3, 0)]).await;
    let flood = "WITH RECURSIVE keys (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM keys WHERE n < 60000)
                 INSERT INTO totals (player, mode, public, name, ended_at_ms, matches, wins, saves, misses, source)
                 SELECT 'a-throw-away-key-' || n, 'classic', TRUE, 'Thrown away at once', 100 + n, 1, 0, 0, 0, 999 FROM keys";
    store.release().await.unwrap();
    backend.execute(flood).await;
    let store = bounded(&backend, 1000).await;
    store_all(&store, [by("Last", 40, 100_000, 100)]).await;

    assert_eq!(backend.rows_in("totals WHERE name LIKE 'Other%'").await, 30);
    assert_eq!(backend.rows_in("matches").await, 33);
    assert_eq!(store.history().profile(id_of("Ada"), Audience::Public).await.unwrap().totals[0].matches, 2);
    assert_within_limit(&backend, store).await;
}

async fn the_default_limit_leaves_room_for_what_an_upgrade_found(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, (0..30).map(|number| by("Ada", 1, number, 100))).await;
    store.release().await.unwrap();
    // Back to the schema before the limit.
    let sql = "DROP TABLE inherited_size; ALTER TABLE totals DROP source;
               DELETE FROM _sqlx_migrations WHERE description = 'size'";
    backend.execute(sql).await;
    let store = backend.open().await.store;
    assert!((3_000_000..6_000_000).contains(&(store.max_bytes() - (4 << 30))), "{}", store.max_bytes());
}
