//! A proxy on loopback, which may add TLS, change what the server says, or be pointed at another server.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tokio::io::{self, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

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
    let (file, key) = (folder.join(format!("{name}.pem")), folder.join(format!("{name}.key")));
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=front \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let mut openssl = Command::new("openssl");
    openssl.args(request.split_whitespace()).arg("-out").arg(&file).arg("-keyout").arg(&key);
    let made = openssl.output().expect("openssl is installed");
    assert!(made.status.success(), "{made:?}");
    let (chain, key) =
        (vec![CertificateDer::from_pem_file(&file).unwrap()], PrivateKeyDer::from_pem_file(key).unwrap());
    (
        file,
        Arc::new(ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap()).into(),
    )
}
