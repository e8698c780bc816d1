//! https with a certificate from files. `tests/browser/acme.slow.mjs` has one from an authority.

use crate::support::{RawConnection, Server, brickpong, eventually, patiently, until};
use futures_util::{SinkExt, StreamExt};
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

type Socket = WebSocketStream<TlsStream<TcpStream>>;

struct Files(TempDir);

impl Files {
    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a new pair, and gives a client that trusts only that.
    fn renew(&self) -> TlsConnector {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        std::fs::write(self.path("chain.pem"), made.cert.pem()).unwrap();
        std::fs::write(self.path("key.pem"), made.signing_key.serialize_pem()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(made.cert.into()).unwrap();
        #[allow(deprecated, reason = "it takes the one provider that is built in")]
        let config = ClientConfig::builder().with_root_certificates(roots);
        Arc::new(config.with_no_client_auth()).into()
    }
}

fn start(flags: &[&str]) -> (Server, Files, TlsConnector) {
    let files = Files(TempDir::new().unwrap());
    let client = files.renew();
    let pair = ["--tls-cert", &files.path("chain.pem"), "--tls-key", &files.path("key.pem")];
    (Server::start(&[&pair, flags].concat()), files, client)
}

async fn connect(server: &Server, client: &TlsConnector) -> std::io::Result<TlsStream<TcpStream>> {
    client.connect(server.address.ip().into(), TcpStream::connect(server.address).await?).await
}

/// A player whose match is running.
async fn playing(server: &Server, client: &TlsConnector) -> Socket {
    let url = format!("wss://{}/ws", server.address);
    let (mut socket, _) = client_async(url, connect(server, client).await.unwrap()).await.unwrap();
    for message in [r#"{"type":"join","protocol":1,"name":"Ada","mode":"classic"}"#, r#"{"type":"ready"}"#] {
        socket.send(Message::text(message)).await.unwrap();
    }
    receive(&mut socket, r#""type":"batch""#).await;
    socket
}

async fn receive(socket: &mut Socket, part: &str) {
    patiently(async { while !socket.next().await.unwrap().unwrap().to_string().contains(part) {} }).await;
}

async fn still_plays(socket: &mut Socket) {
    socket.send(Message::text(r#"{"type":"ping","id":7}"#)).await.unwrap();
    receive(socket, r#""type":"pong""#).await;
    receive(socket, r#""type":"batch""#).await;
}

#[tokio::test]
async fn the_load_tester_finds_no_fault_over_https() {
    let (server, files, _) = start(&[]);
    let mut load = brickpong();
    load.args([
        "load",
        &server.endpoint.to_string(),
        "--players",
        "8",
        "--duration",
        "3s",
        "--controls",
        "mixed",
    ]);
    let output = load.env("SSL_CERT_FILE", files.path("chain.pem")).output().unwrap();
    assert!(server.endpoint.to_string().starts_with("https://"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[tokio::test]
async fn changed_files_hold_for_new_clients_and_a_bad_change_for_nobody() {
    let (server, files, old) = start(&[]);
    let mut player = playing(&server, &old).await;
    let new = files.renew();
    eventually("the new certificate is served", async || connect(&server, &new).await.ok()).await;

    std::fs::write(files.path("key.pem"), rcgen::KeyPair::generate().unwrap().serialize_pem()).unwrap();
    let cause = "the key does not belong to the first certificate";
    until("the log says why", async || server.log().contains(cause)).await;
    playing(&server, &new).await;
    still_plays(&mut player).await;
}

#[tokio::test]
async fn slow_handshakes_rubbish_and_damaged_records_are_ended_and_a_match_goes_on() {
    let (server, _files, client) = start(&["--handshake-timeout", "3s", "--ping-timeout", "1h"]);
    let mut player = playing(&server, &client).await;
    let strangers =
        [&b""[..], &[22], &[22, 3, 1, 2, 0, 1], &[22, 3, 1, 0, 4, 9, 0, 0, 0], b"\0\0\0rubbish\r\n\r\n"];
    let ended = strangers.map(async |bytes| {
        let mut stranger = RawConnection::open(&server).await;
        stranger.0.write_all(bytes).await.unwrap();
        stranger.rest().await
    });
    let answers = futures_util::future::join_all(ended).await;
    assert_eq!(answers[3].first(), Some(&21), "an alert");
    assert!(answers[4].starts_with(b"HTTP/1.1 400"));

    let mut damaged = playing(&server, &client).await.into_inner();
    damaged.get_mut().0.write_all(&[[23, 3, 3, 0, 20].as_slice(), &[7; 20]].concat()).await.unwrap();
    let error = patiently(damaged.read_to_end(&mut Vec::new())).await.unwrap_err();
    assert!(error.to_string().contains("BadRecordMac"), "{error}");
    still_plays(&mut player).await;
}

#[tokio::test]
async fn a_client_that_stalls_reads_whole_records_when_it_goes_on() {
    let (server, _files, client) = start(&["--keyframe-every", "1"]);
    let narrow = TcpSocket::new_v4().unwrap();
    narrow.set_recv_buffer_size(4096).unwrap();
    let stream = client.connect(server.address.ip().into(), narrow.connect(server.address).await.unwrap());
    let (mut socket, _) = client_async("wss://127.0.0.1/ws", stream.await.unwrap()).await.unwrap();
    socket
        .send(Message::text(r#"{"type":"join","protocol":1,"name":"Ada","mode":"classic"}"#))
        .await
        .unwrap();
    socket.send(Message::text(r#"{"type":"ready"}"#)).await.unwrap();
    until("it has missed batches", async || metric(&server, "skipped_batches_total").await > 0).await;
    still_plays(&mut socket).await;
}

/// Over plain HTTP, as Prometheus on the same machine would ask.
async fn metric(server: &Server, name: &str) -> i64 {
    let plain: brickpong_client::Endpoint = server.url().parse().unwrap();
    let text = plain.get("/metrics").await.unwrap().text();
    text.lines().find_map(|line| line.strip_prefix(&format!("brickpong_{name} "))?.parse().ok()).unwrap()
}

#[tokio::test]
async fn plain_http_gets_only_the_way_to_https_and_what_machines_need() {
    let (mut server, _files, client) = start(&["--http-listen", "0"]);
    let http_port: u16 = server.next_line().split(' ').find_map(|word| word.parse().ok()).unwrap();
    for port in [server.address.port(), http_port] {
        let ask = async |request: &str| {
            let stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            let mut connection = RawConnection(tokio::io::BufReader::new(stream));
            let answer = connection.ask(&format!("{request} HTTP/1.1\nhost: play.test:{port}")).await;
            assert_eq!(connection.rest().await, b"");
            answer
        };
        for (method, path) in
            [("GET", "/?room=bcdfgh"), ("POST", "/api/rooms"), ("GET", "/ws"), ("GET", "/admin")]
        {
            let answer = ask(&format!("{method} {path}")).await;
            let location = format!("location: https://play.test:{}{path}\r\n", server.address.port());
            assert!(answer.starts_with("http/1.1 308") && answer.contains(&location), "{answer}");
        }
        assert!(ask("GET /readyz").await.starts_with("http/1.1 200"));
        assert!(ask("GET /metrics").await.starts_with("http/1.1 404"));
    }
    assert!(metric(&server, "certificate_expiry_timestamp_seconds").await > 2_000_000_000);

    let (mut stream, mut answer) = (connect(&server, &client).await.unwrap(), String::new());
    stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: play.test\r\nconnection: close\r\n\r\n").await.unwrap();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(answer.contains("strict-transport-security: max-age=15552000"), "{answer}");
}

#[test]
fn flags_that_cannot_serve_https_stop_the_start_and_touch_no_database() {
    let files = Files(TempDir::new().unwrap());
    files.renew();
    let (chain, key, database) = (files.path("chain.pem"), files.path("key.pem"), files.path("games.db"));
    for (flags, cause) in [
        (&["--tls-cert", &chain][..], "give both --tls-cert and --tls-key"),
        (&["--tls-cert", &key, "--tls-key", &chain], "has no line BEGIN CERTIFICATE"),
        (&["--tls-cert", &chain, "--tls-key", "missing.pem"], "missing.pem cannot be read"),
        (
            &["--tls-cert", &chain, "--tls-key", &key, "--domain", "a.test", "--http-listen", "0"],
            "either it or",
        ),
        (&["--http-listen", "0"], "needs --domain or --tls-cert"),
    ] {
        let mut serve = brickpong();
        serve
            .args(["serve", "--listen", "127.0.0.1:0", "--acme-directory", "https://127.0.0.1:1/"])
            .args(flags);
        let output = serve.args(["--database", &format!("sqlite:{database}")]).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains(cause), "{error}");
        assert!(!PathBuf::from(&database).exists());
    }
}

#[tokio::test]
async fn datagrams_use_the_servers_own_certificate() {
    let (server, files, client) = start(&[]);
    let url = format!("wss://{}/ws", server.address);
    let (mut socket, _) = client_async(&url, connect(&server, &client).await.unwrap()).await.unwrap();
    let join = r#"{"type":"join","protocol":1,"name":"Ada","format":"binary","datagrams":true}"#;
    socket.send(Message::text(join)).await.unwrap();
    let offer = loop {
        let message = patiently(socket.next()).await.unwrap().unwrap().to_string();
        if message.starts_with(r#"{"type":"datagrams""#) {
            break message;
        }
    };
    assert!(!offer.contains("hash"), "{offer}");

    let mut tester = tokio::process::Command::from(brickpong());
    tester.env("SSL_CERT_FILE", files.path("chain.pem")).args(["load", &url, "--mode", "classic"]);
    tester.args("--players 2 --transport datagrams --duration 6s --threshold errors==0".split(' '));
    let output = patiently(tester.kill_on_drop(true).output()).await.unwrap();
    assert!(output.status.success(), "{output:?}");
}
