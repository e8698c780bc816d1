//! The link between two nodes.

use super::node;
use super::postgres::{Postgres, free_port};
use crate::support::{Expect, join, spectate, start_match};
use futures_util::future::join_all;
use std::sync::{Arc, Mutex};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};

/// For each connection, all that passed on it in either direction.
type Recordings = Arc<Mutex<Vec<Vec<u8>>>>;

/// A proxy to this port, and its address.
async fn record(port: u16) -> (String, Recordings) {
    async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, recordings: Recordings, index: usize) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            recordings.lock().unwrap()[index].extend(&buffer[..length]);
            _ = to.write_all(&buffer[..length]).await;
        }
    }
    let (listener, recordings) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Recordings::default());
    let (address, kept) = (listener.local_addr().unwrap().to_string(), recordings.clone());
    tokio::spawn(async move {
        for index in 0.. {
            let near = listener.accept().await.unwrap().0.into_split();
            let far = TcpStream::connect(("127.0.0.1", port)).await.unwrap().into_split();
            kept.lock().unwrap().push(Vec::new());
            tokio::spawn(carry(near.0, far.1, kept.clone(), index));
            tokio::spawn(carry(far.0, near.1, kept.clone(), index));
        }
    });
    (address, recordings)
}

#[tokio::test]
async fn two_nodes_share_one_encrypted_link_in_both_directions_and_a_frame_crosses_it_once() {
    let (postgres, port) = (Postgres::start(), free_port());
    let (proxy, recordings) = record(port).await;
    let owner = node(&postgres.url(), port, &["--advertise", &proxy, "--workers", "3"]);
    let edge = node(&postgres.url(), free_port(), &["--workers", "2"]);
    let (code, [ada]) = owner.room_with("classic", ["Ada"]).await;
    let watchers = join_all((0..10).map(|_| edge.endpoint.join(spectate(code)))).await;
    let mut watchers: Vec<_> = watchers.into_iter().map(Result::unwrap).collect();
    let mut players = [ada, edge.endpoint.join(join(code, "Bartholomew")).await.unwrap()];
    let (other_way, []) = edge.room_with("classic", []).await;
    let _cy = owner.endpoint.join(join(other_way, "Cy")).await.unwrap();
    assert_eq!([owner.metric("links").await, edge.metric("links").await], [1.0, 1.0]);

    start_match(&mut players).await;
    let (crossed_before, heard_before) = (recordings.lock().unwrap()[0].len(), watchers[0].bytes_received());
    join_all(watchers.iter_mut().map(|watcher| watch_for(watcher, 240))).await;
    let [recording] = &recordings.lock().unwrap().clone()[..] else { panic!("there was not one connection") };
    let (crossed, heard) =
        ((recording.len() - crossed_before) as u64, watchers[0].bytes_received() - heard_before);
    assert!(crossed < 3 * heard, "{crossed} bytes crossed for 11 clients, of whom one got {heard}");

    let mut connection = postgres.execute("").await;
    let secrets: (String, String) = sqlx::query_as("SELECT peer_secret, link_secret FROM cluster")
        .fetch_one(&mut connection)
        .await
        .unwrap();
    let text = String::from_utf8_lossy(recording);
    assert!(text.contains("/peer/link"));
    for private in ["Bartholomew", "welcome", &secrets.0, &secrets.1] {
        assert!(!text.contains(private), "{private} crossed in the clear");
    }
}

async fn watch_for(watcher: &mut brickpong_client::Client, ticks: u32) {
    let first = watcher.batch().await.tick;
    while watcher.batch().await.tick < first + ticks {}
}
