//! `docs/reference/metrics.md` is what `/metrics` says.

#[path = "../../crates/protocol/tests/generated/mod.rs"]
mod generated;
#[path = "../../crates/protocol/tests/generated/reference.rs"]
mod reference;

use crate::support::{Server, eventually};
use reference::{assert_page, table};

const INTRO: &str = "`/metrics` has these, each behind `brickpong_`. A room adds to the counters and histograms at each of \
                     its checkpoints,\nwhich are 1.5 s apart in a match, so that no tick touches memory that other cores use.";

#[tokio::test]
async fn the_page_of_metrics_is_current() {
    let server = Server::start(&[]);
    // A metric with labels may be left out until it has a value.
    drop(server.room_with("classic", ["Ada"]).await);
    let text = eventually("a disconnect is counted", async || {
        Some(server.endpoint.get("/metrics").await.unwrap().text()).filter(|text| text.contains("{cause="))
    })
    .await;
    let lines = |prefix| text.lines().filter_map(move |line| line.strip_prefix(prefix)?.split_once(' '));
    let rows = lines("# HELP brickpong_").zip(lines("# TYPE brickpong_")).map(|((name, help), (_, kind))| {
        let suffix = if kind == "counter" { "_total" } else { "" };
        [format!("`{name}{suffix}`"), kind.to_owned(), help.to_owned()]
    });
    assert_page("metrics", "Metrics", &format!("{INTRO}\n\n{}", table(["metric", "type", "meaning"], rows)));
}
