//! An evening's state moves with its room.

use super::Cluster;
use crate::evening::Evening;

#[tokio::test]
async fn an_evening_outlasts_a_move_between_nodes() {
    let cluster = Cluster::start();
    let evening = Evening::begin(&cluster.nodes[0].endpoint).await;
    cluster.nodes[0].signal("TERM");
    evening.go_on(&cluster.nodes[1].endpoint).await;
}
