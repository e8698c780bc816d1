//! A headless brickpong client, for bots, tests and load.
//!
//! An [`Endpoint`] is a server's address, and makes the HTTP calls. A [`Client`] is one WebSocket, and keeps
//! the [`View`](protocol::View) that its batches describe. Nothing here has a time-out of its own: wrap a call in
//! `tokio::time::timeout` where you want one.
//!
//! ```no_run
//! use brickpong_client::protocol::{ClientMessage, Join, ServerMessage};
//! use brickpong_client::{Endpoint, Error};
//!
//! async fn play(server: &Endpoint) -> Result<(), Error> {
//!     let mut client = server.join(Join::new("Ada")).await?;
//!     client.send(&ClientMessage::Ready).await?;
//!     loop {
//!         if let ServerMessage::GameOver(over) = client.next().await? {
//!             println!("{}", over.outcome.reason);
//!             return client.leave().await;
//!         }
//!     }
//! }
//! ```

mod client;
mod datagrams;
mod endpoint;
mod error;
mod http;
mod transport;

pub use brickpong_protocol as protocol;
pub use client::Client;
pub use endpoint::{BadAddress, Endpoint};
pub use error::{Closed, Error};
pub use http::{KeptConnection, Response, UnreadResponse};
