//! The least a room server can cost on tokio: no game, one 64-byte frame to each of four clients per broadcast.
//!
//! floor PORT HZ MODE [PHYSICS_HZ]
//!   raw     the room task writes one shared frame straight to each socket
//!   direct  the room task owns the write halves of axum's sockets, 1 KiB read buffer
//!   stock   a channel and a task per connection, with the library's default buffers

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::serve::ListenerExt;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, stream::SplitSink};
use probe::{FRAME, upgrade_reply};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, tcp::OwnedWriteHalf};
use tokio::sync::mpsc;

enum Seat {
    Raw(OwnedWriteHalf),
    Direct(SplitSink<WebSocket, Message>),
    Channel(mpsc::Sender<Bytes>),
}

async fn room(mut seats: Vec<Seat>, hz: f64, physics_hz: f64) {
    let mut broadcast = tokio::time::interval(Duration::from_secs_f64(1.0 / hz));
    let mut physics = tokio::time::interval(Duration::from_secs_f64(1.0 / physics_hz));
    let payload = Bytes::from_static(&FRAME[2..]);
    loop {
        tokio::select! {
            biased;
            _ = physics.tick() => continue,
            _ = broadcast.tick() => {}
        }
        for seat in &mut seats {
            let alive = match seat {
                Seat::Raw(tcp) => tcp.write_all(&FRAME).await.is_ok(),
                Seat::Direct(sink) => sink.send(Message::Binary(payload.clone())).await.is_ok(),
                Seat::Channel(tx) => tx.send(payload.clone()).await.is_ok(),
            };
            if !alive {
                return;
            }
        }
    }
}

async fn raw_seat(mut tcp: TcpStream, seats: mpsc::UnboundedSender<Seat>) -> Option<()> {
    tcp.set_nodelay(true).ok()?;
    let mut buf = [0; 512];
    let read = tcp.read(&mut buf).await.ok()?;
    tcp.write_all(upgrade_reply(&buf[..read])?.as_bytes()).await.ok()?;
    let (mut reader, writer) = tcp.into_split();
    seats.send(Seat::Raw(writer)).ok()?;
    while reader.read(&mut buf).await.ok()? > 0 {}
    Some(())
}

async fn axum_seat(mut socket: WebSocket, direct: bool, seats: mpsc::UnboundedSender<Seat>) {
    if direct {
        let (sink, mut stream) = socket.split();
        drop(seats.send(Seat::Direct(sink)));
        while let Some(Ok(_)) = stream.next().await {}
        return;
    }
    let (tx, mut rx) = mpsc::channel(8);
    drop(seats.send(Seat::Channel(tx)));
    loop {
        tokio::select! {
            Some(frame) = rx.recv() => if socket.send(Message::Binary(frame)).await.is_err() { return },
            input = socket.recv() => if !matches!(input, Some(Ok(_))) { return },
        }
    }
}

#[tokio::main]
async fn main() {
    let args: &'static [String] = std::env::args().skip(1).collect::<Vec<_>>().leak();
    let (port, hz, mode): (u16, f64, &str) = (args[0].parse().unwrap(), args[1].parse().unwrap(), &args[2]);
    let physics_hz = args.get(3).map_or(0.01, |hz| hz.parse().unwrap());
    let (seats, mut waiting) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        loop {
            let mut four = Vec::new();
            while four.len() < 4 {
                four.push(waiting.recv().await.unwrap());
            }
            tokio::spawn(room(four, hz, physics_hz));
        }
    });
    let listener = TcpListener::bind(("127.0.0.1", port)).await.unwrap();
    if mode == "raw" {
        loop {
            tokio::spawn(raw_seat(listener.accept().await.unwrap().0, seats.clone()));
        }
    }
    let app = axum::Router::new().fallback(move |ws: WebSocketUpgrade| async move {
        let ws = if mode == "stock" { ws } else { ws.read_buffer_size(1024) };
        ws.on_upgrade(move |socket| axum_seat(socket, mode == "direct", seats))
    });
    axum::serve(listener.tap_io(|tcp| drop(tcp.set_nodelay(true))), app).await.unwrap();
}
