//! A real nginx that runs `docs/deploy/nginx.conf`.

use super::postgres::free_port;
use crate::proxies::Proxy;
use crate::support::Server;
use brickpong_client::Endpoint;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../../docs/deploy/nginx.conf");

pub(super) struct Nginx {
    /// The game at its sub-path, over TLS with a certificate of this test's own.
    pub(super) url: String,
    /// The same without TLS, as a test's own clients cannot be told to trust that certificate.
    pub(super) plain: Endpoint,
    pub(super) plain_origin: String,
    proxy: Proxy,
}

impl Nginx {
    pub(super) async fn before(nodes: &[Server; 3]) -> Nginx {
        let folder = TempDir::new().unwrap();
        make_certificate(folder.path());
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

fn make_certificate(folder: &Path) {
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test \
                     -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
                     -keyout key.pem -out fullchain.pem";
    let made = Command::new("openssl").args(arguments.split_whitespace()).current_dir(folder).output();
    let made = made.expect("openssl is installed");
    assert!(made.status.success(), "{made:?}");
}
