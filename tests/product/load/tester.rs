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

pub(super) struct Tester {
    process: Child,
    progress: BufReader<ChildStderr>,
    folder: TempDir,
}

pub(super) struct Ended {
    code: Option<i32>,
    /// The standard output, and what was unread of the standard error.
    pub(super) said: String,
    /// Null if none was written.
    pub(super) report: Value,
    pub(super) page: String,
}

impl Tester {
    pub(super) fn start(url: &str, options: &str) -> Tester {
        Tester::launch(brickpong(), url, options)
    }

    pub(super) fn launch(binary: Command, url: &str, options: &str) -> Tester {
        let folder = TempDir::new().unwrap();
        let mut process = tokio::process::Command::from(binary)
            .args(["load", url, "--json", "report.json", "--html", "report.html"])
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
    pub(super) async fn says(&mut self, words: &str) {
        let mut lines = (&mut self.progress).lines();
        patiently(async { while !lines.next_line().await.unwrap().expect("it runs on").contains(words) {} })
            .await;
    }

    pub(super) async fn interrupted(self) -> Ended {
        let kill = format!("kill -INT {}", self.process.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.ended().await
    }

    pub(super) async fn ended(mut self) -> Ended {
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
        }
    }
}

impl Ended {
    /// Asserts the exit code, and that these words were said.
    #[track_caller]
    pub(super) fn with(self, code: i32, words: &str) -> Ended {
        assert!(
            self.code == Some(code) && self.said.contains(words),
            "exit code {:?}\n{}",
            self.code,
            self.said
        );
        self
    }

    #[track_caller]
    pub(super) fn figure(&self, pointer: &str) -> f64 {
        self.report
            .pointer(pointer)
            .and_then(Value::as_f64)
            .unwrap_or_else(|| panic!("no {pointer}\n{}", self.said))
    }
}

/// A proxy on loopback, which may add TLS, change what the server says, or be pointed at another server.
pub(super) struct Front {
    pub(super) address: SocketAddr,
    pub(super) upstream: watch::Sender<SocketAddr>,
}

impl Front {
    pub(super) async fn start(server: SocketAddr, tls: Option<TlsAcceptor>, tamper: fn(&mut [u8])) -> Front {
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

async fn relay(
    client: impl AsyncRead + AsyncWrite,
    server: SocketAddr,
    tamper: fn(&mut [u8]),
) -> io::Result<()> {
    let (mut from_client, mut to_client) = io::split(client);
    let (mut from_server, mut to_server) = TcpStream::connect(server).await?.into_split();
    let downstream = async {
        let mut bytes = vec![0; 16 << 10];
        while let count @ 1.. = from_server.read(&mut bytes).await? {
            tamper(&mut bytes[..count]);
            to_client.write_all(&bytes[..count]).await?;
            to_client.flush().await?;
        }
        to_client.shutdown().await
    };
    tokio::select! {
        ended = io::copy(&mut from_client, &mut to_server) => ended.map(drop),
        ended = downstream => ended,
    }
}

/// A new self-signed certificate for 127.0.0.1: its file, and what serves it.
#[allow(deprecated, reason = "the builder picks ring, the one provider that is built")]
pub(super) fn certificate(folder: &Path, name: &str) -> (PathBuf, TlsAcceptor) {
    let CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let file = folder.join(format!("{name}.pem"));
    std::fs::write(&file, cert.pem()).unwrap();
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![cert.into()], signing_key.into());
    (file, Arc::new(config.unwrap()).into())
}
