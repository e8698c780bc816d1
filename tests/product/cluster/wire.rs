//! The network between two nodes, as a proxy on loopback that records what passes, and can narrow or stall it.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::sleep;

const SEGMENT: usize = 1200;

#[derive(Clone)]
pub(super) struct Wire {
    pub(super) address: String,
    /// In each direction. `None` is no limit.
    bytes_a_second: watch::Sender<Option<u32>>,
    directions: Arc<Mutex<Vec<watch::Receiver<Direction>>>>,
}

/// One direction of one connection. The wire takes bytes in at once, as a deep buffer would.
#[derive(Clone, Default)]
pub(super) struct Direction {
    pub(super) bytes: Vec<u8>,
    /// The most that it ever held.
    pub(super) deepest_backlog: usize,
    delivered: usize,
}

impl Wire {
    pub(super) async fn to(port: u16) -> Wire {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let wire = Wire { address, bytes_a_second: watch::Sender::new(None), directions: Arc::default() };
        let running = wire.clone();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
                near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
                let (near, far) = (near.into_split(), far.into_split());
                running.carry(near.0, far.1);
                running.carry(far.0, near.1);
            }
        });
        wire
    }

    /// `Some(0)` stalls it.
    pub(super) fn limit(&self, bytes_a_second: Option<u32>) {
        self.bytes_a_second.send_replace(bytes_a_second);
    }

    /// For each connection, what the dialler sent and then what it was sent.
    pub(super) fn recorded(&self) -> Vec<Direction> {
        self.directions.lock().unwrap().iter().map(|direction| direction.borrow().clone()).collect()
    }

    fn carry(&self, mut from: OwnedReadHalf, mut to: OwnedWriteHalf) {
        let (direction, mut taken) = watch::channel(Direction::default());
        self.directions.lock().unwrap().push(taken.clone());
        let (taking, mut limit) = (direction.clone(), self.bytes_a_second.subscribe());
        let take = async move {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = from.read(&mut buffer).await {
                taking.send_modify(|taken| {
                    taken.bytes.extend(&buffer[..length]);
                    taken.deepest_backlog = taken.deepest_backlog.max(taken.bytes.len() - taken.delivered);
                });
            }
        };
        let deliver = async move {
            loop {
                let segment: Vec<u8> = {
                    let taken = taken.wait_for(|taken| taken.bytes.len() > taken.delivered).await.unwrap();
                    taken.bytes[taken.delivered..].iter().take(SEGMENT).copied().collect()
                };
                let rate = *limit.wait_for(|&rate| rate != Some(0)).await.unwrap();
                if let Some(rate) = rate {
                    sleep(Duration::from_secs(segment.len() as u64) / rate).await;
                }
                _ = to.write_all(&segment).await;
                direction.send_modify(|taken| taken.delivered += segment.len());
            }
        };
        tokio::spawn(async move {
            tokio::select! { () = take => {}, () = deliver => {} }
        });
    }
}
