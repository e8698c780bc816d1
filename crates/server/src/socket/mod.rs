//! One WebSocket, with the limits that hold whatever is spoken on it.

mod close;
mod frame;
mod heartbeat;
mod outbox;
mod stream;
mod websocket;

pub(crate) use close::CloseReason;
pub(crate) use frame::Frame;
pub(crate) use outbox::{ErrorFrame, Outbox};
pub(crate) use websocket::{Socket, SocketConfig};
