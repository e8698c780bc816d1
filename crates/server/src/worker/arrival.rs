//! A client on its way into a room: how it is reached, and what it speaks.

use crate::admission::Permit;
use crate::game::Encoding;
use crate::link::{LinkSender, StreamId};
use crate::socket::Offer;
use brickpong_protocol::{ClientMessage, Refusal, ServerMessage};
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone)]
pub(crate) struct Arrival {
    pub(crate) route: Route,
    pub(crate) dialect: Dialect,
}

#[derive(Clone)]
pub(crate) enum Route {
    Socket(Offer),
    Remote(RemoteClient),
}

/// A client whose socket is on another node.
#[derive(Clone)]
pub(crate) struct RemoteClient {
    pub(crate) link: LinkSender,
    pub(crate) stream: StreamId,
    /// After this, that node may have told the client that its join failed.
    pub(crate) expires: Option<Instant>,
    /// Counts it among this node's connections.
    pub(crate) permit: Arc<Permit>,
}

#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    Native(Encoding),
    Foreign(fn() -> Box<dyn Translator>),
}

/// Speaks another game's format to one client.
pub(crate) trait Translator {
    fn decode(&self, message: &[u8]) -> Result<ClientMessage, Refusal>;

    /// The text messages that stand for this one.
    fn encode(&mut self, message: &ServerMessage) -> Vec<Vec<u8>>;

    /// Whether the connection closes after this message.
    fn is_last(&self, message: &ServerMessage) -> bool;
}
