//! Contests on nodes whose wall clocks disagree, or that all stop for a while.

use super::{Cluster, Postgres};
use crate::contests::SHORT_MODES;
use crate::contests::clocks::{self, HOUR, WallClock, YEAR};
use futures_util::future::join_all;

/// The first node's clock steps forward while the second's steps back, or the other way about.
#[tokio::test]
async fn contests_go_on_when_the_nodes_wall_clocks_step_an_hour_or_a_year_apart() {
    let steps = [HOUR, YEAR].map(|seconds| {
        let (postgres, clocks) = (Postgres::shared(), [(); 3].map(|()| WallClock::new()));
        let nodes = clocks.each_ref().map(|clock| clock.serve(&["--database", &postgres.url()]));
        async move {
            let set = |seconds: i64| {
                clocks[0].set(seconds);
                clocks[1].set(-seconds);
            };
            clocks::a_step_changes_nothing(nodes.each_ref(), set, seconds, 0).await;
            clocks::a_step_changes_nothing(nodes.each_ref(), set, -seconds, 10).await;
            drop((nodes, postgres));
        }
    });
    join_all(steps).await;
}

#[tokio::test]
async fn a_cluster_that_is_stopped_for_a_minute_eliminates_nobody_and_ends_no_break() {
    clocks::a_long_stop_counts_against_nobody(Cluster::with(&SHORT_MODES).nodes.each_ref()).await;
}
