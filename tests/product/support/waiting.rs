//! Tests wait for a condition, never for a time. The limit only keeps a failing one from hanging.

use brickpong_client::Client;
use brickpong_protocol::{Batch, ErrorCode, GameOver, Phase, RoomState, ServerMessage};
use std::time::Duration;
use tokio::time::{sleep, timeout};

const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) async fn patiently<T>(future: impl Future<Output = T>) -> T {
    timeout(PATIENCE, future).await.expect("it should have happened by now")
}

/// Asks again and again, until there is an answer.
pub(crate) async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        loop {
            match ask().await {
                Some(answer) => return answer,
                None => sleep(Duration::from_millis(25)).await,
            }
        }
    };
    timeout(PATIENCE, asking).await.unwrap_or_else(|_| panic!("gave up waiting until {what}"))
}

pub(crate) async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}

/// Each reads on until its message comes. A closed connection or a batch that does not follow fails the test.
pub(crate) trait Expect {
    async fn until<T>(&mut self, pick: impl FnMut(ServerMessage) -> Option<T>) -> T;

    async fn room_where(&mut self, holds: impl Fn(&RoomState) -> bool) -> RoomState {
        self.until(|message| match message {
            ServerMessage::Room(room) if holds(&room) => Some(*room),
            _ => None,
        })
        .await
    }

    async fn phase(&mut self, phase: Phase) -> RoomState {
        self.room_where(|room| room.phase == phase).await
    }

    async fn batch(&mut self) -> Batch {
        self.until(|message| if let ServerMessage::Batch(batch) = message { Some(*batch) } else { None })
            .await
    }

    async fn game_over(&mut self) -> GameOver {
        self.until(|message| if let ServerMessage::GameOver(over) = message { Some(*over) } else { None })
            .await
    }

    async fn error(&mut self) -> ErrorCode {
        self.until(|message| if let ServerMessage::Error(error) = message { Some(error.code) } else { None })
            .await
    }

    /// The last error and the close code.
    async fn ending(&mut self) -> (Option<ErrorCode>, Option<u16>);
}

impl Expect for Client {
    async fn until<T>(&mut self, mut pick: impl FnMut(ServerMessage) -> Option<T>) -> T {
        patiently(async {
            loop {
                if let Some(picked) = pick(self.next().await.unwrap()) {
                    return picked;
                }
            }
        })
        .await
    }

    async fn ending(&mut self) -> (Option<ErrorCode>, Option<u16>) {
        let closed = patiently(self.closed()).await;
        (closed.refusal.map(|refusal| refusal.code), closed.code)
    }
}
