//! The room manager: the one task that knows every room on this server. No tick or input passes through it.

mod directory;
mod task;

pub(crate) use directory::Population;
pub(crate) use task::Manager;

use crate::game::{Joining, Link, Member, Opened};
use crate::gate::Address;
use crate::room::{Arrival, RoomKind, RoomSetup};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_sim::Mode;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// A room may close or fill while a request is on its way to it.
const ATTEMPTS: usize = 8;

/// One task's run of a room. A room that moves away and comes back has a new number.
#[derive(Clone, Copy)]
pub(crate) struct RoomId {
    pub(crate) code: RoomCode,
    pub(crate) number: u64,
}

#[derive(Clone)]
pub(crate) enum Destination {
    Code(RoomCode),
    /// The fullest room of this kind and mode, or a new one, which counts against this address.
    Any(RoomKind, Arc<Mode>, Address),
    /// The same, but never a new one.
    Vacancy(RoomKind, Arc<Mode>),
}

pub(crate) enum Request {
    Join(Destination, Box<Joining>),
    Create(Box<RoomSetup>, Address, Opened),
    List(oneshot::Sender<Vec<RoomListing>>),
    Count(oneshot::Sender<Population>),
    Report(RoomId, RoomListing, u8),
    Gone(RoomId),
    /// Answered once every room is saved.
    Stop(oneshot::Sender<()>),
}

/// The way to the manager.
pub(crate) struct Rooms(mpsc::UnboundedSender<Request>);

impl Rooms {
    pub(crate) fn channel() -> (Rooms, mpsc::UnboundedReceiver<Request>) {
        let (sender, requests) = mpsc::unbounded_channel();
        (Rooms(sender), requests)
    }

    pub(crate) async fn join(
        &self,
        to: Destination,
        arrival: Arrival,
        link: Arc<dyn Link>,
    ) -> Result<Member, Refusal> {
        self.persist(|reply| {
            let is_promised = !matches!(to, Destination::Code(_));
            Request::Join(
                to.clone(),
                Box::new(Joining { arrival: arrival.clone(), link: link.clone(), is_promised, reply }),
            )
        })
        .await
    }

    pub(crate) async fn create(&self, setup: RoomSetup, by: Address) -> Result<RoomCode, Refusal> {
        self.persist(|reply| Request::Create(Box::new(setup.clone()), by, reply)).await
    }

    /// The public rooms, those with free seats first.
    pub(crate) async fn list(&self) -> Vec<RoomListing> {
        self.ask(Request::List).await.unwrap_or_default()
    }

    pub(crate) async fn population(&self) -> Population {
        self.ask(Request::Count).await.unwrap_or_default()
    }

    /// Saves and stops every room, and refuses all joins from now on.
    pub(crate) async fn stop(&self) {
        self.ask(Request::Stop).await;
    }

    /// A room's seats, and how many of the joins that quick play sent it are now counted in them or refused.
    pub(crate) fn report(&self, id: RoomId, listing: RoomListing, kept_promises: u8) {
        _ = self.0.send(Request::Report(id, listing, kept_promises));
    }

    pub(crate) fn report_gone(&self, id: RoomId) {
        _ = self.0.send(Request::Gone(id));
    }

    async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> Request) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.0.send(request(reply)).ok()?;
        answer.await.ok()
    }

    async fn persist<T>(
        &self,
        request: impl Fn(oneshot::Sender<Result<T, Refusal>>) -> Request,
    ) -> Result<T, Refusal> {
        for _ in 0..ATTEMPTS {
            if let Some(answer) = self.ask(&request).await {
                return answer;
            }
        }
        Err(Refusal::new(ErrorCode::Unavailable, "No room answered. Try again."))
    }
}

pub(crate) fn restarting() -> Refusal {
    Refusal::new(ErrorCode::Restarting, "The server is restarting. Try again in a moment.")
}

pub(crate) fn no_such_room(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::RoomNotFound, format!("No room has the code {code}. It may have closed."))
}
