//! The examples in `docs/deploy`, and the package's service.

use super::Cluster;
use super::postgres::{Postgres, free_port};
use crate::proxies::Proxy;
use crate::support::{Server, brickpong, join, until};
use brickpong_client::Endpoint;
use brickpong_protocol::Join;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use tempfile::TempDir;

const UNIT: &str = include_str!("../../../packaging/brickpong.service");
const DOCKERFILE: &str = include_str!("../../../docs/deploy/Dockerfile");
const MANIFEST: &str = include_str!("../../../docs/deploy/kubernetes.yaml");

#[tokio::test]
async fn nginx_serves_the_game_under_a_sub_path() {
    let cluster = Cluster::start();
    let nginx = Nginx::before(&cluster.nodes).await;
    let page = nginx.plain.get("/").await.unwrap().text();
    assert!(page.contains(&format!(r#""{}/pong/preview.png""#, nginx.plain_origin)));
    let files: Vec<_> =
        page.split('"').filter(|value| value.contains("chunks/") && value.contains('.')).collect();
    assert!(!files.is_empty());
    for file in files {
        assert!(!file.starts_with('/'), "{file} is not relative");
        assert_eq!(
            nginx.plain.get(&format!("/{}", file.trim_start_matches("./"))).await.unwrap().status,
            200,
            "{file}"
        );
    }
    let root: Endpoint = nginx.plain_origin.parse().unwrap();
    assert_eq!(root.get("/pong").await.unwrap().status, 301);
    for private in ["/metrics", "/peer", "/peer/link", "/admin/api/rooms"] {
        let answer = nginx.plain.get(private).await.unwrap();
        assert!(answer.status == 404 && answer.text().contains("nginx"), "{private} reached a node");
    }

    let from = |origin: &str| nginx.plain.clone().with_header("origin", origin);
    from(&nginx.plain_origin).join(Join::new("Ada")).await.unwrap();
    assert!(from("https://elsewhere.example").connect().await.is_err());
}

#[tokio::test]
async fn a_rolling_restart_behind_nginx_with_tls_loses_no_match_and_no_seat() {
    let mut cluster = Cluster::start();
    let nginx = Nginx::before(&cluster.nodes).await;
    let mut load = tokio::process::Command::from(brickpong());
    load.args(["load", &nginx.url, "--players", "12", "--mode", "stint", "--duration", "10m", "--json", "-"]);
    load.env("SSL_CERT_FILE", nginx.certificate()).stdout(Stdio::piped()).stderr(Stdio::null());
    let load = load.kill_on_drop(true).spawn().unwrap();

    for index in 0..3 {
        until("everyone is in, and every room is playing", async || {
            let (mut players, mut playing) = (0.0, 0.0);
            for node in &cluster.nodes {
                players += node.metric("players").await;
                playing += node.metric("playing_rooms").await;
            }
            players == 12.0 && playing == 3.0
        })
        .await;
        cluster.nodes[index].stop().await;
        cluster.replace(index);
    }
    until("every room has had a second match", async || cluster.matches().await >= 6).await;

    let interrupt = format!("kill -INT {}", load.id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let report: Value = serde_json::from_slice(&load.wait_with_output().await.unwrap().stdout).unwrap();
    assert_eq!(report["verdict"], "interrupted", "{}", report["failures"]);
    let (players, matches) = (&report["players"], &report["matches"]);
    assert!(players["reconnects"].as_u64().unwrap() >= 12);
    assert_eq!([&players["seats_lost"], &matches["lost"], &report["violations"]["count"]], [0, 0, 0]);
    let ids = matches["ids"].as_array().unwrap();
    assert!(ids.len() >= 6);
    for id in ids {
        let path = format!("/api/matches/{}", id.as_str().unwrap());
        assert_eq!(nginx.plain.get(&path).await.unwrap().status, 200);
    }
}

#[tokio::test]
async fn the_other_examples_name_settings_and_probes_that_exist() {
    let help = String::from_utf8(brickpong().args(["serve", "--help"]).output().unwrap().stdout).unwrap();
    for example in [DOCKERFILE, MANIFEST] {
        let lines = example.lines().filter(|line| !line.trim_start().starts_with('#'));
        let words = lines.flat_map(|line| line.split([' ', '=']));
        let settings: Vec<_> = words.filter_map(|word| word.strip_prefix("BRICKPONG_")).collect();
        assert!(!settings.is_empty());
        for setting in settings {
            assert!(help.contains(&format!("--{} ", setting.to_lowercase().replace('_', "-"))), "{setting}");
        }
    }
    let server = Server::start(&[]);
    let probes: Vec<_> = MANIFEST.split([' ', ',']).filter(|word| word.starts_with('/')).collect();
    assert_eq!(probes.len(), 3);
    for path in probes {
        assert_eq!(server.endpoint.get(path).await.unwrap().status, 200, "{path}");
    }
}

#[test]
fn the_load_tests_job_gives_flags_that_exist() {
    let help = String::from_utf8(brickpong().args(["load", "--help"]).output().unwrap().stdout).unwrap();
    let job = include_str!("../../../docs/deploy/load-job.yaml");
    let command = job.split_once("brickpong load \"").unwrap().1.split_once("env:").unwrap().0;
    let flags: Vec<_> = command.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(flags.len() >= 4 && flags.iter().all(|flag| help.contains(&format!("{flag} "))), "{flags:?}");
}

/// The manifest advertises a pod's IP as it is, with no brackets and no port.
#[tokio::test]
async fn pods_reach_each_other_on_either_family() {
    assert!(
        MANIFEST.contains("value: '[::]:8080'")
            && MANIFEST.contains("name: BRICKPONG_ADVERTISE\n              valueFrom")
    );
    let postgres = Postgres::shared();
    let pods = [("[::1]:0", "::1"), ("127.0.0.1:0", "127.0.0.1")].map(|(listen, ip)| {
        Server::start(&["--database", &postgres.url(), "--listen", listen, "--advertise", ip])
    });
    for [owner, edge] in [[0, 1], [1, 0]] {
        let (code, _host) = pods[owner].room_with("classic", ["Ada"]).await;
        pods[edge].endpoint.join(join(code, "Bo")).await.unwrap();
    }
}

/// A node exits if its database is away as it starts.
#[test]
fn systemd_never_gives_up_starting_the_server() {
    let (unit, service) = UNIT.split_once("[Service]").unwrap();
    assert!(unit.contains("\nStartLimitIntervalSec=0\n") && service.contains("\nRestart=always\n"));
}

const EXAMPLE: &str = include_str!("../../../docs/deploy/nginx.conf");

/// A real nginx that runs the example.
pub(super) struct Nginx {
    /// The game at its sub-path, over TLS with a certificate of this test's own.
    pub(super) url: String,
    /// The same without TLS, as a test's own clients cannot be told to trust that certificate.
    pub(super) plain: Endpoint,
    plain_origin: String,
    proxy: Proxy,
}

impl Nginx {
    pub(super) async fn before(nodes: &[Server; 3]) -> Nginx {
        let folder = TempDir::new().unwrap();
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        fs::write(folder.path().join("fullchain.pem"), made.cert.pem()).unwrap();
        fs::write(folder.path().join("key.pem"), made.signing_key.serialize_pem()).unwrap();
        let (tls, plain) = (free_port(), free_port());
        let mut edits = vec![
            ("listen 443 ssl;".to_owned(), format!("listen 127.0.0.1:{tls} ssl; listen 127.0.0.1:{plain};")),
            ("/etc/ssl/example.com/".to_owned(), String::new()),
        ];
        edits.extend(
            (1..).zip(nodes).map(|(host, node)| (format!("10.0.0.{host}:8080"), node.address.to_string())),
        );
        let site = edits.iter().fold(EXAMPLE.to_owned(), |site, (old, new)| {
            assert!(site.contains(old), "the example has no {old}");
            site.replace(old, new)
        });
        let plain_origin = format!("http://127.0.0.1:{plain}");
        let plain = format!("{plain_origin}/pong").parse().unwrap();
        let proxy = Proxy::nginx(folder, &site, &plain).await;
        Nginx { url: format!("https://127.0.0.1:{tls}/pong"), plain, plain_origin, proxy }
    }

    pub(super) fn certificate(&self) -> PathBuf {
        self.proxy.folder.path().join("fullchain.pem")
    }
}
