//! Players' records and backups, on PostgreSQL.

use super::Cluster;
use super::postgres::Postgres;
use crate::keeping::backup::{assert_private, back_up_under_load, restore};
use crate::keeping::players::records_are_kept_and_then_forgotten;
use crate::shared_modes::playing::an_id_works_wherever_a_name_does;
use crate::shared_modes::sharing::a_mode_goes_with_its_last_author;

#[tokio::test]
async fn a_player_is_the_same_on_every_node_and_is_forgotten_on_all() {
    records_are_kept_and_then_forgotten(Cluster::start().nodes.each_ref()).await;
}

#[tokio::test]
async fn a_shared_mode_is_played_and_withdrawn_on_every_node() {
    let cluster = Cluster::start();
    an_id_works_wherever_a_name_does(cluster.nodes.each_ref()).await;
    a_mode_goes_with_its_last_author(cluster.nodes.each_ref()).await;
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_results_and_running_matches() {
    let (original, restored) = (Postgres::shared(), Postgres::shared());
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("backup.dump");
    let url = original.url().replace("brickpong@", "brickpong:unused@");
    let backed_up = back_up_under_load(&url, &file).await;
    assert_private(&file);
    assert!(restore(&file, &original.url()).unwrap_err().contains("they are kept"));
    let cut = folder.path().join("cut.dump");
    std::fs::write(&cut, std::fs::read(&file).unwrap().split_last_chunk::<500>().unwrap().0).unwrap();
    assert!(restore(&cut, &restored.url()).unwrap_err().contains("pg_restore"));
    restore(&file, &restored.url()).unwrap();
    backed_up.assert_restored_in(&restored.url()).await;
}
