//! Asking the other nodes what this one can no longer ask the database.

use super::replies::{HandoverReply, RoomReply};
use axum::body::{Body, to_bytes};
use axum::http::header::{AUTHORIZATION, HOST};
use axum::http::{Method, Request};
use brickpong_protocol::RoomCode;
use brickpong_store::{Cluster, HandoverAnswer, Location};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::time::timeout;

const QUESTION_TIMEOUT: Duration = Duration::from_millis(900);
const HANDOVER_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_REPLY: usize = 4096;
/// Each join that is looked up asks this many at once.
const ASKED_FOR_A_ROOM: usize = 3;

/// The first of the other nodes to say that it has the database.
pub(super) async fn with_database(cluster: &Cluster) -> Option<String> {
    ask_all::<()>(cluster, cluster.peers(), "/peer/database").await.map(|(peer, ())| peer)
}

/// `None` if no other node can tell.
pub(super) async fn locate(cluster: &Cluster, code: RoomCode) -> Option<Location> {
    let peers = cluster.peers().into_iter().take(ASKED_FOR_A_ROOM).collect();
    let (peer, reply): (_, RoomReply) = ask_all(cluster, peers, &format!("/peer/rooms/{code}")).await?;
    Some(reply.seen_from_afar(&peer))
}

pub(super) async fn hand_over(cluster: &Cluster, peer: &str, handover: Vec<u8>) -> Option<HandoverAnswer> {
    let reply = call::<HandoverReply>(cluster, peer, Method::POST, "/peer/handover", handover.into());
    timeout(HANDOVER_TIMEOUT, reply).await.ok()?.map(Into::into)
}

async fn ask_all<T: DeserializeOwned>(
    cluster: &Cluster,
    peers: Vec<String>,
    path: &str,
) -> Option<(String, T)> {
    let mut replies = FuturesUnordered::new();
    for peer in peers {
        replies.push(async move {
            let reply =
                timeout(QUESTION_TIMEOUT, call(cluster, &peer, Method::GET, path, Body::empty())).await;
            Some((peer, reply.ok()??))
        });
    }
    loop {
        if let Some(reply) = replies.next().await? {
            return Some(reply);
        }
    }
}

/// `None` if the node cannot be reached, or refuses.
async fn call<T: DeserializeOwned>(
    cluster: &Cluster,
    peer: &str,
    method: Method,
    path: &str,
    body: Body,
) -> Option<T> {
    let request = Request::builder().method(method).uri(path).header(HOST, peer);
    let request =
        request.header(AUTHORIZATION, format!("Bearer {}", cluster.peer_secret())).body(body).ok()?;
    let stream = TokioIo::new(TcpStream::connect(peer).await.ok()?);
    let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.ok()?;
    let exchange = async move {
        let reply = sender.send_request(request).await.ok().filter(|reply| reply.status().is_success())?;
        serde_json::from_slice(&to_bytes(Body::new(reply.into_body()), LONGEST_REPLY).await.ok()?).ok()
    };
    tokio::join!(exchange, connection).0
}
