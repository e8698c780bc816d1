//! A socket's place in the ranked queue.

use crate::contest::waiting::WaitingSocket;
use crate::socket::CloseReason;
use brickpong_protocol::contest::{Reserved, Searching};
use brickpong_protocol::{ErrorCode, Refusal, ServerMessage};
use brickpong_store::{NamedPlayer, Ticket, now_ms};
use std::time::Duration;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, interval_at};

const BETWEEN_REPORTS: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) enum Progress {
    /// Not in the queue yet.
    Arrived,
    Searching(Box<Searching>),
    Reserved(Reserved),
}

/// It waits until the receiver of `progress` is dropped.
pub(crate) struct Waiter {
    pub(super) ticket: Ticket,
    pub(super) progress: watch::Sender<Progress>,
}

/// The way to this node's matchmaker.
pub(crate) struct RankedQueue(mpsc::UnboundedSender<Waiter>);

impl RankedQueue {
    pub(crate) fn channel() -> (RankedQueue, mpsc::UnboundedReceiver<Waiter>) {
        let (sender, arrivals) = mpsc::unbounded_channel();
        (RankedQueue(sender), arrivals)
    }

    pub(in crate::contest) async fn serve(
        &self,
        socket: &mut WaitingSocket<'_>,
        holder: NamedPlayer,
        mode: &str,
    ) -> Result<CloseReason, Refusal> {
        let (progress, mut updates) = watch::channel(Progress::Arrived);
        _ = self
            .0
            .send(Waiter { ticket: Ticket { holder, mode: mode.to_owned(), since_ms: now_ms() }, progress });
        let mut reports = interval_at(Instant::now() + BETWEEN_REPORTS, BETWEEN_REPORTS);
        loop {
            let is_report = tokio::select! {
                reason = socket.closed() => return Ok(reason),
                _ = reports.tick() => true,
                changed = updates.changed() => changed.map(|()| false).map_err(|_| no_matchmaking())?,
            };
            let progress = updates.borrow_and_update().clone();
            match progress {
                Progress::Searching(searching) if is_report => {
                    socket.send(&ServerMessage::Searching(searching))
                }
                Progress::Arrived | Progress::Searching(_) => {}
                Progress::Reserved(reserved) => {
                    socket.send(&ServerMessage::Reserved(reserved));
                    return Ok(socket.closed().await);
                }
            }
        }
    }
}

fn no_matchmaking() -> Refusal {
    Refusal::new(
        ErrorCode::Unavailable,
        "No match can be made while the database is out of reach. Try again.",
    )
}
