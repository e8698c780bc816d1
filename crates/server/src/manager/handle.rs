//! What the layers above, the console among them, can ask of the manager.

use super::directory::Population;
use crate::admission::Address;
use crate::room::{Credential, RoomKind, RoomSetup, SearchTerm, SeatRequest};
use crate::worker::{Arrival, Closing, Connecting, Kicking, Reply, Reserving, RoomCommand};
use brickpong_protocol::admin::{RoomDetail, RoomSummary};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{ErrorCode, PersonId, Refusal, RoomCode};
use brickpong_sim::Mode;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// A room may close or fill while a request is on its way to it.
const ATTEMPTS: usize = 8;

/// Where a seat is wanted.
#[derive(Clone)]
pub(crate) enum Destination {
    Code(RoomCode),
    /// The fullest room of this kind and mode, or a new one, which counts against this address.
    Any(RoomKind, Arc<Mode>, Address),
    /// The same, but never a new one.
    Vacancy(RoomKind, Arc<Mode>),
}

pub(crate) struct RoomSearch {
    pub(crate) term: SearchTerm,
    pub(crate) after: Option<RoomCode>,
    pub(crate) limit: usize,
}

pub(crate) enum ManagerCommand {
    Reserve(Destination, Box<Reserving>),
    Connect(RoomCode, Box<Connecting>),
    Create(Box<RoomSetup>, Address, Reply<RoomCode>),
    Admit(Address, Reply<()>),
    List(oneshot::Sender<Vec<RoomListing>>),
    Count(oneshot::Sender<Population>),
    Search(Box<RoomSearch>, oneshot::Sender<Vec<RoomSummary>>),
    /// Dropped if there is no such room.
    Forward(RoomCode, RoomCommand),
    Drain(bool, oneshot::Sender<()>),
    /// Answered once every room is saved.
    Stop(oneshot::Sender<()>),
}

/// The way to this node's rooms.
#[derive(Clone)]
pub(crate) struct Rooms(mpsc::UnboundedSender<ManagerCommand>);

impl Rooms {
    pub(crate) fn channel() -> (Rooms, mpsc::UnboundedReceiver<ManagerCommand>) {
        let (sender, requests) = mpsc::unbounded_channel();
        (Rooms(sender), requests)
    }

    /// Reserves a seat for the request's token, and gives its room. No socket need exist yet.
    pub(crate) async fn reserve(&self, to: Destination, request: SeatRequest) -> Result<RoomCode, Refusal> {
        let is_promised = !matches!(to, Destination::Code(_));
        self.retry(|reply| {
            ManagerCommand::Reserve(
                to.clone(),
                Box::new(Reserving { request: request.clone(), is_promised, reply }),
            )
        })
        .await
    }

    /// Hands the client to the room's worker. Its first message from there is the `welcome`.
    pub(crate) async fn connect(
        &self,
        room: RoomCode,
        credential: Credential,
        arrival: Arrival,
    ) -> Result<(), Refusal> {
        self.retry(|reply| {
            ManagerCommand::Connect(
                room,
                Box::new(Connecting { credential: credential.clone(), arrival: arrival.clone(), reply }),
            )
        })
        .await
    }

    pub(crate) async fn create(&self, setup: RoomSetup, by: Address) -> Result<RoomCode, Refusal> {
        self.retry(|reply| ManagerCommand::Create(Box::new(setup.clone()), by, reply)).await
    }

    /// Refuses as `create` would, but opens nothing. It is for rooms that are booked through the store.
    pub(crate) async fn admit(&self, by: Address) -> Result<(), Refusal> {
        self.retry(|reply| ManagerCommand::Admit(by, reply)).await
    }

    /// The public rooms, those with free seats first.
    pub(crate) async fn list(&self) -> Vec<RoomListing> {
        self.ask(ManagerCommand::List).await.unwrap_or_default()
    }

    pub(crate) async fn population(&self) -> Population {
        self.ask(ManagerCommand::Count).await.unwrap_or_default()
    }

    /// Saves and stops every room.
    pub(crate) async fn stop(&self) {
        self.ask(ManagerCommand::Stop).await;
    }

    pub(super) async fn ask<T>(
        &self,
        request: impl FnOnce(oneshot::Sender<T>) -> ManagerCommand,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.0.send(request(reply)).ok()?;
        answer.await.ok()
    }

    async fn retry<T>(&self, request: impl Fn(Reply<T>) -> ManagerCommand) -> Result<T, Refusal> {
        for _ in 0..ATTEMPTS {
            if let Some(answer) = self.ask(&request).await {
                return answer;
            }
        }
        Err(Refusal::new(ErrorCode::Unavailable, "No room answered. Try again."))
    }

    /// In order of code. No worker is asked.
    pub(crate) async fn search(&self, search: RoomSearch) -> Vec<RoomSummary> {
        self.ask(|reply| ManagerCommand::Search(Box::new(search), reply)).await.unwrap_or_default()
    }

    /// It also has the room's clients pinged. `None` if this node has no such room.
    pub(crate) async fn inspect(&self, room: RoomCode) -> Option<RoomDetail> {
        self.ask(|reply| ManagerCommand::Forward(room, RoomCommand::Inspect(reply))).await
    }

    /// Ends the room for good. `None` if this node has no such room.
    pub(crate) async fn close(&self, room: RoomCode, refusal: Refusal) -> Option<()> {
        self.ask(|reply| {
            ManagerCommand::Forward(room, RoomCommand::Close(Box::new(Closing { refusal, reply })))
        })
        .await
    }

    /// Gives the person's name, unless they have left. The outer `None` is for no such room.
    pub(crate) async fn kick(
        &self,
        room: RoomCode,
        id: PersonId,
        refusal: Refusal,
    ) -> Option<Option<String>> {
        self.ask(|reply| {
            ManagerCommand::Forward(room, RoomCommand::Kick(Box::new(Kicking { id, refusal, reply })))
        })
        .await
    }

    /// A node that drains hands each of its rooms on, and takes no more.
    pub(crate) async fn set_draining(&self, is_draining: bool) {
        self.ask(|reply| ManagerCommand::Drain(is_draining, reply)).await;
    }
}
