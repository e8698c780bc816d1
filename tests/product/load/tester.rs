//! A `brickpong load` process, the reports that it leaves, and a proxy to put before its server.

use crate::support::{brickpong, patiently};
use rcgen::CertifiedKey;
use serde_json::Value;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use tempfile::TempDir;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, ChildStderr};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;

pub(crate) struct Tester {
    process: Child,
    progress: BufReader<ChildStderr>,
    folder: TempDir,
}

pub(crate) struct Ended {
    code: Option<i32>,
    /// The standard output, and what was unread of the standard error.
    pub(crate) said: String,
    /// Null if none was written.
    pub(crate) report: Value,
    pub(crate) page: String,
    /// It has `report.json`.
    pub(crate) folder: TempDir,
}

impl Tester {
    pub(crate) fn start(url: &str, options: &str) -> Tester {
        Tester::launch(brickpong(), url, options)
    }

    pub(crate) fn launch(binary: Command, url: &str, options: &str) -> Tester {
        Tester::spawn(binary, &["load", url], options)
    }

    /// `brickpong report`, on these runs' reports.
    pub(crate) async fn merge(runs: &[&Ended], options: &str) -> Ended {
        let files: Vec<_> =
            runs.iter().map(|run| run.folder.path().join("report.json").display().to_string()).collect();
        Tester::spawn(brickpong(), &["report"], &format!("{} {options}", files.join(" "))).ended().await
    }

    fn spawn(binary: Command, command: &[&str], options: &str) -> Tester {
        let folder = TempDir::new().unwrap();
        let mut process = tokio::process::Command::from(binary)
            .args(command)
            .args(["--json", "report.json", "--html", "report.html"])
            .args(options.split_whitespace())
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        Tester { progress: BufReader::new(process.stderr.take().unwrap()), process, folder }
    }

    /// Waits for a line of progress that has these words.
    pub(crate) async fn says(&mut self, words: &str) {
        let mut lines = (&mut self.progress).lines();
        patiently(async { while !lines.next_line().await.unwrap().expect("it runs on").contains(words) {} })
            .await;
    }

    pub(crate) async fn interrupted(self) -> Ended {
        let kill = format!("kill -INT {}", self.process.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.ended().await
    }

    pub(crate) async fn ended(mut self) -> Ended {
        let mut said = String::new();
        let (output, _) = patiently(async {
            tokio::join!(self.process.wait_with_output(), self.progress.read_to_string(&mut said))
        })
        .await;
        let output = output.unwrap();
        let read = |name| std::fs::read_to_string(self.folder.path().join(name)).unwrap_or_default();
        Ended {
            code: output.status.code(),
            said: said + &String::from_utf8_lossy(&output.stdout),
            report: serde_json::from_str(&read("report.json")).unwrap_or_default(),
            page: read("report.html"),
            folder: self.folder,
        }
    }
}

impl Ended {
    /// Asserts the exit code, and that these words were said.
    #[track_caller]
    pub(crate) fn with(self, code: i32, words: &str) -> Ended {
        assert!(
            self.code == Some(code) && self.said.contains(words),
            "exit code {:?}\n{}",
            self.code,
            self.said
        );
        self
    }

    #[track_caller]
    pub(crate) fn figure(&self, pointer: &str) -> f64 {
        self.report
            .pointer(pointer)
            .and_then(Value::as_f64)
            .unwrap_or_else(|| panic!("no {pointer}\n{}", self.said))
    }
}

/// A proxy on loopback, which may add TLS, change what the server says, or be pointed at another server.
pub(crate) struct Front {
    pub(crate) address: SocketAddr,
    pub(crate) upstream: watch::Sender<SocketAddr>,
}

impl Front {
    pub(crate) async fn start(server: SocketAddr, tls: Option<TlsAcceptor>, tamper: fn(&mut [u8])) -> Front {
        Front::changing(server, tls, [|_| {}, tamper]).await
    }

    /// Limits by address hold for its clients, as their `Host` becomes one that is not on loopback.
    pub(crate) async fn as_a_stranger(server: SocketAddr) -> Front {
        fn rename_host(bytes: &mut [u8]) {
            if let Some(at) = bytes.windows(9).position(|part| part == b"127.0.0.1") {
                bytes[at..at + 9].copy_from_slice(b"game.test");
            }
        }
        Front::changing(server, None, [rename_host, |_| {}]).await
    }

    async fn changing(server: SocketAddr, tls: Option<TlsAcceptor>, tamper: Tampering) -> Front {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (upstream, newest) = watch::channel(server);
        let address = listener.local_addr().unwrap();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (server, tls) = (*newest.borrow(), tls.clone());
                tokio::spawn(async move {
                    match tls {
                        Some(tls) => relay(tls.accept(client).await?, server, tamper).await,
                        None => relay(client, server, tamper).await,
                    }
                });
            }
        });
        Front { address, upstream }
    }
}

/// What is done to the bytes on their way to the server, and on their way back.
type Tampering = [fn(&mut [u8]); 2];

async fn relay(
    client: impl AsyncRead + AsyncWrite,
    server: SocketAddr,
    [up, down]: Tampering,
) -> io::Result<()> {
    let (from_client, to_client) = io::split(client);
    let (from_server, to_server) = TcpStream::connect(server).await?.into_split();
    tokio::select! {
        ended = pass_on(from_client, to_server, up) => ended,
        ended = pass_on(from_server, to_client, down) => ended,
    }
}

async fn pass_on(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    tamper: fn(&mut [u8]),
) -> io::Result<()> {
    let mut bytes = vec![0; 16 << 10];
    while let count @ 1.. = from.read(&mut bytes).await? {
        tamper(&mut bytes[..count]);
        to.write_all(&bytes[..count]).await?;
        to.flush().await?;
    }
    to.shutdown().await
}

/// For a [`Front`]: falsifies every tournament's standings.
pub(crate) fn give_everyone_a_bye(bytes: &mut [u8]) {
    for end in 8..=bytes.len() {
        if bytes[..end].ends_with(br#""byes":0"#) {
            bytes[end - 1] = b'1';
        }
    }
}

/// A new self-signed certificate for 127.0.0.1: its file, and what serves it.
#[allow(deprecated, reason = "the builder picks ring, the one provider that is built")]
pub(crate) fn certificate(folder: &Path, name: &str) -> (PathBuf, TlsAcceptor) {
    let CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let file = folder.join(format!("{name}.pem"));
    std::fs::write(&file, cert.pem()).unwrap();
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![cert.into()], signing_key.into());
    (file, Arc::new(config.unwrap()).into())
}
