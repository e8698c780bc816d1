//! One WebSocket, with the limits that hold whatever is spoken on it.
//!
//! A [`Connection`] is its state, with no IO. Before and after its time in a room, a [`Socket`] drives it in a task
//! of its own. In between it is lent to the room's worker.

mod close;
mod connection;
mod frame;
mod heartbeat;
mod loan;
mod outbox;
mod reader;
mod tls;
mod websocket;

pub(crate) use close::CloseReason;
pub(crate) use connection::{Connection, SocketConfig};
pub(crate) use frame::{Frame, Payload};
pub(crate) use loan::{Borrowed, Lender, Loan, Offer};
pub(crate) use outbox::ErrorFrame;
pub(crate) use tls::Session;
pub(crate) use websocket::{Socket, Upgraded};
