//! A TCP proxy on loopback, which puts a database far away or makes it silent.

use super::postgres::Postgres;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

pub(crate) struct Proxy {
    url: String,
    is_silent: watch::Sender<bool>,
}

impl Proxy {
    pub(crate) async fn to(postgres: &Postgres, round_trip: Duration) -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, own_port) = (postgres.port, listener.local_addr().unwrap().port());
        let url = postgres.url().replace(&format!(":{port}/"), &format!(":{own_port}/"));
        let proxy = Proxy { url, is_silent: watch::Sender::new(false) };
        let is_silent = proxy.is_silent.subscribe();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
                near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
                let (near, far) = (near.into_split(), far.into_split());
                tokio::spawn(carry(near.0, far.1, round_trip / 2, is_silent.clone()));
                tokio::spawn(carry(far.0, near.1, round_trip / 2, is_silent.clone()));
            }
        });
        proxy
    }

    pub(crate) fn url(&self) -> String {
        self.url.clone()
    }

    /// Connections stay open, and nothing passes.
    pub(crate) fn silence(&self) {
        self.is_silent.send_replace(true);
    }

    #[allow(dead_code, reason = "the product's tests share this file")]
    pub(crate) fn resume(&self) {
        self.is_silent.send_replace(false);
    }
}

async fn carry(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    delay: Duration,
    mut is_silent: watch::Receiver<bool>,
) {
    let (sender, mut on_the_way) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            _ = sender.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    while let Some((due, bytes)) = on_the_way.recv().await {
        sleep_until(due).await;
        if is_silent.wait_for(|silent| !silent).await.is_err() || to.write_all(&bytes).await.is_err() {
            return;
        }
    }
}
