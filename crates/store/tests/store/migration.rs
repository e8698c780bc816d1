//! A database of the first release migrates whole, and that release's statements still work on it.

use crate::backend::{Backend, Opened};
use crate::samples::{best, between, listed, player, store_all};
use brickpong_store::{MatchFilter, Replay};
use sha2::{Digest, Sha384};

on_both_databases!(everything_is_there_and_an_older_node_can_go_on_beside_it);

/// A match as the first release adds it.
fn added_by_the_release(id: &str, ended: u64, cause: &str, score: i32) -> String {
    let record = format!(
        r#"{{"mode":"classic","ended_at_ms":{ended},"seconds":2.0,"bots":[false,false,false,false],"id":"{id}",
        "names":["Zoë",null,null,null],"reason":"Over.","cause":"{cause}","scores":[{score},0,0,0],"winners":[0],
        "won":null,"stats":[null,null,null,null],"ticks":240}}"#
    );
    format!(
        "INSERT INTO matches (id, mode, public, ended_at_ms, record, replay)
         VALUES ('{id}', 'classic', TRUE, {ended}, '{record}', CAST('replay' AS BYTES)) ON CONFLICT DO NOTHING;
         INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms)
         VALUES ('{id}', 0, 'classic', 'Zoë', {score}, {ended});"
    )
}

async fn everything_is_there_and_an_older_node_can_go_on_beside_it(backend: Backend) {
    let (schema, bytes, hex) = match &backend {
        Backend::Sqlite(_) => {
            std::fs::create_dir(backend.file().parent().unwrap()).unwrap();
            (include_str!("../../migrations/sqlite/0001_rooms_and_matches.sql"), "BLOB", "X'")
        }
        Backend::Postgres(_) => {
            (include_str!("../../migrations/postgres/0001_rooms_and_matches.sql"), "BYTEA", "'\\x")
        }
    };
    let execute = async |sql: String| backend.execute(&sql.replace("BYTES", bytes)).await;
    let checksum: String = Sha384::digest(schema).iter().map(|byte| format!("{byte:02x}")).collect();
    execute(format!(
        "{schema}
         CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT NOT NULL,
             installed_on TIMESTAMP DEFAULT CURRENT_TIMESTAMP, success BOOLEAN, checksum BYTES, execution_time BIGINT);
         INSERT INTO _sqlx_migrations VALUES (1, 'rooms and matches', CURRENT_TIMESTAMP, TRUE, {hex}{checksum}', 0);
         INSERT INTO rooms (code, epoch, setup) VALUES ('BCDFGH', 4, CAST('setup' AS BYTES));
         INSERT INTO checkpoints VALUES ('BCDFGH', CAST('state' AS BYTES));
         INSERT INTO journals VALUES ('BCDFGH', 0, CAST('journal' AS BYTES));"
    ))
    .await;
    execute(
        added_by_the_release("old", 1, "time_up", 7) + &added_by_the_release("abandoned", 2, "abandoned", 0),
    )
    .await;

    let mut opened = Opened::at(&backend.url(), "node:1", 3).await.unwrap();
    let room = opened.restored().await;
    assert_eq!([room.setup, room.state, room.journal].concat(), b"setupstatejournal");
    let store = opened.store;
    assert_eq!(store.history().replay("old").await, Ok(Some(Replay::Ready(b"replay".into()))));
    assert_eq!(listed(&store, MatchFilter::default()).await, ["abandoned", "old"]);

    execute(added_by_the_release("beside", 3, "time_up", 8)).await;
    store_all(&store, [between("new", 4, vec![player("Ada", 0, 9)])]).await;
    assert_eq!(listed(&store, MatchFilter::default()).await, ["new", "beside", "old"]);
    let its_retention =
        "DELETE FROM matches WHERE id IN (SELECT id FROM matches ORDER BY ended_at_ms DESC LIMIT 200)";
    execute(its_retention.to_owned()).await;
    assert_eq!((backend.rows_in("player_matches").await, backend.rows_in("replay_jobs").await), (0, 0));
    assert_eq!(best(&store).await, ["Ada 9", "Zoë 8", "Zoë 7", "Zoë 0"]);
}
