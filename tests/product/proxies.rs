//! Who a client is taken for, with default flags behind a real nginx and a real Caddy.

use crate::console::operator::{Operator, TOKEN, with_console};
use crate::support::{Expect, RawConnection, Server, eventually, new_room, refusal};
use brickpong_client::Endpoint;
use brickpong_protocol::admin::Overview;
use brickpong_protocol::{ErrorCode, Join};
use serde_json::json;
use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use tempfile::TempDir;

/// What nginx's own guide to WebSockets has.
const UPGRADES: &str = "proxy_http_version 1.1; proxy_set_header Host $http_host;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;";

/// Killed when dropped. If the test is failing, its log is printed.
pub(crate) struct Proxy {
    process: Child,
    pub(crate) folder: TempDir,
}

impl Proxy {
    /// `site` is what stands in the `http` block.
    pub(crate) async fn nginx(folder: TempDir, site: &str, at: &Endpoint) -> Proxy {
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let whole = format!(
            "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {} \n{site} }}",
            scratch.concat()
        );
        fs::write(folder.path().join("nginx.conf"), whole).unwrap();
        let program = Some("/usr/sbin/nginx").filter(|path| Path::new(path).exists()).unwrap_or("nginx");
        let mut command = Command::new(program);
        command.args(["-c", "nginx.conf", "-e", "stderr", "-p"]).arg(folder.path());
        Proxy::run(command, folder, at).await
    }

    async fn run(mut command: Command, folder: TempDir, at: &Endpoint) -> Proxy {
        let log = File::create(folder.path().join("log")).unwrap();
        let process = command.stderr(log).spawn().expect("the proxy is installed");
        let mut proxy = Proxy { process, folder };
        eventually("the proxy answers", async || {
            assert_eq!(proxy.process.try_wait().unwrap(), None, "the proxy has exited");
            at.get("/healthz").await.ok()
        })
        .await;
        proxy
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!(
                "--- the proxy's log ---\n{}",
                fs::read_to_string(self.folder.path().join("log")).unwrap()
            );
        }
    }
}

fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

async fn nginx_before(server: &Server, lines: &str) -> (Proxy, Endpoint) {
    let (front, back) = (free_address(), server.address);
    let site = format!("server {{ listen {front}; location / {{ proxy_pass http://{back}; {lines} }} }}");
    let front = front.parse().unwrap();
    (Proxy::nginx(TempDir::new().unwrap(), &site, &front).await, front)
}

/// Each host is a visitor with an address of their own.
fn visitor(front: &Endpoint, host: u8) -> Endpoint {
    front.clone().with_source([127, 0, 0, host].into())
}

/// How many of 130 rooms they can open.
async fn rooms_opened(mut visitor: impl FnMut(u8) -> Endpoint) -> usize {
    let mut opened = 0;
    for n in 0..130 {
        opened += usize::from(visitor(n).create_room(&new_room("duel", false)).await.is_ok());
    }
    opened
}

async fn warnings(server: &Server) -> Vec<String> {
    Operator::at(server.address).get::<Overview>("overview").await.nodes.remove(0).status.unwrap().warnings
}

async fn limits_and_bans_hold_for_each_visitor(server: &Server, front: &Endpoint) {
    let (pest, neighbour) = (visitor(front, 2), visitor(front, 3));
    let forging = |n| pest.clone().with_header("x-forwarded-for", format!("192.0.2.{n}"));
    assert!((120..=128).contains(&rooms_opened(forging).await));
    let mut guess = Join::new("Pest");
    guess.room = Some("BCDFGH".to_owned());
    let mut answers = Vec::new();
    for _ in 0..60 {
        answers.push(refusal(pest.join(guess.clone()).await));
    }
    assert!(answers[0] == ErrorCode::RoomNotFound && answers.contains(&ErrorCode::RateLimited));
    assert_eq!(refusal(neighbour.join(guess).await), ErrorCode::RoomNotFound);

    let (operator, mut connected) = (Operator::at(server.address), pest.connect().await.unwrap());
    operator.post("bans", json!({ "address": "127.0.0.2" })).await.unwrap();
    assert_eq!(connected.ending().await, (Some(ErrorCode::Banned), Some(1008)));
    assert_eq!(refusal(forging(9).create_room(&new_room("duel", false)).await), ErrorCode::Banned);
    neighbour.join(Join::new("Ada")).await.unwrap();

    for asker in [&neighbour, front] {
        assert_eq!(asker.get("/metrics").await.unwrap().status, 404);
    }
    assert_eq!(warnings(server).await, [""; 0]);
}

#[tokio::test]
async fn behind_nginx() {
    let server = with_console(&[]);
    let lines = format!("{UPGRADES} proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;");
    let (_nginx, front) = nginx_before(&server, &lines).await;
    limits_and_bans_hold_for_each_visitor(&server, &front).await;
}

#[tokio::test]
async fn behind_caddy() {
    let (server, folder, front) = (with_console(&[]), TempDir::new().unwrap(), free_address());
    let site =
        format!("{{\nadmin off\n}}\nhttp://{front} {{\nbind 127.0.0.1\nreverse_proxy {}\n}}", server.address);
    fs::write(folder.path().join("Caddyfile"), site).unwrap();
    let mut caddy = Command::new("caddy");
    caddy
        .arg("run")
        .current_dir(&folder)
        .env("XDG_CONFIG_HOME", folder.path())
        .env("XDG_DATA_HOME", folder.path());
    let front = front.parse().unwrap();
    let _caddy = Proxy::run(caddy, folder, &front).await;
    limits_and_bans_hold_for_each_visitor(&server, &front).await;
}

#[tokio::test]
async fn behind_an_nginx_that_names_nobody_the_limits_hold_for_all_together_and_the_operator_is_told() {
    for lines in ["", &UPGRADES.replace("$http_host", "play.example.com")] {
        let server = with_console(&[]);
        let (_nginx, front) = nginx_before(&server, lines).await;
        assert!((120..=128).contains(&rooms_opened(|n| visitor(&front, 2 + n)).await));
        assert_eq!(visitor(&front, 2).get("/metrics").await.unwrap().status, 404);
        let [warning] = warnings(&server).await.try_into().unwrap();
        assert!(warning.contains("X-Forwarded-For") && server.log().matches(&warning).count() == 1);
        let ban = Operator::at(server.address).post("bans", json!({ "address": "127.0.0.1" })).await;
        assert!(ban.unwrap_err().refusal().unwrap().message.contains("proxy"));
        assert_eq!(rooms_opened(|_| server.endpoint.clone()).await, 130);
    }
}

#[tokio::test]
async fn metrics_are_for_a_local_client_or_the_token() {
    let (server, without_console) = (with_console(&[]), Server::start(&[]));
    let token = format!("Host: example.com\nAuthorization: Bearer {TOKEN}");
    for (server, headers, status) in [
        (&server, "Host: localhost", "200"),
        (&server, &token, "200"),
        (&server, &format!("{token}x"), "404"),
        (&server, "Host: example.com", "404"),
        (&server, "Host: localhost\nForwarded: for=192.0.2.1", "404"),
        (&server, "Host: localhost\nX-Real-IP: 192.0.2.1", "404"),
        (&server, "Host: localhost\nX-Forwarded-For: 127.0.0.1", "404"),
        (&without_console, &token, "404"),
    ] {
        let answer =
            RawConnection::open(server).await.ask(&format!("GET /metrics HTTP/1.1\n{headers}")).await;
        assert_eq!(&answer[9..12], status, "{headers}");
    }
}

#[tokio::test]
async fn a_ban_holds_however_the_proxy_spells_the_address_and_for_a_whole_network() {
    let server = with_console(&[]);
    for (banned, sent, is_refused) in [
        ("2001:db8::7", "2001:db8::7", true),
        ("2001:db8::7", "[2001:db8::7]:443", true),
        ("2001:db8::7", "[2001:db8::7]", true),
        ("64:ff9b::203.0.113.9", "64:ff9b::198.51.100.1", false),
        ("64:ff9b::203.0.113.9", "203.0.113.9:50000", true),
        ("2001:db8:5::/48", "2001:db8:5:ff::1", true),
        ("192.0.2.0/25", "192.0.2.127", true),
        ("192.0.2.0/25", "192.0.2.128", false),
    ] {
        Operator::at(server.address).post("bans", json!({ "address": banned })).await.unwrap();
        let code = server
            .via_proxy(sent)
            .join(Join::new("Ada"))
            .await
            .err()
            .map(|error| error.refusal().unwrap().code);
        assert_eq!(code, is_refused.then_some(ErrorCode::Banned), "{sent} after a ban of {banned}");
    }
}
