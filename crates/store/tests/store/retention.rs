//! What goes once there are more matches than are kept, or the database is past its size.

use crate::backend::{Backend, Opened, options, until};
use crate::samples::{best, between, changed, finished, guest, id_of, listed, player, store_all};
use brickpong_store::{Audience, FinishedMatch, MatchFilter, Options, Store};

on_both_databases!(
    the_oldest_go_and_their_totals_and_scores_stay,
    abandoned_matches_go_first_and_then_those_of_guests,
    a_flood_from_one_address_or_one_key_pushes_out_its_own,
    a_flood_of_keys_leaves_the_guests_their_history,
    only_the_top_of_a_table_of_scores_is_kept,
    one_addresss_large_replays_push_out_only_its_own,
    one_players_large_replays_push_out_only_their_own,
    when_nobody_is_past_a_share_the_oldest_go,
    throw_away_keys_lose_their_totals_and_others_keep_theirs,
    a_flood_of_stars_pushes_out_its_own,
    the_default_limit_leaves_room_for_what_an_upgrade_found,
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
    store_all(&store, (0..120).map(|number| finished(&number.to_string(), number))).await;
    assert_eq!(
        (backend.rows_in("scores").await, backend.rows_in("scores WHERE score = 20").await),
        (200, 120)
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

#[tokio::test]
async fn on_postgres_it_counts_before_it_makes_others_wait() {
    let backend = Backend::postgres();
    let Backend::Postgres(postgres) = &backend else { unreachable!() };
    let store = keeping(&backend, 10).await;
    store_all(&store, [by("Ada", 1), by("Ada", 2)]).await;
    store.release().await.unwrap();

    let history = postgres.execute("SELECT pg_advisory_lock(x'62700001'::int, 0)").await;
    let _store = keeping(&backend, 1).await;
    // A transaction keeps its lock on each table that it has read.
    let sql = "SELECT count(*) FROM pg_locks AS wanted JOIN pg_locks AS held USING (pid, database)
               JOIN pg_database ON oid = database AND datname = current_database()
               WHERE wanted.locktype = 'advisory' AND NOT wanted.granted AND held.relation = 'player_matches'::regclass";
    until("it has counted, and waits to delete", async || postgres.number(sql).await > 0).await;
    drop(history);
    until("a match is retired", async || backend.rows_in("matches").await == 1).await;
}

const LIMIT: u64 = 6 << 20;

async fn bounded(backend: &Backend, keep_matches: u32) -> Store {
    let options = Options { max_bytes: Some(LIMIT), ..options(&backend.url(), "node:1", keep_matches) };
    Opened::with(options).await.unwrap().store
}

/// Its id is the name and the time. Its replay is noise, which no database compresses.
fn sized(name: &str, source: u16, ended: u64, kilobytes: usize) -> FinishedMatch {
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
            // A deleted row is kept for as long as any older transaction is open, even in another test's database.
            let now = postgres.number("SELECT pg_current_xact_id()::text::bigint").await;
            let oldest = "SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint";
            until("older transactions have ended", async || postgres.number(oldest).await > now).await;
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
    store_all(&store, (0..30).map(|number| sized(&format!("Other{number}-"), number, 1, 50))).await;
    for round in 0..4 {
        store_all(&store, (0..20).map(|number| flood(100 + 20 * round + number))).await;
    }
    assert_eq!(backend.rows_in("matches WHERE id LIKE 'Other%'").await, 30);
    assert_eq!(backend.rows_in("matches WHERE ended_at_ms IN (100, 179)").await, 1);
    assert_within_limit(&backend, store).await;
}

async fn one_addresss_large_replays_push_out_only_its_own(backend: Backend) {
    a_flood_pushes_out_only_its_own(backend, |ended| sized(&format!("K{ended}-"), 999, ended, 200)).await;
}

async fn one_players_large_replays_push_out_only_their_own(backend: Backend) {
    a_flood_pushes_out_only_its_own(backend, |ended| sized("Eve", ended as u16, ended, 200)).await;
}

async fn when_nobody_is_past_a_share_the_oldest_go(backend: Backend) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (1..=100).map(|ended| sized(&format!("P{ended}-"), ended as u16, ended, 100))).await;
    let kept = backend.rows_in("matches").await;
    assert_eq!(backend.rows_in(&format!("matches WHERE ended_at_ms > 100 - {kept}")).await, kept);
    assert_eq!(backend.rows_in("totals").await, 100);
    assert_within_limit(&backend, store).await;
}

async fn throw_away_keys_lose_their_totals_and_others_keep_theirs(backend: Backend) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (0..30).map(|number| sized(&format!("Other{number}-"), number, 1, 100))).await;
    // A regular shares the address of the flood.
    store_all(&store, [sized("Ada", 999, 2, 0), sized("Ada", 999, 3, 0)]).await;
    let flood = "WITH RECURSIVE keys (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM keys WHERE n < 60000)
                 INSERT INTO totals (player, mode, public, name, ended_at_ms, matches, wins, saves, misses, source)
                 SELECT 'a-throw-away-key-' || n, 'classic', TRUE, 'Thrown away at once', 100 + n, 1, 0, 0, 0, 999 FROM keys";
    store.release().await.unwrap();
    backend.execute(flood).await;
    let store = bounded(&backend, 1000).await;
    store_all(&store, [sized("Last", 40, 100_000, 100)]).await;

    assert_eq!(backend.rows_in("totals WHERE name LIKE 'Other%'").await, 30);
    assert_eq!(backend.rows_in("matches").await, 33);
    assert_eq!(store.history().profile(id_of("Ada"), Audience::Public).await.unwrap().totals[0].matches, 2);
    assert_within_limit(&backend, store).await;
}

async fn a_flood_of_stars_pushes_out_its_own(backend: Backend) {
    let store = bounded(&backend, 1000).await;
    store_all(&store, (0..30).map(|number| sized(&format!("Other{number}-"), number, 1, 100))).await;
    store_all(&store, (2..9).map(|ended| sized("Eve", 999, ended, 0))).await;
    store.release().await.unwrap();
    let flood = "WITH RECURSIVE boards (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM boards WHERE n < 60000)
                 INSERT INTO stars SELECT player, 'a-mode-of-her-own-' || n,
                     player || player || player || player || player || player || player || player || player, 1
                 FROM boards, totals WHERE name = 'Eve'";
    backend.execute(flood).await;
    let store = bounded(&backend, 1000).await;
    store_all(&store, [sized("Last", 40, 100_000, 100)]).await;
    assert_eq!((backend.rows_in("stars").await, backend.rows_in("totals").await), (0, 31));
}

async fn the_default_limit_leaves_room_for_what_an_upgrade_found(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, (0..30).map(|number| sized("Ada", 1, number, 100))).await;
    store.release().await.unwrap();
    // Back to the schema before the limit.
    let sql = "DROP TABLE inherited_size; ALTER TABLE totals DROP source;
               DELETE FROM _sqlx_migrations WHERE description = 'size'";
    backend.execute(sql).await;
    let store = backend.open().await.store;
    assert!((3_000_000..6_000_000).contains(&(store.max_bytes() - (4 << 30))), "{}", store.max_bytes());
}
