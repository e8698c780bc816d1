//! The connection task for `/ws`: it reads a `join`, finds the room, and then decodes and forwards.

use crate::Shared;
use crate::cluster::{Applicant, Place};
use crate::game::{Link, Member, Outgoing};
use crate::gate::Address;
use crate::manager::{Destination, restarting};
use crate::room::{Arrival, Claim, RoomKind};
use crate::secret::Token;
use crate::socket::{Ending, Outbox, Socket};
use brickpong_protocol::{ClientMessage, ErrorCode, Format, Join, PROTOCOL_VERSION, Refusal, RoomCode};
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Instant;

pub(crate) fn serve(socket: Box<Socket>) -> impl Future<Output = ()> {
    converse(socket, Via::Client)
}

/// For a client that has come in at another node.
pub(crate) fn serve_relayed(socket: Box<Socket>) -> impl Future<Output = ()> {
    converse(socket, Via::Node)
}

#[derive(Clone, Copy)]
enum Via {
    Client,
    Node,
}

async fn converse(mut socket: Box<Socket>, via: Via) {
    // Boxed, so that the task does not carry the join's state for life.
    let ending = match Box::pin(enter(&mut socket, via)).await {
        Ok(Place::Here(member)) => forward(&mut socket, member, decode).await,
        Ok(Place::Elsewhere(relay)) => Box::pin(relay.run(&mut socket)).await,
        Err(ending) => ending,
    };
    socket.finish(ending).await;
}

async fn enter(socket: &mut Socket, via: Via) -> Result<Place, Ending> {
    let join = read_join(socket).await?;
    let (shared, address, outbox) = (socket.shared.clone(), socket.address, socket.outbox.clone());
    let entering = async {
        let (destination, claim) = interpret(&join, &shared, address)?;
        let arrival = Arrival { claim, broadcast_hz: shared.settings.broadcast_hz };
        let link = Arc::new(SocketLink { outbox, format: join.format });
        let applicant = Applicant { shared: &shared, join: &join, address, arrival, link };
        match via {
            Via::Client => applicant.place(destination).await,
            Via::Node => applicant.place_here(destination).await,
        }
    };
    entering.await.map_err(|refusal| match via {
        Via::Client => socket.refuse(shared.gate.count_guess(address, refusal, Instant::now())),
        // The room may only have moved. The other node counts what it tells the client.
        Via::Node => socket.refuse(refusal),
    })
}

async fn read_join(socket: &mut Socket) -> Result<Join, Ending> {
    let (patience, stopping) = (socket.shared.settings.limits.join_timeout, socket.shared.stopping.clone());
    let first = tokio::select! {
        message = socket.next() => decode(&message?),
        () = stopping.cancelled() => Err(restarting()),
        () = tokio::time::sleep(patience) => {
            Err(Refusal::new(ErrorCode::JoinTimeout, format!("No join came within {patience:?}.")))
        }
    };
    match first {
        Ok(ClientMessage::Join(join)) => Ok(join),
        Ok(_) => Err(socket.refuse(Refusal::new(ErrorCode::BadMessage, "The first message must be a join."))),
        Err(refusal) => Err(socket.refuse(refusal)),
    }
}

fn interpret(join: &Join, shared: &Shared, address: Address) -> Result<(Destination, Claim), Refusal> {
    if join.protocol != PROTOCOL_VERSION {
        let cause = format!("This server speaks protocol {PROTOCOL_VERSION}, not {}.", join.protocol);
        return Err(Refusal::new(ErrorCode::UnsupportedProtocol, cause));
    }
    let claim = match join.token.clone().filter(|token| !token.is_empty()) {
        _ if join.spectate => Claim::Spectate,
        Some(token) => Claim::OwnSeat { token: token.into() },
        None => Claim::NewSeat { name: join.name.clone(), token: Some(Token::random()) },
    };
    let destination = match (join.room.as_deref().filter(|code| !code.trim().is_empty()), &claim) {
        (Some(code), _) => {
            // One prankster at a LAN party must not keep the others from taking their seats back.
            if !matches!(claim, Claim::OwnSeat { .. }) {
                shared.gate.allow_guess(address, Instant::now())?;
            }
            let code = code.parse::<RoomCode>();
            Destination::Code(code.map_err(|bad| Refusal::new(ErrorCode::RoomNotFound, bad.to_string()))?)
        }
        (None, Claim::NewSeat { .. }) => {
            Destination::Any(RoomKind::QuickPlay, shared.modes.named(join.mode.as_deref())?, address)
        }
        (None, _) => {
            return Err(Refusal::new(ErrorCode::BadMessage, "A token or a spectator needs a room's code."));
        }
    };
    Ok((destination, claim))
}

/// Hands the room each message, until the connection ends.
pub(crate) async fn forward(
    socket: &mut Socket,
    member: Member,
    decode: fn(&[u8]) -> Result<ClientMessage, Refusal>,
) -> Ending {
    loop {
        match socket.next().await.map(|message| decode(&message)) {
            Ok(Ok(message)) => member.send(message),
            Ok(Err(refusal)) => socket.outbox.warn(refusal),
            Err(ending) => {
                member.end(ending);
                return ending;
            }
        }
    }
}

pub(crate) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(message).map_err(|cause| {
        Refusal::new(ErrorCode::BadMessage, format!("That message cannot be read: {cause}."))
    })
}

struct SocketLink {
    outbox: Arc<Outbox>,
    format: Format,
}

impl Link for SocketLink {
    fn is_behind(&self) -> bool {
        self.outbox.is_behind()
    }

    fn send(&self, outgoing: &mut Outgoing) -> usize {
        let frame = outgoing.frame(self.format);
        self.outbox.send(frame);
        frame.len()
    }

    fn close(&self, reason: Option<Refusal>) {
        self.outbox.close(reason);
    }
}
