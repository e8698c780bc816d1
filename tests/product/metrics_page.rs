//! `docs/reference/metrics.md` is what `/metrics` says.

#[path = "../../crates/protocol/tests/generated/mod.rs"]
mod generated;
#[path = "../../crates/protocol/tests/generated/reference.rs"]
mod reference;

use crate::support::{Server, eventually};
use reference::{assert_page, table};

const INTRO: &str = "`/metrics` has these, each behind `brickpong_` unless it starts with `process_`. A room adds to the \
                     counters and\nhistograms at each of its checkpoints, which are 1.5 s apart in a match, so that no tick \
                     touches memory that other cores use.";

#[tokio::test]
async fn the_page_of_metrics_is_current() {
    let server = Server::start(&[]);
    // A metric with labels may be left out until it has a value.
    drop(server.room_with("classic", ["Ada"]).await);
    let text = eventually("a disconnect is counted", async || {
        Some(server.endpoint.get("/metrics").await.unwrap().text())
            .filter(|text| ["{cause=", "{code=", "waiting_reports"].iter().all(|part| text.contains(part)))
    })
    .await;
    let lines = |prefix| text.lines().filter_map(move |line| line.strip_prefix(prefix)?.split_once(' '));
    let rows = lines("# HELP ").zip(lines("# TYPE ")).map(|((name, help), (_, kind))| {
        let suffix = if kind == "counter" { "_total" } else { "" };
        [format!("`{}{suffix}`", name.trim_start_matches("brickpong_")), kind.to_owned(), help.to_owned()]
    });
    assert_page("metrics", "Metrics", &format!("{INTRO}\n\n{}", table(["metric", "type", "meaning"], rows)));
}

#[tokio::test]
async fn the_process_its_version_and_its_requests_are_measured() {
    let server = Server::start(&[]);
    for path in ["/nothing", "/api/nothing"] {
        server.endpoint.get(path).await.unwrap();
    }
    assert_eq!(server.metric(r#"http_requests_total{code="404"}"#).await, 2.0);
    assert_eq!(server.metric(&format!("build_info{{version={:?}}}", env!("CARGO_PKG_VERSION"))).await, 1.0);
    let text = server.endpoint.get("/metrics").await.unwrap().text();
    let value = |name: &str| -> f64 {
        text.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim().parse().unwrap()
    };
    assert!(value("process_cpu_seconds_total") > 0.0);
    #[cfg(target_os = "linux")]
    assert!((1e6..1e9).contains(&value("process_resident_memory_bytes")));
    let now = brickpong_store::now_ms() as f64 / 1000.0;
    assert!((now - 600.0..=now).contains(&value("process_start_time_seconds")));
}
