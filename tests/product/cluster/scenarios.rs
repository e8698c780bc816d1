//! Each shipped scenario, scaled down, against a healthy cluster and against one with a planted fault.

use super::Cluster;
use crate::contests::SHORT_MODES;
use crate::load::tester::{Ended, Front, Tester, give_everyone_a_bye};

/// Every node is behind a proxy, which may change what it says.
async fn rehearse(cluster: &Cluster, scenario: &str, tamper: fn(&mut [u8])) -> Ended {
    let mut options = format!("--scenario {scenario} --scale 3% --duration 20s");
    let mut urls = Vec::new();
    for node in &cluster.nodes {
        urls.push(format!("http://{}", Front::start(node.address, None, tamper).await.address));
        options += &format!(" --metrics {}metrics", node.url());
    }
    Tester::start(&urls[0], &format!("{} {options}", urls[1..].join(" "))).ended().await
}

#[tokio::test]
async fn each_passes_against_a_healthy_cluster() {
    let cluster = Cluster::with(&SHORT_MODES);
    for scenario in ["launch-spike", "tournament-evening", "soak"] {
        let ended = rehearse(&cluster, scenario, |_| {}).await.with(0, "Passed.");
        assert_eq!(ended.figure("/matches/read_back"), ended.figure("/matches/finished"));
    }
}

/// The sentences that say why it did not pass, but for those about speed.
fn failures(ended: &Ended) -> String {
    let sentences =
        ended.report["failures"].as_array().unwrap().iter().filter_map(|sentence| sentence.as_str());
    sentences.filter(|sentence| !sentence.contains("_p99<")).collect()
}

#[tokio::test]
async fn the_launch_spike_names_the_visitors_when_the_lists_fail() {
    fn fail_the_lists(bytes: &mut [u8]) {
        const JSON: &[u8] = b"application/json";
        let is_list = bytes.ends_with(b"\r\n\r\n[]") && bytes.windows(JSON.len()).any(|part| part == JSON);
        if is_list && bytes.starts_with(b"HTTP/1.1 200") {
            bytes["HTTP/1.1 ".len()] = b'5';
        }
    }
    let cluster = Cluster::with(&SHORT_MODES);
    let failures = failures(&rehearse(&cluster, "launch-spike", fail_the_lists).await.with(1, "http_500"));
    assert!(failures.contains("(visitors)") && !failures.contains("friends"), "{failures}");
}

#[tokio::test]
async fn the_tournament_evening_names_the_cup_when_its_standings_are_false() {
    let cluster = Cluster::with(&SHORT_MODES);
    let ended = rehearse(&cluster, "tournament-evening", give_everyone_a_bye).await;
    let failures = failures(&ended.with(1, "Violations of the standings check (cup)"));
    assert!(!failures.contains("side-games"), "{failures}");
}

#[tokio::test]
async fn the_soak_names_the_ranked_players_when_the_database_loses_their_results() {
    let cluster = Cluster::with(&SHORT_MODES);
    // Of this scenario's matches, only the ranked are duels.
    let fault = "CREATE FUNCTION mislay() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN DELETE FROM matches WHERE id = NEW.id; RETURN NULL; END $$;
        CREATE CONSTRAINT TRIGGER mislay AFTER INSERT ON matches INITIALLY DEFERRED
        FOR EACH ROW WHEN (NEW.mode = 'duel') EXECUTE FUNCTION mislay()";
    cluster.postgres.execute(fault).await;
    let failures = failures(
        &rehearse(&cluster, "soak", |_| {}).await.with(1, "Violations of the stored check (ranked)"),
    );
    assert!(!failures.contains("regulars"), "{failures}");
}
